//! Searching an entry's parameters for the least total time over some tracks.

use super::axis::Axis;
use super::search::{Best, search};
use crate::error::Error;
use crate::game::Setup;
use crate::message::Note;
use crate::race::{self, Entry, Heat, Race};
use crate::source::Param;
use std::cmp::Ordering;

/// A race is abandoned when it has taken this many times as long as the best trial's on that track.
const PATIENCE: f64 = 2.0;

/// One set of values, raced on every track.
#[derive(Clone)]
pub struct Trial {
    /// One for each axis.
    pub values: Vec<Param>,
    pub entry: Entry,
    /// The share of each race that it did not complete, plus one for each that it did not finish.
    shortfall: f64,
    /// On each track, if it finished there.
    pub times: Vec<Option<f64>>,
    /// Over all tracks.
    pub wall_hits: u64,
    /// How long each game ran, if it finished.
    durations: Vec<Option<f64>>,
}

impl Trial {
    fn of(values: Vec<Param>, entry: Entry, races: &[&Race]) -> Self {
        let time = |race: &&Race| race.results.first()?.time;
        let shortfall = races.iter().filter(|race| time(race).is_none()).map(|race| {
            let driven = race.results.first().map_or(0.0, |placing| placing.progress);
            2.0 - (driven / (race.track.length * f64::from(race.laps))).min(1.0)
        });
        Self {
            values,
            entry,
            shortfall: shortfall.sum(),
            times: races.iter().map(time).collect(),
            wall_hits: races.iter().flat_map(|race| &race.results).map(|car| car.wall_hits).sum(),
            durations: races.iter().map(|race| time(race).map(|_| race.duration)).collect(),
        }
    }

    /// The total, if it finished everywhere.
    pub fn time(&self) -> Option<f64> {
        self.times.iter().copied().sum()
    }

    /// The better comes first. Getting further is better too, which leads out of values that crash.
    fn order(&self, other: &Self) -> Ordering {
        let time = |trial: &Self| trial.times.iter().flatten().sum::<f64>();
        self.shortfall.total_cmp(&other.shortfall).then(time(self).total_cmp(&time(other)))
    }
}

/// What a search has to say as it goes.
pub trait Progress: Sync {
    /// What the scripts have said in the races of the entry as it was given.
    fn notes(&self, notes: Vec<Note>);
    fn raced(&self);
    fn improved(&self, best: &Trial);
}

pub struct Search<'a> {
    /// One for each track, of the entry as it was given.
    pub heats: &'a [Heat<'a>],
    pub entry: &'a Entry,
    pub axes: &'a [Axis],
    /// The most to run, over all tracks.
    pub races: usize,
    pub threads: Option<usize>,
    pub seed: u64,
}

/// Either trial may be `None` after Ctrl-C.
pub struct Findings {
    pub start: Option<Trial>,
    pub best: Option<Trial>,
    pub races: usize,
}

impl Search<'_> {
    pub fn run(&self, progress: &impl Progress) -> Result<Findings, Error> {
        let mut races = 0;
        let try_each = |sets, best: Option<&Trial>| self.try_each(sets, best, &mut races, progress);
        let (most, improved) = (self.races / self.heats.len(), |best: &_| progress.improved(best));
        let Best { start, best, .. } =
            search(self.axes, self.seed, most, try_each, Trial::order, improved)?;
        Ok(Findings { start, best, races })
    }

    /// Races each set of values on every track, all at once.
    fn try_each(
        &self,
        sets: Vec<Vec<Param>>,
        best: Option<&Trial>,
        raced: &mut usize,
        progress: &impl Progress,
    ) -> Result<Vec<Option<Trial>>, Error> {
        let names = || self.axes.iter().map(|axis| axis.name.clone());
        let entries: Vec<_> =
            sets.iter().map(|set| [self.entry.with(names().zip(set.clone()))]).collect();
        let mut heats = Vec::new();
        for entries in &entries {
            for (track, heat) in self.heats.iter().enumerate() {
                let setup = Setup { data: race::alone(entries, 0), ..heat.setup.clone() };
                // A penalty makes a time longer than its game, so the limit is taken from both.
                let best = best.and_then(|best| best.durations[track].zip(best.times[track]));
                let time_limit = best.map_or(f64::INFINITY, |(ran, time)| PATIENCE * ran.max(time));
                heats.push(Heat { time_limit, ..Heat::new(setup, entries) });
            }
        }
        let is_start = *raced == 0;
        let tell = |notes| {
            if is_start {
                progress.notes(notes)
            }
        };
        let races = race::run_all(&heats, self.threads, tell, || progress.raced())?;
        *raced += races.iter().flatten().count();

        let trial = |((values, [entry]), races): ((_, [Entry; 1]), &[Option<Race>])| {
            let races: Option<Vec<&Race>> = races.iter().map(Option::as_ref).collect();
            Some(Trial::of(values, entry, &races?))
        };
        Ok(sets.into_iter().zip(entries).zip(races.chunks(self.heats.len())).map(trial).collect())
    }
}
