//! The editor while nothing is being played: who gets each click and key.

use std::time::Duration;

use glam::DVec2;

use super::{Command, Hand, Tools, chrome};
use crate::draw::CameraRequest;
use crate::editor::Workshop;
use crate::geometry::Bounds;
use crate::live::Announcement;
use crate::render::palette::{BAD, GOOD};
use crate::render::{Canvas, Projection, Renderer, VIEW_SIZE};
use crate::source::Param;
use crate::ui::action::{Action, ClipboardRequest};
use crate::ui::form::{Hotspot, action_at, share_across};
use crate::ui::keyboard::PASTE;
use crate::ui::panels::notices::Notices;
use crate::ui::panels::tuning::Tuning;
use crate::ui::panels::{LONGEST_PASTE, sidebar};
use crate::ui::pointer::{DRAG_THRESHOLD, ZOOM};
use crate::ui::scroll::Scroll;
use crate::ui::text_field::TextField;
use crate::ui::{Button, Input, Keystroke, News, Screen, fields};

/// The height of the view of an empty level, in metres.
const EMPTY_SPAN: f64 = 24.0;
/// The least and greatest step of the grid, in metres.
const GRIDS: (f64, f64) = (1.0 / 16.0, 64.0);

/// What the left button went down on.
enum Hold {
    Control(Action),
    World { start: DVec2, has_dragged: bool },
}

pub(super) struct Desk<T: Tools> {
    pub shop: Workshop<T::Work>,
    pub tools: T,
    /// The workshop's step when the tools last looked.
    reviewed: u64,
    pub renderer: Renderer,
    /// What the view shows before any zoom or pan.
    home: Option<Bounds>,
    pub canvas: Canvas,
    pub hotspots: Vec<Hotspot>,
    pub controls: Tuning,
    pub scroll: Scroll,
    pub notices: Notices,
    pub grid: f64,
    pub snaps: bool,
    pub shows_fields: bool,
    pub key_list: bool,
    pub cursor: Option<DVec2>,
    hold: Option<Hold>,
    panning: bool,
    shift: bool,
    ctrl: bool,
    /// Whether the hand has moved since the last frame.
    moved: bool,
    stale: bool,
    news: Vec<News>,
    clipboard_request: Option<ClipboardRequest>,
    pub wants_to_play: bool,
    pub quit: bool,
}

impl<T: Tools> Desk<T> {
    pub fn new(shop: Workshop<T::Work>) -> Self {
        let mut desk = Self {
            home: T::extent(shop.work()),
            reviewed: shop.step(),
            shop,
            tools: T::default(),
            renderer: Renderer::default(),
            canvas: Canvas::new(1, 1),
            hotspots: Vec::new(),
            controls: Tuning::default(),
            scroll: Scroll::default(),
            notices: Notices::default(),
            grid: T::GRID.0,
            snaps: T::GRID.1,
            shows_fields: T::HAS_FIELDS,
            key_list: false,
            cursor: None,
            hold: None,
            panning: false,
            shift: false,
            ctrl: false,
            moved: false,
            stale: true,
            news: Vec::new(),
            clipboard_request: None,
            wants_to_play: false,
            quit: false,
        };
        desk.resize(VIEW_SIZE.0, VIEW_SIZE.1, 1.0);
        desk
    }

    pub fn hand(&self) -> Hand {
        let view = self.renderer.camera.projection(self.view_size());
        let pixel = self.cursor.unwrap_or(view.size / 2.0);
        let (start, has_dragged) = match self.hold {
            Some(Hold::World { start, has_dragged }) => (start, has_dragged),
            _ => (view.world(pixel), false),
        };
        let is_free = self.cursor.is_some() && self.pointed_at().is_none();
        let grid = (self.snaps && !self.ctrl).then_some(self.grid);
        Hand { view, pixel, start, has_dragged, is_free, shift: self.shift, grid }
    }

    /// Ends whatever the hands were doing, since their release will not be heard.
    pub fn let_go(&mut self) {
        self.catch_up();
        self.finish_typing();
        self.release();
        (self.panning, self.shift, self.ctrl, self.stale) = (false, false, false, true);
    }

    fn view_size(&self) -> DVec2 {
        self.canvas.size() - DVec2::X * sidebar::width_in(self.canvas.size())
    }

