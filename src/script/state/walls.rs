//! Walls as scripts know them: runs of the world's segments that share an id.
//!
//! A track's segments have no id. All others are in order of id, before and after the track's.

use super::attachment::Role;
use super::edit::FilterEdit;
use super::entity::Entity;
use super::game_state::State;
use crate::draw::Color;
use crate::physics::{Wall, WallId};
use crate::script::code::Binding;
use crate::track::Track;
use glam::DVec2;
use mlua::RegistryKey;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

/// The table given to `add_wall` or `wall:set`. `None` leaves that part alone.
#[derive(Default)]
pub struct WallEdit {
    /// The corners, of which the last is the first again if it is closed.
    pub path: Option<Vec<DVec2>>,
    /// `x1`, `y1`, `x2` and `y2`: its first corner and its last.
    pub ends: [Option<f64>; 4],
    pub height: Option<f64>,
    pub surface_speed: Option<f64>,
    pub filter: FilterEdit,
    pub name: Option<Arc<str>>,
    pub color: Option<Color>,
    pub data: Option<RegistryKey>,
    pub responses: Option<Vec<Rc<Binding>>>,
}

/// The corners of a wall's `segments`, in order.
pub fn path_of(segments: &[Wall]) -> Vec<DVec2> {
    segments.first().map(|first| first.a).into_iter().chain(segments.iter().map(|s| s.b)).collect()
}

/// Where the segments with these `ids` are in a list that is in order of id.
fn span(walls: &[Wall], ids: &RangeInclusive<WallId>) -> Range<usize> {
    walls.partition_point(|wall| wall.id < *ids.start())
        ..walls.partition_point(|wall| wall.id <= *ids.end())
}

impl State {
    /// The indices of the track's segments.
    pub fn track_walls(&self) -> Range<usize> {
        self.circuit.as_ref().map_or(0..0, |circuit| circuit.walls.clone())
    }

    /// The indices of the segments with these `ids`: those after the track's, and those before.
    fn spans(&self, ids: RangeInclusive<WallId>) -> [Range<usize>; 2] {
        let (walls, track) = (self.world.walls(), self.track_walls());
        let later = span(&walls[track.end..], &ids);
        [later.start + track.end..later.end + track.end, span(&walls[..track.start], &ids)]
    }

    /// The indices of the segments of a wall that is in the world.
    pub fn wall_range(&self, id: WallId) -> Option<Range<usize>> {
        self.spans(id..=id).into_iter().find(|range| !range.is_empty())
    }

    /// The same, or the place where its segments would go if it has none.
    pub fn wall_place(&self, id: WallId) -> Range<usize> {
        let [later, earlier] = self.spans(id..=id);
        if earlier.start < self.track_walls().start { earlier } else { later }
    }

    /// The segments of the wall `id`, if it is in the world or waiting to be.
    pub fn wall(&self, id: WallId) -> Option<&[Wall]> {
        if let Some(range) = self.wall_range(id) {
            return Some(&self.world.walls()[range]);
        }
        let waiting = &self.deferred.as_ref()?.walls;
        Some(&waiting[span(waiting, &(id..=id))]).filter(|segments| !segments.is_empty())
    }

    pub fn add_wall(&mut self, edit: WallEdit) -> WallId {
        self.last_wall.0 += 1;
        let blank = Wall { id: self.last_wall, ..Wall::new(DVec2::ZERO, DVec2::ZERO) };
        let segments = self.edited_wall(&[blank], edit);
        self.append_walls(segments);
        self.last_wall
    }

    pub(super) fn append_walls(&mut self, segments: Vec<Wall>) {
        if let Some(deferred) = &mut self.deferred {
            return deferred.walls.extend(segments);
        }
        for segment in segments {
            self.world.add_wall(segment);
            self.new_walls.set(true);
            self.invalidate_lists();
        }
    }

    pub fn set_wall(&mut self, id: WallId, edit: WallEdit) {
        self.between_steps(move |state| {
            let Some(range) = state.wall_range(id) else { return };
            let old = state.world.walls()[range.clone()].to_vec();
            let new = state.edited_wall(&old, edit);
            if new != old {
                state.splice_walls(range, new);
            }
        });
    }

