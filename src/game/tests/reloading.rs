//! Reloading swaps code and keeps state.

use super::*;
use std::rc::Rc;

const FIELD: &str = "fields/probe.lua";
const RULE: &str = "rules/probe.lua";

fn pulling(strength: &str) -> String {
    script("uniform", &format!("return {strength}"))
}

fn probed() -> Game {
    let mut game = game(BALL_IN_PROBE, &[(FIELD, &pulling("1"))]);
    assert_eq!(game.pull(), 1.0);
    game
}

fn reloads(game: &Game) -> Value {
    game.report(0, 0.0)["reloads"].clone()
}

#[test]
fn saving_gravity_changes_the_arc_of_a_ball_in_the_air() {
    let mut game = game("world.add_field('gravity') world.spawn({ vz = 20 })", &[]);
    game.run(60);
    game.save(&[("fields/gravity.lua", &pulling("0, 0, -2"))]);
    game.run(60);
    let want = (20.0 - 9.81 / 2.0) + (20.0 - 9.81) - 2.0 / 2.0;
    assert!((game.view().world().bodies()[0].position.z - want).abs() < 1e-9);
}

#[test]
fn the_same_text_again_is_no_reload() {
    let mut game = probed();
    game.save(&[(FIELD, &pulling("1"))]);
    assert_eq!(reloads(&game), 0);
}

#[test]
fn a_syntax_error_leaves_the_last_good_version_running() {
    let mut game = probed();
    game.save(&[(FIELD, &pulling("2 +* 2"))]);
    game.assert_fault(FIELD, 2, "Expected");
    assert_eq!(game.faults()[0].source_line, "return 2 +* 2");
    assert_eq!(game.pull(), 1.0);
    game.save(&[(FIELD, &pulling("1"))]);
    game.assert_sound();
}

#[test]
fn code_that_fails_when_called_falls_back_without_missing_a_tick() {
    let mut game = probed();
    for bad in ["nil + 1", "{} .. 1"] {
        game.save(&[(FIELD, &pulling(bad))]);
        assert_eq!([game.pull(), game.pull()], [1.0; 2]);
        game.assert_fault(FIELD, 2, "attempt to");
    }
    assert_eq!(game.errors().len(), 2, "each shows once");
    game.save(&[(FIELD, &pulling("3"))]);
    assert_eq!(game.pull(), 3.0);
    game.assert_sound();
}

#[test]
fn a_broken_scene_starts_once_it_is_mended() {
    for broken in ["world.spawn({", "world.spawn({}) error('later')"] {
        let mut game = game(broken, &[]);
        game.tick();
        assert!(!game.started() && game.ticks() == 0 && game.faults().len() == 1);
        game.save(&[("scenes/test.lua", &script("setup", "world.spawn({})"))]);
        game.tick();
        assert_eq!((game.ticks(), game.view().world().bodies().len()), (1, 1));
        game.assert_sound();
    }
}

#[test]
fn a_script_broken_from_the_start_comes_alive_with_its_init() {
    let mut game = game(BALL_IN_PROBE, &[(FIELD, "return {")]);
    assert_eq!(game.pull(), 0.0);
    game.save(&[(
        FIELD,
        "return { init = function(s) s.n = 4 end, uniform = function(s) return s.n end }",
    )]);
    assert_eq!(game.pull(), 4.0);
}

#[test]
fn an_edit_to_a_library_reaches_all_who_require_it() {
    for require in [
        "require('lib/outer')",
        "require 'lib/outer'",
        "require('lib/' .. 'outer')",
        "require('lib/'\n.. 'outer')",
        "require(('lib/%s'):format('outer'))",
        "'--' and require(string.lower('LIB/OUTER'))",
        "tonumber(`{require('lib/outer')}`)",
    ] {
        let files = [
            ("lib/inner.lua", "return 1"),
            ("lib/outer.lua", "return require('lib/inner') * 10"),
            (FIELD, &pulling(require)),
        ];
        let mut game = game(BALL_IN_PROBE, &files);
        assert_eq!(game.pull(), 10.0);
        game.save(&[("lib/inner.lua", "return 2")]);
        assert_eq!(game.pull(), 20.0);
    }
}