    fn pointed_at(&self) -> Option<Action> {
        action_at(&self.hotspots, self.cursor?)
    }

    /// The camera is the editor's own, whatever scripts ask.
    fn aim(&mut self) {
        let (size, clear) = (self.view_size(), chrome::clear_part(self.view_size()));
        let (centre, span) = self.home.map_or((DVec2::ZERO, EMPTY_SPAN), |home| {
            let fit = Projection::fitting(
                Bounds::centred(home.centre(), home.size() * 1.1),
                clear.size(),
            );
            (fit.world(size / 2.0 - clear.min), size.y / fit.scale)
        });
        self.renderer.hold_camera = true;
        self.renderer.camera.update(CameraRequest::At { centre, span }, 0.0, size, 0.0);
    }

    fn press(&mut self) {
        self.finish_typing();
        self.catch_up();
        if self.stale {
            // The click is aimed at what the last one opened, even if no frame has shown it yet.
            self.paint();
        }
        match self.pointed_at() {
            Some(action) => {
                self.hold = action.is_dragged().then(|| Hold::Control(action.clone()));
                self.perform(action);
            }
            None => {
                self.hold = Some(Hold::World { start: self.hand().point(), has_dragged: false });
                self.tools.press(&self.hand(), &mut self.shop);
            }
        }
    }

    /// Acts on where the mouse has got to. Once a frame is enough, however fast it reports.
    fn drag(&mut self) {
        let (hand, moved) = (self.hand(), std::mem::take(&mut self.moved));
        match self.hold.as_mut().filter(|_| moved) {
            Some(Hold::Control(action)) => {
                let action = action.clone();
                self.perform(action);
            }
            Some(Hold::World { start, has_dragged }) => {
                *has_dragged |= hand.pixel.distance(hand.view.screen(*start)) >= DRAG_THRESHOLD;
                if *has_dragged {
                    self.tools.drag(&hand, &mut self.shop);
                }
            }
            None => {}
        }
    }

    fn release(&mut self) {
        self.drag();
        let hand = self.hand();
        match self.hold.take() {
            Some(Hold::Control(_)) => _ = self.shop.commit(),
            Some(Hold::World { .. }) => self.tools.release(&hand, &mut self.shop),
            None => {}
        }
    }

