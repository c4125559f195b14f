//! A whole recording comes out the same, or says where it does not.

use super::*;
use crate::replay::format::Item;
use crate::source::{Change, Param, Source, Sources};
use crate::watch::Layers;

#[test]
fn every_shipped_scene_runs_on_the_same_from_a_snapshot_and_from_a_save() {
    let sources = Layers::built_in().sources();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.carom");
    assert!(sources.names("scenes").any(|scene| scene == "race"));
    for scene in sources.names("scenes") {
        let run = |game: &mut Game, ticks| {
            for event in [key("+"), key("p"), Event::Mouse { x: 0.3, y: 0.4, world: None }] {
                game.apply(&event);
            }
            (0..ticks).for_each(|_| game.tick());
            game.hash()
        };
        let mut game = Game::new(shipped(scene)).unwrap();
        assert!(game.started(), "{scene}: {:?}", game.faults());
        // Long enough for a race's countdown to end, where ticks are cheap.
        let ticks = if game.view().world().bodies().len() > 500 { 20 } else { 240 };
        let before = run(&mut game, ticks);
        let snapshot = game.snapshot();
        save(&path, &game).unwrap();
        let after = run(&mut game, ticks / 2);
        assert_ne!(before, after, "{scene}");

        game.restore(&snapshot).unwrap();
        assert_eq!(run(&mut game, ticks / 2), after, "{scene}, restored");
        let mut loaded = Recording::open(&path).unwrap().start().unwrap();
        assert_eq!(run(&mut loaded, ticks / 2), after, "{scene}, loaded");
    }
}

#[test]
fn every_sort_of_event_is_replayed() {
    let (file, game) = record(&hop(), &eventful(), 400);
    assert_eq!(*game.errors(), []);
    assert_eq!(record(&hop(), &eventful(), 71).1.data_json()["typed"], "in the console");
    let (replayed, findings) = play(&file, None).unwrap();
    assert_eq!(replayed.hash(), game.hash());
    // One at the start, one after 300 steps and one at the end.
    assert_eq!((findings.checks, findings.mismatches, findings.drifted_at), (3, 0, None));
}

#[test]
fn what_snapshots_share_is_stored_once() {
    let size = |steps| record(&hop(), &[], steps).0.len();
    let (one, eleven) = (size(0), size(3000));
    assert!(eleven < 2 * one, "ten more snapshots took {one} bytes to {eleven}");
}

/// A log that lacks a key press stands in for physics that has since been corrected.
#[test]
fn a_replay_that_differs_goes_on_from_the_snapshots_and_says_where() {
    let (file, game) = record(&hop(), &[(140, key("k"))], 700);
    let file = rewrite_log(&file, |items| items.retain(|item| !matches!(item, Item::Event(_))));
    let (replayed, findings) = play(&file, None).unwrap();
    assert_eq!(replayed.hash(), game.hash());
    assert_eq!((findings.mismatches, findings.drifted_at), (1, Some(141)));
    let mismatch = findings.mismatch.as_ref().unwrap();
    assert_eq!((mismatch.tick, &mismatch.body), (300, &Some((2, Some("ball".into())))));
}

#[test]
fn a_new_way_of_hashing_is_not_a_difference() {
    let file = rewrite_log(&record(&hop(), &eventful(), 400).0, |items| {
        for item in items {
            if let Item::Snapshot { hash, .. } = item {
                *hash = !*hash;
            }
        }
    });
    assert_eq!(play(&file, None).unwrap().1.mismatches, 0);
}

#[test]
fn a_script_that_ran_out_of_steps_is_replayed_as_recorded() {
    let endless = reload(BREEZE, "return { at = function() while true do end end }");
    let (file, game) = record(&hop(), &[(10, endless)], 30);
    let limits = |recording: Recording| {
        let is_limit =
            |entry: &_| matches!(entry, event_log::Entry::State(format::Reason::Limit, _));
        recording.event_log.iter().filter(|(_, entry)| is_limit(entry)).count()
    };
    assert_eq!(limits(parse(&file).unwrap()), 1);
    let (replayed, findings) = play(&file, None).unwrap();
    assert_eq!((replayed.hash(), findings.mismatches), (game.hash(), 0));
}

#[test]
fn a_changed_value_holds_over_recorded_ones_and_its_first_effect_is_named() {
    let (file, _) = record(&hop(), &[(50, gravity(20.0))], 300);
    let values = vec![("gravity.strength".into(), Param::Number(4.0))];
    let (replayed, findings) =
        play(&file, Some(&Variant { values, ..Variant::default() })).unwrap();
    let change = findings.change.clone().unwrap();
    // The pad is reached after 0.75 s, at the end of tick 45: rounding may put it on either side.
    assert!((45..=46).contains(&change.tick), "{change}");
    assert_eq!(change.body, Some((2, Some("ball".into()))));
    assert_eq!(replayed.live_values()["fields/gravity.strength"], Param::Number(4.0));
}

#[test]
fn a_changed_script_holds_over_recorded_reloads() {
    let (file, _) = record(&hop(), &[(10, reload(BREEZE, &breeze(7.0)))], 30);
    let variant = |acceleration| {
        let mut files = Sources::default();
        files.stack(Source::new(BREEZE, "mod/fields/breeze.lua", &breeze(acceleration)));
        play(&file, Some(&Variant { files, values: Vec::new() })).unwrap()
    };
    let (stronger, findings) = variant(2.0);
    assert_near(ball(&stronger).1.x, 4.0 + 2.0 * 0.5);
    assert_eq!(findings.change.as_ref().unwrap().tick, 1);
    assert_eq!(variant(0.0).1.change.as_ref().unwrap().tick, 11);
}

#[test]
fn a_recording_holds_no_absolute_path() {
    let mut setup = hop();
    setup.sources.stack(Source::new(BREEZE, "/home/ann/my-mod/fields/breeze.lua", &breeze(1.0)));
    setup.sources.stack(Source::new(BREEZE, "/home/ann/mine.lua", &breeze(2.0)));
    let broken = Source::new(BREEZE, "/home/ann/my-mod/fields/breeze.lua", "return {");
    let save = Event::Reload(vec![Change { path: BREEZE.into(), source: Some(broken.into()) }]);
    let (file, game) = record(&setup, &[(1, save)], 3);
    assert!(game.faults()[0].origin.starts_with("/home/ann"));
    let mut content = Vec::new();
    repack(&file, |_, part| content.extend_from_slice(part));
    let content = String::from_utf8_lossy(&content);
    assert!(content.contains("mine.lua") && !content.contains("home/ann"));
    let (replayed, findings) = play(&file, None).unwrap();
    assert_eq!(replayed.faults()[0].origin, "my-mod/fields/breeze.lua");
    assert!(findings.agree());
}

#[test]
fn a_file_is_recorded_to_by_one_game_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.carom");
    let mut game = Game::new(lean_hop()).unwrap();
    let mut first = Recorder::create(&path, None, &game).unwrap();
    let refusal = Recorder::create(&path, None, &game).err().unwrap();
    assert!(refusal.to_string().contains("another program is recording"), "{refusal}");
    game.tick();
    first.ticked(&game);
    first.finish(&game).unwrap();
    assert_eq!(Recording::open(&path).unwrap().steps(), 1);
    Recorder::create(&path, None, &game).unwrap().finish(&game).unwrap();
}
