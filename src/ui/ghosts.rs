//! Where bodies are about to go: in their own colours as things now stand, and in grey as they
//! stood before the last edit.

use crate::draw::Color;
use crate::live::{Preview, Trail};
use crate::render::palette::{ACCENT, INK, WHITE};
use crate::render::{Canvas, Projection, color_of, shadow_of};
use crate::script::WorldView;

/// The least and greatest radius of a landing mark, in logical pixels.
const MARK: (f64, f64) = (7.0, 18.0);
const OLD: Color = INK.with_alpha(0.4);

pub fn paint(canvas: &mut Canvas, game: &WorldView, view: &Projection, preview: &Preview) {
    for trail in preview.old {
        paint_trail(canvas, view, trail, OLD, OLD);
    }
    for trail in preview.new {
        let world = game.world();
        let own =
            world.index_of(trail.body).map(|at| color_of(&world.bodies()[at], game.body_look(at)));
        paint_trail(canvas, view, trail, own.unwrap_or(INK).mix(WHITE, 0.25), ACCENT);
    }
}

fn paint_trail(canvas: &mut Canvas, view: &Projection, trail: &Trail, line: Color, mark: Color) {
    // From above a jump is a straight line. Its shadow is the parabola, so that is drawn too.
    for flight in
        trail.points.chunk_by(|a, b| a.z > 0.0 || b.z > 0.0).filter(|points| points.len() > 1)
    {
        let arc = flight.iter().map(|&point| shadow_of(point, view));
        let chord = flight.iter().rev().map(|point| view.screen(point.truncate()));
        canvas.polygon(arc.clone().chain(chord), line.with_alpha(0.25));
        canvas.path(arc, 2.0, line);
    }
    canvas.path(
        trail.points.iter().map(|point| view.screen(point.truncate())),
        2.0,
        line.with_alpha(0.7),
    );
    let radius = (trail.radius * view.scale).clamp(MARK.0, MARK.1);
    for &landing in &trail.landings {
        canvas.fill(mark, |outline| {
            outline.ring(view.screen(landing), radius, 3.0);
            outline.disc(view.screen(landing), 3.5);
        });
    }
}
