//! `--trace`: every body at every tick, as CSV.

use crate::error::Error;
use crate::game::Game;
use crate::message::signals_for;
use crate::table::{CsvFile, inert_cell};
use std::path::Path;

const COLUMNS: &str = "tick time id name x y z vx vy vz angle spin \
    field_x field_y field_z controller_x controller_y controller_z collision_x collision_y collision_z";

pub struct Trace<'a>(CsvFile<'a>);

impl<'a> Trace<'a> {
    pub fn create(path: &'a Path) -> Result<Self, Error> {
        CsvFile::create(path, COLUMNS, &[]).map(Self)
    }

    pub fn add(&mut self, game: &Game) -> Result<(), Error> {
        for body in game.view().world().bodies() {
            let name = inert_cell(body.name.as_deref().unwrap_or_default());
            let motion =
                (body.position.to_array(), body.velocity.to_array(), body.angle, body.spin);
            let parts = body.contributions;
            let parts =
                [parts.field, parts.controller, parts.collision].map(|part| part.to_array());
            let signals = signals_for(&game.signals(), body.id.0, |name| self.0.is_fixed(name));
            self.0.add((game.ticks(), game.time(), body.id.0, name, motion, parts), &signals)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Error> {
        self.0.finish()
    }
}
