//! Boxes: spin, faces and joints.

use super::{assert_column, column, play, scene};
use crate::support::{assert_near, number};

#[test]
fn a_box_hit_off_centre_spins_and_keeps_energy_and_both_momenta() {
    for (arm, mass) in [(1.0, 3.0), (-1.9, 1.0), (0.01, 750.0), (1.5, 0.2)] {
        let setup = format!(
            "world.spawn({{ length = 4, width = 2, height = 1, mass = {mass} }})
             ball({{ x = {arm}, y = -1.51, vy = 6 }})"
        );
        let report = play(&setup, 1);
        let inertia = mass * (16.0 + 4.0) / 12.0;
        let impulse = 2.0 * 6.0 / (1.0 + 1.0 / mass + arm * arm / inertia);
        assert_column(&report, "vy", &[impulse / mass, 6.0 - impulse]);
        assert_column(&report, "spin", &[impulse * arm / inertia, 0.0]);

        let report = play(&setup, 120);
        let [x, y, vx, vy, spin] = ["x", "y", "vx", "vy", "spin"].map(|key| column(&report, key));
        let orbit = |body: usize| x[body] * vy[body] - y[body] * vx[body];
        assert_near(mass * orbit(0) + inertia * spin[0] + orbit(1), 6.0 * arm);
        assert_near(number(&report["energy"]), 18.0);
        assert_near(number(&report["momentum"][1]), 6.0);
    }
}

#[test]
fn boxes_that_meet_face_to_face_do_not_spin() {
    for (angle, aside) in [(0.0, 0.0), (0.7, 0.0), (0.0, 0.6), (2.1, -0.9_f64)] {
        let setup = format!(
            "local c, s = math.cos({angle}), math.sin({angle})
             world.spawn({{ length = 4, width = 2, height = 1, angle = {angle}, vx = 5 * c, vy = 5 * s }})
             world.spawn({{ length = 4, width = 2, height = 1, angle = {angle}, mass = math.huge,
               x = 5 * c - {aside} * s, y = 5 * s + {aside} * c }})"
        );
        let report = play(&setup, 30);
        assert_column(&report, "vx", &[-5.0 * f64::cos(angle), 0.0]);
        assert_column(&report, "spin", &[0.0, 0.0]);
        assert_eq!(report["hits"], 1);
    }
}

#[test]
fn nothing_catches_on_the_joints_of_a_straight_wall() {
    let hulls = ["radius = 0.5", "length = 2, width = 1, height = 1"];
    for (hull, angle, piece) in
        hulls.into_iter().flat_map(|h| [(h, 0.0, 1.0), (h, 0.6, 0.13), (h, 4.0, 5.0)])
    {
        let setup = format!(
            "local c, s = math.cos({angle}), math.sin({angle})
             for d = -3, 25, {piece} do wall(d * c, d * s, (d + {piece}) * c, (d + {piece}) * s) end
             world.spawn({{ {hull}, angle = {angle}, x = -s / 2, y = c / 2, vx = 10 * c, vy = 10 * s }})"
        );
        let (report, (sin, cos)) = (play(&setup, 120), f64::sin_cos(angle));
        assert_column(&report, "x", &[20.0 * cos - sin / 2.0]);
        assert_column(&report, "y", &[20.0 * sin + cos / 2.0]);
        assert_eq!(report["hits"], 0);
    }
}

#[test]
fn no_corner_of_a_spinning_box_ends_a_tick_beyond_a_wall() {
    let watch = "return { tick = function()
        local box = world.bodies()[1]
        local reach = 2 * math.abs(math.sin(box.angle)) + 0.25 * math.abs(math.cos(box.angle))
        world.data.lowest = math.min(world.data.lowest or 9, box.y - reach)
    end }";
    for (spin, restitution) in [(30, 1.0), (-200, 1.0), (3000, 1.0), (200, 0.3), (377, 0.0)] {
        let setup = format!(
            "world.add_rule('watch') world.add_field({{ 'funnel', y = -99 }}) wall(-1e4, 0, 1e4, 0)
             world.spawn({{ length = 4, width = 0.5, height = 1, y = 1.5, spin = {spin},
               responses = {{ {{ 'bounce', restitution = {restitution} }} }} }})"
        );
        let report = scene(&setup, &[("rules/watch.lua", watch)]).run(300);
        assert!(number(&report["hits"]) > 0.0 && number(&report["data"]["lowest"]) > -2e-9);
    }
}
