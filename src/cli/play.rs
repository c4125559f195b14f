//! Plain `carom`: a game in a window.

use super::args::GameArgs;
use super::{Error, Outcome, Verdict, output};
use crate::game::Game;
use crate::live::{self, Live};
use crate::render::VIEW_SIZE;
use crate::ui::{News, Ui};
use crate::watch::Wake;
use crate::window::{Display, Present};

const DEFAULT_SCENE: &str = "race";
/// The sides that a window may be asked to have, in logical pixels.
const SIDES: std::ops::RangeInclusive<u32> = 200..=8192;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A scene's name, or the path of a .lua file
    #[arg(default_value = DEFAULT_SCENE)]
    scene: String,
    /// A circuit's name, or the path of a .csv file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    window: WindowArgs,
}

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

pub fn play(args: &PlayArgs) -> Outcome {
    let mut library = args.game.mods.open()?;
    let setup = args.game.setup(&mut library, &args.scene, args.track.as_deref())?;
    let display = match Display::connect() {
        Ok(display) => display,
        Err(error) if args.scene == DEFAULT_SCENE => {
            output::note(&format_args!("{error}; racing without a window, optimove in every car"));
            return super::race::exhibition(setup, &args.game);
        }
        Err(error) => {
            // A scene that does not exist is the graver mistake, and the one to report.
            Game::new(setup)?;
            return Err(format!("{error}; `carom run {}` needs none", args.scene).into());
        }
    };
    let (poll, record) = (args.game.poll, args.game.record.clone());
    let options = live::Options { watch: Some(library), poll, record, wake: Some(display.wake()) };
    let live = args.window.show(display, Live::new(setup, options)?, args.game.json)?;
    let verdict = Verdict::good_if(live.game().faults().is_empty());
    if args.game.json {
        // Ticks are not timed in a window, so `ms_per_tick` is null.
        output::json(&live.game().report(f64::NAN));
    }
    live.close()?;
    Ok(verdict)
}

impl WindowArgs {
    /// Shows the game that `start` makes until the window is closed, and gives it back.
    pub fn open(
        &self,
        json: bool,
        start: impl FnOnce(Wake) -> Result<Live, Error>,
    ) -> Result<Live, Error> {
        let display = Display::connect()?;
        let live = start(display.wake())?;
        self.show(display, live, json)
    }

    pub fn show(&self, display: Display, live: Live, json: bool) -> Result<Live, Error> {
        let mut ui = Ui::new(live);
        let shown =
            display.show(
                &mut ui,
                self.size.unwrap_or(VIEW_SIZE),
                self.present,
                |news| match news {
                    News::Note(note) => output::notes(vec![note], json),
                    News::Message(message) if message.is_error => output::error(&message.text),
                    News::Message(message) => output::note(&message.text),
                },
            );
        match shown {
            Ok(()) => Ok(ui.into_live()),
            Err(error) => {
                ui.into_live().close()?;
                Err(error.into())
            }
        }
    }
}
