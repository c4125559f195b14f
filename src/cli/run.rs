//! `carom run`: a scene without a window.

use super::args::GameArgs;
use super::ending::conclude;
use super::exports::{ExportArgs, Exports};
use super::opening::Opening;
use super::verdict::{Outcome, Verdict};
use super::{inputs, output, overwrite, profile};
use crate::error::Error;
use crate::game::{Game, Setup};
use crate::interrupt;
use crate::live::Pacer;
use crate::message::{Event, Note};
use crate::replay::{self, Recorder, Recording, Variant};
use crate::watch::Watcher;
use serde_json::Map;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_TICKS: u64 = 600;

#[derive(clap::Args)]
pub struct RunArgs {
    /// A scene's name, the path of a .lua file, or a game's folder or zip [default: race]
    #[arg(value_name = "SCENE|GAME")]
    pub scene: Option<String>,
    /// Stop after this many ticks, or when the game finishes [default: 600; with --watch, no limit]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// A circuit's name, or the path of a .csv file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// Run in real time, and reload files as they are saved
    #[arg(long)]
    watch: bool,
    /// Play these events, one a line: "30 key +", "50 down left", "0 mouse 0.5 -0.2"
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Start from this save, with any --mod, --set and --storage laid over it
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Write a save after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write where the scripts' steps went, as folded stacks for a flame graph
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    #[command(flatten)]
    exports: ExportArgs,
    #[command(flatten)]
    pub game: GameArgs,
}

pub fn run(args: &RunArgs) -> Outcome {
    let Opening { mut layers, scene, branding, .. } =
        Opening::find(args.scene.as_deref(), &args.game.mods)?;
    let mut setup = args.game.setup(&mut layers, &scene, args.track.as_deref())?;
    setup.pixel_art = branding.presentation.pixel_art;
    let outputs = || {
        let GameArgs { record, storage, .. } = &args.game;
        args.exports.paths().chain(record).chain(&storage.file).chain(&args.profile)
    };
    // A save may replace the one that was loaded.
    overwrite::refuse(args.load.as_deref(), outputs())?;
    let read = overwrite::origins(&setup.sources).chain(args.inputs.as_deref());
    overwrite::refuse(read, outputs().chain(&args.save))?;
    let mut storage = args.game.storage.open(&mut setup)?;
    let inputs = args.inputs.as_deref().map(inputs::read).transpose()?.unwrap_or_default();
    let mut game = match &args.load {
        Some(path) => load(path, &setup, &args.game)?,
        None => Game::new(setup.clone())?,
    };
    game.set_profiling(args.profile.is_some());
    let first = game.ticks();
    let mut inputs = inputs.into_iter().filter(|input| input.tick >= first).peekable();
    if !game.started() && !args.watch {
        return conclude(&mut game, 0.0, args.game.json, Map::new());
    }
    let mut exports = Exports::create(&args.exports)?;
    exports.add(&mut game)?;
    let record = |path| Recorder::create(path, args.load.is_none().then_some(&setup), &game);
    let mut recorder = args.game.record.as_deref().map(record).transpose()?;
    let mut pacer = Pacer::default();
    let mut watcher = args.watch.then(|| Watcher::start(layers, args.game.poll, Arc::new(|| {})));

    let (dt, mut busy, mut inputs_failed) = (game.dt(), Duration::ZERO, false);
    let mut written = Ok(());
    for step in 0..args.ticks.unwrap_or(if args.watch { u64::MAX } else { DEFAULT_TICKS }) {
        output::notes(game.take_notes(), args.game.json);
        if game.finished().is_some() || game.is_quitting() || interrupt::requested() {
            break;
        }
        let mut apply = |event: &Event| {
            game.apply(event);
            recorder.iter_mut().for_each(|recorder| recorder.applied(event, &game));
            game.take_notes()
        };
        if let Some(watcher) = &mut watcher {
            pacer.wait(dt);
            watcher.take_warning().inspect(output::note);
            if let Some(changes) = Some(watcher.take_changes()).filter(|all| !all.is_empty()) {
                output::notes(apply(&Event::Reload(changes)), args.game.json);
            }
        }
        while let Some(input) = inputs.next_if(|input| input.tick <= first + step) {
            let mut notes = apply(&input.event);
            for note in &mut notes {
                if let Note::Refused(why) | Note::Console(Err(why)) = note {
                    (*why, inputs_failed) = (format!("{}: {why}", input.place), true);
                }
            }
            output::notes(notes, args.game.json);
        }
        let started = Instant::now();
        game.tick();
        busy += started.elapsed();
        recorder.iter_mut().for_each(|recorder| recorder.ticked(&game));
        written = storage.iter_mut().try_for_each(|file| file.poll(&game));
        written = written.and_then(|()| exports.add(&mut game));
        if written.is_err() {
            break;
        }
    }
    // One output that fails does not cost the others.
    let kept = storage.map_or(Ok(()), |mut file| file.leave(&game));
    let recorded = recorder.map_or(Ok(()), |recorder| recorder.finish(&game));
    let saved = args.save.as_deref().map(|path| replay::save(path, &game)).transpose();
    let profiled = args.profile.as_deref().map(|path| profile::write(path, &mut game)).transpose();
    written?;
    exports.finish(&mut game)?;
    let ms_per_tick = 1e3 * busy.as_secs_f64() / game.ticks().saturating_sub(first).max(1) as f64;
    let outcome = conclude(&mut game, ms_per_tick, args.game.json, Map::new());
    recorded?;
    kept?;
    saved?;
    profiled?;
    outcome.map(|verdict| if inputs_failed { Verdict::Faulty } else { verdict })
}

/// The game in the save at `path`, with the files and values of `setup` that are not Carom's own.
fn load(path: &Path, setup: &Setup, args: &GameArgs) -> Result<Game, Error> {
    let saved = Recording::open(path)?.last_snapshot()?;
    let saved =
        if args.storage.file.is_some() { saved.with_storage(&setup.storage).into() } else { saved };
    let mut game =
        Game::from_snapshot(&saved).map_err(|why| format!("{}: {why}", path.display()))?;
    output::notes(Variant::of_setup(setup).apply_to(&mut game)?, args.json);
    Ok(game)
}
