//! The keys that the host takes for itself.

use super::action::{Action, Tab};

pub struct Binding {
    /// The first is the one that is listed.
    pub keys: &'static [&'static str],
    pub purpose: &'static str,
    pub action: Action,
}

const fn bind(keys: &'static [&'static str], purpose: &'static str, action: Action) -> Binding {
    Binding { keys, purpose, action }
}

pub const REWIND_KEY: &str = "backspace";

pub static BINDINGS: [Binding; 17] = [
    bind(&["f1"], "this list", Action::ToggleKeyList),
    bind(&["f2"], "tune parameters", Action::ToggleTab(Tab::Tuning)),
    bind(&["f3"], "inspect, drag and throw bodies", Action::ToggleTab(Tab::Inspector)),
    bind(&["f4"], "profile scripts and energy", Action::ToggleTab(Tab::Profile)),
    bind(&["`", "f10"], "Lua console (also F10)", Action::ToggleConsole),
    bind(&["tab"], "choose a scene", Action::ToggleMenu),
    bind(&["space"], "pause, and preview what comes next", Action::TogglePause),
    bind(&[","], "one tick back", Action::StepBack),
    bind(&["."], "one tick on", Action::StepForward),
    bind(&[REWIND_KEY], "hold to rewind", Action::Rewind),
    bind(&["f5"], "quick-save", Action::QuickSave),
    bind(&["f9"], "quick-load", Action::QuickLoad),
    bind(&["f6"], "slow motion", Action::ToggleSlowMotion),
    bind(&["f8", "ctrl+r"], "restart (also ctrl+r)", Action::Restart),
    bind(&["f12"], "save a screenshot", Action::Screenshot),
    bind(&["ctrl+q"], "quit", Action::Quit),
    bind(&["home"], "undo zoom and pan", Action::Recentre),
];

/// The only keys that act again while they are held.
pub const REPEATING: [&str; 4] = ["+", "-", ",", "."];

pub fn is_function_key(name: &str) -> bool {
    name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
}
