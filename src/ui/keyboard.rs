//! Who gets a key: whatever is being typed into, else the host, else the game's scripts.

use super::action::{Action, ClipboardRequest};
use super::bindings::{self, BINDINGS, Binding, REPEATING, REWIND_KEY};
use super::input::Keystroke;
use super::targets::Targets;
use crate::keys::{is_function_key, offered};
use crate::message::Event;

pub const PASTE: [&str; 3] = ["ctrl+v", "ctrl+shift+v", "shift+insert"];

/// Hands `key` to whoever it is for, or gives the host's action that it stands for.
pub fn key_down(key: &Keystroke, to: &mut Targets) -> Option<Action> {
    let chord = key.chord();
    let action = host_action(&chord, to.panels.locked, &to.live.game().claims());
    // These stay with the host even while a line is typed, unless the console's key types a letter
    // of its own, as on a Russian keyboard.
    let is_console_key = chord == "`" && (key.text == "`" || !to.panels.is_typing());
    let always = action.is_some()
        && (is_function_key(&key.name)
            || is_console_key
            || matches!(&*chord, "ctrl+q" | "ctrl+r" | "ctrl+`"));
    let close = to.panels.close_topmost();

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
    } else if key.repeat && !REPEATING.contains(&chord.as_str()) {
        // It acted when it went down.
    } else if action.is_some() {
        return action;
    } else if chord == "enter" && to.live.is_replay() {
        return Some(Action::TakeOver);
    } else {
        key.held_names().for_each(|name| to.hold(name));
        if !key.name.is_empty() {
            to.live.send(Event::Key(chord));
        }
    }
    None
}

/// A key of the locked tools does nothing, so that a game hears the same keys packed or not.
fn host_action(chord: &str, locked: bool, claims: &[String]) -> Option<Action> {
    let has_chord =
        |binding: &Binding| binding.keys.iter().any(|key| offered(key, claims) == chord);
    let in_force = bindings::in_force(locked).find(|binding| has_chord(binding));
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
