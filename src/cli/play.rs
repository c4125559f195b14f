//! Plain `carom`: a game in a window.

use super::args::GameArgs;
use super::display::WindowArgs;
use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::game::Game;
use crate::window::Display;

const DEFAULT_SCENE: &str = "race";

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

pub fn play(args: &PlayArgs) -> Outcome {
    let mut layers = args.game.mods.open()?;
    let setup = args.game.setup(&mut layers, &args.scene, args.track.as_deref())?;
    overwrite::refuse(overwrite::origins(&setup.sources), &args.game.record)?;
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
    let live = args.window.play(display, setup, layers, &args.game)?;
    let verdict = Verdict::good_if(live.game().faults().is_empty());
    if args.game.json {
        // Ticks are not timed in a window, so `ms_per_tick` is null.
        output::json(&live.game().report(f64::NAN));
    }
    live.close()?;
    Ok(verdict)
}
