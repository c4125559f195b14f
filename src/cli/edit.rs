//! `carom edit`: a level or a circuit, in the editor.

use super::args::ModArgs;
use super::display::WindowArgs;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::editor::{Editor, Model, Place};
use crate::error::Error;
use crate::files;
use crate::game::Setup;
use crate::live::{self, Options};
use crate::source::{LEVELS, Param, level_path};
use crate::ui::edit::{CircuitTools, EditorScreen, LevelTools, Tools};
use crate::watch::{FileRole, Format, Watcher, is_ignored};
use crate::window::Display;
use std::path::{Path, PathBuf};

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
    let is_usable = |part: &str| {
        !(part.is_empty()
            || is_ignored(part)
            || part.contains(|it: char| it.is_control() || it == '\\'))
    };
    if !name.split('/').all(is_usable) {
        return Err(format!("a level cannot be called '{}'", name.escape_debug()).into());
    }
    match mods.mods.last() {
        None => {
            Err(format!("say which mod it goes in, as in `carom edit {name} --mod my-mod`").into())
        }
        Some(zip) if zip.is_file() => {
            Err(format!("{} is not a folder, so a level cannot be saved in it", zip.display())
                .into())
        }
        Some(folder) => Ok(Place::new(&name, &folder.join(level_path(&name)))),
    }
}

fn show<T: Tools>(args: &EditArgs, mods: &ModArgs, place: Place) -> Outcome {
    let display =
        Display::connect().map_err(|error| format!("{error}; the editor needs a window"))?;
    let is_circuit = T::Model::FORMAT == Format::Track;
    if let Some(folder) = mods.mods.last().filter(|_| !is_circuit) {
        files::writing(folder, std::fs::create_dir_all(folder))?;
    }
    let mut layers = mods.open()?;
    let base = Setup { values: args.values.clone(), ..Setup::new(layers.sources(), "") };
    let histories = files::data_folder().map(|folder| folder.join("undo"));
    let place = Place { histories, links: layers.links(), ..place };
    let key = live::key_for("edit", &place.file);
    let mut editor = Editor::open(place, base, display.wake())?;
    let (wake, poll) = (display.wake(), args.poll);
    editor.watch_with(move |place| {
        if is_circuit {
            // It need not be in any mod. If it cannot be watched, it is still read before a save.
            let _ = layers.resolve(FileRole::Track, &place.file.to_string_lossy());
        }
        Watcher::start(layers.clone(), poll, wake.clone())
    });

    let (wake, window) = (display.wake(), args.window.clone());
    let options = move || Options {
        key: Some(key.clone()),
        speaker: window.speaker(),
        wake: Some(wake.clone()),
        ..Options::default()
    };
    args.window.show_screen(
        display,
        EditorScreen::<T>::new(editor, options),
        false,
        |screen, shown| {
            if let Some(Place { file, .. }) = screen.into_editor().close()? {
                let file = file.display();
                output::note(&format_args!(
                    "{file} is not saved; your work will be there when you edit it again"
                ));
            }
            shown?;
            Ok(Verdict::Good)
        },
    )
}
