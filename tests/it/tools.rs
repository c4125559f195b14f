//! `carom new`, `carom check` and `carom test`, and the Lua that ships, put through them.

use crate::support::{Scratch, repo};
use serde_json::Value;
use std::fs;

const SHIPPED: [&str; 3] = ["scripts", "docs/examples/flock", "docs/examples/derby"];

/// The `file:line: message` of each error or warning in a report.
fn places(list: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let place =
        |at: &Value| format!("{}:{}: {}", text(&at["file"]), at["line"], text(&at["message"]));
    list.as_array().unwrap().iter().map(place).collect()
}

#[track_caller]
fn assert_one(list: &Value, place: &str, words: &str) {
    let found = places(list);
    let fits = |only: &String| only.starts_with(&format!("{place}: ")) && only.contains(words);
    assert!(matches!(&found[..], [only] if fits(only)), "want {place} '{words}', got {found:?}");
}

fn check(files: &[(&str, &str)], status: i32) -> Value {
    Scratch::new(files).carom(&["check", "mod", "--json"]).json(status)
}

#[test]
fn shipped_lua_passes_its_tests() {
    for folder in SHIPPED {
        let ran = Scratch::new(&[]).carom(&["test", repo(folder).to_str().unwrap()]);
        assert_eq!(ran.status, Some(0), "{}", ran.stdout);
    }
}

#[test]
fn shipped_lua_is_checked_without_a_warning() {
    for folder in SHIPPED {
        let ran = Scratch::new(&[]).carom(&["check", repo(folder).to_str().unwrap()]);
        assert!(ran.stdout.ends_with(" 0 errors, 0 warnings\n"), "{}", ran.stdout);
    }
}

#[test]
fn a_new_mod_plays_passes_and_is_known_to_editors() {
    let scratch = Scratch::new(&[]);
    let folder = "a b/mód";
    scratch.carom(&["new", folder, "--json"]).json(0);
    assert_eq!(scratch.carom(&["test", folder, "--json"]).json(0)["passed"], 1);
    assert_eq!(places(&scratch.carom(&["check", folder, "--json"]).json(0)["warnings"]), [""; 0]);
    scratch.carom(&["run", "playground", "--mod", folder, "--json"]).json(0);

    let settings = fs::read(scratch.path(folder).join(".luarc.json")).unwrap();
    let settings: Value = serde_json::from_slice(&settings).unwrap();
    let library = scratch.path(folder).join(settings["workspace.library"][0].as_str().unwrap());
    fs::remove_dir_all(&library).unwrap();
    scratch.carom(&["new", folder, "--editor", "--json"]).json(0);
    assert!(library.join("api/world.lua").is_file() && library.join("lib/hud.lua").is_file());
}

#[test]
fn new_copies_a_built_in_script_however_it_is_named() {
    let original = fs::read(repo("scripts/fields/gravity.lua")).unwrap();
    for name in ["fields/gravity", "fields/gravity.lua", "gravity", "scripts\\fields\\gravity.lua"]
    {
        let scratch = Scratch::new(&[]);
        scratch.carom(&["new", "mod", "--from", name, "--json"]).json(0);
        assert_eq!(fs::read(scratch.path("mod/fields/gravity.lua")).unwrap(), original);
        scratch.carom(&["test", "mod", "--json"]).json(0);
    }
    let scratch = Scratch::new(&[]);
    scratch.carom(&["new", "x", "--from", "fields/gravty"]).refused(&["'fields/gravity'?"]);
    assert!(!scratch.path("x").exists());
}

#[test]
fn new_overwrites_nothing() {
    let mine = ["fields/gravity.lua", "pads/trampoline.lua", ".luarc.json"];
    let scratch = Scratch::new(&mine.map(|path| (path, "mine")));
    scratch.carom(&["new", "mod"]).refused(&["trampoline.lua exists"]);
    scratch.carom(&["new", "mod", "--from", "drag", "--from", "gravity"]).refused(&["gravity.lua"]);
    assert!(!scratch.path("mod/scenes").exists() && !scratch.path("mod/fields/drag.lua").exists());
    scratch.carom(&["new", "mod", "--from", "drag", "--json"]).json(0);
    for path in mine {
        assert_eq!(fs::read_to_string(scratch.path("mod").join(path)).unwrap(), "mine");
    }
    scratch.carom(&["new", "mod/.luarc.json"]).refused(&["cannot write"]);
}

