//! A link in a mod's folder reaches nothing outside the mods given.

use crate::support::Scratch;
use std::fs;

const MANIFEST: &str = "return { version = 1, title = 'Game', scene = 'test' }";
const REFUSAL: &str = ": this link leads outside the mods given";

/// A game in `mod/`, beside a folder of the user's own.
fn game(setup: &str) -> Scratch {
    let scratch = Scratch::scene(setup, &[("mod.lua", MANIFEST)]);
    scratch.write("private/data/key.json", r#"{ "word": "swordfish" }"#);
    scratch
}

/// `target` is from the working folder.
fn link(scratch: &Scratch, path: &str, target: &str) {
    let path = scratch.path(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let _ = fs::remove_file(&path);
    std::os::unix::fs::symlink(scratch.path(target), path).unwrap();
}

#[test]
fn every_command_refuses_it_by_name_and_writes_nothing() {
    let (file, folder) = ("private/data/key.json", "private/data");
    for (path, target) in [
        ("mod/data/key.json", file),
        ("mod/data", folder),
        ("mod/lib/deep/er", folder),
        ("mod/sprites/key.png", "mod/by_way_of"),
        ("mod/mod.lua", file),
        ("mod/kept.txt", file),
    ] {
        let scratch = game("");
        scratch.typed("run mod --ticks 1 --record earlier --json").json(0);
        link(&scratch, "mod/by_way_of", file);
        link(&scratch, path, target);
        for line in [
            "run mod --record out",
            "run test --mod mod --record out",
            "run mod/scenes/test.lua --record out",
            "race --mod mod --record out",
            "pack mod --out out",
            "replay earlier --mod mod --trace out",
            "check mod",
            "test mod",
            "list --mod mod",
        ] {
            let ran = scratch.typed(line);
            ran.refused(&[&format!("{path}{REFUSAL}")]);
            assert!(!ran.stderr.contains("swordfish") && !scratch.path("out").exists(), "{line}");
        }
    }
}

#[test]
fn pack_refuses_one_that_the_game_would_not_read() {
    for path in ["mod/README.md", "mod/lib/notes.txt"] {
        let scratch = game("");
        link(&scratch, path, "private/data/key.json");
        scratch.run(1);
        scratch.typed("pack mod --out out").refused(&[&format!("{path}{REFUSAL}")]);
    }
}

#[test]
fn it_may_lead_into_any_mod_or_game_that_is_given() {
    let scratch = game("world.data.word = require('data/mine.json').word");
    link(&scratch, "mod/data/mine.json", "private/data/key.json");
    link(&scratch, "private/scenes", "mod/scenes");
    link(&scratch, "mod/lib/gone.lua", "nowhere.lua");
    link(&scratch, "mod/.venv", "/");
    let report = scratch.typed("run mod --mod private --ticks 1 --json").json(0);
    assert_eq!(report["data"]["word"], "swordfish");
}

#[test]
fn an_entrys_own_files_stay_in_its_folder() {
    let scratch = game("");
    scratch.write("entry/driver.lua", "local key = require('data/key.json') return {}");
    link(&scratch, "entry/data", "private/data");
    let ran = scratch.typed("race --laps 1 --controller entry/driver.lua");
    ran.refused(&[&format!("entry/data{REFUSAL}")]);

    link(&scratch, "mod/extra.csv", "private/data/key.json");
    let ran = scratch.typed("race --mod mod --track mod/extra.csv");
    ran.refused(&[&format!("mod/extra.csv{REFUSAL}")]);
}
