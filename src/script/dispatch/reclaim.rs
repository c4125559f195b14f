//! Freeing the memory that a runaway script has filled, and nothing else.

use crate::limits;
use crate::script::code::{Code, Version};
use crate::script::state::{Attachment, State};
use crate::script::vm::Failure;
use mlua::{RegistryKey, Table, Value};
use std::cell::RefCell;
use std::collections::HashSet;

/// A call that allocated less than this has left nothing worth the risk of dropping good data.
const HARMLESS_BYTES: usize = 16 << 20;
/// When memory has run out, an entry this large is dropped however slowly it was made.
const LARGE_BYTES: usize = limits::LUA_BYTES / 8;
const MOST_ENTRIES_WEIGHED: usize = 256;
/// Roughly what Luau takes for each.
const VALUE_BYTES: usize = 16;
const TABLE_BYTES: usize = 96;

/// After `attachment` has run out of budget or memory, drops the stored entries that are large
/// enough to be its doing, and says so in the message.
pub fn memory(
    code: &Code,
    state: &RefCell<State>,
    attachment: &Attachment,
    version: &Version,
    failure: &mut Failure,
) -> mlua::Result<()> {
    let most_bytes = match failure.allocated {
        HARMLESS_BYTES.. => LARGE_BYTES.min(failure.allocated / 4),
        _ if failure.out_of_memory => LARGE_BYTES,
        _ => return Ok(()),
    };
    let lua = &code.loader.runtime.vm.lua;
    // The clearing-up itself needs a little room.
    let _ = lua.set_memory_limit(0);
    let open = |key: Option<&RegistryKey>| lua.registry_value::<Table>(key?).ok();
    let mut state = state.borrow_mut();
    let shared = [attachment.owner, None].map(|owner| open(state.entity_mut(owner)?.data.as_ref()));
    drop(state);
    let tables = shared.into_iter().chain([open(attachment.self_table.get())]).flatten();
    if tables.filter(|table| drop_large_entries(table, most_bytes).unwrap_or(false)).count() > 0 {
        failure.message += ". The largest entries of its self or data have been dropped";
    }
    let mut reloaded = Ok(());
    if lua.used_memory() > limits::LUA_BYTES / 4 {
        // The memory may be held by a file-level local, so the file starts afresh.
        reloaded = code.reload_unchanged(&attachment.binding.script, &version.module);
        lua.expire_registry_values();
        let _ = lua.gc_collect();
    }
    let _ = lua.set_memory_limit(limits::LUA_BYTES);
    reloaded
}

/// Removes the entries of `table` that hold over `bytes`, or all of them if it still does itself.
/// Says whether it removed any.
fn drop_large_entries(table: &Table, bytes: usize) -> mlua::Result<bool> {
    let too_large = || holds_over(bytes, Value::Table(table.clone()), None);
    if table.is_readonly() || !too_large() {
        return Ok(false);
    }
    for (key, value) in table.pairs::<Value, Value>().take(MOST_ENTRIES_WEIGHED).flatten() {
        if holds_over(bytes, value, Some(table)) {
            table.raw_set(key, Value::Nil)?;
        }
    }
    if too_large() {
        table.clear()?;
    }
    Ok(true)
}

/// Whether `value` holds more than `most` bytes, not counting `parent` or frozen tables.
fn holds_over(most: usize, value: Value, parent: Option<&Table>) -> bool {
    let mut visited: HashSet<_> = parent.iter().map(|parent| parent.to_pointer()).collect();
    let mut queue = Vec::new();
    let mut weigh = |value: Value, queue: &mut Vec<Table>| match value {
        Value::String(text) => VALUE_BYTES + text.as_bytes().len(),
        Value::Table(table) if !table.is_readonly() && visited.insert(table.to_pointer()) => {
            queue.push(table);
            TABLE_BYTES
        }
        _ => VALUE_BYTES,
    };
    let mut bytes = weigh(value, &mut queue);
    while let Some(table) = queue.pop() {
        for (_, inner) in table.pairs::<Value, Value>().flatten() {
            bytes += weigh(inner, &mut queue);
            if bytes > most {
                return true;
            }
        }
    }
    bytes > most
}
