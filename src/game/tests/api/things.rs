//! Walls, pads and joints as scripts hold them, and what references and laws may say.

use super::*;

const LOG: (&str, &str) = (
    "pads/log.lua",
    "local function note(self, word)
       world.data.log = (world.data.log or '') .. word .. #self.pad:bodies()
     end
     return { enter = function(self) note(self, 'E') end, leave = function(self) note(self, 'L') end }",
);

impl Game {
    #[track_caller]
    fn holds(&mut self, claim: &str) {
        self.assert_sound();
        assert_eq!(self.console(claim), "true", "{claim}");
    }
}

#[test]
fn nonsense_is_refused_at_its_line() {
    for (code, words) in [
        ("world.add_joint({ kind = 'rod', a = a, b = a })", "the same body"),
        ("world.add_joint({ kind = 'rod', a = a, length = -1 })", "length must be"),
        ("world.add_joint({ kind = 'hnge', a = a })", "did you mean 'hinge'"),
        ("world.add_joint({ kind = 'rod', a = a, lenght = 1 })", "did you mean 'length'"),
        ("world.add_joint({ kind = 'rod', a = a, torque = 1 })", "a rod has no 'torque'"),
        ("world.add_joint({ kind = 'hinge', a = a, min = 1 }):set({ max = 0 })", "above max"),
        ("world.add_joint({ kind = 'weld', a = a }):set({ b = a })", "b cannot change"),
        ("world.add_joint({ kind = 'weld' })", "a must be a body"),
        ("a:remove() world.add_joint({ kind = 'weld', a = a })", "has been removed"),
        ("for _ = 0, 1e5 do world.add_joint({ kind = 'weld', a = a }) end", "100000 joints"),
        ("a:set({ points = { 0, 0, 2, 2, 2, 0, 0, 2 } })", "corners 1 and 3 cross"),
        ("a:set({ points = { 0, 0, 2, 0 } })", "needs a radius"),
        ("a:set({ points = { 0, 0, 2 } })", "pairs of numbers"),
        ("a:set({ look = 'create' })", "did you mean 'crate'"),
        ("a:set({ ignores = { 3 } })", "groups, bodies and walls"),
        ("world.add_pad({ points = { 0, 0, 1, 1, 1, 0, 0, 1 } })", "corners 1 and 3 cross"),
        ("world.add_wall({ points = { 0, 0, 0, 0 } })", "two different corners"),
        ("local w = world.add_wall({ points = { 0, 0, 1, 1 } }) w:remove() w:set({})", "removed"),
        ("a:set({ responses = { 'bounce', friction = a } })", "not a table or a handle"),
        ("a:set({ responses = { 'bounce', fricton = {} } })", "did you mean 'friction'"),
        ("a:set({ responses = { 'bounce', friction = { print } } })", "an object or a function"),
    ] {
        let game = game(&format!("local a = world.spawn({{}}) {code}"), &[]);
        game.assert_fault("scenes/test.lua", 2, words);
    }
}

#[test]
fn a_pair_passes_if_either_ignores_the_other_or_its_group() {
    for (ignores, passes) in [
        ("a:set({ ignores = { 'red' } })", true),
        ("a:set({ ignores = { b, wall } })", true),
        ("b:set({ ignores = a }) wall:set({ ignores = 'blue' })", true),
        ("a:set({ ignores = 'red' }) a:set({ ignores = false })", false),
    ] {
        let mut game = game("", &[]);
        game.console(
            "a, b = world.spawn({ vx = 6, group = 'blue' }), world.spawn({ x = 2, group = 'red' })",
        );
        game.console(&format!(
            "wall = world.add_wall({{ points = {{ 4, -1, 4, 1 }}, group = 'red' }}) {ignores}"
        ));
        game.holds("world.raycast(-2, 0, 0, 9, { ignores = { 'blue', b } }) == 6");
        game.run(60);
        game.holds(&format!("a.x > 5 == {passes}"));
    }
}

