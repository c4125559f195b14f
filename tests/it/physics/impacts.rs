//! Balls that meet each other and walls.

use super::{assert_column, column, overlap, play, scene};
use crate::support::{Scratch, assert_near, number};

#[test]
fn a_head_on_pair_follows_the_formula_for_any_masses() {
    for (mass, speed) in [(3.0, 4.0), (1e6, 10.0), (1.0, 0.5), (1e-6, 700.0), (2.9, 4.1)] {
        let report =
            play(&format!("ball({{ vx = {speed} }}) ball({{ x = 1.3, mass = {mass} }})"), 60);
        assert_column(
            &report,
            "vx",
            &[speed * (1.0 - mass) / (1.0 + mass), speed * 2.0 / (1.0 + mass)],
        );
    }
}

#[test]
fn as_many_balls_leave_a_cradle_as_arrive_however_slowly() {
    let cases =
        [(5, 1, 1.0), (5, 1, 0.01), (5, 2, 1.0), (5, 2, 0.01), (9, 3, 300.0), (40, 1, 1e-7)];
    for (resting, arriving, speed) in cases {
        let setup = format!(
            "for i = 1, {arriving} do ball({{ x = -i - {speed} * 0.31, vx = {speed} }}) end
             for i = 0, {resting} - 1 do ball({{ x = i }}) end"
        );
        let want = [vec![0.0; resting], vec![speed; arriving]].concat();
        assert_eq!(column(&play(&setup, 60), "vx"), want);
    }
}

