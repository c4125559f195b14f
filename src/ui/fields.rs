//! Fields made visible: arrows over the floor, and handles for parameters that come in pairs.

use glam::{DVec2, FloatExt};

use super::action::Action;
use super::form::{FAINT, Form, MARGIN, SMALL, brief, parts};
use super::handle::{DIAL, Handle};
use crate::draw::{Align, Color};
use crate::geometry::Bounds;
use crate::live::{Lattice, Pull};
use crate::render::palette::{ACCENT, INK, MUTED, PANEL};
use crate::render::{Canvas, Projection};
use crate::source::{Pairing, ParamInfo};

const VIOLET: Color = Color::rgb(0xc4a5ff);
/// The acceleration whose arrow is midway between the shortest and the longest, in m/s².
const MIDDLING: f64 = 4.0;
// In logical pixels.
const SPACING: f64 = 64.0;
const ARROWS: (f64, f64) = (12.0, 48.0);
const KNOB: f64 = 7.0;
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

/// Such as `gravity x, y`.
fn caption(handle: &Handle) -> String {
    let [(script, x), (_, y)] = handle.parts.each_ref().map(|part| parts(&part.name));
    format!("{} {x}, {y}", script.rsplit('/').next().unwrap_or_default())
}

fn paint_handle(handle: Handle, form: &mut Form, view: &Projection) {
    let value = handle.value();
    let (knob, area, caption) = match handle.dial {
        None => {
            let at = view.screen(value);
            (at, Bounds::of_disc(at, KNOB + 3.0), caption(&handle))
        }
        Some(middle) => {
            let reach = (value.length() / handle.most()).min(1.0).sqrt() * DIAL;
            let tip = middle + view.direction(value.normalize_or_zero()) * reach;
            form.canvas.circle(middle, DIAL, PANEL.with_alpha(0.8));
            [DIAL, DIAL / 2.0].into_iter().for_each(|at| form.canvas.ring(middle, at, 1.0, FAINT));
            form.canvas.circle(middle, 2.0, MUTED);
            form.canvas.arrow(middle, tip, 3.0, VIOLET);
            let unit = handle.parts[0].spec.unit.as_deref().unwrap_or_default();
            let size = brief((value.length() * 100.0).round() / 100.0);
            (tip, Bounds::of_disc(middle, DIAL), format!("{}: {size} {unit}", caption(&handle)))
        }
    };
    let under = area.centre().with_y(area.max.y + 11.0);
    let width = form.canvas.text_width(caption.trim_end(), SMALL) + 12.0;
    form.canvas.rect(Bounds::centred(under, DVec2::new(width, 17.0)), 5.0, PANEL.with_alpha(0.7));
    form.canvas.text(under, caption.trim_end(), SMALL.align(Align::Center), INK);
    let hovered = form.hotspot(area, Action::Pull(Box::new(handle)));
    form.canvas.ring(knob, KNOB, 2.5, if hovered { ACCENT } else { VIOLET });
}

/// Each point among `params` at its place, and each vector on a dial. The dials go down the right of
/// the view, from `top`.
pub fn paint_handles(form: &mut Form, view: &Projection, params: &[ParamInfo], top: f64) {
    let mut dial = DVec2::new(view.area().max.x - 2.0 * MARGIN - DIAL, top + DIAL - DIAL_PITCH);
    for x in params {
        let Some((pairing, other)) = &x.spec.pair else { continue };
        let is_other = |y: &&ParamInfo| parts(&y.name) == (parts(&x.name).0, other);
        let Some(y) = params.iter().find(is_other) else { continue };
        let is_vector = *pairing == Pairing::Vector;
        dial.y += if is_vector { DIAL_PITCH } else { 0.0 };
        let handle = Handle { parts: [x.clone(), y.clone()], dial: is_vector.then_some(dial) };
        paint_handle(handle, form, view);
    }
}
