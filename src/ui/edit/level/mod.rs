//! The tools for a level: what a press, a drag and a release of the mouse do with each.

mod knobs;
mod overlay;
mod panel;
mod tool_box;

use std::f64::consts::PI;

use glam::DVec2;

use super::{Command, Hand, Tool, Tools};
use crate::editor::Workshop;
use crate::editor::level::{Id, Kind, Level, Motion, Outline, Owner, Plan, Selection, Slot};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::source::{Param, ParamInfo};
use crate::ui::form::{Column, Form};
use crate::ui::panels::tuning::Tuning;
use knobs::Knob;
use tool_box::TOOLS;

/// While the grid is on, turns go by this angle and sizes by this share.
const TURN_STEP: f64 = PI / 12.0;
const SCALE_STEP: f64 = 0.05;
/// The view of a level shows at least this many metres each way.
const LEAST_EXTENT: f64 = 8.0;

type Shop = Workshop<Level>;

/// What a drag is doing.
#[derive(Clone, Copy)]
enum Gesture {
    /// Moves the selection by the anchor of one of its things. A mere click selects one thing.
    Move {
        anchor: DVec2,
        clicked: Id,
    },
    Pull(Knob),
    /// Selects all that is inside a rectangle.
    Band,
    Draw(Kind),
}

#[derive(Default)]
pub struct LevelTools {
    tool: usize,
    selection: Selection,
    gesture: Option<Gesture>,
    /// The corners of a thing that is being drawn click by click.
    corners: Vec<DVec2>,
    /// The slot whose choices the panel lists.
    choosing: Option<Slot>,
}

impl LevelTools {
    fn kind(&self) -> Option<Kind> {
        TOOLS[self.tool].1
    }

    fn begin_selecting(&mut self, hand: &Hand, level: &Level) -> Gesture {
        let plan = Plan::of(level);
        let knobs = knobs::of(&plan, &self.selection, &hand.view);
        if let Some((knob, _)) = knobs.into_iter().find(|(_, at)| !hand.shift && hand.touches(*at))
        {
            return Gesture::Pull(knob);
        }
        let under: Vec<Id> = plan.under(hand.point(), hand.reach()).collect();
        let held = under.iter().find(|id| self.selection.contains(id));
        let Some(&id) = held.or(under.first()) else {
            self.selection.retain(|_| hand.shift);
            return Gesture::Band;
        };
        if hand.shift && self.selection.remove(&id) {
            return Gesture::Band;
        }
        // Clicking again and again goes down through things that lie on one another.
        let is_again = held.is_some() && self.selection.len() == 1;
        let place = under.iter().take_while(|other| **other != id).count() + usize::from(is_again);
        self.selection.retain(|_| hand.shift || held.is_some());
        self.selection.insert(id);
        Gesture::Move { anchor: plan.anchor(id), clicked: under[place % under.len()] }
    }

    /// Adds a thing, selects it and puts the tool down, unless the thing is refused.
    fn make(&mut self, kind: Kind, drawn: &Outline, hand: &Hand, shop: &mut Shop) {
        match try_drawing(kind, drawn, hand, shop) {
            Ok(id) if shop.commit() => *self = Self { selection: [id].into(), ..Self::default() },
            Ok(_) => {}
            Err(why) => shop.warn(why),
        }
    }

    fn finish_corners(&mut self, closed: bool, hand: &Hand, shop: &mut Shop) {
        let corners = self.corners.clone();
        if let Some(kind) = self.kind().filter(|_| corners.len() > 1) {
            self.make(kind, &Outline { corners, closed, radius: 0.0 }, hand, shop);
        }
    }
}

impl Tools for LevelTools {
    type Work = Level;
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

    fn press(&mut self, hand: &Hand, shop: &mut Shop) {
        self.choosing = None;
        let drawing = self.kind().map(Gesture::Draw);
        self.gesture = Some(drawing.unwrap_or_else(|| self.begin_selecting(hand, shop.work())));
    }

    fn drag(&mut self, hand: &Hand, shop: &mut Shop) {
        let stepped =
            |exact: f64, step: f64| hand.grid.map_or(exact, |_| (exact / step).round() * step);
        let motion = match self.gesture {
            Some(Gesture::Move { anchor, .. }) => Motion::by(hand.carry(anchor) - anchor),
            Some(Gesture::Pull(Knob::Turn(pivot))) => {
                let turn = (hand.point() - pivot).to_angle() - (hand.start - pivot).to_angle();
                Motion { pivot, turn: stepped(turn, TURN_STEP), ..Motion::NONE }
            }
            Some(Gesture::Pull(Knob::Scale(pivot))) => {
                let scale = hand.point().distance(pivot) / hand.start.distance(pivot);
                Motion { pivot, scale: stepped(scale, SCALE_STEP).max(SCALE_STEP), ..Motion::NONE }
            }
            Some(Gesture::Pull(Knob::Grip(id, grip))) => {
                return shop.try_out(|level| level.pull(id, grip, hand.snapped(), hand.reach()));
            }
            Some(Gesture::Draw(kind)) if self.corners.is_empty() => {
                return drop(try_drawing(kind, &dragged_out(kind, hand), hand, shop));
            }
            _ => return,
        };
        shop.try_out(|level| level.arrange(&self.selection, motion));
    }

