//! The circuits that are to be raced on.

use crate::error::Error;
use crate::source::Content;
use crate::track::{is_bare_line, ros};
use crate::watch::{FileRole, Format, Layers};
use std::fs;
use std::path::{Path, PathBuf};

/// The name of each track that `typed` means. With none, the one race is on the scene's own.
pub fn resolve_tracks(
    layers: &mut Layers,
    typed: &[String],
    tell: impl Fn(String),
) -> Result<Vec<Option<String>>, Error> {
    let mut names = Vec::new();
    for text in typed {
        let known = layers.sources().names("tracks").any(|name| name == text);
        let files = if !known && Path::new(text).is_dir() {
            in_folder(text, &tell)?
        } else {
            vec![text.into()]
        };
        for file in files {
            let name = Some(layers.resolve(FileRole::Track, &file.to_string_lossy())?);
            if names.contains(&name) {
                let file = file.display();
                return Err(
                    format!("the track {file} is given twice; use --runs to repeat it").into()
                );
            }
            names.push(name);
        }
    }
    Ok(if names.is_empty() { vec![None] } else { names })
}

/// Its circuit files, or with none its ROS maps.
fn in_folder(folder: &str, tell: impl Fn(String)) -> Result<Vec<PathBuf>, String> {
    let listing = fs::read_dir(folder).map_err(|error| format!("cannot read {folder}: {error}"))?;
    let named = listing.flatten().map(|file| (file.file_name().display().to_string(), file.path()));
    let mut named: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).collect();
    named.sort();
    let mut files = Vec::new();
    for (_, path) in named.iter().filter(|(name, _)| Format::Track.fits(name)) {
        match Format::Track.read(path) {
            Ok(Content::Text(text)) if is_bare_line(&text) => {
                tell(format!("{} is a line with no widths, and is passed over", path.display()));
            }
            _ => files.push(path.clone()),
        }
    }
    if files.is_empty() {
        files.extend(named.into_iter().map(|(_, path)| path).filter(|path| ros::is_map(path)));
    }
    if files.is_empty() {
        return Err(format!("there is no .csv file of a circuit in {folder}, and no ROS map"));
    }
    Ok(files)
}
