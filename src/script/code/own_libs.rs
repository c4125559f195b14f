//! A file's own copies of its libs.
//!
//! Libs are shared, and frozen as soon as they have loaded, so that what one script sees does not
//! depend on which others have loaded before it. A file that changes a lib as it loads is run again
//! with copies of them all, which are frozen only when that file has loaded.

use super::bundle::Bundle;
use crate::message::Fault;
use mlua::{Table, Value};

/// The files that have been run for one load.
pub struct OwnLibs {
    /// Each one's chunk, what it returned, and its globals.
    pub loaded: Vec<(String, Value, Table)>,
    /// The list that `prelude.run_file` freezes the contents of.
    pub holders: Table,
}

impl OwnLibs {
    /// Whether a load that ended in `fault` might succeed with libs of its own.
    pub fn might_mend(bundle: &Bundle, fault: &Fault) -> bool {
        let files = bundle.files.iter().flat_map(|file| file.layers());
        fault.message.contains("readonly table") && files.count() > 1
    }

    pub fn get(&self, chunk: &str) -> Option<Value> {
        self.loaded.iter().find(|(name, ..)| name == chunk).map(|(_, value, _)| value.clone())
    }
}