#[test]
fn a_library_that_is_only_mentioned_is_not_required() {
    let rule = script("reloaded", "error('require it') -- require('lib/old')");
    let mut game = game("world.add_rule('probe')", &[(RULE, &rule), ("lib/old.lua", "return 1")]);
    game.save(&[("lib/old.lua", "return 2")]);
    game.assert_sound();
}

#[test]
fn a_cycle_of_requires_is_an_error_that_names_the_chain() {
    let files =
        [("lib/a.lua", "return require('lib/b')"), ("lib/b.lua", "\nreturn require('lib/a')")];
    let game = game("require('lib/a')", &files);
    game.assert_fault("lib/b.lua", 2, "lib/a.lua -> lib/b.lua -> lib/a.lua");
}

#[test]
fn a_deleted_function_is_gone() {
    let mut game = probed();
    game.save(&[(FIELD, "return {}")]);
    assert_eq!(game.pull(), 0.0);
}

#[test]
fn a_script_that_wanted_a_missing_file_runs_once_it_is_there() {
    let rule = script("tick", "world.add_field('probe')");
    let mut game = game("world.add_rule('probe') world.spawn({})", &[(RULE, &rule)]);
    game.tick();
    game.assert_fault(RULE, 2, "no field called 'probe'");
    game.save(&[(FIELD, &pulling("5"))]);
    game.tick();
    assert_eq!(game.pull(), 5.0);
}

#[test]
fn a_new_key_in_init_is_gained_and_the_others_are_kept() {
    let counter = |init: &str| {
        let tick = "self.n = self.n + 1 world.data.seen = { self.n, self.extra, self.told }";
        format!(
            "return {{ init = function(self) {init} end, tick = function(self) {tick} end,
            reloaded = function(self) self.told = true end }}"
        )
    };
    let mut game = game("world.add_rule('probe')", &[(RULE, &counter("self.n = 0"))]);
    game.run(5);
    game.save(&[(RULE, &counter("self.n = 100 self.extra = 'new'"))]);
    game.tick();
    assert_eq!(game.data("seen"), serde_json::json!([6, "new", true]));
}

#[test]
fn saving_a_scene_does_not_rerun_its_setup_and_a_restart_does() {
    let mut game = probed();
    game.save(&[("scenes/test.lua", &script("setup", "world.spawn({}) world.spawn({ x = 5 })"))]);
    assert!(game.scene_changed() && game.view().world().bodies().len() == 1);
    game.apply(&Event::Restart { scene: None });
    assert!(!game.scene_changed() && game.view().world().bodies().len() == 2 && game.ticks() == 0);
}

#[test]
fn a_restart_stays_on_offer_when_the_lua_state_is_replaced() {
    let mut game = probed();
    game.save(&[("scenes/test.lua", "return {}")]);
    let first_runtime = Rc::downgrade(&game.hooks.runtime);
    for n in (2..1000).take_while(|_| first_runtime.strong_count() > 0) {
        game.save(&[(FIELD, &pulling(&n.to_string()))]);
    }
    assert!(first_runtime.strong_count() == 0 && game.scene_changed());
}

#[test]
fn a_restart_keeps_the_last_good_version_of_a_broken_file() {
    let mut game = probed();
    game.save(&[(FIELD, "return {")]);
    game.apply(&Event::Restart { scene: None });
    assert_eq!(game.pull(), 1.0);
    game.assert_fault(FIELD, 1, "Expected");
}

