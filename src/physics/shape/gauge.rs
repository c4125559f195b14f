//! A gap, and a bound on how soon it can close.

use crate::physics::tolerances::REST_SPEED;

/// For a while, the true gap after `t` is at least `gap + rate t + curve t² / 2`.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    pub gap: f64,
    pub rate: f64,
    pub curve: f64,
}

impl Gauge {
    /// When the bound first falls below zero, from a gap of zero or more.
    #[inline]
    pub fn closes_after(self) -> f64 {
        let Gauge { gap, rate, curve } = self;
        let discriminant = rate * rate - 2.0 * curve * gap;
        // Each root is written in the form that takes no difference of near equals.
        if rate < 0.0 && discriminant >= 0.0 {
            2.0 * gap / (discriminant.sqrt() - rate)
        } else if curve < 0.0 {
            (discriminant.sqrt() + rate) / -curve
        } else {
            f64::INFINITY
        }
    }

    /// How long it is safe to wait, up to `span`: zero if the surfaces are meeting now. A path that
    /// goes no deeper than `slack` is a graze, and no meeting.
    #[inline]
    pub fn safe_for(self, span: f64, slack: f64) -> f64 {
        let deepest = Gauge { gap: self.gap + slack, ..self };
        if deepest.gap < 0.0 {
            0.0
        } else if deepest.stays_open_for(span) {
            span
        } else if self.gap > slack {
            self.closes_after().min(span)
        } else if self.rate > REST_SPEED {
            Gauge { gap: 0.0, ..self }.closes_after().min(span)
        } else {
            0.0
        }
    }

    #[inline]
    pub fn stays_open_for(self, span: f64) -> bool {
        let Gauge { gap, rate, curve } = self;
        let dips = rate < 0.0 && curve * span > -rate && rate * rate > 2.0 * curve * gap;
        gap + (rate + 0.5 * curve * span) * span >= 0.0 && !dips
    }
}
