//! The group of a body or a wall, and what it ignores.

use crate::physics::{self, BodyId, Collider, WallId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub struct Filter {
    group: Option<String>,
    ignored_groups: Vec<String>,
    ignored: Vec<Ignored>,
}

/// By id.
#[derive(Debug, Serialize, Deserialize)]
enum Ignored {
    Body(u32),
    Wall(u32),
}

impl From<&physics::Filter> for Filter {
    fn from(filter: &physics::Filter) -> Self {
        let stored = |collider: &Collider| match collider {
            Collider::Body(id) => Ignored::Body(id.0),
            Collider::Wall(id) => Ignored::Wall(id.0),
        };
        Self {
            group: filter.group.as_deref().map(Into::into),
            ignored_groups: filter.ignored_groups.iter().map(ToString::to_string).collect(),
            ignored: filter.ignored.iter().map(stored).collect(),
        }
    }
}

impl From<Filter> for Arc<physics::Filter> {
    fn from(filter: Filter) -> Self {
        let loaded = |ignored| match ignored {
            Ignored::Body(id) => Collider::Body(BodyId(id)),
            Ignored::Wall(id) => Collider::Wall(WallId(id)),
        };
        Arc::new(physics::Filter {
            group: filter.group.map(Into::into),
            ignored_groups: filter.ignored_groups.into_iter().map(Into::into).collect(),
            ignored: filter.ignored.into_iter().map(loaded).collect(),
        })
    }
}
