//! The tools for a level: what a press, a drag and a release of the mouse do with each.

mod key_help;
mod knobs;
mod overlay;
mod panel;
mod picker;
mod state;
mod tool_box;

use std::f64::consts::PI;

use glam::DVec2;

use super::cursor::{Click, Cursor};
use super::tools::{Tool, Tools};
use crate::editor::level::{
    Grip, Id, Kind, Level, Motion, Outline, Owner, Plan, Property, Selection,
};
use crate::editor::{Editor, Literal};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::source::{Param, ParamInfo};
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::form::{Column, Form};
use crate::ui::panels::tuning::Tuning;
use crate::ui::text_field::TextField;
use knobs::Knob;
use state::Gesture;
pub use state::LevelTools;
use tool_box::TOOLS;

/// While the grid is on, turns go by this angle and sizes by this share.
const TURN_STEP: f64 = PI / 12.0;
const SCALE_STEP: f64 = 0.05;
/// The view of a level shows at least this many metres each way.
const LEAST_EXTENT: f64 = 8.0;

impl LevelTools {
    fn begin_selecting(&mut self, cursor: &Cursor, level: &Level) -> Gesture {
        let plan = Plan::of(level);
        let knobs = knobs::of(&plan, &self.selection, &cursor.view);
        if let Some((knob, _)) =
            knobs.into_iter().find(|(_, at)| !cursor.shift && cursor.touches(*at))
        {
            return Gesture::Pull(knob);
        }
        let under: Vec<Id> = plan.under(cursor.point(), cursor.reach()).collect();
        let held = under.iter().find(|id| self.selection.contains(id));
        let Some(&id) = held.or(under.first()) else {
            self.selection.retain(|_| cursor.shift);
            return Gesture::Band;
        };
        if cursor.shift && self.selection.remove(&id) {
            return Gesture::Band;
        }
        // Clicking again and again goes down through things that lie on one another.
        let is_again = held.is_some() && self.selection.len() == 1;
        let place = under.iter().take_while(|other| **other != id).count() + usize::from(is_again);
        self.selection.retain(|_| cursor.shift || held.is_some());
        self.selection.insert(id);
        Gesture::Move { anchor: plan.anchor(id), clicked: under[place % under.len()] }
    }

    /// Adds a thing, and selects it, unless it is refused.
    fn make(&mut self, kind: Kind, drawn: &Outline, cursor: &Cursor, editor: &mut Editor<Level>) {
        match try_drawing(kind, drawn, cursor, editor) {
            Ok(id) if editor.commit_drawing() => self.selection = [id].into(),
            Ok(_) => {}
            Err(why) => editor.warn(why),
        }
    }

    fn finish_corners(&mut self, closed: bool, cursor: &Cursor, editor: &mut Editor<Level>) {
        let corners = editor.corners().to_vec();
        if let Some(kind) = self.kind().filter(|_| corners.len() > 1) {
            self.make(kind, &Outline { corners, closed, radius: 0.0 }, cursor, editor);
        }
    }
}

impl Tools for LevelTools {
    type Model = Level;
    const GRID: (f64, bool) = (0.5, true);

