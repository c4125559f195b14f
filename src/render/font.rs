//! One font file. Nothing is unpacked ahead: a glyph is read from the file when it is first wanted.

use std::sync::Arc;

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use glam::DVec2;
use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, OutlineBuilder, Tag};

use super::pixel;

/// A glyph with a side of more than this many text sizes comes from a damaged font.
const LARGEST_GLYPH: f64 = 8.0;
/// Whether a font in colour has outlines too is judged by this many of its letters.
const SAMPLE_LETTERS: usize = 256;
/// No font has more lookups for kerning than this, unless it is damaged.
const MOST_LOOKUPS: usize = 64;

/// How much of each pixel a glyph covers.
#[derive(Default)]
pub(super) struct Mask {
    /// From the pen to the top left.
    pub offset: pixel::Point,
    pub size: pixel::Point,
    pub coverage: Vec<u8>,
}

/// Lengths are in text sizes.
pub(super) struct Font {
    bytes: Arc<[u8]>,
    /// The places in its table `GPOS` of the lookups that kern.
    kerning: Vec<u16>,
}

impl Font {
    /// Of a collection, this takes the first font.
    pub fn new(bytes: Arc<[u8]>) -> Result<Self, String> {
        let face = Face::parse(&bytes, 0).map_err(|why| {
            format!("this is not a TrueType or OpenType font that can be used ({why})")
        })?;
        if !has_outlines(&face) {
            return Err(
                "this font's letters are pictures, as in a colour font, and only outlines \
                can be drawn; use sprites, or a font of one colour such as Noto Emoji"
                    .to_owned(),
            );
        }
        let features = face.tables().gpos.into_iter().flat_map(|table| table.features);
        let kerning = features.filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        let lookups =
            kerning.flat_map(|feature| feature.lookup_indices.into_iter().take(MOST_LOOKUPS));
        let mut kerning: Vec<u16> = lookups.collect();
        kerning.sort_unstable();
        kerning.dedup();
        kerning.truncate(MOST_LOOKUPS);
        Ok(Self { bytes, kerning })
    }

    fn face(&self) -> Face<'_> {
        Face::parse(&self.bytes, 0).expect("these bytes were parsed when the font was made")
    }

    pub fn glyph(&self, letter: char) -> Option<GlyphId> {
        self.face().glyph_index(letter).filter(|&glyph| glyph != GlyphId(0))
    }

    pub fn advance(&self, glyph: GlyphId) -> f64 {
        let face = self.face();
        f64::from(face.glyph_hor_advance(glyph).unwrap_or(0)) / f64::from(face.units_per_em())
    }

    /// What to add to the advance of `left` when `right` follows it.
    pub fn kerning(&self, left: GlyphId, right: GlyphId) -> f64 {
        let face = self.face();
        let tables = face.tables();
        let units: f64 = match tables.gpos.filter(|_| !self.kerning.is_empty()) {
            Some(gpos) => {
                let lookups = self.kerning.iter().filter_map(|&place| gpos.lookups.get(place));
                let adjustments = lookups.filter_map(|lookup| {
                    lookup.subtables.into_iter().find_map(|table| adjustment(&table, left, right))
                });
                adjustments.map(f64::from).sum()
            }
            // Older fonts have a plain list of pairs.
            None => {
                let lists = tables.kern.into_iter().flat_map(|kern| kern.subtables);
                let mut lists = lists.filter(|list| list.horizontal && !list.has_cross_stream);
                lists.find_map(|list| list.glyphs_kerning(left, right)).map_or(0.0, f64::from)
            }
        };
        units / f64::from(face.units_per_em())
    }

    /// The glyph at a text size of so many `pixels`.
    pub fn mask(&self, glyph: GlyphId, pixels: f64) -> Mask {
        let face = self.face();
        let Some(bounds) = face.outline_glyph(glyph, &mut Pen::new(0, 0)) else {
            return Mask::default();
        };
        let scale = DVec2::new(1.0, -1.0) * pixels / f64::from(face.units_per_em());
        let corner = |x: i16, y: i16| DVec2::new(x.into(), y.into()) * scale;
        let top_left = corner(bounds.x_min, bounds.y_max).floor();
        let size = corner(bounds.x_max, bounds.y_min).ceil() - top_left;
        if size.min_element() < 1.0 || size.max_element() > LARGEST_GLYPH * pixels {
            return Mask::default();
        }
        let mut pen = Pen { scale, top_left, size, ..Pen::new(size.x as usize, size.y as usize) };
        face.outline_glyph(glyph, &mut pen);
        let mut coverage = Vec::with_capacity(size.element_product() as usize);
        pen.raster.for_each_pixel(|_, share| coverage.push((share * 255.0).round() as u8));
        Mask { offset: pixel::Point::round(top_left), size: pixel::Point::round(size), coverage }
    }
}

/// A colour font keeps pictures in the place of outlines, though some have both.
fn has_outlines(face: &Face) -> bool {
    let tables = face.tables();
    if tables.glyf.is_none() && tables.cff.is_none() && tables.cff2.is_none() {
        return false;
    }
    let is_there = |name: &&[u8; 4]| face.raw_face().table(Tag::from_bytes(name)).is_some();
    if ![b"COLR", b"CBDT", b"sbix", b"SVG "].iter().any(is_there) {
        return true;
    }
    // Emoji end here.
    let glyphs = ('!'..='\u{1faff}').filter_map(|letter| face.glyph_index(letter));
    let sample: Vec<GlyphId> = glyphs.take(SAMPLE_LETTERS).collect();
    let outlined = sample.iter().filter(|&&glyph| face.glyph_bounding_box(glyph).is_some());
    2 * outlined.count() > sample.len()
}

/// In the font's units, if `table` has this pair.
fn adjustment(table: &PositioningSubtable, left: GlyphId, right: GlyphId) -> Option<i16> {
    let PositioningSubtable::Pair(pairs) = table else { return None };
    let place = pairs.coverage().get(left)?;
    let (of_left, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(place)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => {
            matrix.get((classes.0.get(left), classes.1.get(right)))?
        }
    };
    Some(of_left.x_advance)
}

/// Draws an outline that is given in the font's units.
struct Pen {
    raster: Rasterizer,
    scale: DVec2,
    top_left: DVec2,
    size: DVec2,
    start: Point,
    last: Point,
}

impl Pen {
    fn new(width: usize, height: usize) -> Self {
        let (raster, zero, start) = (Rasterizer::new(width, height), DVec2::ZERO, Point::default());
        Self { raster, scale: zero, top_left: zero, size: zero, start, last: start }
    }

    /// A glyph's bounds are in whole units, so a point can lie just outside them.
    fn place(&self, x: f32, y: f32) -> Point {
        let at = DVec2::new(x.into(), y.into()) * self.scale - self.top_left;
        let at = at.clamp(DVec2::ZERO, self.size);
        point(at.x as f32, at.y as f32)
    }

    /// Moves on to a point, and gives the stretch from the last.
    fn step(&mut self, x: f32, y: f32) -> (Point, Point) {
        let to = self.place(x, y);
        (std::mem::replace(&mut self.last, to), to)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        (_, self.start) = self.step(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (from, to) = self.step(x, y);
        self.raster.draw_line(from, to);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (from, to) = self.step(x, y);
        self.raster.draw_quad(from, self.place(x1, y1), to);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (from, to) = self.step(x, y);
        self.raster.draw_cubic(from, self.place(x1, y1), self.place(x2, y2), to);
    }

    fn close(&mut self) {
        self.raster.draw_line(self.last, self.start);
        self.last = self.start;
    }
}
