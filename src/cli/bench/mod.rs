//! `carom bench`: Carom's own figures. `docs/performance.md` says what each one measures.

mod drawing;
mod history;
mod reload;
mod ticking;

use super::args::ModArgs;
use super::{Error, Outcome, Verdict, output};
use crate::game::{Game, Setup};
use crate::source::Param;
use crate::text::suggest;
use crate::watch::FileRole;
use serde_json::{Value, json};
use std::time::Duration;

type Measure = fn(&Setup, u64) -> Result<Value, Error>;

/// A name, a scene with its parameters, a number of ticks, and what is measured of them.
const WORKLOADS: [(&str, &str, u64, Measure); 18] = [
    ("gas-1k", "gas count=1000", 600, ticking::by_phase),
    ("gas-10k", "gas count=10000", 600, ticking::by_phase),
    ("swirl-10k", "gas count=10000 swirl=true", 600, ticking::by_phase),
    ("heap", "heap count=2000", 3600, ticking::by_phase),
    ("boxes", "gas count=2000 hull=box", 600, ticking::by_phase),
    ("mixed-10k", "gas count=10000 layout=mixed", 600, ticking::by_phase),
    ("sparse-10k", "gas count=10000 layout=sparse", 600, ticking::by_phase),
    ("walled-10k", "gas count=10000 layout=walled", 600, ticking::by_phase),
    ("resting-10k", "gas count=10000 layout=resting", 600, ticking::by_phase),
    ("grid", "grid", 3600, ticking::by_phase),
    (
        "race",
        "race opponents=0 balls=0 pads=0 laps=2 player=optimove",
        u64::MAX,
        ticking::whole_race,
    ),
    ("draw-gas", "gas count=10000", 300, drawing::against_a_fill),
    ("draw-grid", "grid", 1200, drawing::against_a_fill),
    ("frame-swirl", "gas count=10000 swirl=true", 600, drawing::whole_frames),
    ("frame-race", "race player=optimove", 1200, drawing::whole_frames),
    ("history", "race", 3600, history_figures),
    ("reload", "race", 0, reload_figures),
    // Last, since it sets the peak of memory for all that follow.
    ("gas-100k", "gas count=100000", 600, ticking::by_phase),
];

#[derive(clap::Args)]
pub struct BenchArgs {
    /// Which to run, such as gas-10k, heap or draw-grid [default: all]
    #[arg(value_name = "WORKLOAD")]
    names: Vec<String>,
    /// The circuit for the workloads that race
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// Run this many ticks instead of each workload's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    mods: ModArgs,
}

pub fn bench(args: &BenchArgs) -> Outcome {
    let known = WORKLOADS.map(|(name, ..)| name);
    if let Some(name) = args.names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no workload called '{name}'{}", suggest(name, known)).into());
    }
    let mut layers = args.mods.open()?;
    let track =
        args.track.as_ref().map(|track| layers.resolve(FileRole::Track, track)).transpose()?;

    let mut all = Vec::new();
    for (name, recipe, ticks, measure) in WORKLOADS {
        if !(args.names.is_empty() || args.names.iter().any(|chosen| chosen == name)) {
            continue;
        }
        let (scene, settings) = recipe.split_once(' ').unwrap_or((recipe, ""));
        let setting = |text| Param::parse_setting(&format!("scenes/{scene}.{text}"));
        let setup = Setup {
            values: settings.split_whitespace().map(setting).collect::<Result<_, _>>()?,
            track: track.clone().filter(|_| ["race", "grid"].contains(&scene)),
            ..Setup::new(layers.sources(), scene)
        };
        let mut figures = measure(&setup, args.ticks.unwrap_or(ticks))?;
        if !args.json {
            output::line(&format_args!("{name}{}", table(&figures, 1)));
        }
        figures["name"] = name.into();
        all.push(figures);
    }
    if args.json {
        output::json(&json!({ "workloads": all }));
    }
    Ok(Verdict::Good)
}

fn history_figures(_: &Setup, _: u64) -> Result<Value, Error> {
    let figures = history::measure()?;
    Ok(json!({
        "ms_per_tick": ms(figures.tick),
        "history_over_tick": figures.share,
        "minute_mib": figures.bytes as f64 / f64::from(1 << 20),
        "slowest_seek_ms": ms(figures.seek),
        "slowest_preview_ms": ms(figures.preview),
    }))
}

fn reload_figures(_: &Setup, _: u64) -> Result<Value, Error> {
    let figures = reload::measure()?;
    Ok(json!({ "median_ms": ms(figures.median), "slowest_ms": ms(figures.slowest) }))
}

/// A figure from a game with a broken script would measure something else.
fn sound(game: &Game) -> Result<(), Error> {
    game.faults().into_iter().next().map_or(Ok(()), |fault| Err(fault.into()))
}

fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// A line for each figure, indented by `depth`.
fn table(figures: &Value, depth: usize) -> String {
    const LABEL_WIDTH: usize = 30;
    let row = |(key, value): (&String, &Value)| {
        let label = format!("{}{}", "  ".repeat(depth), key.replace('_', " "));
        match value.as_f64() {
            None => format!("\n{label}{}", table(value, depth + 1)),
            Some(number) if number.fract() == 0.0 => format!("\n{label:LABEL_WIDTH$}{number:>8}"),
            Some(number) if number.abs() < 1e-5 => format!("\n{label:LABEL_WIDTH$}{number:>12.1e}"),
            Some(number) => format!("\n{label:LABEL_WIDTH$}{number:>12.3}"),
        }
    };
    figures.as_object().into_iter().flatten().map(row).collect()
}
