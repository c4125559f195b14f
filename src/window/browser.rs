//! Replaces this module in a browser. The page, in `assets/web/`, has the event loop: it sends
//! requests and gets answers, both as JSON.

mod error;
#[path = "gamepads/places.rs"]
mod gamepads;
mod key_names;
mod present;

pub use error::Error;
pub use present::Present;

use crate::gamepad::{AXES, BUTTONS};
use crate::keys::HeldKeys;
use crate::sound;
use crate::ui::{Button, ClipboardRequest, Input, Keystroke, News, Screen, WindowStart};
use crate::watch::Wake;
use gamepads::{Change, Places};
use glam::DVec2;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use wide::bytemuck::cast;
use wide::u32x4;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Request {
    Frame {
        seconds: f64,
        width: u32,
        height: u32,
        scale: f64,
    },
    Sound {
        frames: usize,
    },
    KeyDown {
        key: String,
        code: String,
        shift: bool,
        ctrl: bool,
        alt: bool,
        repeat: bool,
    },
    KeyUp {
        code: String,
    },
    Text {
        text: String,
    },
    Move {
        x: f64,
        y: f64,
    },
    Button {
        button: usize,
        down: bool,
    },
    Wheel {
        notches: f64,
    },
    /// With no `control`, the gamepad has gone.
    Gamepad {
        device: usize,
        control: Option<String>,
        value: f64,
    },
    Drop {
        path: PathBuf,
    },
    Blur,
    Warn {
        text: String,
    },
}

struct Page {
    ui: Box<dyn Screen>,
    tell: Box<dyn FnMut(News)>,
    held: HeldKeys<String>,
    gamepads: Places,
    size: (u32, u32, f64),
    /// The page reads these three in place, so they must last until its next request.
    image: Vec<u32x4>,
    samples: Vec<[f32; 2]>,
    answer: CString,
}

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

pub struct Display;

impl Display {
    pub fn connect() -> Result<Self, Error> {
        Ok(Self)
    }

    /// The page asks for every frame, so nothing needs waking.
    pub fn wake(&self) -> Wake {
        Arc::new(|| ())
    }

    /// Returns at once. `ui` lives on for as long as the page does, so it is never finished.
    pub fn show<S: Screen + 'static, T: Default, E>(
        self,
        ui: S,
        _: WindowStart,
        _: Present,
        tell: impl FnMut(News) + 'static,
        _: impl FnOnce(S, Result<(), Error>) -> Result<T, E>,
    ) -> Result<Result<T, E>, Error> {
        let (held, gamepads, size, image, samples, answer) = Default::default();
        let (ui, tell) = (Box::new(ui), Box::new(tell));
        PAGE.set(Some(Page { ui, tell, held, gamepads, size, image, samples, answer }));
        Ok(Ok(T::default()))
    }
}

/// Gives null if no game is shown, or the request makes no sense.
///
/// # Safety
/// `request` is a C string.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn carom_request(request: *const c_char) -> *const c_char {
    let request = serde_json::from_slice(unsafe { CStr::from_ptr(request) }.to_bytes());
    PAGE.with_borrow_mut(|page| {
        let (Some(page), Ok(request)) = (page, request) else { return std::ptr::null() };
        page.answer = CString::new(page.serve(request).to_string()).unwrap_or_default();
        page.answer.as_ptr()
    })
}

impl Page {
    fn serve(&mut self, request: Request) -> Value {
        let inputs = match request {
            Request::Frame { seconds, width, height, scale } => {
                return self.frame(seconds, (width, height, scale));
            }
            Request::Sound { frames } => {
                self.samples.resize(frames, [0.0; 2]);
                sound::fill(&mut self.samples);
                return self.samples.as_ptr().addr().into();
            }
            Request::Warn { text } => {
                self.ui.warn(text);
                Vec::new()
            }
            Request::KeyDown { key, code, shift, ctrl, alt, repeat } => {
                let names = key_names::named(&key, &code, self.ui.is_typing());
                let text = if key_names::is_word(&key) { String::new() } else { key };
                self.held.press(code, names.held_names().map(str::to_owned).collect());
                vec![Input::KeyDown(Keystroke { text, shift, ctrl, alt, repeat, ..names })]
            }
            Request::KeyUp { code } => {
                self.held.release(&code).into_iter().map(Input::KeyUp).collect()
            }
            Request::Text { text } => vec![Input::Text(text)],
            Request::Move { x, y } => vec![Input::Move(DVec2::new(x, y))],
            Request::Button { button, down } => {
                let button = [Button::Left, Button::Middle, Button::Right].get(button).copied();
                Vec::from_iter(button.map(if down { Input::Press } else { Input::Release }))
            }
            Request::Wheel { notches } => vec![Input::Wheel(notches)],
            Request::Gamepad { device, control, value } => {
                let known =
                    BUTTONS.into_iter().chain(AXES).find(|&it| Some(it) == control.as_deref());
                self.gamepads
                    .hear(device, known.map_or(Change::Went, |it| Change::Moved(it, value)))
            }
            Request::Drop { path } => vec![Input::Drop(path)],
            Request::Blur => {
                self.held = HeldKeys::default();
                vec![Input::FocusLost]
            }
        };
        inputs.into_iter().for_each(|input| self.ui.input(input));
        match self.ui.take_clipboard_request() {
            Some(ClipboardRequest::Copy(text)) => json!({ "copy": text }),
            Some(ClipboardRequest::Paste) => json!({ "paste": true }),
            None => json!({}),
        }
    }

    /// `pixels` is left out if the last picture still holds.
    fn frame(&mut self, seconds: f64, size: (u32, u32, f64)) -> Value {
        let is_resized = std::mem::replace(&mut self.size, size) != size;
        self.ui.resize(size.0, size.1, size.2);
        let has_changed = self.ui.update(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let pixels = (has_changed || is_resized).then(|| {
            to_rgba(self.ui.paint().pixels(), &mut self.image);
            self.image.as_ptr().addr()
        });
        self.ui.take_news().into_iter().for_each(&mut self.tell);
        json!({ "pixels": pixels, "cursor": self.ui.shows_cursor(), "quit": self.ui.wants_to_quit() })
    }
}

/// Turns pixels of `0x00RRGGBB` into the bytes of an `ImageData`: red, green, blue and alpha.
fn to_rgba(pixels: &[u32], image: &mut Vec<u32x4>) {
    const GREEN: u32x4 = u32x4::from_array([0x0000_ff00; 4]);
    const ALPHA: u32x4 = u32x4::from_array([0xff00_0000; 4]);
    let swapped = |block: &[u32; 4]| {
        let block: u32x4 = cast(*block);
        ALPHA | block << 16_u32 | block & GREEN | block >> 16_u32
    };
    let (blocks, rest) = pixels.as_chunks();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or_default());
    image.resize(blocks.len() + 1, ALPHA);
    for (at, block) in blocks.iter().enumerate() {
        image[at] = swapped(block);
    }
    image[blocks.len()] = swapped(&last);
}
