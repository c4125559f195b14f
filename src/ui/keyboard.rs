//! Who gets a key: whatever is being typed into, else the host, else the game's scripts.

use super::action::Action;
use super::bindings::{BINDINGS, REPEATING, REWIND_KEY, is_function_key};
use super::input::Keystroke;
use super::targets::Targets;
use crate::message::Event;

/// Hands `key` to whoever it is for, or gives the host's action that it stands for.
pub fn key_down(key: &Keystroke, to: &mut Targets) -> Option<Action> {
    let chord = key.chord();
    let bound = BINDINGS.iter().find(|binding| binding.keys.contains(&chord.as_str()));
    let action = bound.map(|binding| binding.action.clone());
    // These stay with the host even while a line is typed.
    let always = action.is_some()
        && (is_function_key(&chord) || matches!(&*chord, "`" | "ctrl+q" | "ctrl+r"));
    let close = to.panels.close_topmost();

    if to.panels.sidebar.tuning.typing.is_some() && !always {
        to.panels.sidebar.tuning.key(key, to.live);
    } else if chord == "escape" && (key.repeat || close.is_some()) {
        // One press closes one thing, and only a press that closes nothing goes to the game.
        return close.filter(|_| !key.repeat);
    } else if to.panels.console.open && !always {
        to.panels.console.key(key, to.live);
    } else if let (Some(menu), None) = (&mut to.panels.menu, &action) {
        return menu.key(&chord);
    } else if key.repeat && !REPEATING.contains(&chord.as_str()) {
        // It acted when it went down.
    } else if action.is_some() {
        return action;
    } else if chord == "enter" && to.live.is_replay() {
        return Some(Action::TakeOver);
    } else {
        to.hold(&key.name);
        to.live.send(Event::Key(chord));
    }
    None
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
