//! A rectangle of a picture, with smaller copies of itself for when it is drawn small. They are made
//! from the rectangle alone, so nothing of its neighbours on the sheet can show.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use glam::DVec2;

use super::picture::Picture;
use super::pixel::Point;

/// Some texels, in the picture that holds them.
#[derive(Clone)]
pub(super) struct Level {
    picture: Arc<Picture>,
    corner: Point,
    pub size: Point,
    /// Every texel whose centre is nearer than this to the centre of them all is opaque.
    pub opaque_radius: f64,
}

pub(super) struct Part {
    /// The part itself, then as many halvings as have been needed.
    levels: Vec<Level>,
    pub is_opaque: bool,
    /// Whether all its corners are transparent, as those of a tile seldom are.
    pub is_rounded: bool,
}

impl Level {
    fn new(picture: Arc<Picture>, corner: Point, size: Point) -> Self {
        let mut level = Self { picture, corner, size, opaque_radius: 0.0 };
        let centre = size.as_dvec2() / 2.0;
        let mut least_square = centre.min_element().powi(2);
        for y in 0..size.y {
            for (x, _) in (0..).zip(level.row(y)).filter(|(_, texel)| **texel >> 24 != 0xff) {
                let square = centre.distance_squared(Point::new(x, y).as_dvec2() + 0.5);
                least_square = least_square.min(square);
            }
        }
        level.opaque_radius = least_square.sqrt();
        level
    }

    #[inline(always)]
    pub fn texels(&self) -> &[u32] {
        &self.picture.texels
    }

    /// From a texel to the one below it.
    #[inline(always)]
    pub fn stride(&self) -> i32 {
        self.picture.size.x
    }

    /// Where the texel `at` is among [`Self::texels`].
    #[inline(always)]
    pub fn index(&self, at: Point) -> usize {
        ((self.corner.y + at.y) * self.stride() + self.corner.x + at.x) as usize
    }

    fn row(&self, y: i32) -> &[u32] {
        &self.texels()[self.index(Point::new(0, y))..][..self.size.x as usize]
    }

    /// Each texel is the mean of the area that it stands for.
    fn halved(&self) -> Self {
        let size = Point::new((self.size.x + 1) / 2, (self.size.y + 1) / 2);
        let (across, down) = (shares(self.size.x, size.x), shares(self.size.y, size.y));
        let total = self.size.x as u64 * self.size.y as u64;
        let mean = |rows: &[(i32, u64)], columns: &[(i32, u64)]| {
            let mut sums = [total / 2; 4];
            for &(y, height) in rows {
                let row = self.row(y);
                for &(x, width) in columns {
                    for (sum, channel) in sums.iter_mut().zip(row[x as usize].to_le_bytes()) {
                        *sum += u64::from(channel) * width * height;
                    }
                }
            }
            u32::from_le_bytes(sums.map(|sum| (sum / total) as u8))
        };
        let texels = down.iter().flat_map(|rows| across.iter().map(|columns| mean(rows, columns)));
        Self::new(Arc::new(Picture::new(size, texels)), Point::ZERO, size)
    }
}

/// For each of `few` texels, those of `many` that it overlaps, with weights that add up to `many`.
fn shares(many: i32, few: i32) -> Vec<Vec<(i32, u64)>> {
    let overlaps = |new: i32| {
        let (start, end) = (new * many, (new + 1) * many);
        let weight = |old: i32| (end.min((old + 1) * few) - start.max(old * few)) as u64;
        (start / few..=(end - 1) / few).map(|old| (old, weight(old))).collect()
    };
    (0..few).map(overlaps).collect()
}

impl Part {
    /// `rect` must lie inside the picture.
    pub fn new(picture: Arc<Picture>, rect: [u32; 4]) -> Self {
        let [x, y, width, height] = rect.map(|length| length as i32);
        let level = Level::new(picture, Point::new(x, y), Point::new(width, height));
        let is_opaque = (0..height).all(|y| level.row(y).iter().all(|texel| texel >> 24 == 0xff));
        let ends = |y: i32| [level.row(y)[0], level.row(y)[width as usize - 1]];
        let is_rounded = [ends(0), ends(height - 1)] == [[0; 2]; 2];
        Self { levels: vec![level], is_opaque, is_rounded }
    }

    #[inline]
    pub fn size(&self) -> Point {
        self.levels[0].size
    }

    #[inline]
    pub fn whole(&self) -> Level {
        self.levels[0].clone()
    }

    /// Its colour as a whole, as a texel.
    pub fn mean(&mut self) -> u32 {
        self.level_for(DVec2::ONE).row(0)[0]
    }

    /// The level whose texels are nearest to a pixel in size, when the part takes this many pixels.
    #[inline]
    pub fn level_for(&mut self, pixels: DVec2) -> Level {
        let mut depth = 0;
        loop {
            let level = &self.levels[depth];
            let is_fine = (level.size.as_dvec2() / pixels).max_element() > SQRT_2;
            if !is_fine || level.size == Point::new(1, 1) {
                return level.clone();
            }
            depth += 1;
            if depth == self.levels.len() {
                self.levels.push(level.halved());
            }
        }
    }
}
