//! What can be pulled on the selection, and where.

use glam::DVec2;

use crate::editor::level::{Grip, Id, List, Plan, Selection};
use crate::geometry::Bounds;
use crate::render::Projection;

// In logical pixels.
const FRAME_GAP: f64 = 14.0;
const TURN_STALK: f64 = 20.0;
/// A thing smaller than this shows no corner or radius grips, which would cover all of it.
const SMALLEST: f64 = 28.0;
/// The grip in the middle of a side is hidden if it is this near to a corner.
const CROWDED: f64 = 15.0;

#[derive(Clone, Copy)]
pub enum Knob {
    Grip(Id, Grip),
    /// These two act on all that is selected, about a pivot.
    Turn(DVec2),
    Scale(DVec2),
}

/// The rectangle that is drawn round the selection. Joints alone have none.
pub fn frame(plan: &Plan, selection: &Selection, view: &Projection) -> Option<Bounds> {
    let has_size = selection.first().is_some_and(|id| id.list != List::Joints);
    let bounds = plan.bounds(selection.iter().copied()).filter(|_| has_size)?;
    Some(bounds.grown(FRAME_GAP / view.scale))
}

pub fn of(plan: &Plan, selection: &Selection, view: &Projection) -> Vec<(Knob, DVec2)> {
    let only = selection.first().copied().filter(|_| selection.len() == 1);
    let mut knobs = only.map(|id| grips(plan, id, view)).unwrap_or_default();
    if let Some(frame) = frame(plan, selection, view) {
        let shape = only.filter(|id| id.list != List::Walls);
        let pivot = shape.map_or(frame.centre(), |id| plan.anchor(id));
        let above = frame.centre().with_y(frame.max.y + TURN_STALK / view.scale);
        knobs.extend([
            (Knob::Turn(pivot), above),
            (Knob::Scale(pivot), frame.max.with_y(frame.min.y)),
        ]);
    }
    knobs
}

fn grips(plan: &Plan, id: Id, view: &Projection) -> Vec<(Knob, DVec2)> {
    let outline = plan.outline(id);
    let has_room = outline.bounds().size().max_element() * view.scale >= SMALLEST;
    let is_shown = |(grip, at): &(Grip, DVec2)| match *grip {
        Grip::Velocity | Grip::Limit(_) => true,
        Grip::Side(side) => outline.corners[side].distance(*at) * view.scale >= CROWDED,
        Grip::Corner(_) | Grip::Radius => has_room,
    };
    let all = plan.grips(id, (FRAME_GAP + TURN_STALK) / view.scale);
    all.into_iter().filter(is_shown).map(|(grip, at)| (Knob::Grip(id, grip), at)).collect()
}
