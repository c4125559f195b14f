//! A file's own copies of its libs.
//!
//! Libs are shared, and no file may change another's objects as it loads, so that what one script sees
//! does not depend on which others have loaded before it. A file that tries is run again, with its own
//! copy of that lib and of those that require it.

use super::bundle::Bundle;
use mlua::{Table, Value};

#[derive(Default)]
pub struct OwnLibs {
    /// The fingerprint of the file that they belong to.
    pub owner: u64,
    /// The paths of the libs that it changes.
    changed: Vec<String>,
    /// Whether those are all its own parts (see `copy_also`), so that its users can share it.
    pub is_shareable: bool,
    pub loaded: Vec<Lib>,
}

pub struct Lib {
    pub version: u64,
    pub chunk: String,
    pub value: Value,
    pub globals: Table,
}

impl Lib {
    /// What the names of its objects start with, among those of its owner.
    pub fn prefix(&self) -> String {
        format!("{} ", self.chunk)
    }
}

impl OwnLibs {
    pub fn of(owner: &Bundle) -> Self {
        Self { owner: owner.fingerprint, is_shareable: true, ..Self::default() }
    }

    pub fn copies(&self, lib: &Bundle) -> bool {
        self.changed.iter().any(|path| lib.files.get(path).is_some())
    }

    /// Prepares to run `owner` again with its own copy of the file at `path`. False if it has one
    /// already, or if the copy is for an outer file to make: a required file copies only its own
    /// *parts*, which are the file that it replaces and, for an `init.lua`, those in its folder.
    pub fn copy_also(&mut self, owner: &Bundle, path: &str, outermost: bool) -> bool {
        let folder = owner.path.strip_suffix("init.lua").filter(|folder| folder.ends_with('/'));
        let is_part = owner.path == path || folder.is_some_and(|folder| path.starts_with(folder));
        if !(outermost || is_part) || self.changed.iter().any(|known| known == path) {
            return false;
        }
        self.changed.push(path.to_owned());
        self.is_shareable &= is_part;
        self.loaded.clear();
        true
    }
}
