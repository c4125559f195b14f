//! `require`: which file a name gives, or why it gives none.

use super::bundle::Bundle;
use super::data_file::{self, is_data};
use super::loader::{Loader, chunk_of};
use super::module::member;
use super::own_libs::{Lib, OwnLibs};
use crate::script::values::{keys_of, refuse};
use crate::source::path_seen_by;
use crate::text::did_you_mean;
use mlua::Value;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// The deepest nesting of `require`.
const LONGEST_CHAIN: usize = 32;

/// What one file's `require` knows.
pub struct Imports {
    importer: Bundle,
    /// The version whose own copies of libs it sees.
    owner: u64,
    /// The files that it has found, by the names that it was given.
    found: RefCell<HashMap<String, Bundle>>,
}

impl Imports {
    pub fn new(importer: Bundle, owner: u64) -> Self {
        Self { importer, owner, found: RefCell::default() }
    }
}

impl Loader {
    pub fn require(&self, imports: &Imports, name: &Value) -> mlua::Result<Value> {
        let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
            return refuse(r#"require needs a name, such as "lib/car""#);
        };
        if let Some(library) = self.runtime.sandbox.library(&name) {
            return Ok(library);
        }
        let known = imports.found.borrow().get(&name).cloned();
        let bundle = known.map_or_else(|| self.find(imports, &name), Ok)?;
        let value = self.value_of(imports, &bundle)?;
        imports.found.borrow_mut().insert(name, bundle);
        Ok(value)
    }

    /// A built-in script skips a mod's lib that has a built-in lib's name but is unrelated to it.
    fn find(&self, imports: &Imports, name: &str) -> mlua::Result<Bundle> {
        let importer = &imports.importer;
        let Some(first) = importer.import(name) else {
            return refuse(self.why_not_found(importer, name));
        };
        let layer =
            |depth| self.as_required(Bundle::gather(&importer.files, &first.path, depth), name);
        let Some(ours) = importer.built_in_below(&first) else {
            return Ok(self.as_required(first, name));
        };
        let built_in = layer(ours);
        let our_value = self.value_of(imports, &built_in)?;
        let (mut chosen, mut is_ours) = (built_in.clone(), true);
        for bundle in (first.depth..ours).rev().map(layer) {
            // A wrapper is ours if the layer below it is.
            is_ours = is_ours && bundle.wraps()
                || has_our_names(
                    (&bundle, &self.value_of(imports, &bundle)?),
                    (&built_in, &our_value),
                );
            if is_ours {
                chosen = bundle;
            }
        }
        Ok(chosen)
    }

    /// A file that reads its `...` is loaded once for each `name` that it is required by.
    pub fn as_required(&self, bundle: Bundle, name: &str) -> Bundle {
        let text =
            bundle.source().and_then(|file| file.text().ok()).filter(|_| !is_data(&bundle.path));
        let reads = |text| {
            self.runtime.chunks.reads_varargs(&self.runtime.vm, &chunk_of(bundle.chunk(), text))
        };
        if text.is_some_and(reads) { bundle.required_as(name) } else { bundle }
    }

    fn value_of(&self, imports: &Imports, bundle: &Bundle) -> mlua::Result<Value> {
        self.refuse_cycle(bundle)?;
        let is_loading = self.own_libs.borrow().owner == imports.owner;
        let own = |libs: &OwnLibs| {
            libs.loaded
                .iter()
                .find(|lib| lib.version == bundle.fingerprint)
                .map(|lib| lib.value.clone())
        };
        let known = match self.modules.borrow().get(&imports.owner).filter(|_| !is_loading) {
            Some(owner) => own(&owner.own_libs),
            None => own(&self.own_libs.borrow()),
        };
        if let Some(value) = known {
            return Ok(value);
        }
        if !self.own_libs.borrow().copies(bundle) {
            return Ok(self.load(bundle).map_err(mlua::Error::external)?.value.clone());
        }
        let (value, globals) = self.run_file(bundle).map_err(mlua::Error::external)?;
        let lib = Lib {
            version: bundle.fingerprint,
            chunk: bundle.chunk(),
            value: value.clone(),
            globals,
        };
        self.own_libs.borrow_mut().loaded.push(lib);
        Ok(value)
    }

    fn refuse_cycle(&self, bundle: &Bundle) -> mlua::Result<()> {
        let chain = self.chain.borrow();
        if let Some(start) = chain.iter().position(|chunk| *chunk == bundle.chunk()) {
            let cycle = chain[start..].join(" -> ");
            return refuse(format!("require goes round in a cycle: {cycle} -> {}", chain[start]));
        }
        if chain.len() >= LONGEST_CHAIN {
            return refuse(format!("require has a limit of {LONGEST_CHAIN} files in a chain"));
        }
        Ok(())
    }

    fn why_not_found(&self, importer: &Bundle, name: &str) -> String {
        let sources = self.sources();
        let paths = sources.iter().filter_map(|source| path_seen_by(&source.path, &importer.path));
        let known: Vec<&str> = paths
            .filter_map(|path| path.strip_suffix(".lua").or(is_data(path).then_some(path)))
            .collect();
        let written = name.strip_suffix(".lua").unwrap_or(name);
        let name =
            &*if written.contains('/') { written.to_owned() } else { written.replace('.', "/") };
        if written.contains("..") || name.starts_with(['/', '\\']) {
            format!("require cannot leave the script folders, as '{written}' would")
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

/// Whether a mod's lib has all the names that ours has, or most of its own names are ours. One name
/// in common, such as `new`, is chance.
fn has_our_names(theirs: (&Bundle, &Value), ours: (&Bundle, &Value)) -> bool {
    let (Value::Table(their_table), Value::Table(our_table)) = (theirs.1, ours.1) else {
        return theirs.1.type_name() == ours.1.type_name();
    };
    let [their_names, our_names] = [(theirs.0, their_table), (ours.0, our_table)]
        .map(|(lib, table)| lib.methods().chain(keys_of(table).unwrap_or_default()))
        .map(BTreeSet::from_iter);
    let has = |name: &String| {
        their_names.contains(name) || member(their_table, name).is_ok_and(|it| !it.is_nil())
    };
    let common = their_names.intersection(&our_names).count();
    our_names.iter().all(has) || common > 1.max(their_names.len() / 2)
}
