//! `carom pack`: a game as one file, to hand to a friend.

use super::list::warn_of_strays;
use super::opening::manifest_of;
use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::error::Error;
use crate::game::{Game, Manifest, Setup};
use crate::pack;
use crate::source::Content;
use crate::watch::{Layers, Root};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct PackArgs {
    /// The game's folder, which has a mod.lua
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write, such as game.zip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a program that plays the game, for computers of the same kind as this one
    #[arg(long)]
    exe: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn pack(args: &PackArgs) -> Outcome {
    let root = Root::open(&args.folder)?;
    // Not over `./scripts`, which the friend will not have.
    let mut layers = Layers::built_in();
    layers.add_game(root.clone());
    warn_of_strays(&root);
    let manifest = manifest_of(&root, &layers)?;
    try_to_start(&layers, &manifest)?;

    let contents = pack::gather(&root)?;
    let program = std::env::current_exe()?;
    let read: Vec<PathBuf> = contents.keys().map(|path| args.folder.join(path)).collect();
    overwrite::refuse(read.iter().chain([&program]).map(PathBuf::as_path), [&args.out])?;
    let bytes = pack::write(&contents, args.exe.then_some(&program), &args.out)?;

    let Manifest { title, scene, id, about, author, .. } = manifest;
    let out = args.out.display().to_string();
    if args.json {
        output::json(&json!({
            "out": out, "bytes": bytes, "files": Vec::from_iter(contents.keys()),
            "title": title, "scene": scene, "id": id, "about": about, "author": author,
        }));
    } else {
        let (files, kib) = (contents.len(), bytes.div_ceil(1024));
        output::line(&format_args!(
            "wrote {out}: {title}, which opens on the scene {scene}; {files} files, {kib} KiB"
        ));
    }
    Ok(Verdict::Good)
}

/// Refuses a game that the friend could not even open. `carom check` looks further.
fn try_to_start(layers: &Layers, manifest: &Manifest) -> Result<(), Error> {
    for file in layers.top_mod_files() {
        if let Content::Unreadable(why) = file.content {
            return Err(format!("{}: {why}", file.origin).into());
        }
    }
    let setup =
        Setup { kept: layers.kept_values()?, ..Setup::new(layers.sources(), &manifest.scene) };
    let fault = Game::new(setup)?.faults().into_iter().next();
    fault.map_or(Ok(()), |fault| Err(format!("{fault}\nnothing was packed").into()))
}
