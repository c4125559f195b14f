//! Finding the pieces of a circuit that lie near a place.

use super::TrackError;
use crate::geometry::{Bounds, BoundsTree};

/// Neighbours that a piece of road may have on average. Real circuits have under fifty; the limit
/// keeps the work linear for a scribble in which everything overlaps everything.
const NEIGHBOURS_EACH: usize = 200;
/// Lets a short circuit be as tangled as it likes.
const NEIGHBOURS_FREE: usize = 2_000_000;

/// One pass of area searches over a circuit, with a limit on their total size.
pub struct Search<'a> {
    tree: &'a BoundsTree,
    found: Vec<usize>,
    allowance: usize,
}

impl<'a> Search<'a> {
    pub fn new(tree: &'a BoundsTree, pieces: usize) -> Self {
        Self { tree, found: Vec::new(), allowance: NEIGHBOURS_FREE + NEIGHBOURS_EACH * pieces }
    }

    /// The pieces whose boxes touch `area`, in order.
    pub fn touching(&mut self, area: Bounds) -> Result<&[usize], TrackError> {
        self.found.clear();
        self.tree.search(area, |piece| self.found.push(piece));
        self.allowance = self.allowance.checked_sub(self.found.len()).ok_or_else(|| {
            TrackError::whole(
                "the road lies on top of itself too often to be a circuit; check that the file \
                 holds one lap, in order, with positions and widths all in metres",
            )
        })?;
        Ok(&self.found)
    }
}
