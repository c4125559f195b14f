//! What becomes of file-level state when a scene starts.

use super::dispatcher::Dispatcher;
use crate::script::runtime::Runtime;
use crate::script::store::{Change, Changes, Walk, copy_all};
use crate::script::vm::{Item, Object, Paused};

/// Why a scene starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The player has chosen it: files are as they loaded.
    Chosen,
    /// It is restarted: they are as they were when it last started.
    Again,
    /// `world.load` has asked for it: they go on as they are.
    Next,
}

pub fn prepare_files(hooks: &Dispatcher, start: Start) {
    let (runtime, paused) = (&*hooks.runtime, hooks.runtime.vm.paused());
    let (mut common, at_start) = (runtime.files.take(&paused), &runtime.files.at_start);
    // A test runs on through the scenes that it starts.
    let of_tests: Changes =
        common.extract_if(.., |change| change.file().starts_with("tests/")).collect();
    let storage = hooks.state.borrow().carried.storage.as_ref().and_then(|key| paused.at(key));
    match start {
        Start::Chosen => {
            common.clear();
            at_start.take();
        }
        Start::Again => common = copy(runtime, &paused, &at_start.borrow(), storage),
        Start::Next => {
            end_handles(runtime, &paused, &common);
            at_start.replace(copy(runtime, &paused, &common, storage));
        }
    }
    common.extend(of_tests);
    runtime.files.put(&paused, common);
    runtime.shared.forget();
}

fn twins<'p>(paused: &'p Paused, changes: &Changes) -> Vec<Object<'p>> {
    changes.iter().map(|change| change.objects(paused)[1]).collect()
}

/// What is part of `storage` stays the same object, since that outlives the scene too.
fn copy<'p>(
    runtime: &Runtime,
    paused: &'p Paused,
    changes: &Changes,
    storage: Option<Object<'p>>,
) -> Changes {
    let is_named = |object| runtime.definitions.is_named(object);
    let stored = Walk::new(storage.filter(|_| !changes.is_empty()), |object| !is_named(object));
    let copies =
        copy_all(&twins(paused, changes), |object| is_named(object) || stored.has_met(object));
    let pairs = changes.iter().zip(copies);
    pairs
        .map(|(old, twin)| Change::new(paused, old.name.clone(), [old.objects(paused)[0], twin]))
        .collect()
}

/// The next scene reuses ids, so each stored handle is invalidated, and removed if it is a key.
fn end_handles(runtime: &Runtime, paused: &Paused, changes: &Changes) {
    let walk = Walk::new(twins(paused, changes), |object| !runtime.definitions.is_named(object));
    for (_, holder) in walk.entered() {
        for entry in holder.entries().collect::<Vec<_>>() {
            let (key, ended) = match entry {
                (key @ Item::Handle(_), _) => (key, Item::Nil),
                (key, Item::Handle(handle)) => (key, Item::Handle(handle.ended())),
                _ => continue,
            };
            runtime.before_change(paused, holder);
            holder.set(key, ended);
        }
    }
}
