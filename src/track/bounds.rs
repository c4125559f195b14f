//! Finding the pieces of a circuit that lie near a place.

use glam::DVec2;

use super::TrackError;

/// Neighbours that a piece of road may have on average. Real circuits have under fifty; the limit
/// keeps the work linear for a scribble in which everything overlaps everything.
const NEIGHBOURS_EACH: usize = 200;
/// Lets a short circuit be as tangled as it likes.
const NEIGHBOURS_FREE: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.with(Self { min: p, max: p }))
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    fn distance_squared(self, point: DVec2) -> f64 {
        (self.min - point).max(point - self.max).max(DVec2::ZERO).length_squared()
    }
}

/// A binary tree of boxes. Pieces that follow each other on the lap are close on the ground, so
/// pairing them in order gives a good tree with no sorting.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundsTree {
    /// Node `n` has the children `2n` and `2n + 1`; the second half holds the leaves.
    nodes: Vec<Bounds>,
}

impl BoundsTree {
    pub fn new(pieces: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let leaves = pieces.len().next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; leaves];
        nodes.extend(pieces);
        nodes.resize(2 * leaves, Bounds::EMPTY);
        for node in (1..leaves).rev() {
            nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
        }
        Self { nodes }
    }

    /// The piece with the least `distance_squared`, which must not be less than that to its box.
    pub fn nearest(&self, point: DVec2, distance_squared: impl Fn(usize) -> f64) -> usize {
        let mut best = (f64::INFINITY, 0);
        self.improve(1, point, &distance_squared, &mut best);
        best.1
    }

    fn improve(
        &self,
        node: usize,
        point: DVec2,
        measure: &impl Fn(usize) -> f64,
        best: &mut (f64, usize),
    ) {
        if let Some(piece) = self.piece(node) {
            let measured = measure(piece);
            if measured < best.0 {
                *best = (measured, piece);
            }
            return;
        }
        let mut children =
            [2 * node, 2 * node + 1].map(|n| (self.nodes[n].distance_squared(point), n));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (at_least, child) in children {
            if at_least < best.0 {
                self.improve(child, point, measure, best);
            }
        }
    }

    /// Calls `visit`, in order, for each piece whose box touches `area`.
    pub fn each_touching(&self, area: Bounds, visit: &mut impl FnMut(usize)) {
        self.descend(1, area, visit);
    }

    fn descend(&self, node: usize, area: Bounds, visit: &mut impl FnMut(usize)) {
        if !self.nodes[node].touches(area) {
            return;
        }
        if let Some(piece) = self.piece(node) {
            visit(piece);
        } else {
            self.descend(2 * node, area, visit);
            self.descend(2 * node + 1, area, visit);
        }
    }

    fn piece(&self, node: usize) -> Option<usize> {
        node.checked_sub(self.nodes.len() / 2)
    }
}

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
        self.tree.each_touching(area, &mut |piece| self.found.push(piece));
        self.allowance = self.allowance.checked_sub(self.found.len()).ok_or_else(|| {
            TrackError::whole(
                "the road lies on top of itself too often to be a circuit; check that the file \
                 holds one lap, in order, with positions and widths all in metres",
            )
        })?;
        Ok(&self.found)
    }
}
