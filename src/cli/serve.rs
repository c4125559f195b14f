//! `carom serve`: a task, stepped by another program.

use super::args::{ModArgs, StartArgs};
use super::verdict::{Outcome, Verdict};
use crate::game::Setup;
use crate::serve::{self, Task};
use crate::source::Param;
use crate::watch::FileRole;
use std::num::NonZero;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// The name of a file in tasks/
    #[arg(value_name = "TASK")]
    task: String,
    /// How many games to step together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4096))]
    count: u16,
    /// How many threads share them [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// A circuit's name, or the path of a .csv file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    #[command(flatten)]
    mods: ModArgs,
    #[command(flatten)]
    start: StartArgs,
    /// Give a parameter a value, as in race.beams=1080
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = Param::parse_setting)]
    values: Vec<(String, Param)>,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = Setup::DEFAULT_HZ)]
    hz: u32,
}

pub fn serve(args: &ServeArgs) -> Outcome {
    let mut layers = args.mods.open_quietly()?;
    layers.map_start = args.start.pose();
    layers.check_links()?;
    let track =
        args.track.as_deref().map(|track| layers.resolve(FileRole::Track, track)).transpose()?;
    let (hz, values) = (args.hz, args.values.clone());
    let mut setup = Setup { track, hz, values, ..Setup::new(layers.sources(), "") };
    let task = Task::read(&args.task, &mut setup)?;
    let threads =
        args.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    serve::serve(task, setup, args.count.into(), threads)?;
    Ok(Verdict::Good)
}
