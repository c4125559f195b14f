//! The mouse as a joystick: its offset from the centre of the view.
//!
//! Opening the sidebar moves that centre, and the player then moves the mouse toward the sidebar.
//! Neither is meant as steering, so the offset is held until the mouse turns back or clicks.

use glam::DVec2;

/// How far the mouse must go to steer again, in logical pixels.
const DELIBERATE_MOVE: f64 = 40.0;

#[derive(Default)]
pub struct Steering {
    /// Rightward and upward, in half view heights.
    offset: DVec2,
    sidebar_open: bool,
    /// While the offset is held, the point from which the mouse's moves are measured.
    held_at: Option<DVec2>,
}

impl Steering {
    /// Call once a frame, wherever the cursor is.
    pub fn track(&mut self, cursor: Option<DVec2>, sidebar_open: bool) {
        if std::mem::replace(&mut self.sidebar_open, sidebar_open) != sidebar_open {
            self.held_at = cursor;
        }
        if let Some((from, cursor)) = self.held_at.zip(cursor) {
            if sidebar_open && cursor.x > from.x {
                self.held_at = Some(cursor);
            } else if cursor.distance(from) > DELIBERATE_MOVE {
                self.held_at = None;
            }
        }
    }

    /// Holds the offset until the mouse has gone well away from `cursor`.
    pub fn hold(&mut self, cursor: Option<DVec2>) {
        self.held_at = cursor;
    }

    pub fn resume(&mut self) {
        self.held_at = None;
    }

    pub fn offset(&mut self, cursor: DVec2, view: DVec2) -> DVec2 {
        if self.held_at.is_none() {
            self.offset = (cursor - view / 2.0) / (view.y / 2.0) * DVec2::new(1.0, -1.0);
        }
        self.offset
    }
}