#[test]
fn check_warns_of_an_argument_that_a_call_ignores() {
    let scene = "return { draw = function()\ndraw.circle(0, 0, 1, '#ffffff', 2) end }";
    let report = check(&[("scenes/dots.lua", scene)], 0);
    assert_one(&report["warnings"], "scenes/dots.lua:2", "draw.circle(x, y, radius, color)");
}

#[test]
fn check_calls_every_hook_of_every_kind() {
    for (folder, own_hooks) in [
        ("scenes", "setup tick key"),
        ("rules", "tick key"),
        ("fields", "uniform at"),
        ("controllers", "update drive"),
        ("vehicles", "move"),
        ("pads", "enter stay leave"),
        ("responses", "impulse react"),
    ] {
        for hook in own_hooks.split(' ').chain(["init", "reloaded", "draw"]) {
            let path = format!("{folder}/faulty.lua");
            let script = format!("return {{ {hook} = function()\nreturn wrold.time\nend }}");
            assert_one(&check(&[(&path, &script)], 1)["errors"], &format!("{path}:2"), "'world'?");
        }
    }
}

#[test]
fn check_calls_a_drive_beside_an_update_unless_it_is_a_helper() {
    let script = |update| {
        format!(
            "local c = {{}} function c.drive(_, list)\nreturn #list end\nfunction c.update() return {update} end return c"
        )
    };
    let errors = &check(&[("controllers/c.lua", &script("1"))], 1)["errors"];
    assert_one(errors, "controllers/c.lua:2", "length");
    check(&[("controllers/c.lua", &script("c.drive(nil, {})"))], 0);
}

#[test]
fn check_presses_the_keys_that_a_script_names() {
    let script = "return { key = function(self, name)\nif name == 'shift+k' then oops() end end }";
    assert_one(&check(&[("rules/k.lua", script)], 1)["errors"], "rules/k.lua:2", "oops");
}

#[test]
fn check_survives_an_endless_loop_and_reports_a_broken_lib_once() {
    let endless = "return { update = function()\nwhile true do end end }";
    let report = check(&[("controllers/c.lua", endless)], 1);
    assert_one(&report["errors"], "controllers/c.lua:2", "budget");

    let user = "require('lib/broken') return { tick = function() end }";
    let files = [("lib/broken.lua", "\nreturn +"), ("rules/a.lua", user), ("rules/b.lua", user)];
    assert_one(&check(&files, 1)["errors"], "lib/broken.lua:2", "");
}

#[test]
fn check_lets_a_script_count_on_its_own_scene() {
    let wound = "return { react = function(_, body)\nbody.data.lives -= world.data.cost\nend }";
    let setup = "world.data.cost = 1 world.spawn({ data = { lives = 3 }, responses = 'wound' })";
    let driver = "return { update = function() return world.track.length * 0 end }";
    let files = [("responses/wound.lua", wound), ("controllers/driver.lua", driver)];
    Scratch::scene(setup, &files).carom(&["check", "mod", "--json"]).json(0);
    assert_one(&check(&files, 1)["errors"], "responses/wound.lua:2", "nil");
}

#[test]
fn check_blames_the_line_that_fails_where_the_script_has_what_it_needs() {
    let driver = "return { update = function()\nlocal name = world.track.name\nerror(name)\nend }";
    assert_one(
        &check(&[("controllers/c.lua", driver)], 1)["errors"],
        "controllers/c.lua:3",
        "harbour",
    );

    let user = "local lib = require('lib/l')\nreturn { tick = function() lib.run() end }";
    let lib = "return { run = function()\nlocal n = world.data.n + 1\nerror('got ' .. n)\nend }";
    let scratch = Scratch::scene("world.data.n = 1", &[("rules/r.lua", user), ("lib/l.lua", lib)]);
    assert_one(&scratch.typed("check mod --json").json(1)["errors"], "lib/l.lua:3", "got 2");
}

#[test]
fn a_scene_that_ends_at_once_excuses_nothing() {
    let scratch = Scratch::scene("world.finish()", &[("pads/p.lua", "return { enter = error }")]);
    assert_eq!(scratch.carom(&["check", "mod"]).status, Some(1));
}

