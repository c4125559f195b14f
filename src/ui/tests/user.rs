//! A user's keys and mouse, and a film of what they do.

use std::f64::consts::PI;
use std::time::Duration;

use glam::DVec2;

use crate::render::palette::{BLACK, WHITE};
use crate::render::{Canvas, GifWriter};
use crate::ui::{Button, GameScreen, Input, Keystroke, Screen};

pub const FRAME: Duration = Duration::from_micros(16_667);

/// A key, or a chord such as `shift+p`.
pub fn stroke(chord: &str) -> Keystroke {
    let name = chord.trim_start_matches("ctrl+").trim_start_matches("shift+");
    Keystroke {
        name: name.to_owned(),
        text: if name.chars().count() == 1 { name.to_owned() } else { String::new() },
        shift: chord.contains("shift+"),
        ctrl: chord.contains("ctrl+"),
        ..Keystroke::default()
    }
}

pub trait User: Screen {
    /// The picture, once all that other threads work out is in it.
    fn finished_picture(&mut self) -> &mut Canvas;

    fn tap(&mut self, chords: &[&str]) {
        for key in chords.iter().map(|chord| stroke(chord)) {
            self.input(Input::KeyDown(key.clone()));
            self.input(Input::KeyUp(key.name));
        }
    }

    fn type_in(&mut self, text: &str) {
        for letter in text.chars().map(String::from) {
            let name = if letter == " " { "space".to_owned() } else { letter.to_lowercase() };
            self.input(Input::KeyDown(Keystroke { text: letter, ..stroke(&name) }));
        }
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.update(FRAME);
        }
    }

    fn click_at(&mut self, at: DVec2) {
        self.input(Input::Move(at));
        self.input(Input::Press(Button::Left));
        self.input(Input::Release(Button::Left));
        self.frames(1);
    }

    fn drag(&mut self, from: DVec2, to: DVec2) {
        self.input(Input::Move(from));
        self.input(Input::Press(Button::Left));
        self.input(Input::Move(to));
        self.input(Input::Release(Button::Left));
        self.frames(1);
    }
}

impl User for GameScreen {
    fn finished_picture(&mut self) -> &mut Canvas {
        self.live.settle();
        self.paint();
        &mut self.canvas
    }
}

pub struct Film<S> {
    pub ui: S,
    gif: GifWriter<Vec<u8>>,
    cursor: DVec2,
}

impl<S: User> Film<S> {
    const DELAY: u16 = 5;

    pub fn new(mut ui: S, cursor: DVec2) -> Self {
        Self { gif: GifWriter::new(Vec::new(), ui.paint()).unwrap(), ui, cursor }
    }

    /// Films the cursor moving smoothly to `goal`.
    pub fn glide(&mut self, goal: DVec2, seconds: f64) {
        let (start, frames) = (self.cursor, (seconds * 100.0) as u16 / Self::DELAY);
        for frame in 1..=frames {
            self.cursor =
                start.lerp(goal, 0.5 - 0.5 * (PI * f64::from(frame) / f64::from(frames)).cos());
            self.ui.input(Input::Move(self.cursor));
            self.ui.frames(3);
            let canvas = self.ui.finished_picture();
            let arrow = [(0.0, 0.0), (12.0, 13.0), (5.0, 13.5), (0.0, 18.0), (0.0, 0.0)]
                .map(|at| self.cursor + DVec2::from(at));
            canvas.path(arrow, 2.0, BLACK);
            canvas.polygon(arrow, WHITE);
            self.gif.add(canvas, Self::DELAY).unwrap();
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        self.glide(self.cursor, seconds);
    }

    /// Writes it in `target/`.
    pub fn save(self, name: &str) {
        let path = format!("{}/target/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::write(path, self.gif.finish().unwrap()).unwrap();
    }
}
