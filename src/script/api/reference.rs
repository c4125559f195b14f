//! References: how a script asks for another.

use super::context::{Api, MAKING_COST};
use crate::data::Heap;
use crate::limits;
use crate::script::code::Binding;
use crate::script::state::Role;
use crate::script::store::{Allowed, plain_data};
use crate::script::values::{Spec, keys_of, mismatch, name, param, refuse};
use crate::script::vm::meter;
use crate::source::Reference;
use mlua::{Table, Value};
use std::fmt::Display;
use std::rc::Rc;

/// In steps: copying a table, beyond one for each key and value.
const TABLE_COST: usize = 4;

/// `"gravity"`, `"bounce:restitution=0.8"` or `{ "bounce", restitution = 0.8 }`.
pub fn bind(api: &Api, role: Role, value: &Value, what: impl Display) -> mlua::Result<Rc<Binding>> {
    let (head, table) = match value {
        Value::Table(table) if table.raw_len() == 1 => (table.raw_get(1)?, Some(table)),
        other => (other.clone(), None),
    };
    let Value::String(head) = head else {
        let wanted = r#"a script's name, or a table such as { "drag", rate = 2 }"#;
        return mismatch(what, wanted, value);
    };
    let mut reference = Reference::parse(&head.to_string_lossy()).or_else(refuse)?;
    table.map(|table| read_values(api, table, &mut reference)).transpose()?;
    api.code.bind(role.kind(), reference)
}

/// The list of references at `key`, or one by itself. `false` is none.
pub fn bind_list(
    api: &Api,
    role: Role,
    spec: &Spec,
    key: &str,
) -> mlua::Result<Option<Vec<Rc<Binding>>>> {
    spec.read(key, |value, what| {
        let one = |value: &Value| {
            meter::spend(MAKING_COST);
            bind(api, role, value, what)
        };
        match value {
            Value::Boolean(false) => Ok(Vec::new()),
            Value::Table(list) if list.raw_len() > limits::SCRIPTS_IN_A_LIST => {
                refuse(format!("{what} has a limit of {} scripts", limits::SCRIPTS_IN_A_LIST))
            }
            Value::Table(list) if keys_of(list)?.is_empty() => {
                (1..=list.raw_len()).map(|place| one(&list.raw_get(place)?)).collect()
            }
            single => Ok(vec![one(single)?]),
        }
    })
}

fn read_values(api: &Api, table: &Table, reference: &mut Reference) -> mlua::Result<()> {
    let mut arguments = Vec::new();
    for key in keys_of(table)? {
        match table.raw_get(key.as_str())? {
            given if key == "as" => reference.alias = Some(name(&given, "as")?),
            given @ (Value::Table(_) | Value::LightUserData(_)) => arguments.push((key, given)),
            given => {
                let value = param(&given, &format!("{}.{key}", reference.name))?;
                reference.values.insert(key, value);
            }
        }
    }
    if !arguments.is_empty() {
        let arguments = api.runtime.vm.lua.create_table_from(arguments)?;
        reference.arguments = frozen_copy(api, &arguments, &reference.name)?;
    }
    Ok(())
}

fn frozen_copy(api: &Api, arguments: &Table, script: &str) -> mlua::Result<Heap> {
    let paused = api.runtime.vm.paused();
    let Some(root) = paused.of(arguments)?.object() else { return Ok(Heap::default()) };
    let (heap, complaint) = plain_data(root, Allowed::Handles);
    meter::spend(heap.objects().map(|table| TABLE_COST + table.parts().count()).sum());
    complaint.map_or(Ok(heap), |complaint| refuse(format!("{script}{complaint}")))
}
