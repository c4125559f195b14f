//! Nothing fails in silence, and what fails is blamed where it was written.

use super::*;
use crate::draw::DrawContext;
use crate::limits;
use crate::source::Content;

const RULE: &str = "rules/probe.lua";

#[test]
fn a_small_local_function_keeps_its_place_in_errors() {
    let rule = "local function check(x) if x < 0 then error('negative', 2) end return x end
        local function step(x) local r = check(x - 1) return r end
        return { tick = function() local r = step(world.time) return r end }";
    let mut game = game("world.add_rule('probe')", &[(RULE, rule)]);
    game.tick();
    game.assert_fault(RULE, 2, "negative");
    let want = [":1 in check", ":2 in step", ":3 in tick"].map(|place| format!("{RULE}{place}"));
    assert_eq!(game.faults()[0].traceback, want);
}

#[test]
fn a_rule_that_cannot_be_read_is_reported() {
    let huge = format!("return {{ scenes = '*' }} --{}", " ".repeat(limits::SCRIPT_BYTES));
    for (content, words) in
        [(Content::Unreadable("too large".into()), "too large"), (Content::Text(huge), "4 MiB")]
    {
        let mut setup = setup("", &[]);
        setup.sources.stack(Source { content, ..Source::new(RULE, RULE, "") });
        Game::new(setup).unwrap().assert_fault(RULE, 1, words);
    }
}

#[test]
fn a_rule_joins_a_scene_however_its_list_is_laid_out() {
    let rule = "return { scenes\t\n= 'test', tick = function() world.data.n = 1 end }";
    let mut game = game("", &[(RULE, rule)]);
    game.tick();
    assert_eq!(game.data("n"), 1);
}

#[test]
fn what_a_console_line_cannot_store_is_its_own_error() {
    let mut game = game("world.spawn({})", &[]);
    for (line, words) in [
        ("world.data.f = coroutine.wrap(print)", "world.data.f holds a coroutine"),
        ("world.bodies()[1].data.c = coroutine.create(print)", "body.data.c holds a coroutine"),
        ("storage.t = { setmetatable({}, {}) }", "storage.t[1] holds an object"),
    ] {
        assert!(game.try_console(line).unwrap_err().contains(words), "{line}");
        assert_eq!(*game.errors(), []);
    }
    assert_eq!(game.console("world.data.f"), "nil");
}

#[test]
fn what_a_script_stored_is_not_blamed_on_the_next_console_line() {
    let rule = script("tick", "if world.tick == 3 then storage.f = function() end end");
    let mut game = game("world.add_rule('probe')", &[(RULE, &rule)]);
    game.run(3);
    assert_eq!(game.console("1"), "1");
    game.assert_fault(RULE, 2, "holds an object or a function");
}

#[test]
fn a_save_is_announced_only_if_it_runs() {
    let announced = |file: &str, text: &str, ticks, draws: bool| {
        let rule = "local lib = require('lib/probe') return { tick = function() lib.f() end }";
        let files = [(RULE, rule), ("lib/probe.lua", "return { f = function() end }")];
        let mut game = game("world.add_rule('probe')", &files);
        game.tick();
        game.save(&[(file, text)]);
        let mut notes = game.take_notes();
        game.run(ticks);
        if draws {
            game.draw(DrawContext::default());
        }
        notes.extend(game.take_notes());
        notes.contains(&Note::Reloaded(vec![file.to_owned()]))
    };
    for (ticks, draws) in [(2, false), (1, true), (0, true)] {
        assert!(announced(RULE, &script("tick", ""), ticks, draws));
    }
    assert!(!announced(RULE, &script("tick", "error('no')"), 5, true));
    assert!(!announced(RULE, &script("draw", "error('no')"), 1, true));
    assert!(!announced("lib/probe.lua", "return {}", 5, true));
}

#[test]
fn one_setup_can_reach_the_limit_on_walls() {
    let code = format!(
        "local wall = {{ x1 = 0, y1 = 0, x2 = 1, y2 = 1, height = 1 }}
        for i = 1, {} do wall.x1 = i world.add_wall(wall) end",
        limits::WALLS
    );
    let mut game = game(&code, &[]);
    game.assert_sound();
    let refusal = game.try_console("world.add_wall({ x1 = 0, y1 = 0, x2 = 1, y2 = 1 })");
    assert!(refusal.unwrap_err().contains("limit of 2000000 walls"));
}

#[test]
fn an_error_shows_the_locals_of_the_function_that_failed() {
    let code = "local speed, name, t = 2 * world.tick + 0.5, 'x' .. world.tick, { 4, n = {} } \
        local unused = speed * 2 for i = 1, 3 do local speed = speed + i \
        if i == 2 then return speed + t.missing end end";
    let mut game = game("world.add_rule('probe')", &[(RULE, &script("tick", code))]);
    game.tick();
    let locals = &game.report(0, 0.0)["errors"][0]["locals"];
    for (name, want) in
        [("speed", "4.5"), ("name", "\"x1\""), ("t", "{4, n = {…}}"), ("unused", "5"), ("i", "2")]
    {
        assert_eq!(locals[name], want, "{locals}");
    }
}