    fn release(&mut self, hand: &Hand, shop: &mut Shop) {
        match self.gesture.take() {
            Some(Gesture::Band) => {
                let band = Bounds::between(hand.start, hand.point());
                self.selection.extend(Plan::of(shop.work()).inside(band));
            }
            Some(Gesture::Move { clicked, .. }) if !hand.has_dragged && !hand.shift => {
                self.selection = Selection::from([clicked]);
            }
            Some(Gesture::Draw(kind)) => {
                let is_one_stroke =
                    hand.snap(hand.start) != hand.snapped() && self.corners.is_empty();
                if !kind.has_corners() || (hand.has_dragged && is_one_stroke) {
                    self.make(kind, &dragged_out(kind, hand), hand, shop);
                } else if let Some(closed) = hand.add_corner(&mut self.corners) {
                    self.finish_corners(closed, hand, shop);
                } else {
                    shop.cancel();
                }
            }
            _ => _ = shop.commit(),
        }
    }

    fn command(&mut self, command: Command, hand: &Hand, shop: &mut Shop) {
        let (was_choosing, selection) = (self.choosing.take().is_some(), &mut self.selection);
        match command {
            Command::Tool(tool) => (self.tool, self.corners) = (tool, Vec::new()),
            Command::Choose(name) => self.choosing = Slot::parse(&name),
            Command::Finish => self.finish_corners(false, hand, shop),
            Command::Escape if was_choosing => {}
            Command::Escape if !self.corners.is_empty() => self.corners.clear(),
            Command::Escape if self.tool != 0 => self.tool = 0,
            Command::Escape => selection.clear(),
            Command::SelectAll => selection.extend(shop.work().ids()),
            Command::Delete if self.corners.pop().is_some() => {}
            Command::Delete => shop.change(|level| level.delete(&std::mem::take(selection))),
            Command::Duplicate => {
                let aside =
                    hand.snap(DVec2::splat(4.0 * hand.reach())).max(DVec2::splat(hand.step()));
                shop.change(|level| *selection = level.duplicate(selection, aside));
            }
            Command::Nudge(way) => {
                shop.change(|level| level.arrange(selection, Motion::by(way * hand.step())));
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
        let Some(slot) = Slot::parse(name) else { return Ok(()) };
        self.choosing = None;
        let value = given.map(|given| slot.read(given, game)).transpose()?.flatten();
        level.fill(&slot, &self.selection, &value);
        Ok(())
    }

    fn text_of(&self, shop: &Shop, name: &str) -> String {
        Slot::parse(name).and_then(|slot| self.shown_in(&slot, shop)).unwrap_or_default()
    }

    fn review(&mut self, level: &Level) {
        self.gesture = None;
        self.selection.retain(|&id| level.has(id));
    }

    fn handles(&self, shop: &Shop) -> Vec<ParamInfo> {
        let owners = [Owner::Level, Owner::Selection].into_iter().filter(|_| self.kind().is_none());
        owners.flat_map(|owner| self.params_of(owner, shop)).collect()
    }

    fn paint_marks(&self, canvas: &mut Canvas, hand: &Hand, shop: &mut Shop) {
        let bodies = shop.game().view().world().bodies().len();
        shop.forecast.look_at(hand.view.centre, bodies);
        self.paint_overlay(canvas, hand, shop);
    }

    fn paint_panel(
        &self,
        form: &mut Form,
        column: &mut Column,
        controls: &mut Tuning,
        shop: &Shop,
    ) {
        panel::Panel { tools: self, shop, controls, column }.paint(form);
    }
}

/// What one drag draws: a rectangle for a thing that must enclose something, or else a line.
fn dragged_out(kind: Kind, hand: &Hand) -> Outline {
    let from = hand.snap(hand.start);
    let to = if hand.has_dragged { hand.snapped() } else { from };
    let corners = match kind {
        Kind::Polygon | Kind::Area => vec![from, from.with_x(to.x), to, from.with_y(to.y)],
        _ => vec![from, to],
    };
    Outline { corners, ..Outline::default() }
}

fn try_drawing(kind: Kind, drawn: &Outline, hand: &Hand, shop: &mut Shop) -> Result<Id, String> {
    // The grid must not take a joint off the body that was pointed at.
    let reach = hand.reach().max(hand.snap(hand.start).distance(hand.start));
    let mut level = shop.document().work().clone();
    let made = level.draw(kind, drawn, reach);
    shop.try_out(|before| *before = level);
    made
}
