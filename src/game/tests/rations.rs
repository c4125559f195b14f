//! Controllers with a budget and memory of their own.

use super::*;
use crate::physics::BodyId;

const HOG: &str = "controllers/hog.lua";
/// Needs 100 MiB for a moment at every tick.
const RIVAL: &str = "return { update = function() return #string.rep('x', 1e8), 0 end }";

#[test]
fn a_hog_is_stopped_wherever_it_hoards_and_its_rival_is_unharmed() {
    let fill = "for i = 1, 1e3 do
        local ok, s = pcall(string.rep, tostring(i), 1e7) if not ok then break end KEEP end";
    let numbers = "table.move(table.create(1e6, 0), 1, 1e6, #t + 1, t)";
    for (head, code) in [
        ("", fill.replace("KEEP", "self[i] = s")),
        ("", fill.replace("KEEP", "self[i] = s") + " table.freeze(self)"),
        ("", fill.replace("KEEP", "world.after(99, 'update', s)")),
        ("local t = {}", fill.replace("KEEP", "t[i] = s")),
        ("local keep = require('lib/keep')", fill.replace("KEEP", "keep(s)")),
        ("local t = {}", numbers.to_owned()),
        ("local t = {} for i = 1, 45 do t[i] = string.rep('x', 1e7) .. i end", "t[1] = 0".into()),
    ] {
        let hog = format!("{head} {}", script("update", &code));
        let lib = "local t = {} return function(s) t[#t + 1] = s end";
        let mut game = game(
            "world.spawn({ controller = 'hog', memory = 8 })
            world.spawn({ x = 5, controller = 'rival', memory = 8 })",
            &[(HOG, &hog), ("controllers/rival.lua", RIVAL), ("lib/keep.lua", lib)],
        );
        game.run(1);
        let faults = game.faults();
        assert!(
            matches!(&faults[..], [f] if f.file == HOG && f.message.contains("MiB")),
            "{hog}: {faults:?}"
        );
    }
}

#[test]
fn the_tick_at_which_a_share_runs_out_does_not_depend_on_garbage() {
    for garbage in ["0", "3e6"] {
        let code = format!(
            "local _ = string.rep('y', {garbage})
            self[#self + 1] = string.rep(string.char(world.tick), 2 ^ 20)"
        );
        let scene = "world.spawn({ controller = 'hog', memory = 5.5 })";
        let mut game = game(scene, &[(HOG, &script("update", &code))]);
        game.run(5);
        game.assert_sound();
        game.run(1);
        game.assert_fault(HOG, 1, "a share of 5.5 MiB");
    }
}

#[test]
fn the_most_steps_taken_are_just_enough_as_a_budget_and_it_survives_a_snapshot() {
    let code = script("update", "for _ = 1, world.tick == 2 and 500 or 10 do end");
    let with_budget = |steps: u64| {
        let scene = format!("world.spawn({{ budget = {steps} }}):set({{ controller = 'hog' }})");
        let mut game = Game::from_snapshot(&game(&scene, &[(HOG, &code)]).snapshot()).unwrap();
        game.run(5);
        game
    };
    let most = with_budget(9999).most_steps(BodyId(1)).unwrap();
    assert!((500..520).contains(&most), "{most}");
    with_budget(most).assert_sound();
    let short = with_budget(most - 1).faults();
    assert!(short[0].message.contains(&format!("has {} steps a tick", most - 1)), "{short:?}");
}

#[test]
fn a_rationed_controller_cannot_take_all_the_timers() {
    let code = script("update", "for _ = 1, 600 do world.after(99, 'update') end");
    let mut game = game("world.spawn({ controller = 'hog', memory = 8 })", &[(HOG, &code)]);
    game.tick();
    game.assert_sound();
    game.tick();
    game.assert_fault(HOG, 2, "limit of 1000 timers");
}

#[test]
fn a_hog_that_is_mended_has_its_timers_again() {
    let hog = |code: &str| {
        format!(
            "return {{ init = function(self) self.n = 0 world.every(0.1, 'count') end,
              count = function(self) self.n += 1 end,
              update = function(self) {code} end }}"
        )
    };
    let hoard = hog("self.all = string.rep('x', 2e7)");
    let mut game = game("world.spawn({ controller = 'hog', memory = 8 })", &[(HOG, &hoard)]);
    game.run(2);
    game.save(&[(HOG, &hog("assert(self.n < 3, 'three')"))]);
    game.assert_sound();
    game.run(30);
    assert!(game.faults().iter().any(|fault| fault.message.contains("three")));
}

#[test]
fn bodies_that_have_come_and_gone_leave_the_rest_counted_apart() {
    let holds = script("update", "self.all = self.all or string.rep('x', 6e5) .. math.random()");
    let spawn = "world.spawn({ x = 9, controller = 'hog', memory = 1 })";
    let turn = format!("if self.last then self.last:remove() end self.last = {spawn}");
    let files = [(HOG, holds.as_str()), ("rules/r.lua", &script("tick", &turn))];
    let mut game = game(&format!("{} world.add_rule('r')", spawn.replace('9', "0")), &files);
    game.run(300);
    game.assert_sound();
}

#[test]
fn a_controller_that_overspends_costs_the_world_none_of_its_data() {
    let endless = script("update", "while true do local _ = table.create(8, 0) end");
    let start = "world.data.grid = table.create(4e6, 1) world.spawn({ controller = 'hog' })";
    let mut game = game(start, &[(HOG, &endless)]);
    game.run(1);
    game.assert_fault(HOG, 2, "budget");
    assert_eq!(game.console("#world.data.grid"), "4000000");
}
