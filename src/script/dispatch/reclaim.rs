//! Freeing the memory that a runaway script has filled, and nothing else.

use super::dispatcher::Dispatcher;
use crate::limits;
use crate::script::code::Version;
use crate::script::runtime::Runtime;
use crate::script::state::Attachment;
use crate::script::store::Walk;
use crate::script::vm::{Failure, Item, Object, Paused};
use rustc_hash::FxHashSet;

/// A call that allocated less than this has left nothing worth the risk of dropping good data.
const HARMLESS_BYTES: usize = 16 << 20;
/// When memory has run out, an entry this large is dropped however slowly it was made.
const LARGE_BYTES: usize = limits::LUA_BYTES / 8;
const MOST_ENTRIES_WEIGHED: usize = 256;
/// Roughly what Luau takes for each.
const VALUE_BYTES: usize = 16;
const OBJECT_BYTES: usize = 96;

/// After `attachment` has run out of budget or memory, drops the stored entries that are large
/// enough to be its doing, and says so in the message.
pub fn memory(
    hooks: &Dispatcher,
    attachment: &Attachment,
    version: &Version,
    failure: &mut Failure,
) {
    let most = match failure.allocated {
        HARMLESS_BYTES.. => LARGE_BYTES.min(failure.allocated / 4),
        _ if failure.out_of_memory => LARGE_BYTES,
        _ => return,
    };
    let (runtime, paused) = (&*hooks.runtime, hooks.runtime.vm.paused());
    let mut state = hooks.state.borrow_mut();
    let data =
        [attachment.owner, None].map(|owner| paused.at(state.entity_mut(owner)?.data.as_ref()?));
    drop(state);
    // A script that cannot write to `data` has not filled it, but may need the room.
    let may_drop_data = failure.out_of_memory || !attachment.role.only_reads();
    let tables = data
        .into_iter()
        .filter(|_| may_drop_data)
        .chain([attachment.self_table.get().and_then(|own| paused.at(own))]);
    if tables.flatten().filter(|&table| drop_large_entries(runtime, &paused, table, most)).count()
        > 0
    {
        failure.message += ". The largest entries of its self or data have been dropped";
    }

    let mut common = runtime.files.take(&paused);
    let mut own = attachment.changes.get().map(|own| own.borrow_mut());
    let mut dropped = 0;
    for changes in [Some(&mut common), own.as_deref_mut()].into_iter().flatten() {
        let large = changes.extract_if(.., |change| {
            version.module.bundle.files.get(change.file()).is_some()
                && holds_over(runtime, most, change.objects(&paused)[1].into(), None)
        });
        dropped += large.count();
    }
    if dropped > 0 {
        failure.message += ". Its largest file-level locals are back as the file made them";
    }
    runtime.files.put(&paused, common);
    drop(paused);
    runtime.collect();
}

/// Removes the entries of `table` that hold over `bytes`, or all of them if it still does itself.
/// Says whether it removed any.
fn drop_large_entries(runtime: &Runtime, paused: &Paused, table: Object, bytes: usize) -> bool {
    let too_large = || holds_over(runtime, bytes, table.into(), None);
    if table.is_frozen() || !too_large() {
        return false;
    }
    runtime.before_change(paused, table);
    for (key, value) in table.entries().take(MOST_ENTRIES_WEIGHED).collect::<Vec<_>>() {
        if holds_over(runtime, bytes, value, Some(table)) {
            table.set(key, Item::Nil);
        }
    }
    if too_large() {
        table.clear(0, 0);
    }
    true
}

/// Whether `value` holds more than `most` bytes, not counting `parent`, frozen tables or files' own.
fn holds_over(runtime: &Runtime, most: usize, value: Item, parent: Option<Object>) -> bool {
    let (mut bytes, mut strings) = (value.bytes().map_or(0, <[u8]>::len), FxHashSet::default());
    Walk::new(value.object(), |object| {
        let counts =
            Some(object) != parent && !object.is_frozen() && !runtime.definitions.is_named(object);
        if counts && bytes <= most {
            let (listed, others) = object.room();
            bytes += OBJECT_BYTES + VALUE_BYTES * (listed + 2 * others);
            let texts = object.entries().flat_map(<[Item; 2]>::from).filter_map(Item::bytes);
            bytes +=
                texts.filter(|text| strings.insert(text.as_ptr())).map(<[u8]>::len).sum::<usize>();
        }
        counts && bytes <= most
    });
    bytes > most
}
