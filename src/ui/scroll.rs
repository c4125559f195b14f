//! A column that may be taller than the room for it.

use glam::DVec2;

use super::form::{Column, Form, MARGIN};
use crate::geometry::Bounds;
use crate::render::palette::MUTED;

/// How far one notch of the wheel scrolls, in logical pixels.
const NOTCH: f64 = 48.0;

#[derive(Default)]
pub struct Scroll {
    offset: f64,
    /// How much taller the contents were than the room for them, when last drawn.
    overflow: f64,
}

impl Scroll {
    pub fn turn(&mut self, notches: f64) {
        self.offset = (self.offset - notches * NOTCH).clamp(0.0, self.overflow);
    }

    /// Lets `contents` fill a column between the margins of `room`.
    pub fn paint(
        &mut self,
        form: &mut Form,
        room: Bounds,
        contents: impl FnOnce(&mut Form, &mut Column),
    ) {
        let (top, height, inside) = (room.min.y - self.offset, room.size().y, room.grown(-MARGIN));
        let mut column = Column::new(Bounds { min: inside.min.with_y(top), ..inside });
        form.clipped(room, |form| contents(form, &mut column));
        self.overflow = (column.bottom() - top - height).max(0.0);
        self.turn(0.0);
        if self.overflow > 0.0 && height > 0.0 {
            let shrink = height / (height + self.overflow);
            let corner = DVec2::new(room.max.x - 6.0, room.min.y + self.offset * shrink);
            let bar = Bounds::new(corner, DVec2::new(3.0, height * shrink));
            form.canvas.rect(bar, 1.5, MUTED.with_alpha(0.5));
        }
    }
}
