//! A window that is on the screen.

use std::sync::Arc;
use std::time::Duration;

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window};

use super::error::Error;
use super::panics::{caught, inner_size};
use super::present::Present;
use super::presenter::Presenter;
use crate::ui::{Screen, WindowStart};

/// Frames a second, when the monitor does not say.
const USUAL_RATE: f64 = 60.0;
/// The share of a frame that the timer waits when the display sets the pace. The timer then only
/// limits the rate, for drivers that do not wait for the display as they should.
const SLACK: f64 = 0.8;
const SMALLEST: LogicalSize<u32> = LogicalSize::new(320, 200);

pub(super) struct OpenWindow {
    presenter: Presenter,
    pub window: Arc<Window>,
    title: String,
    /// The time between frames.
    pub interval: Duration,
    takes_text: bool,
    shows_cursor: bool,
}

impl OpenWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        title: String,
        WindowStart { size, fullscreen, icon }: WindowStart,
        present: Present,
    ) -> Result<Self, Error> {
        let icon =
            icon.and_then(|icon| Icon::from_rgba(icon.bytes, icon.size[0], icon.size[1]).ok());
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_window_icon(icon)
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_inner_size(LogicalSize::new(size.0, size.1))
            .with_min_inner_size(SMALLEST);
        let window = event_loop.create_window(attributes);
        let window = Arc::new(
            window.map_err(|error| Error::Failed(format!("cannot open a window: {error}")))?,
        );
        let presenter = caught(|| Presenter::new(&window, present))??;
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let rate = rate.map_or(USUAL_RATE, |rate| f64::from(rate) / 1000.0).max(USUAL_RATE / 2.0);
        let slack = if presenter.waits_for_display() { SLACK } else { 1.0 };
        Ok(Self {
            presenter,
            window,
            title,
            takes_text: false,
            shows_cursor: true,
            interval: Duration::from_secs_f64(slack / rate),
        })
    }

    pub fn toggle_fullscreen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    pub fn draw(&mut self, ui: &mut dyn Screen) -> Result<(), Error> {
        let title = ui.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        // macOS composes accented letters only through its input method, which would swallow a
        // game's keys.
        if cfg!(target_os = "macos") && ui.is_typing() != self.takes_text {
            self.takes_text = ui.is_typing();
            self.window.set_ime_allowed(self.takes_text);
        }
        if std::mem::replace(&mut self.shows_cursor, ui.shows_cursor()) != self.shows_cursor {
            self.window.set_cursor_visible(self.shows_cursor);
        }
        let size = inner_size(&self.window).unwrap_or_default();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        ui.resize(size.width, size.height, self.window.scale_factor());
        let canvas = ui.paint();
        let shown = caught(|| self.presenter.show(&self.window, canvas)).flatten();
        // A window that has been destroyed meanwhile is only closed, which its next event will say.
        if shown.is_err() && inner_size(&self.window).is_none() { Ok(()) } else { shown }
    }
}
