//! Where the bodies of a layout are at chosen ticks, by Carom and by Box2D.

use crate::accuracy;
use crate::box2d;
use crate::layout::{GRAVITY, Laws, Layout, State, list};
use crate::workload::DEAD;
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

/// What Carom builds. `scene` is the arguments of `carom run`.
pub fn layout_of(carom: &str, scene: &str, laws: Laws) -> Result<Layout, Box<dyn Error>> {
    let (arguments, describe) = (format!("run {scene} --json --ticks 1 --mod"), "benches/describe");
    let report = json_of(Command::new(carom).args(arguments.split(' ')).arg(describe))?;
    Ok(Layout::read(&report["data"]["layout"], laws))
}

/// The states at each of `ticks`, which rise.
pub fn by_carom(
    carom: &str,
    scene: &str,
    ticks: &[u32],
) -> Result<Vec<Vec<State>>, Box<dyn Error>> {
    let at = |ticks: &u32| -> Result<Vec<State>, Box<dyn Error>> {
        let arguments = format!("run {scene} --json --ticks {ticks}");
        let report = json_of(Command::new(carom).args(arguments.split(' ')))?;
        Ok(list(&report["bodies"]).map(State::read).collect())
    };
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
        let scene = format!(
            "stacks --set stacks.layout=chain --set stacks.size={links} --set stacks.link={length} --set stacks.weight={weight}"
        );
        let layout = layout_of(carom, &scene, DEAD)?;
        let runs = [by_carom(carom, &scene, ticks)?, by_box2d(&layout, ticks)];
        Ok::<_, Box<dyn Error>>((layout, runs))
    };
    println!("\n| joints | Carom | Box2D |\n|---|--:|--:|");
    let ticks: Vec<u32> = (6..=600).step_by(6).collect();
    for weight in [1.0, 100.0, 1000.0] {
        let (layout, runs) = both(20, 0.5, weight, &ticks)?;
        let greatest = |run: Vec<Vec<State>>| {
            run.iter().map(|states| accuracy::gap(&layout, states) / 0.5).fold(0.0, f64::max)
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
