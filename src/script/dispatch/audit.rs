//! Keeping stored data fit to be saved: free of closures, coroutines and the like.

use super::dispatcher::Dispatcher;
use crate::message::Fault;
use crate::script::code::{Bundle, Script, definition, fault_at};
use crate::script::state::Attachment;
use crate::script::store::{Allowed, Capture, Flaw};
use crate::script::vm::Handle;
use crate::text::shorten;
use std::collections::HashSet;
use std::rc::Rc;

const LONGEST_PATH: usize = 80;

/// Whose table a root is.
pub(super) enum Owner {
    Script(Rc<Attachment>),
    /// With the name by which scripts know it.
    Shared(&'static str),
}

/// Finds, removes and reports whatever is stored that a snapshot could not hold. Taking a snapshot
/// does none of this, so that the game does not depend on when snapshots are taken.
pub fn audit(hooks: &Dispatcher) {
    audit_with(hooks, |holder, path, flaw| {
        let suspects = hooks.code.scripts_by_kind();
        hooks.code.report_unowned(blame(hooks, &suspects, holder, path, flaw));
    });
}

/// As [`audit`], just after a console line, with nothing else run since the last audit. What is
/// wrong in shared data is that line's doing: it is returned, and is no script's fault.
pub fn audit_console(hooks: &Dispatcher) -> Option<String> {
    let mut first = None;
    audit_with(hooks, |holder, path, flaw| {
        first.get_or_insert_with(|| complaint(holder, path, flaw) + "; it has been removed");
    });
    first
}

/// `on_shared` is told of flaws in tables that belong to no one script: whose, and at what path.
fn audit_with(hooks: &Dispatcher, on_shared: impl FnMut(&str, &str, &Flaw)) {
    hooks.checked(remove_flaws(hooks, on_shared));
    hooks.forget_unused();
}

fn complaint(holder: &str, path: &str, flaw: &Flaw) -> String {
    let path = shorten(path, LONGEST_PATH);
    format!("{holder}{path} holds {}", flaw.what)
}

fn remove_flaws(
    hooks: &Dispatcher,
    mut on_shared: impl FnMut(&str, &str, &Flaw),
) -> mlua::Result<()> {
    if let Some(storage) = &hooks.state.borrow().carried.storage {
        let mut capture = hooks.runtime.capture(None)?.allowing(Allowed::PlainData);
        capture.root(storage)?;
        capture.heap()?;
        capture.flaws.iter().try_for_each(|flaw| capture.remove(flaw).map(drop))?;
        capture.flaws.first().inspect(|flaw| on_shared("storage", &capture.path_to(flaw), flaw));
    }
    let mut capture = hooks.runtime.capture(hooks.state.borrow().track_table())?;
    let owners = add_roots(hooks, &mut capture)?;
    hooks.code.loader.stored.replace(capture.heap()?.versions());
    capture.update_cache();

    let mut blamed = HashSet::new();
    for flaw in &capture.flaws {
        let (root, path) = (capture.remove(flaw)?, capture.path_to(flaw));
        let Some((_, owner)) = owners.iter().find(|(place, _)| *place == root) else {
            continue;
        };
        if !blamed.insert(root) {
            continue;
        }
        match owner {
            Owner::Script(attachment) => {
                let script = std::slice::from_ref(&attachment.binding.script);
                hooks.demote(attachment, blame(hooks, script, "self", &path, flaw));
            }
            Owner::Shared(name) => on_shared(name, &path, flaw),
        }
    }
    Ok(())
}

pub(super) fn add_roots(
    hooks: &Dispatcher,
    capture: &mut Capture,
) -> mlua::Result<Vec<(u32, Owner)>> {
    let state = hooks.state.borrow();
    let mut owners = Vec::new();
    for (owner, entity) in state.entities() {
        for attachment in entity.scripts() {
            if let Some(own) = attachment.self_table.get() {
                owners.push((capture.root(own)?, Owner::Script(attachment.clone())));
            }
        }
        if let Some(data) = &entity.data {
            let name = match owner {
                Some(Handle::Pad(_)) => "pad.data",
                Some(Handle::Wall(_)) => "wall.data",
                Some(_) => "body.data",
                None => "world.data",
            };
            owners.push((capture.root(data)?, Owner::Shared(name)));
        }
    }
    if let Some(variables) = &state.console {
        owners.push((capture.root(variables)?, Owner::Shared("console")));
    }
    for timer in state.timers.waiting.values().filter(|timer| timer.is_live()) {
        owners.push((capture.root(&timer.arguments)?, Owner::Shared("a timer's argument")));
    }
    state.carried.try_map(|table| capture.root(table))?;
    Ok(owners)
}

/// Points at the line among `suspects` that most likely stored the flaw at `path` in `holder`.
fn blame(
    hooks: &Dispatcher,
    suspects: &[Rc<Script>],
    holder: &str,
    path: &str,
    flaw: &Flaw,
) -> Fault {
    let message = complaint(holder, path, flaw);
    let key = path.split(['.', '[']).nth(1).unwrap_or_default();
    let table = holder.rsplit('.').next().unwrap_or_default();
    let modules: Vec<_> = suspects.iter().filter_map(|script| script.module()).collect();
    let mention = |words: &[&str]| {
        let words: Vec<&str> = words.iter().copied().filter(|word| !word.is_empty()).collect();
        modules.iter().find_map(|module| {
            Some(module.bundle.fault(module.bundle.line_with(&words)?, message.clone()))
        })
    };
    let written = || {
        let (chunk, line) = definition(flaw.value.as_function()?)?;
        Some(fault_at(hooks.code.sources().get(&chunk)?, line, message.clone()))
    };
    let first_line = || {
        let scene = hooks.state.borrow().status.scene_path();
        let path = suspects.first().map_or(&scene, |script| &script.path);
        Bundle::gather(&hooks.code.sources(), path, 0).fault(1, message.clone())
    };
    mention(&[table, key]).or_else(written).or_else(|| mention(&[key])).unwrap_or_else(first_line)
}
