//! Walls that a circuit's file gives outright, in comments, in place of those that its widths make.

use super::TrackError;
use glam::DVec2;

const MARK: &str = "# wall (version 1):";

/// The line of a file for one closed wall.
pub fn line(corners: impl Iterator<Item = DVec2>) -> String {
    format!("{MARK}{}\n", corners.map(|at| format!(" {} {}", at.x, at.y)).collect::<String>())
}

/// What follows the mark, if `line` has it. A spreadsheet may have quoted and padded it.
pub fn numbers_in(line: &str) -> Option<&str> {
    line.trim_matches(['"', ',', ';', '\t', ' ']).strip_prefix(MARK)
}

pub fn read(text: &str) -> Result<Vec<[DVec2; 2]>, TrackError> {
    let mut walls = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let Some(written) = numbers_in(line) else { continue };
        let parse = |word: &str| word.parse().ok().filter(|metres: &f64| metres.abs() <= 1e8);
        let numbers: Option<Vec<f64>> = written.split_whitespace().map(parse).collect();
        let Some((corners @ [_, _, _, ..], [])) = numbers.as_deref().map(<[f64]>::as_chunks) else {
            return Err(TrackError::at(number, "a wall is the x and y of three corners or more"));
        };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        walls.extend(sides.filter(|(a, b)| a != b).map(|(a, b)| [*a, *b].map(DVec2::from)));
    }
    if walls.len() > 2 * super::MAX_POINTS {
        return Err(TrackError::whole("a track's walls may have at most a million corners"));
    }
    Ok(walls)
}
