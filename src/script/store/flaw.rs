//! What cannot be stored, and how to do without it.

use super::definitions::{Definitions, is_weak};
use crate::script::vm::Handle;
use mlua::Value;

/// Something stored that cannot be saved. The heap leaves it out.
pub struct Flaw {
    /// The place of the table that holds it, and its key there.
    pub holder: u32,
    pub key: Value,
    pub value: Value,
    /// What it is, why that will not do, and the way round.
    pub what: String,
}

/// What a table may hold besides numbers, strings, booleans and tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowed {
    Everything,
    /// It outlives the scene.
    NoHandles,
    /// It outlives the program.
    PlainData,
    /// It is part of a reference, which reloading leaves as it is.
    NoCode,
}

impl Allowed {
    pub(super) fn takes_code(self) -> bool {
        matches!(self, Self::Everything | Self::NoHandles)
    }

    /// Why `value` is not allowed, though a snapshot could hold it.
    pub(super) fn refusal(self, value: &Value) -> Option<String> {
        let is_code = || value.is_function() || value.as_table().is_some_and(|t| t.has_metatable());
        match (self, Handle::of(value)) {
            (Self::Everything, _) => None,
            (Self::NoCode, _) => is_code().then(|| {
                "an object or a function, but a reference carries only handles and plain data"
                    .to_owned()
            }),
            (_, Some(handle)) => {
                Some(format!("{handle}, which ends with its scene; keep its name or its numbers"))
            }
            (Self::PlainData, _) if is_code() => Some(
                "an object or a function, but only plain data outlives the program; keep its fields"
                    .to_owned(),
            ),
            _ => None,
        }
    }
}

/// Why `value` itself cannot be stored, whatever it may hold.
pub fn flaw_in(definitions: &Definitions, value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Table(table) if !table.has_metatable() => return None,
        _ if super::plain(value).is_some() || value.is_nil() => return None,
        _ if definitions.of_code(value).is_some() => return None,
        Value::Function(_) => {
            "a function made after its file had loaded, which cannot be saved; define it at the \
             top level of the file, or call it later by name with world.after"
        }
        Value::Table(table) if is_weak(table) => {
            "a weak table, which could differ in a replay; use a plain one"
        }
        Value::Table(table) if definitions.of_metatable(table).is_some() => return None,
        Value::Table(_) => {
            "a table with a metatable that was not made while a file loaded, which cannot be \
             saved; make the metatable once, at the top level of the file"
        }
        Value::Thread(_) => "a coroutine, which cannot be saved; use world.after, or a cursor",
        Value::LightUserData(_) => "a hit, which lasts only for its call; keep its numbers",
        _ => "something of the host's, which cannot be saved",
    })
}

pub(super) fn bad_key(key: &Value) -> String {
    let kind = if Handle::of(key).is_some() { "hit" } else { key.type_name() };
    format!("a {kind} as a key, which has no fixed order and cannot be saved; use a list, or an id")
}
