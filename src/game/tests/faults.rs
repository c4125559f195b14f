//! No mistake in a script stops the game: it is named, and mended by the next good save.

use super::*;
use crate::draw::DrawContext;

const FIELD: &str = "fields/probe.lua";
const RULE: &str = "rules/probe.lua";

/// Starts with `code` as a field, checks its fault, and mends it.
#[track_caller]
fn survives_field(code: &str, words: &str) {
    let mut game = game(BALL_IN_PROBE, &[(FIELD, &script("at", code))]);
    game.run(3);
    game.assert_fault(FIELD, 2, words);
    assert_eq!((game.ticks(), game.errors().len()), (3, 1), "{code}");
    game.save(&[(FIELD, &script("at", "return 2"))]);
    assert_eq!(game.pull(), 2.0, "{code}");
    game.assert_sound();
}

/// The same for a rule's `tick`, which may change the world.
#[track_caller]
fn survives_rule(code: &str, words: &str) -> Game {
    let start = "world.add_rule('probe') world.spawn({ name = 'ball', x = -9 })";
    let mut game = game(start, &[(RULE, &script("tick", code))]);
    game.run(3);
    game.assert_fault(RULE, 2, words);
    game.save(&[(RULE, &script("tick", "world.data.mended = true"))]);
    game.tick();
    assert_eq!(game.data("mended"), true, "{code}");
    game.assert_sound();
    game
}

#[test]
fn an_endless_loop_is_stopped_wherever_it_hides() {
    for code in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do pcall(error, 'again') end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "coroutine.wrap(function() while true do end end)()",
        "while true do coroutine.resume(coroutine.create(function() repeat until false end)) end",
        "table.sort({ 3, 1, 2 }, function() while true do end end)",
        "return setmetatable({}, { __index = function() while true do end end }).x",
        "string.rep('a', 40):find(string.rep('a*', 40) .. 'b')",
        "string.rep('a', 1e7):find(string.rep('a', 1e6) .. 'b', 1, true)",
        "local t = table.create(1e5, 1) while true do table.find(t, 2) end",
        "local t = {} while true do table.insert(t, 1, 0) end",
        "table.move({}, 1, 2e9, 2)",
        "while true do world.near(0, 0, 1e9) end",
    ] {
        survives_field(code, "over budget");
    }
}

#[test]
fn an_endless_loop_at_the_top_of_a_file_is_stopped() {
    let mut game = game(BALL_IN_PROBE, &[(FIELD, &script("at", "return 1"))]);
    game.save(&[(FIELD, "local n = 0\nwhile true do n = n + 1 end")]);
    game.assert_fault(FIELD, 2, "over budget");
    assert_eq!(game.pull(), 1.0);
}

#[test]
fn an_iterator_over_the_wrong_thing_names_what_it_needs() {
    survives_field("for _ in string.gmatch(nil, '%a') do end", "gmatch needs a string, not nil");
}

#[test]
fn endless_recursion_is_stopped() {
    survives_field("local function f() return f() + 1 end f()", "recursion");
    survives_field(
        "local t = {} setmetatable(t, { __index = function(_, k) return t[k + 1] end }) return t[1]",
        "overflow",
    );
}

#[test]
fn a_memory_bomb_is_stopped_and_its_hoard_freed() {
    survives_field("return #string.rep('x', 1e9)", "512 MiB");
    survives_field("local s = 'x' while true do s = s .. s end", "MiB");
    for place in ["self", "world.data"] {
        for item in ["string.rep('x', 3e7) .. i", "{}"] {
            let code = format!("{place}.t = {{}} for i = 1, 1e9 do {place}.t[i] = {item} end");
            assert!(survives_rule(&code, "").snapshot().weight(None) < 16 << 20, "{code}");
        }
    }
}

#[test]
fn a_long_text_given_to_many_scripts_counts_toward_the_limit_on_memory() {
    let code = "local most, text = string.rep('x', 480 * 2 ^ 20), string.rep('y', 2 ^ 20) \
        for i = 1, 40 do world.spawn({ x = 3 * i, fields = { { 'probe', text = text, n = i } } }) end";
    let game = game(code, &[(FIELD, "return { params = { text = '', n = 0 } }")]);
    let fault = &game.errors()[0];
    assert!(fault.message.contains("512 MiB"), "{}", fault.message);
}

#[test]
fn a_hoard_in_a_file_level_local_is_freed_too() {
    let bomb = "t[#t + 1] = string.rep('x', 3e7) .. #t";
    let text = format!("local t = {{}} {}", script("at", &format!("while true do {bomb} end")));
    let mut game = game(BALL_IN_PROBE, &[(FIELD, &text)]);
    game.tick();
    // Whether it meets the limit or the call's allowance first is up to the collector.
    game.assert_fault(FIELD, 2, "MiB");
    assert_eq!(game.console("#string.rep('x', 1e8)"), "100000000");
}

