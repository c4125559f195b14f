//! Making a circuit file from someone else's line: a map's GeoJSON, a GPX file, or a log of positions.
//!
//! A line is read as points in metres, cleaned of noise, cut to one lap, smoothed and resampled.
//! Lengths are reckoned in road widths, so that a model circuit is treated like its original.

mod earth;
mod geojson;
mod gpx;
mod lap;
pub(super) mod line;
mod log;
mod pieces;
#[cfg(test)]
mod tests;

use super::file::is_gpx;
use super::{MAX_POINTS, Track, TrackError, open_by};
use glam::DVec2;

/// The spacing of the points that are worked on, and of those that are written, in road widths.
const FINE: f64 = 1.0 / 8.0;
const WRITTEN: f64 = 1.0 / 3.0;
/// No lap is shorter than this many road widths.
const SHORTEST_LAP: f64 = 4.0;
/// A line whose ends are further apart than this share of its length goes round nothing.
const WIDEST_GAP: f64 = 0.9;
/// Noise of more than this many road widths is taken to be the shape of the road.
const MOST_NOISE: f64 = 1.0 / 4.0;
/// Points within this many times the noise of their mean are at one place.
const MERGING: f64 = 5.0;
/// The smoothing reaches over this many road widths, or this many times the noise if that is more,
/// but never over more than this share of the lap.
const SMOOTHING: f64 = 0.5;
const SMOOTHING_OF_NOISE: f64 = 10.0;
const MOST_SMOOTHING: f64 = 1.0 / 40.0;

pub struct Imported {
    /// The text of the circuit's file.
    pub csv: String,
    pub points: usize,
    /// Of a lap, as a race will measure it.
    pub length: f64,
    pub width: f64,
    /// How many whole laps the line held, or 1.
    pub laps: usize,
    /// What was guessed, left out or made up.
    pub warnings: Vec<String>,
}

impl Imported {
    pub fn of(csv: String, laps: usize, warnings: Vec<String>) -> Result<Self, TrackError> {
        let track = Track::parse("", &csv).map_err(|error| TrackError::whole(error.message))?;
        let points = csv.lines().filter(|line| !line.starts_with('#')).count();
        Ok(Self { csv, points, length: track.length(), width: track.width(), laps, warnings })
    }
}

/// The circuit along the line in `text`, with a road of `width` metres.
pub fn import(text: &str, width: f64) -> Result<Imported, TrackError> {
    let mut warnings = Vec::new();
    let mut points = if text.trim_start().starts_with('{') {
        geojson::read(text, width, &mut warnings)?
    } else if text.trim_start().starts_with('<') && (is_gpx(text) || text.contains("</")) {
        line::without_spikes(gpx::read(text, width, &mut warnings)?, width)
    } else {
        line::without_spikes(log::read(text, &mut warnings)?, width)
    };
    points.dedup();
    let noise = line::noise(&points, width).min(MOST_NOISE * width);
    // Between points that are far apart, smoothing would take corners for noise.
    let is_sparse = line::is_sparse(&points, width);
    let points = line::merged(&points, (MERGING * noise).max(FINE * width));
    check_shape(&points, width)?;

    let step = (FINE * width).max(line::length(&points) / (4 * MAX_POINTS) as f64);
    let (mut lap, laps) = lap::one_of(&line::resampled(&points, step), step, width);
    if laps.is_none()
        && let Some(gap) = open_by(&points, width)
    {
        if gap > WIDEST_GAP * line::length(&points) {
            let why = format!("this line goes round nothing: its ends are {gap:.1} m apart");
            return Err(TrackError::whole(why));
        }
        warnings.push(super::open_warning(gap));
    }
    lap.push(lap[0]);
    let length = line::length(&lap);
    if length > WRITTEN * width * MAX_POINTS as f64 {
        let why = format!("a lap of {length:.0} m is too long for a road {width} m wide");
        return Err(TrackError::whole(why));
    }
    let of_noise = if is_sparse { 0.0 } else { SMOOTHING_OF_NOISE * noise };
    let reach = (SMOOTHING * width).max(of_noise).min(MOST_SMOOTHING * length);
    let mut lap = line::smoothed(&lap, reach, step.min(reach));
    lap.push(lap[0]);
    let mut lap = line::resampled(&lap, (WRITTEN * width).min(MOST_SMOOTHING * length));
    lap.pop();

    Imported::of(csv_of(&lap, width), laps.unwrap_or(1), warnings)
}

fn check_shape(points: &[DVec2], width: f64) -> Result<(), TrackError> {
    let length = line::length(points);
    let why = if length < SHORTEST_LAP * width {
        format!(
            "a line of {length:.1} m is too short for a road {width} m wide; positions must be in \
             metres, or in degrees under the headings longitude and latitude"
        )
    } else if line::is_straight(points, width / 2.0) {
        "this line goes round nothing: it is straight; are these the right two columns?".to_owned()
    } else {
        return Ok(());
    };
    Err(TrackError::whole(why))
}

fn csv_of(lap: &[DVec2], width: f64) -> String {
    // Adding zero turns -0 into 0.
    let rounded = |metres: f64| (metres * 1e4).round() / 1e4 + 0.0;
    let half = width / 2.0;
    let rows = lap.iter().map(|p| format!("{},{},{half},{half}\n", rounded(p.x), rounded(p.y)));
    format!("# {}\n{}", super::file::COLUMNS.join(","), rows.collect::<String>())
}
