//! Runs Carom, Box2D, Rapier and LÖVE on the same work, each in a process of its own, and prints a table.
//! `benches/run` builds and starts it.

mod accuracy;
mod box2d;
mod layout;
mod rapier;
mod runs;
mod workload;

use serde_json::{Value, json};
use std::error::Error;
use std::ffi::OsStr;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use workload::{Kind, Peer, Workload};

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
    /// The deepest overlap, the drift from rest and the widest gap, as they are shown.
    accuracy: [String; 3],
}

impl Trial {
    fn new(engine: &'static str, program: impl AsRef<OsStr>, args: &[&str]) -> Self {
        let mut command = Command::new(program);
        command.args(args);
        Self {
            engine,
            command,
            times: Vec::new(),
            figures: Value::Null,
            accuracy: Default::default(),
        }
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
        [flag, name, carom] if flag == "--box2d" => {
            time_box2d(name, carom).map(|figures| println!("{figures}"))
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
    let chosen = names.iter().filter(|name| *name != "joints").map(|name| workload::find(name));
    let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
    println!(
        "| workload | engine | ms a tick | Carom's speed over it | peak MiB | energy drift | overlap, mm | drift from rest, mm | gap, mm |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for &work in if names.is_empty() { &workload::ALL[..] } else { &chosen } {
        let mut trials = trials(work, carom, love)?;
        for _ in 0..ROUNDS {
            trials.iter_mut().try_for_each(Trial::take_turn)?;
        }
        if work.peers.first() == Some(&Peer::Box2d) {
            [trials[0].accuracy, trials[1].accuracy] = judge(work, carom)?;
        }
        trials.iter().for_each(|trial| print_row(work, trial, &trials[0]));
    }
    if names.is_empty() || chosen.len() < names.len() { runs::print_joints(carom) } else { Ok(()) }
}

/// Carom first.
fn trials(work: Workload, carom: &str, love: &str) -> std::io::Result<Vec<Trial>> {
    let (own, count, ticks) =
        (std::env::current_exe()?, work.count.to_string(), work.ticks.to_string());
    let peers = work.peers.iter().map(|peer| match peer {
        Peer::Box2d => Trial::new("Box2D", &own, &["--box2d", work.name, carom]),
        Peer::Rapier => Trial::new("Rapier", &own, &["--rapier", work.name]),
        Peer::Love => Trial::new(
            "LÖVE",
            "love",
            &[love, &count, &ticks, &format!("{:?}", work.kind).to_lowercase()],
        ),
    });
    Ok([Trial::new("Carom", carom, &["bench", work.name, "--json"])]
        .into_iter()
        .chain(peers)
        .collect())
}

/// Gives the figures that `carom bench --json` gives.
fn time_box2d(name: &str, carom: &str) -> Result<Value, Box<dyn Error>> {
    let work = workload::find(name)?;
    let layout = runs::layout_of(carom, &work.scene(), work.laws())?;
    // Reading the layout takes memory that is none of Box2D's. This starts the peak afresh.
    _ = std::fs::write("/proc/self/clear_refs", "5");
    let mut world = box2d::World::new(&layout);
    let (before, started) = (accuracy::energy(&layout, &world.states()), Instant::now());
    (0..work.ticks).for_each(|_| world.tick());
    Ok(json!({
        "ms_per_tick": started.elapsed().as_secs_f64() * 1e3 / f64::from(work.ticks),
        "energy_drift": accuracy::energy(&layout, &world.states()) / before - 1.0,
        "peak_mib": peak_mib(),
    }))
}

/// [`Trial::accuracy`] for Carom and for Box2D, from a look every two seconds; or in a small
/// machine, every 20 ticks.
fn judge(work: Workload, carom: &str) -> Result<[[String; 3]; 2], Box<dyn Error>> {
    let layout = runs::layout_of(carom, &work.scene(), work.laws())?;
    let every = if !layout.joints.is_empty() && layout.bodies.len() < 1000 { 20 } else { 120 };
    let ticks = Vec::from_iter((0..=work.ticks).step_by(every as usize));
    let runs = [runs::by_carom(carom, &work.scene(), &ticks)?, runs::by_box2d(&layout, &ticks)];
    let rests_from =
        if let Kind::Stacks { rests_from, .. } = work.kind { rests_from } else { None };
    Ok(runs.map(|looks| {
        let greatest = |of: fn(&_, &[_]) -> f64| {
            looks.iter().map(|states| of(&layout, states)).fold(0.0, f64::max)
        };
        let drift = rests_from
            .map(|tick| accuracy::drift(&looks[(tick / every) as usize], &looks[looks.len() - 1]));
        let gap = (!layout.joints.is_empty()).then(|| greatest(accuracy::gap));
        [
            format!("{:.1}", 1e3 * greatest(accuracy::overlap)),
            drift.map(|drift| format!("{:.1}", 1e3 * drift)).unwrap_or_default(),
            gap.map(|gap| format!("{:.2}", 1e3 * gap)).unwrap_or_default(),
        ]
    }))
}

fn measure(command: &mut Command) -> Result<Value, Box<dyn Error>> {
    let figures = runs::json_of(command)?;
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
        format!("{:.2}× ({least:.2} to {most:.2})", mean(times) / mean(&carom.times))
    };
    let memory = figures["peak_mib"].as_f64().map(|mib| format!("{mib:.0}")).unwrap_or_default();
    // The others are meant to lose their energy.
    let drift = figures["energy_drift"]
        .as_f64()
        .filter(|_| matches!(work.kind, Kind::Gas | Kind::Swirl | Kind::Boxes));
    let drift = drift.map(|drift| format!("{drift:+.1e}")).unwrap_or_default();
    println!(
        "| {} | {engine} | {:.3} | {ratio} | {memory} | {drift} | {} |",
        work.name,
        mean(times),
        trial.accuracy.join(" | ")
    );
}

/// The most memory that this process has held, where Linux says.
fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