#[test]
fn a_spawn_bomb_meets_the_budget_or_the_limit() {
    survives_rule("for i = 1, 1e9 do world.spawn({ x = 2 * i }) end", "over budget");
    let game = game("while true do world.spawn({}) end", &[]);
    game.assert_fault("scenes/test.lua", 2, "limit of 250000 bodies");
    assert!(!game.started() && game.view().world().bodies().is_empty());
}

#[test]
fn print_in_a_hot_loop_is_cut_short() {
    let mut game = game("for i = 1, 10000 do print(i, {}) end", &[]);
    let notes = game.take_notes();
    assert_eq!((notes.len(), &notes[0]), (101, &Note::Print("1\t{}".into())));
    survives_field("while true do print(string.rep('x', 1000)) end", "over budget");
}

#[test]
fn a_force_must_be_a_finite_number() {
    survives_field("return 0 / 0", "NaN as ax");
    survives_field("return 0, math.huge", "infinity as ay");
    survives_field("return 0, 0, '3'", "a string as az");
    survives_field("return { 1, 2 }", "a table as ax");
}

#[test]
fn a_bad_answer_is_blamed_on_the_one_return_or_else_on_the_hook() {
    for (code, line) in [
        ("-- return early\nreturn('no')", 3),
        ("local function f()\nreturn 'no'\nend\nreturn f()", 5),
        ("local s = if a then 'no' else 0\nfor _ = 1, 2 do\nend\nreturn s", 5),
        ("if a then\nreturn 'no'\nend\nreturn 0", 1),
    ] {
        let field = format!("local f = {{}} function f.at(_, a)\n{code}\nend\nreturn f");
        let mut game = game(BALL_IN_PROBE, &[(FIELD, &field)]);
        game.tick();
        game.assert_fault(FIELD, line, "a string as ax");
    }
}

#[test]
fn a_body_must_have_a_positive_mass_and_size() {
    for key in ["mass", "radius", "length"] {
        for value in ["0", "-1", "0 / 0", "'big'"] {
            let words = format!("{key} must be a positive number");
            survives_rule(&format!("world.spawn({{ {key} = {value} }})"), &words);
            survives_rule(&format!("world.find('ball'):set({{ {key} = {value} }})"), &words);
        }
    }
}

#[test]
fn a_misspelling_suggests_the_nearest_name() {
    for (code, meant) in [
        ("wrold.finish()", "world"),
        ("world.spwan({})", "spawn"),
        ("world.spawn({ raduis = 2 })", "radius"),
        ("world.add_wall({ x1 = 0, y1 = 0, x2 = 1, y2 = 1, hieght = 1 })", "height"),
        ("world.add_pad({ scirpt = 'jump' })", "script"),
        ("world.add_field('gravty')", "gravity"),
        ("world.add_field({ 'gravity', strenght = 1 })", "strength"),
        ("world.set('gravity.strenth', 1)", "strength"),
        ("world.set('gravty.strength', 1)", "gravity.strength"),
        ("print(world.find('ball').raduis)", "radius"),
        ("print(input.mousex)", "mouse_x"),
        ("require('lib/palete')", "lib/palette"),
    ] {
        survives_rule(code, &format!("did you mean '{meant}'?"));
    }
    survives_rule("total = 1", "'total' is not declared");
    let game = game(BALL_IN_PROBE, &[(FIELD, &format!("\n{}", script("unifrom", "")))]);
    game.assert_fault(FIELD, 2, "did you mean 'uniform'?");
}

#[test]
fn a_colon_in_place_of_a_dot_is_named() {
    for code in [
        "world:spawn({})",
        "world:add_field('gravity')",
        "world:near(0, 0, 1)",
        "input:down('left')",
        "world.use_track('harbour') world.track:sample(0)",
    ] {
        survives_rule(code, "with a dot, not a colon");
    }
    let rule = script("draw", "draw:circle(0, 0, 1)");
    let mut game = game("world.add_rule('probe')", &[(RULE, &rule)]);
    game.draw(DrawContext::default());
    game.assert_fault(RULE, 2, "not draw itself");
}

#[test]
fn a_removed_body_is_readable_until_the_tick_ends() {
    let code = "self.b = self.b or world.find('ball') self.b:remove() world.data.x = self.b.x";
    let game = survives_rule(code, "body 1 has been removed");
    assert_eq!(game.data("x"), -9);
}

#[test]
fn a_coroutine_cannot_be_stored() {
    survives_field("self.t = { coroutine.create(print) }", "self.t[1] holds a coroutine");
}

#[test]
fn anything_can_be_given_to_error() {
    survives_field("error({})", "a table");
    survives_field("error()", "nil");
    survives_field("error('plain', 0)", "plain");
    survives_field(
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "a table",
    );
    survives_field("coroutine.yield()", "yield");
}

#[test]
fn a_fault_has_its_source_line_and_its_callers() {
    let lib = "local lib = {}\nfunction lib.boom(t)\n  return t.x.y\nend\nreturn lib";
    let field = script("at", "return require('lib/boom').boom({})");
    let mut game = game(BALL_IN_PROBE, &[("lib/boom.lua", lib), (FIELD, &field)]);
    game.tick();
    game.assert_fault("lib/boom.lua", 3, "attempt to index nil");
    assert_eq!(game.faults()[0].source_line, "  return t.x.y");
    assert_eq!(game.faults()[0].traceback, ["lib/boom.lua:3 in boom", "fields/probe.lua:2 in at"]);
}

