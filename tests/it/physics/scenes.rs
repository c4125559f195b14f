//! The gas and the heap, at length.

use serde_json::Value;

use super::{column, overlap, play};
use crate::support::{Scratch, assert_near, number};

fn run(scene: &str, ticks: u64, values: &[&str]) -> Value {
    let ticks = ticks.to_string();
    let mut args = vec!["run", scene, "--json", "--ticks", &ticks];
    args.extend(values.iter().flat_map(|value| ["--set", value]));
    Scratch::new(&[]).carom(&args).json(0)
}

#[test]
fn a_gas_of_a_thousand_keeps_its_energy_for_ten_minutes() {
    let report = run("gas", 36_000, &["gas.count=1000"]);
    let mass: f64 = (0..1000).map(|i| f64::from(1 + i % 3)).sum();
    assert_near(number(&report["energy"]), 0.5 * mass * 25.0);
    let inside = |place: f64| (0.5 - 1e-6..=63.5 + 1e-6).contains(&place);
    assert!(column(&report, "x").into_iter().chain(column(&report, "y")).all(inside));
    assert!(overlap(&report) < 1e-6);
    assert!(number(&report["hits"]) > 1e6 && report["fallbacks"] == 0);
}

#[test]
fn every_kind_of_gas_keeps_its_energy() {
    let layouts = ["mixed", "sparse", "walled", "resting"].map(|name| format!("gas.layout={name}"));
    for value in layouts.iter().map(String::as_str).chain(["gas.hull=box", "gas.speed=300"]) {
        let [start, end] = [1, 240].map(|ticks| run("gas", ticks, &["gas.count=200", value]));
        assert_near(number(&end["energy"]), number(&start["energy"]));
        assert_eq!(end["fallbacks"], 0, "{value}");
    }
}

#[test]
fn a_heap_of_two_thousand_comes_to_rest() {
    let report = run("heap", 3600, &[]);
    let speeds =
        column(&report, "vx").into_iter().zip(column(&report, "vy")).map(|(x, y)| x.hypot(y));
    assert!(speeds.sum::<f64>() / 2000.0 < 0.01);
    assert!(overlap(&report) < 0.02 * 0.5);
}

#[test]
fn named_bodies_created_in_another_order_end_with_the_same_bits() {
    let by_name = |stride: u32| {
        let setup = format!(
            "world.add_field('gravity') world.add_field('swirl') require('lib/lattice').enclose(20, 20)
             world.add_pad({{ script = 'jump', x = 10, y = 10, radius = 2 }})
             for n = 0, 99 do
               local i = n * {stride} % 100
               local spec = i % 4 == 0 and {{ length = 1.2, width = 0.8, height = 1 }} or {{}}
               spec.name, spec.responses = 'b' .. i, {{ {{ 'bounce', restitution = 1 - i % 3 / 8, friction = 0.1 }} }}
               require('lib/lattice').spawn(spec, i, {{ x = i % 10 * 2, y = i // 10 * 2, size = 2 }}, 5)
             end"
        );
        let mut bodies = play(&setup, 600)["bodies"].as_array().unwrap().clone();
        bodies.iter_mut().for_each(|body| body["id"] = Value::Null);
        bodies.sort_by_key(|body| body["name"].to_string());
        bodies
    };
    assert_eq!(by_name(1), by_name(37));
    assert_eq!(by_name(1), by_name(99));
}

#[test]
fn the_machines_run_through_their_cycle_with_no_body_halted() {
    let ran = Scratch::new(&[]).typed("run machines --ticks 1000");
    assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "{ran:?}");
}
