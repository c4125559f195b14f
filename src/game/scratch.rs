//! Uses of a game that is only looked at, and never recorded: the editor's, or a worker's.

use super::{Game, Setup};
use crate::data::Heap;
use crate::message::{Event, Fault};
use crate::script::api::circuit;
use crate::script::{dispatch, inspect};
use crate::source::Sources;
use glam::{DVec2, DVec3};

impl Game {
    /// The table that the file at `path` returns, which must be plain data.
    pub fn evaluate(sources: Sources, path: &str) -> Result<Heap, Fault> {
        let game = Self::new(Setup::new(sources, "")).map_err(|why| Fault {
            origin: path.to_owned(),
            message: why.to_string(),
            ..Fault::default()
        })?;
        inspect::returned_data(&game.code.loader, path)
    }

    /// Empties the world, and takes `sources` as its files.
    pub fn empty_with(&mut self, sources: &Sources) {
        self.apply(&Event::Restart { scene: Some(String::new()) });
        self.apply(&Event::Reload(self.sources().changes_to(sources)));
        self.take_notes();
    }

    /// Starts a level as it is played. If its scene will not start, the level is built alone, and
    /// the scene's faults stand. An error is the level's own.
    pub fn lay_level(&mut self, name: &str) -> Result<(), Fault> {
        self.apply(&Event::Restart { scene: Some(name.to_owned()) });
        if self.started() {
            return Ok(());
        }
        let of_scene = self.faults();
        self.apply(&Event::Restart { scene: Some(String::new()) });
        if !self.build_level(name) {
            return Err(self.faults().into_iter().next_back().unwrap_or_default());
        }
        of_scene.into_iter().for_each(|fault| self.code.report_unowned(fault));
        Ok(())
    }

    pub fn lay_track(&mut self, name: &str) -> Result<(), Fault> {
        circuit::use_track(&self.api, name).inspect_err(|why| self.code.report_unowned(why.clone()))
    }

    /// The fields' acceleration of a ball at rest at each of `points`. Fields may write to `self`,
    /// so the game must be restored before it is played.
    pub fn probe_fields(&mut self, points: &[DVec2]) -> Vec<DVec3> {
        dispatch::probe(&self.hooks, points)
    }
}
