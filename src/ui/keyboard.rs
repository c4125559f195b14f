//! Who gets a key: whatever is being typed into, else the host, else the game's scripts.

use super::action::{Action, ClipboardRequest};
use super::bindings::{self, BINDINGS, Binding, REPEATING, REWIND_KEY};
use super::input::Keystroke;
use super::panels::Panels;
use super::targets::Targets;
use crate::gamepad;
use crate::keys::{is_function_key, offered};
use crate::message::Event;

pub const PASTE: [&str; 3] = ["ctrl+v", "ctrl+shift+v", "shift+insert"];

/// Hands `key` to whoever it is for, or gives the host's action that it stands for.
pub fn key_down(key: &Keystroke, to: &mut Targets) -> Option<Action> {
    let chord = key.chord();
    let action = host_action(&chord, to.panels, &to.live.game().claims());
    // These stay with the host even while a line is typed, unless the console's key types a letter
    // of its own, as on a Russian keyboard.
    let is_console_key = chord == "`" && (key.text == "`" || !to.panels.is_typing());
    let always = action.is_some()
        && (is_function_key(&key.name)
            || is_console_key
            || matches!(&*chord, "ctrl+q" | "ctrl+r" | "ctrl+`"));
    let close = to.panels.closing_action();
    let repeats = REPEATING.contains(&chord.as_str())
        || matches!(action, Some(Action::StepBack | Action::StepForward))
        || chord == "backspace" && action.is_none() && to.live.game().takes_text();

    if to.panels.is_typing() && PASTE.contains(&chord.as_str()) {
        return Some(Action::Clipboard(ClipboardRequest::Paste));
    } else if to.panels.sidebar.tuning.typing.is_some() && !always {
        to.panels.sidebar.tuning.key(key, to.live);
    } else if chord == "escape" && (key.repeat || close.is_some()) {
        // One press closes one thing, and only a press that closes nothing goes to the game.
        return close.filter(|_| !key.repeat);
    } else if to.panels.console.open && !always {
        return to.panels.console.key(key, to.live);
    } else if let (Some(menu), None) = (&mut to.panels.menu, &action) {
        return menu.key(&chord);
    } else if key.repeat && !repeats {
        // An auto-repeat does not act again. It only types.
        if action.is_none() {
            type_key(key, to);
        }
    } else if action.is_some() {
        return action;
    } else if chord == "enter" && to.live.is_replay() {
        return Some(Action::TakeOver);
    } else {
        key.held_names().for_each(|name| to.hold(name));
        if !key.name.is_empty() {
            to.live.send(Event::Key(chord));
        }
        type_key(key, to);
    }
    None
}

fn type_key(key: &Keystroke, to: &mut Targets) {
    // On a Mac, the key that is alt elsewhere types symbols and accents.
    if !key.ctrl && (!key.alt || cfg!(target_os = "macos")) {
        text(&key.text, to);
    }
}

/// Tells the game what was typed, if it listens. Enter, backspace and the like are keys, not text.
pub fn text(typed: &str, to: &mut Targets) {
    if !typed.is_empty() && !typed.contains(char::is_control) && to.live.game().takes_text() {
        to.live.send(Event::Text(typed.to_owned()));
    }
}

/// A gamepad's button is the game's, unless the menu of scenes is open.
pub fn pad_button(name: &str, to: &mut Targets) -> Option<Action> {
    match (&mut to.panels.menu, gamepad::control(name)?) {
        (Some(menu), arrow @ ("up" | "down")) => menu.key(arrow),
        (Some(menu), "a" | "start") => menu.key("enter"),
        (Some(_), _) => Some(Action::ToggleMenu),
        (None, _) => {
            to.hold(name);
            to.live.send(Event::Key(name.to_owned()));
            None
        }
    }
}

/// A key of the locked tools does nothing, so that a game hears the same keys packed or not.
fn host_action(chord: &str, panels: &Panels, claims: &[String]) -> Option<Action> {
    let has_chord =
        |binding: &Binding| binding.keys.iter().any(|key| offered(key, claims) == chord);
    let in_force =
        bindings::in_force(panels.locked, panels.sealed).find(|binding| has_chord(binding));
    let is_bound = BINDINGS.iter().any(has_chord);
    in_force.map(|binding| binding.action.clone()).or(is_bound.then_some(Action::Nothing))
}

pub fn key_up(name: &str, to: &mut Targets) {
    if name == REWIND_KEY {
        to.live.set_rewinding(false);
    }
    to.release(name);
}

pub fn release_all(to: &mut Targets) {
    key_up(REWIND_KEY, to);
    to.held.clone().iter().for_each(|name| key_up(name, to));
}
