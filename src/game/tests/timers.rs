//! `world.after`, `world.every` and `world.load`.

use super::*;
use serde_json::json;

/// A script that notes each call of `note`, and has `code` in `hook`.
fn timed(hook: &str, code: &str) -> String {
    format!(
        "return {{ {hook} = function(self, a)\n{code}\nend,
        note = function(self, ...) table.insert(world.data.log, {{ world.tick, ... }}) end }}"
    )
}

fn with_rule(code: &str) -> Game {
    game("world.data.log = {} world.add_rule('r')", &[("rules/r.lua", &timed("init", code))])
}

#[test]
fn a_timer_fires_in_the_first_tick_that_ends_at_or_after_its_time() {
    let mut game = with_rule(
        "world.after(0.101, 'note', 'late') world.after(0.1, 'note', 'b', 2)
         world.after(0.3 - 0.2, 'note', 'c') world.after(0.09, 'note', 'a')
         world.after(0.1, 'note', 'never'):cancel() world.every(0.25, 'note')",
    );
    game.run(30);
    let want = json!([[6, "a"], [6, "b", 2], [6, "c"], [7, "late"], [15], [30]]);
    assert_eq!(game.data("log"), want);
}

#[test]
fn every_fires_once_a_tick_at_most_and_does_not_drift() {
    for (seconds, calls) in [(0.001, 600), (0.07, 142)] {
        let mut game = with_rule(&format!("world.every({seconds}, 'note')"));
        game.run(600);
        assert_eq!(game.console("#world.data.log"), calls.to_string());
    }
}

#[test]
fn timers_go_by_attachment_and_end_with_it() {
    let response = timed("init", "world.every(0.1, 'note', self.body.id)");
    let mut game = game(
        "world.data.log = {} for x = 1, 3 do world.spawn({ x = 5 * x, responses = 't' }) end",
        &[("responses/t.lua", &response)],
    );
    game.console("world.bodies()[1]:set({ responses = 't' }) world.bodies()[2]:remove()");
    game.run(6);
    assert_eq!(game.data("log"), json!([[6, 1], [6, 3]]));
}

#[test]
fn a_reload_starts_only_new_timers_and_a_snapshot_holds_them_all() {
    let code = "self.timer = world.every(0.5, 'note', { 1 })";
    let mut game = with_rule(code);
    game.run(10);
    game.save(&[("rules/r.lua", &timed("init", code).replace("world.tick", "-world.tick"))]);
    let mut copy = Game::from_snapshot(&game.snapshot()).unwrap();
    for game in [&mut game, &mut copy] {
        game.run(50);
        assert_eq!(game.data("log"), json!([[-30, [1]], [-60, [1]]]));
    }
    assert_eq!(game.hash(), copy.hash());
}

#[test]
fn a_timer_has_its_scripts_rights_and_its_mistakes_are_named() {
    let field = timed("init", "world.after(0, 'note')");
    let mut game = game("world.data.log = {} world.add_field('f')", &[("fields/f.lua", &field)]);
    game.tick();
    game.assert_fault("fields/f.lua", 4, "only their own self");
    for (code, words) in [
        ("world.after(1, 'nota')", "did you mean 'note'"),
        ("world.after(1, 7)", "the function, or its name"),
        ("world.every(-1, 'note')", "seconds"),
    ] {
        with_rule(code).assert_fault("rules/r.lua", 2, words);
    }
}

#[test]
fn load_starts_a_scene_with_a_copy_of_its_data_and_a_restart_returns_to_that() {
    let rule = script(
        "tick",
        "if world.tick == 5 then world.load('b', { lives = 3 }) world.load('gas') end",
    );
    let next = script("setup", "world.data.lives -= 1 world.use_track('knot') storage.n += 1");
    let files = [("rules/r.lua", &*rule), ("scenes/b.lua", &next)];
    let start = setup("world.add_rule('r') storage.n = 0", &files);
    let mut game = Game::new(Setup { track: Some("summit".into()), ..start }).unwrap();
    game.run(8);
    assert_eq!((game.scene(), game.ticks(), game.scene_ticks()), ("b".into(), 8, 3));
    let mut game = Game::from_snapshot(&game.snapshot()).unwrap();
    game.apply(&Event::Restart { scene: None });
    assert_eq!(game.console("world.data.lives, world.track.name, storage.n"), r#"2, "summit", 2"#);

    for (line, words) in [
        ("world.load('gsa')", "did you mean 'gas'"),
        ("world.load('b', { a = { world.spawn({}) } })", "data.a[1] holds body 1"),
        ("storage.b = world.spawn({})", "storage.b holds body 2"),
    ] {
        let why = game.try_console(line).unwrap_err();
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn only_those_who_may_change_the_world_may_write_storage() {
    let field = script("uniform", "storage.best = storage.best + 1");
    let mut game = game("storage.best = 1 world.add_field('f')", &[("fields/f.lua", &field)]);
    game.tick();
    game.assert_fault("fields/f.lua", 2, "only their own self");
}

#[test]
fn a_files_own_global_beats_ours() {
    let rule = "storage = { n = 7 } sound = 1
        return { tick = function() world.data.n = storage.n + sound end }";
    let mut game = game("world.add_rule('r')", &[("rules/r.lua", rule)]);
    game.tick();
    assert_eq!(game.data("n"), 8);
}

#[test]
fn a_save_does_not_lose_a_timer_that_init_cancels_and_starts_again() {
    let code = "if last then last:cancel() end last = world.every(0.25, 'note')";
    let rule = format!("local last {}", timed("init", code));
    let mut game = game("world.data.log = {} world.add_rule('r')", &[("rules/r.lua", &rule)]);
    game.run(20);
    game.save(&[("rules/r.lua", &format!("{rule} -- Again."))]);
    game.run(25);
    assert_eq!(game.data("log"), json!([[15], [30], [45]]));
}
