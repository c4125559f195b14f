//! The editor while nothing is being played: who gets each click and key.

use std::collections::BTreeMap;
use std::time::Duration;

use super::bindings::command_of;
use super::cursor::Cursor;
use super::mouse::{Hold, Mouse};
use super::tools::Tools;
use super::viewport::Viewport;
use crate::editor::Editor;
use crate::geometry::Bounds;
use crate::limits;
use crate::live::Announcement;
use crate::render::Canvas;
use crate::render::palette::{BAD, GOOD};
use crate::source::Param;
use crate::ui::action::{Action, ClipboardRequest};
use crate::ui::command::Command;
use crate::ui::fields;
use crate::ui::form::{Hotspot, action_at, share_across};
use crate::ui::input::{Button, Input, Keystroke};
use crate::ui::keyboard::PASTE;
use crate::ui::panels::LONGEST_PASTE;
use crate::ui::panels::notices::Notices;
use crate::ui::panels::tuning::Tuning;
use crate::ui::pointer::ZOOM;
use crate::ui::screen::{News, Screen};
use crate::ui::scroll::Scroll;
use crate::ui::text_field::TextField;

/// The least and greatest step of the grid, in metres.
const GRIDS: (f64, f64) = (1.0 / 16.0, 64.0);

pub(super) struct EditMode<T: Tools> {
    pub editor: Editor<T::Model>,
    pub tools: T,
    /// The editor's step at the last call of [`Tools::review`].
    reviewed: u64,
    pub viewport: Viewport,
    pub mouse: Mouse,
    pub hotspots: Vec<Hotspot>,
    pub controls: Tuning,
    pub scroll: Scroll,
    pub notices: Notices,
    pub grid: f64,
    pub snaps: bool,
    pub shows_fields: bool,
    pub key_list: bool,
    stale: bool,
    news: Vec<News>,
    clipboard_request: Option<ClipboardRequest>,
    pub wants_to_play: bool,
    pub quit: bool,
}

impl<T: Tools> EditMode<T> {
    pub fn new(editor: Editor<T::Model>) -> Self {
        let mut tools = T::default();
        tools.review(&editor);
        Self {
            viewport: Viewport::showing(Self::extent(&editor)),
            reviewed: editor.step(),
            editor,
            tools,
            mouse: Mouse::default(),
            hotspots: Vec::new(),
            controls: Tuning::default(),
            scroll: Scroll::default(),
            notices: Notices::default(),
            grid: T::GRID.0,
            snaps: T::GRID.1,
            shows_fields: T::HAS_SCRIPTS,
            key_list: false,
            stale: true,
            news: Vec::new(),
            clipboard_request: None,
            wants_to_play: false,
            quit: false,
        }
    }

    /// All that there is to see, with whatever is half drawn.
    fn extent(editor: &Editor<T::Model>) -> Option<Bounds> {
        let model = T::extent(editor.model())?;
        Bounds::around(editor.corners().iter().copied().chain([model.min, model.max]))
    }

    pub fn cursor(&self) -> Cursor {
        let is_free = self.mouse.position.is_some() && self.pointed_at().is_none();
        self.mouse.cursor(self.viewport.projection(), is_free, self.snaps.then_some(self.grid))
    }

    /// Ends whatever the mouse and the keys were doing, since their release will not be heard.
    pub fn let_go(&mut self) {
        self.catch_up();
        self.finish_typing();
        self.release();
        self.mouse.let_go();
        self.stale = true;
    }

    fn pointed_at(&self) -> Option<Action> {
        action_at(&self.hotspots, self.mouse.position?)
    }

    fn press(&mut self) {
        self.finish_typing();
        self.catch_up();
        if self.stale {
            // The click is aimed at what the last one opened, even if no frame has shown it yet.
            self.paint();
        }
        if let Some(action) = self.pointed_at() {
            self.mouse.hold = action.is_dragged().then(|| Hold::Control(action.clone()));
            self.perform(action);
        } else {
            self.mouse.hold = Some(Hold::World(self.cursor().point()));
            self.tools.press(&self.cursor(), &mut self.editor);
        }
    }

    /// Acts on where the mouse has got to. Once a frame is enough, however fast it reports.
    fn drag(&mut self) {
        match self.mouse.take_drag(&self.viewport.projection()) {
            Some(Hold::Control(action)) => self.perform(action),
            Some(Hold::World(_)) => self.tools.drag(&self.cursor(), &mut self.editor),
            None => {}
        }
    }

