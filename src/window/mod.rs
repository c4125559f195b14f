//! The window: its event loop, and presenting frames. All else is the interface's business.

mod clipboard;
mod connect;
mod error;
mod gamepads;
mod key_names;
mod open_window;
mod panics;
mod present;
mod presenter;
mod translate;
mod watchdog;

pub use error::Error;
pub use present::Present;

use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::interrupt;
use crate::ui::{Input, News, Screen, WindowStart};
use crate::watch::Wake;
use clipboard::Clipboard;
use gamepads::Gamepads;
use open_window::OpenWindow;
use translate::Translator;

/// A connection to the display. There can be one in the life of a process, on its main thread.
pub struct Display(EventLoop<()>);

impl Display {
    pub fn connect() -> Result<Self, Error> {
        connect::event_loop().map(Self)
    }

    /// A function that any thread can call to make an idle window look for news.
    pub fn wake(&self) -> Wake {
        let proxy = self.0.create_proxy();
        Arc::new(move || _ = proxy.send_event(()))
    }

    /// Shows `ui` in a window until it is closed, passing on its news.
    ///
    /// `finish` is then given `ui` and what went wrong, if anything. It must complete any files:
    /// after Cmd+Q on macOS, the process ends without a return from this function.
    pub fn show<S: Screen, T>(
        self,
        ui: S,
        start: WindowStart,
        present: Present,
        mut tell: impl FnMut(News),
        finish: impl FnOnce(S, Result<(), Error>) -> T,
    ) -> Result<T, Error> {
        interrupt::wake_with(self.wake());
        let mut finished = None;
        let mut handler = Handler(Some(App {
            ui: Screens { first: ui, overlay: None },
            tell: &mut tell,
            finish: Box::new(|ui, outcome| finished = Some(finish(ui, outcome))),
            start,
            gamepads: Gamepads::start(self.wake()),
            present,
            open: None,
            translator: Translator::default(),
            clipboard: Clipboard::default(),
            last_frame: Instant::now(),
            next_frame: None,
            outcome: Ok(()),
        }));
        let ran = self.0.run_app(&mut handler);
        handler.0.take().into_iter().for_each(App::close);
        drop(handler);
        ran.map_err(|error| Error::Failed(error.to_string()))?;
        finished.ok_or(Error::NoDisplay)
    }
}

type Finish<'a, S> = Box<dyn FnOnce(S, Result<(), Error>) + 'a>;

/// The screen that the window was opened for, and any overlay shown in its place: the editor.
struct Screens<S> {
    first: S,
    overlay: Option<Box<dyn Screen>>,
}

impl<S: Screen> Screens<S> {
    fn front(&mut self) -> &mut dyn Screen {
        match &mut self.overlay {
            Some(overlay) => overlay.as_mut(),
            None => &mut self.first,
        }
    }

    /// Says whether another screen has come to the front.
    fn change(&mut self) -> bool {
        let next = self.first.take_overlay();
        let changes = next.is_some() || self.overlay.as_ref().is_some_and(|it| it.wants_to_quit());
        if changes {
            self.front().input(Input::FocusLost);
            self.overlay = next;
        }
        changes
    }
}

struct App<'a, S> {
    ui: Screens<S>,
    tell: &'a mut dyn FnMut(News),
    finish: Finish<'a, S>,
    start: WindowStart,
    gamepads: Gamepads,
    present: Present,
    open: Option<OpenWindow>,
    translator: Translator,
    clipboard: Clipboard,
    last_frame: Instant,
    /// `None` while the window is idle.
    next_frame: Option<Instant>,
    outcome: Result<(), Error>,
}

impl<S: Screen> App<'_, S> {
    /// Starts drawing frames again. The game does not make up for the time that the window was idle.
    fn start_frames(&mut self) {
        if self.next_frame.is_none() {
            self.last_frame = Instant::now();
            self.next_frame = Some(self.last_frame);
        }
    }

    fn stop_if_failed(&mut self, outcome: Result<(), Error>, event_loop: &ActiveEventLoop) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) {
        let opened =
            OpenWindow::open(event_loop, self.ui.front().title(), self.start.clone(), self.present);
        let outcome = opened.map(|open| self.open = Some(open));
        self.stop_if_failed(outcome, event_loop);
        self.start_frames();
    }

    fn handle(&mut self, event: WindowEvent, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Destroyed => {
                self.open = None;
                event_loop.exit();
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                open.window.request_redraw()
            }
            WindowEvent::RedrawRequested => {
                let outcome = open.draw(self.ui.front());
                self.stop_if_failed(outcome, event_loop);
                if !self.ui.front().is_idle() {
                    self.start_frames();
                }
            }
            event => {
                let inputs = self.translator.translate(event, &open.window, self.ui.front());
                inputs.into_iter().for_each(|input| self.input(input));
            }
        }
    }

    fn input(&mut self, input: Input) {
        if let (Input::KeyDown(key), Some(open)) = (&input, &self.open)
            && (key.name == "f11" || key.name == "enter" && key.alt)
        {
            if !key.repeat {
                open.toggle_fullscreen();
            }
            // The game may hear F11, but must not think that enter was pressed.
            if key.alt {
                return;
            }
        }
        self.ui.front().input(input);
        self.clipboard.serve(self.ui.front());
        self.start_frames();
    }

    fn update(&mut self, event_loop: &ActiveEventLoop) {
        self.gamepads.take_inputs().into_iter().for_each(|input| self.input(input));
        let Some(open) = &self.open else { return };
        let now = Instant::now();
        if let Some(due) = self.next_frame.filter(|&due| due <= now) {
            if self.ui.front().update(now - std::mem::replace(&mut self.last_frame, now)) {
                open.window.request_redraw();
            }
            self.next_frame = (!self.ui.front().is_idle()).then(|| (due + open.interval).max(now));
        }
        self.ui.front().take_news().into_iter().for_each(&mut self.tell);
        if self.ui.change() {
            open.window.request_redraw();
            self.start_frames();
        }
        if self.ui.first.wants_to_quit() || interrupt::requested() {
            event_loop.exit();
        }
        event_loop
            .set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn close(mut self) {
        self.ui.overlay.iter_mut().for_each(|overlay| overlay.input(Input::FocusLost));
        // A surface must go before the connection that it was made on.
        drop(self.open);
        (self.finish)(self.ui.first, self.outcome);
    }
}

/// Passes winit's calls on to the app, until that has closed.
struct Handler<'a, S>(Option<App<'a, S>>);

impl<S: Screen> ApplicationHandler for Handler<'_, S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(app) = self.0.as_mut().filter(|app| app.open.is_none()) {
            app.open_window(event_loop);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.0.iter_mut().for_each(App::start_frames);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(app) = &mut self.0 {
            app.handle(event, event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.0.iter_mut().for_each(|app| app.update(event_loop));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0.take().into_iter().for_each(App::close);
    }
}
