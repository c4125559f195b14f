//! Where the bodies of a layout are at chosen ticks, by Carom and by Box2D.

use crate::accuracy::{self, State};
use crate::box2d;
use crate::layout::{self, GRAVITY, Layout};
use serde_json::Value;
use std::error::Error;
use std::process::Command;

/// What a command prints, which must be JSON.
pub fn json_of(command: &mut Command) -> Result<Value, Box<dyn Error>> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The states at each of `ticks`, which rise. `scene` is the arguments of `carom run`.
pub fn by_carom(
    carom: &str,
    scene: &str,
    layout: &Layout,
    ticks: &[u32],
) -> Result<Vec<Vec<State>>, Box<dyn Error>> {
    let at = |ticks: &u32| -> Result<Vec<State>, Box<dyn Error>> {
        let arguments = format!("run {scene} --json --ticks {ticks}");
        let report = json_of(Command::new(carom).args(arguments.split(' ')))?;
        let state = |body: &Value| {
            let [x, y, angle, vx, vy] =
                ["x", "y", "angle", "vx", "vy"].map(|key| body[key].as_f64().unwrap_or(f64::NAN));
            State { at: [x, y], angle, velocity: [vx, vy] }
        };
        Ok(report["bodies"].as_array().into_iter().flatten().map(state).collect())
    };
    let (start, expected) = (at(&0)?, box2d::World::new(layout).states());
    if start.len() != expected.len() || accuracy::drift(&start, &expected) > 1e-3 {
        return Err(format!("`carom run {scene}` does not build what Box2D is given").into());
    }
    ticks.iter().map(at).collect()
}

pub fn by_box2d(layout: &Layout, ticks: &[u32]) -> Vec<Vec<State>> {
    let (mut world, mut now) = (box2d::World::new(layout), 0);
    let at = |&tick: &u32| {
        (std::mem::replace(&mut now, tick)..tick).for_each(|_| world.tick());
        world.states()
    };
    ticks.iter().map(at).collect()
}

/// Prints how far a chain stretches, and how much of its energy a pendulum keeps.
pub fn print_joints(carom: &str) -> Result<(), Box<dyn Error>> {
    let both = |links: usize, length: f64, weight: f64, ticks: &[u32]| {
        let layout = layout::chain(links, length, weight);
        let scene = format!(
            "stacks --set stacks.layout=chain --set stacks.size={links} --set stacks.link={length} --set stacks.weight={weight}"
        );
        let runs = [by_carom(carom, &scene, &layout, ticks)?, by_box2d(&layout, ticks)];
        Ok::<_, Box<dyn Error>>((layout, runs))
    };
    println!("\n| joints | Carom | Box2D |\n|---|--:|--:|");
    let ticks: Vec<u32> = (6..=600).step_by(6).collect();
    for weight in [1.0, 100.0, 1000.0] {
        let (layout, runs) = both(20, 0.5, weight, &ticks)?;
        let greatest = |run: Vec<Vec<State>>| {
            run.iter().map(|states| accuracy::stretch(&layout, states)).fold(0.0, f64::max)
        };
        let [ours, theirs] = runs.map(greatest).map(|share| 100.0 * share);
        println!(
            "| A chain's greatest stretch, its last ball weighing {weight} | {ours:.4}% | {theirs:.1}% |"
        );
    }
    let (layout, runs) = both(1, 1.0, 1.0, &[3600])?;
    let [ours, theirs] =
        runs.map(|run| 100.0 * (1.0 + accuracy::energy(&layout, &run[0]) / GRAVITY));
    println!("| A pendulum's energy after a minute | {ours:.3}% | {theirs:.3}% |");
    Ok(())
}
