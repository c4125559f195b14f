//! Measuring and drawing text.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Canvas;
use super::font::Mask;
use super::fonts::{Fonts, Spacing};
use super::pixel::{self, OPAQUE, Point};
use crate::decoded::Reservation;
use crate::draw::{Align, Color, TextStyle};
use crate::message::Fault;
use crate::source::Sources;

/// The distance between lines, in text sizes.
const LINE_HEIGHT: f64 = 1.35;
/// How far the baseline lies below the middle of a capital letter, in text sizes.
const BASELINE: f64 = 0.365;
/// Larger text is drawn at this many pixels.
const LARGEST: f64 = 600.0;
/// Sizes are rounded to this fraction of a pixel, so that growing text reuses its glyphs.
const SIZE_STEP: f64 = 0.5;
/// The cache is emptied when its glyphs hold this many pixels.
const CACHE_PIXELS: usize = 8 << 20;
/// Making a glyph costs about as much as painting it this many times.
const RASTER_COST: usize = 8;

/// A font at one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Face {
    font: u8,
    steps: u16,
}

impl Face {
    fn new(style: TextStyle, scale: f64) -> Self {
        let font = if style.mono { 2 } else { u8::from(style.bold) };
        let pixels = (f64::from(style.size) * scale).clamp(1.0, LARGEST);
        Self { font, steps: (pixels / SIZE_STEP).round() as u16 }
    }

    fn pixels(self) -> f64 {
        f64::from(self.steps) * SIZE_STEP
    }
}

/// Each letter of `line` as it is shown, after the one before it.
fn pairs(line: &str) -> impl Iterator<Item = (Option<char>, char)> {
    let mut before = None;
    line.chars().map(move |letter| {
        let letter = if letter.is_control() { ' ' } else { letter };
        (before.replace(letter), letter)
    })
}

#[derive(Default)]
pub(super) struct Glyphs {
    cache: FxHashMap<(Face, char), (Arc<Mask>, Reservation)>,
    pixels: usize,
    fonts: Fonts,
}

impl Glyphs {
    fn spacing(&self, face: Face, before: Option<char>, letter: char) -> Spacing {
        self.fonts.spacing(face.font, before, letter)
    }

    fn width(&self, face: Face, line: &str) -> f64 {
        let spacings = pairs(line).map(|(before, letter)| self.spacing(face, before, letter));
        spacings.map(|room| room.kerning + room.advance).sum::<f64>() * face.pixels()
    }

    fn clear(&mut self) {
        self.cache.clear();
        self.pixels = 0;
    }
}

impl Canvas {
    /// Writes in the fonts among `sources` from now on. Gives what is wrong with any that are new.
    pub(super) fn use_fonts(&mut self, sources: &Sources) -> Vec<Fault> {
        self.glyphs.fonts.update(sources).inspect(|_| self.glyphs.clear()).unwrap_or_default()
    }

    /// Writes `text`, one line for each of its lines; `at.y` is the middle of the first.
    pub fn text(&mut self, at: DVec2, text: &str, style: TextStyle, color: Color) {
        let face = Face::new(style, self.scale());
        let mut pen = at * self.scale() + DVec2::Y * face.pixels() * BASELINE;
        let rows = f64::from(self.clip.min.y)..f64::from(self.clip.max.y) + face.pixels() * 2.0;
        for line in text.lines() {
            if rows.contains(&(pen.y + face.pixels())) {
                let indent = match style.align {
                    Align::Left => 0.0,
                    Align::Center => self.glyphs.width(face, line) / 2.0,
                    Align::Right => self.glyphs.width(face, line),
                };
                self.write_line(pen - DVec2::X * indent, line, face, color);
            }
            pen.y += face.pixels() * LINE_HEIGHT;
        }
    }

    /// The width of one line of text, in logical pixels.
    pub fn text_width(&self, line: &str, style: TextStyle) -> f64 {
        self.glyphs.width(Face::new(style, self.scale()), line) / self.scale()
    }

    fn write_line(&mut self, mut pen: DVec2, line: &str, face: Face, color: Color) {
        let (over, opacity) = (pixel::pack(color), pixel::opacity(color.a));
        for (before, letter) in pairs(line) {
            if pen.x >= f64::from(self.clip.max.x) || !self.spend(1) {
                return;
            }
            let Spacing { kerning, advance } = self.glyphs.spacing(face, before, letter);
            let place = pen + DVec2::X * kerning * face.pixels();
            pen.x = place.x + advance * face.pixels();
            if place.x + face.pixels() * 2.0 < f64::from(self.clip.min.x) {
                continue;
            }
            let glyph = self.glyph(face, letter);
            let corner = Point::round(place) + glyph.offset;
            self.each_row(self.clip.within(corner, corner + glyph.size), |row, at| {
                let start = (at.y - corner.y) * glyph.size.x + at.x - corner.x;
                for (pixel, &coverage) in row.iter_mut().zip(&glyph.coverage[start as usize..]) {
                    *pixel =
                        pixel::blend(*pixel, over, pixel::opacity(coverage) * opacity / OPAQUE);
                }
            });
        }
    }

    fn glyph(&mut self, face: Face, letter: char) -> Arc<Mask> {
        if let Some((glyph, _)) = self.glyphs.cache.get(&(face, letter)) {
            return Arc::clone(glyph);
        }
        let glyph = Arc::new(self.glyphs.fonts.mask(face.font, letter, face.pixels()));
        let weight = glyph.coverage.len() + size_of::<Mask>();
        self.spend((weight * RASTER_COST) as u64);
        if self.glyphs.pixels > CACHE_PIXELS {
            self.glyphs.clear();
        }
        // With no room to keep it, it is drawn all the same.
        if let Ok(room) = Reservation::new(weight) {
            self.glyphs.pixels += weight;
            self.glyphs.cache.insert((face, letter), (Arc::clone(&glyph), room));
        }
        glyph
    }
}
