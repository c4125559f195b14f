//! Snapshots to seek from, within a budget of memory and of time.
//!
//! Each is of a game that has just ticked, before any entry of its step. Which ones are kept
//! depends on the clock, but that changes only how long a seek takes, never where it ends.

use crate::game::{Game, Snapshot};
use std::time::{Duration, Instant};

/// Steps between snapshots, at the least and at the most.
const SPACING: std::ops::RangeInclusive<u64> = 10..=120;
/// Between those, a snapshot is taken once ticks have cost this many times what one does.
const TICKS_PER_SNAPSHOT_COST: u32 = 20;
/// They must also have cost this much, which is then about the longest that a seek takes.
const SEEK_TIME: Duration = Duration::from_millis(18);
/// Between two snapshots, part of the next is prepared once in so many steps.
const PREPARE_EVERY: u64 = 8;

struct Keyframe {
    step: u64,
    snapshot: Snapshot,
    /// The bytes that it does not share with the one before.
    weight: usize,
}

pub struct Keyframes {
    /// In order of step, and never empty.
    frames: Vec<Keyframe>,
    cap: usize,
    /// How long the last two snapshots took. The lesser counts: the other may have been
    /// interrupted.
    costs: [Duration; 2],
    ticking_since: Duration,
}

impl Keyframes {
    /// Starts with `game` at `step`. Two snapshots are kept even if they come to more than `cap`.
    pub fn new(step: u64, game: &Game, cap: usize) -> Self {
        let (frames, costs, ticking_since) = Default::default();
        let mut keyframes = Self { frames, cap, costs, ticking_since };
        keyframes.insert(step, game);
        keyframes
    }

    /// The step of the oldest, then of the next if there is one.
    pub fn oldest(&self) -> (u64, Option<u64>) {
        (self.frames[0].step, self.frames.get(1).map(|frame| frame.step))
    }

    pub fn weight(&self) -> usize {
        self.frames.iter().map(|frame| frame.weight).sum()
    }

    /// The latest at or before `step`, or else the oldest.
    pub fn before(&self, step: u64) -> (u64, &Snapshot) {
        let frame = &self.frames[self.count_until(step).saturating_sub(1)];
        (frame.step, &frame.snapshot)
    }

    /// Takes a snapshot of `game`, whose tick to `step` has just taken `cost`, if one is due.
    pub fn offer(&mut self, step: u64, game: &Game, cost: Duration) {
        self.ticking_since += cost;
        let gap = step.saturating_sub(self.before(step).0);
        let price = self.costs[0].min(self.costs[1]) * TICKS_PER_SNAPSHOT_COST;
        let earned = self.ticking_since >= price.max(SEEK_TIME);
        if gap >= *SPACING.end() || (gap >= *SPACING.start() && earned) {
            self.insert(step, game);
            while self.weight() > self.cap
                && let Some(index) = self.cheapest_to_drop(step)
            {
                self.remove(index);
            }
        } else if gap.is_multiple_of(PREPARE_EVERY) {
            game.prepare_snapshot();
        }
    }

    pub fn drop_oldest(&mut self) {
        if self.frames.len() > 1 {
            self.remove(0);
        }
    }

    pub fn cut_after(&mut self, step: u64) {
        self.frames.truncate(self.count_until(step).max(1));
    }

    fn insert(&mut self, step: u64, game: &Game) {
        let began = Instant::now();
        let (mut snapshot, index) = (game.snapshot(), self.count_until(step));
        if let Some(before) = self.frames[..index].last() {
            snapshot.share_with(&before.snapshot);
        }
        self.frames.insert(index, Keyframe { step, snapshot, weight: 0 });
        self.weigh(index);
        self.weigh(index + 1);
        (self.costs, self.ticking_since) = ([self.costs[1], began.elapsed()], Duration::ZERO);
    }

    fn remove(&mut self, index: usize) {
        self.frames.remove(index);
        self.weigh(index);
    }

    fn weigh(&mut self, index: usize) {
        if let Some((frame, earlier)) =
            self.frames.get_mut(..=index).and_then(<[_]>::split_last_mut)
        {
            frame.weight = frame.snapshot.weight(earlier.last().map(|before| &before.snapshot));
        }
    }

    /// The one that leaves the smallest gap for its distance from `now`, so that those which stay
    /// are dense nearby and sparse far away. The two ends always stay.
    fn cheapest_to_drop(&self, now: u64) -> Option<usize> {
        let loss = |index: &usize| {
            let [before, this, after] = [index - 1, *index, index + 1].map(|i| self.frames[i].step);
            (after - before) as f64 / (this.abs_diff(now) + SPACING.start()) as f64
        };
        (1..self.frames.len() - 1).min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }

    fn count_until(&self, step: u64) -> usize {
        self.frames.partition_point(|frame| frame.step <= step)
    }
}
