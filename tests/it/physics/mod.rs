//! Cases with textbook answers, played through the real scripts and swept around their numbers.

mod boxes;
mod cases;
mod flight;
mod impacts;
mod scenes;

use serde_json::Value;

use crate::support::{Scratch, assert_near, number};

/// Short names for building scenes, in Lua.
const PRELUDE: &str = "local function ball(spec) \
    spec.radius, spec.mass = spec.radius or 0.5, spec.mass or 1 return world.spawn(spec) end \
    local function wall(x1, y1, x2, y2) world.add_wall({ x1 = x1, y1 = y1, x2 = x2, y2 = y2 }) end ";

fn scene(setup: &str, files: &[(&str, &str)]) -> Scratch {
    Scratch::scene(&format!("{PRELUDE}{setup}"), files)
}

/// The report after so many ticks of a scene.
#[track_caller]
fn play(setup: &str, ticks: u64) -> Value {
    scene(setup, &[]).run(ticks)
}

/// One number from each body, in creation order.
fn column(report: &Value, key: &str) -> Vec<f64> {
    report["bodies"].as_array().unwrap().iter().map(|body| number(&body[key])).collect()
}

#[track_caller]
fn assert_column(report: &Value, key: &str, want: &[f64]) {
    let got = column(report, key);
    assert_eq!(got.len(), want.len());
    got.iter().zip(want).for_each(|(got, want)| assert_near(*got, *want));
}

/// The deepest overlap of any two balls.
fn overlap(report: &Value) -> f64 {
    let [x, y, radius] = ["x", "y", "radius"].map(|key| column(report, key));
    let pairs = (0..x.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| radius[a] + radius[b] - (x[a] - x[b]).hypot(y[a] - y[b])).fold(0.0, f64::max)
}
