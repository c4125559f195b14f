//! A buffer of pixels, and the anti-aliased shapes that can be drawn on it.

use glam::DVec2;

use super::VIEW_SIZE;
use super::blit::{Blit, Pose, Queue};
use super::outline::Outline;
use super::part::Part;
use super::pixel::{self, Area, BLOCK, Block, OPAQUE, Point};
use super::raster::{Piece, Raster};
use super::text::Glyphs;
use crate::draw::Color;
use crate::geometry::Bounds;

/// The last block of an outline can reach this many pixels past the end of a row.
const SPARE: usize = 2 * BLOCK;
/// A pixel on an edge costs about as much as this many inside a shape.
const EDGE_COST: u64 = 16;
/// The length of an arrow's head, in widths of its shaft and then in logical pixels more.
const ARROW_HEAD: (f64, f64) = (2.5, 4.0);

/// A picture. Positions and sizes are in logical pixels from the top left, and may lie outside it.
pub struct Canvas {
    /// With `SPARE` more at the end.
    pixels: Vec<u32>,
    size: Point,
    /// Pixels to a logical pixel.
    scale: f64,
    pub(super) clip: Area,
    /// How many more pixels may be painted; see [`Canvas::with_overdraw_limit`].
    allowance: u64,
    /// Sprites that have yet to be painted. All other painting flushes them first.
    queue: Queue,
    /// While [`Canvas::would_be_covered`] runs: the areas of the sprites that it has been given.
    covered: Option<Vec<Area>>,
    raster: Raster,
    pub(super) glyphs: Glyphs,
}

impl Canvas {
    /// A black canvas with one pixel to a logical pixel.
    pub fn new(width: u32, height: u32) -> Self {
        let mut canvas = Self {
            pixels: Vec::new(),
            size: Point::ZERO,
            scale: 1.0,
            clip: Area { min: Point::ZERO, max: Point::ZERO },
            allowance: u64::MAX,
            queue: Queue::default(),
            covered: None,
            raster: Raster::default(),
            glyphs: Glyphs::default(),
        };
        canvas.resize(width, height, 1.0);
        canvas
    }