#[test]
fn check_warns_without_failing() {
    let driver = "return { update = function() end }";
    for (path, text, line, words) in [
        ("fields/f.lua", driver, 1, "none of a field's"),
        ("rules/r.lua", "return { tick = function()\ninput.down('Left') end }", 2, "'left'"),
        ("rules/r.lua", "return { tick = print,\nscenes = { 'snoker' } }", 2, "'snooker'?"),
        ("fields/gravity.lua", "", 1, "empty"),
        ("field/f.lua", driver, 0, "'fields'"),
    ] {
        let report = check(&[(path, text), ("lib/fine.lua", "return {}")], 0);
        assert_one(&report["warnings"], &format!("{path}:{line}"), words);
    }
}

#[test]
fn check_reads_tracks_sprites_and_fonts() {
    assert_one(&check(&[("fonts/f.TTF", "text")], 1)["errors"], "fonts/f.ttf:0", "TrueType");
    let track = "0,0,5,5\n100,0,5,5\n100,oops,5,5\n0,100,5,5";
    assert_one(&check(&[("tracks/t.csv", track)], 1)["errors"], "tracks/t.csv:3", "oops");
    assert_one(&check(&[("sprites/s.png", "GIF89a")], 1)["errors"], "sprites/s.png:0", "PNG");
    let report =
        Scratch::scene("world.spawn({ sprite = 'bat' })", &[]).carom(&["check", "mod", "--json"]);
    assert_one(&report.json(1)["errors"], "scenes/test.lua:2", "no sprites/bat.png");
}

#[test]
fn a_folder_with_nothing_to_examine_is_refused() {
    let scratch = Scratch::new(&[("gravity.lua", "return {}")]);
    scratch
        .carom(&["check", "mod"])
        .refused(&["nothing to check", "gravity.lua: the game will not"]);
    scratch.carom(&["test", "mod"]).refused(&["no tests"]);
    scratch.carom(&["check", "nowhere"]).refused(&["nowhere"]);
}

#[test]
fn test_reports_each_failure_and_runs_the_rest() {
    let tests = "return {
        a_wrong = function() test.near(1, 2, 0.5) end,
        b_endless = function() while true do end end,
        c_faulty_script = function() world.add_rule('bad') test.step() end,
        d_spawns = function() print('hello') world.spawn({}) end,
        e_starts_empty = function() test.equal(#world.bodies(), 0) end,
    }";
    let bad = "return { tick = function() error('bad') end }";
    let scratch = Scratch::new(&[
        ("tests/a.lua", tests),
        ("tests/b.lua", "return +"),
        ("rules/bad.lua", bad),
    ]);
    let report = scratch.carom(&["test", "mod", "--json"]).json(1);
    let errors = report["tests"].as_array().unwrap().iter().map(|test| &test["error"]);
    let errors: Vec<_> =
        errors.map(|error| error["file"].as_str().zip(error["line"].as_u64())).collect();
    let failures = [("tests/a.lua", 2), ("tests/a.lua", 3), ("rules/bad.lua", 1)].map(Some);
    assert_eq!(errors, [&failures[..], &[None, None, Some(("tests/b.lua", 1))]].concat());

    fs::remove_file(scratch.path("mod/tests/b.lua")).unwrap();
    let ran = scratch.carom(&["test", "mod", "--filter", "spawns"]);
    assert_eq!(ran.stdout, "ok   tests/a.lua d_spawns\n     hello\n1 passed, 0 failed\n");
}

#[test]
fn new_copies_a_picture_or_a_map_whole() {
    let scratch = Scratch::new(&[]);
    for path in ["sprites/tanks.png", "maps/tanks.tmx"] {
        scratch.carom(&["new", "mod", "--from", path, "--json"]).json(0);
        let ours = fs::read(repo("scripts").join(path)).unwrap();
        assert_eq!(fs::read(scratch.path("mod").join(path)).unwrap(), ours);
    }
}

#[test]
fn a_test_that_sets_a_value_of_no_script_fails() {
    let tests = "return { typo = function() test.scene('gas', { ['gass.count'] = 10 }) end }";
    let ran = Scratch::new(&[("tests/t.lua", tests)]).typed("test mod");
    assert!(ran.status == Some(1) && ran.stdout.contains("gass"), "{}", ran.stdout);
}
