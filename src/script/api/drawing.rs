//! One frame's draw list, while `draw` hooks add to it.

use super::sprite::KnownSprites;
use crate::draw::{Color, Command, DrawContext, DrawList, Layer, Shape};
use crate::geometry::Bounds;
use crate::script::values::refuse;
use crate::script::vm::meter;

/// All that the scripts together may ask for in one frame, in MiB.
const FRAME_MIB: usize = 64;
/// Copying this many bytes into the list costs a step.
const BYTES_A_STEP: usize = 8;

pub struct Drawing {
    pub context: DrawContext,
    pub list: DrawList,
    pub layer: Layer,
    pub clip: Option<Bounds>,
    pub(super) sprites: KnownSprites,
    /// The clip that each layer of the list ends with.
    clips: [Option<Bounds>; 4],
    pub(super) bytes: usize,
}

impl Drawing {
    pub fn new(context: DrawContext) -> Self {
        let (list, layer, clip, sprites, clips, bytes) = Default::default();
        Self { context, list, layer, clip, sprites, clips, bytes }
    }

    /// Each hook starts on the default layer, with no clip.
    pub fn begin_hook(&mut self) {
        (self.layer, self.clip) = Default::default();
    }

    #[inline]
    pub(super) fn add(&mut self, shape: Shape, color: Color) -> mlua::Result<()> {
        let held = match &shape {
            Shape::Path { points, .. } | Shape::Polygon { points } => size_of_val(&points[..]),
            Shape::Text { text, .. } => text.len(),
            _ => 0,
        };
        meter::spend(held / BYTES_A_STEP);
        let bytes = self.bytes + size_of::<Command>() + held;
        if bytes > FRAME_MIB << 20 {
            return refuse(format!("one frame has a limit of {FRAME_MIB} MiB of drawing"));
        }
        self.bytes = bytes;
        if std::mem::replace(&mut self.clips[self.layer as usize], self.clip) != self.clip {
            self.list.push(self.layer, Command { shape: Shape::Clip(self.clip), color });
        }
        self.list.push(self.layer, Command { shape, color });
        Ok(())
    }
}
