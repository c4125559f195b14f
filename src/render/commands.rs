//! Paints what scripts asked for.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::Canvas;
use super::camera::Projection;
use super::sprites::{Placement, Sprites};
use crate::draw::{Command, Shape};
use crate::geometry::Bounds;

/// Paints `commands`: in metres seen through `view`, or with none in logical pixels.
pub(super) fn paint(
    canvas: &mut Canvas,
    commands: &[Command],
    view: Option<&Projection>,
    sprites: &mut Sprites,
) {
    let place = |point: &DVec2| view.map_or(*point, |view| view.screen(*point));
    let scale = view.map_or(1.0, |view| view.scale);
    let open = canvas.clip;
    for &Command { ref shape, color } in commands {
        if !canvas.spend(1) {
            break;
        }
        match shape {
            Shape::Circle { centre, radius } => canvas.circle(place(centre), radius * scale, color),
            Shape::Ring { centre, radius, width } => {
                canvas.ring(place(centre), radius * scale, f64::from(*width), color);
            }
            Shape::Line { from, to, width } => {
                canvas.line(place(from), place(to), f64::from(*width), color)
            }
            Shape::Arrow { from, to, width } => {
                canvas.arrow(place(from), place(to), f64::from(*width), color)
            }
            Shape::Path { points, width } => {
                canvas.path(points.iter().map(place), f64::from(*width), color)
            }
            Shape::Polygon { points } => canvas.polygon(points.iter().map(place), color),
            Shape::Rect { bounds, corner } if view.is_some_and(Projection::is_turned) => {
                canvas.polygon(rounded(*bounds, *corner).map(|point| place(&point)), color);
            }
            Shape::Rect { bounds, corner } => {
                canvas.rect(
                    Bounds::between(place(&bounds.min), place(&bounds.max)),
                    corner * scale,
                    color,
                );
            }
            Shape::Text { at, text, style } => canvas.text(place(at), text, *style, color),
            Shape::Sprite { sprite, centre, size, angle } => {
                let at = Placement::new(place(centre), size * scale, *angle, view);
                sprites.paint(canvas, sprite, at, color, false);
            }
            Shape::Clip(bounds) => {
                canvas.clip = bounds.map_or(open, |bounds| canvas.part_of(open, bounds));
            }
        }
    }
    canvas.clip = open;
}

/// The outline of a rectangle whose corners have this radius.
fn rounded(bounds: Bounds, corner: f64) -> impl Iterator<Item = DVec2> {
    const STEPS: u32 = 12;
    let radius = corner.min(bounds.size().min_element() / 2.0).max(0.0);
    let Bounds { min, max } = bounds.grown(-radius);
    (0..).zip([max, max.with_x(min.x), min, min.with_x(max.x)]).flat_map(
        move |(quarter, centre)| {
            (0..=STEPS).map(move |step| {
                let quarters = f64::from(quarter * STEPS + step) / f64::from(STEPS);
                centre + DVec2::from_angle(quarters * FRAC_PI_2) * radius
            })
        },
    )
}
