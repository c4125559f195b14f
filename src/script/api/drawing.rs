//! One frame's draw list, while `draw` hooks add to it.

use crate::draw::{Color, Command, DrawContext, DrawList, Layer, Shape};
use crate::script::values::refuse;
use crate::script::vm::meter;

/// All that the scripts together may ask for in one frame, in MiB.
const FRAME_MIB: usize = 64;
/// Copying this many bytes into the list costs a step.
const BYTES_A_STEP: usize = 8;

pub struct Drawing {
    pub context: DrawContext,
    pub list: DrawList,
    /// Each hook starts on the default layer.
    pub layer: Layer,
    bytes: usize,
}

impl Drawing {
    pub fn new(context: DrawContext) -> Self {
        Self { context, list: DrawList::default(), layer: Layer::default(), bytes: 0 }
    }

    pub(super) fn add(&mut self, shape: Shape, color: Color) -> mlua::Result<()> {
        let held = match &shape {
            Shape::Path { points, .. } | Shape::Polygon { points } => size_of_val(&points[..]),
            Shape::Text { text, .. } => text.len(),
            Shape::Sprite { name, .. } => name.len(),
            _ => 0,
        };
        meter::spend(held / BYTES_A_STEP);
        let bytes = self.bytes + size_of::<Command>() + held;
        if bytes > FRAME_MIB << 20 {
            return refuse(format!("one frame has a limit of {FRAME_MIB} MiB of drawing"));
        }
        self.bytes = bytes;
        self.list.push(self.layer, Command { shape, color });
        Ok(())
    }
}
