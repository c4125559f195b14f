//! The editor's keys.

use glam::DVec2;

use super::tools::Tools;
use crate::ui::command::Command;

pub const PLAY_KEY: &str = "f7";

static KEYS: [(&[&str], Command); 24] = [
    (&["ctrl+s"], Command::Save),
    (&["ctrl+shift+s"], Command::SaveCopy),
    (&["ctrl+z"], Command::Undo),
    (&["ctrl+shift+z", "ctrl+y"], Command::Redo),
    (&["g"], Command::ToggleGrid),
    (&["["], Command::ScaleGrid(0.5)),
    (&["]"], Command::ScaleGrid(2.0)),
    (&["f"], Command::ToggleFields),
    (&["f1"], Command::ToggleKeyList),
    (&["home"], Command::ShowAll),
    (&["ctrl+q"], Command::Quit),
    (&["enter"], Command::Finish),
    (&["escape"], Command::Escape),
    (&["ctrl+a"], Command::SelectAll),
    (&["ctrl+c"], Command::Copy),
    (&["ctrl+x"], Command::Cut),
    (&["ctrl+v", "shift+insert"], Command::Paste),
    (&["m"], Command::Merge),
    (&["ctrl+d"], Command::Duplicate),
    (&["delete", "backspace"], Command::Delete),
    (&["left"], Command::Nudge(DVec2::NEG_X)),
    (&["right"], Command::Nudge(DVec2::X)),
    (&["up"], Command::Nudge(DVec2::Y)),
    (&["down"], Command::Nudge(DVec2::NEG_Y)),
];

/// The two halves of the key list.
pub const LISTED: [(&str, &[(&str, &str)]); 2] = [
    (
        "editing",
        &[
            ("shift click", "add to the selection"),
            ("ctrl+a", "select all"),
            ("ctrl+c, x, v", "copy, cut, paste"),
            ("ctrl+d", "duplicate"),
            ("m", "merge bodies, or split one"),
            ("delete", "delete"),
            ("arrows", "move by one step of the grid"),
            ("ctrl", "hold to ignore the grid"),
            ("enter", "finish drawing"),
            ("escape", "cancel"),
            ("ctrl+z", "undo"),
            ("ctrl+y", "redo"),
        ],
    ),
    (
        "the window",
        &[
            (PLAY_KEY, "play, and come back"),
            ("ctrl+s", "save"),
            ("ctrl+shift+s", "save a copy, and edit that"),
            ("g", "grid on or off"),
            ("[ ]", "a finer or a coarser grid"),
            ("f", "the fields' arrows on or off"),
            ("wheel", "zoom"),
            ("right drag", "pan"),
            ("home", "show everything"),
            ("ctrl+q", "quit; unsaved work is kept"),
        ],
    ),
];

pub fn command_of<T: Tools>(chord: &str) -> Option<Command> {
    let bound = KEYS.iter().find(|(keys, _)| keys.contains(&chord));
    let tool = || T::tools().position(|tool| tool.key == chord).map(Command::Tool);
    bound.map(|(_, command)| command.clone()).or_else(tool)
}
