//! Writing a mod's manifest, and changing the scene that it starts on.

use super::Literal;
use crate::files::{write_atomic, writing};
use crate::source::{Content, tokens};
use crate::watch::{Format, MANIFEST};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::{fs, io};

/// A manifest with the folder's name as its title, and a random id.
pub fn new_manifest(folder: &Path, scene: &str) -> String {
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let name =
        folder.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    let title = Literal::from(if name.trim().is_empty() { "My game" } else { &name });
    let (scene, id) = (Literal::from(scene), RandomState::new().hash_one(()));
    format!(
        "-- This makes the mod a game, which `carom DIR` plays and `carom pack` packs.\n\
         return {{\n  version = 1,\n  title = {title},\n  scene = {scene},\n  \
         id = \"{id:016x}\", -- tells this game from all others, so leave it as it is\n}}\n"
    )
}

/// Changes nothing else in the manifest of `folder`, which is made if there is none.
pub(super) fn set_scene(folder: &Path, scene: &str) -> Result<(), String> {
    let path = folder.join(MANIFEST);
    let text = match Format::Script.read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Some(new_manifest(folder, scene)),
        Ok(Content::Text(text)) => with_scene(&text, scene),
        _ => None,
    };
    let text = text.ok_or_else(|| {
        format!("{} has no one line like scene = \"NAME\"; change it by hand", path.display())
    })?;
    writing(&path, write_atomic(&path, text.as_bytes())).map_err(|why| why.to_string())
}

fn with_scene(text: &str, scene: &str) -> Option<String> {
    let tokens = tokens::split(text);
    let mut settings = tokens.windows(4).filter(|run| run[0].text == "scene" && run[1].text == "=");
    let ([_, _, old, after], None) = (settings.next()?, settings.next()) else { return None };
    old.string().filter(|_| [",", ";", "}"].contains(&after.text))?;
    let start = old.text.as_ptr().addr() - text.as_ptr().addr();
    Some(format!("{}{}{}", &text[..start], Literal::from(scene), &text[start + old.text.len()..]))
}
