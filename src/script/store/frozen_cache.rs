//! Sharing large frozen tables between snapshots.

use crate::data;
use mlua::Table;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// The large frozen tables of the last snapshot, in both their forms, by address. They cannot have
/// changed, so the next snapshot shares them and a restore need not build them.
#[derive(Default)]
pub struct FrozenCache(pub(super) RefCell<HashMap<usize, (Table, Arc<data::Table>)>>);

/// Whether a table belongs in the cache. One that holds others cannot go there, since their
/// places differ from one snapshot to the next.
pub(super) fn worth_sharing(table: &data::Table) -> bool {
    const FEWEST_VALUES: usize = 16;
    table.frozen
        && table.definitions().next().is_none()
        && table.list.len() + table.entries.len() >= FEWEST_VALUES
        && !table.parts().any(|value| matches!(value, data::Value::Table(_) | data::Value::Track))
}
