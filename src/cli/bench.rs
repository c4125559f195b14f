//! `carom bench`: Carom's own figures.

use super::args::ModArgs;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::watch::FileRole;
use crate::{bench, interrupt};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct BenchArgs {
    /// Which to run, such as gas-10k, heap or draw-grid [default: all]
    #[arg(value_name = "WORKLOAD")]
    names: Vec<String>,
    /// The circuit for the workloads that race
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// Run this many ticks instead of each workload's own number; not for history or reload
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    mods: ModArgs,
}

pub fn bench(args: &BenchArgs) -> Outcome {
    let workloads = bench::choose(&args.names)?;
    let mut layers = args.mods.open()?;
    let track =
        args.track.as_ref().map(|track| layers.resolve(FileRole::Track, track)).transpose()?;

    let mut all = Vec::new();
    for workload in workloads {
        let figures = workload.measure(layers.sources(), track.as_deref(), args.ticks);
        // A figure that Ctrl-C cut short would mislead.
        if interrupt::requested() {
            break;
        }
        let (name, mut figures) = (workload.name, figures?);
        if !args.json {
            output::line(&format_args!("{name}{}", table(&figures, 1)));
        }
        figures["name"] = name.into();
        all.push(figures);
    }
    if args.json {
        output::json(&json!({ "workloads": all }));
    }
    Ok(Verdict::Good)
}

/// A line for each figure, indented by `depth`.
fn table(figures: &Value, depth: usize) -> String {
    const LABEL_WIDTH: usize = 30;
    let row = |(key, value): (&String, &Value)| {
        let label = format!("{}{}", "  ".repeat(depth), key.replace('_', " "));
        match value.as_f64() {
            None => format!("\n{label}{}", table(value, depth + 1)),
            Some(number) if number.fract() == 0.0 => format!("\n{label:LABEL_WIDTH$}{number:>8}"),
            Some(number) if number.abs() < 1e-5 => format!("\n{label:LABEL_WIDTH$}{number:>12.1e}"),
            Some(number) => format!("\n{label:LABEL_WIDTH$}{number:>12.3}"),
        }
    };
    figures.as_object().into_iter().flatten().map(row).collect()
}
