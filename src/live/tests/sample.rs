//! A recording in the first format, which every release must open and play.
//!
//! If this fails after a stored type has changed, give the new field a `#[serde(default)]`.

use super::*;
use crate::replay::{Ending, Playback};
use std::path::Path;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recording-v1.carom");

/// Plays a game that leaves every sort of item and event in its recording.
fn record(path: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { record: Some(path.to_owned()), ..Options::default() };
    let mut live = Live::new(lean_hop(), options).unwrap();
    live.saves.quick.folder = folder.path().into();
    live.restart(None);
    furnish().into_iter().for_each(|event| live.send(event));
    live.send(Event::Place { body: 1, position: Some([-9.0, 3.0]), velocity: Some([0.0, 1.0]) });
    live.send(Event::Mouse { x: 0.5, y: -0.25, world: Some([1.0, 2.0]) });
    play_to(&mut live, 30);
    live.quick_save();
    live.send(Event::Down("up".into()));
    play_to(&mut live, 340);
    live.send(Event::Up("up".into()));
    play_to(&mut live, 360);
    go_to(&mut live, 350);
    live.quick_load();
    live.send(gravity(3.0));
    live.send(reload(BREEZE, "return { at = function() while true do end end }"));
    play_to(&mut live, 410);
    live.send(key("k"));
    play_to(&mut live, 425);
    live.close().unwrap();
}

/// The physics may since have been corrected, but the replay must end as the game did.
fn assert_plays(path: &Path) {
    let recording = Recording::open(path).unwrap();
    assert_eq!((recording.steps(), recording.ending), (425, Ending::Whole));
    let mut playback = Playback::new(recording, None).unwrap();
    while playback.advance().unwrap() {}
    let (game, findings) = playback.finish();
    assert_eq!((game.ticks(), findings.checks), (105, 3));
    // The ball met the pad a second before the end.
    assert_near(ball(&game).0.z, 5.0 - 3.0 / 2.0);
    assert_near(ball(&game).1.y, 1.0);
    assert_eq!(game.data_json()["typed"], "in the console");
    assert_eq!(game.faults().iter().map(|fault| &fault.file).collect::<Vec<_>>(), [BREEZE]);
}

#[test]
fn the_sample_plays_as_one_made_today_does() {
    let today = tempfile::NamedTempFile::new().unwrap();
    record(today.path());
    assert_plays(today.path());
    assert_plays(Path::new(SAMPLE));
}
