//! A law gives the same bounce whether or not it can be applied as a formula.

use super::*;

const LAW: &str = "responses/probe.lua";

/// Three pairs of unit masses that meet in turn, the left of each at 1 m/s and the right at rest.
/// The left have the response `probe`, and the right have `right`.
fn pairs(right: &str, law: &str) -> Game {
    let code = format!(
        "for i = 1, 3 do
            world.spawn({{ x = -1 - i / 7, y = 9 * i, vx = 1, responses = {{ 'probe' }} }})
            world.spawn({{ y = 9 * i, responses = {{ {right} }} }})
        end"
    );
    let mut game = game(&code, &[(LAW, &script("impulse", law))]);
    game.run(60);
    game
}

/// The impulse that each pair took.
fn impulses(game: &Game) -> Vec<f64> {
    let view = game.view();
    let struck = view.world().bodies().iter().skip(1).step_by(2);
    struck.map(|body| (body.velocity.x * 1e9).round() / 1e9).collect()
}

#[test]
fn two_different_formulas_are_averaged() {
    let game = pairs("{ 'bounce', restitution = 0.2 }", "return 1.8 * a.mass * a.speed");
    assert_eq!(impulses(&game), [(1.8 + 1.2) / 2.0 * 0.5; 3]);
}

#[test]
fn each_side_has_its_own_normal_and_owner() {
    for on_the_left in
        ["a.nx < 0", "self.body.vx > 0", "select(2, pcall(function() return a.nx < 0 end)) == true"]
    {
        let game = pairs("'probe'", &format!("return {on_the_left} and 1 or 0.6"));
        game.assert_sound();
        assert_eq!(impulses(&game), [0.8; 3], "{on_the_left}");
    }
}

#[test]
fn each_side_draws_from_its_own_stream_and_prints_once() {
    let mut game = pairs("'probe'", "local roll = math.random() print(roll) return 0.5 + roll / 2");
    let printed = |note| if let Note::Print(line) = note { line.parse::<f64>().ok() } else { None };
    let rolls: Vec<f64> = game.take_notes().into_iter().filter_map(printed).collect();
    assert_eq!(rolls.len(), 6);
    for (impulse, rolls) in impulses(&game).into_iter().zip(rolls.chunks(2)) {
        assert_ne!(rolls[0], rolls[1]);
        assert!((impulse - (0.5 + (rolls[0] + rolls[1]) / 4.0)).abs() < 1e-9);
    }
}

#[test]
fn a_long_law_has_its_whole_budget_and_a_faulty_one_is_named() {
    let game =
        pairs("'probe'", "local sum = 0 for _ = 1, 4096 do sum += 0.75 / 4096 end return sum");
    game.assert_sound();
    assert_eq!(impulses(&game), [0.75; 3]);
    for (law, words) in [("while true do end", "over budget"), ("return 'hard'", "a string")] {
        let game = pairs("'probe'", law);
        game.assert_fault(LAW, 2, words);
        assert_eq!(impulses(&game), [1.0; 3], "the usual law stands in");
    }
}

#[test]
fn only_a_formula_is_asked_once_for_both_sides() {
    let calls = |law| {
        let mut game = pairs("'probe'", law);
        game.try_console("for _, body in world.bodies() do body:set({ vx = -body.vx }) end")
            .unwrap();
        game.set_profiling(true);
        game.run(120);
        game.take_profile().into_iter().find(|cost| cost.path == LAW).unwrap().calls
    };
    assert_eq!(calls("return 2 * a.mass * a.speed"), 3);
    assert_eq!(calls("return 2 * a.mass * a.speed * math.abs(a.nx)"), 6);
}
