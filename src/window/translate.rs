//! The window system's keys and clicks, as the interface's [`Input`].

use glam::DVec2;
use winit::event::{ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::window::Window;

use crate::keys::{HeldKeys, name_of_typed};
use crate::ui::{Button, Input, Keystroke, Screen};

/// Logical pixels of touchpad travel that count as one notch of a wheel.
const NOTCH: f64 = 50.0;

#[derive(Default)]
pub(super) struct Translator {
    modifiers: ModifiersState,
    held: HeldKeys<PhysicalKey>,
}

impl Translator {
    pub fn translate(
        &mut self,
        event: WindowEvent,
        window: &Window,
        ui: &impl Screen,
    ) -> Vec<Input> {
        let scale = window.scale_factor();
        let input = match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => match event.state {
                // Keys that were down when the window gained focus were meant for another.
                ElementState::Pressed if is_synthetic => {
                    window.reset_dead_keys();
                    None
                }
                ElementState::Pressed => Some(Input::KeyDown(self.press(&event, window, ui))),
                ElementState::Released => {
                    let names = self.held.release(&event.physical_key);
                    return names.into_iter().map(Input::KeyUp).collect();
                }
            },
            WindowEvent::Ime(Ime::Commit(text)) => Some(Input::Text(text)),
            WindowEvent::CursorMoved { position, .. } => {
                Some(Input::Move(DVec2::new(position.x, position.y) / scale))
            }
            WindowEvent::MouseInput { state, button, .. } => button_of(button)
                .map(if state.is_pressed() { Input::Press } else { Input::Release }),
            WindowEvent::MouseWheel { delta, .. } => Some(Input::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => f64::from(notches),
                MouseScrollDelta::PixelDelta(travel) => travel.y / scale / NOTCH,
            })),
            WindowEvent::Focused(false) => {
                self.held = HeldKeys::default();
                Some(Input::FocusLost)
            }
            _ => None,
        };
        input.into_iter().collect()
    }

    fn press(&mut self, event: &KeyEvent, window: &Window, ui: &impl Screen) -> Keystroke {
        let typing = ui.is_typing();
        let (logical, physical) = (&event.logical_key, event.physical_key);
        let mut text = event.text.as_deref().unwrap_or_default().to_owned();
        // On a German keyboard the only `^` is a dead key. Lua wants `2^3`, and not `2³`.
        let is_power = *logical == Key::Dead(Some('^')) && physical == KeyCode::Backquote && typing;
        if is_power {
            text = "^".to_owned();
        }
        // Outside a line of text a dead key is a key like any other, and must not change the next.
        if matches!(logical, Key::Dead(_)) && (is_power || !ui.takes_text()) {
            window.reset_dead_keys();
        }
        let key = Keystroke {
            name: name_of(logical, physical, typing),
            alias: alias_of(logical, physical),
            text,
            shift: self.modifiers.shift_key(),
            // AltGr, which types symbols, arrives as both on Windows.
            ctrl: self.modifiers.control_key() && !self.modifiers.alt_key()
                || self.modifiers.super_key(),
            alt: self.modifiers.alt_key() && !self.modifiers.control_key(),
            repeat: event.repeat,
        };
        self.held.press(physical, key.held_names().map(str::to_owned).collect());
        key
    }
}

fn button_of(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Middle => Some(Button::Middle),
        _ => None,
    }
}

/// The name that scripts know a key by: what it types, or a word such as `left`. It may have none.
fn name_of(logical: &Key, physical: PhysicalKey, typing: bool) -> String {
    match logical {
        // The console's key is a dead accent on many layouts.
        Key::Dead(_) if physical == KeyCode::Backquote && !typing => "`".to_owned(),
        Key::Character(text) => name_of_typed(text, place_of(physical)),
        Key::Named(named) => {
            format!("{named:?}").to_lowercase().replace("arrow", "").replace("control", "ctrl")
        }
        Key::Dead(_) | Key::Unidentified(_) => String::new(),
    }
}

/// A key's place, such as `@w`, or a modifier's side, such as `lshift`.
fn alias_of(logical: &Key, physical: PhysicalKey) -> Option<String> {
    let side = |name: &str, right: KeyCode| {
        Some(format!("{}{name}", if physical == right { 'r' } else { 'l' }))
    };
    match logical {
        Key::Named(NamedKey::Shift) => side("shift", KeyCode::ShiftRight),
        Key::Named(NamedKey::Control) => side("ctrl", KeyCode::ControlRight),
        _ => place_of(physical).map(|place| format!("@{place}")),
    }
}

/// What the key in this place types on a US keyboard.
fn place_of(physical: PhysicalKey) -> Option<char> {
    let PhysicalKey::Code(code) = physical else { return None };
    Some(match code {
        KeyCode::Backquote => '`',
        KeyCode::Minus => '-',
        KeyCode::Equal => '=',
        KeyCode::BracketLeft => '[',
        KeyCode::BracketRight => ']',
        KeyCode::Backslash => '\\',
        KeyCode::Semicolon => ';',
        KeyCode::Quote => '\'',
        KeyCode::Comma => ',',
        KeyCode::Period => '.',
        KeyCode::Slash => '/',
        _ => {
            let name = format!("{code:?}").to_lowercase();
            name.strip_prefix("key").or(name.strip_prefix("digit"))?.parse().ok()?
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_named_by_what_they_type_and_where_they_are() {
        let typed = |text: &str| Key::Character(text.into());
        let cases = [
            (typed("P"), KeyCode::KeyP, "p", Some("@p")),
            (typed("="), KeyCode::Equal, "+", Some("@=")),
            (typed("+"), KeyCode::NumpadAdd, "+", None),
            (typed("z"), KeyCode::KeyW, "z", Some("@w")),
            (typed("é"), KeyCode::Digit2, "é", Some("@2")),
            (typed("€"), KeyCode::KeyE, "€", Some("@e")),
            (typed("Ц"), KeyCode::KeyW, "w", Some("@w")),
            (typed("ς"), KeyCode::KeyW, "w", Some("@w")),
            (Key::Dead(Some('^')), KeyCode::Backquote, "`", Some("@`")),
            (Key::Dead(Some('^')), KeyCode::BracketLeft, "", Some("@[")),
            (Key::Named(NamedKey::ArrowLeft), KeyCode::ArrowLeft, "left", None),
            (Key::Named(NamedKey::Control), KeyCode::ControlLeft, "ctrl", Some("lctrl")),
            (Key::Named(NamedKey::Shift), KeyCode::ShiftRight, "shift", Some("rshift")),
            (Key::Named(NamedKey::PageUp), KeyCode::PageUp, "pageup", None),
            (Key::Named(NamedKey::F12), KeyCode::F12, "f12", None),
        ];
        for (logical, physical, name, alias) in cases {
            assert_eq!(name_of(&logical, physical.into(), false), name);
            assert_eq!(alias_of(&logical, physical.into()).as_deref(), alias);
        }
    }
}
