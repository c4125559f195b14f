//! Giving the game's objects, and what play has done to files, to the files' new versions.

use super::dispatcher::Dispatcher;
use super::moved_libs;
use crate::data::Definition;
use crate::message::Note;
use crate::script::code::{Bundle, chunk_of};
use crate::script::runtime::Runtime;
use crate::script::state::Attachment;
use crate::script::store::{Changes, LibCopy, Target, Walk};
use crate::script::vm::{Object, Paused};
use crate::source::Sources;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// Moves everything to the present files, and warns of what they no longer have.
pub fn relink(hooks: &Dispatcher) {
    let in_use = versions_in_use(hooks);
    let libs = moved_libs::find(hooks, &in_use);
    let targets = targets(hooks, in_use, &hooks.code.sources());
    if !(targets.is_empty() && libs.is_empty()) {
        for gone in move_all(hooks, &targets, &libs) {
            let warning = format!("{gone} has gone, but is still stored; it keeps its old code");
            hooks.code.log.note(Note::Warning(warning));
        }
    }
    let attachments: Vec<_> = hooks.state.borrow().attachments().cloned().collect();
    attachments.iter().for_each(|attachment| relink_if_behind(hooks, attachment));
}

/// The versions of files whose objects the game holds, or has changed.
pub fn versions_in_use(hooks: &Dispatcher) -> BTreeSet<u64> {
    let (runtime, paused) = (&*hooks.runtime, hooks.runtime.vm.paused());
    with_changes(hooks, &paused, None, |roots, lists| {
        versions_reached(runtime, &paused, roots, lists)
    })
}

/// An attachment that runs an earlier version needs its `self`, and the state of its files, to match.
pub(super) fn relink_if_behind(hooks: &Dispatcher, attachment: &Attachment) {
    let Some(version) = attachment.version() else { return };
    let (runtime, bundle) = (&*hooks.runtime, &version.module.bundle);
    if bundle.fingerprint == attachment.binding.script.latest.get() {
        return;
    }
    let paused = runtime.vm.paused();
    let mut versions = with_changes(hooks, &paused, Some(attachment), |roots, lists| {
        versions_reached(runtime, &paused, roots, lists)
    });
    drop(paused);
    let loader = &hooks.code.loader;
    versions
        .retain(|&old| loader.bundle(old).is_some_and(|old| bundle.files.get(&old.path).is_some()));
    let (targets, paused) = (targets(hooks, versions, &bundle.files), runtime.vm.paused());
    with_changes(hooks, &paused, Some(attachment), |mut roots, lists| {
        let mut successors = runtime.successors(&paused, &targets);
        for changes in lists {
            successors.carry(changes);
            let is_its = |change: &&Rc<_>| {
                version_of(change).is_some_and(|v| targets.values().any(|t| t.version == v))
            };
            roots.extend(changes.iter().filter(is_its).map(|change| change.objects(&paused)[1]));
        }
        successors.replace_in(roots, |object| runtime.before_change(&paused, object));
    });
}

fn version_of(change: &crate::script::store::Change) -> Option<u64> {
    change.name.as_ref().map(|name| name.version)
}

fn versions_reached<'p>(
    runtime: &Runtime,
    paused: &'p Paused,
    roots: Vec<Object<'p>>,
    lists: &[Changes],
) -> BTreeSet<u64> {
    let changed = lists.iter().flatten().flat_map(|change| change.objects(paused));
    let walk =
        Walk::new(roots.into_iter().chain(changed), |held| !runtime.definitions.is_named(held));
    walk.objects().filter_map(|object| runtime.definitions.version(object)).collect()
}

/// Where each of `versions` goes among `files`. A file that does not load changes nothing.
fn targets(hooks: &Dispatcher, versions: BTreeSet<u64>, files: &Sources) -> HashMap<u64, Target> {
    let loader = &hooks.code.loader;
    let target = |old: u64| {
        let old = loader.bundle(old).filter(|_| old != Definition::BUILT_IN)?;
        let mut new = Bundle::gather(files, &old.path, old.depth);
        if new.is_library() {
            new = loader.as_required(new, old.name());
        }
        let usable = new.source().is_none() || loader.load(&new).is_ok();
        let texts = new.texts().map(|(name, text)| (name.clone(), chunk_of(name, text))).collect();
        (usable && new.fingerprint != old.fingerprint)
            .then_some(Target { version: new.fingerprint, texts })
    };
    versions.into_iter().filter_map(|old| Some((old, target(old)?))).collect()
}

