//! Arguments in, reports out.

mod args;
mod bench;
mod check;
mod display;
mod ending;
mod exports;
mod inputs;
mod list;
mod new;
mod output;
mod overwrite;
mod play;
mod race;
mod replay;
mod run;
mod test;
mod trace;
mod verdict;

use crate::interrupt;
use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;
use verdict::{Outcome, Verdict};

const BAD_USAGE: u8 = 2;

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
enum Command {
    /// Run a scene without a window, as fast as it goes
    Run(run::RunArgs),
    /// Play a recording, check it, or run its inputs through changed scripts
    Replay(replay::ReplayArgs),
    /// List the scripts, tracks and sprites, and which file wins
    List(list::ListArgs),
    /// Make a mod, or copy a built-in script into one
    New(new::NewArgs),
    /// Load every file of a mod, and try each script briefly
    Check(args::ExaminedMod),
    /// Run a mod's Lua tests
    Test(test::TestArgs),
    /// Race controllers against each other, and report the result
    Race(race::RaceArgs),
    /// Measure speed and memory, phase by phase
    Bench(bench::BenchArgs),
}

/// Runs the `carom` command with `args`, of which the first is the program's name.
///
/// A command that opens a window must be run on the main thread, and only once. Ctrl-C is caught,
/// and ends the command in good order.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let outcome = match Cli::try_parse_from(args.into_iter().map(Into::into)) {
        Ok(cli) => carry_out(cli),
        Err(message) if message.use_stderr() => {
            let _ = message.print();
            return ExitCode::from(BAD_USAGE);
        }
        Err(help) => {
            output::remember_failure(help.print());
            Ok(Verdict::Good)
        }
    };
    ExitCode::from(match output::take_failure().map_or(outcome, Err) {
        Err(error) => {
            output::error(&error);
            BAD_USAGE
        }
        Ok(_) if interrupt::requested() => interrupt::STATUS,
        Ok(verdict) => verdict as u8,
    })
}

fn carry_out(cli: Cli) -> Outcome {
    interrupt::listen();
    match cli.command {
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Replay(args)) => replay::replay(&args),
        Some(Command::List(args)) => list::list(&args),
        Some(Command::New(args)) => new::new(&args),
        Some(Command::Check(args)) => check::check(&args),
        Some(Command::Test(args)) => test::test(&args),
        Some(Command::Race(args)) => race::race(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        None => play::play(&cli.play),
    }
}
