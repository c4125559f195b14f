//! The `input` table.

use super::{api_table, define, indexed, members, no_such_key, values};
use crate::script::vm::Scalar;
use crate::script::{Host, Input};
use mlua::{Table, Value};
use std::collections::BTreeSet;

/// Its members that are not functions.
pub const VALUES: [&str; 4] = ["mouse_x", "mouse_y", "world_x", "world_y"];

pub fn table(host: &Host) -> mlua::Result<Table> {
    type Keys = fn(&Input) -> &BTreeSet<String>;
    let sets: [(&str, Keys); 3] =
        [("down", |i| &i.held), ("pressed", |i| &i.pressed), ("released", |i| &i.released)];
    let table = host.vm.lua.create_table()?;
    for (name, keys) in sets {
        define(host, &table, name, move |host, key: Value| {
            host.caller.must_read("reading the input")?;
            let key = values::name(&key, format_args!("the argument of input.{name}"))?;
            Ok(keys(&host.facts().input).contains(&key))
        })?;
    }

    let quick = |host: &Host, _, key: &[u8]| {
        let Input { mouse: [x, y], pointed: [world_x, world_y], .. } = host.facts().input;
        let place = VALUES.iter().position(|name| name.as_bytes() == key);
        place.map_or(Scalar::Nil, |place| Scalar::Number([x, y, world_x, world_y][place]))
    };
    let meta = indexed(host, quick, |host, input, key| {
        host.caller.must_read("reading the input")?;
        no_such_key("input", key, members(host, input))
    })?;
    api_table("input", table, meta)
}
