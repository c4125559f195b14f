//! One PNG, decoded.

use std::io::Cursor;

use super::pixel::Point;
use crate::decoded::{NoRoom, Reservation};
use crate::draw::Color;
use crate::source::{Content, Source};

/// The longest side of a sprite, in pixels.
const LARGEST: u32 = 4096;
/// Transparent texels after the last, since they are read eight at a time.
const SPARE: usize = 8;

/// A PNG whose header has been read.
pub(super) struct Png<'a>(png::Reader<Cursor<&'a [u8]>>);

impl<'a> Png<'a> {
    pub fn open(source: &'a Source) -> Result<Self, String> {
        let Content::Bytes(bytes) = &source.content else {
            return Err(source.text().err().unwrap_or("this is text, not a PNG").to_owned());
        };
        let mut decoder = png::Decoder::new(Cursor::new(&bytes[..]));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        if width.max(height) > LARGEST {
            let limit = format!("the limit is {LARGEST} a side");
            return Err(format!("it is {width} by {height} pixels, and {limit}"));
        }
        Ok(Self(reader))
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.info().size().into()
    }

    /// Room for the picture and its halvings, which add a third.
    pub fn reserve(&self) -> Result<Reservation, NoRoom> {
        let [width, height] = self.size();
        Reservation::new(width as usize * height as usize * size_of::<u32>() * 4 / 3)
    }

    /// Row by row.
    pub fn colors(self) -> Result<impl Iterator<Item = Color> + use<>, String> {
        let mut reader = self.0;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let count = reader.next_frame(&mut samples).map_err(unreadable)?.color_type.samples();
        Ok((0..samples.len() / count).map(move |place| {
            let texel = &samples[place * count..][..count];
            let ([r, g, b], alpha) = match *texel {
                [r, g, b, ref alpha @ ..] => ([r, g, b], alpha.first()),
                _ => ([texel[0]; 3], texel.get(1)),
            };
            Color { r, g, b, a: alpha.copied().unwrap_or(u8::MAX) }
        }))
    }

    /// Pixels of the colour `key` become transparent.
    pub fn decode(self, key: Option<Color>) -> Result<Picture, String> {
        let [width, height] = self.size();
        let texel = |color| if key == Some(color) { 0 } else { color.premultiplied() };
        Ok(Picture::new(Point::new(width as i32, height as i32), self.colors()?.map(texel)))
    }
}

fn unreadable(error: png::DecodingError) -> String {
    format!("this is not a readable PNG: {error}")
}

pub(super) struct Picture {
    pub size: Point,
    /// Row by row, as [`Color::premultiplied`] gives them.
    pub texels: Vec<u32>,
}

impl Picture {
    pub fn new(size: Point, given: impl Iterator<Item = u32>) -> Self {
        let mut texels = Vec::with_capacity((size.x * size.y) as usize + SPARE);
        texels.extend(given.chain([0; SPARE]));
        Self { size, texels }
    }
}
