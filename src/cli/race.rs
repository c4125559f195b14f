//! `carom race`: controllers against each other, in one race or a championship.

use super::args::GameArgs;
use super::display::{self, WindowArgs};
use super::owner::Owner;
use super::progress::progress_bar;
use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::game::Setup;
use crate::race::{self, Championship, Entry, Files, Heat, Race, report};
use crate::ui::{Branding, GameScreen};
use crate::watch::Layers;
use crate::window::Display;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct RaceArgs {
    /// A circuit's name, a .csv file, a ROS map's .yaml or a folder of them; several make a championship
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
    /// Time each entry alone, from pole position
    #[arg(long, conflicts_with_all = ["window", "record", "file"])]
    solo: bool,
    /// The steps that each entry may take in a tick [default: 1000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    budget: Option<u32>,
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
    layers.map_start = args.game.start.pose();
    let entries = race::read_entries(&mut layers, &args.controllers)?;
    let championship = Championship {
        tracks: race::resolve_tracks(&mut layers, &args.tracks, |it| output::note(&it))?,
        setup: args.game.setup(&mut layers, race::SCENE, None)?,
        entries: &entries,
        laps: args.laps,
        budget: args.budget,
        runs: args.runs,
        solo: args.solo,
        mods: layers.mod_names(),
        in_a_window: args.window,
        files: Files {
            telemetry: args.telemetry.clone(),
            plot: args.plot.clone(),
            record: args.game.record.clone(),
        },
    };
    let heats = championship.heats();
    let written = heats.iter().flat_map(|heat| heat.files.paths());
    overwrite::refuse(overwrite::origins(&layers.sources()), written)?;
    match &heats[..] {
        [heat] if args.window => watch(args, layers, heat),
        [heat] => one_race(heat, &args.game),
        _ if args.window || args.game.record.is_some() || args.game.storage.file.is_some() => {
            Err("--window, --record and --storage take one race: give one track and no --runs"
                .into())
        }
        _ => many_races(args, &heats, &entries),
    }
}

/// What plain `carom` does with no display.
pub fn exhibition(setup: Setup, args: &GameArgs) -> Outcome {
    let files = Files { record: args.record.clone(), ..Files::default() };
    one_race(&Heat::exhibition(setup, files), args)
}

fn one_race(heat: &Heat, args: &GameArgs) -> Outcome {
    let (began, json) = (Instant::now(), args.json);
    let mut heat = heat.clone();
    let storage = args.storage.open(&mut heat.setup)?;
    let race = heat.run(storage, |notes| output::notes(notes, json))?;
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
    let display = Display::connect()?;
    let mut setup = heat.setup.clone();
    let storage = args.game.storage.open(&mut setup)?;
    let Owner { key, .. } = Owner::of(&layers, None, &setup.scene);
    let live = display::start(&display, setup, layers, storage, key, &args.game, &args.display)?;
    args.display.show(display, GameScreen::new(live, Branding::default()), args.game.json, |live| {
        let race = heat.result(live.game());
        let faultless = live.game().faults().is_empty();
        live.close()?;
        // The window may have been closed on another scene, which leaves no result to give.
        Ok(race.map_or(Verdict::good_if(faultless), |race| conclude(&race, args.game.json)))
    })
}

fn many_races(args: &RaceArgs, heats: &[Heat], entries: &[Entry]) -> Outcome {
    race::try_tracks(heats)?;
    let began = Instant::now();
    let bar = progress_bar(heats.len() as u64)?;
    let tell = |notes| bar.suspend(|| output::notes(notes, true));
    let races = race::run_all(heats, args.threads.map(usize::from), tell, || bar.inc(1));
    bar.finish_and_clear();
    let races: Vec<Race> = races?.into_iter().flatten().collect();
    note_speed(&races, began);

    let standings = race::standings(entries, &races);
    if args.game.json {
        output::print_or_save(
            "race",
            &serde_json::json!({ "races": races, "standings": standings }),
            true,
        );
    } else {
        output::print_or_save("race", &report::championship(&races, &standings), false);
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
