//! Finding, removing and reporting what cannot be kept: a coroutine anywhere, and in `storage` all
//! but plain data. Taking a snapshot does none of this, so that the game does not depend on when
//! snapshots are taken.

use super::dispatcher::Dispatcher;
use crate::message::Fault;
use crate::script::code::{Bundle, fault_at};
use crate::script::runtime::Sighting;
use crate::script::state::Status;
use crate::script::store::{Allowed, Walk, step_between};
use crate::script::vm::{Item, Kind, Object};
use crate::text::shorten;

/// The ticks from one look at `storage` to the next.
const STORAGE_PERIOD: u64 = 16;
const LONGEST_PATH: usize = 80;

/// To be called at the end of each tick.
pub fn audit_tick(hooks: &Dispatcher) {
    let Status { tick, paused_ticks, .. } = hooks.state.borrow().status;
    if (tick + paused_ticks) % STORAGE_PERIOD == 1 {
        audit(hooks);
    } else {
        report_coroutines(hooks);
    }
}

pub fn audit(hooks: &Dispatcher) {
    report_coroutines(hooks);
    if let Some(complaint) = clean_storage(hooks) {
        hooks.code.report_unowned(blame_for_storage(hooks, complaint));
    }
    hooks.forget_unused();
}

/// As [`audit`], just after a console line, with nothing else run since the last audit. What is
/// wrong is that line's doing: it is returned, and is no script's fault.
pub fn audit_console(hooks: &Dispatcher) -> Option<String> {
    let coroutine = remove_coroutines(hooks).into_iter().next().map(|(_, complaint)| complaint);
    let complaint = clean_storage(hooks).or(coroutine)?;
    Some(complaint + "; it has been removed")
}

fn report_coroutines(hooks: &Dispatcher) {
    for (Sighting { frame, owner, attachment }, complaint) in remove_coroutines(hooks) {
        let attachment = attachment.and_then(|at| hooks.state.borrow().find_attachment(owner, at));
        let attachment = attachment.map(|(_, attachment)| attachment);
        let (chunk, line) = frame.map(|frame| (frame.chunk, frame.line)).unwrap_or_default();
        match attachment.as_ref().and_then(|one| Some((one, one.version()?))) {
            Some((one, version)) => {
                hooks.demote(one, version.module.bundle.fault_in(&chunk, line, complaint))
            }
            None => hooks.code.report_unowned(match hooks.code.sources().get(&chunk) {
                Some(file) => fault_at(file, line, complaint),
                None => hooks.scene_fault(complaint),
            }),
        }
    }
}

/// Gives one complaint for each attachment that has stored any.
fn remove_coroutines(hooks: &Dispatcher) -> Vec<(Sighting, String)> {
    let (runtime, sightings) = (&*hooks.runtime, hooks.runtime.coroutines.take());
    if sightings.is_empty() {
        return Vec::new();
    }
    let (state, paused) = (hooks.state.borrow(), runtime.vm.paused());
    let common = runtime.files.take(&paused);
    let own = state
        .attachments()
        .filter_map(|one| one.changes.get())
        .flat_map(|own| own.borrow().clone());
    let changes: Vec<_> = common.iter().cloned().chain(own).collect();
    let tables = state.tables().filter_map(|(name, key)| Some((name.to_owned(), paused.at(key)?)));
    let twins = changes.iter().map(|change| {
        let name = change.name.as_ref().map(|name| name.path.concat()).unwrap_or_default();
        (name.replacen("variable ", "local ", 1), change.objects(&paused)[1])
    });
    let roots: Vec<(String, Object)> = tables.chain(twins).collect();
    let walk =
        Walk::new(roots.iter().map(|root| root.1), |held| !runtime.definitions.is_named(held));

    let is_coroutine =
        |item: Item| item.object().is_some_and(|held| held.kind() == Kind::Coroutine);
    let mut found = Vec::new();
    for (place, holder) in walk.entered() {
        for (key, value) in
            holder.entries().filter(|&(key, value)| is_coroutine(key) || is_coroutine(value))
        {
            let coroutine = if is_coroutine(value) { value } else { key };
            let root = walk.way_to(place)[0];
            let name = roots.iter().find(|(_, known)| *known == root).map_or("", |(name, _)| name);
            let path = format!("{name}{}{}", walk.path_to(place), step_between(holder, coroutine));
            let sighting = coroutine.object().and_then(|held| sightings.get(&held.address()));
            found.extend(sighting.map(|sighting| (path, sighting.clone())));
            runtime.before_change(&paused, holder);
            holder.set(key, Item::Nil);
        }
    }
    runtime.files.put(&paused, common);
    runtime.shared.forget();

    found.sort_by(|a, b| a.0.cmp(&b.0));
    let mut blamed = std::collections::HashSet::new();
    found.retain(|(_, sighting)| blamed.insert(sighting.attachment));
    let complain = |path: &str| {
        let path = shorten(path, LONGEST_PATH);
        format!("{path} holds a coroutine, which cannot be saved; use lib/sequence, or world.after")
    };
    found.into_iter().map(|(path, sighting)| (sighting, complain(&path))).collect()
}

fn clean_storage(hooks: &Dispatcher) -> Option<String> {
    let (runtime, state) = (&*hooks.runtime, hooks.state.borrow());
    let paused = runtime.vm.paused();
    let storage = paused.at(state.carried.storage.as_ref()?)?;
    let walk = Walk::new([storage], |held| held == storage || Allowed::Nothing.enters(held));
    let flaws: Vec<_> = Allowed::Nothing.flaws(&walk).collect();
    for flaw in &flaws {
        // A table that is frozen, or that a file made, is not edited, but removed whole.
        let may_change =
            |table: &Object| !table.is_frozen() && !runtime.definitions.is_named(*table);
        let depth = flaw.way.iter().rposition(may_change).unwrap_or(0);
        let (holder, inner) = (flaw.way[depth], flaw.way.get(depth + 1).copied().map(Item::Object));
        let leads_on = holder.entries().filter(|entry| Some(entry.1) == inner).map(|entry| entry.0);
        runtime.before_change(&paused, holder);
        let keys: Vec<Item> = if inner.is_some() { leads_on.collect() } else { vec![flaw.key] };
        keys.into_iter().for_each(|key| holder.set(key, Item::Nil));
    }
    flaws.into_iter().map(|flaw| format!("storage{}", flaw.complaint)).min()
}

/// Points at the line that most likely stored what `complaint` is about.
fn blame_for_storage(hooks: &Dispatcher, complaint: String) -> Fault {
    let key = complaint.split(['.', '[', ' ']).nth(1).unwrap_or_default();
    let scripts = hooks.code.scripts_by_kind();
    let bundles: Vec<Bundle> =
        scripts.iter().filter_map(|s| Some(s.module()?.bundle.clone())).collect();
    let mention =
        |words: &[&str]| bundles.iter().find_map(|file| Some((file, file.line_with(words)?)));
    match mention(&["storage", key]).or_else(|| mention(&[key])) {
        Some((file, line)) => file.fault(line, complaint),
        None => hooks.scene_fault(complaint),
    }
}
