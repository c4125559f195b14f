//! Recordings, saves and kept values made by a live game.

use super::*;
use crate::replay::Playback;
use crate::source::Param;

#[test]
fn a_recording_follows_rewinds_and_loads_and_can_be_taken_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.carom");
    let mut live = start(Options { record: Some(path.clone()), ..Options::default() });
    live.saves.quick.folder = folder.path().into();
    play_to(&mut live, 20);
    live.quick_save();
    play_to(&mut live, 350);
    live.send(gravity(2.0));
    go_to(&mut live, 50);
    live.send(key("k"));
    play_to(&mut live, 80);
    let midway = live.game().hash();
    play_to(&mut live, 90);
    live.quick_load();
    play_to(&mut live, 130);
    let last = live.game().hash();
    live.close().unwrap();

    let mut playback = Playback::new(Recording::open(&path).unwrap(), None).unwrap();
    while playback.advance().unwrap() {}
    let (replayed, findings) = playback.finish();
    assert_eq!((replayed.hash(), findings.agree()), (last, true));

    let mut live = Live::replay(Recording::open(&path).unwrap(), None, Options::default()).unwrap();
    live.send(key("k"));
    play_to(&mut live, 130);
    assert_eq!((live.game().hash(), live.is_replay()), (last, true));
    go_to(&mut live, 80);
    assert_eq!(live.game().hash(), midway);
    live.take_over();
    live.send(key("k"));
    play_to(&mut live, 100);
    assert_eq!((live.timeline().end, live.is_replay()), (100, false));
    assert_near(ball(live.game()).1.y, 2.0);
}

#[test]
fn a_load_brings_back_the_world_and_keeps_the_present_code_and_values() {
    let folder = tempfile::tempdir().unwrap();
    let mut live = start(Options::default());
    live.saves.quick.folder = folder.path().into();
    live.quick_load();
    assert!(live.take_messages()[0].is_error);

    live.send(Event::Down("up".into()));
    play_to(&mut live, 30);
    live.quick_save();
    let saved = ball(live.game());
    live.send(Event::Up("up".into()));
    play_to(&mut live, 200);
    live.send(gravity(2.0));
    live.send(reload(BREEZE, &breeze(1.0)));
    live.quick_load();
    assert_eq!((ball(live.game()), live.game().ticks()), (saved, 30));
    play_to(&mut live, 260);
    assert_near(ball(live.game()).1.x, 5.0);
    assert_near(ball(live.game()).1.y, saved.1.y);
    assert_eq!(live.game().live_values()["fields/gravity.strength"], Param::Number(2.0));
    assert!(live.take_messages().iter().all(|message| !message.is_error));
}

#[test]
fn keep_writes_every_value_shown_as_tuned_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let layers = Layers::over(hop().sources, &[folder.path().to_owned()]).unwrap();
    let mut live = start(Options { watch: Some(layers.clone()), ..Options::default() });
    live.send(gravity(3.5));
    live.send(Event::Console("world.set('jump.speed', 1)".into()));
    assert_eq!(live.game().live_values().len(), 2);
    live.keep_values();
    let gravity = ("fields/gravity.strength".to_owned(), Param::Number(3.5));
    let jump = ("pads/jump.speed".to_owned(), Param::Number(1.0));
    assert_eq!(layers.kept_values().unwrap(), [gravity, jump.clone()]);

    live.take_messages();
    live.send(Event::Console("world.set('gravity.strength', 1000)".into()));
    live.keep_values();
    assert_eq!(layers.kept_values().unwrap(), [jump]);
    let warning = &live.take_messages()[0];
    assert!(warning.is_error && warning.text.contains("gravity.strength cannot be kept"));
}

#[test]
fn a_script_that_keeps_state_in_a_local_is_rewound_and_replayed() {
    let counter = "local n = 0\nreturn { uniform = function() n = n + 1 return n, 0, 0 end }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.carom");
    let mut live = start(Options { record: Some(path.clone()), ..Options::default() });
    play_to(&mut live, 1);
    live.send(reload(BREEZE, counter));
    play_to(&mut live, 100);
    go_to(&mut live, 99);
    play_to(&mut live, 120);
    live.close().unwrap();

    let mut playback = Playback::new(Recording::open(&path).unwrap(), None).unwrap();
    while playback.advance().unwrap() {}
    assert!(playback.finish().1.agree());
}
