//! Unsaved work, kept in a hidden file beside the one that it is for. `docs/editor.md` gives the
//! format.

use crate::files::write_atomic;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    /// The saved text that `text` was edited from: the base of a three-way merge.
    pub base: String,
    pub text: String,
}

impl Draft {
    pub fn new(base: String, text: String) -> Self {
        Self { version: VERSION, base, text }
    }

    pub fn path_for(file: &Path) -> PathBuf {
        file.with_file_name(format!(".{}.unsaved", file.file_name().unwrap_or_default().display()))
    }

    /// The draft for `file`, if there is one.
    pub fn read(file: &Path) -> Result<Option<Self>, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = match fs::read(Self::path_for(file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| error.to_string())?,
        };
        let damaged = |error| format!("it is damaged ({error})");
        match serde_json::from_slice(&bytes).map_err(damaged)? {
            Versioned { version: VERSION } => serde_json::from_slice(&bytes).map_err(damaged),
            Versioned { version } => {
                Err(format!("it is of version {version}, and this Carom reads {VERSION}"))
            }
        }
    }

    pub fn write(&self, file: &Path) -> io::Result<()> {
        write_atomic(&Self::path_for(file), &serde_json::to_vec_pretty(self)?)
    }
}