    /// Sets the size in pixels, and how many of them make a logical pixel.
    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.size = Point::new(width.max(1) as i32, height.max(1) as i32);
        self.scale = scale;
        self.clip = Area { min: Point::ZERO, max: self.size };
        self.pixels.resize(self.clip.width() * self.clip.height() + SPARE, 0);
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size.x as u32
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size.y as u32
    }

    /// The size in logical pixels.
    pub fn size(&self) -> DVec2 {
        self.size.as_dvec2() / self.scale
    }

    /// The part that can be drawn on; see [`Self::clipped`].
    pub fn open_part(&self) -> Bounds {
        Bounds {
            min: self.clip.min.as_dvec2() / self.scale,
            max: self.clip.max.as_dvec2() / self.scale,
        }
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Rows from the top, each pixel `0x00RRGGBB`.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels[..self.pixels.len() - SPARE]
    }

    /// Puts back what [`Self::pixels`] gave at this size.
    pub fn restore(&mut self, pixels: &[u32]) {
        self.pixels[..pixels.len()].copy_from_slice(pixels);
    }

    pub fn clear(&mut self, color: Color) {
        self.pixels.fill(pixel::pack(color));
    }

    /// Fills the outline that `build` puts together.
    pub fn fill(&mut self, color: Color, build: impl FnOnce(&mut Outline)) {
        let (over, opacity) = (pixel::pack(color), pixel::opacity(color.a));
        self.shade(
            build,
            |block, _, coverage| {
                pixel::blend_block(block, pixel::splat(over), pixel::faded(coverage, opacity))
            },
            |run, _, coverage| pixel::blend_run(run, over, coverage * opacity / OPAQUE),
        );
    }

    pub fn circle(&mut self, centre: DVec2, radius: f64, color: Color) {
        self.fill(color, |outline| outline.disc(centre, radius));
    }

    pub fn ring(&mut self, centre: DVec2, radius: f64, width: f64, color: Color) {
        self.fill(color, |outline| outline.ring(centre, radius, width));
    }

    pub fn rect(&mut self, bounds: Bounds, corner: f64, color: Color) {
        self.fill(color, |outline| outline.rect(bounds, corner));
    }

    /// A rectangle of whole pixels, which is much quicker to paint than one with smooth edges.
    pub fn block(&mut self, bounds: Bounds, color: Color) {
        let (over, opacity) = (pixel::pack(color), pixel::opacity(color.a));
        self.each_row(self.part_of(self.clip, bounds), |row, _| {
            row.iter_mut().for_each(|under| *under = pixel::blend(*under, over, opacity));
        });
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = DVec2>, color: Color) {
        self.fill(color, |outline| outline.polygon(points));
    }

    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, color: Color) {
        self.path([from, to], width, color);
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = DVec2>, width: f64, color: Color) {
        self.fill(color, |outline| outline.stroke(points, width));
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, width: f64, color: Color) {
        let Some(along) = (to - from).try_normalize() else { return };
        let head = (width * ARROW_HEAD.0 + ARROW_HEAD.1).min(from.distance(to));
        let (neck, barb) = (to - along * head, along.perp() * head / 2.0);
        self.fill(color, |outline| {
            outline.stroke([from, neck], width);
            outline.polygon([neck + barb, neck - barb, to]);
        });
    }

    /// Runs `draw` with everything outside `bounds` protected.
    pub fn clipped<T>(&mut self, bounds: Bounds, draw: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.clip;
        self.clip = self.part_of(whole, bounds);
        let result = draw(self);
        self.clip = whole;
        result
    }

    /// The pixels of `area` that lie in `bounds`.
    pub(super) fn part_of(&self, area: Area, bounds: Bounds) -> Area {
        let [min, max] = [bounds.min, bounds.max].map(|at| Point::round(at * self.scale));
        area.within(min, max)
    }

    /// Queues a sprite. Call it only inside [`Self::with_overdraw_limit`], which flushes the queue.
    #[inline]
    pub(super) fn blit(&mut self, part: &mut Part, pose: &Pose) {
        let whole = Area { min: Point::ZERO, max: self.size };
        if let Some(blit) = Blit::new(part, pose, whole, self.clip)
            && self.spend(blit.cost())
        {
            if let Some(covered) = &mut self.covered {
                covered.extend(blit.hidden_area());
                return self.allowance *= u64::from(blit.hidden_area().is_some());
            }
            self.queue.push(blit);
            if self.queue.is_full() {
                self.flush();
            }
        }
    }

    pub(super) fn is_measuring_cover(&self) -> bool {
        self.covered.is_some()
    }

    /// Whether the first sprites of `draw` would hide all that can be drawn on. They are not painted,
    /// and the first one that could be seen through is the last that is looked at.
    pub(super) fn would_be_covered(&mut self, draw: impl FnOnce(&mut Self)) -> bool {
        self.covered = Some(Vec::new());
        self.with_overdraw_limit(2, draw);
        let Some(mut areas) = self.covered.take().filter(|areas| !areas.is_empty()) else {
            return false;
        };
        areas.sort_unstable_by_key(|area| area.min.x);
        let Area { min, max } = self.clip;
        // How far each row is covered, from the left.
        let mut ends = vec![min.x; self.clip.height()];
        for area in areas {
            for end in &mut ends[(area.min.y - min.y) as usize..(area.max.y - min.y) as usize] {
                *end = if *end >= area.min.x { area.max.x.max(*end) } else { *end };
            }
        }
        ends.iter().all(|&end| end >= max.x)
    }

    #[inline]
    fn flush(&mut self) {
        if !self.queue.is_empty() {
            let end = self.pixels.len() - SPARE;
            self.queue.paint(&mut self.pixels[..end], self.size.x as usize);
        }
    }

    /// Runs `draw`, but ignores all it does after it has painted the canvas `times` times over.
    /// A script can ask for a million full-screen shapes, and the window must still answer. A small
    /// canvas is allowed as much as one of the usual size. Says whether all of it was painted.
    pub(super) fn with_overdraw_limit(&mut self, times: u64, draw: impl FnOnce(&mut Self)) -> bool {
        self.allowance = times * (self.pixels.len() as u64).max((VIEW_SIZE.0 * VIEW_SIZE.1).into());
        draw(self);
        self.flush();
        std::mem::replace(&mut self.allowance, u64::MAX) > 0
    }

    /// Takes `pixels` from the allowance, and says whether any was left.
    #[inline]
    pub(super) fn spend(&mut self, pixels: u64) -> bool {
        self.allowance = self.allowance.saturating_sub(pixels);
        self.allowance > 0
    }

    /// Paints the blocks on the edge of an outline, and the runs between them. Each painter is
    /// given pixels, the position of the first, and their coverage; at zero it must change nothing.
    pub(super) fn shade(
        &mut self,
        build: impl FnOnce(&mut Outline),
        mut paint_block: impl FnMut(&mut [u32; BLOCK], Point, Block),
        mut paint_run: impl FnMut(&mut [u32], Point, u32),
    ) {
        self.flush();
        build(&mut Outline { raster: &mut self.raster, clip: self.clip, scale: self.scale });
        if !self.spend(self.raster.cost() * EDGE_COST) {
            return self.raster.discard();
        }
        let (pixels, width, mut painted) = (&mut self.pixels[..], self.size.x as usize, 0);
        self.raster.fill(|at, piece| {
            let rest = &mut pixels[at.y as usize * width + at.x as usize..];
            match piece {
                Piece::Block(coverage) => paint_block(&mut rest.as_chunks_mut().0[0], at, coverage),
                Piece::Run { length, coverage } => {
                    painted += length as u64;
                    paint_run(&mut rest[..length], at, coverage);
                }
            }
        });
        self.spend(painted);
    }

    /// Calls `paint(pixels, position of the first)` for each row of `area`, which is clipped.
    #[inline]
    pub(super) fn each_row(&mut self, area: Area, mut paint: impl FnMut(&mut [u32], Point)) {
        if area.width() == 0 || !self.spend((area.width() * area.height()) as u64) {
            return;
        }
        self.flush();
        for y in area.min.y..area.max.y {
            let start = y as usize * self.size.x as usize + area.min.x as usize;
            paint(&mut self.pixels[start..start + area.width()], Point::new(area.min.x, y));
        }
    }
}
