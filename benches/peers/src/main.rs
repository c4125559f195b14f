//! Runs Carom, Rapier and LÖVE on the same work, each in a process of its own, and prints a table.
//! `benches/run` builds and starts it.

mod rapier;
mod workload;

use serde_json::Value;
use std::error::Error;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use workload::{Kind, Workload};

/// The engines take turns, and the quickest run of each counts. A shared machine has slow spells,
/// so there are at least this many rounds, and more until this long has been spent.
const FEWEST_ROUNDS: usize = 3;
const LEAST_TIME: Duration = Duration::from_secs(40);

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
        let mut engines = engines(work, carom, love)?;
        let mut best = vec![Value::Null; engines.len()];
        let began = Instant::now();
        for _ in (0..).take_while(|&round| round < FEWEST_ROUNDS || began.elapsed() < LEAST_TIME) {
            for ((_, command), best) in engines.iter_mut().zip(&mut best) {
                let figures = measure(command)?;
                if time(&figures) < time(best) {
                    *best = figures;
                }
            }
        }
        for ((engine, _), figures) in engines.iter().zip(&best) {
            print_row(work, engine, figures, time(&best[0]));
        }
    }
    Ok(())
}

/// Carom first.
fn engines(
    work: Workload,
    carom: &str,
    love: &str,
) -> std::io::Result<Vec<(&'static str, Command)>> {
    let command = |program: &std::ffi::OsStr, args: &[&str]| {
        let mut command = Command::new(program);
        command.args(args);
        command
    };
    let mut engines = vec![("Carom", command(carom.as_ref(), &["bench", work.name, "--json"]))];
    if work.rapier {
        engines
            .push(("Rapier", command(std::env::current_exe()?.as_ref(), &["--rapier", work.name])));
    }
    if work.love {
        let args = [
            work.count.to_string(),
            work.ticks.to_string(),
            (work.kind == Kind::Swirl).to_string(),
        ];
        engines.push(("LÖVE", command("love".as_ref(), &[love, &args[0], &args[1], &args[2]])));
    }
    Ok(engines)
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

fn time(figures: &Value) -> f64 {
    figures["ms_per_tick"].as_f64().unwrap_or(f64::INFINITY)
}

fn print_row(work: Workload, engine: &str, figures: &Value, carom_time: f64) {
    let ratio = if engine == "Carom" {
        String::new()
    } else {
        format!("{:.2}×", time(figures) / carom_time)
    };
    let memory = figures["peak_mib"].as_f64().map(|mib| format!("{mib:.0}")).unwrap_or_default();
    // A heap is meant to lose its energy.
    let drift = figures["energy_drift"].as_f64().filter(|_| work.kind != Kind::Heap);
    let drift = drift.map(|drift| format!("{drift:+.1e}")).unwrap_or_default();
    println!("| {} | {engine} | {:.3} | {ratio} | {memory} | {drift} |", work.name, time(figures));
}
