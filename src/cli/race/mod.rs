//! `carom race`: controllers against each other, in one race or a championship.
//!
//! The rules are the Lua scene `race`. Entries go to it in `world.data.entries`, and the order and
//! times come back in `world.data.cars`; nothing here decides who won a race.

mod entries;
mod heat;
mod plot;
mod report;
mod results;
mod standings;
mod telemetry;
mod tracks;

use super::args::GameArgs;
use super::display::WindowArgs;
use super::files::{origins, spare};
use super::{Error, Outcome, Verdict, output};
use crate::game::Setup;
use crate::limits;
use crate::source::Param;
use crate::watch::Layers;
use crate::window::Display;
use entries::Entry;
use heat::{Files, Heat};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use results::Race;
use std::path::PathBuf;
use std::time::Instant;

const SCENE: &str = "race";

#[derive(clap::Args)]
pub struct RaceArgs {
    /// A circuit's name, a .csv file or a folder of them; several make a championship
    #[arg(long = "track", value_name = "NAME|FILE|DIR")]
    tracks: Vec<String>,
    /// An entry, from pole position back: a name or a .lua file, as in optimove:skill=0.8
    #[arg(long = "controller", value_name = "NAME|FILE", default_value = "optimove")]
    controllers: Vec<String>,
    /// The length of each race [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    laps: Option<u32>,
    /// Race this often on each track, rotating the grid
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    runs: u32,
    /// How many races to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Write every car's state at every tick
    #[arg(long, value_name = "FILE.csv")]
    telemetry: Option<PathBuf>,
    /// Draw the lines driven, above a plot of speed against distance
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
    /// Watch the race, and reload files as they are saved
    #[arg(long, conflicts_with_all = ["telemetry", "plot"])]
    window: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    display: WindowArgs,
}

pub fn race(args: &RaceArgs) -> Outcome {
    let mut layers = args.game.mods.open()?;
    let entries = entries::read(&mut layers, &args.controllers)?;
    let tracks = tracks::resolve(&mut layers, &args.tracks)?;
    let heats = schedule(args, &mut layers, &entries, &tracks)?;
    spare(origins(&layers.sources()), heats.iter().flat_map(|heat| heat.files.paths()))?;
    match &heats[..] {
        [heat] if args.window => watch(args, layers, heat),
        [heat] => alone(heat, args.game.json),
        _ if args.window || args.game.record.is_some() => {
            Err("--window and --record take one race: give one track and no --runs".into())
        }
        _ => championship(args, &heats, &entries),
    }
}

/// What plain `carom` does with no display: the default race, with `optimove` driving every car.
pub fn exhibition(mut setup: Setup, args: &GameArgs) -> Outcome {
    setup.values.push(("scenes/race.player".to_owned(), Param::parse("optimove")));
    let files = Files { record: args.record.clone(), ..Files::default() };
    alone(&Heat { setup, entries: &[], run: 1, files }, args.json)
}

/// Every race to be run. Each moves the grid on by one place, and each run has its own seed.
fn schedule<'a>(
    args: &RaceArgs,
    layers: &mut Layers,
    entries: &'a [Entry],
    tracks: &[Option<String>],
) -> Result<Vec<Heat<'a>>, Error> {
    let mut base = args.game.setup(layers, SCENE, None)?;
    // A value kept from play would outrank the entries' own parameters, unseen.
    base.kept.clear();
    let setting = |key, value| (format!("scenes/race.{key}"), Param::Number(f64::from(value)));
    base.values.splice(0..0, [setting("balls", 0), setting("pads", 0)]);
    base.values.extend(args.laps.map(|laps| setting("laps", laps)));

    let files = Files {
        telemetry: args.telemetry.clone(),
        plot: args.plot.clone(),
        record: args.game.record.clone(),
    };
    let several = tracks.len() > 1 || args.runs > 1;
    let races = tracks.iter().flat_map(|track| (1..=args.runs).map(move |run| (track, run)));
    let heats = races.enumerate().map(|(index, (track, run))| Heat {
        setup: Setup {
            track: track.clone(),
            seed: base.seed.wrapping_add(u64::from(run - 1)),
            data: entries::grid(entries, index, args.window),
            ..base.clone()
        },
        entries,
        run,
        files: if several { files.for_race(track.as_deref(), run) } else { files.clone() },
    });
    Ok(heats.collect())
}

fn alone(heat: &Heat, json: bool) -> Outcome {
    let began = Instant::now();
    let race = heat.run(|notes| output::notes(notes, json))?;
    note_speed(std::slice::from_ref(&race), began);
    Ok(conclude(&race, json))
}

fn conclude(race: &Race, json: bool) -> Verdict {
    if json {
        output::json(&serde_json::json!(race));
    } else {
        output::line(&report::race(race));
    }
    Verdict::good_if(!race.faulty)
}

fn watch(args: &RaceArgs, layers: Layers, heat: &Heat) -> Outcome {
    let live = args.display.play(Display::connect()?, heat.setup.clone(), layers, &args.game)?;
    let race = Race::of(live.game(), heat);
    let sound = live.game().faults().is_empty();
    live.close()?;
    // The window may have been closed on another scene, which leaves no result to give.
    Ok(race.map_or(Verdict::good_if(sound), |race| conclude(&race, args.game.json)))
}

fn championship(args: &RaceArgs, heats: &[Heat], entries: &[Entry]) -> Outcome {
    // A bad track should be heard of now, and not after an hour of racing on the others.
    heats.iter().filter(|heat| heat.run == 1).try_for_each(|heat| heat.start().map(drop))?;

    let began = Instant::now();
    let style = ProgressStyle::with_template("{bar:32} {pos} of {len} races, {eta} to go")?;
    let bar = ProgressBar::new(heats.len() as u64).with_style(style);
    bar.tick();
    let run = |heat: &Heat| {
        let race = heat.run(|notes| bar.suspend(|| output::notes(notes, true)));
        bar.inc(1);
        race.map_err(|error| error.to_string())
    };
    let threads = args.threads.map_or(0, |threads| usize::from(threads).min(heats.len()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES);
    let races: Vec<_> =
        pool.build()?.install(|| heats.par_iter().with_max_len(1).map(run).collect());
    bar.finish_and_clear();
    let races = races.into_iter().collect::<Result<Vec<Race>, _>>()?;
    note_speed(&races, began);

    let standings = standings::of(entries, &races);
    if args.game.json {
        output::json(&serde_json::json!({ "races": races, "standings": standings }));
    } else {
        output::line(&report::championship(&races, &standings));
    }
    Ok(Verdict::good_if(races.iter().all(|race| !race.faulty)))
}

/// On stderr, so that the result itself is the same on every run.
fn note_speed(races: &[Race], began: Instant) {
    let raced: f64 = races.iter().map(|race| race.duration).sum();
    let took = began.elapsed().as_secs_f64();
    output::note(&format_args!(
        "raced {raced:.0} s in {took:.2} s: {:.0}x real time",
        raced / took
    ));
}
