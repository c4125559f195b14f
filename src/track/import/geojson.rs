//! The line in a GeoJSON file (RFC 7946).

use super::{earth, line};
use crate::text::shorten;
use crate::track::TrackError;
use glam::DVec2;
use serde_json::Value;

/// Joining pieces takes the square of their number in time.
const MOST_PIECES: usize = 10_000;
/// Pieces are joined across a gap of a road's width, or of this share of all their lengths.
const WIDEST_JOIN: f64 = 0.02;
/// The bytes of a bad position that a message repeats.
const QUOTED: usize = 60;

/// What a file holds, in degrees.
#[derive(Default)]
struct Shapes {
    lines: Vec<Vec<DVec2>>,
    points: Vec<DVec2>,
}

/// The longest line that the file's pieces join up to make, in metres from its first position.
pub fn read(text: &str, width: f64, warnings: &mut Vec<String>) -> Result<Vec<DVec2>, TrackError> {
    let json: Value = serde_json::from_str(text).map_err(|error| {
        TrackError::at(error.line().max(1) as u32, format!("this is not JSON: {error}"))
    })?;
    let mut shapes = Shapes::default();
    shapes.gather(&json).map_err(TrackError::whole)?;
    let Shapes { mut lines, points } = shapes;
    // Beside a line, points are only markers. By themselves they are a log.
    if lines.is_empty() && points.len() > 2 {
        lines.push(points);
    }
    let Some(first) = lines.first() else {
        let why = "there is no line here; expected a LineString, MultiLineString or Polygon";
        return Err(TrackError::whole(why));
    };
    if lines.len() > MOST_PIECES {
        return Err(TrackError::whole(format!("a file has a limit of {MOST_PIECES} lines")));
    }
    let map = earth::map_around(first[0]);
    lines.iter_mut().flatten().for_each(|place| *place = map(*place));

    let total: f64 = lines.iter().map(|piece| line::length(piece)).sum();
    let mut chains = Vec::new();
    while !lines.is_empty() {
        chains.push(take_chain(&mut lines, width.max(WIDEST_JOIN * total)));
    }
    chains.sort_by(|a, b| line::length(b).total_cmp(&line::length(a)));
    if chains.len() > 1 {
        let others = chains.len() - 1;
        warnings.push(format!("the longest line is used, and {others} more left out"));
    }
    Ok(chains.swap_remove(0))
}

impl Shapes {
    fn gather(&mut self, object: &Value) -> Result<(), String> {
        let coordinates = &object["coordinates"];
        match object["type"].as_str().unwrap_or_default().to_lowercase().as_str() {
            "featurecollection" => items(&object["features"]).try_for_each(|o| self.gather(o)),
            "geometrycollection" => items(&object["geometries"]).try_for_each(|o| self.gather(o)),
            "feature" => self.gather(&object["geometry"]),
            "linestring" => self.add_line(coordinates),
            "multilinestring" => items(coordinates).try_for_each(|line| self.add_line(line)),
            "polygon" => self.add_ring(&coordinates[0]),
            "multipolygon" => items(coordinates).try_for_each(|rings| self.add_ring(&rings[0])),
            "point" => position(coordinates).map(|point| self.points.push(point)),
            "multipoint" => positions(coordinates).map(|points| self.points.extend(points)),
            _ => Ok(()),
        }
    }

    fn add_line(&mut self, line: &Value) -> Result<(), String> {
        self.lines.extend(Some(positions(line)?).filter(|line| line.len() > 1));
        Ok(())
    }

    /// A ring is closed, even if its first position is not repeated.
    fn add_ring(&mut self, ring: &Value) -> Result<(), String> {
        let mut ring = positions(ring)?;
        ring.extend(ring.first().copied());
        self.lines.extend(Some(ring).filter(|ring| ring.len() > 2));
        Ok(())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn positions(list: &Value) -> Result<Vec<DVec2>, String> {
    items(list).map(position).collect()
}

fn position(value: &Value) -> Result<DVec2, String> {
    let place = value[0].as_f64().zip(value[1].as_f64()).map(DVec2::from);
    place.filter(|&place| earth::is_on_earth(place)).ok_or_else(|| {
        let shown = shorten(&value.to_string(), QUOTED).into_owned();
        format!("{shown} is not a longitude and a latitude in degrees; export it in WGS 84")
    })
}

/// Takes the first of `pieces`, with all that join on to it within `reach`, whichever way they
/// run. It keeps that piece's direction, and its start too if the chain closes.
fn take_chain(pieces: &mut Vec<Vec<DVec2>>, reach: f64) -> Vec<DVec2> {
    let mut chain = pieces.remove(0);
    for _forward_then_back in 0..2 {
        while let Some(next) = take_next(pieces, &chain, reach) {
            chain.extend(next);
        }
        chain.reverse();
    }
    chain
}

/// The piece that starts nearest to the end of `chain`, unless the chain's own start is as near.
fn take_next(pieces: &mut Vec<Vec<DVec2>>, chain: &[DVec2], reach: f64) -> Option<Vec<DVec2>> {
    let (start, end) = (chain[0], chain[chain.len() - 1]);
    let gaps = pieces.iter().enumerate().flat_map(|(index, piece)| {
        let (first, last) = (piece[0], piece[piece.len() - 1]);
        let ends = [(first.distance(end), index, false), (last.distance(end), index, true)];
        ends.into_iter().filter(move |_| first != last)
    });
    let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, index, backward) =
        nearest.filter(|&(gap, ..)| gap <= reach && gap < start.distance(end))?;
    let mut piece = pieces.remove(index);
    if backward {
        piece.reverse();
    }
    Some(piece)
}
