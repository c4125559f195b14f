//! The ground: a grain that scrolls with the camera, in two tones that give the eye a scale.

use glam::DVec2;

use super::Canvas;
use super::camera::{Projection, flip};
use super::outline::Outline;
use super::palette::{ASPHALT, BLACK, FLOOR, GRASS, WHITE};
use super::pixel::{self, OPAQUE, Point};
use crate::draw::Color;

/// The side of a tile of grain, in pixels.
const TILE: usize = 256;
/// The side of a blotch within a tile, in pixels.
const BLOTCH: usize = 32;
/// What is added to a pixel of the second tone. The floor and the grass have room for it.
const SECOND_TONE: u32 = 0x03_0404;
/// The least side of a floor's square, in logical pixels.
const SMALLEST_SQUARE: f64 = 56.0;
/// Mown stripes are this many road widths wide, and vanish below this many logical pixels.
const STRIPE: (f64, f64) = (1.4, 24.0);
/// How far a stripe moves left for each step down.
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
    tile: Tile,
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
        self.tile.prepare(color, grain);

        let pattern = Pattern::new(surface, view, canvas);
        let scroll = Point::round(self.scroll);
        canvas.each_row(canvas.clip, |row, at| {
            let mut lift = pattern.row(at);
            self.tile.lay(row, at + scroll, |piece, grain| {
                for ((pixel, grain), lift) in piece.iter_mut().zip(grain).zip(lift) {
                    *pixel = grain.wrapping_add(*lift);
                }
                lift = &lift[piece.len()..];
            });
        });
    }

    /// Fills an outline with asphalt.
    pub fn pave(&mut self, canvas: &mut Canvas, build: impl FnOnce(&mut Outline)) {
        self.asphalt.prepare(ASPHALT, self.grain(ASPHALT_GRAIN));
        let (scroll, plain) = (Point::round(self.scroll), pixel::pack(ASPHALT));
        canvas.shade(
            build,
            |block, _, coverage| pixel::blend_block(block, plain, coverage),
            |run, at, coverage| match coverage {
                OPAQUE => self.asphalt.lay(run, at + scroll, <[u32]>::copy_from_slice),
                _ => pixel::blend_run(run, plain, coverage),
            },
        );
    }

    fn grain(&self, grain: (f64, f64)) -> (f64, f64) {
        if self.smooth { (0.0, 0.0) } else { grain }
    }
}

/// Stripes or squares fixed to the world, as what to add to each pixel. Lengths are in pixels.
struct Pattern {
    /// The top row, and the same with its tones swapped. Every other row is a slice of these.
    rows: [Vec<u32>; 2],
    /// Where the world's origin is, and the height of a square.
    top: f64,
    height: f64,
    slant: f64,
}

impl Pattern {
    fn new(surface: Surface, view: &Projection, canvas: &Canvas) -> Self {
        let (metres, slant) = match surface {
            Surface::Floor => (Some(round_up(SMALLEST_SQUARE / view.scale)), 0.0),
            Surface::Grass { road_width } => (
                Some(STRIPE.0 * road_width).filter(|width| width * view.scale > STRIPE.1),
                STRIPE_SLANT,
            ),
            Surface::Plain(_) => (None, 0.0),
        };
        let origin = view.screen(DVec2::ZERO) * canvas.scale();
        let width = metres.map(|metres| metres * view.scale * canvas.scale());
        let length = canvas.width() + (f64::from(canvas.height()) * slant) as u32;
        let is_light = |x: u32| {
            width.is_some_and(|width| is_odd((f64::from(x) - origin.x - origin.y * slant) / width))
        };
        let lifts: Vec<u32> =
            (0..length).map(|x| if is_light(x) { SECOND_TONE } else { 0 }).collect();
        let swapped = lifts.iter().map(|lift| SECOND_TONE - lift).collect();
        let height = width.filter(|_| slant == 0.0).unwrap_or(f64::INFINITY);
        Self { rows: [lifts, swapped], top: origin.y, height, slant }
    }

    fn row(&self, at: Point) -> &[u32] {
        let y = f64::from(at.y);
        &self.rows[usize::from(is_odd((y - self.top) / self.height))]
            [at.x as usize + (y * self.slant) as usize..]
    }
}

/// Whether the whole number below `number` is odd.
fn is_odd(number: f64) -> bool {
    (number as i64 % 2 != 0) != (number < 0.0)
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

    /// Calls `lay` with each piece of `run`, and the grain that belongs there.
    #[inline]
    fn lay(&self, mut run: &mut [u32], at: Point, mut lay: impl FnMut(&mut [u32], &[u32])) {
        let row = &self.pixels[at.y as usize % TILE * TILE..][..TILE];
        let mut source = &row[at.x as usize % TILE..];
        while !run.is_empty() {
            let (piece, rest) = run.split_at_mut(source.len().min(run.len()));
            lay(piece, &source[..piece.len()]);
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
