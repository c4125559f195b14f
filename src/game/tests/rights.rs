//! The sandbox, and who may write what.

use super::*;
use crate::draw::DrawContext;

const CONTROLLER: &str = "controllers/probe.lua";
const RESPONSE: &str = "responses/probe.lua";

#[test]
fn scripts_cannot_reach_the_machine() {
    for name in ["io", "os", "debug", "getfenv", "setfenv", "_G", "collectgarbage"] {
        game(&format!("local _ = {name}"), &[]).assert_fault("scenes/test.lua", 2, "sandbox");
    }
    game("local _ = os.clock()", &[]).assert_fault("scenes/test.lua", 2, "sandbox");
    for name in ["../secret", "/etc/passwd", "lib/../../secret"] {
        game(&format!("require('{name}')"), &[]).assert_fault("scenes/test.lua", 2, "cannot leave");
    }
}

#[test]
fn a_lib_reads_an_undeclared_global_as_nil_and_an_error_that_follows_names_it() {
    let lib = [(
        "lib/loose.lua",
        "local loose = { has_love = love ~= nil }
        function loose.kind() return type(never_declared) end
        function loose.typo() return mth.floor(1) end
        function loose.home() return os.getenv('HOME') end
        function loose.slash() return _G.package.config end
        return loose",
    )];
    let run = |code: &str| game(&format!("local loose = require('lib/loose') {code}"), &lib);
    let found = run("world.data.found = loose.kind() .. ' ' .. tostring(loose.has_love)");
    assert_eq!(found.data("found"), "nil false");
    run("loose.typo()").assert_fault(
        "lib/loose.lua",
        3,
        "unknown global 'mth'; did you mean 'math'",
    );
    run("loose.home()").assert_fault("lib/loose.lua", 4, "sandbox");
    run("loose.slash()").assert_fault("lib/loose.lua", 5, "'package' is not available");
    run("local _ = never_declared").assert_fault("scenes/test.lua", 2, "unknown global");
}

#[test]
fn one_script_cannot_see_or_change_anothers_globals() {
    let lib =
        [("lib/own.lua", "secret = 1 return { list = { 1 }, get = function() return secret end }")];
    let mut game = game("world.data.got = require('lib/own').get()", &lib);
    assert_eq!(game.data("got"), 1);
    assert!(game.try_console("secret").unwrap_err().contains("unknown global"));
    for code in [
        "math.pi = 3",
        "world.spawn = nil",
        "getmetatable('').__index = {}",
        "rawset(string, 'rep', 1)",
    ] {
        assert!(game.try_console(code).unwrap_err().contains("readonly"), "{code}");
    }
}

#[test]
fn a_controller_writes_only_its_own_self() {
    for code in [
        "a:impulse(1, 0)",
        "a:set({ x = 1 })",
        "a:remove()",
        "world.spawn({})",
        "world.finish()",
        "world.set('gravity.strength', 0)",
        "world.data.n = 2",
        "world.data.deep.list[1] = 2",
        "table.insert(world.data.deep.list, 2)",
        "rawset(world.data, 'n', 2)",
        "a.data.n = 2",
        "world.find('other').data.n = 2",
        "if self.kept then self.kept.list[1] = 2 else self.kept = world.data.deep end",
    ] {
        let start = "world.data.deep = { list = { 1 } } \
            world.spawn({ controller = 'probe' }) world.spawn({ name = 'other', x = 5 })";
        let mut game = game(start, &[(CONTROLLER, &script("update", code))]);
        game.run(2);
        game.assert_fault(CONTROLLER, 2, "may write only their own self");
        assert_eq!(game.data_json(), serde_json::json!({ "deep": { "list": [1] } }), "{code}");
        assert_eq!(
            game.console("world.data.deep.list[1] = 3 return world.data.deep.list"),
            "{ 3 }"
        );
    }
}

#[test]
fn impulse_and_draw_write_nothing() {
    for code in [
        "self.n = 1",
        "self.list[1] = 2",
        "world.data.n = 1",
        "self.body.data.n = 1",
        "self.body:remove()",
    ] {
        for hook in ["impulse", "draw"] {
            let init = "init = function(self) self.list = { 1 } end";
            let response = format!("return {{ {hook} = function(self)\n{code}\nend, {init} }}");
            let start =
                "world.spawn({ vx = 60, responses = { 'probe' } }) world.spawn({ x = 1.5 })";
            let mut game = game(start, &[(RESPONSE, &response)]);
            game.tick();
            game.draw(DrawContext::default());
            game.assert_fault(RESPONSE, 2, &format!("{hook} may write nothing"));
        }
    }
}

#[test]
fn a_file_cannot_see_the_world_as_it_loads() {
    for code in ["world.time", "world.data", "world.bodies()", "input.mouse_x"] {
        let field = format!("\nlocal _ = {code} return {{}}");
        game(BALL_IN_PROBE, &[("fields/probe.lua", &field)]).assert_fault(
            "fields/probe.lua",
            2,
            "while a file loads",
        );
    }
}

