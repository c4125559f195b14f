//! Single values from scripts: numbers in range, colours, parameters and references.

use crate::draw::Color;
use crate::limits;
use crate::script::vm::Handle;
use crate::script::vm::meter;
use crate::source::Param;
use crate::text::{did_you_mean, shorten};
use glam::DVec2;
use mlua::{Lua, Table, Value};
use std::fmt;

/// The numbers that something may be. No range includes NaN.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    least: f64,
    most: f64,
    /// Whether `math.huge` is allowed too.
    or_huge: bool,
}

impl Range {
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const FINITE: Self = Self::new(f64::MIN, f64::MAX);
    pub const POSITIVE: Self = Self::new(f64::MIN_POSITIVE, f64::MAX);
    /// A position, a speed or an angle.
    pub const COORDINATE: Self = Self::new(-1e9, 1e9);
    pub const FORCE: Self = Self::new(-1e12, 1e12);
    pub const IMPULSE: Self = Self::new(-1e30, 1e30);
    pub const SIZE: Self = Self::new(1e-6, 1e6);
    /// A corner, from the origin of its outline.
    pub const OFFSET: Self = Self::new(-1e6, 1e6);
    pub const ROUNDING: Self = Self::new(0.0, 1e6);
    /// The limits of a joint, which `-math.huge` and `math.huge` lift.
    pub const LOWER_STOP: Self = Self::new(f64::NEG_INFINITY, 1e9);
    pub const UPPER_STOP: Self = Self::new(-1e9, f64::INFINITY);
    pub const STIFFNESS: Self = Self::new(0.0, 1e18);
    pub const MASS: Self = Self { or_huge: true, ..Self::new(1e-9, 1e18) };
    pub const FRICTION: Self = Self::new(0.0, 1e6);
    pub const LOOK_AHEAD: Self = Self::new(0.0, 600.0);
    pub const DISTANCE: Self = Self::new(0.0, 1e9);
    /// A controller's budget, and its share of the memory.
    pub const STEPS: Self = Self::new(1.0, 1e8);
    pub const MEBIBYTES: Self = Self::new(0.1, (crate::limits::LUA_BYTES >> 20) as f64);
    /// A bound, such as a grip or a range, which `math.huge` lifts.
    pub const LIMIT: Self = Self::new(0.0, f64::INFINITY);

    const fn new(least: f64, most: f64) -> Self {
        Self { least, most, or_huge: false }
    }

    #[inline]
    pub fn holds(self, number: f64) -> bool {
        (self.least..=self.most).contains(&number) || self.or_huge && number == f64::INFINITY
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = (number_text(self.least), number_text(self.most));
        match (self.least, self.most) {
            (f64::NEG_INFINITY, f64::INFINITY) => f.write_str("a number"),
            (f64::NEG_INFINITY, _) => write!(f, "a number of at most {most}"),
            (f64::MIN, _) => f.write_str("a finite number"),
            (f64::MIN_POSITIVE, _) => f.write_str("a positive number"),
            (_, f64::INFINITY) => write!(f, "a number of at least {least}"),
            _ if self.least > 0.0 => write!(f, "a positive number, from {least} to {most}"),
            _ => write!(f, "a finite number, from {least} to {most}"),
        }?;
        if self.or_huge { f.write_str(", or math.huge") } else { Ok(()) }
    }
}

/// The key under which the metatable of `world`, `draw` or the like holds that name.
pub const API_NAME: &str = "__api";

/// The name of `value` if it is such a table, as the first argument of `world:spawn()` is.
pub fn api_name(value: &Value) -> Option<String> {
    value.as_table()?.metatable()?.raw_get(API_NAME).ok()
}

/// What `value` is, to follow "not" at the end of a message.
pub fn describe(value: &Value) -> String {
    const LONGEST: usize = 40;
    match (value, Handle::of(value)) {
        (_, Some(handle)) => handle.to_string(),
        (Value::Nil, _) => "nil".to_owned(),
        (Value::Boolean(on), _) => on.to_string(),
        (Value::Integer(whole), _) => whole.to_string(),
        (&Value::Number(real), _) => number_text(real),
        (Value::String(text), _) => format!("'{}'", shorten(&text.to_string_lossy(), LONGEST)),
        _ if let Some(name) = api_name(value) => {
            format!("{name} itself; call its functions with a dot, not a colon")
        }
        (other, _) => format!("a {}", other.type_name()),
    }
}

/// The error for a `value` that is not the `wanted` thing.
pub fn mismatch<T>(
    what: impl fmt::Display,
    wanted: impl fmt::Display,
    value: &Value,
) -> mlua::Result<T> {
    refuse(format!("{what} must be {wanted}, not {}", describe(value)))
}