    fn tools() -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().map(|(tool, _)| tool)
    }

    fn tool(&self) -> usize {
        self.tool
    }

    fn extent(level: &Level) -> Option<Bounds> {
        let all = Plan::of(level).bounds(level.ids())?;
        Some(Bounds::centred(all.centre(), all.size().max(DVec2::splat(LEAST_EXTENT))))
    }

    fn press(&mut self, cursor: &Cursor, editor: &mut Editor<Level>) {
        self.choosing = None;
        let drawing = self.kind().map(Gesture::Draw);
        self.gesture =
            Some(drawing.unwrap_or_else(|| self.begin_selecting(cursor, editor.model())));
    }

    fn drag(&mut self, cursor: &Cursor, editor: &mut Editor<Level>) {
        let stepped =
            |exact: f64, step: f64| cursor.grid.map_or(exact, |_| (exact / step).round() * step);
        let motion = match self.gesture {
            Some(Gesture::Move { anchor, .. }) => Motion::by(cursor.carry(anchor) - anchor),
            Some(Gesture::Pull(Knob::Turn(pivot))) => {
                let turn = (cursor.point() - pivot).to_angle() - (cursor.start - pivot).to_angle();
                Motion { pivot, turn: stepped(turn, TURN_STEP), ..Motion::NONE }
            }
            Some(Gesture::Pull(Knob::Scale(pivot))) => {
                let scale = cursor.point().distance(pivot) / cursor.start.distance(pivot);
                Motion { pivot, scale: stepped(scale, SCALE_STEP).max(SCALE_STEP), ..Motion::NONE }
            }
            Some(Gesture::Pull(Knob::Grip(id, grip))) => {
                // A limit is measured from its pivot, so the grid means nothing to it.
                let to = if let Grip::Limit(_) = grip { cursor.point() } else { cursor.snapped() };
                return editor.try_out(|level| level.pull(id, grip, to, cursor.reach()));
            }
            Some(Gesture::Draw(kind)) if editor.corners().is_empty() => {
                return drop(try_drawing(kind, &dragged_out(kind, cursor), cursor, editor));
            }
            _ => return,
        };
        editor.try_out(|level| level.arrange(&self.selection, motion));
    }

    fn release(&mut self, cursor: &Cursor, editor: &mut Editor<Level>) {
        match self.gesture.take() {
            Some(Gesture::Band) => {
                let band = Bounds::between(cursor.start, cursor.point());
                self.selection.extend(Plan::of(editor.model()).inside(band));
            }
            Some(Gesture::Move { clicked, .. }) if !cursor.has_dragged && !cursor.shift => {
                self.selection = Selection::from([clicked]);
            }
            Some(Gesture::Draw(kind)) => {
                let is_one_stroke =
                    cursor.snap(cursor.start) != cursor.snapped() && editor.corners().is_empty();
                if !kind.has_corners() || (cursor.has_dragged && is_one_stroke) {
                    self.make(kind, &dragged_out(kind, cursor), cursor, editor);
                    return;
                }
                editor.cancel();
                match cursor.click_among(editor.corners()) {
                    Click::Corners(corners) => editor.set_corners(TOOLS[self.tool].0.name, corners),
                    Click::End { closed } => self.finish_corners(closed, cursor, editor),
                }
            }
            _ => _ = editor.commit(),
        }
    }

    fn command(&mut self, command: Command, cursor: &Cursor, editor: &mut Editor<Level>) {
        let (was_choosing, selection) = (self.choosing.take().is_some(), &mut self.selection);
        match command {
            Command::Tool(tool) => {
                editor.drop_corners();
                self.tool = tool;
            }
            Command::Choose(name) => {
                self.choosing =
                    Property::parse(&name).map(|property| (property, TextField::default()));
            }
            Command::ToggleRareKeys => self.shows_rare_keys ^= true,
            Command::Select(list, index) => {
                (self.tool, *selection) = (0, [Id { list, index }].into())
            }
            Command::Merge => {
                if let Some(made) = editor.try_change(|level| level.merge_or_split(selection)) {
                    *selection = made;
                }
            }
            Command::Insert(text) => {
                let clipping = Literal::evaluate(&text).ok().flatten().unwrap_or(0.0.into());
                // Whole steps keep on the grid what was on it.
                let shift = |anchor| cursor.snap(cursor.point_in_view() - anchor);
                let pasted = editor.try_change(|level| {
                    Some(level.paste(clipping.table(), shift))
                        .filter(|pasted| !pasted.is_empty())
                        .ok_or_else(|| "the clipboard holds no things of a level".into())
                });
                if let Some(pasted) = pasted {
                    (self.tool, *selection) = (0, pasted);
                }
            }
            Command::Finish => self.finish_corners(false, cursor, editor),
            Command::Escape if was_choosing => {}
            Command::Escape if !editor.corners().is_empty() => editor.drop_corners(),
            Command::Escape if self.tool != 0 => self.tool = 0,
            Command::Escape => selection.clear(),
            Command::SelectAll => selection.extend(editor.model().ids()),
            Command::Delete if !editor.corners().is_empty() => editor.drop_last_corner(),
            Command::Delete => editor.change(|level| level.delete(&std::mem::take(selection))),
            Command::Duplicate => {
                let aside = cursor
                    .snap(DVec2::splat(4.0 * cursor.reach()))
                    .max(DVec2::splat(cursor.step()));
                editor.change(|level| *selection = level.duplicate(selection, aside));
            }
            Command::Nudge(way) => {
                editor.change(|level| level.arrange(selection, Motion::by(way * cursor.step())));
            }
            _ => {}
        }
    }

    fn set(
        &mut self,
        level: &mut Level,
        game: &Game,
        name: &str,
        given: Option<Param>,
    ) -> Result<(), String> {
        let Some(property) = Property::parse(name) else { return Ok(()) };
        self.choosing = None;
        let value = given.map(|given| property.read(given, game)).transpose()?.flatten();
        level.fill(&property, &self.selection, &value);
        Ok(())
    }

    fn text_of(&self, editor: &Editor<Level>, name: &str) -> String {
        Property::parse(name)
            .and_then(|property| self.shown_in(&property, editor))
            .unwrap_or_default()
    }

    fn review(&mut self, editor: &Editor<Level>) {
        if let Some(sketch) = editor.document().sketch() {
            self.tool =
                Self::tools().position(|tool| tool.name == sketch.tool).unwrap_or(self.tool);
        }
        self.gesture = None;
        self.selection.retain(|&id| editor.model().has(id));
    }

    fn copy(&self, level: &Level) -> Option<String> {
        (!self.selection.is_empty()).then(|| level.copy(&self.selection).to_string())
    }

    fn is_searching(&self) -> bool {
        self.choosing.is_some()
    }

    fn search(&mut self) -> Option<&mut TextField> {
        self.choosing.as_mut().map(|(_, search)| search)
    }

    fn first_choice(&self, editor: &Editor<Level>) -> Option<Action> {
        Some(self.choices(editor).into_iter().next()?.action)
    }

    fn keep(level: &mut Level, name: &str, value: &Param) -> bool {
        level.keep(name, value)
    }

    fn handles(&self, editor: &Editor<Level>) -> Vec<ParamInfo> {
        let owners = [Owner::Level, Owner::Selection].into_iter().filter(|_| self.kind().is_none());
        owners.flat_map(|owner| self.params_of(owner, editor)).collect()
    }

    fn paint_marks(&self, canvas: &mut Canvas, cursor: &Cursor, editor: &mut Editor<Level>) {
        let bodies = editor.game().view().world().bodies().len();
        editor.dry_run.look_at(cursor.view.centre, bodies);
        self.paint_overlay(canvas, cursor, editor);
    }

    fn paint_panel(
        &self,
        form: &mut Form,
        column: &mut Column,
        controls: &mut Tuning,
        editor: &Editor<Level>,
    ) {
        panel::Panel { tools: self, editor, controls, column }.paint(form);
    }
}

/// What one drag draws: a rectangle for a thing that must enclose something, or else a line.
fn dragged_out(kind: Kind, cursor: &Cursor) -> Outline {
    let from = cursor.snap(cursor.start);
    let to = if cursor.has_dragged { cursor.snapped() } else { from };
    let corners = match kind {
        Kind::Polygon | Kind::Area => vec![from, from.with_x(to.x), to, from.with_y(to.y)],
        _ => vec![from, to],
    };
    Outline { corners, ..Outline::default() }
}

fn try_drawing(
    kind: Kind,
    drawn: &Outline,
    cursor: &Cursor,
    editor: &mut Editor<Level>,
) -> Result<Id, String> {
    // The grid must not take a joint off the body that was pointed at.
    let reach = cursor.reach().max(cursor.snap(cursor.start).distance(cursor.start));
    let mut level = editor.document().model().clone();
    let made = level.draw(kind, drawn, reach);
    editor.try_out(|before| *before = level);
    made
}
