//! Boxes: a car or a crate, as its `look` says or else by its proportions.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::Canvas;
use super::outline::Outline;
use super::palette::{BLACK, GLASS, TYRE, WHITE};
use crate::draw::{Color, Style};

/// Length over width.
const CAR_PROPORTIONS: RangeInclusive<f64> = 1.6..=3.2;
/// In logical pixels: a box shorter than the first is a plain block, and a car has lamps and
/// stripes from the second.
const DETAIL_FROM: (f64, f64) = (9.0, 28.0);

const HEADLAMP: Color = Color::rgb(0xfff6d6);
const TAIL_LAMP: Color = Color::rgb(0x7a1518);
const BRAKE_LAMP: Color = Color::rgb(0xff3b30);

/// The left edge of a part that is symmetric about the car's length, from tail to nose. The hull
/// runs from -1 to 1 on both axes.
type Profile = &'static [(f64, f64)];

const BLOCK: Profile = &[(-1.0, 1.0), (1.0, 1.0)];
const SHELL: Profile = &[
    (-1.0, 0.74),
    (-0.86, 0.93),
    (-0.34, 0.93),
    (-0.2, 0.84),
    (0.26, 0.84),
    (0.4, 0.93),
    (0.78, 0.9),
    (0.94, 0.68),
    (1.0, 0.36),
];
const DECK: Profile = &[(-0.95, 0.62), (-0.8, 0.76), (-0.2, 0.7), (0.72, 0.72), (0.96, 0.34)];
const STRIPE: Profile = &[(-0.95, 0.15), (0.97, 0.15)];
const CABIN: Profile = &[(-0.64, 0.4), (-0.42, 0.64), (0.26, 0.66), (0.38, 0.42), (0.41, 0.0)];
const ROOF: Profile = &[(-0.42, 0.44), (0.06, 0.5), (0.11, 0.26)];
const ROOF_STRIPE: Profile = &[(-0.42, 0.15), (0.11, 0.15)];
const WING: Profile = &[(-0.92, 0.98), (-0.76, 0.98)];
const AXLES: [Profile; 2] = [&[(-0.74, 1.0), (-0.38, 1.0)], &[(0.42, 1.0), (0.76, 1.0)]];
/// The left one of each pair of lamps.
const HEADLAMPS: [(f64, f64); 4] = [(0.8, 0.5), (0.78, 0.82), (0.9, 0.68), (0.95, 0.42)];
const TAIL_LAMPS: [(f64, f64); 4] = [(-1.0, 0.2), (-1.0, 0.76), (-0.91, 0.84), (-0.91, 0.2)];

/// A box as it lies on the screen.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub centre: DVec2,
    /// From the centre to the middle of the front, and of a side.
    pub forward: DVec2,
    pub sideways: DVec2,
    pub style: Option<Style>,
}

impl Slab {
    pub fn paint(self, canvas: &mut Canvas, color: Color, braking: bool) {
        if self.length() < DETAIL_FROM.0 {
            self.part(canvas, BLOCK, color);
        } else if self.is_car() {
            self.paint_car(canvas, color, braking);
        } else {
            self.part(canvas, BLOCK, color.mix(BLACK, 0.3));
            let bevel = 0.22 * self.forward.length().min(self.sideways.length());
            let inset = |half: DVec2| half - half.normalize_or_zero() * bevel;
            let top = Self { forward: inset(self.forward), sideways: inset(self.sideways), ..self };
            top.part(canvas, BLOCK, color);
        }
    }

    pub fn paint_shadow(self, canvas: &mut Canvas, color: Color) {
        self.part(canvas, if self.is_car() { SHELL } else { BLOCK }, color);
    }

    fn paint_car(self, canvas: &mut Canvas, color: Color, braking: bool) {
        let faded = |part: Color| Color { a: color.a, ..part };
        let detailed = self.length() >= DETAIL_FROM.1;
        canvas.fill(faded(TYRE), |outline| AXLES.iter().for_each(|axle| self.trace(outline, axle)));
        if detailed {
            self.part(canvas, SHELL, color.mix(BLACK, 0.25));
            self.part(canvas, DECK, color);
            self.part(canvas, STRIPE, color.mix(WHITE, 0.75));
            self.pair(canvas, HEADLAMPS, faded(HEADLAMP));
        } else {
            self.part(canvas, SHELL, color);
        }
        canvas.fill(faded(GLASS), |outline| {
            [CABIN, WING].iter().for_each(|part| self.trace(outline, part))
        });
        self.part(canvas, ROOF, color.mix(WHITE, 0.12));
        if detailed {
            self.part(canvas, ROOF_STRIPE, color.mix(WHITE, 0.8));
            self.pair(canvas, TAIL_LAMPS, faded(if braking { BRAKE_LAMP } else { TAIL_LAMP }));
        }
    }

    fn length(self) -> f64 {
        2.0 * self.forward.length().max(self.sideways.length())
    }

    fn is_car(self) -> bool {
        let shaped_so =
            || CAR_PROPORTIONS.contains(&(self.forward.length() / self.sideways.length()));
        self.style.map_or_else(shaped_so, |style| style == Style::Car)
    }

    fn point(self, (forward, sideways): (f64, f64), side: f64) -> DVec2 {
        self.centre + self.forward * forward + self.sideways * sideways * side
    }

    fn trace(self, outline: &mut Outline, profile: Profile) {
        let left = profile.iter().map(|&at| self.point(at, 1.0));
        outline.polygon(left.chain(profile.iter().rev().map(|&at| self.point(at, -1.0))));
    }

    fn part(self, canvas: &mut Canvas, profile: Profile, color: Color) {
        canvas.fill(color, |outline| self.trace(outline, profile));
    }

    fn pair(self, canvas: &mut Canvas, corners: [(f64, f64); 4], color: Color) {
        canvas.fill(color, |outline| {
            [1.0, -1.0]
                .into_iter()
                .for_each(|side| outline.polygon(corners.map(|at| self.point(at, side))));
        });
    }
}
