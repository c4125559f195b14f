//! The circuits that are to be raced on.

use crate::error::Error;
use crate::watch::{FileRole, Layers};
use std::fs;
use std::path::{Path, PathBuf};

/// The name of each track that `typed` means. With none, the one race is on the scene's own.
pub fn resolve_tracks(layers: &mut Layers, typed: &[String]) -> Result<Vec<Option<String>>, Error> {
    let mut names = Vec::new();
    for text in typed {
        let known = layers.sources().names("tracks").any(|name| name == text);
        let files =
            if !known && Path::new(text).is_dir() { in_folder(text)? } else { vec![text.into()] };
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

fn in_folder(folder: &str) -> Result<Vec<PathBuf>, String> {
    let is_circuit = |path: &PathBuf| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
    };
    let listing = fs::read_dir(folder).map_err(|error| format!("cannot read {folder}: {error}"))?;
    let mut files: Vec<PathBuf> =
        listing.flatten().map(|file| file.path()).filter(is_circuit).collect();
    if files.is_empty() {
        return Err(format!("there is no .csv file in {folder}"));
    }
    files.sort();
    Ok(files)
}
