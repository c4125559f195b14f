//! Which number a place on a slider stands for.

use crate::source::ParamSpec;

/// A positive range whose ends differ by at least this factor gets a logarithmic scale.
const WIDE: f64 = 500.0;
/// A missing end lies this many times the usual value's size from that value.
const REACH: f64 = 3.0;
/// Without a declared step, a slider has at least this many.
const STEPS: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    min: f64,
    max: f64,
    step: Option<f64>,
}

impl Scale {
    /// The declared range, completed around a `usual` value where it is open.
    pub fn of(spec: &ParamSpec, usual: f64) -> Self {
        let usual = if usual.abs() < f64::MAX / (2.0 * REACH) { usual } else { 0.0 };
        let reach = REACH * if usual == 0.0 { 1.0 } else { usual.abs() };
        let [min, max] = [spec.min, spec.max].map(|end| end.filter(|end| end.is_finite()));
        let low = if usual > 0.0 { 0.0 } else { usual - reach };
        let min = min.unwrap_or(low.min(max.unwrap_or(low)));
        let max = max.unwrap_or(usual.max(min) + reach).max(min);
        Self { min, max, step: spec.step.filter(|step| step.is_normal() && *step > 0.0) }
    }

    /// The number at `share` of the way along, rounded to one that a person might have typed.
    pub fn value(self, share: f64) -> f64 {
        if share <= 0.0 || share >= 1.0 || self.min == self.max {
            return if share <= 0.0 { self.min } else { self.max };
        }
        let (exact, fineness) = if self.is_wide() {
            let exact = self.min * (self.max / self.min).powf(share);
            (exact, exact / 10.0)
        } else {
            (self.min * (1.0 - share) + self.max * share, self.max / STEPS - self.min / STEPS)
        };
        let (origin, step) = match self.step {
            Some(step) => (self.min, step),
            None => (0.0, 10_f64.powf(fineness.log10().floor())),
        };
        let stepped = origin + ((exact - origin) / step).round() * step;
        // Three steps of 0.1 must be 0.3, not 0.30000000000000004.
        let tidy = format!("{stepped:.11e}").parse().ok().filter(|tidy: &f64| tidy.is_finite());
        tidy.unwrap_or(exact).clamp(self.min, self.max)
    }

    pub fn share(self, value: f64) -> f64 {
        let share = if self.is_wide() {
            (value / self.min).ln() / (self.max / self.min).ln()
        } else {
            (value - self.min) / (self.max - self.min)
        };
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    pub fn holds(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    fn is_wide(self) -> bool {
        self.min > 0.0 && (WIDE..f64::MAX).contains(&(self.max / self.min))
    }
}
