//! The tile maps of a world, and keeping their walls in step with their tiles.

use super::game_state::State;
use crate::physics::{Wall, WallId};
use crate::tilemap::{Cell, PlacedMap, Tile};
use glam::DVec2;
use mlua::RegistryKey;
use std::ops::Range;

pub struct MapInUse {
    pub placed: PlacedMap,
    /// All its segments are one wall, which has none while no tile is solid.
    pub wall: WallId,
    /// While no tile is solid: the last segment that it had, so that the next are made like it.
    pub last_segment: Option<Wall>,
    /// The table that scripts know it by.
    pub handle: RegistryKey,
}

impl State {
    /// Bodies must not be moving.
    pub fn add_map(&mut self, placed: PlacedMap, handle: RegistryKey) {
        self.last_wall.0 += 1;
        self.maps.push(MapInUse { placed, wall: self.last_wall, last_segment: None, handle });
        self.rebuild_map_walls(self.maps.len() - 1);
    }

    /// The place of the map whose wall `id` is waiting for a solid tile.
    pub fn emptied_map(&self, id: WallId) -> Option<usize> {
        self.maps.iter().position(|map| map.wall == id && map.last_segment.is_some())
    }

    pub fn rebuild_map_walls(&mut self, map: usize) {
        let MapInUse { placed, wall, .. } = &self.maps[map];
        let all = self.wall_place(*wall);
        self.replace_map_walls(map, all, placed.walls());
    }

    pub fn set_tile(&mut self, map: usize, layer: usize, cell: Cell, tile: Tile) {
        let placed = &mut self.maps[map].placed;
        let was_empty = placed.grid(layer).get(cell) == Tile::NONE;
        placed.set(layer, cell, tile);
        if placed.solid != Some(layer) || was_empty == (tile == Tile::NONE) {
            return;
        }
        self.between_steps(move |state| {
            let MapInUse { placed, wall, .. } = &state.maps[map];
            let (wall, all) = (*wall, state.wall_place(*wall));
            let present = &state.world.walls()[all.clone()];
            for (old, new) in placed.mend_walls(cell, present, |wall| [wall.a, wall.b]) {
                // A script may have reshaped the wall, so that the ranges are not as they should be.
                let end = state.wall_place(wall).end;
                let [start, end] = [old.start, old.end].map(|place| end.min(all.start + place));
                state.replace_map_walls(map, start..end, new);
            }
        });
    }

    /// The new segments are like those that the wall has, in all but their ends.
    fn replace_map_walls(&mut self, map: usize, old: Range<usize>, new: Vec<[DVec2; 2]>) {
        let MapInUse { wall: id, ref last_segment, .. } = self.maps[map];
        let reacts = self.walls.get(&id).is_some_and(|entity| entity.reacts());
        let model = self.wall(id).map(|segments| &segments[0]).or(last_segment.as_ref()).cloned();
        let model = Wall { id, reacts, ..model.unwrap_or(Wall::new(DVec2::ZERO, DVec2::ZERO)) };
        let new: Vec<Wall> = new.into_iter().map(|[a, b]| Wall { a, b, ..model.clone() }).collect();
        if self.world.walls()[old.clone()] != new[..] {
            self.splice_walls(old, new);
            self.maps[map].last_segment = self.wall(id).is_none().then_some(model);
        }
    }
}