#[test]
fn the_shipped_cradle_does_the_same() {
    let args = ["run", "cradle", "--ticks", "90", "--json", "--set", "cradle.arriving=2"];
    let report = Scratch::new(&[]).carom(&args).json(0);
    assert_eq!(column(&report, "vx"), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_ball_that_meets_two_at_once_sends_them_off_as_mirror_images() {
    for (speed, distance) in [(1.0, 1.5), (0.02, 0.87), (250.0, 7.7)] {
        let setup = format!(
            "ball({{ x = -{distance}, vx = {speed} }}) ball({{ y = 0.5 }}) ball({{ y = -0.5 }})"
        );
        let report = play(&setup, 60);
        let (ahead, aside) = (speed * 3.0 / 5.0, speed * 3.0_f64.sqrt() / 5.0);
        assert_column(&report, "vx", &[-speed / 5.0, ahead, ahead]);
        assert_column(&report, "vy", &[0.0, aside, -aside]);
    }
}

#[test]
fn a_row_of_dull_balls_keeps_its_momentum_and_stops_colliding() {
    for (count, restitution) in [(10, 0.1), (10, 0.0), (3, 0.05), (10, 0.6), (30, 0.1)] {
        let setup = format!(
            "local dull = {{ {{ 'bounce', restitution = {restitution} }} }}
             ball({{ x = -1.1, vx = 1, responses = dull }})
             for i = 0, {count} - 1 do ball({{ x = i, responses = dull }}) end"
        );
        let report = play(&setup, 120);
        assert_near(number(&report["momentum"][0]), 1.0);
        assert!(column(&report, "vx").is_sorted_by(|behind, ahead| *behind <= ahead + 1e-9));
        assert!(number(&report["energy"]) < 0.5 && overlap(&report) < 1e-6);
        assert_eq!(report["fallbacks"], 0);
    }
}

#[test]
fn a_break_keeps_energy_momentum_and_symmetry() {
    for (speed, rows) in [(10.0, 5), (0.3, 5), (900.0, 5), (10.0, 8)] {
        let setup = format!(
            "ball({{ x = -1 - {speed} * 0.025, vx = {speed} }})
             for row = 0, {rows} - 1 do for seat = 0, row do
               ball({{ x = row * math.sqrt(0.75), y = seat - row / 2 }}) end end"
        );
        for ticks in [2, 120] {
            let report = play(&setup, ticks);
            assert_near(number(&report["energy"]) / (speed * speed), 0.5);
            assert_near(number(&report["momentum"][0]), speed);
            assert_near(number(&report["momentum"][1]), 0.0);
            assert!(overlap(&report) < 1e-8);
        }
        let report = play(&setup, 2);
        let (vx, vy) = (column(&report, "vx"), column(&report, "vy"));
        for (row, seat) in (0..rows).flat_map(|row| (0..=row).map(move |seat| (row, seat))) {
            let [one, mirror] = [seat, row - seat].map(|seat| 1 + row * (row + 1) / 2 + seat);
            assert_near((vx[one] - vx[mirror]).hypot(vy[one] + vy[mirror]) / speed, 0.0);
        }
    }
}

#[test]
fn sliding_masses_count_out_the_digits_of_pi() {
    for mass in [1.0, 100.0, 1e4, 1e6, 7.0, 5000.0, 9e6_f64] {
        let setup = format!(
            "wall(0, -1, 0, 1) ball({{ x = 1.5 }}) ball({{ x = 3.5, vx = -1, mass = {mass} }})"
        );
        let report = play(&setup, 3600);
        let half_turns = std::f64::consts::PI / mass.sqrt().recip().atan();
        assert_eq!(number(&report["hits"]), half_turns.ceil() - 1.0, "mass {mass}");
        assert_eq!(report["fallbacks"], 0);
        assert_near(number(&report["energy"]), mass / 2.0);
    }
}

#[test]
fn a_glancing_ball_bounces_off_a_wall() {
    for closing in [0.05, 1e-4, 1e-7, 40.0] {
        let setup = format!(
            "wall(-9, 0, 99, 0) ball({{ y = 0.5 + {closing} / 2, vx = 5, vy = -{closing} }})"
        );
        let report = play(&setup, 60);
        assert_eq!((column(&report, "vx"), column(&report, "vy")), (vec![5.0], vec![closing]));
    }
}

#[test]
fn each_hit_on_a_wall_takes_its_share_of_the_speed() {
    for restitution in [0.9, 0.7, 0.99_f64] {
        let setup = format!(
            "wall(-1, -1, -1, 1) wall(1, -1, 1, 1)
             ball({{ vx = 2, responses = {{ {{ 'bounce', restitution = {restitution} }} }} }})"
        );
        let tenth_hit = 0.25 + (1..10).map(|hits| 0.5 / restitution.powi(hits)).sum::<f64>();
        let report = play(&setup, (tenth_hit * 60.0) as u64 + 2);
        assert_eq!(report["hits"], 10);
        assert_column(&report, "vx", &[2.0 * restitution.powi(10)]);
    }
}

#[test]
fn a_fast_ball_cannot_cross_a_wall_and_uses_the_rest_of_its_tick() {
    for speed in [300.0, 118.0, 1000.0, 1e5, 1e8] {
        let report = play(&format!("wall(2, -1, 2, 1) ball({{ radius = 0.05, vx = {speed} }})"), 1);
        assert_column(&report, "x", &[2.0 * 1.95 - speed / 60.0]);
    }
}

#[test]
fn fast_balls_cannot_pass_through_each_other() {
    for speed in [50.0, 28.0, 1000.0, 1e6] {
        let setup = format!(
            "for side = -1, 1, 2 do ball({{ radius = 0.1, x = side, vx = -side * {speed} }}) end"
        );
        let (report, x) = (play(&setup, 2), 0.1 + speed / 30.0 - 0.9);
        assert_column(&report, "x", &[-x, x]);
        assert_column(&report, "vx", &[-speed, speed]);
    }
}

#[test]
fn the_joint_of_two_walls_is_no_different_from_the_rest() {
    for offset in [0.0, 1e-12, -1e-9, 1e-6, -2e-5, 1e-3] {
        let setup = format!(
            "wall(-9, 0, 0, 0) wall(0, 0, 9, 0) ball({{ x = {offset} - 1.5, y = 2.5, vx = 3, vy = -4 }})"
        );
        let report = play(&setup, 60);
        assert_column(&report, "vx", &[3.0]);
        assert_column(&report, "vy", &[4.0]);
        assert_eq!(report["hits"], 1);
    }
}

#[test]
fn a_response_may_remove_either_body_or_spawn_one() {
    let acts =
        [("body:remove()", 2, 1), ("other:remove()", 2, 1), ("world.spawn({ y = 9 })", 4, 2)];
    for (act, bodies, hits) in acts {
        let response = format!("return {{ react = function(self, body, other) {act} end }}");
        let setup = "ball({ vx = 600, responses = { 'act' } }) ball({ x = 2 }) ball({ x = 4 })";
        let setup = if act.starts_with("body") {
            setup.replace("x = 4", "x = -4")
        } else {
            setup.to_owned()
        };
        let report = scene(&setup, &[("responses/act.lua", &response)]).run(5);
        assert_eq!(
            (column(&report, "x").len(), report["hits"].as_u64()),
            (bodies, Some(hits)),
            "{act}"
        );
    }
}
