//! Runs Carom, Rapier and LÖVE on the same work, each in a process of its own, and prints a table.
//! `benches/run` builds and starts it.

mod rapier;
mod workload;

use serde_json::Value;
use std::error::Error;
use std::ffi::OsStr;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use workload::{Kind, Workload};

/// A shared machine has slow spells, which a short run can miss and a long one cannot. So each
/// engine's turn is repeated until it has lasted this long, and the mean of all its runs counts.
const TURN: Duration = Duration::from_secs(6);
const ROUNDS: usize = 3;

/// One engine on one workload.
struct Trial {
    engine: &'static str,
    command: Command,
    /// The mean time of a tick in each round, in ms.
    times: Vec<f64>,
    /// What the latest run reported.
    figures: Value,
}

impl Trial {
    fn new(engine: &'static str, program: impl AsRef<OsStr>, args: &[&str]) -> Self {
        let mut command = Command::new(program);
        command.args(args);
        Self { engine, command, times: Vec::new(), figures: Value::Null }
    }

    fn take_turn(&mut self) -> Result<(), Box<dyn Error>> {
        let (began, mut times) = (Instant::now(), Vec::new());
        while began.elapsed() < TURN {
            self.figures = measure(&mut self.command)?;
            times.push(self.figures["ms_per_tick"].as_f64().ok_or("a run gave no time")?);
        }
        self.times.push(mean(&times));
        Ok(())
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match &args[..] {
        [flag, name] if flag == "--rapier" => {
            workload::find(name).map(|work| println!("{}", rapier::run(work))).map_err(Into::into)
        }
        [carom, love, names @ ..] => compare(carom, love, names),
        _ => Err("usage: carom-peers CAROM LOVE_FOLDER [WORKLOAD...]".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare(carom: &str, love: &str, names: &[String]) -> Result<(), Box<dyn Error>> {
    let chosen = names.iter().map(|name| workload::find(name)).collect::<Result<Vec<_>, _>>()?;
    println!("| workload | engine | ms a tick | Carom's speed over it | peak MiB | energy drift |");
    println!("|---|---|--:|--:|--:|--:|");
    for &work in if chosen.is_empty() { &workload::ALL[..] } else { &chosen } {
        let mut trials = trials(work, carom, love)?;
        for _ in 0..ROUNDS {
            trials.iter_mut().try_for_each(Trial::take_turn)?;
        }
        trials.iter().for_each(|trial| print_row(work, trial, &trials[0]));
    }
    Ok(())
}

/// Carom first.
fn trials(work: Workload, carom: &str, love: &str) -> std::io::Result<Vec<Trial>> {
    let mut trials = vec![Trial::new("Carom", carom, &["bench", work.name, "--json"])];
    if work.rapier {
        trials.push(Trial::new("Rapier", std::env::current_exe()?, &["--rapier", work.name]));
    }
    if work.love {
        let (count, ticks) = (work.count.to_string(), work.ticks.to_string());
        let swirl = (work.kind == Kind::Swirl).to_string();
        trials.push(Trial::new("LÖVE", "love", &[love, &count, &ticks, &swirl]));
    }
    Ok(trials)
}

fn measure(command: &mut Command) -> Result<Value, Box<dyn Error>> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    let figures: Value = serde_json::from_slice(&output.stdout)?;
    Ok(figures.pointer("/workloads/0").unwrap_or(&figures).clone())
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn print_row(work: Workload, trial: &Trial, carom: &Trial) {
    let Trial { engine, times, figures, .. } = trial;
    let ratio = if *engine == carom.engine {
        String::new()
    } else {
        let rounds = || times.iter().zip(&carom.times).map(|(theirs, ours)| theirs / ours);
        let (least, most) = (rounds().fold(f64::MAX, f64::min), rounds().fold(0.0, f64::max));
        format!("{:.1}× ({least:.1} to {most:.1})", mean(times) / mean(&carom.times))
    };
    let memory = figures["peak_mib"].as_f64().map(|mib| format!("{mib:.0}")).unwrap_or_default();
    // A heap is meant to lose its energy.
    let drift = figures["energy_drift"].as_f64().filter(|_| work.kind != Kind::Heap);
    let drift = drift.map(|drift| format!("{drift:+.1e}")).unwrap_or_default();
    println!("| {} | {engine} | {:.3} | {ratio} | {memory} | {drift} |", work.name, mean(times));
}
