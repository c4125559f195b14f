//! Keeping stored data fit to be saved: free of functions, and of what a runaway script piled up.

use super::capture::{Capture, Flaw, plain};
use super::rebuild;
use crate::script::Host;
use crate::script::code::{Bundle, definition};
use crate::script::state::{Attachment, View};
use crate::script::vm::Handle;
use crate::world::text::shorten;
use crate::world::{Fault, limits};
use mlua::{RegistryKey, Table, Value};
use std::collections::HashSet;
use std::rc::Rc;

/// After a script has run out of budget or memory, a stored entry larger than this is its doing.
const HOARD_BYTES: usize = 4 << 20;
const LONGEST_PATH: usize = 80;

/// Whose table a root is.
enum Keeper {
    Script(Rc<Attachment>),
    /// With the name by which scripts know it.
    Shared(&'static str),
}

impl Host {
    /// Finds, removes and reports whatever is stored that a snapshot could not hold. This runs at
    /// fixed ticks, so that the game does not depend on when snapshots are taken.
    pub(in crate::script) fn audit(&self) {
        self.checked(self.remove_flaws());
        self.library.scripts().iter().for_each(|script| drop(script.bindings()));
        self.vm.lua.expire_registry_values();
    }

    fn remove_flaws(&self) -> mlua::Result<()> {
        let mut capture = Capture::new(self)?;
        let keepers = self.add_roots(&mut capture)?;
        capture.heap()?;
        capture.restock_shelf();

        let mut blamed = HashSet::new();
        for flaw in &capture.flaws {
            let (root, path) = cut_out(self, &capture, flaw)?;
            let Some((_, keeper)) = keepers.iter().find(|(place, _)| *place == root) else {
                continue;
            };
            if !blamed.insert(root) {
                continue;
            }
            match keeper {
                Keeper::Script(attachment) => {
                    let path = format!("self{path}");
                    self.demote(
                        attachment,
                        self.blame(&attachment.binding.script.path, flaw, &path),
                    );
                }
                Keeper::Shared(name) => {
                    let scene = self.stage.borrow().facts.scene_path();
                    self.report_stray(self.blame(&scene, flaw, &format!("{name}{path}")));
                }
            }
        }
        Ok(())
    }

    fn add_roots(&self, capture: &mut Capture) -> mlua::Result<Vec<(u32, Keeper)>> {
        let stage = self.stage.borrow();
        let mut keepers = Vec::new();
        for (owner, rig) in stage.all_rigs() {
            for attachment in rig.scripts() {
                if let Some(own) = attachment.state.get() {
                    keepers.push((capture.root(own)?, Keeper::Script(attachment.clone())));
                }
            }
            if let Some(data) = &rig.data {
                let name = match owner {
                    Some(Handle::Pad(_)) => "pad.data",
                    Some(_) => "body.data",
                    None => "world.data",
                };
                keepers.push((capture.root(data)?, Keeper::Shared(name)));
            }
        }
        if let Some(variables) = &stage.console {
            keepers.push((capture.root(variables)?, Keeper::Shared("console")));
        }
        Ok(keepers)
    }

    /// Points at where a stored function was written, or else at the first mention of the key.
    fn blame(&self, suspect: &str, flaw: &Flaw, path: &str) -> Fault {
        let shown = shorten(path, LONGEST_PATH);
        let message = format!("{shown} holds {}, but only plain data can be saved", flaw.what);
        let bundle = |path: &str| Bundle::gather(&self.sources(), path, 0);
        match flaw.value.as_function().and_then(definition) {
            Some((chunk, line)) if self.sources().get(&chunk).is_some() => {
                bundle(&chunk).fault(line, message)
            }
            _ => {
                let key = path.split(['.', '[']).find(|key| !KEEPERS.contains(key)).unwrap_or("");
                bundle(suspect).fault_near(key, message)
            }
        }
    }

