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
    bind(&["f4"], "profile; signals are in the next tab", Action::ToggleTab(Tab::Profile)),
    bind(&["`", "f10"], "Lua console (also F10)", Action::ToggleConsole),
    bind(&["tab"], "choose a scene", Action::ToggleMenu),
    bind(&["space"], "pause", Action::TogglePause),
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

/// In a packed game, this replaces the tools' keys until it is pressed.
static UNLOCK: Binding = bind(&["f10"], "tools for modding and rewinding", Action::UnlockTools);

/// The host's active keys. While the tools are `locked`, those are only the player's keys and,
/// unless the tools are `sealed`, the key that unlocks them.
pub fn in_force(locked: bool, sealed: bool) -> impl Iterator<Item = &'static Binding> {
    use Action::{Quit, Recentre, Restart, Screenshot, ToggleKeyList, TogglePause};
    let for_players = |binding: &Binding| {
        matches!(
            binding.action,
            ToggleKeyList | TogglePause | Restart | Screenshot | Quit | Recentre
        )
    };
    let all = BINDINGS.iter().filter(move |binding| !locked || for_players(binding));
    all.chain((locked && !sealed).then_some(&UNLOCK))
}

/// The only keys that act again while they are held.
pub const REPEATING: [&str; 4] = ["+", "-", ",", "."];
