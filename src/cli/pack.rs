//! `carom pack`: a game as one file, to hand to a friend.

use super::list::warn_of_strays;
use super::opening::manifest_of;
use super::verdict::{Outcome, Verdict};
use super::{output, overwrite};
use crate::error::Error;
use crate::files::{AtomicFile, writing};
use crate::game::{Game, Manifest, Setup};
use crate::pack::{self, Machine};
use crate::source::Content;
use crate::watch::{Contents, Layers, Root};
use serde_json::json;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct PackArgs {
    /// The game's folder, which has a mod.lua
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write, such as game.zip; with --web, a zip or a folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a program that plays the game, for computers of the same kind as this one
    #[arg(long, conflicts_with = "machine")]
    exe: bool,
    /// Write a page that plays the game in a browser
    #[arg(long, group = "machine")]
    web: bool,
    /// Write a program that plays the game on Windows
    #[arg(long, group = "machine")]
    windows: bool,
    /// Carom as built for the browser or for Windows [default: where .ci/player leaves it]
    #[arg(long, value_name = "PATH", requires = "machine")]
    player: Option<PathBuf>,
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
    let mut read: Vec<PathBuf> = contents.keys().map(|path| args.folder.join(path)).collect();
    let machine = args.web.then_some(Machine::Web).or(args.windows.then_some(Machine::Windows));
    let player = machine.into_iter().flat_map(|it| it.player_paths(args.player.as_deref()));
    read.extend(player.map(|(_, path)| path).chain([std::env::current_exe()?]));
    let outputs = outputs(args, &contents, &manifest)?;
    overwrite::refuse(read.iter().map(PathBuf::as_path), outputs.iter().map(|(path, _)| path))?;
    for (path, bytes) in &outputs {
        writing(path, write(path, bytes, args.exe || args.windows))?;
    }
    let bytes: usize = outputs.iter().map(|(_, bytes)| bytes.len()).sum();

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

/// Each file that is to be written, and its bytes.
fn outputs(
    args: &PackArgs,
    game: &Contents,
    manifest: &Manifest,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
    let (out, player) = (&args.out, args.player.as_deref());
    let ends_in = |ending| out.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    if ends_in("exe") && !(args.windows || args.exe && cfg!(windows)) {
        let out = out.display();
        return Err(
            format!("{out} is named as a program for Windows, which takes --windows").into()
        );
    }
    let bytes = if args.web {
        let site = pack::site(Machine::Web.player(player)?, game, manifest)?;
        if !ends_in("zip") {
            refuse_anothers_page(out, &site)?;
            writing(out, fs::create_dir_all(out))?;
            return Ok(site.into_iter().map(|(name, bytes)| (out.join(name), bytes)).collect());
        }
        pack::zip(&site)?
    } else if args.windows && !(cfg!(windows) && player.is_none()) {
        let program = Machine::Windows.player(player)?.into_values().next().unwrap_or_default();
        pack::program_with(program, game)?
    } else if args.exe || args.windows {
        pack::program_with(fs::read(std::env::current_exe()?)?, game)?
    } else {
        pack::zip(game)?
    };
    Ok(vec![(out.clone(), bytes)])
}

/// Only the files of a page that was packed before may be written over.
fn refuse_anothers_page(folder: &Path, site: &Contents) -> Result<(), Error> {
    let taken = site.keys().map(|name| folder.join(name)).find(|path| path.exists());
    match taken.filter(|_| !folder.join("carom.wasm").exists()) {
        Some(path) => {
            Err(format!("{} is in the way; pack into another folder", path.display()).into())
        }
        None => Ok(()),
    }
}

fn write(path: &Path, bytes: &[u8], is_program: bool) -> std::io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    if is_program {
        file.make_executable()?;
    }
    file.commit()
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
