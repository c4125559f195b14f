//! `carom replay`: a recording in the window, or checked without one.

use super::args::ModArgs;
use super::display::WindowArgs;
use super::ending::conclude;
use super::exports::{ExportArgs, Exports};
use super::output;
use super::overwrite;
use super::verdict::{Outcome, Verdict};
use crate::interrupt;
use crate::live::{self, Live};
use crate::replay::{self, Difference, Ending, Playback, Recording, Variant};
use crate::source::{Param, Sources};
use crate::ui::{Branding, GameScreen};
use crate::watch::Layers;
use crate::window::Display;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A file made by --record, or a quick-save
    file: PathBuf,
    #[command(flatten)]
    mods: ModArgs,
    /// Replay with another value, as in gravity.strength=3
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = Param::parse_setting)]
    values: Vec<(String, Param)>,
    /// Open no window: check the state hashes, and print what `run` prints
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    exports: ExportArgs,
    /// Start here in the window, or begin --gif and --trace here
    #[arg(long, value_name = "TICK", default_value_t = 0)]
    from: u64,
    /// Open no window, and stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Look for saved files by polling, for folders that send no events
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn replay(args: &ReplayArgs) -> Outcome {
    overwrite::refuse([args.file.as_path()], args.exports.paths())?;
    let recording = Recording::open(&args.file)?;
    let last = recording.steps().min(args.ticks.unwrap_or(u64::MAX));
    if args.from > last {
        return Err(format!("--from {} is past the last tick, {last}", args.from).into());
    }
    let layers = Layers::over(Sources::default(), &args.mods.mods)?;
    layers.check_links()?;
    let files = layers.sources();
    overwrite::refuse(overwrite::origins(&files), args.exports.paths())?;
    let is_changed = !(args.mods.mods.is_empty() && args.values.is_empty());
    let variant = is_changed.then(|| Variant { files, values: args.values.clone() });
    if !(args.json || args.exports.any() || args.ticks.is_some()) {
        match Display::connect() {
            Ok(display) => return show(args, display, recording, variant.as_ref()),
            Err(error) => output::note(&format_args!("{error}; replaying without a window")),
        }
    }
    check(args, recording, variant.as_ref(), last)
}

fn show(
    args: &ReplayArgs,
    display: Display,
    recording: Recording,
    variant: Option<&Variant>,
) -> Outcome {
    let base = variant.map(|variant| variant.base(&recording)).transpose()?;
    let watch = base.map(|base| Layers::over(base, &args.mods.mods)).transpose()?;
    let options = live::Options {
        watch,
        key: Some(live::key_for("replay", &args.file)),
        poll: args.poll,
        wake: Some(display.wake()),
        speaker: args.window.speaker(),
        ..Default::default()
    };
    let mut live = Live::replay(recording, variant, options)?;
    live.seek(args.from);
    live.set_paused(false);
    let conclude = |live: Live| Ok(Verdict::good_if(live.game().faults().is_empty()));
    args.window.show(display, GameScreen::new(live, Branding::default()), false, conclude)
}

/// Plays as far as step `last`, as fast as it goes.
fn check(args: &ReplayArgs, recording: Recording, variant: Option<&Variant>, last: u64) -> Outcome {
    let is_damaged = matches!(recording.ending, Ending::Damaged(_));
    recording.warning().inspect(|warning| output::note(&format_args!("warning: {warning}")));
    let program = recording.program.clone();
    let mut playback = Playback::new(recording, variant)?;
    let mut exports = Exports::create(&args.exports)?;
    let mut busy = Duration::ZERO;
    let mut played = 0_u64;
    for step in 0..=last {
        output::notes(playback.game().take_notes(), args.json);
        if step >= args.from {
            exports.add(playback.game())?;
        }
        if step == last || interrupt::requested() {
            break;
        }
        let started = Instant::now();
        playback.advance()?;
        busy += started.elapsed();
        played += 1;
    }
    exports.finish(playback.game())?;

    let (mut game, findings) = playback.finish();
    tell_of_checks(&findings, &program);
    let mut more = serde_json::Map::new();
    if variant.is_some() {
        output::note(&findings.change.as_ref().map_or_else(
            || "the changes make no difference to any body, or to world.data".to_owned(),
            |change| format!("first difference: {change}"),
        ));
        more.insert("difference".into(), findings.change.as_ref().map(difference_json).into());
    } else if let Some(mismatch) = &findings.mismatch {
        more.insert("difference".into(), difference_json(mismatch));
    }
    let ms_per_tick = 1e3 * busy.as_secs_f64() / played.max(1) as f64;
    let verdict = conclude(&mut game, ms_per_tick, args.json, more)?;
    Ok(Verdict::good_if(verdict == Verdict::Good && findings.agree() && !is_damaged))
}

fn tell_of_checks(findings: &replay::Findings, program: &str) {
    let replay::Findings { checks, mismatches, .. } = findings;
    if findings.agree() {
        return output::note(&format_args!("state hashes checked: {checks}, and none differs"));
    }
    let mut lines = vec![format!(
        "the replay differs from the recording, which Carom {program} made; \
         it went on from the recorded state at {mismatches} of {checks} snapshots"
    )];
    lines.extend(
        findings.drifted_at.map(|tick| format!("bodies first moved differently in tick {tick}")),
    );
    lines.extend(findings.mismatch.as_ref().map(Difference::to_string));
    output::error(&lines.join("\n"));
}

fn difference_json(difference: &Difference) -> Value {
    let (body, name) = difference.body.clone().unzip();
    json!({
        "tick": difference.tick,
        "body": body,
        "name": name.flatten(),
        "message": difference.to_string(),
    })
}
