//! Reading and checking the entries of a script's `params`.

use crate::script::values::{Range, Spec, param, refuse};
use crate::source::{Pairing, Param, ParamSpec};
use crate::text::did_you_mean;
use mlua::{Table, Value};
use std::collections::BTreeMap;

pub fn read_param(name: &str, value: Value) -> mlua::Result<ParamSpec> {
    if ["as", "body", "pad"].contains(&name) {
        return refuse(format!("a parameter cannot be called '{name}': that name is the host's"));
    }
    let what = format!("parameter '{name}'");
    if !value.is_table() {
        return Ok(ParamSpec::plain(param(&value, &what)?));
    }
    let keys =
        &["default", "min", "max", "step", "unit", "about", "choices", "hidden", "point", "vector"];
    let spec = Spec::new(&what, &value, keys)?;
    let choices = spec.table("choices")?;
    let choices = choices.iter().flat_map(Table::sequence_values::<Value>);
    let choices =
        choices.map(|choice| param(&choice?, &what)).collect::<mlua::Result<Vec<Param>>>()?;
    let hidden = spec.switch("hidden")?.unwrap_or(false);
    let point = spec.text("point")?.map(|y| (Pairing::Point, y));
    let declared = ParamSpec {
        pair: point.or(spec.text("vector")?.map(|y| (Pairing::Vector, y))),
        default: match spec.get("default") {
            Value::Nil if hidden => Param::Switch(false),
            default => param(default, &format!("the default of {what}"))?,
        },
        hidden,
        min: spec.number("min", Range::ANY)?,
        max: spec.number("max", Range::ANY)?,
        step: spec.number("step", Range::POSITIVE)?,
        unit: spec.text("unit")?,
        about: spec.text("about")?,
        choices,
    };
    if declared.min.zip(declared.max).is_some_and(|(min, max)| min > max) {
        return refuse(format!("{what} has a min above its max"));
    }
    match declared.convert(&declared.default) {
        Ok(_) => Ok(declared),
        Err(why) => refuse(format!("the default of {what} {why}")),
    }
}

/// The halves of a point or a vector must be two parameters, and both numbers.
pub fn check_pair(x: &str, params: &BTreeMap<String, ParamSpec>) -> mlua::Result<()> {
    let Some((_, y)) = &params[x].pair else { return Ok(()) };
    let is_number =
        |name| matches!(params.get(name), Some(ParamSpec { default: Param::Number(_), .. }));
    if x != y && is_number(x) && is_number(y) {
        return Ok(());
    }
    let hint = did_you_mean(y, params.keys().filter(|name| ![x, y].contains(&name.as_str())));
    refuse(format!("parameter '{x}' is paired with '{y}', so they must be two numbers{hint}"))
}