    /// Frees what `attachment` piled up before it ran out of budget or memory.
    pub(in crate::script) fn reclaim_memory(&self, attachment: &Attachment, view: &View) {
        let lua = &self.vm.lua;
        // The clearing-up itself needs a little room.
        let _ = lua.set_memory_limit(0);
        let open = |key: Option<&RegistryKey>| lua.registry_value::<Table>(key?).ok();
        let mut stage = self.stage.borrow_mut();
        let owners =
            [attachment.owner, None].map(|owner| open(stage.rig_mut(owner)?.data.as_ref()));
        drop(stage);
        for table in owners.into_iter().chain([open(attachment.state.get())]).flatten() {
            let _ = shed(&table);
        }
        if lua.used_memory() > limits::LUA_BYTES / 4 {
            // The hoard may be in a file-level local, so the file starts afresh.
            self.reload_unchanged(&attachment.binding.script, &view.module);
            lua.expire_registry_values();
            let _ = lua.gc_collect();
        }
        let _ = lua.set_memory_limit(limits::LUA_BYTES);
    }
}

const KEEPERS: [&str; 6] = ["self", "world", "body", "pad", "data", "console"];

/// Removes the flaw, or the nearest frozen table that holds it. Gives its root and its path there.
fn cut_out(host: &Host, capture: &Capture, flaw: &Flaw) -> mlua::Result<(u32, String)> {
    let (mut place, mut key) = (flaw.holder, flaw.key.clone());
    let (mut path, mut removed) = (String::new(), false);
    loop {
        path.insert_str(
            0,
            &match &key {
                Value::String(name) => format!(".{}", name.to_string_lossy()),
                other => plain(other).map(|key| format!("[{key}]")).unwrap_or_default(),
            },
        );
        let holder: Table = capture.found.raw_get(place + 1)?;
        if !removed && !holder.is_readonly() {
            holder.raw_set(&key, Value::Nil)?;
            removed = true;
        }
        let Some((parent, its_key)) = &capture.links[place as usize].parent else {
            return Ok((place, path));
        };
        (place, key) = (*parent, rebuild::plain(&host.vm.lua, its_key)?);
    }
}

/// Removes the entries of `table` that are hoards, or all of them if it is one itself.
fn shed(table: &Table) -> mlua::Result<()> {
    const MOST_ENTRIES_WEIGHED: usize = 256;
    if table.is_readonly() || !is_hoard(Value::Table(table.clone()), None) {
        return Ok(());
    }
    for (key, value) in table.pairs::<Value, Value>().take(MOST_ENTRIES_WEIGHED).flatten() {
        if is_hoard(value, Some(table)) {
            table.raw_set(key, Value::Nil)?;
        }
    }
    if is_hoard(Value::Table(table.clone()), None) {
        table.clear()?;
    }
    Ok(())
}

/// Whether `value` holds more than [`HOARD_BYTES`], not counting `parent` or frozen tables.
fn is_hoard(value: Value, parent: Option<&Table>) -> bool {
    const VALUE_BYTES: usize = 16;
    const TABLE_BYTES: usize = 96;
    let mut visited: HashSet<_> = parent.iter().map(|parent| parent.to_pointer()).collect();
    let (mut queue, mut bytes) = (vec![value], 0);
    while let Some(value) = queue.pop().filter(|_| bytes <= HOARD_BYTES) {
        match value {
            Value::String(text) => bytes += text.as_bytes().len(),
            Value::Table(table) if !table.is_readonly() && visited.insert(table.to_pointer()) => {
                let room = (HOARD_BYTES - bytes) / VALUE_BYTES + 1;
                bytes += TABLE_BYTES;
                for (key, inner) in table.pairs::<Value, Value>().take(room).flatten() {
                    bytes += VALUE_BYTES;
                    queue.extend([key, inner]);
                }
            }
            _ => {}
        }
    }
    bytes > HOARD_BYTES
}
