//! What is drawn over a level: its trails, and the selection with its knobs.

use glam::DVec2;

use super::knobs::{self, Knob};
use super::state::{Gesture, LevelTools};
use crate::draw::Color;
use crate::editor::Editor;
use crate::editor::level::{Grip, Kind, Level, Outline, Plan};
use crate::geometry::{Bounds, spline};
use crate::render::palette::{ACCENT, BAD, COOL, GOOD, INK, MUTED};
use crate::render::{Canvas, Projection};
use crate::ui::edit::cursor::Cursor;
use crate::ui::edit::marks::{self, KNOB};
use crate::ui::ghosts;

/// The radius of the ring round a joint's pivot or end, in logical pixels.
const JOINT_RING: f64 = 9.0;
/// The things of a larger selection are marked by dots.
const MOST_OUTLINES: usize = 250;

impl LevelTools {
    pub(super) fn paint_overlay(
        &self,
        canvas: &mut Canvas,
        cursor: &Cursor,
        editor: &Editor<Level>,
    ) {
        let (view, level) = (&cursor.view, editor.model());
        ghosts::paint(canvas, &editor.game().view(), view, &editor.dry_run.preview());
        let plan = Plan::of(level);
        if !editor.is_valid() {
            level.ids().for_each(|id| trace(canvas, view, &plan.drawn_outline(id), MUTED));
        }
        if self.kind().is_none() && self.gesture.is_none() && cursor.is_free {
            let hovered = plan.under(cursor.point(), cursor.reach()).next();
            hovered.into_iter().for_each(|id| trace(canvas, view, &plan.drawn_outline(id), INK));
        }
        // A large level is not laid out again in a drag, so these outlines are all that moves.
        let is_new = |id: &_| !editor.document().model().has(*id);
        for id in self.selection.iter().copied().chain(level.ids().filter(is_new)) {
            if self.selection.len() <= MOST_OUTLINES {
                trace(canvas, view, &plan.drawn_outline(id), ACCENT);
            } else {
                let middle = view.screen(plan.outline(id).bounds().centre());
                canvas.block(Bounds::of_disc(middle, 2.0), ACCENT);
            }
        }
        match (self.kind(), self.gesture) {
            (Some(Kind::Curve), _) if editor.corners().len() > 1 => {
                let mut corners = [editor.corners(), &[cursor.snapped()]].concat();
                corners.dedup();
                let curve =
                    Outline { corners: spline::through(&corners, false), ..Outline::default() };
                trace(canvas, view, &curve, ACCENT);
                editor
                    .corners()
                    .iter()
                    .for_each(|&at| marks::knob(canvas, cursor, at, KNOB, ACCENT));
            }
            (Some(_), _) => marks::sketch(canvas, cursor, editor.corners()),
            (_, Some(Gesture::Band)) => {
                let band = Bounds::between(view.screen(cursor.start), cursor.pixel);
                canvas.rect(band, 0.0, ACCENT.with_alpha(0.1));
                canvas.fill(ACCENT, |outline| outline.frame(band, 0.0, 1.0));
            }
            (_, Some(Gesture::Move { .. })) if cursor.has_dragged => {}
            _ => self.paint_knobs(canvas, cursor, &plan),
        }
    }

    fn paint_knobs(&self, canvas: &mut Canvas, cursor: &Cursor, plan: &Plan) {
        let view = &cursor.view;
        let frame = knobs::frame(plan, &self.selection, view)
            .map(|frame| Bounds::between(view.screen(frame.min), view.screen(frame.max)));
        let faint = ACCENT.with_alpha(0.4);
        frame.into_iter().for_each(|it| canvas.fill(faint, |outline| outline.frame(it, 3.0, 1.0)));
        for (knob, point) in knobs::of(plan, &self.selection, view) {
            let at = view.screen(point);
            let (radius, color) = match knob {
                Knob::Grip(id, Grip::Velocity) => {
                    let tail = view.screen(plan.centre(id));
                    let color = GOOD.with_alpha(if plan.is_moving(id) { 1.0 } else { 0.35 });
                    canvas.arrow(tail, at.move_towards(tail, KNOB), 2.0, color);
                    (KNOB, GOOD)
                }
                Knob::Grip(id, Grip::Limit(key)) => {
                    let color = BAD.with_alpha(if plan.has_key(id, key) { 1.0 } else { 0.4 });
                    canvas.line(view.screen(plan.anchor(id)), at, 1.5, color);
                    (KNOB - 0.5, color)
                }
                Knob::Grip(_, Grip::Side(_)) => (KNOB - 2.0, INK),
                Knob::Grip(..) => (KNOB - 0.5, ACCENT),
                Knob::Turn(_) => {
                    canvas.line(at, at.with_y(frame.map_or(at.y, |frame| frame.min.y)), 1.0, faint);
                    canvas.ring(at, KNOB + 4.0, 1.0, COOL);
                    (KNOB, COOL)
                }
                Knob::Scale(_) => (KNOB, COOL),
            };
            marks::knob(canvas, cursor, point, radius, color);
        }
    }
}

fn trace(canvas: &mut Canvas, view: &Projection, outline: &Outline, color: Color) {
    if !outline.bounds().overlaps(view.visible()) {
        return;
    }
    let corners = outline.corners.iter().map(|corner| view.screen(*corner));
    match outline.corners[..] {
        [centre] if outline.radius > 0.0 => {
            canvas.ring(view.screen(centre), outline.radius * view.scale + 1.0, 2.0, color);
        }
        [pivot] => canvas.ring(view.screen(pivot), JOINT_RING, 2.0, color),
        _ => {
            let closing: Option<DVec2> = corners.clone().next().filter(|_| outline.closed);
            canvas.path(corners.chain(closing), 2.0, color);
        }
    }
}
