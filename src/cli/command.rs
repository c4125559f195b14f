//! Which command a command line means.

use super::opening::has_scene;
use super::{
    args, bench, debug, edit, import, list, new, pack, play, race, replay, run, serve, test, tune,
};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Commands added since the first release. A mod may have a scene of the same name, which must
/// still open.
const NEWER_COMMANDS: [&str; 6] = ["debug", "edit", "import", "pack", "serve", "tune"];

/// A top-down physics game that you change in Lua while it runs.
#[derive(Parser)]
#[command(name = "carom", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(skip)]
    Play(play::PlayArgs),
    /// Run a scene without a window, as fast as it goes
    Run(run::RunArgs),
    /// Play a recording, check it, or run its inputs through changed scripts
    Replay(replay::ReplayArgs),
    /// List the scripts, levels, tracks and sprites, and which file wins
    List(list::ListArgs),
    /// Make a mod, or copy a built-in script into one
    New(new::NewArgs),
    /// Load every file of a mod, and try each script briefly
    Check(args::ExaminedMod),
    /// Run a mod's Lua tests
    Test(test::TestArgs),
    /// Pack a game into a zip, or into a program of its own
    Pack(pack::PackArgs),
    /// Race controllers against each other, and report the result
    Race(race::RaceArgs),
    /// Search parameters for a controller's quickest time, or a scene's best score
    Tune(tune::TuneArgs),
    /// Build a level or a circuit by mouse
    Edit(edit::EditArgs),
    /// Make a circuit from a GeoJSON line or a log of positions
    Import(import::ImportArgs),
    /// Serve an editor's debugger, on stdin and stdout
    Debug(debug::DebugArgs),
    /// Step a task for another program, on stdin and stdout
    Serve(serve::ServeArgs),
    /// Measure speed and memory, phase by phase
    Bench(bench::BenchArgs),
}

/// A game made with Carom.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct PackedCli {
    #[command(subcommand)]
    command: Option<PackedCommand>,
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
enum PackedCommand {
    /// Run the game without a window, as fast as it goes
    Run(run::RunArgs),
    /// Play a recording, or check it
    Replay(replay::ReplayArgs),
}

#[derive(Parser)]
struct OnlyPlay {
    #[command(flatten)]
    play: play::PlayArgs,
}

impl Command {
    /// The first of `words` is the program's name.
    pub fn parse(words: &[OsString]) -> Result<Self, clap::Error> {
        if let Some(program) = crate::pack::own_game() {
            super::windows_terminal::attach();
            return Self::of_packed_game(words, program);
        }
        if let Some(play) = scene_with_a_commands_name(words) {
            return Ok(Self::Play(play));
        }
        let mut cli = Cli::try_parse_from(words)?;
        cli.play.is_bare = words.len() == 1;
        Ok(cli.command.unwrap_or(Self::Play(cli.play)))
    }

    fn of_packed_game(words: &[OsString], program: PathBuf) -> Result<Self, clap::Error> {
        let help = |scene: clap::Arg| scene.help("Another scene to start at");
        let parser = PackedCli::command().mut_arg("scene", help);
        let parser = parser.mut_subcommand("run", |run| run.mut_arg("scene", help));
        let mut cli = PackedCli::from_arg_matches(&parser.try_get_matches_from(words)?)?;
        Ok(match cli.command {
            Some(PackedCommand::Replay(args)) => Self::Replay(args),
            Some(PackedCommand::Run(mut args)) => {
                args.game.mods.packed_in = Some(program);
                Self::Run(args)
            }
            None => {
                cli.play.game.mods.packed_in = Some(program);
                Self::Play(cli.play)
            }
        })
    }
}

/// A newer command's name means the scene, if there is one and only the flags of play follow.
fn scene_with_a_commands_name(words: &[OsString]) -> Option<play::PlayArgs> {
    let name = words.get(1)?.to_str().filter(|name| NEWER_COMMANDS.contains(name))?;
    let OnlyPlay { play } = OnlyPlay::try_parse_from(words).ok()?;
    let layers = play.game.mods.open_quietly().ok()?;
    (has_scene(&layers, name) || Path::new(name).is_file()).then_some(play)
}
