//! The window: its event loop, and presenting frames. All else is the interface's business.

mod presenter;
mod translate;
mod watchdog;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::interrupt;
use crate::ui::{News, Ui};
use crate::watch::Wake;
pub use presenter::Present;
use presenter::Presenter;
use translate::Translator;

/// Frames a second, when the monitor does not say.
const USUAL_RATE: f64 = 60.0;
/// The share of a frame that the timer waits when the display sets the pace. The timer then only
/// limits the rate, for drivers that do not wait for the display as they should.
const SLACK: f64 = 0.8;
const SMALLEST: LogicalSize<u32> = LogicalSize::new(320, 200);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("{0}")]
    Failed(String),
}

/// A connection to the display. There can be one in the life of a process, on its main thread.
pub struct Display(EventLoop<()>);

impl Display {
    pub fn connect() -> Result<Self, Error> {
        EventLoop::new().map(Self).map_err(|_| Error::NoDisplay)
    }

    /// A function that any thread can call to make an idle window look for news.
    pub fn wake(&self) -> Wake {
        let proxy = self.0.create_proxy();
        Arc::new(move || _ = proxy.send_event(()))
    }

    /// Shows `ui` in a window of `size` logical pixels until it is closed, passing on its news.
    pub fn show(
        self,
        ui: &mut Ui,
        size: (u32, u32),
        present: Present,
        tell: impl FnMut(News),
    ) -> Result<(), Error> {
        interrupt::wake_with(self.wake());
        let mut app = App {
            ui,
            tell,
            size,
            present,
            shown: None,
            translator: Translator::default(),
            last_frame: Instant::now(),
            next_frame: None,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app).map_err(|error| Error::Failed(error.to_string()))?;
        app.outcome
    }
}

struct App<'a, Tell> {
    ui: &'a mut Ui,
    tell: Tell,
    size: (u32, u32),
    present: Present,
    shown: Option<OpenWindow>,
    translator: Translator,
    last_frame: Instant,
    /// `None` while the window is at rest.
    next_frame: Option<Instant>,
    outcome: Result<(), Error>,
}

struct OpenWindow {
    presenter: Presenter,
    window: Arc<Window>,
    title: String,
    interval: Duration,
}

impl OpenWindow {
    fn open(
        event_loop: &ActiveEventLoop,
        size: (u32, u32),
        present: Present,
    ) -> Result<Self, Error> {
        let attributes = Window::default_attributes()
            .with_title("Carom")
            .with_inner_size(LogicalSize::new(size.0, size.1))
            .with_min_inner_size(SMALLEST);
        let window = event_loop.create_window(attributes);
        let window = Arc::new(
            window.map_err(|error| Error::Failed(format!("cannot open a window: {error}")))?,
        );
        let presenter = Presenter::new(&window, present)?;
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let rate = rate.map_or(USUAL_RATE, |rate| f64::from(rate) / 1000.0).max(USUAL_RATE / 2.0);
        let slack = if presenter.waits_for_display() { SLACK } else { 1.0 };
        Ok(Self {
            presenter,
            window,
            title: String::new(),
            interval: Duration::from_secs_f64(slack / rate),
        })
    }

    fn draw(&mut self, ui: &mut Ui) -> Result<(), Error> {
        let title = ui.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        ui.resize(size.width, size.height, self.window.scale_factor());
        self.presenter.show(&self.window, ui.paint())
    }
}

impl<Tell: FnMut(News)> App<'_, Tell> {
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
}

impl<Tell: FnMut(News)> ApplicationHandler for App<'_, Tell> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.shown.is_none() {
            let opened = OpenWindow::open(event_loop, self.size, self.present);
            let outcome = opened.map(|shown| self.shown = Some(shown));
            self.stop_if_failed(outcome, event_loop);
            self.start_frames();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.start_frames();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(shown) = &mut self.shown else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Destroyed => {
                self.shown = None;
                event_loop.exit();
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                shown.window.request_redraw()
            }
            WindowEvent::RedrawRequested => {
                let outcome = shown.draw(self.ui);
                self.stop_if_failed(outcome, event_loop);
                if !self.ui.is_idle() {
                    self.start_frames();
                }
            }
            event => {
                if let Some(input) = self.translator.translate(&event, shown.window.scale_factor())
                {
                    self.ui.input(input);
                    self.start_frames();
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(shown) = &self.shown else { return };
        let now = Instant::now();
        if let Some(due) = self.next_frame.filter(|&due| due <= now) {
            if self.ui.update(now - std::mem::replace(&mut self.last_frame, now)) {
                shown.window.request_redraw();
            }
            self.next_frame = (!self.ui.is_idle()).then(|| (due + shown.interval).max(now));
        }
        self.ui.take_news().into_iter().for_each(&mut self.tell);
        if self.ui.wants_to_quit() || interrupt::requested() {
            event_loop.exit();
        }
        event_loop
            .set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the connection that it was made on.
        self.shown = None;
    }
}
