//! The `draw` table.

use crate::script::Host;
use crate::world::draw::{DrawContext, DrawList, Layer};
use mlua::Table;

/// One frame, while `draw` hooks add to it.
pub struct Sketch {
    pub context: DrawContext,
    pub list: DrawList,
    /// Each hook starts on the default layer.
    pub layer: Layer,
}

impl Sketch {
    pub fn new(context: DrawContext) -> Self {
        Self { context, list: DrawList::default(), layer: Layer::default() }
    }
}

pub fn table(host: &Host) -> mlua::Result<Table> {
    host.vm.lua.create_table()
}