    fn release(&mut self) {
        self.drag();
        let cursor = self.cursor();
        match self.mouse.hold.take() {
            Some(Hold::Control(_)) => _ = self.editor.commit(),
            Some(Hold::World(_)) => self.tools.release(&cursor, &mut self.editor),
            None => {}
        }
    }

    fn key(&mut self, key: &Keystroke) {
        let chord = key.chord();
        let command = command_of::<T>(&chord).filter(|it| !key.repeat || it.repeats());
        if let Some(search) = self.tools.search().filter(|_| !key.ctrl) {
            match command {
                Some(Command::Escape) => self.command(Command::Escape),
                Some(Command::Finish) => {
                    self.tools
                        .first_choice(&self.editor)
                        .into_iter()
                        .for_each(|it| self.perform(it));
                }
                _ => search.edit(key),
            }
            return self.scroll = Scroll::default();
        }
        match (&mut self.controls.typing, command) {
            (Some(_), _) if PASTE.contains(&chord.as_str()) => {
                self.clipboard_request = Some(ClipboardRequest::Paste);
            }
            (Some(_), Some(Command::Escape)) => self.controls.typing = None,
            (Some(_), Some(Command::Finish)) => self.finish_typing(),
            (None, Some(command))
            | (_, Some(command @ (Command::Save | Command::SaveCopy | Command::Quit))) => {
                self.finish_typing();
                self.command(command);
            }
            (Some((_, line)), _) => line.edit(key),
            (None, None) => {}
        }
    }

    fn finish_typing(&mut self) {
        let Some((name, line)) = self.controls.typing.take() else { return };
        let text = line.text().trim().to_owned();
        if text != self.tools.text_of(&self.editor, &name).trim() {
            self.perform(Action::Set {
                name,
                value: (!text.is_empty()).then_some(Param::Text(text)),
            });
        }
    }

    fn perform(&mut self, action: Action) {
        let cursor = self.cursor();
        match action {
            Action::Edit(command) => self.command(command),
            Action::FoldErrors => self.notices.folded ^= true,
            Action::Type { name } => {
                let line = TextField::selected(&self.tools.text_of(&self.editor, &name));
                self.controls.typing = Some((name, line));
            }
            Action::Set { name, value } => {
                self.try_values([(name, value)]);
                self.editor.commit();
            }
            Action::Slide { name, scale, groove } => {
                let number = scale.value(share_across(groove, cursor.pixel));
                self.try_values([(name, Some(Param::Number(number)))]);
            }
            Action::Pull(handle) => {
                let at = if handle.is_point() {
                    cursor.view.screen(cursor.snapped())
                } else {
                    cursor.pixel
                };
                self.try_values(
                    handle.values_at(&cursor.view, at).map(|(name, it)| (name, Some(it))),
                );
            }
            // The other actions belong to a running game.
            _ => {}
        }
    }

    fn try_values<const N: usize>(&mut self, values: [(String, Option<Param>); N]) {
        let (mut model, game) = (self.editor.document().model().clone(), self.editor.game());
        match values
            .into_iter()
            .try_for_each(|(name, it)| self.tools.set(&mut model, game, &name, it))
        {
            Ok(()) => self.editor.try_out(|before| *before = model),
            Err(why) => self.editor.warn(why),
        }
    }

    fn command(&mut self, command: Command) {
        match command {
            Command::Escape if self.mouse.hold.is_some() => self.editor.cancel(),
            Command::Escape if self.key_list => self.key_list = false,
            Command::Play => self.wants_to_play = true,
            Command::Save => self.editor.save(),
            Command::SaveCopy => self.editor.save_copy(),
            Command::Undo => self.editor.undo(),
            Command::Redo => self.editor.redo(),
            Command::ToggleGrid => self.snaps ^= true,
            Command::ScaleGrid(factor) => self.grid = (self.grid * factor).clamp(GRIDS.0, GRIDS.1),
            Command::ToggleFields => self.shows_fields ^= true,
            Command::ToggleKeyList => self.key_list ^= true,
            Command::ShowAll => self.viewport.show(Self::extent(&self.editor)),
            Command::Quit => self.quit = true,
            _ if self.mouse.hold.is_some() => {}
            Command::StartGameHere => self.editor.start_game_here(),
            Command::Open(name) => match self.editor.open_level(&name) {
                Ok(()) => {
                    (self.tools, self.scroll) = Default::default();
                    self.command(Command::ShowAll);
                }
                Err(why) => self.editor.warn(why),
            },
            Command::Paste => self.clipboard_request = Some(ClipboardRequest::Paste),
            Command::Copy | Command::Cut => {
                let copied = self.tools.copy(self.editor.model());
                self.clipboard_request = copied.map(ClipboardRequest::Copy);
                if command == Command::Cut && self.clipboard_request.is_some() {
                    self.command(Command::Delete);
                }
            }
            command => {
                if matches!(command, Command::Choose(_) | Command::Select(..)) {
                    self.scroll = Scroll::default();
                }
                // The ctrl of a key such as ctrl+d does not mean that the grid is to be ignored.
                let on_grid = Cursor { grid: self.snaps.then_some(self.grid), ..self.cursor() };
                let cursor = if let Command::Nudge(_) = command { self.cursor() } else { on_grid };
                self.tools.command(command, &cursor, &mut self.editor);
            }
        }
    }

