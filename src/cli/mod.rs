//! Arguments in, reports out.

mod args;
mod bench;
mod check;
mod command;
mod debug;
mod display;
mod edit;
mod ending;
mod exports;
mod import;
mod inputs;
mod list;
mod new;
mod opening;
mod output;
mod overwrite;
mod owner;
mod pack;
mod play;
mod profile;
mod progress;
mod race;
mod replay;
mod run;
mod serve;
mod test;
mod trace;
mod tune;
mod tune_scene;
mod verdict;
mod windows_terminal;

use crate::interrupt;
use crate::limits::IN_BROWSER;
use command::Command;
use std::ffi::OsString;
use std::process::ExitCode;
use verdict::{Outcome, Verdict};

const BAD_USAGE: u8 = 2;

/// Runs the `carom` command with `args`, of which the first is the program's name.
///
/// A command that opens a window must be run on the main thread, and only once. Ctrl-C, SIGTERM
/// and SIGHUP are caught, and end the command in good order.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let words: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let outcome = match Command::parse(&words) {
        Ok(command) => {
            // `serve` blocks on stdin, where it would never notice a caught signal.
            if !matches!(command, Command::Serve(_)) {
                interrupt::listen();
            }
            carry_out(command)
        }
        Err(message) if message.use_stderr() => {
            let _ = message.print();
            return ExitCode::from(BAD_USAGE);
        }
        Err(help) => {
            output::remember_failure(help.print());
            Ok(Verdict::Good)
        }
    };
    ExitCode::from(status_of(outcome))
}

fn status_of(outcome: Outcome) -> u8 {
    let unprinted = output::take_failure();
    unprinted.iter().for_each(output::error);
    match outcome {
        Err(error) => {
            output::error(&error);
            windows_terminal::show_if_unseen(&error.to_string());
            BAD_USAGE
        }
        Ok(_) if interrupt::requested() => interrupt::STATUS,
        Ok(_) if unprinted.is_some() => BAD_USAGE,
        Ok(verdict) => verdict as u8,
    }
}

fn carry_out(command: Command) -> Outcome {
    match command {
        Command::Run(args) => run::run(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::Play(args) => play::play(&args),
        // This keeps the commands below out of the WebAssembly build, which is then smaller.
        _ if IN_BROWSER => Err("in a browser, Carom only plays, runs and replays".into()),
        Command::List(args) => list::list(&args),
        Command::New(args) => new::new(&args),
        Command::Check(args) => check::check(&args),
        Command::Test(args) => test::test(&args),
        Command::Race(args) => race::race(&args),
        Command::Tune(args) => tune::tune(&args),
        Command::Edit(args) => edit::edit(&args),
        Command::Import(args) => import::import(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Pack(args) => pack::pack(&args),
        Command::Debug(args) => debug::debug(&args, |game| status_of(game.and_then(carry_out))),
        Command::Serve(args) => serve::serve(&args),
    }
}
