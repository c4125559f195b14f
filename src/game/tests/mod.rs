//! What scripts may count on, tried on real games that are fed events directly.

mod api;
mod bits;
mod blame;
mod faults;
mod fields;
mod laws;
mod levels;
mod maps;
mod objects;
mod params;
mod pausing;
mod plots;
mod predictions;
mod rations;
mod reference;
mod reloading;
mod rights;
mod snapshots;
mod state;
mod stored;
mod timers;
mod vehicles;

use super::{Game, Setup};
use crate::message::{Event, Note};
use crate::source::{Change, Source};
use crate::watch::Layers;
use serde_json::Value;

/// A scene with one ball, named `ball`, in the field `probe`.
const BALL_IN_PROBE: &str = "world.add_field('probe') world.spawn({ name = 'ball' })";

/// The built-in scripts under `files`, and a scene whose `setup` has `code` on line 2.
fn setup(code: &str, files: &[(&str, &str)]) -> Setup {
    let mut sources = Layers::built_in().sources();
    let scene = format!("return {{ setup = function(self)\n{code}\nend }}");
    for (path, text) in files.iter().chain([&("scenes/test.lua", scene.as_str())]) {
        sources.stack(Source::new(path, path, text));
    }
    Setup::new(sources, "test")
}

fn game(code: &str, files: &[(&str, &str)]) -> Game {
    Game::new(setup(code, files)).unwrap()
}

/// A script whose one `hook` has `code` on line 2, and sees its arguments as `a`, `b` and `c`.
fn script(hook: &str, code: &str) -> String {
    format!("return {{ {hook} = function(self, a, b, c)\n{code}\nend }}")
}

impl Game {
    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Saves `files` together.
    fn save(&mut self, files: &[(&str, &str)]) {
        let change = |&(path, text): &(&str, &str)| Change {
            path: path.to_owned(),
            source: Some(Source::new(path, path, text).into()),
        };
        self.apply(&Event::Reload(files.iter().map(change).collect()));
    }

    fn try_console(&mut self, line: &str) -> Result<String, String> {
        self.apply(&Event::Console(line.to_owned()));
        let answer = |note| if let Note::Console(answer) = note { Some(answer) } else { None };
        self.take_notes().into_iter().rev().find_map(answer).unwrap()
    }

    #[track_caller]
    fn console(&mut self, line: &str) -> String {
        self.try_console(line).unwrap()
    }

    /// The first body's change of velocity from fields in one more tick, as an acceleration in x.
    fn pull(&mut self) -> f64 {
        self.tick();
        (self.view().world().bodies()[0].contributions.field.x / self.dt() * 1e6).round() / 1e6
    }

    fn data(&self, key: &str) -> Value {
        self.data_json()[key].clone()
    }

    #[track_caller]
    fn assert_sound(&self) {
        assert_eq!(self.faults(), []);
    }

    /// Checks that one fault stands, and that it is at `file:line` and says `words`.
    #[track_caller]
    fn assert_fault(&self, file: &str, line: u32, words: &str) {
        let faults = self.faults();
        let [fault] = &faults[..] else {
            panic!("want one fault about '{words}', got {faults:#?}")
        };
        assert!(fault.message.contains(words), "no '{words}' in {fault}");
        assert_eq!((fault.file.as_str(), fault.line), (file, line), "{fault}");
    }
}