    /// Its name and its data can be read until [`Self::drop_removed`].
    pub fn remove_wall(&mut self, id: WallId) {
        self.between_steps(move |state| {
            if let Some(range) = state.wall_range(id) {
                state.splice_walls(range, Vec::new());
                state.walls.entry(id).or_default();
                state.removals = true;
            }
        });
    }

    /// Removes every wall that was made after `last`.
    pub(super) fn remove_walls_after(&mut self, last: WallId) {
        let ids = WallId(last.0 + 1)..=WallId(u32::MAX);
        self.walls.split_off(ids.start());
        if let Some(deferred) = &mut self.deferred {
            return deferred.walls.retain(|wall| wall.id <= last);
        }
        for range in self.spans(ids).into_iter().filter(|range| !range.is_empty()) {
            self.splice_walls(range, Vec::new());
        }
    }

    /// Puts the walls of `track` where those of the last track were, and gives their indices.
    pub fn replace_track_walls(&mut self, track: &Track) -> Range<usize> {
        let end = self.world.walls().len();
        let old = self.circuit.as_ref().map_or(end..end, |circuit| circuit.walls.clone());
        self.world.replace_walls(old.clone(), track.walls().iter().map(|&[a, b]| Wall::new(a, b)));
        self.invalidate_lists();
        old.start..old.start + track.walls().len()
    }

    /// Tells the physics again which walls want to hear of hits.
    pub(super) fn update_wall_reacts(&mut self) {
        for id in self.walls.keys().copied().collect::<Vec<_>>() {
            self.set_wall(id, WallEdit::default());
        }
    }

    /// Replaces segments that are not the track's.
    pub(super) fn splice_walls(&mut self, range: Range<usize>, new: Vec<Wall>) {
        if let Some(Range { start, end }) = self.circuit.as_mut().map(|c| &mut c.walls)
            && range.end <= *start
        {
            [*start, *end] = [*start, *end].map(|index| index - range.len() + new.len());
        }
        self.world.replace_walls(range, new);
        self.new_walls.set(true);
        self.invalidate_lists();
    }

    /// Changes a wall's entity, and gives the segments that are to replace its `old` ones.
    fn edited_wall(&mut self, old: &[Wall], edit: WallEdit) -> Vec<Wall> {
        let mut model = old[0].clone();
        let mut entity = self.walls.remove(&model.id).unwrap_or_default();
        if edit.responses.is_some() || edit.data.is_some() {
            self.invalidate_lists();
        }
        if let Some(responses) = edit.responses {
            entity.detach(|_| true);
            responses.into_iter().for_each(|b| entity.add(self.attach(b, Role::Response, None)));
        }
        entity.name = edit.name.or(entity.name.take());
        entity.look.color = edit.color.or(entity.look.color);
        entity.data = edit.data.or(entity.data.take());
        model.reacts = entity.reacts();
        model.height = edit.height.unwrap_or(model.height);
        model.surface_speed = edit.surface_speed.unwrap_or(model.surface_speed);
        model.filter = edit.filter.applied_to(model.filter);
        self.walls.extend(Some(entity).filter(|e| !Entity::is_blank(e)).map(|e| (model.id, e)));

        if edit.path.is_none() && edit.ends == [None; 4] {
            // Each segment keeps its own ends, since a map's do not form one path.
            return old.iter().map(|old| Wall { a: old.a, b: old.b, ..model.clone() }).collect();
        }
        let mut path = edit.path.unwrap_or_else(|| path_of(old));
        let ([x1, y1, x2, y2], last) = (edit.ends, path.len() - 1);
        for (place, x, y) in [(0, x1, y1), (last, x2, y2)] {
            path[place] = DVec2::new(x.unwrap_or(path[place].x), y.unwrap_or(path[place].y));
        }
        path.windows(2).map(|ends| Wall { a: ends[0], b: ends[1], ..model.clone() }).collect()
    }
}
