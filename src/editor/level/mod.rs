//! A level as the editor holds it: the very table that its file returns.

mod arrange;
mod clipping;
mod grips;
mod making;
mod merging;
mod outline;
mod property;
mod text;

pub use arrange::Motion;
pub use grips::Grip;
pub use making::Kind;
pub use outline::{Outline, Plan};
pub use property::{Owner, Property};

use super::dry_run::{DryRun, GameBuilder, Runnable};
use super::literal::{Literal, Table};
use super::model::{Model, Reading, tidy};
use crate::game::{Game, Setup};
use crate::live::{Gesture, Previewer};
use crate::message::Fault;
use crate::replay::RecordedPlay;
use crate::source::{Source, Sources, level_path};
use crate::watch::{Format, Wake};
use glam::DVec2;
use std::collections::BTreeSet;
use std::sync::Arc;

pub const JOINT_KINDS: [&str; 8] =
    ["hinge", "slider", "wheel", "gear", "weld", "rod", "rope", "spring"];
/// A level of more things than this is not laid out again until a drag ends.
const LARGE: usize = 250;
const CENTRE: [&str; 2] = ["x", "y"];
const VELOCITY: [&str; 2] = ["vx", "vy"];
const WALL_ENDS: [[&str; 2]; 2] = [["x1", "y1"], ["x2", "y2"]];
const JOINT_ENDS: [[&str; 2]; 2] = [["ax", "ay"], ["bx", "by"]];

/// One of a level's lists of placed things. They are in drawing order, bottom first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Pads,
    Walls,
    Bodies,
    Joints,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Pads, Self::Walls, Self::Bodies, Self::Joints];

    pub fn key(self) -> &'static str {
        ["pads", "walls", "bodies", "joints"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["pad", "wall", "body", "joint"][self as usize]
    }

    /// The keys at which its things name bodies.
    fn links(self) -> &'static [&'static str] {
        match self {
            Self::Joints => &["a", "b"],
            Self::Pads => &["follow"],
            Self::Walls | Self::Bodies => &[],
        }
    }
}

/// A pad, wall, body or joint, by its index in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub list: List,
    pub index: usize,
}

pub type Selection = BTreeSet<Id>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// It holds no empty list.
    table: Table,
    /// The file's text before the table and after it.
    frame: Arc<[String; 2]>,
}

impl Level {
    pub fn things(&self, list: List) -> &[Literal] {
        self.table.get(list.key()).map_or(&[], |things| &things.table().list)
    }

    pub fn ids_in(&self, list: List) -> impl DoubleEndedIterator<Item = Id> + use<> {
        (0..self.things(list).len()).map(move |index| Id { list, index })
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> {
        List::ALL.into_iter().flat_map(|list| self.ids_in(list))
    }

    pub fn counts(&self) -> [usize; 4] {
        List::ALL.map(|list| self.things(list).len())
    }

    pub fn has(&self, id: Id) -> bool {
        id.index < self.things(id.list).len()
    }

    /// One that is not there reads as an empty table.
    pub fn thing(&self, id: Id) -> &Table {
        self.things(id.list).get(id.index).map_or(Table::empty(), Literal::table)
    }

    fn change_list<T>(&mut self, list: List, change: impl FnOnce(&mut Vec<Literal>) -> T) -> T {
        let things = self.table.keys.entry(list.key().into()).or_insert(Table::default().into());
        let outcome = change(&mut things.table_mut().list);
        if things.table().list.is_empty() {
            self.table.put(list.key(), None);
        }
        outcome
    }

    fn change(&mut self, id: Id, change: impl FnOnce(&mut Table)) {
        self.change_list(id.list, |list| {
            list.get_mut(id.index).map(Literal::table_mut).map(change)
        });
    }

    fn add(&mut self, list: List, thing: Table) -> Id {
        self.change_list(list, |things| things.push(thing.into()));
        Id { list, index: self.things(list).len() - 1 }
    }

    /// The names of the bodies that a joint joins, or of the one that a pad rides on.
    fn links(&self, id: Id) -> impl Iterator<Item = &str> {
        id.list.links().iter().filter_map(move |key| self.thing(id).text(key))
    }

    pub fn body_names(&self) -> impl Iterator<Item = &str> {
        self.things(List::Bodies).iter().filter_map(|body| body.table().text("name"))
    }

    /// `wanted`, or if a body has that, the same words with the first number that is free.
    fn free_name(&self, wanted: &str) -> String {
        let taken: BTreeSet<&str> = self.body_names().collect();
        let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
        let numbered = (2_u64..).map(|number| format!("{stem} {number}"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        names.find(|name| !taken.contains(name.as_str())).unwrap_or_default()
    }
}

/// Keys that hold points.
impl Table {
    /// A coordinate that is left out is taken from `usual`.
    fn point(&self, [x, y]: [&str; 2], usual: DVec2) -> DVec2 {
        DVec2::new(self.number(x).unwrap_or(usual.x), self.number(y).unwrap_or(usual.y))
    }

    fn has_point(&self, keys: [&str; 2]) -> bool {
        keys.iter().any(|key| self.get(key).is_some())
    }

    fn set_point(&mut self, keys: [&str; 2], point: DVec2) {
        keys.into_iter().zip(point.to_array()).for_each(|(key, part)| self.set(key, tidy(part)));
    }

    fn points(&self) -> Option<Vec<DVec2>> {
        let Literal::Table(numbers) = self.get("points")? else { return None };
        let point = |pair: &[Literal]| Some(DVec2::new(pair[0].number()?, pair[1].number()?));
        Some(numbers.list.chunks_exact(2).filter_map(point).collect())
    }

    fn set_points(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.set("points", Self::of(points.into_iter().flat_map(|at| at.to_array()).map(tidy)));
    }
}

impl Model for Level {
    const FORMAT: Format = Format::Script;

    fn blank() -> Self {
        let table = Table::default().with("version", 1.0).with("fields", Table::of(["gravity"]));
        Self { table, frame: text::plain_frame() }
    }

    fn path(name: &str) -> String {
        level_path(name)
    }

    fn read(file: Source, sources: &Sources) -> Result<Reading<Self>, String> {
        text::read(file, sources)
    }

    fn write(&self) -> String {
        text::write(self)
    }

    fn is_large(&self) -> bool {
        self.counts().into_iter().sum::<usize>() > LARGE
    }

    fn lay_out(game: &mut Game, name: &str) -> Result<(), Fault> {
        game.lay_level(name)
    }

    fn played(base: Setup, name: &str) -> Setup {
        Setup { scene: name.to_owned(), ..base }
    }
}

impl Runnable for Level {
    type DryRun = Previewer;
}

impl DryRun<Level> for Previewer {
    fn new(wake: Wake) -> Self {
        Self::new(wake)
    }

    fn outdate(&mut self, step: u64) {
        self.edited(Some(Gesture::Step(step)));
    }

    fn needs_job(&self) -> bool {
        self.needs_job()
    }

    fn start(&mut self, game_builder: GameBuilder<Level>) {
        self.start(move |game| game_builder.laid_out(game), 0, RecordedPlay::default());
    }

    fn collect(&mut self, wait: bool) -> bool {
        self.collect(wait)
    }
}
