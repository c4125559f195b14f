//! `carom import`: a circuit from a map's line or a log of positions.

use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::files::{write_atomic, writing};
use crate::source::Content;
use crate::table::parse_number;
use crate::track::{self, Imported};
use crate::watch::Format;
use serde_json::json;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// In metres.
const WIDTHS: RangeInclusive<f64> = 0.05..=1000.0;

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A GeoJSON line, a GPX file, or a table with columns x and y, or longitude and latitude
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The road's width from edge to edge, in metres
    #[arg(long, value_name = "W", value_parser = parse_width, allow_negative_numbers = true)]
    width: f64,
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

pub fn import(args: &ImportArgs) -> Outcome {
    let (file, out, width) = (args.file.display(), args.out.display().to_string(), args.width);
    overwrite::refuse([args.file.as_path()], [&args.out])?;
    let text = match Format::Track.read(&args.file) {
        Ok(Content::Text(text)) => text,
        Ok(Content::Unreadable(why)) => return Err(format!("{file}: {why}").into()),
        Ok(Content::Bytes(_)) => return Err(format!("{file}: this is not a text file").into()),
        Err(error) => return Err(format!("cannot read {file}: {error}").into()),
    };
    let Imported { csv, points, length, laps, warnings } =
        track::import(&text, width).map_err(|error| match error.line {
            Some(line) => format!("{file}:{line}: {error}"),
            None => format!("{file}: {error}"),
        })?;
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
