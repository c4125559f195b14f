//! Files that released versions wrote open whole, and play on. Motion may have been corrected
//! since, so nothing here asks for the same bits.
//!
//! The `yard` samples hold their own mod, and between them fill every type of version 1.

use super::compatibility::assert_all_kept;
use super::*;
use crate::physics::Hull;
use crate::replay::event_log::{Entry, State};
use ciborium::Value;
use std::path::PathBuf;

const RECORDINGS: [&str; 4] =
    ["recording-v1", "recording-v1-yard", "recording-v2-shop", "recording-v3-fair"];
const SAVES: [&str; 2] = ["save-v1-yard", "save-v2-yard"];

fn path_of(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    folder.join(format!("{name}.carom"))
}

fn open(name: &str) -> Recording {
    Recording::open(&path_of(name)).unwrap()
}

#[test]
fn every_stored_value_of_every_sample_comes_through_a_running_game() {
    for name in RECORDINGS.into_iter().chain(SAVES) {
        let mut snapshots = 0;
        for (_, entry) in open(name).event_log.iter() {
            let Entry::State(_, state @ State::Stored { pieces, document, .. }) = entry else {
                continue;
            };
            let game = Game::from_snapshot(&state.snapshot().unwrap()).unwrap();
            let today = Value::serialized(&format::Snapshot::from(&game.snapshot())).unwrap();
            assert_all_kept(&pieces.read(document).unwrap().0, &today, name);
            snapshots += 1;
        }
        assert!(snapshots > 0, "{name}");
    }
}

#[test]
fn a_sample_recording_starts_from_its_setup_and_plays_to_its_end() {
    let recording = open(RECORDINGS[1]);
    let setup = recording.setup().unwrap().unwrap();
    assert_eq!((setup.seed, setup.track.as_deref()), (5, Some("square")));
    assert_eq!((setup.kept.len(), setup.values.len(), recording.ending), (1, 2, Ending::Whole));
    let last = Game::from_snapshot(&recording.last_snapshot().unwrap()).unwrap();
    let mut playback = Playback::new(recording, None).unwrap();
    while playback.advance().unwrap() {}
    let (game, findings) = playback.finish();
    assert_eq!((findings.checks, game.finished().as_deref()), (5, Some("enough")));
    assert_eq!((game.ticks(), game.data_json()), (last.ticks(), last.data_json()));
}

/// The shop has timers, objects, storage, data from `world.load`, and a controller with a `memory`.
#[test]
fn the_shop_of_version_2_replays_and_plays_on_from_its_middle() {
    let mut playback = Playback::new(open(RECORDINGS[2]), None).unwrap();
    while playback.advance().unwrap() {}
    let (replayed, findings) = playback.finish();
    assert!(findings.agree() && findings.checks == 3);
    let middle = open(RECORDINGS[2]).snapshot_before(350).unwrap();
    let mut resumed = Game::from_snapshot(&middle).unwrap();
    assert!(resumed.ticks() > 0 && resumed.data_json()["total"].is_null());
    (0..150).for_each(|_| resumed.tick());
    // Twice its 14 wages of 5, a root, a price, and its one visit.
    for game in [replayed, resumed] {
        assert_eq!(game.data_json()["total"], 2 * 14 * 5 + 4 + 3 + 1);
    }
}

#[test]
fn a_sample_save_plays_on_with_its_contacts_pads_and_fallbacks() {
    SAVES.into_iter().for_each(|name| assert_yard_plays_on(open(name).start().unwrap()));
}

/// The figures are those of the yard's scripts.
fn assert_yard_plays_on(mut game: Game) {
    let find = |game: &Game, name: &str| {
        let view = game.view();
        view.world().bodies().iter().find(|b| b.name.as_deref() == Some(name)).unwrap().clone()
    };
    let car = find(&game, "car");
    assert_eq!((car.hull, car.mass), (Hull::Box { length: 4.0, width: 2.0, height: 1.0 }, 9.0));
    assert_eq!((car.limits.grip, car.limits.top_speed), (7.0, 30.0));
    let (flyer, clock) = (find(&game, "flyer"), game.data_json()["clock"].as_u64().unwrap());
    let (tower, errors) = (find(&game, "crate2"), game.errors());
    assert_eq!((game.ticks(), game.faults().len()), (990, 4));

    (0..60).for_each(|_| game.tick());
    let in_yard = game.view().world().bodies().iter().filter(|b| b.position.y < 400.0).count();
    assert_eq!((game.errors(), in_yard), (errors, 25));
    // Gravity was tuned to 3.5 m/s², and the rule counts on in its last good version.
    assert_near(find(&game, "flyer").velocity.z, flyer.velocity.z - 3.5);
    assert_eq!(game.data_json()["clock"], clock + 60);
    // Friction holds the crates on their slope, and the ghost is still being passed through.
    assert!(find(&game, "crate2").position.distance(tower.position) < 0.02);
    assert_eq!(find(&game, "ghost").position.x, -20.0);
    // The guest has not entered its pad a second time, and the console still knows it.
    let line = "world.data.seen = { kept.name, kept.data.all[kept].data.entered }";
    game.apply(&Event::Console(line.to_owned()));
    assert_eq!(game.data_json()["seen"], serde_json::json!(["guest", 1]));
}

#[test]
fn solver_memory_of_any_other_shape_is_dropped() {
    let mut game = open(SAVES[0]).start().unwrap();
    game.tick();
    let mut stored = Value::serialized(&format::Snapshot::from(&game.snapshot())).unwrap();
    let solver = ["world", "solver"].into_iter().fold(&mut stored, |value, name| {
        let mut members = value.as_map_mut().unwrap().iter_mut();
        &mut members.find(|(key, _)| key.as_text() == Some(name)).unwrap().1
    });
    *solver = Value::Array(vec!["of a later release".into()]);
    let bytes = format::encode(&stored).unwrap();
    let read = format::decode_snapshot(format::VERSION, &mut bytes.as_slice());
    assert_eq!(read.unwrap().hash_without_solver(), game.snapshot().hash_without_solver());
}

#[test]
fn the_second_sample_keeps_its_joints_shapes_and_handles() {
    let mut game = open(SAVES[1]).start().unwrap();
    (0..60).for_each(|_| game.tick());
    let line = "world.data.seen = { #world.joints(), annex.joints[1].name, annex.wall.data.gates,
        math.round(annex.joints[1].position * 100), annex.bar.hull, annex.pad.follow == annex.bar }";
    game.apply(&Event::Console(line.to_owned()));
    assert_eq!(game.data_json()["seen"], serde_json::json!([6, "pivot", 2, 100, "polygon", true]));
}

/// The fair has closures, file-level state, a prediction that waits, machines, a map and a pause. The
/// figures are those of its scripts.
#[test]
fn the_fair_of_version_3_plays_on_from_its_middle() {
    let middle = open(RECORDINGS[3]).snapshot_before(350).unwrap();
    assert_eq!(middle.predictions.jobs.len(), 1);
    let mut game = Game::from_snapshot(&middle).unwrap();
    (0..130).for_each(|_| game.tick());
    let want = serde_json::json!([420, 2 * 5 * 13, 4, 2, 3, 7, true, true, 1, "Zoë"]);
    assert_eq!((&game.data_json()["seen"], &game.data_json()["foreseen"]), (&want, &420.into()));
    assert_eq!(game.errors()[0].locals, [("why".into(), "\"on purpose\"".into())]);
}
