//! Plain Lua data as a value, and as one line of text.

use crate::data::{Heap, Value};
use crate::game::Game;
use crate::limits;
use crate::source::{Change, Param, Source, Sources};
use crate::text;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};
use std::sync::Arc;

/// Each value takes two bytes or more of a script, so no more could be written.
const MOST_VALUES: usize = limits::SCRIPT_BYTES / 2;

/// Keys are written in this order: what a thing is, where, how large, and how it behaves. Any
/// others follow by the alphabet, and last come the two that can be long.
#[rustfmt::skip]
const FIRST_KEYS: [&str; 34] = [
    "name", "kind", "a", "b", "script", "follow", "x", "y", "z", "x1", "y1", "x2", "y2", "ax", "ay",
    "bx", "by", "angle", "radius", "length", "width", "height", "closed", "vx", "vy", "vz", "spin",
    "mass", "min", "max", "speed", "torque", "force", "color",
];
const LAST_KEYS: [&str; 2] = ["data", "points"];
#[rustfmt::skip]
const RESERVED: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// A number is never NaN.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(f64),
    Switch(bool),
    Text(String),
    Table(Arc<Table>),
}

// With `Eq`, two `Arc`s to the same table compare equal by pointer alone.
impl Eq for Literal {}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub list: Vec<Literal>,
    pub keys: BTreeMap<String, Literal>,
}

static EMPTY: Table = Table { list: Vec::new(), keys: BTreeMap::new() };

impl Literal {
    /// The table that `file` returns.
    pub fn returned_by(file: Source, sources: &Sources) -> Result<Self, String> {
        let (mut sources, path, origin) = (sources.clone(), file.path.clone(), file.origin.clone());
        sources.apply(&Change { path: path.clone(), source: Some(file.into()) });
        let heap = Game::evaluate(sources, &path).map_err(|fault| fault.to_string())?;
        Self::of_heap(&heap).map_err(|why| format!("{origin}: {why}"))
    }

    /// The value of a Lua expression, such as `math.pi / 2`. `None` is nil.
    pub fn evaluate(expression: &str) -> Result<Option<Self>, String> {
        const PATH: &str = "lib/typed.lua";
        if let Some(number) = text::with_decimal_comma(expression) {
            return Ok(Some(number.into()));
        }
        let file = Source::new(PATH, PATH, &format!("return {{ ({expression}\n) }}"));
        let heap = Game::evaluate([file.into()].into_iter().collect(), PATH);
        Ok(Self::of_heap(&heap.map_err(|fault| fault.message)?)?.table().list.first().cloned())
    }

    fn of_heap(heap: &Heap) -> Result<Self, String> {
        let mut room = MOST_VALUES;
        Self::of_value(heap, &Value::Object(0), 0, &mut room)
            .map_err(|what| format!("the editor cannot write {what}"))
    }

    fn of_value(
        heap: &Heap,
        value: &Value,
        depth: usize,
        room: &mut usize,
    ) -> Result<Self, String> {
        *room = room.checked_sub(1).ok_or("so many values")?;
        Ok(match value {
            &Value::Boolean(on) => Self::Switch(on),
            &Value::Number(number) if !number.is_nan() => Self::Number(number),
            Value::String(bytes) => {
                str::from_utf8(bytes).map_err(|_| "a string that is not UTF-8")?.into()
            }
            Value::Object(_) if depth > limits::NESTING / 2 => {
                return Err("tables that lie so deep, or hold themselves".into());
            }
            &Value::Object(place) => {
                let (stored, mut table) =
                    (heap.get(place).ok_or("a table that is missing")?, Table::default());
                let mut read = |value| Self::of_value(heap, value, depth + 1, room);
                table.list = stored.list.iter().map(&mut read).collect::<Result<_, _>>()?;
                for (key, value) in &stored.entries {
                    let Self::Text(name) = read(key)? else {
                        return Err(format!("a table with the key {key}"));
                    };
                    table.keys.insert(name, read(value)?);
                }
                table.into()
            }
            other => return Err(other.to_string()),
        })
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Anything else reads as an empty table.
    pub fn table(&self) -> &Table {
        if let Self::Table(table) = self { table } else { &EMPTY }
    }

    /// Anything else becomes an empty table.
    pub fn table_mut(&mut self) -> &mut Table {
        match self {
            Self::Table(table) => Arc::make_mut(table),
            other => {
                *other = Table::default().into();
                other.table_mut()
            }
        }
    }

    pub fn param(&self) -> Option<Param> {
        match self {
            Self::Number(number) => Some(Param::Number(*number)),
            Self::Switch(on) => Some(Param::Switch(*on)),
            Self::Text(text) => Some(Param::Text(text.clone())),
            Self::Table(_) => None,
        }
    }
}

impl Table {
    pub fn empty() -> &'static Self {
        &EMPTY
    }

    pub fn of(list: impl IntoIterator<Item = impl Into<Literal>>) -> Self {
        Self { list: list.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&Literal> {
        self.keys.get(key)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.number()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// `None` takes the key away.
    pub fn put(&mut self, key: &str, value: Option<Literal>) {
        match value {
            Some(value) => self.keys.insert(key.to_owned(), value),
            None => self.keys.remove(key),
        };
    }

    pub fn set(&mut self, key: &str, value: impl Into<Literal>) {
        self.put(key, Some(value.into()));
    }

    pub fn with(mut self, key: &str, value: impl Into<Literal>) -> Self {
        self.set(key, value);
        self
    }

    /// Sorting by this puts keys in the order in which they are written.
    pub fn rank(key: &str) -> usize {
        let last = LAST_KEYS.iter().position(|last| *last == key).map_or(0, |place| place + 1);
        FIRST_KEYS.iter().position(|first| *first == key).unwrap_or(FIRST_KEYS.len() + last)
    }
}

impl From<f64> for Literal {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Table> for Literal {
    fn from(table: Table) -> Self {
        Self::Table(table.into())
    }
}

impl From<Param> for Literal {
    fn from(param: Param) -> Self {
        match param {
            Param::Number(number) => Self::Number(number),
            Param::Switch(on) => Self::Switch(on),
            Param::Text(text) => Self::Text(text),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(f64::INFINITY) => f.write_str("math.huge"),
            Self::Number(f64::NEG_INFINITY) => f.write_str("-math.huge"),
            Self::Number(number) => number.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Text(text) => write_quoted(f, text),
            Self::Table(table) => table.fmt(f),
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut keys: Vec<_> = self.keys.iter().collect();
        keys.sort_by_cached_key(|(key, _)| Self::rank(key));
        let keyed = keys.into_iter().map(|(key, value)| (Some(key), value));
        let mut opening = "{ ";
        for (key, value) in self.list.iter().map(|value| (None, value)).chain(keyed) {
            f.write_str(std::mem::replace(&mut opening, ", "))?;
            match key {
                Some(key) if is_name(key) => write!(f, "{key} = ")?,
                Some(key) => write!(f, "[{}] = ", Literal::from(key.as_str()))?,
                None => {}
            }
            value.fmt(f)?;
        }
        f.write_str(if *self == EMPTY { "{}" } else { " }" })
    }
}

fn is_name(key: &str) -> bool {
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !RESERVED.contains(&key)
}

fn write_quoted(f: &mut Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}"),
            '\n' => f.write_str("\\n"),
            _ if letter.is_control() => write!(f, "{}", letter.escape_unicode()),
            _ => f.write_char(letter),
        }?;
    }
    f.write_char('"')
}
