//! Giving stored objects and functions the code of their files' new versions.

use super::audit::add_roots;
use super::dispatcher::Dispatcher;
use crate::data::Definition;
use crate::message::Note;
use crate::script::code::Bundle;
use crate::script::state::Attachment;
use crate::script::store::Capture;
use crate::source::Sources;
use std::collections::{BTreeSet, HashMap};

/// Moves all that is stored to the present files, and warns of what they no longer have.
pub fn relink(hooks: &Dispatcher) {
    let all = || {
        let mut capture = hooks.runtime.capture(hooks.state.borrow().track_table())?;
        add_roots(hooks, &mut capture)?;
        move_to(hooks, capture, &hooks.code.sources())
    };
    for gone in hooks.checked(all()).unwrap_or_default() {
        let warning = format!("{gone} has gone, but is still stored; it keeps its old code");
        hooks.code.log.note(Note::Warning(warning));
    }
    let attachments: Vec<_> = hooks.state.borrow().attachments().cloned().collect();
    attachments.iter().for_each(|attachment| relink_if_behind(hooks, attachment));
}

/// An attachment that runs an earlier version needs the objects in its `self` to match.
pub(super) fn relink_if_behind(hooks: &Dispatcher, attachment: &Attachment) {
    let (Some(own), Some(version)) = (attachment.self_table.get(), attachment.version()) else {
        return;
    };
    let bundle = &version.module.bundle;
    if bundle.fingerprint != attachment.binding.script.latest.get() {
        let own = || {
            let mut capture = hooks.runtime.capture(hooks.state.borrow().track_table())?;
            capture.root(own)?;
            move_to(hooks, capture, &bundle.files)
        };
        hooks.checked(own());
    }
}

/// Gives the names that have no successor in `files`. A file that does not load changes nothing.
fn move_to(
    hooks: &Dispatcher,
    mut capture: Capture,
    files: &Sources,
) -> mlua::Result<BTreeSet<String>> {
    let loader = &hooks.code.loader;
    let (mut successors, mut gone) = (HashMap::new(), BTreeSet::new());
    let next_version = |old: u64| {
        let old = loader.bundle(old)?;
        let new = Bundle::gather(files, &old.path, old.depth);
        let usable = new.source().is_none() || loader.load(&new).is_ok();
        (usable && new.fingerprint != old.fingerprint).then_some(new.fingerprint)
    };
    capture.replace_definitions(|old: &Definition| {
        let version = *successors.entry(old.version).or_insert_with(|| next_version(old.version));
        let found = hooks.runtime.definitions.find(version?, &old.path);
        if found.is_none() {
            gone.insert(old.to_string());
        }
        found
    })?;
    Ok(gone)
}
