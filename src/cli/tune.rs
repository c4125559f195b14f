//! `carom tune`: the values that make an entry quickest.

use super::args::{ModArgs, StartArgs};
use super::progress::{progress_bar, say_best};
use super::verdict::{Outcome, Verdict};
use super::{output, tune_scene};
use crate::game::Setup;
use crate::message::Note;
use crate::race::{self, Championship, Files, report};
use crate::source::Param;
use crate::tune::{self, Axis, Findings, Progress, Search, Trial};
use crate::watch::FileRole;
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};

/// Unless a number is given: the sets of values to try for each parameter.
pub const USUAL_TRIALS: usize = 60;

#[derive(clap::Args)]
pub struct TuneArgs {
    /// The entry to start from: a name or a .lua file, as in follower:pace=0.8
    #[arg(long, value_name = "NAME|FILE", required_unless_present = "scene")]
    controller: Option<String>,
    /// Instead, search the parameters of any script in this scene
    #[arg(long, value_name = "SCENE", conflicts_with_all = ["controller", "races", "laps", "budget"])]
    scene: Option<String>,
    #[command(flatten)]
    score: tune_scene::SceneArgs,
    /// A parameter to search, over its own range or this one [default: each that has a range]
    #[arg(long, value_name = "NAME[=LOW:HIGH]")]
    vary: Vec<String>,
    /// A circuit's name, a .csv file or a folder of them; the times are added up
    #[arg(long = "track", value_name = "NAME|FILE|DIR")]
    tracks: Vec<String>,
    /// The most races to run, over all tracks [default: 60 for each parameter and track]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    races: Option<u32>,
    /// The length of each race [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    laps: Option<u32>,
    /// The steps that the entry may take in a tick [default: 1000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    budget: Option<u32>,
    /// How many races to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    #[command(flatten)]
    mods: ModArgs,
    #[command(flatten)]
    start: StartArgs,
    /// Give a parameter a value, as in race.vehicle=car
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = Param::parse_setting)]
    values: Vec<(String, Param)>,
    /// The seed of the search, and of the scripts' random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = Setup::DEFAULT_HZ)]
    hz: u32,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn tune(args: &TuneArgs) -> Outcome {
    let mut layers = args.mods.open()?;
    layers.map_start = args.start.pose();
    if let Some(scene) = &args.scene {
        if args.tracks.len() > 1 {
            return Err("a scene is tuned on one track at most".into());
        }
        let scene = layers.resolve(FileRole::Scene, scene)?;
        let track =
            args.tracks.first().map(|track| layers.resolve(FileRole::Track, track)).transpose()?;
        let (seed, hz, values) = (args.seed, args.hz, args.values.clone());
        let kept = layers.kept_values()?;
        let setup = Setup { track, seed, hz, kept, values, ..Setup::new(layers.sources(), &scene) };
        let threads = args.threads.map(usize::from);
        return tune_scene::tune(&args.score, &setup, &args.vary, threads, args.json);
    }
    let entries = race::read_entries(&mut layers, args.controller.as_slice())?;
    let entry = &entries[0];
    let axes = tune::axes(&args.vary, &entry.params(layers.sources())?)?;
    let is_varied = |name| axes.iter().any(|axis| entry.is_set_by(name, &axis.name));
    if let Some((name, _)) = args.values.iter().find(|(name, _)| is_varied(name)) {
        return Err(format!("{name} is being varied, so it cannot be given by --set").into());
    }
    let tracks = race::resolve_tracks(&mut layers, &args.tracks, |it| output::note(&it))?;
    let (seed, hz, values) = (args.seed, args.hz, args.values.clone());
    let championship = Championship {
        setup: Setup { seed, hz, values, ..Setup::new(layers.sources(), race::SCENE) },
        tracks,
        entries: &entries,
        laps: args.laps,
        budget: args.budget,
        runs: 1,
        solo: false,
        mods: Vec::new(),
        in_a_window: false,
        files: Files::default(),
    };
    let heats = championship.heats();
    race::try_tracks(&heats)?;
    let races = args.races.map_or(USUAL_TRIALS * axes.len() * heats.len(), |races| races as usize);
    if races < heats.len() {
        return Err(format!("--races counts every track, so give at least {}", heats.len()).into());
    }

    let bar = progress_bar((races - races % heats.len()) as u64)?;
    let threads = args.threads.map(usize::from);
    let found = Search { heats: &heats, entry, axes: &axes, races, threads, seed }.run(&bar);
    bar.finish_and_clear();
    let found = found?;
    if args.json {
        output::print_or_save("tune", &as_json(&axes, &found, layers.mod_names()), true);
    } else {
        output::print_or_save("tune", &as_text(&axes, &found), false);
    }
    if let Some(hits @ 1..) = found.best.as_ref().map(|best| best.wall_hits) {
        output::note(&format_args!("the best values touch a wall; hits: {hits}"));
    }
    let finished = found.best.as_ref().and_then(Trial::time).is_some();
    if !finished {
        output::note(&"none of the values that were tried finished every race");
    }
    Ok(Verdict::good_if(finished))
}

impl Progress for ProgressBar {
    fn notes(&self, notes: Vec<Note>) {
        self.suspend(|| output::notes(notes, true));
    }

    fn raced(&self) {
        self.inc(1);
    }

    fn improved(&self, best: &Trial) {
        say_best(self, &clock(Some(best)));
    }
}

pub fn values_json(axes: &[Axis], values: &[Param]) -> Map<String, Value> {
    axes.iter().map(|axis| axis.name.clone()).zip(values.iter().map(Param::to_json)).collect()
}

fn clock(trial: Option<&Trial>) -> String {
    trial.and_then(Trial::time).map_or("out".to_owned(), report::clock)
}

fn as_json(axes: &[Axis], found: &Findings, mods: Vec<String>) -> Value {
    let best = found.best.as_ref();
    json!({
        "best": best.map(|best| values_json(axes, &best.values)),
        "wall_hits": best.map(|best| best.wall_hits),
        "time": best.and_then(Trial::time),
        "start_time": found.start.as_ref().and_then(Trial::time),
        "times": best.map(|best| &best.times),
        "controller": best.map(|best| &best.entry.controller),
        "races": found.races,
        "mods": mods,
    })
}

/// Its last line is the best entry, as `--controller` takes it.
fn as_text(axes: &[Axis], found: &Findings) -> String {
    let title = format!("After {} races", found.races);
    let Some(best) = &found.best else { return format!("{title}, there is no result") };
    let row = |label: &str, trial: &Trial| {
        let start = [clock(Some(trial)), label.to_owned()].into_iter();
        start.chain(trial.values.iter().map(Param::to_string)).chain([String::new()]).collect()
    };
    let names = axes.iter().map(|axis| axis.name.as_str());
    let headings: Vec<&str> = ["time", ""].into_iter().chain(names).chain([""]).collect();
    let rows = found.start.iter().map(|start| row("start", start)).chain([row("best", best)]);
    format!("{title}\n{}\n\n{}", report::table(&headings, rows), best.entry.controller)
}