    fn key(&mut self, key: &Keystroke) {
        let chord = key.chord();
        let command = Command::of_key::<T>(&chord).filter(|it| !key.repeat || it.repeats());
        match (&mut self.controls.typing, command) {
            (Some(_), _) if PASTE.contains(&chord.as_str()) => {
                self.clipboard_request = Some(ClipboardRequest::Paste);
            }
            (Some(_), Some(Command::Escape)) => self.controls.typing = None,
            (Some(_), Some(Command::Finish)) => self.finish_typing(),
            (None, Some(command)) | (_, Some(command @ (Command::Save | Command::Quit))) => {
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
        if text != self.tools.text_of(&self.shop, &name).trim() {
            self.perform(Action::Set {
                name,
                value: (!text.is_empty()).then_some(Param::Text(text)),
            });
        }
    }

    fn perform(&mut self, action: Action) {
        let hand = self.hand();
        match action {
            Action::Edit(command) => self.command(command),
            Action::FoldErrors => self.notices.folded ^= true,
            Action::Type { name } => {
                let line = TextField::selected(&self.tools.text_of(&self.shop, &name));
                self.controls.typing = Some((name, line));
            }
            Action::Set { name, value } => {
                self.try_values([(name, value)]);
                self.shop.commit();
            }
            Action::Slide { name, scale, groove } => {
                let number = scale.value(share_across(groove, hand.pixel));
                self.try_values([(name, Some(Param::Number(number)))]);
            }
            Action::Pull(handle) => {
                let at =
                    if handle.is_point() { hand.view.screen(hand.snapped()) } else { hand.pixel };
                self.try_values(
                    handle.values_at(&hand.view, at).map(|(name, it)| (name, Some(it))),
                );
            }
            // The others are a game's, and no control of the editor has one.
            _ => {}
        }
    }

    fn try_values<const N: usize>(&mut self, values: [(String, Option<Param>); N]) {
        let (mut work, game) = (self.shop.document().work().clone(), self.shop.game());
        match values
            .into_iter()
            .try_for_each(|(name, it)| self.tools.set(&mut work, game, &name, it))
        {
            Ok(()) => self.shop.try_out(|before| *before = work),
            Err(why) => self.shop.warn(why),
        }
    }

    fn command(&mut self, command: Command) {
        match command {
            Command::Escape if self.hold.is_some() => self.shop.cancel(),
            Command::Escape if self.key_list => self.key_list = false,
            Command::Play => self.wants_to_play = true,
            Command::Save => self.shop.save(),
            Command::SaveCopy => self.shop.save_copy(),
            Command::Undo => self.shop.undo(),
            Command::Redo => self.shop.redo(),
            Command::ToggleGrid => self.snaps ^= true,
            Command::ScaleGrid(factor) => self.grid = (self.grid * factor).clamp(GRIDS.0, GRIDS.1),
            Command::ToggleFields => self.shows_fields ^= true,
            Command::ToggleKeyList => self.key_list ^= true,
            Command::ShowAll => {
                self.home = T::extent(self.shop.work());
                self.renderer.camera.recentre();
                self.aim();
            }
            Command::Quit => self.quit = true,
            _ if self.hold.is_some() => {}
            command => self.tools.command(command, &self.hand(), &mut self.shop),
        }
    }

    fn catch_up(&mut self) {
        if std::mem::replace(&mut self.reviewed, self.shop.step()) != self.shop.step() {
            self.tools.review(self.shop.work());
            self.hold = None;
        }
        self.renderer.take_errors().into_iter().for_each(|error| self.shop.warn(error));
        for message in self.shop.take_messages() {
            let Announcement { text, is_error } = &message;
            self.notices.add(text.clone(), if *is_error { BAD } else { GOOD });
            self.news.push(News::Announcement(message));
            self.stale = true;
        }
    }
}

impl<T: Tools> Screen for Desk<T> {
    fn title(&self) -> String {
        let document = self.shop.document();
        let state = if document.is_unsaved() { " (unsaved)" } else { "" };
        format!("Carom: editing {}{state}", document.place().name)
    }

    fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.canvas.resize(width, height, scale);
        self.aim();
    }

    fn input(&mut self, input: Input) {
        let Hand { view, pixel, .. } = self.hand();
        match input {
            Input::KeyDown(key) => {
                self.shift |= key.name == "shift";
                self.ctrl |= key.name == "ctrl";
                self.key(&key);
            }
            Input::KeyUp(name) => {
                self.shift &= name != "shift";
                self.ctrl &= name != "ctrl";
            }
            Input::Text(text) if text.len() > LONGEST_PASTE => self.warn("that is too long".into()),
            Input::Text(text) => self.controls.typing.iter_mut().for_each(|it| it.1.insert(&text)),
            Input::Move(at) => {
                (self.cursor, self.moved) = (Some(at), true);
                if self.panning {
                    self.renderer.camera.pan(at - pixel, view.size);
                }
            }
            Input::Press(Button::Left) if self.cursor.is_some() => self.press(),
            Input::Press(_) => self.panning = self.cursor.is_some(),
            Input::Release(Button::Left) => self.release(),
            Input::Release(_) => self.panning = false,
            Input::Wheel(notches) if pixel.x >= view.size.x => self.scroll.turn(notches),
            Input::Wheel(notches) => {
                self.renderer.camera.zoom(ZOOM.powf(notches), pixel, view.size)
            }
            Input::FocusLost => self.let_go(),
        }
        self.catch_up();
        self.stale = true;
    }

    fn update(&mut self, elapsed: Duration) -> bool {
        self.drag();
        let lattice = self.shows_fields.then(|| fields::lattice(&self.hand().view));
        self.shop.field_map.cover(lattice);
        self.stale |= self.shop.update() | self.notices.age(elapsed.as_secs_f64());
        self.catch_up();
        self.stale
    }

    fn paint(&mut self) -> &Canvas {
        self.paint_world();
        self.paint_panels();
        self.stale = false;
        &self.canvas
    }

    fn is_idle(&self) -> bool {
        self.shop.is_idle() && self.notices.notes.is_empty()
    }

    fn is_typing(&self) -> bool {
        self.controls.typing.is_some()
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
        self.shop.warn(text);
        self.catch_up();
    }
}
