//! A table of named values that a script has given to the host.

use super::value::{self as values, Range, describe, mismatch, refuse};
use crate::draw::Color;
use crate::limits;
use crate::script::vm::meter;
use crate::text::{shorten, suggest};
use mlua::{Lua, RegistryKey, Table, Value};
use std::fmt::{self, Display};

/// What reading one key costs, in steps.
const KEY_COST: usize = 10;

/// Holding one means that the table has no unknown key.
pub struct Spec<'a> {
    /// Whose table it is, such as `spawn`.
    what: &'a str,
    entries: Vec<(&'static str, Value)>,
    nil: Value,
}

impl<'a> Spec<'a> {
    pub fn new(what: &'a str, value: &Value, known: &[&'static str]) -> mlua::Result<Self> {
        Self::unmetered(what, value, known)
            .inspect(|spec| meter::spend(spec.entries.len() * KEY_COST))
    }

    /// For a caller that charges a price of its own.
    pub fn unmetered(what: &'a str, value: &Value, known: &[&'static str]) -> mlua::Result<Self> {
        let table = match value {
            Value::Table(table) if values::api_name(value).is_none() => table,
            _ => return refuse(format!("{what} needs a table, not {}", describe(value))),
        };
        let mut entries = Vec::new();
        table.for_each(|key: Value, value: Value| {
            let Some(text) = key.as_string() else {
                return refuse(format!("{what} takes named keys, not {}", describe(&key)));
            };
            let bytes = text.as_bytes();
            let Some(name) = known.iter().find(|name| name.as_bytes() == &*bytes) else {
                let text = text.to_string_lossy();
                let key = shorten(&text, limits::NAME_BYTES);
                return refuse(format!("{what} has no key '{key}'{}", suggest(&key, known)));
            };
            entries.push((*name, value));
            Ok(())
        })?;
        Ok(Self { what, entries, nil: Value::Nil })
    }

    /// Nil if it was not given.
    pub fn get(&self, key: &str) -> &Value {
        self.given(key).unwrap_or(&self.nil)
    }

    pub fn given(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// `read` of the value at `key` and of its name for errors, if it was given.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value, fmt::Arguments) -> mlua::Result<T>,
    ) -> mlua::Result<Option<T>> {
        self.given(key).map(|value| read(value, format_args!("{}: {key}", self.what))).transpose()
    }

    /// What an error calls `key`.
    pub fn name_of(&self, key: &str) -> String {
        format!("{}: {key}", self.what)
    }

    /// An error about the table as a whole.
    pub fn refuse<T>(&self, why: impl Display) -> mlua::Result<T> {
        refuse(format!("{}: {why}", self.what))
    }

    /// What the word at `key` stands for among `choices`.
    pub fn required_choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> mlua::Result<T> {
        let word = self.get(key).as_string().map(|word| word.to_string_lossy()).unwrap_or_default();
        if let Some((_, choice)) = choices.iter().find(|(name, _)| *name == word) {
            return Ok(*choice);
        }
        let hint = suggest(&shorten(&word, limits::NAME_BYTES), choices.iter().map(|c| c.0));
        self.refuse(format_args!("{key} cannot be {}{hint}", describe(self.get(key))))
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> mlua::Result<Option<T>> {
        self.given(key).map(|_| self.required_choice(key, choices)).transpose()
    }

    pub fn number(&self, key: &str, range: Range) -> mlua::Result<Option<f64>> {
        self.read(key, |value, what| values::number(value, what, range))
    }

    pub fn required(&self, key: &str, range: Range) -> mlua::Result<f64> {
        values::number(self.get(key), format_args!("{}: {key}", self.what), range)
    }

    pub fn numbers<const N: usize>(
        &self,
        keys: [&str; N],
        range: Range,
    ) -> mlua::Result<[Option<f64>; N]> {
        let mut numbers = [None; N];
        for (number, key) in numbers.iter_mut().zip(keys) {
            *number = self.number(key, range)?;
        }
        Ok(numbers)
    }

    pub fn text(&self, key: &str) -> mlua::Result<Option<String>> {
        self.read(key, |value, what| values::name(value, what))
    }

    pub fn switch(&self, key: &str) -> mlua::Result<Option<bool>> {
        self.read(key, |value, what| {
            value.as_boolean().map_or_else(|| mismatch(what, "true or false", value), Ok)
        })
    }

    pub fn color(&self, key: &str) -> mlua::Result<Option<Color>> {
        self.read(key, |value, what| values::color(value, what))
    }

    pub fn table(&self, key: &str) -> mlua::Result<Option<Table>> {
        self.read(key, |value, what| {
            value.as_table().cloned().map_or_else(|| mismatch(what, "a table", value), Ok)
        })
    }

    /// A shallow copy of `data`, so that each thing made from one table has its own.
    pub fn data(&self, lua: &Lua) -> mlua::Result<Option<RegistryKey>> {
        let Some(given) = self.table("data")? else { return Ok(None) };
        let copy = lua.create_table()?;
        given.for_each(|key: Value, value: Value| {
            meter::spend(KEY_COST);
            copy.raw_set(key, value)
        })?;
        lua.create_registry_value(copy).map(Some)
    }
}
