//! A map in a world, as plain data.

use super::objects::Capture;
use crate::physics::{Wall, WallId};
use crate::script::api::Api;
use crate::script::state::MapInUse;
use crate::source::Sources;
use crate::tilemap::{Edit, PlacedMap, Placing};

#[derive(Clone, Debug)]
pub struct SavedMap {
    pub path: String,
    /// The last versions of its files that could be read. `digest` is a hash of their tiles.
    pub files: Sources,
    pub digest: u64,
    pub placing: Placing,
    pub edits: Vec<Edit>,
    pub wall: WallId,
    pub last_segment: Option<Wall>,
    /// A place in the heap.
    pub handle: u32,
}

impl SavedMap {
    pub(super) fn of(
        MapInUse { placed, wall, last_segment, handle }: &MapInUse,
        capture: &Capture,
    ) -> Self {
        Self {
            path: placed.map.path.clone(),
            files: placed.map.files.clone(),
            digest: placed.map.digest,
            placing: placed.placing.clone(),
            edits: placed.edits(),
            wall: *wall,
            last_segment: last_segment.clone(),
            handle: capture.root(handle),
        }
    }

    pub(super) fn placed(&self, api: &Api) -> mlua::Result<PlacedMap> {
        let map = api.maps.read(&self.path, &self.files).map_err(mlua::Error::external)?;
        let mut placed = PlacedMap::new(map, self.placing.clone()).map_err(mlua::Error::runtime)?;
        placed.restore(&self.edits);
        Ok(placed)
    }
}
