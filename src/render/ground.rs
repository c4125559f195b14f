//! The ground: a grain that scrolls with the camera, in two tones that give the eye a scale.

use glam::DVec2;

use super::Canvas;
use super::camera::{Projection, flip};
use super::grain::{TILE, Tile, cells_along};
use super::outline::Outline;
use super::palette::{ASPHALT, FLOOR, GRASS};
use super::pixel::{self, OPAQUE, Point};
use crate::draw::Color;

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

impl Surface {
    /// The width in metres of its squares or stripes, if it has any, and their slant.
    fn pattern(self, view: &Projection) -> (Option<f64>, f64) {
        match self {
            Self::Floor => (Some(round_up(SMALLEST_SQUARE / view.scale)), 0.0),
            Self::Grass { road_width } => (
                Some(STRIPE.0 * road_width).filter(|width| width * view.scale > STRIPE.1),
                STRIPE_SLANT,
            ),
            Self::Plain(_) => (None, 0.0),
        }
    }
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
    turn: Option<Turn>,
}

/// How the ground lies under a camera that is turned.
#[derive(Clone, Copy)]
struct Turn {
    /// The way across the ground of one step to the right on the screen. Both have y downward.
    step: DVec2,
    /// Of the view, in pixels.
    middle: DVec2,
}

impl Turn {
    /// How far a pixel is from the middle of the view, along the ground's own axes.
    fn offset(self, at: Point) -> DVec2 {
        (DVec2::new(f64::from(at.x), f64::from(at.y)) + 0.5 - self.middle).rotate(self.step)
    }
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

        let middle = view.middle() * canvas.scale();
        self.turn = view.is_turned().then(|| Turn { step: flip(view.right), middle });
        if let Some(turn) = self.turn {
            return self.paint_turned(canvas, view, surface, turn);
        }
        let pattern = Pattern::new(surface, view, canvas);
        let scroll = Point::round(self.scroll);
        canvas.each_row(canvas.clip, |row, at| {
            let mut lift = pattern.row(at);
            self.tile.lay(row, at + scroll, |piece, grain| {
                pixel::add(piece, grain, lift);
                lift = &lift[piece.len()..];
            });
        });
    }

    /// Slower than `paint`, since no row is a copy of another.
    fn paint_turned(&self, canvas: &mut Canvas, view: &Projection, surface: Surface, turn: Turn) {
        let (metres, slant) = surface.pattern(view);
        let scale = view.scale * canvas.scale();
        let in_squares = |at: DVec2| {
            let down = if slant == 0.0 { at.y } else { 0.0 };
            metres.map_or(DVec2::ZERO, |side| DVec2::new(at.x + slant * at.y, down) / side)
        };
        canvas.each_row(canvas.clip, |row, at| {
            self.tile.lay_turned(row, turn.offset(at) + turn.middle + self.scroll, turn.step);
            let start = in_squares(flip(view.centre) + turn.offset(at) / scale);
            let squares = cells_along(start, in_squares(turn.step / scale));
            for (pixel, [x, y]) in row.iter_mut().zip(squares) {
                *pixel = pixel.wrapping_add(SECOND_TONE * ((x + y) % 2) as u32);
            }
        });
    }

    /// Fills an outline with asphalt.
    pub fn pave(&mut self, canvas: &mut Canvas, build: impl FnOnce(&mut Outline)) {
        self.asphalt.prepare(ASPHALT, self.grain(ASPHALT_GRAIN));
        let (scroll, plain) = (Point::round(self.scroll), pixel::pack(ASPHALT));
        canvas.shade(
            build,
            |block, _, coverage| pixel::blend_block(block, pixel::splat(plain), coverage),
            |run, at, coverage| match (coverage, self.turn) {
                (OPAQUE, Some(turn)) => {
                    let start = turn.offset(at) + turn.middle + self.scroll;
                    self.asphalt.lay_turned(run, start, turn.step);
                }
                (OPAQUE, None) => self.asphalt.lay(run, at + scroll, <[u32]>::copy_from_slice),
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
        let (metres, slant) = surface.pattern(view);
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
