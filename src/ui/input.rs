//! What a player does, told without reference to any window system.

use glam::DVec2;

/// A click that strays fewer logical pixels than this is not a drag.
pub const DRAG_THRESHOLD: f64 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    KeyDown(Keystroke),
    /// The key or gamepad button with this name came up.
    KeyUp(String),
    /// A gamepad's button went down. Its release is a [`Self::KeyUp`].
    PadButton(String),
    /// A gamepad's axis moved to here.
    Axis(String, f64),
    /// Text that was pasted, or composed by an input method.
    Text(String),
    /// To this point, in logical pixels from the top left.
    Move(DVec2),
    Press(Button),
    Release(Button),
    /// Notches away from the player.
    Wheel(f64),
    /// A file was dropped on the window.
    Drop(std::path::PathBuf),
    /// Another window has the keyboard, so no release of a key or a button will arrive.
    FocusLost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
}

impl Button {
    /// The name that scripts know it by.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Left => "mouse1",
            Self::Right => "mouse2",
            Self::Middle => "mouse3",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keystroke {
    /// Such as `p`, `+`, `left` or `f2`, whatever modifiers are held. A dead key has none.
    pub name: String,
    /// Another name that it is held under: its place, as `@w`, or its side, as `lshift`.
    pub alias: Option<String>,
    /// What it types, if anything.
    pub text: String,
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
    /// The key is being held, and was not pressed anew.
    pub repeat: bool,
}

impl Keystroke {
    pub fn held_names(&self) -> impl Iterator<Item = &str> {
        let names = [self.name.as_str()].into_iter().chain(self.alias.as_deref());
        names.filter(|name| !name.is_empty())
    }

    /// The name with its modifiers, such as `shift+p`. Shift is no modifier of a symbol, since
    /// whether a symbol needs it depends on the keyboard.
    pub(super) fn chord(&self) -> String {
        let shift = self.shift && self.name.starts_with(char::is_alphabetic);
        let held = [("ctrl", self.ctrl), ("alt", self.alt), ("shift", shift)];
        let modifiers = held.into_iter().filter(|&(name, held)| held && name != self.name);
        modifiers.map(|(name, _)| name).chain([self.name.as_str()]).collect::<Vec<_>>().join("+")
    }
}