#[test]
fn parameters_and_the_owner_cannot_be_assigned_to() {
    for (code, words) in [("self.speed = 1", "a parameter"), ("self.body = 1", "owner")] {
        let text =
            format!("return {{ params = {{ speed = 3 }}, update = function(self)\n{code}\nend }}");
        let mut game = game("world.spawn({ controller = 'probe' })", &[(CONTROLLER, &text)]);
        game.tick();
        game.assert_fault(CONTROLLER, 2, words);
    }
}

#[test]
fn fields_and_controllers_all_read_the_same_state() {
    // Each wants the other's velocity, so they swap only if neither sees the other's change.
    let copy = script("update", "return world.bodies()[3 - a.id].vx");
    let start = "for i = 1, 2 do world.spawn({ y = 9 * i, vx = i, controller = 'probe', grip = math.huge }) end";
    let mut game = game(start, &[(CONTROLLER, &copy)]);
    game.tick();
    assert_eq!(game.console("world.bodies()[1].vx, world.bodies()[2].vx"), "2, 1");
}

#[test]
fn a_kept_part_of_shared_data_is_locked_at_once_and_after_it_has_moved_and_after_a_restore() {
    const FIELD: &str = "fields/probe.lua";
    let start =
        "world.data.a = { 1 } world.spawn({}) world.spawn({ x = 5 }) world.add_field('probe')";
    let keeper = |when: &str| {
        let code = format!(
            "if not self.kept then self.kept = world.data.a elseif {when} then self.kept[1] = 2 end"
        );
        game(start, &[(FIELD, &script("at", &code))])
    };
    let mut at_once = keeper("true");
    at_once.tick();
    at_once.assert_fault(FIELD, 2, "readonly");

    let mut later = keeper("world.tick > 2");
    later.tick();
    later.console("world.bodies()[2].data.a, world.data.a = world.data.a, nil");
    for mut game in [Game::from_snapshot(&later.snapshot()).unwrap(), later] {
        game.run(5);
        game.assert_fault(FIELD, 2, "readonly");
        assert_eq!(game.console("world.bodies()[2].data.a"), "{ 1 }");
    }
}

#[test]
fn a_builtin_of_a_withheld_library_is_withheld_too() {
    for code in ["vector.create(1, 2, 3)", "vector.zero", "buffer.readu8('', 0)"] {
        game(&format!("world.data.v = {code}"), &[]).assert_fault("scenes/test.lua", 2, "sandbox");
    }
}

#[test]
fn native_work_on_long_lists_and_strings_is_paid_for() {
    for work in [
        "table.unpack(list)",
        "unpack(list)",
        "unpack({}, 1, 100000)",
        "table.insert(list, 1, 0)",
        "table.remove(list, '1')",
        "string.byte(text, 1, -1)",
        "utf8.codepoint(text, -100000, 100000)",
        "utf8.offset(text, 99999)",
        "tonumber(text)",
        "text:sub(1) + text + text",
        "text:sub(-5000):find('%b1)')",
        "text:sub(-9000):split(text:sub(-4000))",
    ] {
        // A hundred calls are far within the budget, unless their items are counted.
        let rule = format!(
            "local list, text = table.create(100000, 1), ('1'):rep(100000) \
             for _ = 1, 100 do select('#', {work}) end"
        );
        let mut game =
            game("world.add_rule('probe')", &[("rules/probe.lua", &script("tick", &rule))]);
        game.tick();
        game.assert_fault("rules/probe.lua", 2, "over budget");
    }
}

#[test]
fn freezing_a_table_around_shared_data_opens_no_way_to_write_to_it() {
    let init = "init = function(self) local inner = table.freeze({ list = world.data.list }) \
        self.kept = table.freeze({ deep = { inner } }) end";
    for hook in ["draw", "update"] {
        let text = format!(
            "return {{ {hook} = function(self)\nself.kept.deep[1].list[1] = 2\nend, {init} }}"
        );
        let start = "world.data.list = { 1 } world.spawn({ controller = 'probe' })";
        let original = game(start, &[(CONTROLLER, &text)]);
        for mut game in [Game::from_snapshot(&original.snapshot()).unwrap(), original] {
            game.tick();
            game.draw(DrawContext::default());
            game.assert_fault(CONTROLLER, 2, "readonly");
            assert_eq!(game.console("world.data.list[1] += 5 return world.data.list"), "{ 6 }");
        }
    }
}

#[test]
fn a_controller_cannot_write_to_shared_data_when_it_is_reloaded() {
    let init = "init = function(self) self.list = world.data.list end";
    let start = "world.data.list = { 1 } world.spawn({ controller = 'probe' })";
    let mut game = game(start, &[(CONTROLLER, &format!("return {{ {init} }}"))]);
    game.save(&[(CONTROLLER, &script("reloaded", "self.list[1] = 2"))]);
    game.assert_fault(CONTROLLER, 2, "may write only their own self");
}
