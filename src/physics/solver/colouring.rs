//! Sorting pairs into batches in which no two share a movable body, so that each batch can be
//! solved at once. Pairs with immovable things come last, and so are the best satisfied.

use super::SolverBody;
use super::lanes::LANES;

/// The colours for pairs of movable bodies, and as many again for the others. A pair that finds none
/// free gets a batch to itself.
const COLOURS: usize = 16;

/// A pair's sort is its number of points or axes. Pairs of different sorts do not share a batch.
const SORTS: usize = 8;

#[derive(Default)]
pub struct Colouring {
    /// For each pair, its batch and lane.
    pub places: Vec<(u32, u32)>,
    /// For each batch, its sort.
    pub sorts: Vec<u8>,
    /// By body, a bit for each colour that it has.
    colours: Vec<u32>,
}

impl Colouring {
    /// Each pair is given as its bodies and its sort.
    #[inline(always)]
    pub fn find(&mut self, pairs: impl Iterator<Item = ([u32; 2], u8)>, bodies: &[SolverBody]) {
        self.colours.clear();
        self.colours.resize(bodies.len(), 0);
        self.places.clear();
        let mut counts = [0_u32; 2 * COLOURS * SORTS];
        for ([a, b], sort) in pairs {
            let (a, b) = (a as usize, b as usize);
            let is_movable = |body: usize| u32::from(bodies[body].inverse_mass.is_movable());
            let movable = [is_movable(a), is_movable(b)];
            let first = if movable[0] & movable[1] == 1 { 0 } else { COLOURS };
            let taken = (self.colours[a] | self.colours[b]) >> first;
            let colour = first + (taken.trailing_ones() as usize).min(COLOURS - 1);
            self.colours[a] |= movable[0] << colour;
            self.colours[b] |= movable[1] << colour;
            let group = SORTS * colour + usize::from(sort);
            self.places.push((group as u32, counts[group]));
            counts[group] += if colour % COLOURS == COLOURS - 1 { LANES as u32 } else { 1 };
        }
        self.sorts.clear();
        for (group, count) in counts.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            let first = self.sorts.len();
            self.sorts.resize(first + (*count as usize).div_ceil(LANES), (group % SORTS) as u8);
            *count = first as u32;
        }
        for (batch, lane) in &mut self.places {
            (*batch, *lane) =
                (counts[*batch as usize] + *lane / LANES as u32, *lane % LANES as u32);
        }
    }

    #[inline(always)]
    pub fn place(&self, pair: usize) -> (usize, usize) {
        let (batch, lane) = self.places[pair];
        (batch as usize, lane as usize % LANES)
    }
}
