//! What the editor's window needs of the tools for a level or for a circuit.

use super::cursor::Cursor;
use crate::editor::{Editor, Runnable};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::source::{Param, ParamInfo};
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::form::{Column, Form};
use crate::ui::panels::tuning::Tuning;
use crate::ui::text_field::TextField;

/// A button of the tool box.
pub struct Tool {
    pub name: &'static str,
    pub key: &'static str,
    pub hint: &'static str,
}

/// How one sort of model is changed with the mouse and the keys.
pub trait Tools: Default {
    type Model: Runnable;
    /// The step of the grid at the start, in metres, and whether it is on.
    const GRID: (f64, bool);
    /// Whether the model names scripts, and so has fields to show and a place for tuned values.
    const HAS_SCRIPTS: bool = true;

    fn tools() -> impl Iterator<Item = &'static Tool>;

    /// The index in [`Self::tools`] of the one in use.
    fn tool(&self) -> usize;

    /// What the view shows at first, if there is anything to show.
    fn extent(model: &Self::Model) -> Option<Bounds>;

    fn press(&mut self, cursor: &Cursor, editor: &mut Editor<Self::Model>);

    /// Once a frame, while the cursor is moving with the button down.
    fn drag(&mut self, cursor: &Cursor, editor: &mut Editor<Self::Model>);

    fn release(&mut self, cursor: &Cursor, editor: &mut Editor<Self::Model>);

    fn command(&mut self, command: Command, cursor: &Cursor, editor: &mut Editor<Self::Model>);

    /// Gives one of the panel's controls a value, or for `None` takes it away.
    fn set(
        &mut self,
        model: &mut Self::Model,
        game: &Game,
        name: &str,
        value: Option<Param>,
    ) -> Result<(), String>;

    /// The text that would give a control the value that it has.
    fn text_of(&self, editor: &Editor<Self::Model>, name: &str) -> String;

    /// A step has been taken or undone. Any drag is over, and what was selected may be gone. A
    /// half-drawn thing may have come back, and its tool must come with it.
    fn review(&mut self, editor: &Editor<Self::Model>);

    /// The selection as text, for the clipboard.
    fn copy(&self, _: &Self::Model) -> Option<String> {
        None
    }

    /// The line that searches a list of choices, while one is open.
    fn search(&mut self) -> Option<&mut TextField> {
        None
    }

    fn is_searching(&self) -> bool {
        false
    }

    fn first_choice(&self, _: &Editor<Self::Model>) -> Option<Action> {
        None
    }

    /// Puts in `model` a value that was tuned in play. False if it has no place for it.
    fn keep(_model: &mut Self::Model, _name: &str, _value: &Param) -> bool {
        false
    }

    /// The parameters whose points and vectors can be dragged just now.
    fn handles(&self, _: &Editor<Self::Model>) -> Vec<ParamInfo> {
        Vec::new()
    }

    /// Draws over the world: the dry run, the selection and its grips.
    fn paint_marks(&self, canvas: &mut Canvas, cursor: &Cursor, editor: &mut Editor<Self::Model>);

    fn paint_panel(
        &self,
        form: &mut Form,
        column: &mut Column,
        controls: &mut Tuning,
        editor: &Editor<Self::Model>,
    );
}
