//! What scripts store, outside Lua: the contents of `self`, `world.data` and the like.

use crate::limits;
use serde_json::Value as Json;
use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// A stored value, or a key.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    /// Lua's strings are bytes.
    String(Box<[u8]>),
    Body(u32),
    Pad(u32),
    /// A place in the [`Heap`], so that shared references and cycles are kept.
    Table(u32),
    /// `world.track`.
    Track,
    Timer(u32),
    Definition(Arc<Definition>),
    Wall(u32),
    Joint(u32),
}

/// The name of a function or a class that a file made as it loaded.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub file: String,
    /// The fingerprint of the text that made it.
    pub version: u64,
    /// The way to it from the file, such as `local Ball` and then `.bounce`.
    pub path: Vec<String>,
}

impl Definition {
    /// The version of what the host gives every script, such as `math.sin`.
    pub const BUILT_IN: u64 = 0;

    fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(self.path.concat().as_bytes(), self.version)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path.concat())?;
        if self.file.is_empty() { Ok(()) } else { write!(f, " in {}", self.file) }
    }
}

impl Value {
    /// The fixed order of keys: numbers, strings, booleans, then handles.
    pub fn order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match *value {
            Self::Number(_) => (0, 0),
            Self::String(_) => (1, 0),
            Self::Boolean(on) => (2, u32::from(on)),
            Self::Body(id) => (3, id),
            Self::Pad(id) => (4, id),
            Self::Table(index) => (5, index),
            Self::Timer(id) => (6, id),
            Self::Wall(id) => (7, id),
            Self::Joint(id) => (8, id),
            Self::Track | Self::Definition(_) => (9, 0),
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }

    /// How Lua indexes a table by it: `.name` or `[1]`.
    pub fn as_step(&self) -> String {
        if let Self::String(_) = self { format!(".{self}") } else { format!("[{self}]") }
    }

    fn digest(&self, hasher: &mut Xxh3) {
        let (tag, bits) = match *self {
            Self::Boolean(on) => (0, u64::from(on)),
            // Processors disagree about the sign of a NaN.
            Self::Number(number) if number.is_nan() => (1, u64::MAX),
            Self::Number(number) => (1, number.to_bits()),
            Self::String(ref bytes) => (2, xxhash_rust::xxh3::xxh3_64(bytes)),
            Self::Body(id) => (3, u64::from(id)),
            Self::Pad(id) => (4, u64::from(id)),
            Self::Table(index) => (5, u64::from(index)),
            Self::Track => (6, 0),
            Self::Timer(id) => (7, u64::from(id)),
            Self::Definition(ref name) => (8, name.digest()),
            Self::Wall(id) => (9, u64::from(id)),
            Self::Joint(id) => (10, u64::from(id)),
        };
        hasher.update(&[tag]);
        hasher.update(&bits.to_le_bytes());
    }

    fn weight(&self) -> usize {
        size_of::<Self>() + if let Self::String(bytes) = self { bytes.len() } else { 0 }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(on) => on.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(bytes) => String::from_utf8_lossy(bytes).fmt(f),
            Self::Body(id) => write!(f, "body {id}"),
            Self::Pad(id) => write!(f, "pad {id}"),
            Self::Table(index) => write!(f, "table {index}"),
            Self::Track => f.write_str("track"),
            Self::Timer(id) => write!(f, "timer {id}"),
            Self::Wall(id) => write!(f, "wall {id}"),
            Self::Joint(id) => write!(f, "joint {id}"),
            Self::Definition(name) => name.fmt(f),
        }
    }
}

/// One stored table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The values at 1, 2, 3 and so on, as far as the first gap.
    pub list: Vec<Value>,
    /// The others, in the order of their keys.
    pub entries: Vec<(Value, Value)>,
    pub frozen: bool,
    pub metatable: Option<Arc<Definition>>,
}

impl Table {
    /// Its keys and values, but for the list's keys.
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        self.list.iter().chain(self.entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// The code that it needs.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        let held = self.parts().filter_map(|value| match value {
            Value::Definition(name) => Some(name),
            _ => None,
        });
        held.chain(&self.metatable)
    }

    /// Each key with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, &Value)> {
        let listed = (1u32..).map(|key| Value::Number(key.into())).zip(&self.list);
        listed.chain(self.entries.iter().map(|(key, value)| (key.clone(), value)))
    }

    fn get(&self, key: &Value) -> Option<&Value> {
        let found = self.entries.binary_search_by(|(other, _)| other.order(key));
        match (found, key) {
            (Ok(index), _) => Some(&self.entries[index].1),
            (_, Value::Number(key)) => self.list.get((*key as usize).checked_sub(1)?),
            _ => None,
        }
    }

    /// Roughly the bytes that it takes.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.parts().map(Value::weight).sum::<usize>()
    }
}

