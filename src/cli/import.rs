//! `carom import`: a circuit from a map's line or a log of positions.

use super::args::StartArgs;
use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::files::{write_atomic, writing};
use crate::source::Content;
use crate::table::parse_number;
use crate::track::{self, Imported, TrackError, ros};
use crate::watch::Format;
use serde_json::json;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// In metres.
const WIDTHS: RangeInclusive<f64> = 0.05..=1000.0;

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A GeoJSON line, a GPX file, a ROS map's .yaml, or a table of positions
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The road's width from edge to edge, in metres; a ROS map has its own
    #[arg(long, value_name = "W", value_parser = parse_width, allow_negative_numbers = true)]
    width: Option<f64>,
    #[command(flatten)]
    start: StartArgs,
    /// The circuit file to write
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_width(text: &str) -> Result<f64, String> {
    let width = parse_number(text).filter(|width| WIDTHS.contains(width));
    width.ok_or_else(|| format!("it must be from {} to {} metres", WIDTHS.start(), WIDTHS.end()))
}

fn read(args: &ImportArgs) -> Result<Imported, TrackError> {
    let refusal = |message: String| TrackError { line: None, message };
    let width = match (args.width, ros::is_map(&args.file)) {
        (None, true) => {
            let csv = ros::read(&args.file, args.start.pose()).map_err(refusal)?;
            return Imported::of(csv, 1, Vec::new());
        }
        (Some(_), true) => {
            return Err(refusal("a map has its own widths; leave out --width".into()));
        }
        (None, false) => return Err(refusal("a line needs the road's --width".into())),
        (Some(width), false) => width,
    };
    match Format::Track.read(&args.file) {
        Ok(Content::Text(text)) => track::import(&text, width),
        Ok(Content::Unreadable(why)) => Err(refusal(why)),
        Ok(Content::Bytes(_)) => Err(refusal("this is not a text file".into())),
        Err(error) => Err(refusal(format!("cannot read it: {error}"))),
    }
}

pub fn import(args: &ImportArgs) -> Outcome {
    let (file, out) = (args.file.display(), args.out.display().to_string());
    overwrite::refuse([args.file.as_path()], [&args.out])?;
    let Imported { csv, points, length, width, laps, warnings } =
        read(args).map_err(|error| match error.line {
            Some(line) => format!("{file}:{line}: {error}"),
            None => format!("{file}: {error}"),
        })?;
    let width = args.width.unwrap_or((width * 100.0).round() / 100.0);
    warnings.iter().for_each(|warning| output::note(&format_args!("warning: {file}: {warning}")));
    writing(&args.out, write_atomic(&args.out, csv.as_bytes()))?;

    if args.json {
        output::json(&json!({
            "out": out, "length": length, "width": width, "points": points, "laps": laps,
            "warnings": warnings,
        }));
    } else {
        let chosen = if laps > 1 { format!(", from one of {laps} laps") } else { String::new() };
        output::line(&format_args!("wrote {out}: {length:.1} m long, {width} m wide{chosen}"));
    }
    Ok(Verdict::Good)
}
