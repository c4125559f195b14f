//! Vehicles, which stand between a controller and its body, and `world.fan`.

use super::*;
use serde_json::json;

const VEHICLE: &str = "vehicles/v.lua";
const CONTROLLER: &str = "controllers/c.lua";
const DRIVEN: &str =
    "world.spawn({ name = 'car', vehicle = 'v', controller = 'c', grip = 0, top_spin = 0 })";
/// It shows the last command, and gravity, on its gauges.
const LISTENER: &str =
    "return { params = { size = 4 }, move = function(self, body, command, dt, gravity)
    self.heard, self.gravity, self.last = '', gravity, command
    for key, value in pairs(command) do self.heard ..= key .. value end
    return 6, -12, nil, 30 end }";

impl Game {
    fn gauge(&mut self, name: &str) -> Value {
        self.console(&format!("world.data.read = world.find('car'):gauge('{name}')"));
        self.data("read")
    }
}

#[test]
fn a_vehicle_hears_either_kind_of_controller_and_has_no_limits() {
    let (drive, update) =
        ("drive = function() return 0.5, -2 end", "update = function() return 1, nil, nil, 3 end");
    for (hooks, heard) in [
        (drive, "accel-2steer0.5"),
        (update, "spin3vx1"),
        (&format!("{drive}, {update}"), "accel-2steer0.5"),
        (&format!("drive = 7, driver = {{}}, {update}"), "spin3vx1"),
        ("", ""),
    ] {
        let mut game =
            game(DRIVEN, &[(VEHICLE, LISTENER), (CONTROLLER, &format!("return {{ {hooks} }}"))]);
        game.tick();
        game.assert_sound();
        assert_eq!(game.gauge("heard"), heard);
        let (body, dt) = (game.view().world().bodies()[0].clone(), game.dt());
        assert_eq!(body.contributions.controller.to_array(), [6.0 * dt, -12.0 * dt, 0.0]);
        assert_eq!((body.velocity.x, body.spin), (6.0 * dt, 30.0 * dt));
    }
}

#[test]
fn a_vehicle_is_told_the_pull_of_all_fields_and_shows_no_tables() {
    let start = "world.add_field({ 'gravity', strength = 3 }) world.spawn({ name = 'car', vehicle = 'v', fields = 'f' })";
    let mut game =
        game(start, &[(VEHICLE, LISTENER), ("fields/f.lua", &script("at", "return 0, 0, -2"))]);
    assert_eq!(game.gauge("size"), 4);
    game.tick();
    assert!((game.gauge("gravity").as_f64().unwrap() - 5.0).abs() < 1e-12);
    assert_eq!([game.gauge("last"), game.gauge("body")], [json!(null), json!(null)]);
}

#[test]
fn a_vehicle_has_the_rights_of_a_field() {
    for (code, words) in [
        ("a:set({ x = 1 })", "only their own self"),
        ("a.data.x = 1", "only their own self"),
        ("a:gauge('x')", "still moving"),
        ("return 0, 0, 0, 0 / 0", "as turn"),
    ] {
        let mut game = game(DRIVEN, &[(VEHICLE, &script("move", code)), (CONTROLLER, "return {}")]);
        game.tick();
        game.assert_fault(VEHICLE, 2, words);
    }
}

#[test]
fn a_vehicle_keeps_its_state_through_a_snapshot_and_a_reload() {
    let counter = |step| script("move", &format!("self.count = (self.count or 0) + {step}"));
    let mut game = game(DRIVEN, &[(VEHICLE, &counter(1)), (CONTROLLER, "return {}")]);
    game.run(3);
    let snapshot = game.snapshot();
    game.run(5);
    game.restore(&snapshot).unwrap();
    game.save(&[(VEHICLE, &counter(10))]);
    game.tick();
    assert_eq!(game.gauge("count"), 13);
}

#[test]
fn with_no_vehicle_drive_rolls_round_a_circle_within_the_grip() {
    // 0.6 of the length of 5 m is between the axles, so this lock gives a radius of 30 m.
    for (speed, accel, spin) in [(6.0, 0.0, 0.2), (-6.0, 0.0, -0.2), (40.0, 1e6, 12.0 / 40.0)] {
        let start = format!("world.spawn({{ length = 5, vx = {speed}, controller = 'c' }})");
        let driver = script("drive", &format!("return math.atan(0.1), {accel}"));
        let mut game = game(&start, &[(CONTROLLER, &driver)]);
        for _ in 0..120 {
            game.tick();
            let push = game.view().world().bodies()[0].contributions.controller;
            assert!(push.length() <= 12.0 * game.dt() + 1e-12);
        }
        let body = game.view().world().bodies()[0].clone();
        assert!((body.spin / spin - 1.0).abs() < 0.01, "{body:?}");
        assert!((body.velocity.length() / f64::abs(speed) - 1.0).abs() < 0.01, "{body:?}");
    }
}

#[test]
fn a_fan_fills_a_list_that_the_caller_may_write_to() {
    let mut game = game("world.add_wall({ x1 = 2, y1 = -9, x2 = 2, y2 = 9 })", &[]);
    let fan = |options| {
        format!("world.data.seen = world.fan(0, 0, 0, 50, {{ spread = math.pi, {options} }})")
    };
    game.console(&fan("count = 3, into = { 1, 1, 1, 1, 1 }"));
    assert_eq!(game.data("seen"), json!([50, 2, 50]));
    for (options, words) in [
        ("count = 3, into = table.freeze({})", "readonly"),
        ("count = 2.5", "whole number"),
        ("count = 1e6", "up to 100000"),
    ] {
        assert!(game.try_console(&fan(options)).unwrap_err().contains(words), "{options}");
    }
}

#[test]
fn tyres_give_the_same_path_at_60_and_240_ticks_a_second() {
    let slalom = script("drive", "return 0.04 * math.sin(3 * world.time) + 0.01, 0.5");
    for (vehicle, speed) in [("f1tenth", 2.0), ("f1tenth", 7.0), ("car", 25.0)] {
        let start = format!(
            "world.add_field('gravity') world.spawn({{ vehicle = '{vehicle}', controller = 'c', vx = {speed} }})"
        );
        let [coarse, fine] = [60, 240].map(|hz| {
            let mut game =
                Game::new(Setup { hz, ..setup(&start, &[(CONTROLLER, &slalom)]) }).unwrap();
            game.run(5 * hz);
            game.view().world().bodies()[0].position
        });
        assert!(
            fine.y > speed / 2.0 && coarse.distance(fine) < 0.01 * 5.0 * speed,
            "{coarse} {fine}"
        );
    }
}
