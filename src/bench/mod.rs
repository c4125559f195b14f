//! Measuring speed and memory. `docs/performance.md` says what each one measures.

mod copying;
mod drawing;
mod editing;
mod history;
mod reload;
mod sprites;
mod ticking;

use crate::error::Error;
use crate::game::{Game, Setup};
use crate::interrupt;
use crate::source::{Param, Source, Sources};
use crate::text::suggest;
use serde_json::{Value, json};
use std::time::Duration;

type Measure = fn(&Setup, u64) -> Result<Value, Error>;

/// A name, a scene with its parameters, a number of ticks, and what is measured of them.
const WORKLOADS: &[(&str, &str, u64, Measure)] = &[
    ("gas-1k", "gas count=1000", 600, ticking::by_phase),
    ("gas-10k", "gas count=10000", 600, ticking::by_phase),
    ("swirl-10k", "gas count=10000 swirl=true", 600, ticking::by_phase),
    ("plain-swirl", "gas count=10000 swirl=true", 600, plain_swirl),
    ("crowd", "gas count=10000 crowd=true", 600, ticking::by_phase),
    ("rough", "gas count=10000 rough=true", 600, ticking::by_phase),
    ("trail", "gas count=100", 1800, trail),
    ("heap", "heap count=2000", 3600, ticking::by_phase),
    ("boxes", "gas count=2000 hull=box", 600, ticking::by_phase),
    ("mixed-10k", "gas count=10000 layout=mixed", 600, ticking::by_phase),
    ("sparse-10k", "gas count=10000 layout=sparse", 600, ticking::by_phase),
    ("walled-10k", "gas count=10000 layout=walled", 600, ticking::by_phase),
    ("resting-10k", "gas count=10000 layout=resting", 600, ticking::by_phase),
    ("pyramid", "stacks layout=pyramid size=40", 600, ticking::by_phase),
    ("bin", "stacks layout=bin size=40", 600, ticking::by_phase),
    ("mixer", "stacks layout=mixer size=40", 600, ticking::by_phase),
    ("net", "stacks layout=net size=50", 600, ticking::by_phase),
    ("pyramid-8k", "stacks layout=pyramid size=128", 600, ticking::by_phase),
    ("bin-10k", "stacks layout=bin size=400", 600, ticking::by_phase),
    ("mixer-10k", "stacks layout=mixer size=400", 600, ticking::by_phase),
    ("bridge", "stacks layout=bridge size=160", 600, ticking::by_phase),
    ("stiff-bridge", "stacks layout=bridge size=160 friction=200", 600, ticking::by_phase),
    ("long-bridge", "stacks layout=span size=300", 600, ticking::by_phase),
    ("crossing", "stacks layout=crossing size=40", 600, ticking::by_phase),
    ("ragdolls", "stacks layout=ragdolls size=30", 600, ticking::by_phase),
    ("convoy", "stacks layout=convoy size=20", 600, ticking::by_phase),
    ("tumbler", "stacks layout=tumbler size=45", 600, ticking::by_phase),
    ("joint_grid", "stacks layout=joint_grid size=50", 600, ticking::by_phase),
    ("many_pyramids", "stacks layout=many_pyramids size=10", 600, ticking::by_phase),
    ("smash", "stacks layout=smash size=60", 600, ticking::by_phase),
    ("spinner", "stacks layout=spinner size=33", 600, ticking::by_phase),
    ("stall-pyramid", "stacks layout=pyramid size=40", 120, ticking::slowest),
    ("stall-overfull", "stress mistake=overfull count=1000", 120, ticking::slowest),
    ("stall-bouncy", "stress mistake=bouncy", 600, ticking::slowest),
    ("stall-piston", "stress mistake=piston", 1500, ticking::slowest),
    ("stall-endless", "stress mistake=endless", 10, ticking::slowest),
    ("grid", "grid", 3600, ticking::by_phase),
    (
        "race",
        "race opponents=0 balls=0 pads=0 laps=2 player=optimove",
        u64::MAX,
        ticking::whole_race,
    ),
    (
        "scanner",
        "race opponents=0 balls=0 pads=0 laps=9 vehicle=f1tenth player=gap",
        6000,
        ticking::by_phase,
    ),
    ("draw-gas", "gas count=10000", 300, drawing::against_a_fill),
    ("draw-grid", "grid", 1200, drawing::against_a_fill),
    ("frame-swirl", "gas count=10000 swirl=true", 600, drawing::whole_frames),
    ("frame-race", "race player=optimove", 1200, drawing::whole_frames),
    ("frame-pinball", "pinball", 1200, drawing::whole_frames),
    ("frame-tanks", "tanks", 1200, frame_tanks),
    ("frame-trail", "gas count=100", 1800, frame_trail),
    ("floor", "sprites work=floor", 600, sprites::sprites),
    ("smooth-floor", "sprites work=smooth-floor", 300, sprites::sprites),
    ("swarm", "sprites work=swarm", 150, sprites::sprites),
    ("turned-swarm", "sprites work=turned-swarm", 60, sprites::sprites),
    ("smooth-swarm", "sprites work=smooth-swarm", 30, sprites::sprites),
    ("large-map", "map span=22.5", 300, sprites::large_map),
    ("whole-map", "map span=1000", 30, sprites::large_map),
    ("edit-2k", "", 300, editing::dragging),
    ("history", "race", 3600, history_figures),
    ("snapshot-football", "football", 900, copying::snapshots),
    ("snapshot-pinball", "pinball", 900, copying::snapshots),
    ("snapshot-race", "race", 900, copying::snapshots),
    ("predict", "golf", 600, copying::predictions),
    ("reload", "race", 0, reload_figures),
    // Last, since they set the peak of memory for all that follow.
    ("gas-100k", "gas count=100000", 600, ticking::by_phase),
    ("stall-breeding", "stress mistake=breeding", 120, ticking::slowest),
];

