//! What the level's tools remember from one event to the next.

use glam::DVec2;

use super::knobs::Knob;
use super::tool_box::TOOLS;
use crate::editor::level::{Id, Kind, Property, Selection};
use crate::ui::text_field::TextField;

/// What a drag is doing.
#[derive(Clone, Copy)]
pub enum Gesture {
    /// Moves the selection, snapping `anchor` to the grid. With no drag, it selects `clicked`.
    Move {
        anchor: DVec2,
        clicked: Id,
    },
    Pull(Knob),
    /// Selects all that is inside a rectangle.
    Band,
    Draw(Kind),
}

#[derive(Default)]
pub struct LevelTools {
    pub(super) tool: usize,
    pub(super) selection: Selection,
    pub(super) gesture: Option<Gesture>,
    /// The property whose choices the panel lists, and what has been typed to search them.
    pub(super) choosing: Option<(Property, TextField)>,
    pub(super) shows_rare_keys: bool,
}

impl LevelTools {
    pub(super) fn kind(&self) -> Option<Kind> {
        TOOLS[self.tool].1
    }
}
