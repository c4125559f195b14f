//! Which races are to be run, and running them side by side.

use super::entries::{self, Entry};
use super::files::Files;
use super::heat::Heat;
use super::results::Race;
use crate::error::Error;
use crate::game::Setup;
use crate::message::Note;
use crate::source::Param;
use crate::{interrupt, threads};
use rayon::prelude::*;

/// The same entries, raced `runs` times on each track. It may be a single race.
pub struct Championship<'a> {
    pub setup: Setup,
    pub entries: &'a [Entry],
    /// `None` is the scene's own track.
    pub tracks: Vec<Option<String>>,
    pub laps: Option<u32>,
    /// The steps that each entry may take in a tick.
    pub budget: Option<u32>,
    pub runs: u32,
    pub solo: bool,
    pub mods: Vec<String>,
    pub in_a_window: bool,
    pub files: Files,
}

impl<'a> Championship<'a> {
    /// Every race to be run. Each moves the grid on by one place, and each run has its own seed.
    pub fn heats(self) -> Vec<Heat<'a>> {
        let Self {
            setup: mut base,
            entries,
            tracks,
            laps,
            budget,
            runs,
            solo,
            mods,
            in_a_window,
            files,
        } = self;
        // A value kept from play would outrank the entries' own parameters, unseen.
        base.kept.clear();
        let setting = |key, value| (format!("scenes/race.{key}"), Param::Number(f64::from(value)));
        base.values.splice(0..0, [setting("balls", 0), setting("pads", 0)]);
        base.values.extend(laps.map(|laps| setting("laps", laps)));
        base.values.extend(budget.map(|steps| setting("budget", steps)));

        let several = tracks.len() > 1 || runs > 1;
        let races = tracks.iter().flat_map(|track| (1..=runs).map(move |run| (track, run)));
        let heats = races.enumerate().map(|(index, (track, run))| Heat {
            setup: Setup {
                track: track.clone(),
                seed: base.seed.wrapping_add(u64::from(run - 1)),
                data: entries::grid(entries, index, in_a_window),
                ..base.clone()
            },
            entries,
            run,
            solo,
            mods: mods.clone(),
            time_limit: f64::INFINITY,
            files: if several { files.for_race(track.as_deref(), run) } else { files.clone() },
        });
        heats.collect()
    }
}

/// Starts one race on each track, so that a bad track is heard of now, and not after an hour of
/// racing on the others.
pub fn try_tracks(heats: &[Heat]) -> Result<(), Error> {
    let mut firsts = heats.iter().filter(|heat| heat.run == 1 && !interrupt::requested());
    firsts.try_for_each(|heat| heat.start().map(drop))
}

/// Runs `heats` on this many threads, or on every core, and calls `ended` after each. Those that
/// Ctrl-C has cut short or kept from starting are `None`.
pub fn run_all(
    heats: &[Heat],
    threads: Option<usize>,
    tell: impl Fn(Vec<Note>) + Sync,
    ended: impl Fn() + Sync,
) -> Result<Vec<Option<Race>>, Error> {
    let run = |heat: &Heat| {
        if interrupt::requested() {
            return Ok(None);
        }
        let race = heat.run(None, &tell).map_err(|error| error.to_string())?;
        ended();
        Ok(Some(race).filter(|race| !race.interrupted))
    };
    let run_each =
        || -> Vec<Result<_, String>> { heats.par_iter().with_max_len(1).map(run).collect() };
    let pool = threads::pool(threads.map(|threads| threads.min(heats.len())))?;
    Ok(pool.install(run_each).into_iter().collect::<Result<_, _>>()?)
}
