//! A bounding-box tree over things that stand still while it is in use.

use glam::DVec2;

/// The most items in a leaf: testing a few boxes in a row is cheaper than descending to each.
const LEAF: usize = 4;

/// An axis-aligned rectangle of the plane.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn around(centre: DVec2, radius: f64) -> Self {
        Bounds { min: centre - radius, max: centre + radius }
    }

    pub fn spanning(a: DVec2, b: DVec2) -> Self {
        Bounds { min: a.min(b), max: a.max(b) }
    }

    pub fn union(self, other: Self) -> Self {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// How far along a ray it enters these bounds, if it does within `range`.
    fn entry(&self, origin: DVec2, inverse_direction: DVec2, range: f64) -> Option<f64> {
        let (a, b) =
            ((self.min - origin) * inverse_direction, (self.max - origin) * inverse_direction);
        let enter = a.min(b).max_element().max(0.0);
        (enter <= a.max(b).min_element().min(range)).then_some(enter)
    }
}

/// A balanced tree, stored as a heap: node `n` has the children `2n + 1` and `2n + 2`, which hold
/// the two halves of its items.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Bounds>,
    items: Vec<(Bounds, u32)>,
}

/// A node and the items under it.
#[derive(Clone, Copy)]
struct Branch {
    node: usize,
    start: usize,
    end: usize,
}

impl Branch {
    fn halves(self) -> Option<[Branch; 2]> {
        let middle = usize::midpoint(self.start, self.end);
        (self.end - self.start > LEAF).then_some([
            Branch { node: 2 * self.node + 1, end: middle, ..self },
            Branch { node: 2 * self.node + 2, start: middle, ..self },
        ])
    }
}

impl Tree {
    /// A tree whose items are numbered as `bounds` yields them.
    pub fn new(bounds: impl Iterator<Item = Bounds>) -> Self {
        let items: Vec<_> = bounds.zip(0..).collect();
        let count = 2 * items.len().div_ceil(LEAF).next_power_of_two();
        let mut tree = Tree { nodes: vec![Bounds::around(DVec2::ZERO, 0.0); count], items };
        tree.build(tree.root());
        tree
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    fn root(&self) -> Branch {
        Branch { node: 0, start: 0, end: self.items.len() }
    }

    fn build(&mut self, branch: Branch) {
        let items = &mut self.items[branch.start..branch.end];
        let Some(bounds) = items.iter().map(|item| item.0).reduce(Bounds::union) else { return };
        self.nodes[branch.node] = bounds;
        let Some(halves) = branch.halves() else { return };
        let axis = (bounds.max - bounds.min).max_position();
        let centre = |item: &(Bounds, u32)| item.0.min[axis] + item.0.max[axis];
        items.select_nth_unstable_by(items.len() / 2, |a, b| centre(a).total_cmp(&centre(b)));
        halves.into_iter().for_each(|half| self.build(half));
    }

    /// Visits every item whose bounds overlap `area`.
    pub fn search(&self, area: &Bounds, mut visit: impl FnMut(usize)) {
        if !self.items.is_empty() {
            self.search_branch(self.root(), area, &mut visit);
        }
    }

    fn search_branch(&self, branch: Branch, area: &Bounds, visit: &mut impl FnMut(usize)) {
        let Some(halves) = branch.halves() else {
            let leaf = self.items[branch.start..branch.end].iter();
            return leaf
                .filter(|item| item.0.overlaps(area))
                .for_each(|item| visit(item.1 as usize));
        };
        for half in halves {
            if self.nodes[half.node].overlaps(area) {
                self.search_branch(half, area, visit);
            }
        }
    }

    /// Visits the items that a disc of `radius` may meet on its way along a ray, nearer ones
    /// first. `visit` returns the range that is still of interest.
    pub fn cast(&self, path: &Path, mut range: f64, mut visit: impl FnMut(usize) -> f64) {
        // A huge inverse stands in for an infinite one, which could multiply to NaN.
        let inverse = path.direction.recip().clamp(DVec2::splat(f64::MIN), DVec2::splat(f64::MAX));
        let entry =
            |bounds: &Bounds, range| bounds.grown(path.radius).entry(path.origin, inverse, range);
        self.cast_branch(self.root(), &entry, &mut range, &mut visit);
    }

    fn cast_branch(
        &self,
        branch: Branch,
        entry: &impl Fn(&Bounds, f64) -> Option<f64>,
        range: &mut f64,
        visit: &mut impl FnMut(usize) -> f64,
    ) {
        let Some(halves) = branch.halves() else {
            for (bounds, item) in &self.items[branch.start..branch.end] {
                if entry(bounds, *range).is_some() {
                    *range = visit(*item as usize);
                }
            }
            return;
        };
        let mut halves = halves.map(|half| (entry(&self.nodes[half.node], *range), half));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (distance, half) in halves {
            if distance.is_some_and(|distance| distance <= *range) {
                self.cast_branch(half, entry, range, visit);
            }
        }
    }
}

/// The path of a disc along a ray.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub origin: DVec2,
    /// Of unit length.
    pub direction: DVec2,
    pub radius: f64,
}
