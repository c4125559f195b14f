//! Seeded random numbers and bodies.

use std::f64::consts::TAU;

use glam::DVec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lab::{ball, block, polygon};
use crate::physics::{Body, heading};

#[derive(Clone)]
pub struct Random {
    seed: u64,
    drawn: u64,
}

/// Runs a test for so many seeds, or `CAROM_SEEDS` times as many, and names the one that fails.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Random)) {
    let factor = std::env::var("CAROM_SEEDS").map_or(1, |text| text.parse().unwrap());
    (0..count * factor).for_each(|seed| test(&mut Random { seed, drawn: 0 }));
}

impl Drop for Random {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("with seed {}", self.seed);
        }
    }
}

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.drawn += 1;
        let bits = xxh3_64_with_seed(&self.drawn.to_le_bytes(), self.seed);
        low + (high - low) * (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    /// As likely in each power of ten as in any other.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        libm::exp(self.between(libm::log(low), libm::log(high)))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn point(&mut self, half: f64) -> DVec2 {
        DVec2::new(self.between(-half, half), self.between(-half, half))
    }

    pub fn direction(&mut self) -> DVec2 {
        heading(self.between(0.0, TAU))
    }

    pub fn block(&mut self, at: DVec2) -> Body {
        block(self.scale(0.2, 3.0), self.scale(0.2, 2.0), at.x, at.y)
            .turned(self.between(0.0, TAU), 0.0)
    }

    pub fn body(&mut self, at: DVec2) -> Body {
        match self.below(3) {
            0 => self.block(at),
            1 => self.polygon(at),
            _ => ball(self.scale(0.1, 1.2), at.x, at.y),
        }
    }

    /// A capsule, or points on an ellipse that may be rounded.
    pub fn polygon(&mut self, at: DVec2) -> Body {
        let (count, size) =
            (self.pick(&[2, 3, 3, 5, 16]), DVec2::new(self.scale(0.3, 1.5), self.scale(0.3, 1.0)));
        let rounding = if count == 2 { self.scale(0.1, 0.5) } else { self.pick(&[0.0, 0.0, 0.2]) };
        let corner =
            |i| heading(TAU * (f64::from(i) + self.between(0.0, 0.4)) / f64::from(count)) * size;
        let points: Vec<DVec2> = (0..count).map(corner).collect();
        polygon(&points, rounding, at.x, at.y).turned(self.between(0.0, TAU), 0.0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
