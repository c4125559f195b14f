//! The script API does what the reference says.

mod things;

use super::*;
use serde_json::json;

const RESPONSE: &str = "responses/probe.lua";

/// Two balls, of which the first has `responses`, meet head on half way through the first tick.
fn meeting(responses: &str, files: &[(&str, &str)]) -> Game {
    let start = format!(
        "world.spawn({{ name = 'a', vx = 60, responses = {responses} }})
        world.spawn({{ name = 'b', x = 1.5 }}) world.spawn({{ name = 'far', y = 50, vx = 60 }})"
    );
    let mut game = game(&start, files);
    game.tick();
    game.assert_sound();
    game
}

#[test]
fn the_two_laws_are_averaged_and_false_passes_through() {
    for (law, want) in [
        ("return 2 * a.mass * a.speed", "0, 60"),
        ("return a.mass * a.speed", "15, 45"),
        ("return -1000", "15, 45"),
        ("return false", "60, 0"),
    ] {
        let mut game = meeting("{ 'probe' }", &[(RESPONSE, &script("impulse", law))]);
        assert_eq!(game.console("world.find('a').vx, world.find('b').vx"), want, "{law}");
    }
}

#[test]
fn react_sees_its_pair_at_the_instant_and_the_rest_as_they_were() {
    let react = "local far = world.find('far') far:impulse(6, 0)
        local child = world.spawn({ y = -50, data = { n = 1 } }) child:impulse(2, 0)
        world.data.seen = { a.x, b.x, b.vx, far.x, far.vx, #world.bodies(), child.data.n }
        world.data.hit = { c.kind, c.speed, c.mass, c.nx, c.x, c.time * 120, c.impulse, self.body == a }";
    let mut game = meeting("{ 'probe' }", &[(RESPONSE, &script("react", react))]);
    assert_eq!(game.console("world.data.seen"), "{ 0.5, 1.5, 60, 0, 60, 3, 1 }");
    assert_eq!(game.console("world.data.hit"), r#"{ "body", 60, 0.5, -1, 1, 1, 60, true }"#);
    assert_eq!(game.console("world.find('far').vx, world.bodies()[4].vx"), "66, 2");
}

#[test]
fn a_wall_has_a_law_only_if_given_one() {
    for (responses, want) in [("nil", "-60"), ("{ { 'bounce', restitution = 0 } }", "-30")] {
        let wall = format!(
            "world.add_wall({{ x1 = 1, y1 = -1, x2 = 1, y2 = 1, responses = {responses} }})"
        );
        let mut game = game(&format!("{wall} world.spawn({{ vx = 60 }})"), &[]);
        game.tick();
        assert_eq!(game.console("world.bodies()[1].vx"), want);
    }
}

#[test]
fn each_attachment_has_a_random_stream_that_follows_the_seed() {
    let draws = |seed, greedy: u32| {
        let rule = script("tick", &format!("for _ = 1, {greedy} do math.random() end"));
        let scene = "return { setup = function() world.add_rule('probe') end,
            tick = function() world.data[world.tick] = math.random(1e9) end }";
        let mut setup = Setup { seed, ..setup("", &[("rules/probe.lua", &rule)]) };
        setup.sources.stack(Source::new("scenes/test.lua", "", scene));
        let mut game = Game::new(setup).unwrap();
        game.run(3);
        game.data_json()
    };
    assert_eq!(draws(1, 0), draws(1, 5));
    assert_ne!(draws(1, 0), draws(2, 0));
}

#[test]
fn keys_are_heard_once_and_edges_last_one_tick() {
    let rule = "return { key = function(_, name) table.insert(world.data.log, name) end, tick = function()
        table.insert(world.data.log, { input.down('left'), input.pressed('left'), input.released('left') }) end }";
    let mut game =
        game("world.data.log = {} world.add_rule('probe')", &[("rules/probe.lua", rule)]);
    game.apply(&Event::Key("shift+p".into()));
    game.apply(&Event::Down("left".into()));
    game.run(2);
    game.apply(&Event::Up("left".into()));
    game.tick();
    let want = json!(["shift+p", [true, true, false], [true, false, false], [false, false, true]]);
    assert_eq!(game.data("log"), want);
}

