//! Which things pass through each other.

use std::sync::Arc;

use serde::Serialize;

use super::{BodyId, WallId};

/// A body or a wall, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Collider {
    Body(BodyId),
    Wall(WallId),
}

/// The group that a body or a wall is in, and what it ignores. A pair passes through, and asks no
/// script, if either ignores the other.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Filter {
    pub group: Option<Arc<str>>,
    pub ignored_groups: Vec<Arc<str>>,
    pub ignored: Vec<Collider>,
}

impl Filter {
    /// `theirs` is the filter of `other`, if it has one.
    pub fn ignores(&self, other: Collider, theirs: Option<&Filter>) -> bool {
        let group = theirs.and_then(|filter| filter.group.as_ref());
        group.is_some_and(|group| self.ignored_groups.contains(group))
            || self.ignored.contains(&other)
    }

    pub(super) fn parts(pair: [(Collider, Option<&Filter>); 2]) -> bool {
        let [(a, of_a), (b, of_b)] = pair;
        of_a.is_some_and(|filter| filter.ignores(b, of_b))
            || of_b.is_some_and(|filter| filter.ignores(a, of_a))
    }
}
