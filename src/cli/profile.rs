//! `--profile`: where the steps went, as the folded stacks that flame graphs are drawn from.

use crate::error::Error;
use crate::files;
use crate::game::Game;
use crate::script::Frame;
use std::collections::BTreeMap;
use std::path::Path;

pub fn write(path: &Path, game: &mut Game) -> Result<(), Error> {
    let name = |Frame { chunk, line, function, .. }: &Frame| {
        let name = format!("{} ({chunk}:{line})", function.as_deref().unwrap_or("function"));
        name.replace(|c: char| c == ';' || c.is_control(), "_")
    };
    let mut stacks = BTreeMap::<String, u64>::new();
    for (frames, steps) in game.take_samples() {
        *stacks.entry(Vec::from_iter(frames.iter().rev().map(name)).join(";")).or_default() +=
            steps;
    }
    let text: String = stacks.iter().map(|(stack, steps)| format!("{stack} {steps}\n")).collect();
    files::writing(path, files::write_atomic(path, text.as_bytes()))
}