#[test]
fn the_law_of_higher_priority_decides_alone_whether_or_not_it_is_a_formula() {
    let asks =
        script("impulse", "assert(a.other == world.find('a')) return a.mass * a.speed, 0, -1");
    let ghost = script("impulse", "return false");
    for (mine, theirs, restitution) in [
        (0, "{ 'bounce', restitution = 0 }", 0.4),
        (1, "{ 'bounce', restitution = 0 }", 0.8),
        (-1, "{ 'bounce', restitution = 0 }", 0.0),
        (-2, "'asks'", 0.0),
        (0, "'asks'", 0.8),
        (1, "'ghost'", 0.8),
        (0, "'ghost'", -1.0),
    ] {
        let code = format!(
            "world.spawn({{ name = 'a', vx = 2, responses = {{ 'bounce', restitution = 0.8, priority = {mine} }} }})
             world.spawn({{ x = 1.5, responses = {theirs} }})"
        );
        let mut game =
            game(&code, &[("responses/asks.lua", &asks), ("responses/ghost.lua", &ghost)]);
        game.run(30);
        game.holds(&format!("math.abs(world.find('a').vx - (1 - ({restitution}))) < 1e-9"));
    }
}

#[test]
fn a_wall_can_remove_itself_and_the_others_keep_their_scripts_and_the_track_its_place() {
    let brick = script("react", "world.data.broken = c.wall.name c.wall:remove()");
    let code = "for i = 1, 3 do
          world.add_wall({ points = { 9000 + 2 * i, -1, 9000 + 2 * i, 0.1, 9000 + 2 * i, 1 },
            name = 'brick' .. i, responses = 'brick' })
          if i == 2 then world.use_track('harbour') end
        end
        world.add_wall({ x1 = 8999, y1 = -1, x2 = 8999, y2 = 1 }) world.spawn({ x = 9000, vx = 60 })";
    let mut game = game(code, &[("responses/brick.lua", &brick)]);
    let track = game.view().track_walls().len();
    game.run(30);
    game.holds("world.data.broken == 'brick3'");
    assert_eq!(
        (game.view().track_walls(), game.view().world().walls().len()),
        (0..track, track + 1)
    );
    assert_eq!(Game::from_snapshot(&game.snapshot()).unwrap().hash(), game.hash());
}

#[test]
fn every_enter_has_one_leave_and_a_pad_knows_who_is_on_it() {
    for end in ["pad:remove()", "ball:remove()", "carrier:remove()", "pad:set({ y = 50 })"] {
        let mut game = game("", &[LOG]);
        game.console("ball, carrier = world.spawn({ x = 4 }), world.spawn({ y = 3, vx = 2 })");
        let outline = "points = { -1, -1, 1, -1, 1, 1, -1, 1 }, touch = 'hull'";
        game.console(&format!(
            "pad = world.add_pad({{ script = 'log', follow = carrier, y = 0, {outline} }})"
        ));
        game.run(74);
        game.holds("world.data.log == nil");
        game.run(2);
        game.console(end);
        game.run(200);
        game.holds("world.data.log == 'E1L0'");
    }
}

#[test]
fn a_hit_can_make_and_change_things_while_bodies_move() {
    let react = script(
        "react",
        "if world.data.made then return end
         local made = world.spawn({ x = 50 })
         world.data.made = {
           world.add_joint({ kind = 'rod', a = made, b = a }), world.add_pad({ follow = made }),
           world.add_wall({ points = { 0, 9, 1, 9 }, data = { n = 1 } }) }
         world.data.made[3]:set({ x2 = 7 })
         world.joints()[1]:set({ min = -1, max = 1, speed = 1, torque = 5 })
         a:set({ ignores = b })",
    );
    let code = "local arm = world.spawn({ x = 2, y = 0.3, length = 1 }) world.add_joint({ kind = 'hinge', a = arm })
        world.spawn({ vx = 9, responses = 'maker' })";
    let mut game = game(code, &[("responses/maker.lua", &react)]);
    game.run(60);
    game.console("rod, pad, wall = table.unpack(world.data.made)");
    game.holds("rod.valid and pad.follow == rod.a and wall.x2 == 7 and wall.data.n == 1");
    game.holds("math.abs(rod.position - rod.length) < 1e-3 and math.abs(world.joints()[1].position) < 1.001");
}

