//! `group` and `ignores`, of bodies, walls and rays.

use crate::limits;
use crate::physics::{Collider, Filter};
use crate::script::state::FilterEdit;
use crate::script::values::{self, Spec, mismatch, refuse};
use crate::script::vm::{Handle, meter};
use mlua::Value;

/// What each thing that is ignored costs, in steps.
const ITEM_COST: usize = 4;

pub fn edit(spec: &Spec) -> mlua::Result<FilterEdit> {
    let group = spec.read("group", |value, what| match value {
        Value::Boolean(false) => Ok(None),
        name => values::name(name, what).map(|name| Some(name.into())),
    })?;
    Ok(FilterEdit { group, ignores: ignores(spec)? })
}

/// A filter in no group, from a list or from one thing by itself. `false` is an empty list.
pub fn ignores(spec: &Spec) -> mlua::Result<Option<Filter>> {
    spec.read("ignores", |value, what| {
        let items = match value {
            Value::Boolean(false) => Vec::new(),
            Value::Table(list) if list.raw_len() > limits::IGNORED => {
                return refuse(format!("{what} has a limit of {}; use a group", limits::IGNORED));
            }
            Value::Table(list) if values::keys_of(list)?.is_empty() => {
                (1..=list.raw_len()).map(|place| list.raw_get(place)).collect::<Result<_, _>>()?
            }
            single => vec![single.clone()],
        };
        meter::spend(items.len() * ITEM_COST);
        let mut filter = Filter::default();
        for item in items {
            match (&item, Handle::of(&item)) {
                (Value::Nil, _) => {}
                (Value::String(_), _) => {
                    filter.ignored_groups.push(values::name(&item, what)?.into());
                }
                (_, Some(Handle::Body(id))) => filter.ignored.push(Collider::Body(id)),
                (_, Some(Handle::Wall(id))) => filter.ignored.push(Collider::Wall(id)),
                _ => return mismatch(what, "a list of groups, bodies and walls", &item),
            }
        }
        Ok(filter)
    })
}
