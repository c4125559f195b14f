//! The scripts and tracks that the binary carries.

use super::file::{Format, is_ignored};
use crate::source::{Source, Sources};
use include_dir::{Dir, include_dir};
use std::sync::{Arc, LazyLock};

/// Stands for a folder in the origin of these files.
pub const BUILT_IN: &str = "(built in)";

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static TRACKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/tracks");

pub fn sources() -> Sources {
    static SOURCES: LazyLock<Sources> = LazyLock::new(|| {
        let mut found = Vec::new();
        for (folder, format) in Format::folders() {
            let tracks = (format == Format::Track).then_some(&TRACKS);
            if let Some(dir) = tracks.or_else(|| SCRIPTS.get_dir(folder)) {
                gather(dir, folder, format, &mut found);
            }
        }
        found.into_iter().collect()
    });
    SOURCES.clone()
}

fn gather(dir: &Dir, folder: &str, format: Format, found: &mut Vec<Arc<Source>>) {
    for entry in dir.entries() {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        if is_ignored(&name) {
            continue;
        }
        let path = format!("{folder}/{name}");
        if let Some(inner) = entry.as_dir() {
            gather(inner, &path, format, found);
        } else if let Some(file) = entry.as_file().filter(|_| format.fits(&name)) {
            let origin = format!("{BUILT_IN}/{path}");
            let content = format.of_file(&name).decode(file.contents());
            found.push(Arc::new(Source { path, origin, content, below: None }));
        }
    }
}
