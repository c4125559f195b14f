//! A mod as a game: its manifest, the ways to name it, and packing it for a friend.

use crate::support::{Ran, Scratch, assert_near, binary, body, number, program, repo};
use serde_json::{Value, json};
use std::fs;

const MANIFEST: &str = "return { version = 1, title = 'Moon', scene = 'moon', id = 'moon-1' }";
const SCENE: &str = "local names = require('lib/names')
return { setup = function() world.add_field('gravity') world.spawn({ name = names[1], z = 900 }) end }";

fn gravity(strength: f64) -> String {
    format!(
        "return {{ params = {{ g = {strength} }}, uniform = function(self) return 0, 0, -self.g end }}"
    )
}

/// A game in `mod/` in which a ball falls at 2 m/s².
fn moon() -> Scratch {
    Scratch::new(&[
        ("mod.lua", MANIFEST),
        ("scenes/moon.lua", SCENE),
        ("lib/names.lua", "return { 'ball' }"),
        ("fields/gravity.lua", &gravity(2.0)),
    ])
}

/// The gravity that the ball of a report has fallen under.
#[track_caller]
fn pull(ran: &Ran) -> f64 {
    let report = ran.json(0);
    -number(&body(&report, "ball")["vz"]) / number(&report["time"])
}

/// An empty folder but for the game of `maker`, packed as `name`.
fn handed_over(maker: &Scratch, flags: &str, name: &str) -> Scratch {
    let friend = Scratch::new(&[]);
    fs::remove_dir(friend.path("mod")).unwrap();
    let out = friend.path(name);
    maker.typed(&format!("pack mod --json {flags} --out {}", out.display())).json(0);
    fs::remove_dir_all(maker.path("mod")).unwrap();
    friend
}

#[test]
fn a_folder_or_one_of_its_scene_files_brings_the_whole_mod() {
    let scratch = moon();
    for game in ["mod", "./mod/", "mod/scenes/moon.lua", "mod --mod mod"] {
        assert_near(pull(&scratch.typed(&format!("run {game} --json"))), 2.0);
    }
    for (folder, game) in [("mod", "."), ("mod", "scenes/moon.lua"), ("mod/scenes", "moon.lua")] {
        let ran = scratch
            .command()
            .current_dir(scratch.path(folder))
            .args(["run", game, "--json"])
            .output();
        assert_near(pull(&ran.unwrap().into()), 2.0);
    }
    scratch.write("heavy/fields/gravity.lua", gravity(5.0));
    for game in ["mod", "mod/scenes/moon.lua"] {
        assert_near(pull(&scratch.typed(&format!("run {game} --mod heavy --json"))), 5.0);
    }
    // A scene named by its file reads the working folder's values, as when it came alone.
    scratch.write("carom-kept.txt", "gravity.g = 3");
    assert_near(pull(&scratch.typed("run mod/scenes/moon.lua --json")), 3.0);
}

#[test]
fn a_scenes_name_beats_a_folders_and_a_newer_commands() {
    let scratch = moon();
    fs::rename(scratch.path("mod"), scratch.path("cradle")).unwrap();
    assert!(scratch.typed("run cradle --ticks 1").stdout.starts_with("cradle:"));
    assert!(scratch.typed("run ./cradle --ticks 1").stdout.starts_with("moon:"));

    scratch.write("cradle/scenes/pack.lua", "return {}");
    scratch.typed("pack --mod cradle --seed 3").refused(&["no display", "carom run pack"]);
    scratch.typed("pack").refused(&["--out"]);
    scratch.typed("pack cradle --out game.zip --json").json(0);
}

#[test]
fn a_bad_manifest_is_named_with_its_line_and_cause() {
    let scratch = moon();
    for (entries, cause) in [
        ("version = 1, scene = 'moon',\ntitel = 'Moon'", "did you mean 'title'"),
        ("version = 1, title = 'Moon',\nscene = 'mon'", "did you mean 'moon'"),
        ("title = 'Moon', colour = 1,\nversion = 2", "version 2"),
        ("version = 1, scene = 'moon',\ntitle = 7", "must be a string"),
        ("version = 1, scene = 'moon', title = 'Moon',\nid = '../other'", "id must"),
        ("version = 1,\ntitle = os.getenv('HOME')", "sandbox"),
        ("version = 1,\ntitle = (function() while true do end end)()", "budget"),
    ] {
        scratch.write("mod/mod.lua", format!("return {{ {entries} }}"));
        for line in ["run mod", "pack mod --out game.zip"] {
            scratch.typed(line).refused(&["mod/mod.lua:2: ", cause]);
        }
        let error = &scratch.typed("check mod --json").json(1)["errors"][0];
        assert_eq!((&error["file"], &error["line"]), (&json!("mod.lua"), &json!(2)));
    }
    fs::remove_file(scratch.path("mod/mod.lua")).unwrap();
    scratch.typed("run mod").refused(&["has no mod.lua", "--mod mod"]);
    assert!(!scratch.path("game.zip").exists());
}

#[test]
fn a_new_mod_is_a_game_with_its_folders_name_and_an_id_of_its_own() {
    let scratch = Scratch::new(&[]);
    let packed = |folder: &str, more: &[&str]| -> Value {
        scratch.carom(&[&["new", folder, "--json"], more].concat()).json(0);
        scratch.carom(&["run", folder, "--ticks", "1", "--json"]).json(0);
        scratch.carom(&["pack", folder, "--out", "game.zip", "--json"]).json(0)
    };
    let (first, second) = (packed("Zoë's \"big\" \\game", &[]), packed("b", &["--from", "cradle"]));
    assert_eq!(
        (&first["title"], &first["scene"]),
        (&json!("Zoë's \"big\" \\game"), &json!("playground"))
    );
    assert!(second["scene"] == "cradle" && first["id"].is_string() && first["id"] != second["id"]);
}

