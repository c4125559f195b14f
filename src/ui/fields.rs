//! Fields made visible: arrows over the floor, and handles for parameters that come in pairs.

use glam::{DVec2, FloatExt};

use super::action::Action;
use super::form::{FAINT, Form, MARGIN, SMALL, brief};
use super::panels::tuning::parts;
use crate::draw::{Align, Color};
use crate::geometry::Bounds;
use crate::live::{Lattice, Pull};
use crate::render::palette::{ACCENT, INK, MUTED, PANEL};
use crate::render::{Canvas, Projection};
use crate::source::{Pairing, Param, ParamInfo, ParamSpec};

const VIOLET: Color = Color::rgb(0xc4a5ff);
/// The acceleration whose arrow is midway between the shortest and the longest, in m/s².
const MIDDLING: f64 = 4.0;
/// What a dial's rim stands for, if its parameters have no range.
const USUAL_MOST: f64 = 50.0;
// In logical pixels.
const SPACING: f64 = 64.0;
const ARROWS: (f64, f64) = (12.0, 48.0);
const KNOB: f64 = 7.0;
const DIAL: f64 = 48.0;
const DIAL_PITCH: f64 = 2.0 * DIAL + 36.0;

/// Where `view` wants arrows.
pub fn lattice(view: &Projection) -> Lattice {
    Lattice::over(view.visible(), SPACING / view.scale)
}

pub fn paint_arrows(canvas: &mut Canvas, view: &Projection, pulls: &[Pull]) {
    for Pull { at, acceleration } in pulls {
        let size = acceleration.length();
        let share = size / (size + MIDDLING);
        let half = view.direction(*acceleration / size) * ARROWS.0.lerp(ARROWS.1, share) / 2.0;
        let middle = view.screen(*at);
        canvas.arrow(middle - half, middle + half, 1.5, VIOLET.with_alpha(0.3 + 0.25 * share));
    }
}

/// Two parameters that are dragged as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    parts: [ParamInfo; 2],
    /// The middle of a vector's dial, on the screen. A point lies in the world.
    dial: Option<DVec2>,
}

impl Handle {
    pub fn is_point(&self) -> bool {
        self.dial.is_none()
    }

    /// The parameters' names, with the values that put the handle at `pixel`.
    pub fn values_at(&self, view: &Projection, pixel: DVec2) -> [(String, Param); 2] {
        let (exact, fineness) = match self.dial {
            None => (view.world(pixel), 1.0 / view.scale),
            Some(middle) => {
                // The size goes by the square of the reach, so that a slight tilt is easy to set.
                let reach = ((pixel - middle) / DIAL).clamp_length_max(1.0);
                let way = (view.world(middle + reach) - view.world(middle)) * view.scale;
                (way * way.length() * self.most(), self.most() / 200.0)
            }
        };
        let steps = 10_f64.powf(-fineness.log10().floor());
        [0, 1].map(|axis| {
            let ParamInfo { name, spec: ParamSpec { min, max, .. }, .. } = &self.parts[axis];
            let tidy = (exact[axis] * steps).round() / steps + 0.0;
            let allowed = tidy.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX));
            (name.clone(), Param::Number(allowed))
        })
    }

    fn value(&self) -> DVec2 {
        let number = |part: &ParamInfo| if let Param::Number(it) = part.value { it } else { 0.0 };
        self.parts.each_ref().map(number).into()
    }

    /// The size of the vector that reaches its dial's rim.
    fn most(&self) -> f64 {
        self.parts[0].spec.max.filter(|max| max.is_normal() && *max > 0.0).unwrap_or(USUAL_MOST)
    }

    /// Such as `gravity x, y`.
    fn caption(&self) -> String {
        let [(script, x), (_, y)] = self.parts.each_ref().map(|part| parts(&part.name));
        format!("{} {x}, {y}", script.rsplit('/').next().unwrap_or_default())
    }

    fn paint(self, form: &mut Form, view: &Projection) {
        let value = self.value();
        let (knob, area, caption) = match self.dial {
            None => {
                let at = view.screen(value);
                (at, Bounds::of_disc(at, KNOB + 3.0), self.caption())
            }
            Some(middle) => {
                let reach = (value.length() / self.most()).min(1.0).sqrt() * DIAL;
                let tip = middle + view.direction(value.normalize_or_zero()) * reach;
                form.canvas.circle(middle, DIAL, PANEL.with_alpha(0.8));
                [DIAL, DIAL / 2.0]
                    .into_iter()
                    .for_each(|at| form.canvas.ring(middle, at, 1.0, FAINT));
                form.canvas.circle(middle, 2.0, MUTED);
                form.canvas.arrow(middle, tip, 3.0, VIOLET);
                let unit = self.parts[0].spec.unit.as_deref().unwrap_or_default();
                let size = brief((value.length() * 100.0).round() / 100.0);
                (tip, Bounds::of_disc(middle, DIAL), format!("{}: {size} {unit}", self.caption()))
            }
        };
        let under = area.centre().with_y(area.max.y + 11.0);
        let width = form.canvas.text_width(caption.trim_end(), SMALL) + 12.0;
        form.canvas.rect(
            Bounds::centred(under, DVec2::new(width, 17.0)),
            5.0,
            PANEL.with_alpha(0.7),
        );
        form.canvas.text(under, caption.trim_end(), SMALL.align(Align::Center), INK);
        let hovered = form.hotspot(area, Action::Pull(Box::new(self)));
        form.canvas.ring(knob, KNOB, 2.5, if hovered { ACCENT } else { VIOLET });
    }
}

/// Each point among `params` at its place, and each vector on a dial. The dials go down the right of
/// the view, from `top`.
pub fn paint_handles(form: &mut Form, view: &Projection, params: &[ParamInfo], top: f64) {
    let mut dial = DVec2::new(view.size.x - 2.0 * MARGIN - DIAL, top + DIAL - DIAL_PITCH);
    for x in params {
        let Some((pairing, other)) = &x.spec.pair else { continue };
        let is_other = |y: &&ParamInfo| parts(&y.name) == (parts(&x.name).0, other);
        let Some(y) = params.iter().find(is_other) else { continue };
        let is_vector = *pairing == Pairing::Vector;
        dial.y += if is_vector { DIAL_PITCH } else { 0.0 };
        Handle { parts: [x.clone(), y.clone()], dial: is_vector.then_some(dial) }.paint(form, view);
    }
}