#[test]
fn a_fault_belongs_to_one_attachment() {
    let picky = script("update", "assert(a.name ~= 'bad') return 1");
    let spawn = "for i, name in ipairs({ 'bad', 'good' }) do \
        world.spawn({ name = name, y = 9 * i, controller = 'picky', grip = math.huge }) end";
    let mut game = game(spawn, &[("controllers/picky.lua", &picky)]);
    game.run(2);
    assert_eq!(game.console("world.find('bad').vx, world.find('good').vx"), "0, 1");
    assert!(game.console("world.find('bad').fault").contains("controllers/picky.lua:2"));
    assert_eq!(game.console("world.find('good').fault"), "nil");
}

#[test]
fn a_budget_belongs_to_one_attachment_for_one_tick() {
    // Each takes over half a budget, so any sharing between bodies or ticks would be a fault.
    let busy = script("update", "for _ = 1, 600000 do end");
    let spawn = "for i = 1, 3 do world.spawn({ x = 9 * i, controller = 'busy' }) end";
    let mut game = game(spawn, &[("controllers/busy.lua", &busy)]);
    game.run(3);
    game.assert_sound();
}

#[test]
fn a_flock_of_endless_loops_costs_a_bounded_amount() {
    let spawn = "for i = 1, 500 do world.spawn({ x = 9 * i, controller = 'stuck' }) end";
    let mut game =
        game(spawn, &[("controllers/stuck.lua", &script("update", "while true do end"))]);
    game.set_profiling(true);
    game.tick();
    let steps: u64 = game.take_profile().iter().map(|cost| cost.steps).sum();
    assert!(steps < 40_000_000, "{steps}");
    assert_eq!(game.errors().len(), 1);
}

#[test]
fn a_fault_in_draw_does_not_touch_the_simulation() {
    for code in ["while true do end", "error('no')", "math.random() self.n = 1"] {
        let tick = "self.n = math.random() world.data.n = self.n";
        let rule = format!(
            "return {{ draw = function(self)\n{code}\nend, tick = function(self) {tick} end }}"
        );
        let [mut drawn, mut unseen] =
            [(); 2].map(|()| game("world.add_rule('probe')", &[(RULE, &rule)]));
        for _ in 0..3 {
            drawn.draw(DrawContext::default());
            drawn.tick();
            unseen.tick();
        }
        drawn.assert_fault(RULE, 2, "");
        assert_eq!(drawn.hash(), unseen.hash());
    }
}

#[test]
fn a_script_past_the_size_limit_is_refused() {
    let huge = format!("return {{}} --{}", "x".repeat(4 << 20));
    game(BALL_IN_PROBE, &[(FIELD, &huge)]).assert_fault(FIELD, 1, "4 MiB");
}

#[test]
fn a_field_that_fails_part_way_through_the_bodies_hands_the_rest_to_its_last_good_version() {
    // One test reads only numbers and the other does not, so the batch goes each of its two ways.
    let failures = ["error('no')", "return 0 / 0", "return 'no'", "return false"];
    let cases = failures.map(|failure| [("a.id > 2", failure), ("a.y > 20", failure)]);
    for (test, failure) in cases.concat() {
        let start = "world.add_field('probe') for i = 1, 5 do world.spawn({ y = 9 * i }) end";
        let mut game = game(start, &[(FIELD, &script("at", "return 60"))]);
        game.tick();
        game.save(&[(FIELD, &script("at", &format!("if {test} then {failure} end return 600")))]);
        game.tick();
        let speeds: Vec<f64> =
            game.view().world().bodies().iter().map(|body| body.velocity.x.round()).collect();
        assert_eq!(speeds, [11.0, 11.0, 2.0, 2.0, 2.0], "{failure}");
    }
}

#[test]
fn searching_after_each_new_wall_pays_for_indexing_them_all() {
    let wall = "world.add_wall({ x1 = 0, y1 = 0, x2 = 1, y2 = 0 })";
    let game = survives_rule(
        &format!("while true do {wall} world.raycast(0, 1, 0, 9) end"),
        "over budget",
    );
    assert!(game.view().world().walls().len() < 1000);
}

#[test]
fn a_plain_endless_loop_costs_no_stored_data() {
    let start = "world.data.grid = table.create(1e6, 1) world.add_rule('probe')";
    let mut game = game(start, &[(RULE, &script("tick", "while true do end"))]);
    game.tick();
    game.assert_fault(RULE, 2, "over budget");
    assert_eq!(game.console("#world.data.grid"), "1000000");
}

#[test]
fn what_cannot_be_saved_in_shared_data_is_blamed_on_the_line_that_stored_it() {
    for place in ["world", "world.find('ball')"] {
        survives_rule(&format!("{place}.data.odd = coroutine.create(print)"), "cannot be saved");
    }
}
