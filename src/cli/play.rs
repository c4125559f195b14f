//! Plain `carom`: a game in a window.

use super::args::GameArgs;
use super::display::{self, WindowArgs};
use super::opening::{DEFAULT_SCENE, Opening};
use super::owner::Owner;
use super::verdict::{Outcome, Verdict};
use super::{edit, output, overwrite};
use crate::game::Game;
use crate::limits::IN_BROWSER;
use crate::ui::GameScreen;
use crate::window::Display;

/// What a bare `carom` opens, when it has a display.
const START_SCREEN: &str = "start";

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A scene's name, the path of a .lua file, or a game's folder or zip [default: race]
    #[arg(value_name = "SCENE|GAME")]
    pub scene: Option<String>,
    /// A circuit's name, or the path of a .csv file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    window: WindowArgs,
    /// Whether the command line is the program's name and no more.
    #[arg(skip)]
    pub is_bare: bool,
}

pub fn play(args: &PlayArgs) -> Outcome {
    let Opening { mut layers, scene, branding, game } =
        Opening::find(args.scene.as_deref(), &args.game.mods)?;
    let mut setup = args.game.setup(&mut layers, &scene, args.track.as_deref())?;
    setup.pixel_art = branding.presentation.pixel_art;
    overwrite::refuse(overwrite::origins(&setup.sources), &args.game.record)?;
    let display = match Display::connect() {
        Ok(display) => display,
        Err(error) if scene == DEFAULT_SCENE && branding.title.is_none() => {
            output::note(&format_args!("{error}; racing without a window, optimove in every car"));
            return super::race::exhibition(setup, &args.game);
        }
        Err(error) => {
            // A scene that does not exist is the graver mistake, and the one to report.
            Game::new(setup)?;
            let program = args.game.mods.packed_in.as_deref().unwrap_or("carom".as_ref()).display();
            let asked = args.scene.as_ref().map(|asked| format!(" {asked}")).unwrap_or_default();
            return Err(format!("{error}; `{program} run{asked}` needs no window").into());
        }
    };
    if args.is_bare {
        START_SCREEN.clone_into(&mut setup.scene);
    }
    let owner = Owner::of(&layers, game.as_ref(), &setup.scene);
    let storage = args.game.storage.open_or_usual(&mut setup, owner.storage)?;
    let editor =
        (!IN_BROWSER).then(|| edit::opener(&layers, &args.game, &args.window, display.wake()));
    let live =
        display::start(&display, setup, layers, storage, owner.key, &args.game, &args.window)?;
    args.window.show(
        display,
        GameScreen::new(live, branding).with_editor(editor),
        args.game.json,
        |live| {
            let verdict = Verdict::good_if(live.game().faults().is_empty());
            if args.game.json {
                // Ticks are not timed in a window, so `ms_per_tick` is null.
                output::json(&live.game().report(live.game().hash(), f64::NAN));
            }
            live.close()?;
            Ok(verdict)
        },
    )
}