/// Gives the names of the code that is still held and has no successor.
fn move_all(
    hooks: &Dispatcher,
    targets: &HashMap<u64, Target>,
    libs: &[[LibCopy; 2]],
) -> BTreeSet<String> {
    let (runtime, paused) = (&*hooks.runtime, hooks.runtime.vm.paused());
    let running = running_files(hooks);
    let has_left = |version: &u64| {
        let bundle = hooks.code.loader.bundle(*version);
        !bundle.is_some_and(|old| running.iter().any(|files| old.is_among(files)))
    };
    let mut left: BTreeSet<u64> = targets.keys().copied().filter(has_left).collect();
    left.extend(libs.iter().map(|[from, _]| from.version));
    let is_left =
        |change: &Rc<_>| version_of(change).is_some_and(|version| left.contains(&version));

    let mut successors = runtime.successors(&paused, targets);
    libs.iter().for_each(|copies| successors.move_lib(copies));
    let mut state = hooks.state.borrow_mut();
    let data = state.root.data.as_ref().and_then(|data| successors.of(paused.at(data)?));
    state.root.data = data.and_then(|data| paused.key(data).ok()).or(state.root.data.take());
    drop(state);
    with_changes(hooks, &paused, None, |mut roots, lists| {
        // What has no successor keeps its changes only if something still holds it.
        let mut orphans = Vec::new();
        for (list, changes) in lists.iter_mut().enumerate() {
            successors.carry(changes);
            let left =
                changes.extract_if(.., |change| is_left(change)).map(|change| (list, change));
            orphans.extend(
                left.filter(|(_, change)| successors.of(change.objects(&paused)[0]).is_none()),
            );
            roots.extend(changes.iter().map(|change| change.objects(&paused)[1]));
        }
        while !roots.is_empty() {
            let walk =
                successors.replace_in(roots, |object| runtime.before_change(&paused, object));
            let held =
                orphans.extract_if(.., |(_, change)| walk.has_met(change.objects(&paused)[0]));
            roots = Vec::new();
            for (list, change) in held {
                roots.push(change.objects(&paused)[1]);
                lists[list].push(change);
            }
        }
    });
    successors.gone
}

/// The files of each version that a script is running, or would if it were switched on.
fn running_files(hooks: &Dispatcher) -> Vec<Sources> {
    let current = hooks.code.scripts().into_iter().filter_map(|script| script.module());
    let state = hooks.state.borrow();
    let attached = state.attachments().filter_map(|one| Some(one.version()?.module.clone()));
    let modules: HashMap<_, _> =
        current.chain(attached).map(|m| (m.bundle.fingerprint, m)).collect();
    modules.into_values().map(|module| module.bundle.files.clone()).collect()
}

/// Lets `work` see the tables and the lists of changes of one attachment, or of the whole game, while
/// files are as they loaded.
fn with_changes<'p, T>(
    hooks: &Dispatcher,
    paused: &'p Paused,
    only: Option<&Attachment>,
    work: impl FnOnce(Vec<Object<'p>>, &mut [Changes]) -> T,
) -> T {
    let (state, files) = (hooks.state.borrow(), &hooks.runtime.files);
    let (tables, apart): (Vec<_>, Vec<_>) = match only {
        Some(one) => {
            (one.self_table.get().into_iter().collect(), one.changes.get().into_iter().collect())
        }
        None => (
            state.tables().map(|(_, key)| key).collect(),
            state.attachments().filter_map(|one| one.changes.get()).collect(),
        ),
    };
    let at_start = only.is_none().then_some(&files.at_start);
    let others: Vec<_> = apart.into_iter().map(|own| &**own).chain(at_start).collect();
    let mut lists = vec![files.take(paused)];
    lists.extend(others.iter().map(|list| list.take()));
    let result = work(tables.into_iter().filter_map(|key| paused.at(key)).collect(), &mut lists);
    let mut lists = lists.into_iter();
    files.put(paused, lists.next().unwrap_or_default());
    others.into_iter().zip(lists).for_each(|(place, changes)| drop(place.replace(changes)));
    hooks.runtime.shared.forget();
    result
}
