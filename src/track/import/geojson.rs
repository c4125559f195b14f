//! The line in a GeoJSON file (RFC 7946).

use super::earth;
use super::pieces::Pieces;
use crate::text::shorten;
use crate::track::TrackError;
use glam::DVec2;
use serde_json::Value;

/// The bytes of a bad position that a message repeats.
const QUOTED: usize = 60;

/// The longest line that the file's pieces join up to make, in metres from its first position.
pub fn read(text: &str, width: f64, warnings: &mut Vec<String>) -> Result<Vec<DVec2>, TrackError> {
    let json: Value = serde_json::from_str(text).map_err(|error| {
        TrackError::at(error.line().max(1) as u32, format!("this is not JSON: {error}"))
    })?;
    let mut pieces = Pieces::default();
    pieces.gather(&json).map_err(TrackError::whole)?;
    pieces.longest(width, "a LineString, MultiLineString or Polygon", warnings)
}

impl Pieces {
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
