//! The `input` table.

use super::context::{Api, api_table, define, indexed, known_keys};
use crate::gamepad;
use crate::script::state::Input;
use crate::script::values::{self, NoMore, no_such_key, refuse};
use crate::script::vm::Scalar;
use mlua::{Table, Value};
use std::collections::BTreeSet;

/// Its members that are not functions.
pub const VALUES: [&str; 4] = ["mouse_x", "mouse_y", "world_x", "world_y"];

pub fn table(api: &Api) -> mlua::Result<Table> {
    type Keys = fn(&Input) -> &BTreeSet<String>;
    let sets: [(&str, Keys); 3] =
        [("down", |i| &i.held), ("pressed", |i| &i.pressed), ("released", |i| &i.released)];
    let table = api.runtime.vm.lua.create_table()?;
    for (name, keys) in sets {
        define(api, &table, name, move |api, key: Value| {
            api.runtime.caller.must_read("reading the input")?;
            let key = values::name(&key, format_args!("the argument of input.{name}"))?;
            Ok(keys(&api.status().input).contains(&key))
        })?;
    }
    define(api, &table, "axis", |api, (name, _): (Value, NoMore)| {
        api.runtime.caller.must_read("reading the input")?;
        let name = values::name(&name, "the argument of input.axis")?;
        gamepad::check_axis(&name).or_else(refuse)?;
        Ok(api.status().input.axes.get(&name).copied().unwrap_or(0.0))
    })?;

    let quick = |api: &Api, _, key: &[u8]| {
        let Input { mouse: [x, y], pointed: [world_x, world_y], .. } = api.status().input;
        let place = VALUES.iter().position(|name| name.as_bytes() == key);
        Some(Scalar::number([x, y, world_x, world_y][place?]))
    };
    let meta = indexed(api, quick, |api, input, key| {
        api.runtime.caller.must_read("reading the input")?;
        no_such_key("input", key, known_keys(input, &VALUES))
    })?;
    api_table("input", table, meta)
}
