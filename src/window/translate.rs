//! The window system's keys and clicks, as the interface's [`Input`].

use std::collections::HashMap;

use glam::DVec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

use crate::ui::{Button, Input, Keystroke};

/// Logical pixels of touchpad travel that count as one notch of a wheel.
const NOTCH: f64 = 50.0;

#[derive(Default)]
pub(super) struct Translator {
    modifiers: ModifiersState,
    /// The name that each held key went down under, which shift may since have changed.
    held: HashMap<PhysicalKey, String>,
}

impl Translator {
    /// `scale` is the window's pixels to a logical pixel.
    pub fn translate(&mut self, event: &WindowEvent, scale: f64) -> Option<Input> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => match event.state {
                // Keys that were down when the window gained focus were meant for another.
                ElementState::Pressed if *is_synthetic => None,
                ElementState::Pressed => self.press(event),
                ElementState::Released => self.held.remove(&event.physical_key).map(Input::KeyUp),
            },
            WindowEvent::CursorMoved { position, .. } => {
                Some(Input::Move(DVec2::new(position.x, position.y) / scale))
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Left,
                    MouseButton::Right => Button::Right,
                    MouseButton::Middle => Button::Middle,
                    _ => return None,
                };
                Some(if state.is_pressed() { Input::Press(button) } else { Input::Release(button) })
            }
            WindowEvent::MouseWheel { delta, .. } => Some(Input::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                MouseScrollDelta::PixelDelta(travel) => travel.y / scale / NOTCH,
            })),
            WindowEvent::Focused(false) => {
                self.held.clear();
                Some(Input::FocusLost)
            }
            _ => None,
        }
    }

    fn press(&mut self, event: &KeyEvent) -> Option<Input> {
        let name = name_of(&event.logical_key, event.physical_key)?;
        self.held.entry(event.physical_key).or_insert_with(|| name.clone());
        Some(Input::KeyDown(Keystroke {
            name,
            text: event.text.as_deref().unwrap_or_default().to_owned(),
            shift: self.modifiers.shift_key(),
            // AltGr, which types symbols, arrives as both on Windows.
            ctrl: self.modifiers.control_key() && !self.modifiers.alt_key()
                || self.modifiers.super_key(),
            alt: self.modifiers.alt_key() && !self.modifiers.control_key(),
            repeat: event.repeat,
        }))
    }
}

/// The name that scripts know a key by: what it types, in lower case, or a word such as `left`.
fn name_of(logical: &Key, physical: PhysicalKey) -> Option<String> {
    let name = match logical {
        // The console's key is a dead accent on many layouts.
        Key::Dead(_) if physical == KeyCode::Backquote => "`".to_owned(),
        Key::Character(text) if text == "=" => "+".to_owned(),
        Key::Character(text) => text.to_lowercase(),
        Key::Named(named) => {
            format!("{named:?}").to_lowercase().replace("arrow", "").replace("control", "ctrl")
        }
        Key::Dead(_) | Key::Unidentified(_) => return None,
    };
    Some(name)
}

#[cfg(test)]
mod tests {
    use winit::keyboard::NamedKey;

    use super::*;

    #[test]
    fn keys_are_named_by_what_they_type() {
        let cases = [
            (Key::Character("P".into()), KeyCode::KeyP, "p"),
            (Key::Character("=".into()), KeyCode::Equal, "+"),
            (Key::Character("+".into()), KeyCode::NumpadAdd, "+"),
            (Key::Character("z".into()), KeyCode::KeyW, "z"),
            (Key::Dead(Some('^')), KeyCode::Backquote, "`"),
            (Key::Named(NamedKey::ArrowLeft), KeyCode::ArrowLeft, "left"),
            (Key::Named(NamedKey::Control), KeyCode::ControlLeft, "ctrl"),
            (Key::Named(NamedKey::PageUp), KeyCode::PageUp, "pageup"),
            (Key::Named(NamedKey::F12), KeyCode::F12, "f12"),
        ];
        for (logical, physical, name) in cases {
            assert_eq!(name_of(&logical, physical.into()).as_deref(), Some(name));
        }
    }
}
