//! A quick look for flaws in stored data, a share of it in each tick.
//!
//! Everything is looked at once in a *round* of [`ROUND`] ticks. Each table deals its entries out
//! among the ticks in which its own turn comes, so a long list is spread over the round wherever it
//! lies. The deal depends on the tick and the data alone, so a replay finds a flaw in the same tick.

use super::definitions::Definitions;
use super::flaw::Allowed;
use crate::limits;
use crate::script::vm::{Handle, Seen, TableView};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

pub const ROUND: u64 = 64;

/// How often something is looked at, and the present tick.
#[derive(Clone, Copy)]
pub struct Turn {
    tick: u64,
    /// A power of two, up to [`ROUND`].
    period: u64,
}

impl Turn {
    /// That of all the data together.
    pub fn at(tick: u64) -> Self {
        Self { tick, period: 1 }
    }

    /// Everything at once, with nothing dealt out.
    pub const WHOLE: Self = Self { tick: 0, period: ROUND };

    /// Deals `count` things among about the root of that many turns.
    #[inline]
    pub fn deal(self, count: usize) -> Deal {
        let hands = (1 << count.next_power_of_two().ilog2().div_ceil(2)).min(ROUND / self.period);
        let turn = Self { period: self.period * hands, ..self };
        Deal { hands, due: self.tick / self.period % hands, turn }
    }
}

pub struct Deal {
    hands: u64,
    due: u64,
    /// Of each thing that is due.
    pub turn: Turn,
}

impl Deal {
    #[inline]
    pub fn is_due(&self, number: u64) -> bool {
        number & (self.hands - 1) == self.due
    }

    /// The numbers below `end` that are due.
    #[inline]
    pub fn due_below(&self, end: usize) -> impl Iterator<Item = usize> + use<> {
        (self.due as usize..end).step_by(self.hands as usize)
    }
}

pub struct Scan<'a> {
    definitions: &'a Definitions,
    allowed: Allowed,
    /// The address of `world.track`.
    track: Option<usize>,
    /// Each with its depth. Breadth first, so that a table is met at its least.
    waiting: VecDeque<(TableView<'a>, Turn, usize)>,
    /// Addresses, with the period at which they were met.
    met: FxHashSet<(usize, u64)>,
}

impl<'a> Scan<'a> {
    pub fn new(definitions: &'a Definitions, allowed: Allowed, track: Option<usize>) -> Self {
        let (waiting, met) = Default::default();
        Self { definitions, allowed, track, waiting, met }
    }

    pub fn add_root(&mut self, table: TableView<'a>, turn: Turn) {
        self.enqueue(table, turn, 1);
    }

    /// Whether all that is due can be stored. Nesting may seem too deep when there is a shorter way
    /// from something that is not due.
    pub fn finds_no_flaw(mut self) -> bool {
        while let Some((table, turn, depth)) = self.waiting.pop_front() {
            let deal = turn.deal(if turn.period < ROUND { rough_size(table) } else { 0 });
            let listed =
                deal.due_below(table.array_size() + 1).filter_map(|key| table.in_array(key));
            let mut others = table.outside_array();
            let mut sound = |value| self.admit(value, deal.turn, depth + 1);
            let sound = { listed }.all(&mut sound)
                && others.all(|(key, value)| match number_of(key) {
                    Some(number) if deal.is_due(number) => sound(key) && sound(value),
                    known => known.is_some(),
                });
            if !sound {
                return false;
            }
        }
        true
    }

    /// Whether `value` itself can be stored. What it holds is looked at later.
    #[inline]
    fn admit(&mut self, value: Seen<'a>, turn: Turn, depth: usize) -> bool {
        let is_code =
            |address| self.allowed.takes_code() && self.definitions.code_at(address).is_some();
        match value {
            Seen::Boolean(_) | Seen::Number(_) | Seen::String(_) => true,
            Seen::Handle(handle) => handle != Handle::Hit && self.allowed == Allowed::Everything,
            Seen::Function(function) => is_code(function.address()),
            Seen::Other(_) => false,
            Seen::Table(table) if depth <= limits::NESTING && is_plain_record(table) => true,
            Seen::Table(table) if Some(table.address()) == self.track => true,
            Seen::Table(table) if is_code(table.address()) => true,
            Seen::Table(table) => {
                let is_new = self.enqueue(table, turn, depth);
                table.metatable().is_none_or(|meta| self.is_class(meta))
                    && (depth <= limits::NESTING || !is_new)
            }
        }
    }

    fn is_class(&self, meta: TableView) -> bool {
        self.allowed.takes_code() && self.definitions.of_class(meta).is_some()
    }

    /// Says whether it has not been met before.
    fn enqueue(&mut self, table: TableView<'a>, turn: Turn, depth: usize) -> bool {
        let is_new = self.met.insert((table.address(), turn.period));
        self.waiting.extend(is_new.then_some((table, turn, depth)));
        is_new
    }
}

/// Whether it is a few numbers or strings, as most tables are.
#[inline]
fn is_plain_record(table: TableView) -> bool {
    const FEW: usize = 8;
    let plain = |part| matches!(part, Seen::Boolean(_) | Seen::Number(_) | Seen::String(_));
    table.metatable().is_none()
        && table.room() <= FEW
        && table.entries().all(|(key, value)| plain(key) && plain(value))
}

/// The number by which an entry is dealt, unless its key cannot be stored.
#[inline]
fn number_of(key: Seen) -> Option<u64> {
    match key {
        Seen::Number(number) => Some(number as u64),
        Seen::String(bytes) => Some(xxhash_rust::xxh3::xxh3_64(bytes)),
        Seen::Boolean(on) => Some(on.into()),
        Seen::Handle(handle) if handle != Handle::Hit => Some(handle.rank()),
        _ => None,
    }
}

/// The greatest power of two among its keys, and one for each key that is no whole number. That is
/// the same however Luau has laid the table out, and a long list need not be read to find it.
fn rough_size(table: TableView) -> usize {
    let powers = (0..=table.array_size().max(1).ilog2()).rev().map(|bits| 1 << bits);
    let mut listed = { powers }.find(|&key| table.in_array(key).is_some()).unwrap_or(0);
    let mut named = 0;
    for (key, _) in table.outside_array() {
        match key {
            Seen::Number(key) if key >= 1.0 && key.fract() == 0.0 => {
                let key = key as u32;
                listed = listed.max(if key.is_power_of_two() { key as usize } else { 0 });
            }
            _ => named += 1,
        }
    }
    listed + named
}
