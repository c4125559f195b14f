//! The track in use: its walls in the world, and `world.track`.

use super::code::fault_at;
use super::state::Stage;
use super::{Host, api};
use crate::message::Fault;
use crate::physics::Wall;
use crate::source::Source;
use crate::text::suggest;
use crate::track::Track;
use mlua::Table;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

const FOLDER: &str = "tracks";

pub struct Circuit {
    /// The last version of the file that could be read.
    pub source: Arc<Source>,
    pub track: Arc<Track>,
    /// Which of the world's walls are its own.
    pub walls: Range<usize>,
    /// `world.track`: the same table after a reload, so that scripts may keep it.
    pub table: Table,
}

/// The last track that was read, since a restart or a rewind nearly always wants it again.
#[derive(Default)]
pub struct TrackCache(RefCell<Option<(Arc<Source>, Arc<Track>)>>);

impl TrackCache {
    pub fn read(&self, source: &Arc<Source>) -> Result<Arc<Track>, Fault> {
        if let Some((known, track)) = &*self.0.borrow()
            && known == source
        {
            return Ok(track.clone());
        }
        let text = source.text().map_err(|why| fault_at(source, 1, why.to_owned()))?;
        let name = source.path.trim_start_matches("tracks/").trim_end_matches(".csv");
        let track = Track::parse(name, text)
            .map_err(|error| fault_at(source, error.line.unwrap_or(1), error.message))?;
        let track = Arc::new(track);
        self.0.replace(Some((source.clone(), track.clone())));
        Ok(track)
    }
}

impl Host {
    /// The file of the track called `name`, or why there is none.
    pub fn track_source(&self, name: &str) -> Result<Arc<Source>, String> {
        let sources = self.sources();
        sources.get(&format!("{FOLDER}/{name}.csv")).cloned().ok_or_else(|| {
            format!("there is no track called '{name}'{}", suggest(name, sources.names(FOLDER)))
        })
    }

    /// Makes `name` the track in use, in place of any other.
    pub(super) fn lay_track(&self, name: &str) -> Result<(), Fault> {
        let missing = |why| fault_at(&Source::new(name, name, ""), 1, why);
        self.lay(&self.track_source(name).map_err(missing)?)
    }

    /// Takes up the track's file if it has been saved. A bad save leaves the last good walls.
    pub(super) fn reload_track(&self) {
        let old = self.stage.borrow().circuit.as_ref().map(|circuit| circuit.source.clone());
        let saved = old.and_then(|old| {
            self.sources().get(&old.path).filter(|new| new.content != old.content).cloned()
        });
        if let Some(Err(fault)) = saved.map(|source| self.lay(&source)) {
            self.report_stray(fault);
        }
    }

    fn lay(&self, source: &Arc<Source>) -> Result<(), Fault> {
        let track = self.tracks.read(source)?;
        let kept = self.stage.borrow().circuit.as_ref().map(|circuit| circuit.table.clone());
        let table = self.track_table(&track, kept);
        let table = table.map_err(|error| fault_at(source, 1, error.to_string()))?;
        let mut stage = self.stage.borrow_mut();
        let walls = stage.replace_track_walls(&track);
        stage.circuit = Some(Circuit { source: source.clone(), track, walls, table });
        Ok(())
    }

    /// `world.track` for `track`, written into `kept` if there is one.
    pub(super) fn track_table(
        &self,
        track: &Arc<Track>,
        kept: Option<Table>,
    ) -> mlua::Result<Table> {
        let fresh = api::track::table(self, track)?;
        let table = kept.unwrap_or_else(|| fresh.clone());
        table.set_readonly(false);
        fresh.for_each(|key: mlua::Value, value: mlua::Value| table.raw_set(key, value))?;
        table.set_readonly(true);
        Ok(table)
    }
}

impl Stage {
    fn replace_track_walls(&mut self, track: &Track) -> Range<usize> {
        let end = self.world.walls().len();
        let old = self.circuit.as_ref().map_or(end..end, |circuit| circuit.walls.clone());
        let new = old.start..old.start + track.walls().len();
        self.world.replace_walls(old.clone(), track.walls().iter().map(|&[a, b]| Wall::new(a, b)));
        let mut later = self.wall_rigs.split_off(&old.start);
        let later = later.split_off(&old.end).into_iter();
        self.wall_rigs.extend(later.map(|(index, rig)| (index - old.end + new.end, rig)));
        new
    }
}
