//! A file gains its own copy of a lib when a save first has it change that lib as it loads, and loses
//! the copy when a save removes the last such change. What was running in the lib goes along with it,
//! unless another script shares that.

use super::dispatcher::Dispatcher;
use crate::script::code::{Health, Module};
use crate::script::store::LibCopy;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Each copy that a script has left, with the one that it now uses. The game holds objects of the
/// versions that are `in_use`.
pub fn find(hooks: &Dispatcher, in_use: &BTreeSet<u64>) -> Vec<[LibCopy; 2]> {
    let state = hooks.state.borrow();
    let running = state.attachments().filter_map(|one| {
        let module = |health| Some(one.binding.version(health)?.module.clone());
        let (earlier, present) = (module(Health::Fallback), module(Health::Current)?);
        Some((present.bundle.fingerprint, (earlier, present)))
    });
    let running: BTreeMap<u64, (Option<Rc<Module>>, Rc<Module>)> = running.collect();
    let users = |lib: &str| {
        running.values().filter(|(_, module)| module.bundle.source_of(lib).is_some()).count()
    };
    let mut moves = Vec::new();
    for (earlier, present) in running.values() {
        let Some(earlier) = earlier else { continue };
        let gained =
            copies_only_in(present, earlier).map(|(lib, [own, shared])| (lib, [shared, own]));
        let changed = gained.chain(copies_only_in(earlier, present));
        let is_due = |(lib, [from, to]): &(&str, [LibCopy; 2])| {
            users(lib) == 1 && in_use.contains(&from.version) && !in_use.contains(&to.version)
        };
        moves.extend(changed.filter(is_due).map(|(_, copies)| copies));
    }
    moves
}

/// For each lib that `owner` has a copy of and `other` has not: its name, that copy and the shared one.
fn copies_only_in<'a>(
    owner: &'a Module,
    other: &'a Module,
) -> impl Iterator<Item = (&'a str, [LibCopy; 2])> {
    let has_copy = |chunk| other.own_libs.loaded.iter().any(|lib| lib.chunk == chunk);
    owner.own_libs.loaded.iter().filter(move |lib| !has_copy(&*lib.chunk)).map(|lib| {
        let own = LibCopy { version: owner.bundle.fingerprint, prefix: lib.prefix() };
        (&*lib.chunk, [own, LibCopy { version: lib.version, prefix: String::new() }])
    })
}
