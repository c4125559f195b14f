//! One quantity against the distance along the lap, for `--plot`.

use crate::draw::{Align, Color, TextStyle};
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::render::palette::{INK, MUTED, PANEL};
use glam::{DVec2, dvec2};

pub const LABEL: TextStyle = TextStyle::new(14.0);
/// The least gap between horizontal grid lines, in pixels.
const RULE_SPACING: f64 = 35.0;

pub struct Chart {
    pub frame: Bounds,
    pub lap_length: f64,
    pub low: f64,
    pub high: f64,
}

impl Chart {
    /// A chart that is just tall enough for `values`.
    pub fn fitting(frame: Bounds, lap_length: f64, values: impl Iterator<Item = f64>) -> Self {
        let range = Bounds::around(values.map(|value| DVec2::splat(value.clamp(-1e30, 1e30))));
        let (low, high) = range.map_or((0.0, 1.0), |range| (range.min.x, range.max.x));
        // One that hardly changes is drawn flat.
        let spare = ((high - low) / 20.0).max(high.abs().max(low.abs()) / 1000.0).max(1e-6);
        Self { frame, lap_length, low: low - spare, high: high + spare }
    }

    pub fn pixel(&self, distance: f64, value: f64) -> DVec2 {
        let up = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.frame.min + self.frame.size() * dvec2(distance / self.lap_length, 1.0 - up)
    }

    pub fn draw_axes(&self, canvas: &mut Canvas, title: &str) {
        let rule = PANEL.mix(MUTED, 0.2);
        for (value, label) in marks(self.low, self.high, self.frame.size().y / RULE_SPACING) {
            let left = self.pixel(0.0, value);
            canvas.line(left, self.pixel(self.lap_length, value), 1.0, rule);
            canvas.text(left - DVec2::X * 10.0, &label, LABEL.align(Align::Right), MUTED);
        }
        for (distance, label) in marks(0.0, self.lap_length, 12.0) {
            let foot = self.pixel(distance, self.low);
            canvas.line(foot, self.pixel(distance, self.high), 1.0, rule);
            canvas.text(foot + DVec2::Y * 16.0, &label, LABEL.align(Align::Center), MUTED);
        }
        canvas.text(self.frame.min - dvec2(30.0, 22.0), title, LABEL, INK);
    }

    /// `points` are distances and values. The line breaks where it crosses the start.
    pub fn draw_line(&self, canvas: &mut Canvas, points: &[DVec2], color: Color) {
        for run in points.chunk_by(|a, b| (b.x - a.x).abs() < self.lap_length / 2.0) {
            canvas.path(run.iter().map(|point| self.pixel(point.x, point.y)), 1.8, color);
        }
    }
}

/// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`.
pub fn round_step(span: f64, parts: f64) -> f64 {
    let power = libm::exp10(libm::log10(span / parts).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|m| m * power);
    steps.find(|step| span / step <= parts).unwrap_or(10.0 * power)
}

/// The round values from `low` to `high`, with their labels.
pub fn marks(low: f64, high: f64, parts: f64) -> impl Iterator<Item = (f64, String)> {
    let step = round_step(high - low, parts);
    let decimals = (-libm::log10(step).floor()).max(0.0) as usize;
    ((low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64).map(move |count| {
        let value = count as f64 * step;
        (
            value,
            if value.abs() < 1e7 { format!("{value:.decimals$}") } else { format!("{value:.2e}") },
        )
    })
}
