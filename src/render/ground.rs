//! The ground: a grain that scrolls with the camera, in two tones that give the eye a scale.

use glam::DVec2;

use super::Canvas;
use super::camera::{Projection, flip};
use super::outline::Outline;
use super::palette::{ASPHALT, BLACK, FLOOR, GRASS, WHITE};
use super::pixel::{self, OPAQUE, Point};
use crate::world::Color;

/// The side of a tile of grain, in pixels.
const TILE: usize = 256;
/// The side of a blotch within a tile, in pixels.
const BLOTCH: usize = 32;
/// How much lighter the second tone is.
const SECOND_TONE: f64 = 0.018;
/// The least side of a floor's square, in logical pixels.
const SMALLEST_SQUARE: f64 = 56.0;
/// Mown stripes are this many road widths wide, and vanish below this many logical pixels.
const STRIPE: (f64, f64) = (1.4, 24.0);
/// How far a stripe moves right for each step down.
const STRIPE_SLANT: f64 = 0.6;
/// How far grain strays from its colour, out of 255: speckle, then blotches.
const FLOOR_GRAIN: (f64, f64) = (1.5, 0.6);
const GRASS_GRAIN: (f64, f64) = (4.0, 2.5);
const ASPHALT_GRAIN: (f64, f64) = (4.5, 1.5);

/// What lies under everything else.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surface {
    Floor,
    Grass { road_width: f64 },
    Plain(Color),
}

#[derive(Default)]
pub(super) struct Ground {
    /// Leaves out the grain, which a GIF would spend most of its bytes on.
    smooth: bool,
    tones: [Tile; 2],
    asphalt: Tile,
    /// How far the grain has scrolled, in pixels. It is summed from frame to frame, since a
    /// position times a changing scale would race past whenever the camera zoomed.
    scroll: DVec2,
    centre: DVec2,
}

impl Ground {
    pub fn smooth() -> Self {
        Self { smooth: true, ..Self::default() }
    }

    pub fn paint(&mut self, canvas: &mut Canvas, view: &Projection, surface: Surface) {
        let moved = flip(view.centre - self.centre) * view.scale * canvas.scale();
        self.scroll = (self.scroll + moved).rem_euclid(DVec2::splat(TILE as f64));
        self.centre = view.centre;
        let (color, grain) = match surface {
            Surface::Floor => (FLOOR, FLOOR_GRAIN),
            Surface::Grass { .. } => (GRASS, GRASS_GRAIN),
            Surface::Plain(color) => (color, FLOOR_GRAIN),
        };
        let grain = self.grain(grain);
        self.tones[0].prepare(color, grain);
        self.tones[1].prepare(color.mix(WHITE, SECOND_TONE), grain);

        let pattern = Pattern::of(surface, view, canvas.scale());
        let scroll = Point::round(self.scroll);
        canvas.each_row(canvas.clip, |mut row, mut at| {
            let (mut tone, mut end) = pattern.first_run(at);
            while !row.is_empty() {
                let length = ((end - f64::from(at.x)) as usize).clamp(1, row.len());
                let (run, rest) = row.split_at_mut(length);
                self.tones[tone].copy(run, at + scroll);
                (row, tone, end) = (rest, 1 - tone, end + pattern.width);
                at.x += length as i32;
            }
        });
    }

    /// Fills an outline with asphalt.
    pub fn pave(&mut self, canvas: &mut Canvas, build: impl FnOnce(&mut Outline)) {
        self.asphalt.prepare(ASPHALT, self.grain(ASPHALT_GRAIN));
        let scroll = Point::round(self.scroll);
        canvas.shade(build, |run, at, coverage| match coverage {
            OPAQUE => self.asphalt.copy(run, at + scroll),
            _ => pixel::blend_run(run, pixel::pack(ASPHALT), coverage),
        });
    }

    fn grain(&self, grain: (f64, f64)) -> (f64, f64) {
        if self.smooth { (0.0, 0.0) } else { grain }
    }
}

/// Stripes or squares of the two tones, fixed to the world. All lengths are in pixels.
struct Pattern {
    origin: DVec2,
    width: f64,
    height: f64,
    slant: f64,
}

impl Pattern {
    const NONE: Self =
        Self { origin: DVec2::ZERO, width: f32::MAX as f64, height: f64::INFINITY, slant: 0.0 };

    fn of(surface: Surface, view: &Projection, density: f64) -> Self {
        let origin = view.screen(DVec2::ZERO) * density;
        match surface {
            Surface::Floor => {
                let side = round_up(SMALLEST_SQUARE / view.scale) * view.scale * density;
                Self { origin, width: side, height: side, slant: 0.0 }
            }
            Surface::Grass { road_width } if STRIPE.0 * road_width * view.scale > STRIPE.1 => {
                let width = STRIPE.0 * road_width * view.scale * density;
                Self { origin, width, slant: STRIPE_SLANT, ..Self::NONE }
            }
            _ => Self::NONE,
        }
    }

    /// The tone at a pixel, and the column at which it ends.
    fn first_run(&self, at: Point) -> (usize, f64) {
        let from_origin = at.as_dvec2() - self.origin;
        let column = (from_origin.x - from_origin.y * self.slant) / self.width;
        let tone = (column.floor() + (from_origin.y / self.height).floor()) as i64 & 1;
        (tone as usize, f64::from(at.x) + (column.floor() + 1.0 - column) * self.width)
    }
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_up(length: f64) -> f64 {
    let decade = 10_f64.powf(length.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= length).unwrap_or(10.0) * decade
}

/// A square of grain that repeats without a seam.
#[derive(Default)]
struct Tile {
    recipe: Option<(Color, (f64, f64))>,
    pixels: Vec<u32>,
}

impl Tile {
    fn prepare(&mut self, color: Color, grain: (f64, f64)) {
        if self.recipe.replace((color, grain)) == Some((color, grain)) {
            return;
        }
        let shade = |at: usize| {
            let (x, y) = (at % TILE, at / TILE);
            let stray = grain.0 * (2.0 * noise(at as u64) - 1.0) + grain.1 * blotches(x, y);
            let lighter = color.mix(WHITE, stray.max(0.0) / 200.0);
            pixel::pack(lighter.mix(BLACK, (-stray).max(0.0) / 80.0))
        };
        self.pixels = (0..TILE * TILE).map(shade).collect();
    }

    #[inline]
    fn copy(&self, mut run: &mut [u32], at: Point) {
        let row = &self.pixels[at.y as usize % TILE * TILE..][..TILE];
        let mut source = &row[at.x as usize % TILE..];
        while !run.is_empty() {
            let (piece, rest) = run.split_at_mut(source.len().min(run.len()));
            piece.copy_from_slice(&source[..piece.len()]);
            (run, source) = (rest, row);
        }
    }
}

/// Smooth noise from -1 to 1.
fn blotches(x: usize, y: usize) -> f64 {
    let cells = TILE / BLOTCH;
    let corner = |dx: usize, dy: usize| {
        noise(!(((y / BLOTCH + dy) % cells * cells + (x / BLOTCH + dx) % cells) as u64))
    };
    let [across, down] = [x, y].map(|at| (at % BLOTCH) as f64 / BLOTCH as f64);
    let row = |dy| corner(0, dy) * (1.0 - across) + corner(1, dy) * across;
    2.0 * (row(0) * (1.0 - down) + row(1) * down) - 1.0
}

/// A number from 0 to 1 that looks random, and is always the same for the same `seed`.
pub(super) fn noise(seed: u64) -> f64 {
    f64::from(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()) as u32) / f64::from(u32::MAX)
}