pub struct Workload {
    pub name: &'static str,
    recipe: &'static str,
    ticks: u64,
    measure: Measure,
}

/// The workloads that have these names, or with no names all.
pub fn choose(names: &[String]) -> Result<Vec<Workload>, Error> {
    let known: Vec<_> = WORKLOADS.iter().map(|&(name, ..)| name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no workload called '{name}'{}", suggest(name, known)).into());
    }
    let is_chosen = |name| names.is_empty() || names.iter().any(|chosen| chosen == name);
    let all = WORKLOADS.iter().map(|&(name, recipe, ticks, measure)| Workload {
        name,
        recipe,
        ticks,
        measure,
    });
    Ok(all.filter(|workload| is_chosen(workload.name)).collect())
}

impl Workload {
    /// `track` is for the workloads that race, and `ticks` replaces the workload's own number.
    pub fn measure(
        &self,
        sources: Sources,
        track: Option<&str>,
        ticks: Option<u64>,
    ) -> Result<Value, Error> {
        let (scene, settings) = self.recipe.split_once(' ').unwrap_or((self.recipe, ""));
        let setting = |text| Param::parse_setting(&format!("scenes/{scene}.{text}"));
        let setup = Setup {
            values: settings.split_whitespace().map(setting).collect::<Result<_, _>>()?,
            track: track.filter(|_| ["race", "grid"].contains(&scene)).map(str::to_owned),
            ..Setup::new(sources, scene)
        };
        (self.measure)(&setup, ticks.unwrap_or(self.ticks))
    }
}

/// The numbers below `count`, for a timed loop. Ctrl-C ends it, after at least one round.
fn rounds(count: u64) -> impl Iterator<Item = u64> {
    (0..count).take_while(|&round| round == 0 || !interrupt::requested())
}

fn plain_swirl(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    let setup = with_script(setup, "fields/swirl.lua", include_str!("scripts/swirl.luau"));
    ticking::by_phase(&setup, ticks)
}

fn trail(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    ticking::by_phase(&with_trail(setup), ticks)
}

fn frame_trail(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    drawing::whole_frames(&with_trail(setup), ticks)
}

fn frame_tanks(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    let setup = with_script(setup, "rules/battle.lua", include_str!("scripts/battle.lua"));
    drawing::whole_frames(&setup, ticks)
}

fn with_trail(setup: &Setup) -> Setup {
    with_script(setup, "rules/trail.lua", include_str!("scripts/trail.lua"))
}

fn with_script(setup: &Setup, path: &str, text: &str) -> Setup {
    let mut setup = setup.clone();
    setup.sources.stack(Source::new(path, path, text));
    setup
}

fn history_figures(setup: &Setup, _: u64) -> Result<Value, Error> {
    let figures = history::measure(setup.clone())?;
    Ok(json!({
        "ms_per_tick": ms(figures.tick),
        "history_over_tick": figures.share,
        "minute_mib": figures.bytes as f64 / f64::from(1 << 20),
        "slowest_seek_ms": ms(figures.seek),
        "slowest_preview_ms": ms(figures.preview),
    }))
}

fn reload_figures(setup: &Setup, _: u64) -> Result<Value, Error> {
    let figures = reload::measure(setup)?;
    Ok(json!({ "median_ms": ms(figures.median), "slowest_ms": ms(figures.slowest) }))
}

/// A figure from a game with a broken script would measure something else.
fn require_no_faults(game: &Game) -> Result<(), Error> {
    game.faults().into_iter().next().map_or(Ok(()), |fault| Err(fault.into()))
}

fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
