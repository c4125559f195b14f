//! A ROS occupancy map as a circuit: its walls follow the free space round the start, and a centre
//! line is found through that.

mod files;
mod grid;
mod lap;
mod road;
#[cfg(test)]
mod tests;
mod walls;

use super::file::COLUMNS;
use super::written_walls;
use crate::physics::{Frame, heading};
use crate::table::parse_number;
use files::Map;
use glam::DVec2;
use road::Road;
use std::fmt::Write;
use std::path::Path;

/// Where a lap starts, and the way that it sets off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Start {
    pub at: DVec2,
    pub angle: f64,
}

impl Start {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.split(',').map(|part| parse_number(part.trim())).collect::<Vec<_>>()[..] {
            [Some(x), Some(y), Some(angle)] => Ok(Self { at: DVec2::new(x, y), angle }),
            _ => Err("write it as x,y,angle in metres and radians, such as 2,-0.5,3.14".into()),
        }
    }
}

pub fn is_map(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
}

/// The text of a circuit's file, for the map that the YAML file at `path` describes.
pub fn read(path: &Path, start: Start) -> Result<String, String> {
    circuit(&Map::read(path)?, start)
}

/// The work is done in cells, from the map's bottom left corner.
fn circuit(map: &Map, start: Start) -> Result<String, String> {
    let frame = Frame::new(map.origin, map.angle);
    let from = frame.to_local(start.at) / map.resolution;
    let road = Road::around(map, from).map_err(|why| {
        let DVec2 { x, y } = start.at;
        format!("the start, at {x}, {y}, {why}; --start x,y,angle gives another")
    })?;
    let line = lap::centre_line(&road, from, heading(start.angle - map.angle))?;

    // Adding zero turns -0 into 0.
    let rounded = |metres: f64| (metres * 1e4).round() / 1e4 + 0.0;
    let in_world = |cell: DVec2| frame.to_world(cell * map.resolution).map(rounded);
    let mut text = format!("# {}\n", COLUMNS.join(","));
    for point in line {
        let DVec2 { x, y } = in_world(point.centre);
        let [right, left] = [point.right, point.left].map(|cells| rounded(cells * map.resolution));
        let _ = writeln!(text, "{x},{y},{right},{left}");
    }
    for outline in walls::outlines(&road.cells) {
        text += &written_walls::line(outline.into_iter().map(in_world));
    }
    Ok(text)
}