#[test]
fn a_thousand_reloads_double_nothing_and_grow_nothing() {
    let guest = |n: u32| {
        format!(
            "return {{ scenes = '*', tick = function() world.data.n = world.data.n + 1 end }} -- {n}"
        )
    };
    let mut game = game("world.data.n = 0 world.spawn({})", &[(RULE, &guest(0))]);
    let first_runtime = Rc::downgrade(&game.hooks.runtime);
    // The Lua state is replaced now and then, which hides a leak, so two samples would not do.
    let mut objects = Vec::new();
    for n in 1..=1000 {
        game.save(&[(RULE, &guest(n))]);
        game.tick();
        objects.extend((n % 50 == 0).then(|| game.hooks.runtime.lua_objects()));
    }
    assert_eq!((game.data("n"), reloads(&game)), (1000.into(), 1000.into()));
    assert_eq!(game.view().world().bodies().len(), 1);
    // Until then it keeps each text that it has compiled: four objects.
    assert!(objects.windows(2).all(|pair| pair[1] <= pair[0] + 4 * 50), "{objects:?}");
    assert!(objects[12..].iter().any(|&count| count <= objects[0]), "{objects:?}");
    assert_eq!(first_runtime.strong_count(), 0, "only this frees the native code of old versions");
}

#[test]
fn a_rule_joins_the_scenes_it_names_and_leaves_when_it_no_longer_does() {
    let guest = |scene: &str| {
        format!(
            "return {{ scenes = {{ '{scene}' }}, tick = function() world.data.n = world.data.n + 1 end }}"
        )
    };
    let mut game = game("world.data.n = 0", &[]);
    for (scene, want) in [("other", 0), ("test", 2), ("other", 2)] {
        game.save(&[(RULE, &guest(scene))]);
        game.run(2);
        assert_eq!(game.data("n"), want);
    }
}

#[test]
fn a_mod_can_wrap_the_script_it_replaces() {
    let wrapper = "local base = require('fields/probe') local field = table.clone(base)
        function field.uniform(self) return 2 * base.uniform(self) end return field";
    let mut game =
        game(BALL_IN_PROBE, &[(FIELD, &pulling("3")), (FIELD, wrapper), (FIELD, wrapper)]);
    assert_eq!(game.pull(), 12.0);
}

#[test]
fn a_shebang_changes_no_line_number() {
    let game = game(BALL_IN_PROBE, &[(FIELD, "#!/usr/bin/env lua\n\nerror('here')")]);
    game.assert_fault(FIELD, 3, "here");
}

#[test]
fn the_syntax_of_other_luas_gets_the_luau_spelling() {
    for (code, spelling) in [
        ("for i = 1, 2 do goto next end", "continue"),
        ("::top::", "continue"),
        ("local n = 1 << 2", "bit32.lshift"),
        ("local n = 8 >> 2", "bit32.rshift"),
        ("local n = 1 & 2", "bit32.band"),
        ("local n = 1 | 2", "bit32.bor"),
        ("local n = 1~2", "bit32.bxor"),
        ("local n = -~2", "bit32.bnot"),
        ("local s = \"it's\" != 'a | b'", "~="),
        ("local n <const> = 1", "plain local"),
    ] {
        game(code, &[]).assert_fault("scenes/test.lua", 2, spelling);
    }
}

#[test]
fn each_bad_save_of_a_scene_that_has_not_started_is_told_once() {
    let mut game = game("world.spawn({", &[]);
    game.save(&[("scenes/test.lua", "return } {")]);
    assert_eq!(game.errors().len(), 2);
}

#[test]
fn a_bad_save_of_the_track_is_told_once_and_spoils_no_other_reload() {
    const TRACK: &str = "tracks/ring.csv";
    let ring = |width| format!("0,0,5,5\n90,0,5,{width}\n0,90,5,5\n");
    let start = format!("{BALL_IN_PROBE} world.use_track('ring')");
    let mut game = game(&start, &[(FIELD, &pulling("1")), (TRACK, &ring(5))]);
    game.save(&[(TRACK, &ring(-5))]);
    game.save(&[(FIELD, &pulling("2"))]);
    game.assert_fault(TRACK, 2, "negative");
    assert_eq!((game.errors().len(), reloads(&game)), (1, 1.into()));
    game.save(&[(TRACK, &ring(6))]);
    game.assert_sound();
}
