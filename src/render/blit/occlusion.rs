//! Occlusion culling: finding the rows of each sprite that later ones do not hide.

use std::ops::Range;

use super::Blit;
use crate::render::pixel::Area;

/// The height of a band: one row for each bit of [`Rows`].
pub const BAND_ROWS: usize = u64::BITS as usize;

/// Some rows of a band, as a bit for each, from the top.
#[derive(Clone, Copy, Default)]
pub struct Rows(u64);

impl Rows {
    /// Those that `area` has in the band that starts at row `top`.
    #[inline(always)]
    fn of(area: Area, top: i32) -> Self {
        let from = |y: i32| u64::MAX.unbounded_shl((y - top).max(0) as u32);
        Self(from(area.min.y) & !from(area.max.y))
    }

    /// Takes out the first run of rows, and gives their numbers in the band that starts at `top`.
    #[inline]
    pub fn take_run(&mut self, top: i32) -> Option<Range<i32>> {
        let start = self.0.trailing_zeros();
        let end = start + self.0.checked_shr(start)?.trailing_ones();
        self.0 &= u64::MAX.unbounded_shl(end);
        Some(top + start as i32..top + end as i32)
    }
}

/// `sprites` are places in `blits`, in the order of painting. Gives each the rows in which it can be
/// seen, of the band that starts at row `top` and has this `width`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn find_visible(blits: &[Blit], sprites: &mut [(u32, Rows)], top: i32, width: usize) {
    // For each column, the rows that nothing has hidden yet.
    let mut open = vec![u64::MAX; width];
    let columns = |area: Area| area.min.x as usize..area.max.x as usize;
    for (place, visible) in sprites.iter_mut().rev() {
        let Blit { area, solid, .. } = blits[*place as usize];
        let any_open = open[columns(area)].iter().fold(0, |all, rows| all | rows);
        *visible = Rows(any_open & Rows::of(area, top).0);
        if visible.0 != 0 {
            let hidden = Rows::of(solid, top).0;
            open[columns(solid)].iter_mut().for_each(|rows| *rows &= !hidden);
        }
    }
}
