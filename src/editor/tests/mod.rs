//! The editor's promises about work and its files, with no mouse.

mod circuits;
mod edits;
mod files;
mod history;

use super::level::{Id, Level, List, Motion, Selection};
use super::model::Reading;
use super::*;
use crate::source::{Source, Sources};
use crate::watch::{Layers, LinkGuard};
use glam::DVec2;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;

/// It has something in every list, and is laid out by hand.
pub const SAMPLE: &str = include_str!("../../../tests/samples/level-v1.lua");

/// A folder with one file to edit, which the game calls `yard`.
pub struct Folder {
    folder: TempDir,
    histories: TempDir,
    name: String,
}

impl Folder {
    /// An empty `text` is no file.
    pub fn new(name: &str, text: &str) -> Self {
        let [folder, histories] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let folder = Self { folder, histories, name: name.to_owned() };
        if !text.is_empty() {
            folder.write(text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, text: &str) {
        fs::write(self.path(&self.name), text).unwrap();
    }

    pub fn text(&self) -> String {
        fs::read_to_string(self.path(&self.name)).unwrap()
    }

    /// Makes the file that the editor has gone on to, by saving a copy, the one that is meant.
    pub fn follow<M: Runnable>(&mut self, editor: &Editor<M>) {
        self.name = editor.document().place().file.file_name().unwrap().display().to_string();
    }

    fn history_file(&self) -> PathBuf {
        history_file::HistoryFile::path_for(&self.path(&self.name), self.histories.path())
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap().flatten();
        let mut names: Vec<_> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn try_open<M: Runnable>(&self) -> Result<Editor<M>, String> {
        let place = Place {
            histories: Some(self.histories.path().into()),
            links: LinkGuard::default().with([self.folder.path()]),
            ..Place::new("yard", &self.path(&self.name))
        };
        Editor::open(place, Setup::new(Layers::built_in().sources(), ""), Arc::new(|| ()))
    }

    pub fn open<M: Runnable>(&self) -> Editor<M> {
        self.try_open().unwrap()
    }
}

fn read<M: Model>(text: &str) -> Reading<M> {
    M::read(Source::new(&M::path("yard"), "yard", text), &Sources::default()).unwrap()
}

fn only(list: List, index: usize) -> Selection {
    Selection::from([Id { list, index }])
}

fn move_ball(editor: &mut Editor<Level>, x: f64) {
    editor.change(|level| level.arrange(&only(List::Bodies, 0), Motion::by(DVec2::X * x)));
}

fn said<M: Runnable>(editor: &mut Editor<M>) -> String {
    editor.take_messages().into_iter().map(|message| message.text + "\n").collect()
}

/// The lines of `after` that differ from those of `before`, which has as many.
fn changed_lines<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    assert_eq!(before.lines().count(), after.lines().count());
    before.lines().zip(after.lines()).filter(|(a, b)| a != b).map(|(_, line)| line).collect()
}
