//! What the editor's keys and buttons do.

use glam::DVec2;

use crate::editor::level::List;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Play,
    Save,
    SaveCopy,
    Undo,
    Redo,
    ToggleGrid,
    /// Multiplies the grid's step.
    ScaleGrid(f64),
    ToggleFields,
    ToggleKeyList,
    ShowAll,
    Quit,
    /// Goes on with another level of the mod.
    Open(String),
    StartGameHere,
    Copy,
    Cut,
    Paste,
    // The rest are for the tools.
    Tool(usize),
    /// Ends what is being drawn, and keeps it.
    Finish,
    /// Drops one thing: the drag, the drawing, the tool or the selection.
    Escape,
    SelectAll,
    /// Selects one thing, by its list and its index there.
    Select(List, usize),
    /// Adds the things in this text, at the cursor.
    Insert(String),
    Merge,
    ToggleRareKeys,
    Duplicate,
    Delete,
    /// One step of the grid in this direction.
    Nudge(DVec2),
    /// Lists the values that the control of this name can be given.
    Choose(String),
    StartHere,
    Reverse,
}

impl Command {
    /// Whether it acts again while its key is held.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Nudge(_))
    }
}
