//! The treads of bodies and walls that have a surface speed. They move as the surface does.

use glam::DVec2;

use super::Canvas;
use super::camera::Projection;
use super::fixtures::loose_walls;
use super::palette::BLACK;
use super::prisms::{boundaries, winding};
use crate::geometry::Bounds;
use crate::physics::Frame;
use crate::script::WorldView;

/// How far apart the treads are, in metres. They are left out if that is under `LEAST_PIXELS`
/// logical pixels, or if one line would have `MOST_TREADS`.
const SPACING: f64 = 0.5;
const LEAST_PIXELS: f64 = 4.0;
const MOST_TREADS: f64 = 4000.0;

pub(super) fn paint(canvas: &mut Canvas, game: &WorldView, view: &Projection, fraction: f64) {
    if SPACING * view.scale < LEAST_PIXELS {
        return;
    }
    let (world, time) = (game.world(), game.time_at(fraction));
    for (_, wall) in loose_walls(game).filter(|(_, wall)| wall.surface_speed != 0.0) {
        treads(canvas, view, &[wall.a, wall.b], wall.surface_speed * time);
    }
    for (index, body) in world.bodies().iter().enumerate() {
        if body.surface_speed == 0.0
            || game.body_look(index).style.is_some()
            || game.body_look(index).sprite.is_some()
        {
            continue;
        }
        let pose = body.pose_at(fraction);
        let frame = Frame::new(pose.position.truncate(), pose.angle);
        for (boundary, _) in boundaries(&body.hull, |_| 0.2) {
            let mut path: Vec<DVec2> = boundary.into_iter().map(|it| frame.to_world(it)).collect();
            path.push(path[0]);
            // The surface moves clockwise.
            treads(canvas, view, &path, -winding(&path).signum() * body.surface_speed * time);
        }
    }
}

/// `travel` is how far they have gone along the path.
fn treads(canvas: &mut Canvas, view: &Projection, path: &[DVec2], travel: f64) {
    let (mut next, radius) = (travel.rem_euclid(SPACING), (0.06 * view.scale).clamp(1.0, 3.0));
    for &[from, to] in path.array_windows() {
        let length = from.distance(to);
        let count = ((length - next) / SPACING).ceil().max(0.0);
        if count < MOST_TREADS && Bounds::between(from, to).overlaps(view.visible()) {
            for tread in 0..count as u32 {
                let point = from.lerp(to, (next + f64::from(tread) * SPACING) / length);
                canvas.circle(view.screen(point), radius, BLACK.with_alpha(0.6));
            }
        }
        next += count * SPACING - length;
    }
}