#[test]
fn handles_in_references_and_in_self_come_through_a_reload_and_a_snapshot() {
    let rule = |step: u32| {
        format!(
            "return {{ params = {{ door = {{ hidden = true }} }},
               init = function(self) self.kept = {{ [self.door] = self.plan.joint }} end,
               tick = function(self)
                 self.door:set({{ x2 = self.door.x2 + {step} }})
                 self.kept[self.door]:set({{ length = self.plan.lengths[2] }})
               end }}"
        )
    };
    let code = "local door = world.add_wall({ points = { 0, 5, 1, 5 }, name = 'door' })
        local joint = world.add_joint({ kind = 'rod', a = world.spawn({ x = 1 }), bx = 0, name = 'arm' })
        world.add_rule({ 'r', door = door, plan = { joint = joint, lengths = { 1, 2 } } })";
    let mut game = game(code, &[("rules/r.lua", &rule(1))]);
    game.run(3);
    game.save(&[("rules/r.lua", &rule(10))]);
    let mut copy = Game::from_snapshot(&game.snapshot()).unwrap();
    game.run(2);
    copy.run(2);
    assert_eq!(game.hash(), copy.hash());
    copy.holds("world.walls()[1].wall.x2 == 24 and world.joints()[1].length == 2");
    copy.holds("world.walls()[1].wall.name .. world.joints()[1].name == 'doorarm'");
}

#[test]
fn a_hold_reaches_every_body_of_a_batch() {
    for reads in ["a.x", "a.id"] {
        let field = script("at", &format!("return 1, 0, 0, {reads} * 0 + 1.5"));
        let code = "world.add_field('probe') for i = 1, 300 do world.spawn({ y = 2 * i }) end";
        let mut game = game(code, &[("fields/probe.lua", &field)]);
        game.run(10);
        game.holds("world.energy() == 0");
    }
}

#[test]
fn what_a_call_made_before_it_overspent_is_dropped() {
    let forever = "while true do
        local body = world.spawn({ x = math.random() })
        world.add_joint({ kind = 'weld', a = body }) world.add_pad({})
        world.add_wall({ points = { 0, 1, 1, 1 }, name = 'w' }) end";
    let start =
        "world.add_wall({ points = { 1, -1, 1, 1 } }) local ball = world.spawn({ vx = 60 })";
    for (attach, path, hook) in [
        ("world.add_rule('r')", "rules/r.lua", "tick"),
        ("ball:set({ responses = 'r' })", "responses/r.lua", "react"),
    ] {
        let mut game = game(&format!("{start} {attach}"), &[(path, &script(hook, forever))]);
        game.run(2);
        assert!(game.faults()[0].message.contains("over budget"));
        let counts = "#world.bodies(), #world.walls(), #world.pads(), #world.joints()";
        assert_eq!(game.console(counts), "1, 1, 0, 0", "{hook}");
    }
}

#[test]
fn lost_accuracy_is_told_once_even_after_a_rewind() {
    let mut game =
        game("for _ = 1, 1000 do world.spawn({ x = math.random(), y = math.random() }) end", &[]);
    let start = game.snapshot();
    game.run(1);
    game.restore(&start).unwrap();
    game.run(1);
    let notes = game.take_notes();
    assert!(
        matches!(&notes[..], [Note::Warning(text)] if text.contains("overlap") || text.contains("crowded")),
        "{notes:?}"
    );
}
