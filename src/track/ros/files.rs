//! The two files of a ROS map: its description, and its picture.

use super::grid::Grid;
use crate::text;
use glam::{DVec2, IVec2};
use serde::Deserialize;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

const DESCRIPTION_BYTES: u64 = 1 << 16;
const PICTURE_BYTES: u64 = 256 << 20;
const MOST_PIXELS: u64 = 1 << 26;
/// ROS saves what it has not seen as this grey, which its newer thresholds would read as free.
const UNSEEN: u8 = 205;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupancy {
    Free,
    Unknown,
    Occupied,
}

pub struct Map {
    pub cells: Grid<Occupancy>,
    /// The side of a cell, in metres.
    pub resolution: f64,
    /// The pose of its bottom left corner.
    pub origin: DVec2,
    pub angle: f64,
}

#[derive(Deserialize)]
struct Description {
    image: PathBuf,
    resolution: f64,
    origin: [f64; 3],
    /// 0 and 1, or false and true.
    #[serde(default)]
    negate: serde_json::Value,
    occupied_thresh: Option<f64>,
    free_thresh: Option<f64>,
    mode: Option<String>,
}

impl Map {
    pub fn read(path: &Path) -> Result<Self, String> {
        let described = text::decode(&read(path, DESCRIPTION_BYTES)?)?;
        let description: Description = serde_yaml_ng::from_str(&described)
            .map_err(|error| format!("this is not the description of a ROS map: {error}"))?;
        let Description { resolution, origin: [x, y, angle], .. } = description;
        if !(1e-4..=100.0).contains(&resolution)
            || !(..1e7).contains(&(x.abs() + y.abs() + angle.abs()))
        {
            return Err("resolution must be from 0.0001 to 100 m, and origin within 1e7".into());
        }
        // A description often names the place where the picture was on the robot.
        let named = path.with_file_name(&description.image);
        let beside = path.with_file_name(description.image.file_name().unwrap_or_default());
        let picture = if named.exists() { named } else { beside };
        let greys = read(&picture, PICTURE_BYTES).and_then(|bytes| greys_of(&bytes));
        let greys = greys.map_err(|why| format!("{}: {why}", picture.display()))?;
        let cells = greys.map(|&grey| description.occupancy(grey));
        Ok(Self { cells, resolution, origin: DVec2::new(x, y), angle })
    }
}

impl Description {
    fn occupancy(&self, grey: u8) -> Occupancy {
        let is_negated = self.negate == 1 || self.negate == true;
        let lightness = if is_negated { u8::MAX - grey } else { grey };
        let chance = match self.mode.as_deref() {
            Some("raw") if grey > 100 => return Occupancy::Unknown,
            Some("raw") => f64::from(grey) / 100.0,
            _ if lightness == UNSEEN => return Occupancy::Unknown,
            _ => 1.0 - f64::from(lightness) / 255.0,
        };
        if chance > self.occupied_thresh.unwrap_or(0.65) {
            Occupancy::Occupied
        } else if chance < self.free_thresh.unwrap_or(0.196) {
            Occupancy::Free
        } else {
            Occupancy::Unknown
        }
    }
}

fn read(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let count = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    match count.map_err(|error| format!("the file cannot be read: {error}"))? as u64 > most {
        true => Err(format!("the file is larger than {} KiB, the limit", most >> 10)),
        false => Ok(bytes),
    }
}

fn greys_of(bytes: &[u8]) -> Result<Grid<u8>, String> {
    let (size, from_the_top) = match bytes {
        [b'P', b'2' | b'5', ..] => pgm(bytes)?,
        _ => png(bytes)
            .map_err(|why| format!("this is not a PGM or a PNG that can be used: {why}"))?,
    };
    let rows = from_the_top.chunks_exact(size.x as usize).take(size.y as usize).rev();
    Grid::of(size, rows.flatten().copied().collect()).ok_or("the picture is cut short".into())
}

fn size_of(width: u32, height: u32) -> Result<IVec2, String> {
    match u64::from(width) * u64::from(height) {
        1..=MOST_PIXELS => Ok(IVec2::new(width as i32, height as i32)),
        _ => {
            Err(format!("it is {width} by {height}, and a map has from 1 to {MOST_PIXELS} pixels"))
        }
    }
}

fn png(bytes: &[u8]) -> Result<(IVec2, Vec<u8>), crate::error::Error> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let size = size_of(reader.info().width, reader.info().height)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let count = reader.next_frame(&mut samples)?.color_type.samples();
    let grey = |pixel: &[u8]| match *pixel {
        [_, 0] | [_, _, _, 0] => UNSEEN,
        [r, g, b, ..] => ((u16::from(r) + u16::from(g) + u16::from(b)) / 3) as u8,
        _ => pixel[0],
    };
    Ok((size, samples.chunks_exact(count).map(grey).collect()))
}

/// Netpbm's grey picture: three numbers, and then the pixels as bytes or as more numbers.
fn pgm(bytes: &[u8]) -> Result<(IVec2, Vec<u8>), String> {
    let mut rest = &bytes[2..];
    let mut number = || {
        rest = rest.trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = rest[rest.iter().position(|&byte| byte == b'\n')?..].trim_ascii_start();
        }
        let digits;
        (digits, rest) = rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count());
        str::from_utf8(digits).ok()?.parse::<u32>().ok()
    };
    let (Some(width), Some(height), Some(white @ 1..=0xffff)) = (number(), number(), number())
    else {
        return Err("this PGM does not start with its width, height and greatest value".into());
    };
    let size = size_of(width, height)?;
    let grey = |value: u32| (value.min(white) * 255 / white) as u8;
    if bytes[1] == b'2' {
        return Ok((size, std::iter::from_fn(number).map(grey).collect()));
    }
    let pixels = rest.get(1..).unwrap_or_default().chunks_exact(if white > 255 { 2 } else { 1 });
    let value = |pixel: &[u8]| pixel.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
    Ok((size, pixels.map(value).map(grey).collect()))
}
