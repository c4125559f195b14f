//! Showing a game in a window, for the commands that do.

use super::args::GameArgs;
use super::output;
use crate::error::Error;
use crate::game::Setup;
use crate::live::{self, Live};
use crate::render::VIEW_SIZE;
use crate::ui::{News, Ui};
use crate::watch::Layers;
use crate::window::{Display, Present};

/// The sides that a window may be asked to have, in logical pixels.
const SIDES: std::ops::RangeInclusive<u32> = 200..=8192;

/// What every command that opens a window takes.
#[derive(clap::Args, Clone)]
pub struct WindowArgs {
    /// How frames reach the screen
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    present: Present,
    /// The window's size at the start [default: 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<(u32, u32)>,
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or_else(|| {
        format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end())
    })
}

impl WindowArgs {
    /// Shows a new game that reloads from `layers`, and gives it back when the window is closed.
    pub fn play(
        &self,
        display: Display,
        setup: Setup,
        layers: Layers,
        args: &GameArgs,
    ) -> Result<Live, Error> {
        let (poll, record) = (args.poll, args.record.clone());
        let options =
            live::Options { watch: Some(layers), poll, record, wake: Some(display.wake()) };
        self.show(display, Live::new(setup, options)?, args.json)
    }

    /// Shows `live`, and gives it back when the window is closed.
    pub fn show(&self, display: Display, live: Live, json: bool) -> Result<Live, Error> {
        let tell = |news| match news {
            News::Note(note) => output::notes(vec![note], json),
            News::Announcement(message) if message.is_error => output::error(&message.text),
            News::Announcement(message) => output::note(&message.text),
        };
        let mut ui = Ui::new(live);
        let shown = display.show(&mut ui, self.size.unwrap_or(VIEW_SIZE), self.present, tell);
        let live = ui.into_live();
        match shown {
            Ok(()) => Ok(live),
            Err(error) => {
                live.close()?;
                Err(error.into())
            }
        }
    }
}
