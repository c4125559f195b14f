//! Height, the ground, pads and drag.

use super::{assert_column, column, play, scene};
use crate::support::{assert_near, number};

const G: f64 = 9.81;

fn dropped(height: f64, restitution: f64) -> String {
    format!(
        "world.add_field('gravity') ball({{ z = {height}, landing = {{ 'bounce', restitution = {restitution} }} }})"
    )
}

/// The top of the first body's present arc.
fn apex(report: &serde_json::Value) -> f64 {
    column(report, "z")[0] + column(report, "vz")[0].powi(2) / (2.0 * G)
}

#[test]
fn an_elastic_ball_returns_to_its_height_on_time_for_a_thousand_bounces() {
    for height in [2.0, 0.013] {
        let period = 2.0 * (2.0 * height / G).sqrt();
        let ticks = (1000.0 * period * 60.0).round();
        let report = play(&dropped(height, 1.0), ticks as u64);
        assert_eq!(report["hits"], 1000);
        assert_near(apex(&report), height);
        let since_apex = -column(&report, "vz")[0] / G;
        assert_near(ticks / 60.0 - since_apex, 1000.0 * period);
    }
}

#[test]
fn a_dull_ball_loses_height_by_the_square_of_its_restitution_and_comes_to_rest() {
    for restitution in [0.8, 0.5, 0.2, 0.95] {
        let setup = dropped(2.0, restitution);
        assert_near(apex(&play(&setup, 42)), 2.0 * restitution * restitution);
        let rest = (4.0 / G).sqrt() * (1.0 + restitution) / (1.0 - restitution);
        let [before, after, later] =
            [0, 1, 100].map(|more| play(&setup, (rest * 60.0) as u64 + more));
        assert!(apex(&before) > 0.0);
        assert_eq!((apex(&after), apex(&later), &later["hits"]), (0.0, 0.0, &after["hits"]));
    }
}

#[test]
fn a_jump_is_the_same_at_any_tick_rate() {
    let timer =
        "return { react = function(self, body, other, hit) world.data.landed = hit.time end }";
    for (hz, speed) in [(30, 5.0), (60, 5.0), (240, 5.0), (7, 5.0), (60, 8.3)] {
        let setup = format!(
            "world.add_field('gravity') ball({{ vx = 3, mass = 7, landing = 'timer' }})
             world.add_pad({{ script = {{ 'jump', speed = {speed} }}, x = 1, y = 0, radius = 0.3 }})"
        );
        let scratch = scene(&setup, &[("responses/timer.lua", timer)]);
        let run = |ticks| scratch.run_with(ticks, &["--hz", &hz.to_string()]).json(0);
        assert_near(apex(&run(hz)), speed * speed / (2.0 * G));
        assert_near(number(&run(2 * hz)["data"]["landed"]), 0.7 / 3.0 + 2.0 * speed / G);
    }
}

#[test]
fn a_fast_ball_enters_and_leaves_a_small_pad_once_each() {
    let log = "local function note(word) return function() world.data.log = world.data.log .. word end end
        return { enter = note('in '), leave = note('out') }";
    for (speed, x) in [(120.0, 3.0), (120.0, 2.05), (120.0, 3.95), (3.0, 0.7), (1e5, 11.0)] {
        let setup = format!(
            "world.data.log = '' ball({{ vx = {speed} }})
             world.add_pad({{ script = 'log', x = {x}, y = 0, radius = 0.05 }})"
        );
        assert_eq!(scene(&setup, &[("pads/log.lua", log)]).run(30)["data"]["log"], "in out");
    }
}

#[test]
fn a_launched_ball_clears_what_is_low_enough() {
    let obstacles = [
        ("ball({ x = 5 })", 0),
        ("world.spawn({ x = 5, length = 1, width = 1, height = 1 })", 0),
        ("world.add_wall({ x1 = 5, y1 = -1, x2 = 5, y2 = 1, height = 1.2 })", 0),
        ("world.add_wall({ x1 = 5, y1 = -1, x2 = 5, y2 = 1, height = 1.3 })", 1),
        ("ball({ x = 5, radius = 0.8 })", 1),
    ];
    for (obstacle, hits) in obstacles {
        let report =
            play(&format!("world.add_field('gravity') ball({{ vx = 10, vz = 5 }}) {obstacle}"), 40);
        assert_eq!(report["hits"], hits, "{obstacle}");
    }
}

#[test]
fn a_ball_rolling_against_a_constant_drag_stops_dead_and_stays() {
    for (vx, vy) in [(2.0, 0.0), (0.3, -1.7), (1e-3, 1e-3)] {
        let setup = format!(
            "ball({{ vx = {vx}, vy = {vy}, fields = {{ {{ 'rolling', deceleration = 1.3 }} }} }})"
        );
        let (stopped, later) = (play(&setup, 100), play(&setup, 200));
        assert_eq!(stopped["energy"], 0.0);
        assert_eq!(stopped["bodies"], later["bodies"]);
    }
}

#[test]
fn bodies_spawned_in_each_other_part_by_the_shortest_way_with_no_speed() {
    let report = play("world.add_field('gravity') ball({ x = 3 }) ball({ x = 3, radius = 1 })", 5);
    let [x, y] = ["x", "y"].map(|key| column(&report, key));
    assert_near((x[0] - x[1]).hypot(y[0] - y[1]), 1.5);
    assert_eq!(report["energy"], 0.0);

    let report = play(
        "world.spawn({ length = 6, width = 4, height = 1, mass = 3 }) ball({ x = 1, y = 0.5 })",
        5,
    );
    assert_column(&report, "x", &[0.0, 1.0]);
    assert_column(&report, "y", &[-2.0 / 4.0, 0.5 + 2.0 * 3.0 / 4.0]);
    assert_column(&report, "z", &[0.0, 0.0]);
    assert_eq!((number(&report["energy"]), number(&report["hits"])), (0.0, 0.0));
}
