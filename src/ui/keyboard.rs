//! Who gets a key: whatever is being typed into, else the host, else the game's scripts.

use super::action::Action;
use super::sidebar::Tab;
use super::{Keystroke, Ui};
use crate::message::Event;

pub struct Binding {
    /// The first is the one that is listed.
    pub keys: &'static [&'static str],
    pub purpose: &'static str,
    action: Action,
}

const fn bind(keys: &'static [&'static str], purpose: &'static str, action: Action) -> Binding {
    Binding { keys, purpose, action }
}

const REWIND_KEY: &str = "backspace";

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
const REPEATING: [&str; 4] = ["+", "-", ",", "."];

pub fn is_function_key(name: &str) -> bool {
    name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
}

impl Ui {
    pub(super) fn key_down(&mut self, key: &Keystroke) {
        let chord = key.chord();
        let bound = BINDINGS.iter().find(|binding| binding.keys.contains(&chord.as_str()));
        let action = bound.map(|binding| binding.action.clone());
        // These stay with the host even while a line is typed.
        let always = action.is_some()
            && (is_function_key(&chord) || matches!(&*chord, "`" | "ctrl+q" | "ctrl+r"));

        if self.sidebar.tuning.typing.is_some() && !always {
            self.sidebar.tuning.key(key, &mut self.live);
        } else if chord == "escape" && (key.repeat || self.close_something()) {
            // One press closes one thing, and only a press that closes nothing goes further.
        } else if self.console.open && !always {
            self.console.key(key, &mut self.live);
        } else if self.menu.is_some() && action.is_none() {
            self.menu_key(&chord);
        } else if key.repeat && !REPEATING.contains(&chord.as_str()) {
            // It acted when it went down.
        } else if let Some(action) = action {
            self.perform(action);
        } else if chord == "enter" && self.live.is_replay() {
            self.perform(Action::TakeOver);
        } else {
            self.hold(&key.name);
            self.live.send(Event::Key(chord));
        }
    }

    pub(super) fn key_up(&mut self, name: &str) {
        if name == REWIND_KEY {
            self.live.set_rewinding(false);
        }
        if self.held.remove(name) {
            self.live.send(Event::Up(name.to_owned()));
        }
    }

    /// Tells the game that a key or a button is down. It will hear of the release, whatever opens.
    pub(super) fn hold(&mut self, name: &str) {
        if self.held.insert(name.to_owned()) {
            self.live.send(Event::Down(name.to_owned()));
        }
    }

    pub(super) fn release_keys(&mut self) {
        self.key_up(REWIND_KEY);
        self.held.clone().iter().for_each(|name| self.key_up(name));
    }

    fn menu_key(&mut self, chord: &str) {
        let Some(menu) = &mut self.menu else { return };
        match chord {
            "up" => menu.step(-1),
            "down" => menu.step(1),
            "enter" => {
                let choice = menu.choice();
                self.perform(choice);
            }
            letter => menu.jump_to(letter),
        }
    }

    /// Closes the topmost thing that is open, and says whether there was one.
    fn close_something(&mut self) -> bool {
        let open = [
            self.menu.is_some().then_some(Action::ToggleMenu),
            self.key_list.then_some(Action::ToggleKeyList),
            self.console.open.then_some(Action::ToggleConsole),
            self.sidebar.tab.map(Action::ToggleTab),
        ];
        open.into_iter().flatten().next().map(|action| self.perform(action)).is_some()
    }
}