/// All the tables stored at one moment. A large frozen one is shared with other moments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heap {
    pub tables: Vec<Arc<Table>>,
}

impl Heap {
    pub fn digest(&self, hasher: &mut Xxh3) {
        for table in &self.tables {
            let shape = [table.list.len(), table.entries.len(), usize::from(table.frozen)];
            shape.iter().for_each(|&count| hasher.update(&(count as u64).to_le_bytes()));
            table.parts().for_each(|value| value.digest(hasher));
            table.metatable.iter().for_each(|name| hasher.update(&name.digest().to_le_bytes()));
        }
    }

    pub fn weight(&self) -> usize {
        self.tables.iter().map(|table| table.weight()).sum()
    }

    /// The versions of files whose code it needs.
    pub fn versions(&self) -> BTreeSet<u64> {
        self.tables.iter().flat_map(|table| table.definitions()).map(|name| name.version).collect()
    }

    /// Makes the table at `root`, or a new one, a copy of the first table of `other`, and gives its
    /// place. Inner tables keep their places where their keys match, so whatever else holds one of
    /// them sees the copy too.
    pub fn graft(&mut self, root: Option<u32>, other: &Self) -> u32 {
        let old = self.clone();
        let (mut places, mut taken) = (HashMap::new(), HashSet::new());
        let mut place_for = |heap: &mut Self, theirs: u32, ours: Option<u32>| {
            *places.entry(theirs).or_insert_with(|| {
                let free = ours.filter(|&at| (at as usize) < old.tables.len() && taken.insert(at));
                free.unwrap_or_else(|| {
                    heap.tables.push(Arc::default());
                    heap.tables.len() as u32 - 1
                })
            })
        };
        let root = place_for(self, 0, root);
        self.tables[root as usize] = Arc::default();
        for (theirs, table) in (0..).zip(&other.tables) {
            let place = place_for(self, theirs, None) as usize;
            let mut copy = Table::clone(table);
            let values = copy.list.iter_mut().chain(copy.entries.iter_mut().map(|(_, v)| v));
            for ((key, _), value) in table.pairs().zip(values) {
                if let Value::Table(inner) = value {
                    let before = old.tables.get(place).and_then(|table| table.get(&key));
                    let ours = if let Some(&Value::Table(at)) = before { Some(at) } else { None };
                    *inner = place_for(self, *inner, ours);
                }
            }
            self.tables[place] = Arc::new(copy);
        }
        root
    }

    /// The table at `index` as a JSON object, or an array if it is a list. A table met inside
    /// itself reads `"<cycle>"`.
    pub fn to_json(&self, index: u32) -> Json {
        // JSON cannot share, so a few tables that each hold the next twice would never end.
        const REPEATS_ALLOWED: usize = 1_000_000;
        let seen = Default::default();
        JsonWriter { heap: self, path: Vec::new(), seen, repeats_left: REPEATS_ALLOWED }
            .table(index)
    }
}

struct JsonWriter<'a> {
    heap: &'a Heap,
    path: Vec<u32>,
    seen: HashSet<u32>,
    repeats_left: usize,
}

impl JsonWriter<'_> {
    fn table(&mut self, index: u32) -> Json {
        let Some(table) = self.heap.tables.get(index as usize) else { return Json::Null };
        if self.path.contains(&index) {
            return "<cycle>".into();
        }
        if !self.seen.insert(index) {
            let size = 1 + table.list.len() + table.entries.len();
            self.repeats_left = self.repeats_left.saturating_sub(size);
            if self.repeats_left == 0 {
                return "<repeated>".into();
            }
        }
        if self.path.len() > limits::NESTING {
            return "<too deep>".into();
        }
        self.path.push(index);
        let list: Vec<Json> = table.list.iter().map(|value| self.value(value)).collect();
        let json = if table.entries.is_empty() && !list.is_empty() {
            Json::Array(list)
        } else {
            let numbered = (1u32..).map(|key| key.to_string()).zip(list);
            let named =
                table.entries.iter().map(|(key, value)| (key.to_string(), self.value(value)));
            Json::Object(numbered.chain(named).collect())
        };
        self.path.pop();
        json
    }

    fn value(&mut self, value: &Value) -> Json {
        match *value {
            Value::Boolean(on) => on.into(),
            Value::Number(number) => json_number(number),
            Value::Table(index) => self.table(index),
            _ => value.to_string().into(),
        }
    }
}

/// A whole number without a fraction, as Lua shows it; `null` for what JSON cannot hold.
fn json_number(number: f64) -> Json {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let whole = number.fract() == 0.0 && number.abs() <= LARGEST_EXACT;
    if whole { (number as i64).into() } else { number.into() }
}
