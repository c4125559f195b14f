//! `world.predict` sees what is going to happen, and changes nothing.

use super::*;
use crate::replay::{Recording, save};
use serde_json::json;

const RULE: &str = "rules/r.lua";

/// A rule that asks at tick 5, with `keys` on line 3. It notes each answer, and when it came.
fn asking(keys: &str) -> String {
    format!(
        "local function done(_, ...) table.insert(world.data.answers, {{ world.tick, ... }}) end
        return {{ tick = function(self) if world.tick == 5 then for n = 1, 3 do
        world.predict({{ done = done, {keys} }}) end end end }}"
    )
}

fn with_ball(rule: &str) -> Game {
    let start = "world.data.answers = {} world.spawn({ name = 'ball' }) world.add_rule('r')";
    game(start, &[(RULE, rule)])
}

#[test]
fn with_no_before_it_is_what_then_happens_to_the_bit() {
    let start = "for i = 1, 8 do
          local link = world.spawn({ x = 2 * i, vy = math.random() * 9, mass = 1 + math.random() })
          world.add_joint({ kind = 'rod', a = link, b = self.last })  self.last = link
        end
        world.every(0.13, function() world.bodies()[math.random(8)]:impulse(math.random(), 1, 0) end)
        world.add_field({ 'attractor', strength = 9 }) world.add_rule('r')";
    let rule = "local function look()
          local seen = { math.random() }
          for _, body in world.bodies() do table.insert(seen, { body.x, body.vy, body.spin }) end
          return seen
        end
        return { tick = function()
          if world.tick == 20 then
            world.predict({ seconds = 1.5, after = function() return world.data.seen end,
              done = function(_, seen) world.data.told = seen end })
          elseif world.tick == 110 then
            world.data.seen = look()
          end
        end }";
    for seed in 0..6 {
        let mut game = Game::new(Setup { seed, ..setup(start, &[(RULE, rule)]) }).unwrap();
        game.run(111);
        game.assert_sound();
        assert_eq!(game.data("told").as_array().unwrap().len(), 9);
        assert_eq!(game.data("told"), game.data("seen"), "seed {seed}");
    }
}

#[test]
fn before_changes_only_the_copy_and_nothing_leaves_it() {
    let mut game = with_ball(&asking(
        "seconds = 2, after = function() return world.find('ball').x, world.find('ball') end, \
        before = function() world.find('ball'):set({ vx = n }) print(n) storage.n = n end",
    ));
    game.run(20);
    assert_eq!(game.take_notes(), []);
    let line = "local a = world.data.answers return math.round(a[1][2] * 1e9) / 1e9, \
        math.round(a[3][2] * 1e9) / 1e9, a[2][3] == world.find('ball'), a[2][3].x, storage.n";
    assert_eq!(game.console(line), "2, 6, true, 0, nil");
}

#[test]
fn answers_come_in_order_at_the_same_ticks_after_a_rewind_and_a_save() {
    let mut game = with_ball(&asking("seconds = 60, after = function() return n end"));
    game.run(7);
    let (snapshot, folder) = (game.snapshot(), tempfile::tempdir().unwrap());
    let path = folder.path().join("s.carom");
    save(&path, &game).unwrap();
    assert!(!snapshot.predictions.jobs.is_empty());
    game.run(30);
    let (answers, hash) = (game.data("answers"), game.hash());
    assert_eq!([0, 1, 2].map(|at| &answers[at][1]), [1, 2, 3]);
    assert!(answers[0][0].as_u64() < answers[2][0].as_u64());
    game.restore(&snapshot).unwrap();
    let saved = Recording::open(&path).unwrap().last_snapshot().unwrap();
    for mut game in [game, Game::from_snapshot(&saved).unwrap()] {
        assert_eq!(game.hash(), snapshot.hash());
        game.run(30);
        assert_eq!((game.data("answers"), game.hash()), (answers.clone(), hash));
    }
}

#[test]
fn a_mistake_in_the_copy_or_the_question_is_the_askers() {
    for (keys, words) in [
        ("seconds = 1, after = function() error('oh') end", "in a prediction: oh"),
        ("seconds = 1, after = print, before = function() while true do end end", "over budget"),
        ("seconds = 1", "after must be a function"),
        ("seconds = 1e9, after = print", "seconds"),
        ("seconds = 1, after = print, befor = print", "did you mean 'before'"),
    ] {
        let mut game = with_ball(&asking(keys));
        game.run(20);
        game.assert_fault(RULE, 3, words);
        assert_eq!((game.data("answers"), game.ticks()), (json!({}), 20));
    }
}

#[test]
fn an_entry_in_a_race_sees_its_rivals_coast() {
    let seer = "return { update = function(self) if world.tick == 30 then
          local rival = world.find('rival')
          world.predict({ seconds = 1, after = function() return rival.vx end,
            done = function(self, speed) assert(math.abs(speed - 31 / 60) < 1e-9) print('coasts') end })
        end end }";
    let start = "world.spawn({ controller = 'seer', budget = 9000 })
        world.spawn({ name = 'rival', y = 9, grip = 1, controller = 'fast', budget = 9000 })";
    let fast = "return { update = function() return 50, 0 end }";
    let mut game = game(start, &[("controllers/seer.lua", seer), ("controllers/fast.lua", fast)]);
    game.run(40);
    assert_eq!(game.take_notes(), [Note::Print("coasts".into())]);
}

#[test]
fn one_that_a_rewind_left_behind_gives_way_and_is_done_when_it_is_wanted_again() {
    let mut game = with_ball(&asking("seconds = 30, after = function() return world.tick end"));
    game.run(4);
    let before = game.snapshot();
    game.run(1);
    let asked = game.snapshot();
    let answers = [&before, &asked, &before, &asked].map(|snapshot| {
        game.restore(snapshot).unwrap();
        game.run(600 - game.ticks() as u32);
        game.data("answers")
    });
    assert_eq!(answers[0][2][1], 5 + 30 * 60);
    assert!(answers.iter().all(|other| *other == answers[0]), "{answers:?}");
}
