//! Sprites that follow one another are painted together, a band of rows at a time. A band stays in
//! the cache, and other cores can take some.

use std::sync::{Mutex, PoisonError};

use super::Blit;
use super::occlusion::{BAND_ROWS, Rows, find_visible};
use super::rows::{self, Band, Scratch};
use crate::limits::IN_BROWSER;

/// In pixels: less work than this is done before another thread would have woken.
const WORTH_SHARING: u64 = 400_000;
/// More threads than this only wait for the memory.
const MOST_THREADS: usize = 4;
const LONGEST: usize = 1 << 15;

#[derive(Default)]
pub struct Queue {
    blits: Vec<Blit>,
    cost: u64,
    /// For each band, the places of the blits that touch it, and the rows in which each is seen.
    bands: Vec<Vec<(u32, Rows)>>,
    scratch: Scratch,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, blit: Blit) {
        self.cost += blit.cost();
        self.blits.push(blit);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.blits.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.blits.len() >= LONGEST
    }

    /// Paints all that waits on `pixels`, which are whole rows of this `width`.
    pub fn paint(&mut self, pixels: &mut [u32], width: usize) {
        if std::mem::take(&mut self.cost) < WORTH_SHARING {
            let mut band = Band { top: 0, pixels, width };
            for blit in &self.blits {
                rows::paint(blit, &mut band, blit.area.min.y..blit.area.max.y, &mut self.scratch);
            }
        } else {
            self.paint_in_bands(pixels, width);
        }
        self.blits.clear();
    }

    fn paint_in_bands(&mut self, pixels: &mut [u32], width: usize) {
        self.bands.iter_mut().for_each(Vec::clear);
        self.bands.resize_with((pixels.len() / width).div_ceil(BAND_ROWS), Vec::new);
        for (index, Blit { area, .. }) in (0..).zip(&self.blits) {
            let touched = area.min.y as usize / BAND_ROWS..=(area.max.y as usize - 1) / BAND_ROWS;
            self.bands[touched].iter_mut().for_each(|band| band.push((index, Rows::default())));
        }
        let tops = (0..).step_by(BAND_ROWS);
        let waiting =
            Mutex::new(pixels.chunks_mut(BAND_ROWS * width).zip(&mut self.bands).zip(tops));
        let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |scratch: &mut Scratch| {
            while let Some(((pixels, sprites), top)) = take() {
                find_visible(&self.blits, sprites, top, width);
                let mut band = Band { top, pixels, width };
                for (place, visible) in sprites {
                    while let Some(rows) = visible.take_run(top) {
                        rows::paint(&self.blits[*place as usize], &mut band, rows, scratch);
                    }
                }
            }
        };
        if IN_BROWSER {
            return work(&mut self.scratch);
        }
        rayon::in_place_scope(|scope| {
            for _ in 1..rayon::current_num_threads().min(MOST_THREADS) {
                scope.spawn(|_| work(&mut Scratch::default()));
            }
            work(&mut self.scratch);
        });
    }
}