    fn paste(&mut self, text: String) {
        let typing = self.controls.typing.as_mut().map(|(_, line)| line);
        match typing.or(self.tools.search()) {
            Some(line) if text.len() <= LONGEST_PASTE => line.insert(&text),
            None if text.len() <= limits::SCRIPT_BYTES => self.command(Command::Insert(text)),
            _ => self.editor.warn("that is too long".into()),
        }
    }

    /// Puts in the model the values that were tuned while it was played. Says what became of them.
    pub fn keep(&mut self, values: BTreeMap<String, Param>) -> Result<String, String> {
        let (count, mut left_out) = (values.len(), Vec::new());
        self.editor.change(|model| {
            left_out
                .extend(values.into_iter().filter(|(name, value)| !T::keep(model, name, value)));
        });
        let kept = format!("Kept {} of {count} values in the level", count - left_out.len());
        let left_out: Vec<String> = left_out.into_iter().map(|(name, _)| name).collect();
        match left_out.is_empty() {
            true => Ok(kept),
            false => Err(format!("{kept}, which has no script for {}", left_out.join(", "))),
        }
    }

    fn catch_up(&mut self) {
        if std::mem::replace(&mut self.reviewed, self.editor.step()) != self.editor.step() {
            self.tools.review(&self.editor);
            self.mouse.hold = None;
        }
        self.viewport.renderer.take_errors().into_iter().for_each(|error| self.editor.warn(error));
        for message in self.editor.take_messages() {
            let Announcement { text, is_error } = &message;
            self.notices.add(text.clone(), if *is_error { BAD } else { GOOD });
            self.news.push(News::Announcement(message));
            self.stale = true;
        }
    }
}

impl<T: Tools> Screen for EditMode<T> {
    fn title(&self) -> String {
        let document = self.editor.document();
        let state = if document.is_unsaved() { " (unsaved)" } else { "" };
        format!("Carom: editing {}{state}", document.place().name)
    }

    fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.viewport.resize(width, height, scale);
    }

    fn input(&mut self, input: Input) {
        let Cursor { view, pixel, .. } = self.cursor();
        let camera = &mut self.viewport.renderer.cameras[0];
        self.mouse.follow(&input, camera, view.size);
        match input {
            Input::KeyDown(key) => self.key(&key),
            Input::Text(text) => self.paste(text),
            Input::Press(Button::Left) if self.mouse.position.is_some() => self.press(),
            Input::Release(Button::Left) => self.release(),
            Input::Wheel(notches) if pixel.x >= view.size.x => self.scroll.turn(notches),
            Input::Wheel(notches) => camera.zoom(ZOOM.powf(notches), pixel, view.size),
            Input::FocusLost => self.let_go(),
            Input::PadButton(_) | Input::Axis(..) | Input::Drop(_) => {}
            Input::KeyUp(_) | Input::Move(_) | Input::Press(_) | Input::Release(_) => {}
        }
        self.catch_up();
        self.stale = true;
    }

    fn update(&mut self, elapsed: Duration) -> bool {
        self.drag();
        let lattice = self.shows_fields.then(|| fields::lattice(&self.cursor().view));
        self.editor.field_map.cover(lattice);
        self.stale |= self.editor.update() | self.notices.age(elapsed.as_secs_f64());
        self.catch_up();
        self.stale
    }

    fn paint(&mut self) -> &Canvas {
        self.paint_world();
        self.paint_panels();
        self.stale = false;
        &self.viewport.canvas
    }

    fn is_idle(&self) -> bool {
        self.editor.is_idle() && self.notices.notes.is_empty()
    }

    fn is_typing(&self) -> bool {
        self.controls.typing.is_some() || self.tools.is_searching()
    }

    fn wants_to_quit(&self) -> bool {
        self.quit
    }

    fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    fn take_clipboard_request(&mut self) -> Option<ClipboardRequest> {
        self.clipboard_request.take()
    }

    fn warn(&mut self, text: String) {
        self.editor.warn(text);
        self.catch_up();
    }
}