#[test]
fn pack_takes_what_a_game_needs_and_gives_the_same_bytes_each_time() {
    let scratch = moon();
    let wanted = ["LICENSE", "data/a/line.csv", "kept.txt", "levels/one.lua", "sounds/bump.wav"];
    let left = [".git/config", "lib/names.lua~", "quicksave.carom", "out/shot.png"];
    for path in wanted.iter().chain(&left) {
        scratch.write(&format!("mod/{path}"), "# nothing");
    }
    let report = scratch.typed("pack mod --out mod/game.zip --json").json(0);
    let has = |path: &&str| report["files"].as_array().unwrap().contains(&json!(path));
    assert!(wanted.iter().all(has) && !left.iter().any(has), "{report}");
    scratch.typed("pack mod --out again.zip --json").json(0);
    assert!(
        fs::read(scratch.path("mod/game.zip")).unwrap()
            == fs::read(scratch.path("again.zip")).unwrap()
    );

    scratch.typed("pack mod --out mod/scenes/moon.lua").refused(&["being read"]);
    scratch.write("mod/lib/names.lua", "\nreturn +");
    scratch.typed("pack mod --out broken.zip").refused(&["names.lua:2", "nothing was packed"]);
}

#[test]
fn a_zip_serves_wherever_a_folder_does() {
    let maker = moon();
    maker.write("mod/kept.txt", "gravity.g = 3");
    maker.write("mod/tests/t.lua", "return { passes = function() require('lib/names') end }");
    let hash = maker.typed("run mod --json").json(0)["hash"].clone();
    let friend = handed_over(&maker, "", "game.zip");
    for line in ["run game.zip --record played", "run moon --mod game.zip", "replay played"] {
        let ran = friend.typed(&format!("{line} --json"));
        assert_near(pull(&ran), 3.0);
        assert_eq!(ran.json(0)["hash"], hash, "{line}");
    }
    assert_eq!(friend.typed("test game.zip --json").json(0)["passed"], 1);
    assert_eq!(friend.typed("check game.zip --json").json(0)["warnings"], json!([]));
    friend.write("game.kept.txt", "gravity.g = 4");
    assert_near(pull(&friend.typed("run game.zip --json")), 4.0);
    friend.typed("run game.zip --trace game.zip").refused(&["being read"]);
    friend.write("text.zip", "not a zip");
    friend.typed("run text.zip").refused(&["text.zip: this is neither a folder nor a zip"]);
}

#[test]
fn a_packed_program_runs_replays_and_takes_mods_in_an_empty_folder() {
    let friend = handed_over(&moon(), "--exe", "moon");
    let typed = |line: &str| -> Ran {
        let mut game = program(&friend.path("moon"), &friend.path("."));
        game.args(line.split_whitespace());
        game.output().unwrap().into()
    };
    let played = typed("run --record played --json");
    assert_near(pull(&played), 2.0);
    assert_eq!(typed("replay played --json").json(0)["hash"], played.json(0)["hash"]);
    typed("").refused(&["no display", "moon run"]);
    typed("bench").refused(&["bench"]);

    friend.write("scripts/scenes/moon.lua", "error('not this')");
    friend.write("heavy/fields/gravity.lua", gravity(5.0));
    assert_near(pull(&typed("run --mod heavy --json")), 5.0);
}

#[test]
fn a_packed_program_finds_its_game_before_a_signature_and_says_when_it_has_lost_it() {
    let friend = handed_over(&moon(), "--exe", "moon");
    let path = friend.path("moon");
    let (packed, plain) = (fs::read(&path).unwrap(), fs::metadata(binary()).unwrap());
    let run =
        || Ran::from(program(&path, &friend.path(".")).args(["run", "--json"]).output().unwrap());
    fs::write(&path, [packed.as_slice(), &[0x30; 9000]].concat()).unwrap();
    assert_near(pull(&run()), 2.0);
    fs::write(&path, &packed[..plain.len() as usize]).unwrap();
    run().refused(&["moon has lost the game"]);
}

#[test]
fn a_player_that_is_missing_or_not_this_releases_is_refused_with_the_way_to_make_one() {
    let scratch = moon();
    scratch.write("old/carom.wasm", b"\0asm");
    scratch.write("old/carom.js", "");
    scratch.write("old/carom.exe", "#!/bin/sh");
    for (flags, words) in [
        ("--web --player nowhere --out x", ["nowhere", ".ci/player web"]),
        ("--web --player old --out x", ["not the player of this release", ".ci/player web"]),
        ("--windows --player old --out x", ["not a windows player", ".ci/player windows"]),
        ("--exe --out x.EXE", ["x.EXE", "--windows"]),
        ("--out x.exe", ["x.exe", "--windows"]),
    ] {
        scratch.typed(&format!("pack mod {flags}")).refused(&words);
    }
    assert!(["x", "x.exe", "x.EXE"].iter().all(|name| !scratch.path(name).exists()));
}

#[test]
fn the_sample_of_version_1_plays() {
    let sample = repo("tests/samples/game-v1.zip");
    assert_near(pull(&Scratch::new(&[]).carom(&["run", sample.to_str().unwrap(), "--json"])), 2.0);
}
