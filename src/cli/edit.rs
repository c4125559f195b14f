//! `carom edit`: a level or a circuit, in the editor.

use super::args::{GameArgs, ModArgs};
use super::display::WindowArgs;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::editor::{Editor, Model, Place};
use crate::error::Error;
use crate::files;
use crate::game::Setup;
use crate::live::Options;
use crate::source::{LEVELS, Param};
use crate::ui::OpenEditor;
use crate::ui::edit::{CircuitTools, EditorScreen, LevelTools, Tools};
use crate::watch::{FileRole, Format, Layers, Wake, Watcher};
use crate::window::Display;
use std::path::{Path, PathBuf};

/// Where the levels go that are edited from a game with no mod's folder.
const USUAL_MOD: &str = "my-game";

#[derive(clap::Args)]
pub struct EditArgs {
    /// A level of the last mod, by its name or its path; or a circuit's file. It need not exist
    #[arg(value_name = "NAME|FILE.csv")]
    what: String,
    #[command(flatten)]
    mods: ModArgs,
    /// Give a parameter a value while it is shown and played, as in race.grip=8
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = Param::parse_setting)]
    values: Vec<(String, Param)>,
    /// Look for saved files by polling, for folders that send no events
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn edit(args: &EditArgs) -> Outcome {
    let (mut mods, path) = (args.mods.clone(), Path::new(&args.what));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if Format::Track.fits(&args.what) {
        return show::<CircuitTools>(args, &mods, Place::new(&stem, path));
    }
    let name = if Format::Script.fits(&args.what) {
        mods.mods.extend(mod_around(path, &mods)?);
        stem
    } else {
        args.what.clone()
    };
    show::<LevelTools>(args, &mods, place_of_level(name, &mods)?)
}

/// The mod that a level's path lies in. A file's name alone is taken to be in the last of `mods`.
fn mod_around(level: &Path, mods: &ModArgs) -> Result<Option<PathBuf>, Error> {
    if level.iter().count() == 1 && !mods.mods.is_empty() {
        return Ok(None);
    }
    let whole = std::path::absolute(level)?;
    let folder =
        [level, &whole].into_iter().filter_map(Path::parent).find(|it| it.ends_with(LEVELS));
    let root = folder.and_then(Path::parent).ok_or_else(|| {
        format!("{} is not in a mod's {LEVELS}/ folder, where levels go", level.display())
    })?;
    Ok(Some(if root == "" { ".".into() } else { root.to_owned() }))
}

fn place_of_level(name: String, mods: &ModArgs) -> Result<Place, Error> {
    match mods.mods.last() {
        None => {
            Err(format!("say which mod it goes in, as in `carom edit {name} --mod my-mod`").into())
        }
        Some(zip) if zip.is_file() => {
            Err(format!("{} is not a folder, so a level cannot be saved in it", zip.display())
                .into())
        }
        Some(folder) => Ok(Place::of_level(&name, folder)?),
    }
}

fn show<T: Tools + 'static>(args: &EditArgs, mods: &ModArgs, place: Place) -> Outcome {
    let display =
        Display::connect().map_err(|error| format!("{error}; the editor needs a window"))?;
    let screen = open::<T>(args, mods, place, &display.wake())?;
    args.window.show_screen(display, screen, false, |screen, shown| {
        if let Some(Place { file, .. }) = screen.into_editor().close()? {
            let file = file.display();
            output::note(&format_args!(
                "{file} is not saved; your work will be there when you edit it again"
            ));
        }
        shown?;
        Ok(Verdict::Good)
    })
}

/// The callback by which `world.edit` opens the editor, with the running game's mods and flags.
pub fn opener(layers: &Layers, game: &GameArgs, window: &WindowArgs, wake: Wake) -> OpenEditor {
    let mut mods: Vec<PathBuf> = layers.mods().iter().map(|root| root.path().into()).collect();
    if mods.last().is_none_or(|last| last.is_file()) {
        mods.push(USUAL_MOD.into());
    }
    let (mods, values) = (ModArgs { mods, ..game.mods.clone() }, Vec::new());
    let args =
        EditArgs { what: String::new(), mods, values, poll: game.poll, window: window.clone() };
    Box::new(move |level| {
        let place = place_of_level(level.to_owned(), &args.mods)?;
        Ok(Box::new(open::<LevelTools>(&args, &args.mods, place, &wake)?))
    })
}

fn open<T: Tools>(
    args: &EditArgs,
    mods: &ModArgs,
    place: Place,
    wake: &Wake,
) -> Result<EditorScreen<T>, Error> {
    let is_circuit = T::Model::FORMAT == Format::Track;
    if let Some(folder) = mods.mods.last().filter(|_| !is_circuit) {
        files::writing(folder, std::fs::create_dir_all(folder))?;
    }
    let mut layers = mods.open()?;
    let base = Setup { values: args.values.clone(), ..Setup::new(layers.sources(), "") };
    let histories = files::data_folder().map(|folder| folder.join("undo"));
    let place = Place { histories, links: layers.links(), ..place };
    let mut editor = Editor::open(place, base, wake.clone())?;
    let (wake_editor, poll) = (wake.clone(), args.poll);
    editor.watch_with(move |place| {
        if is_circuit {
            // It need not be in any mod. If it cannot be watched, it is still read before a save.
            let _ = layers.resolve(FileRole::Track, &place.file.to_string_lossy());
        }
        Watcher::start(layers.clone(), poll, wake_editor.clone())
    });
    let (wake, window) = (wake.clone(), args.window.clone());
    let options = move || Options {
        speaker: window.speaker(),
        wake: Some(wake.clone()),
        ..Options::default()
    };
    Ok(EditorScreen::new(editor, options))
}
