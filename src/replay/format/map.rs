//! A tile map in a world.

use super::files::Sources;
use super::world::Wall;
use crate::physics::WallId;
use crate::script::saved::SavedMap;
use crate::tilemap::{Edit, Placing, Tile};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub struct Map {
    path: String,
    files: Sources,
    digest: u64,
    corner: [f64; 2],
    tile: f64,
    solid: Option<String>,
    above: Option<String>,
    smooth: bool,
    edits: Vec<Chunk>,
    wall: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_segment: Option<Wall>,
    handle: u32,
}

/// Sixteen rows of sixteen tiles that play has changed.
#[derive(Debug, Serialize, Deserialize)]
struct Chunk {
    layer: usize,
    place: [i32; 2],
    tiles: Vec<u32>,
}

impl From<&SavedMap> for Map {
    fn from(map: &SavedMap) -> Self {
        let Placing { corner, tile, solid, above, smooth } = map.placing.clone();
        let chunk = |edit: &Edit| Chunk {
            layer: edit.layer,
            place: edit.key,
            tiles: edit.tiles.iter().map(|tile| tile.0).collect(),
        };
        Self {
            path: map.path.clone(),
            files: (&map.files).into(),
            digest: map.digest,
            corner: corner.into(),
            tile,
            solid,
            above,
            smooth,
            edits: map.edits.iter().map(chunk).collect(),
            wall: map.wall.0,
            last_segment: map.last_segment.as_ref().map(Into::into),
            handle: map.handle,
        }
    }
}

impl From<Map> for SavedMap {
    fn from(map: Map) -> Self {
        let Map {
            path,
            files,
            digest,
            corner,
            tile,
            solid,
            above,
            smooth,
            edits,
            wall,
            last_segment,
            handle,
        } = map;
        let edit = |Chunk { layer, place, tiles }| {
            let tile = |place| Tile(tiles.get(place).copied().unwrap_or(0));
            Edit { layer, key: place, tiles: Arc::new(std::array::from_fn(tile)) }
        };
        Self {
            path,
            files: files.into(),
            digest,
            placing: Placing { corner: corner.into(), tile, solid, above, smooth },
            edits: edits.into_iter().map(edit).collect(),
            wall: WallId(wall),
            last_segment: last_segment.map(Into::into),
            handle,
        }
    }
}
