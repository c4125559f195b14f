//! The window system's keys and clicks, as the interface's [`Input`].

use glam::DVec2;
use winit::event::{ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};
use winit::window::Window;

use super::key_names;
use crate::keys::HeldKeys;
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
        ui: &dyn Screen,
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
            WindowEvent::DroppedFile(path) => Some(Input::Drop(path)),
            WindowEvent::Focused(false) => {
                self.held = HeldKeys::default();
                Some(Input::FocusLost)
            }
            _ => None,
        };
        input.into_iter().collect()
    }

    fn press(&mut self, event: &KeyEvent, window: &Window, ui: &dyn Screen) -> Keystroke {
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
        let (meaning, place) = w3c_names(event);
        let (ctrl, alt) = (self.modifiers.control_key(), self.modifiers.alt_key());
        // AltGr, which types symbols, arrives as both on Windows.
        let is_alt_gr = cfg!(windows) && ctrl && alt && matches!(logical, Key::Character(_));
        let key = Keystroke {
            text,
            shift: self.modifiers.shift_key(),
            ctrl: ctrl && !is_alt_gr || self.modifiers.super_key(),
            alt: alt && !is_alt_gr,
            repeat: event.repeat,
            ..key_names::named(&meaning, &place, typing)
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

/// The W3C's names for what a key means, and for its place.
fn w3c_names(event: &KeyEvent) -> (String, String) {
    let key = match &event.logical_key {
        Key::Character(text) => text.to_string(),
        Key::Named(named) => format!("{named:?}"),
        Key::Dead(_) => key_names::DEAD.to_owned(),
        Key::Unidentified(_) => "Unidentified".to_owned(),
    };
    match event.physical_key {
        PhysicalKey::Code(code) => (key, format!("{code:?}")),
        PhysicalKey::Unidentified(_) => (key, String::new()),
    }
}
