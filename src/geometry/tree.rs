//! A bounding-box tree over things that stand still while it is in use.

use glam::DVec2;

use super::Bounds;

/// A complete binary tree whose items are numbered in the order that they were given.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundsTree {
    /// Node `n` has the children `2n` and `2n + 1`. The second half holds the leaves.
    nodes: Vec<Bounds>,
    /// The item in each leaf. The leaves after these are empty.
    items: Vec<u32>,
}

/// The path of a disc along a ray.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub origin: DVec2,
    /// Of unit length.
    pub direction: DVec2,
    pub radius: f64,
}

const ROOT: usize = 1;

impl Default for BoundsTree {
    fn default() -> Self {
        Self::from_leaves(&[])
    }
}

impl BoundsTree {
    /// A tree of items that come in any order.
    pub fn new(bounds: impl Iterator<Item = Bounds>) -> Self {
        let mut leaves: Vec<_> = bounds.zip(0..).collect();
        bring_neighbours_together(&mut leaves);
        Self::from_leaves(&leaves)
    }

    /// A tree of items that each lie near the one before, as the pieces of a road do. It needs no
    /// sorting, and [`Self::search`] visits its items in order.
    pub fn in_order(bounds: impl Iterator<Item = Bounds>) -> Self {
        Self::from_leaves(&bounds.zip(0..).collect::<Vec<_>>())
    }

    fn from_leaves(leaves: &[(Bounds, u32)]) -> Self {
        let first_leaf = leaves.len().next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; first_leaf];
        nodes.extend(leaves.iter().map(|leaf| leaf.0));
        nodes.resize(2 * first_leaf, Bounds::EMPTY);
        for node in (ROOT..first_leaf).rev() {
            nodes[node] = nodes[2 * node].union(nodes[2 * node + 1]);
        }
        Self { nodes, items: leaves.iter().map(|leaf| leaf.1).collect() }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The item at `node`, if that is a leaf.
    fn item(&self, node: usize) -> Option<usize> {
        node.checked_sub(self.nodes.len() / 2).map(|leaf| self.items[leaf] as usize)
    }

    /// Visits every item whose bounds overlap `area`.
    pub fn search(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        self.search_under(ROOT, area, &mut visit);
    }

    fn search_under(&self, node: usize, area: Bounds, visit: &mut impl FnMut(usize)) {
        if !self.nodes[node].overlaps(area) || self.nodes[node] == Bounds::EMPTY {
            return;
        }
        if let Some(item) = self.item(node) {
            return visit(item);
        }
        self.search_under(2 * node, area, visit);
        self.search_under(2 * node + 1, area, visit);
    }

    /// The items whose bounds overlap `area`, unless there are more than `most`.
    pub fn collect(&self, area: Bounds, most: usize) -> Option<Vec<usize>> {
        let (mut found, mut node) = (Vec::new(), ROOT);
        while found.len() <= most {
            if self.nodes[node].overlaps(area) && self.nodes[node] != Bounds::EMPTY {
                let Some(item) = self.item(node) else {
                    node *= 2;
                    continue;
                };
                found.push(item);
            }
            // Climb while this is a right child, and then go to the next sibling.
            node = (node >> node.trailing_ones()) + 1;
            if node == ROOT {
                return Some(found);
            }
        }
        None
    }

    /// The item with the least `distance_squared`, which must not be less than that to its bounds.
    pub fn nearest(&self, point: DVec2, distance_squared: impl Fn(usize) -> f64) -> usize {
        let mut best = (f64::INFINITY, 0);
        let at_least = |bounds: Bounds| bounds.distance_squared(point);
        self.nearest_first(ROOT, &at_least, &mut { f64::INFINITY }, &mut |item| {
            let measured = distance_squared(item);
            if measured < best.0 {
                best = (measured, item);
            }
            best.0
        });
        best.1
    }

    /// Visits the items that a disc may meet on its way along a ray, nearer ones first. `visit`
    /// returns the range that is still of interest.
    pub fn cast(&self, path: &Path, range: f64, mut visit: impl FnMut(usize) -> f64) {
        // A huge inverse stands in for an infinite one, which could multiply to NaN.
        let inverse = path.direction.recip().clamp(DVec2::splat(f64::MIN), DVec2::splat(f64::MAX));
        let entry = |bounds: Bounds| {
            let Bounds { min, max } = bounds.grown(path.radius);
            let (a, b) = ((min - path.origin) * inverse, (max - path.origin) * inverse);
            let enter = a.min(b).max_element().max(0.0);
            if min.x <= max.x && enter <= a.max(b).min_element() { enter } else { f64::INFINITY }
        };
        self.nearest_first(ROOT, &entry, &mut range.next_up(), &mut |item| visit(item).next_up());
    }

    /// Visits the items whose bounds are at a `distance` under `limit`. Each visit gives a new limit.
    fn nearest_first(
        &self,
        node: usize,
        distance: &impl Fn(Bounds) -> f64,
        limit: &mut f64,
        visit: &mut impl FnMut(usize) -> f64,
    ) {
        if self.items.is_empty() {
            return;
        }
        if let Some(item) = self.item(node) {
            *limit = visit(item);
            return;
        }
        let mut children = [2 * node, 2 * node + 1].map(|n| (distance(self.nodes[n]), n));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (at_least, child) in children {
            if at_least < *limit {
                self.nearest_first(child, distance, limit, visit);
            }
        }
    }
}

/// Orders `leaves` so that the two halves of every node are split along its longer side.
fn bring_neighbours_together(leaves: &mut [(Bounds, u32)]) {
    if leaves.len() <= 2 {
        return;
    }
    let axis =
        Bounds::around_or_empty(leaves.iter().map(|leaf| leaf.0.centre())).size().max_position();
    let middle = leaves.len().next_power_of_two() / 2;
    leaves.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
    let (low, high) = leaves.split_at_mut(middle);
    bring_neighbours_together(low);
    bring_neighbours_together(high);
}
