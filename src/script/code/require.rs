//! `require`: which file a name gives, or why it gives none.

use super::bundle::Bundle;
use super::data_file::{self, is_data};
use super::loader::Loader;
use crate::script::values::refuse;
use crate::source::path_seen_by;
use crate::text::did_you_mean;
use mlua::{Table, Value};

/// Files that require one another, each inside the last.
const LONGEST_CHAIN: usize = 32;

impl Loader {
    pub fn require(&self, importer: &Bundle, name: &Value) -> mlua::Result<Value> {
        let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
            return refuse(r#"require needs a name, such as "lib/car""#);
        };
        let Some(bundle) = importer.import(&name) else {
            return refuse(self.why_not_found(importer, &name));
        };
        {
            let chain = self.chain.borrow();
            if let Some(start) = chain.iter().position(|chunk| *chunk == bundle.chunk()) {
                let cycle = chain[start..].join(" -> ");
                return refuse(format!(
                    "require goes round in a cycle: {cycle} -> {}",
                    chain[start]
                ));
            }
            if chain.len() >= LONGEST_CHAIN {
                return refuse(format!("require has a limit of {LONGEST_CHAIN} files in a chain"));
            }
        }
        let holders = self.own_libs.borrow().as_ref().map(|libs| libs.holders.clone());
        match holders {
            Some(holders) => self.own_lib(&bundle, &holders),
            None => Ok(self.load(&bundle).map_err(mlua::Error::external)?.value.clone()),
        }
    }

    /// What `require` gives while the outermost file has libs of its own.
    fn own_lib(&self, bundle: &Bundle, holders: &Table) -> mlua::Result<Value> {
        if let Some(value) = self.own_libs.borrow().as_ref().and_then(|l| l.get(&bundle.chunk())) {
            return Ok(value);
        }
        let (value, globals) =
            self.run_file(bundle, holders, false).map_err(mlua::Error::external)?;
        holders.raw_push([value.clone()])?;
        if let Some(libs) = &mut *self.own_libs.borrow_mut() {
            libs.loaded.push((bundle.chunk(), value.clone(), globals));
        }
        Ok(value)
    }

    fn why_not_found(&self, importer: &Bundle, name: &str) -> String {
        let sources = self.sources();
        let paths = sources.iter().filter_map(|source| path_seen_by(&source.path, &importer.path));
        let known: Vec<&str> = paths
            .filter_map(|path| path.strip_suffix(".lua").or(is_data(path).then_some(path)))
            .collect();
        let name = name.strip_suffix(".lua").unwrap_or(name);
        if name.contains("..") || name.starts_with(['/', '\\']) {
            format!("require cannot leave the script folders, as '{name}' would")
        } else if importer.path.strip_suffix(".lua") == Some(name) {
            format!("require goes round in a cycle: '{name}' is this file, and it replaces none")
        } else if known.contains(&name) {
            format!("write require(\"{name}\") out in full, so that saving it reloads this file")
        } else if name.starts_with(data_file::FOLDER) {
            format!("require found no file '{name}'{}", did_you_mean(name, known))
        } else {
            let in_lib = format!("lib/{name}");
            let meant = if known.contains(&in_lib.as_str()) { &in_lib } else { name };
            format!("require found no file '{name}.lua'{}", did_you_mean(meant, known))
        }
    }
}