/// `value` as a number in `range`. `what` names it in the error.
pub fn number(value: &Value, what: impl fmt::Display, range: Range) -> mlua::Result<f64> {
    match *value {
        Value::Integer(whole) if range.holds(whole as f64) => Ok(whole as f64),
        Value::Number(real) if range.holds(real) => Ok(real),
        _ => mismatch(what, range, value),
    }
}

/// The arguments `x` and `y` of `function`, as a place in the world.
pub fn point(x: &Value, y: &Value, function: &str) -> mlua::Result<DVec2> {
    let part = |value, axis| number(value, format_args!("{function}: {axis}"), Range::COORDINATE);
    Ok(DVec2::new(part(x, "x")?, part(y, "y")?))
}

/// `value` as a short string.
pub fn name(value: &Value, what: impl fmt::Display) -> mlua::Result<String> {
    match value {
        Value::String(text) if text.as_bytes().len() <= limits::NAME_BYTES => {
            Ok(text.to_string_lossy())
        }
        _ => {
            mismatch(what, format_args!("a string of at most {} bytes", limits::NAME_BYTES), value)
        }
    }
}

pub fn color(value: &Value, what: impl fmt::Display) -> mlua::Result<Color> {
    let channels = |table: &Table| {
        let channel = |place: usize| table.raw_get::<f64>(place).ok();
        Some(Color::from_unit([channel(1)?, channel(2)?, channel(3)?, channel(4).unwrap_or(1.0)]))
    };
    let color = match value {
        Value::String(text) => text.to_str().ok().and_then(|text| Color::parse(&text)),
        Value::Table(table) => channels(table),
        _ => None,
    };
    color.map_or_else(|| mismatch(what, r##""#rrggbb" or { r, g, b }"##, value), Ok)
}

pub fn param(value: &Value, what: &str) -> mlua::Result<Param> {
    match value {
        &Value::Boolean(on) => Ok(Param::Switch(on)),
        Value::String(text) if text.as_bytes().len() > limits::PARAM_BYTES => {
            refuse(format!("{what} has a limit of {} MiB", limits::PARAM_BYTES >> 20))
        }
        Value::String(text) => {
            meter::spend(text.as_bytes().len() / size_of::<u64>());
            Ok(Param::Text(text.to_string_lossy()))
        }
        Value::Integer(_) | Value::Number(_) => number(value, what, Range::ANY).map(Param::Number),
        _ => mismatch(what, "a number, a boolean or a string", value),
    }
}

pub fn param_value(lua: &Lua, param: &Param) -> mlua::Result<Value> {
    Ok(match param {
        &Param::Number(number) => Value::Number(number),
        &Param::Switch(on) => Value::Boolean(on),
        Param::Text(text) => Value::String(lua.create_string(text)?),
    })
}

/// An error at the script's line that called.
pub fn refuse<T>(message: impl Into<String>) -> mlua::Result<T> {
    Err(mlua::Error::RuntimeError(message.into()))
}

/// The keys of `table` that are strings, in order.
pub fn keys_of(table: &Table) -> mlua::Result<Vec<String>> {
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| {
        keys.extend(key.as_string().map(|key| key.to_string_lossy()));
        Ok(())
    })?;
    keys.sort();
    Ok(keys)
}

/// The error for reading a key that `what` does not have.
pub fn no_such_key<T, S: AsRef<str>>(
    what: &str,
    key: &str,
    known: impl IntoIterator<Item = S>,
) -> mlua::Result<T> {
    refuse(format!("{what} has no '{key}'{}", did_you_mean(key, known)))
}

/// A number much as Lua would write it.
pub fn number_text(number: f64) -> String {
    match number.abs() {
        f64::INFINITY => if number > 0.0 { "infinity" } else { "-infinity" }.to_owned(),
        size if size >= 1e9 || (size < 1e-4 && size > 0.0) => format!("{number:e}"),
        _ => number.to_string(),
    }
}

/// Last in a function's arguments, it refuses any more.
pub struct NoMore;

impl NoMore {
    pub fn check(rest: &mlua::MultiValue) -> mlua::Result<Self> {
        match rest.iter().find(|value| !value.is_nil()) {
            Some(more) => refuse(format!("an argument too many: {}", describe(more))),
            None => Ok(Self),
        }
    }
}

impl mlua::FromLuaMulti for NoMore {
    fn from_lua_multi(rest: mlua::MultiValue, _: &Lua) -> mlua::Result<Self> {
        Self::check(&rest)
    }
}
