//! `world.track`.

use crate::script::Host;
use crate::track::Track;
use mlua::Table;
use std::sync::Arc;

pub fn table(host: &Host, track: &Arc<Track>) -> mlua::Result<Table> {
    let table = host.vm.lua.create_table()?;
    table.raw_set("name", track.name())?;
    table.raw_set("length", track.length())?;
    Ok(table)
}
