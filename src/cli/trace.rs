//! `--trace`: every body at every tick, as CSV.

use crate::game::Game;
use crate::world::files::{AtomicFile, inert_cell};
use std::io;
use std::path::Path;

const COLUMNS: &str = "tick time id name x y z vx vy vz angle spin \
    field_x field_y field_z controller_x controller_y controller_z collision_x collision_y collision_z";

pub struct Trace(csv::Writer<AtomicFile>);

impl Trace {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(AtomicFile::create(path)?);
        writer.write_record(COLUMNS.split(' '))?;
        Ok(Self(writer))
    }

    pub fn add(&mut self, game: &Game) -> io::Result<()> {
        for body in game.view().world().bodies() {
            let name = inert_cell(body.name.as_deref().unwrap_or_default());
            let motion =
                (body.position.to_array(), body.velocity.to_array(), body.angle, body.spin);
            let parts = body.contributions;
            let parts =
                [parts.field, parts.controller, parts.collision].map(|part| part.to_array());
            self.0.serialize((game.ticks(), game.time(), body.id.0, name, motion, parts))?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)?.commit()
    }
}
