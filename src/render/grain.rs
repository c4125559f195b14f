//! The speckle of the ground.

use glam::DVec2;

use super::palette::{BLACK, WHITE};
use super::pixel::{self, Point};
use crate::draw::Color;

/// The side of a tile of grain, in pixels.
pub(super) const TILE: usize = 256;
/// The side of a blotch within a tile, in pixels.
const BLOTCH: usize = 32;

/// A square of grain that repeats without a seam.
#[derive(Default)]
pub(super) struct Tile {
    recipe: Option<(Color, (f64, f64))>,
    pixels: Vec<u32>,
}

impl Tile {
    pub fn prepare(&mut self, color: Color, grain: (f64, f64)) {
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
    pub fn lay(&self, mut run: &mut [u32], at: Point, mut lay: impl FnMut(&mut [u32], &[u32])) {
        let row = &self.pixels[at.y as usize % TILE * TILE..][..TILE];
        let mut source = &row[at.x as usize % TILE..];
        while !run.is_empty() {
            let (piece, rest) = run.split_at_mut(source.len().min(run.len()));
            lay(piece, &source[..piece.len()]);
            (run, source) = (rest, row);
        }
    }

    /// Fills `run` with the grain along a line, from `start` and by `step` for each pixel.
    pub fn lay_turned(&self, run: &mut [u32], start: DVec2, step: DVec2) {
        for (pixel, [x, y]) in run.iter_mut().zip(cells_along(start, step)) {
            *pixel = self.pixels[y % TILE * TILE + x % TILE];
        }
    }
}

/// The unit squares met by stepping along a line. Their numbers wrap round at 65,536.
pub(super) fn cells_along(start: DVec2, step: DVec2) -> impl Iterator<Item = [usize; 2]> {
    const WRAP: f64 = 65536.0;
    let fixed = |at: DVec2| at.to_array().map(|part| (part.rem_euclid(WRAP) * WRAP) as u64 as u32);
    let [across, down] = fixed(step);
    let next = move |&[x, y]: &[u32; 2]| Some([x.wrapping_add(across), y.wrapping_add(down)]);
    std::iter::successors(Some(fixed(start)), next).map(|at| at.map(|part| (part >> 16) as usize))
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
