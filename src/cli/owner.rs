//! Whose storage and quick-save a window uses.

use super::opening::manifest_of;
use super::output;
use crate::files;
use crate::storage::{Identity, Traits, storage_path};
use crate::watch::{Layers, Root};
use std::path::{Path, PathBuf};

/// Where one game keeps what it stores.
pub struct Owner {
    /// What its quick-save is called. `None` for Carom's own games, of which each scene is one.
    pub key: Option<String>,
    /// `None` if the user has no data folder.
    pub storage: Option<PathBuf>,
}

impl Owner {
    /// The owner when `layers` start on `scene`. `game` is the folder or zip asked for, if any.
    pub fn of(layers: &Layers, game: Option<&Root>, scene: &str) -> Self {
        let (identity, data) = (identify(layers, game, scene), files::data_folder());
        let registered = data.as_ref().map(|data| identity.register(data)).transpose();
        let registered = registered.unwrap_or_else(|why| {
            let folder = data.as_deref().unwrap_or("".as_ref()).display();
            output::note(&format_args!("warning: cannot use {folder}: {why}"));
            None
        });
        let storage = data.zip(registered.as_ref()).map(|(data, key)| storage_path(&data, key));
        let key = registered.unwrap_or_else(|| identity.first_key());
        Self { key: (!matches!(identity, Identity::BuiltIn(_))).then_some(key), storage }
    }
}

fn identify(layers: &Layers, game: Option<&Root>, scene: &str) -> Identity {
    let id_of = |root| manifest_of(root, layers).ok()?.id;
    let id = match game {
        Some(game) => id_of(game),
        None => layers.mods().iter().rev().find_map(id_of),
    };
    if let Some(id) = id {
        return Identity::Declared(id);
    }
    let of_root = |root: &Root| {
        let title = manifest_of(root, layers).ok().map(|manifest| manifest.title);
        Identity::Undeclared(Traits::new(scene, root.path(), title, &layers.files_of(root)))
    };
    if let Some(game) = game {
        return of_root(game);
    }
    let sources = layers.sources();
    let Some(file) = sources.scene(scene) else { return Identity::BuiltIn(scene.to_owned()) };
    // A mod that is laid over a game does not make another game of it, so the lowest is asked first.
    let has_scene = |root: &&Root| layers.files_of(root).iter().any(|own| own.path == file.path);
    if let Some(root) = layers.mods().iter().find(has_scene) {
        return of_root(root);
    }
    let origin = Path::new(&file.origin);
    let local = layers.folders().iter().find(has_scene);
    if origin.is_file() && local.is_none_or(|root| !origin.starts_with(root.path())) {
        return Identity::Undeclared(Traits::new(scene, origin, None, &[(**file).clone()]));
    }
    let is_shipped = Layers::built_in().sources().scene(scene).is_some();
    let with_manifest = layers.mods().iter().find(|root| root.manifest().is_some());
    let root = local.filter(|_| !is_shipped).or(with_manifest).or(layers.mods().first());
    root.map_or_else(|| Identity::BuiltIn(scene.to_owned()), of_root)
}
