//! Showing a game in a window, for the commands that do.

use super::args::GameArgs;
use super::output;
use super::verdict::Outcome;
use crate::error::Error;
use crate::game::Setup;
use crate::limits::WINDOW_SIDES as SIDES;
use crate::live::{self, Live};
use crate::sound::Speaker;
use crate::storage::StorageFile;
use crate::ui::{GameScreen, News, Screen};
use crate::watch::Layers;
use crate::window::{self, Display, Present};

/// What every command that opens a window takes.
#[derive(clap::Args, Clone)]
pub struct WindowArgs {
    /// How frames reach the screen
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    present: Present,
    /// The window's size at the start [default: the game's own, or 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Play no sound
    #[arg(long)]
    mute: bool,
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| {
        format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end())
    })
}

/// A new game for `display`, which reloads from `layers`.
pub fn start(
    display: &Display,
    setup: Setup,
    layers: Layers,
    storage: Option<StorageFile>,
    key: Option<String>,
    args: &GameArgs,
    window: &WindowArgs,
) -> Result<Live, Error> {
    let (poll, record) = (args.poll, args.record.clone());
    let options = live::Options {
        watch: Some(layers),
        poll,
        record,
        storage,
        key,
        speaker: window.speaker(),
        wake: Some(display.wake()),
    };
    Ok(Live::new(setup, options)?)
}

impl WindowArgs {
    pub fn speaker(&self) -> Option<Speaker> {
        Some(Speaker::new(self.mute))
    }

    /// Shows `ui` until the window is closed, and then lets `conclude` report and close the game.
    pub fn show(
        &self,
        display: Display,
        ui: GameScreen,
        json: bool,
        conclude: impl FnOnce(Live) -> Outcome,
    ) -> Outcome {
        self.show_screen(display, ui, json, |ui, shown| match shown {
            Ok(()) => conclude(ui.into_live()),
            Err(error) => {
                ui.into_live().close()?;
                Err(error.into())
            }
        })
    }

    /// Shows `screen` until the window is closed, and gives it to `finish` with any failure.
    pub fn show_screen<S: Screen + 'static>(
        &self,
        display: Display,
        screen: S,
        json: bool,
        finish: impl FnOnce(S, Result<(), window::Error>) -> Outcome,
    ) -> Outcome {
        let tell = move |news| match news {
            News::Note(note) => output::notes(vec![note], json),
            News::Announcement(message) if message.is_error => output::error(&message.text),
            News::Announcement(message) => output::note(&message.text),
        };
        let mut start = screen.window_start();
        if let Some(size) = self.size {
            (start.size, start.fullscreen) = (size, false);
        }
        display.show(screen, start, self.present, tell, finish)?
    }
}
