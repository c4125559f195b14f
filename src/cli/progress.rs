//! How far a championship or a search has got.

use super::output;
use crate::error::Error;
use indicatif::{ProgressBar, ProgressStyle};

/// The bar is hidden unless stderr is a terminal.
pub fn progress_bar(races: u64) -> Result<ProgressBar, Error> {
    let style = ProgressStyle::with_template("{bar:32} {pos} of {len}, {eta} to go{msg}")?;
    let bar = ProgressBar::new(races).with_style(style);
    bar.tick();
    Ok(bar)
}

/// Where there is no terminal to show the bar, each new best gets a line.
pub fn say_best(bar: &ProgressBar, best: &impl std::fmt::Display) {
    bar.set_message(format!("; best {best}"));
    if bar.is_hidden() {
        let (done, all) = (bar.position(), bar.length().unwrap_or_default());
        output::note(&format_args!("{done} of {all}; best {best}"));
    }
}
