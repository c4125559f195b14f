//! No game's quick-save is written over by another's.

use super::*;
use std::fs;
use std::path::Path;

/// The game with this key, so many ticks in.
fn game(folder: &Path, key: &str, ticks: u64) -> Live {
    let mut live = start(Options { key: Some(key.into()), ..Options::default() });
    live.saves.quick.folder = folder.into();
    play_to(&mut live, ticks);
    live
}

/// The tick that a quick-load takes the game with this key to.
fn loaded(folder: &Path, key: &str) -> Option<u64> {
    let mut live = game(folder, key, 1);
    live.quick_load();
    (!live.take_messages()[0].is_error).then(|| live.game().ticks())
}

#[test]
fn each_game_loads_its_own_and_the_plain_name_holds_the_last() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    for (key, ticks) in [("a", 5), ("a", 10), ("b", 20)] {
        game(folder, key, ticks).quick_save();
    }
    assert_eq!(["a", "b", "c"].map(|key| loaded(folder, key)), [Some(10), Some(20), None]);
    let last = Recording::open(&folder.join("quicksave.carom")).unwrap().last_snapshot().unwrap();
    assert_eq!(Game::from_snapshot(&last).unwrap().ticks(), 20);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}

#[test]
fn a_save_that_is_no_games_copy_is_loaded_and_outlives_another_games_save() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let put = |ticks| replay::save(&folder.join("quicksave.carom"), game(folder, "", ticks).game());
    put(7).unwrap();
    assert_eq!(loaded(folder, "a"), Some(7));
    game(folder, "b", 20).quick_save();
    assert_eq!(["a", "b"].map(|key| loaded(folder, key)), [Some(7), Some(20)]);
    // The player puts a save of their own in place, to load it.
    put(9).unwrap();
    assert_eq!(loaded(folder, "b"), Some(9));
}

#[test]
fn each_built_in_scene_has_its_own_which_any_can_load() {
    let scratch = tempfile::tempdir().unwrap();
    let on = |scene: &str| {
        let setup = Setup::new(Layers::built_in().sources(), scene);
        let mut live = Live::new(setup, Options::default()).unwrap();
        live.saves.quick.folder = scratch.path().into();
        live
    };
    let loaded = |scene| {
        let mut live = on(scene);
        live.quick_load();
        live.game().scene().to_string()
    };
    on("golf").quick_save();
    assert_eq!(loaded("start"), "golf");
    on("pinball").quick_save();
    assert_eq!(["golf", "pinball"].map(loaded), ["golf", "pinball"]);
}