#[test]
fn a_finished_game_stands_still() {
    let mut game = game(
        "world.add_rule('probe')",
        &[("rules/probe.lua", &script("tick", "world.finish('crashed')"))],
    );
    game.run(5);
    assert_eq!((game.ticks(), game.finished().as_deref()), (1, Some("crashed")));
}

#[test]
fn the_console_keeps_variables_and_completes_names() {
    let mut game = game("world.spawn({ name = 'cue', x = 3 })", &[]);
    game.console("ball = world.find('cue')");
    assert_eq!(game.console("ball, ball.x, { 1, a = {} }"), "body 1 (cue), 3, { 1, a = {} }");
    assert!(game.try_console("while true do end").unwrap_err().starts_with("over budget"));
    assert_eq!(game.complete("x = world.sp"), ["x = world.spawn"]);
    assert_eq!(game.complete("ball:im"), ["ball:impulse"]);
    assert_eq!(game.complete("world.find('c"), ["world.find('cue"]);
    game.assert_sound();
}

#[test]
fn a_field_gives_the_same_bits_whether_or_not_it_needs_a_handle() {
    let start = "world.add_field('probe') for i = 1, 600 do
        world.spawn({ x = 9 * i, y = i, z = i + 9, vx = 1, vy = -2, vz = 3, mass = i, radius = 1 / i }) end";
    let bodies = |extra: &str| {
        let pull = "a.x + 2 * a.vx + a.mass, a.y + 2 * a.vy + a.radius, a.z + 2 * a.vz";
        let field = script("at", &format!("{extra}\nreturn {pull}"));
        let remover = "return { scenes = '*', key = function() world.bodies()[300]:remove() end }";
        let mut game = game(start, &[("fields/probe.lua", &field), ("rules/remover.lua", remover)]);
        game.apply(&Event::Key("x".into()));
        game.run(3);
        game.assert_sound();
        game.report(0, 0.0)["bodies"].clone()
    };
    assert_eq!(bodies(""), bodies("assert(a.valid)"));
}

#[test]
fn a_field_sees_a_tuned_parameter_for_every_body() {
    let field =
        "return { params = { pull = 60 },\nat = function(self, body)\nreturn self.pull end }";
    let start = "world.add_field('probe') for i = 1, 3 do world.spawn({ y = 9 * i }) end";
    let mut game = game(start, &[("fields/probe.lua", field)]);
    game.tick();
    game.console("world.set('probe.pull', 600)");
    game.tick();
    assert!(game.view().world().bodies().iter().all(|body| (body.velocity.x - 11.0).abs() < 1e-9));
}

#[test]
fn the_standard_library_serves_ordinary_habits() {
    for code in [
        "local text, from, n = ('word '):rep(1e4), 1, 0
         while from < #text do from = text:find(' ', from, true) + 1 n += 1 end assert(n == 1e4)",
        "local text = ('x'):rep(1e5) for at = 1, 1e4 do assert(not text:find('^%d', at)) end",
        "local all = table.create(2 ^ 15, 'x')
         for row = 0, 255 do assert(#table.concat(all, '', 128 * row + 1, 128 * row + 128) == 128) end",
        "local step, t = pairs({ a = 1, b = 2, c = 3 }) assert(step(t, 'b') == 'c' and step(t) == 'a')",
        "assert(tostring(setmetatable({}, { __tostring = function() return 'Red: 0xff' end })) == 'Red: 0xff')",
    ] {
        let mut game = game("world.add_rule('r')", &[("rules/r.lua", &script("tick", code))]);
        game.run(1);
        assert_eq!(game.faults(), [], "{code}");
    }
}

#[test]
fn nonsense_with_a_body_or_a_gear_is_refused_and_a_fixed_angle_stops_a_spin() {
    let mut game =
        game("world.spawn({ name = 'a', spin = 5 }) world.spawn({ name = 'b', x = 3 })", &[]);
    game.console("a, b = world.find('a'), world.find('b')");
    for (line, words) in [
        ("a:torque(1, 2)", "an argument too many"),
        ("a:to_world(1, 2, 3)", "an argument too many"),
        ("world.add_joint({ kind = 'gear', a = a, b = b, breaks = 1 })", "a gear has no 'breaks'"),
    ] {
        assert!(game.try_console(line).unwrap_err().contains(words), "{line}");
    }
    assert_eq!(game.console("a:set({ fixed_angle = true }) return a.spin"), "0");
}
