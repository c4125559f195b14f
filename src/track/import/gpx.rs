//! The line in a GPX file, as receivers, phones and route planners write.

use super::earth;
use super::pieces::Pieces;
use crate::table::parse_number;
use crate::track::TrackError;
use glam::DVec2;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// The longest line that the file's tracks and routes join up to make, in metres from its first
/// position. The segments of a track are one line, since a pause in recording starts another.
pub fn read(text: &str, width: f64, warnings: &mut Vec<String>) -> Result<Vec<DVec2>, TrackError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let error = |byte: u64, why: &str| {
        let line_ends = text.bytes().take(byte as usize).filter(|&byte| byte == b'\n').count();
        TrackError::at(line_ends as u32 + 1, why)
    };
    let (mut pieces, mut line, mut is_gpx) = (Pieces::default(), Vec::new(), false);
    loop {
        let at = reader.buffer_position();
        match reader.read_event().map_err(|why| error(at, &format!("this is not XML: {why}")))? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                b"gpx" => is_gpx = true,
                _ if !is_gpx => return Err(error(at, "this is XML but not GPX; export it as GPX")),
                b"trkpt" | b"rtept" => line.extend(place(&tag).map_err(|why| error(at, why))?),
                b"wpt" => pieces.points.extend(place(&tag).map_err(|why| error(at, why))?),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                b"trk" | b"rte" if line.len() > 1 => pieces.lines.push(std::mem::take(&mut line)),
                b"trk" | b"rte" => line.clear(),
                b"gpx" => return pieces.longest(width, "a track or a route", warnings),
                _ => {}
            },
            Event::Eof => return Err(error(at, "the file is cut short: it has no </gpx>")),
            _ => {}
        }
    }
}

/// `None` for the zeros that a receiver writes before it has a fix.
fn place(tag: &BytesStart) -> Result<Option<DVec2>, &'static str> {
    let degrees = |name: &str| {
        let attribute = tag.try_get_attribute(name).ok()??;
        parse_number(str::from_utf8(&attribute.value).ok()?)
    };
    match degrees("lon").zip(degrees("lat")).map(DVec2::from) {
        Some(DVec2::ZERO) => Ok(None),
        Some(place) if earth::is_on_earth(place) => Ok(Some(place)),
        _ => Err("this point does not have a lat and lon in degrees"),
    }
}
