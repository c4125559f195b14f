//! Arguments in, reports out.

mod args;
mod bench;
mod check;
mod display;
mod ending;
mod exports;
mod files;
mod inputs;
mod list;
mod new;
mod output;
mod play;
mod race;
mod replay;
mod run;
mod test;
mod trace;

use args::{Cli, Command};
use clap::Parser;
use std::ffi::OsString;
use std::process::ExitCode;

/// How a command ended, if it could be carried out at all. An `Err` is bad usage or an unreadable
/// input, and has status 2.
type Outcome = Result<Verdict, Error>;
type Error = Box<dyn std::error::Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Good = 0,
    /// A script error still stands, or a check failed.
    Faulty = 1,
}

impl Verdict {
    fn good_if(good: bool) -> Self {
        if good { Self::Good } else { Self::Faulty }
    }
}

/// Runs the `carom` command with `args`, of which the first is the program's name.
///
/// A command that opens a window must be run on the main thread, and only once.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    const BAD_USAGE: u8 = 2;
    let cli = match Cli::try_parse_from(args.into_iter().map(Into::into)) {
        Ok(cli) => cli,
        Err(message) => {
            let _ = message.print();
            return ExitCode::from(if message.use_stderr() { BAD_USAGE } else { 0 });
        }
    };
    let outcome = match cli.command {
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Replay(args)) => replay::replay(&args),
        Some(Command::List(args)) => list::list(&args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Test(args)) => test::run(&args),
        Some(Command::Race(args)) => race::race(&args),
        Some(Command::Bench(args)) => bench::bench(&args),
        None => play::play(&cli.play),
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            output::error(&error);
            BAD_USAGE
        },
        |verdict| verdict as u8,
    ))
}
