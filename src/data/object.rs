//! One stored table, function or upvalue.

use super::Value;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub kind: Kind,
    /// The values at 1, 2, 3 and so on, as far as the first gap.
    pub list: Vec<Value>,
    /// All other keys, with their values. In a compact heap they are sorted by key.
    pub entries: Vec<(Value, Value)>,
    pub metatable: Option<u32>,
    pub frozen: bool,
    /// It rises in the order in which objects were made, which is their order as keys. In plain data
    /// it is 0.
    pub serial: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Table,
    /// Its list holds its globals, and its entries are its upvalues.
    Function(Arc<Code>),
    /// A mutable local that closures share. Its list holds its value.
    Upvalue,
    /// Something that a file made as it loaded. Only its name is stored: loading the file makes it
    /// again.
    Named(Arc<Definition>),
}

/// A function, by where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub chunk: Arc<Chunk>,
    pub line: u32,
    /// How many functions start before it on that line.
    pub earlier: u32,
}

/// A text that has been compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Chunk {
    /// The file's name, or none for a text that was given to `loadstring`.
    pub file: Option<String>,
    pub text: String,
}

/// The name of something that a file made as it loaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    pub file: String,
    /// The fingerprint of the text that made it.
    pub version: u64,
    /// The path to it from the file, such as `local Ball` and then `.bounce`.
    pub path: Vec<String>,
}

impl Definition {
    /// The version of what the host gives every script, such as `math.sin`.
    pub const BUILT_IN: u64 = 0;
    /// The path of `world.track`, whose version is [`Self::BUILT_IN`].
    pub const TRACK: &str = "track";
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path.concat())?;
        if self.file.is_empty() { Ok(()) } else { write!(f, " in {}", self.file) }
    }
}

impl Object {
    pub fn named(name: Arc<Definition>) -> Self {
        Self { kind: Kind::Named(name), ..Self::default() }
    }

    pub fn name(&self) -> Option<&Arc<Definition>> {
        if let Kind::Named(name) = &self.kind { Some(name) } else { None }
    }

    /// Its keys and values, but for the list's keys.
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        self.list.iter().chain(self.entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// The places of the objects that it holds.
    pub fn held(&self) -> impl Iterator<Item = u32> {
        self.parts().filter_map(Value::place).chain(self.metatable)
    }

    /// Each key with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, &Value)> {
        let listed = (1u32..).map(|key| Value::Number(key.into())).zip(&self.list);
        listed.chain(self.entries.iter().map(|(key, value)| (key.clone(), value)))
    }

    /// Renumbers each reference to another object.
    pub fn move_places(&mut self, mut moved: impl FnMut(u32) -> u32) {
        let entries = self.entries.iter_mut().flat_map(|(key, value)| [key, value]);
        for value in self.list.iter_mut().chain(entries) {
            if let Value::Object(place) = value {
                *place = moved(*place);
            }
        }
        self.metatable = self.metatable.map(moved);
    }

    /// Roughly the bytes that it takes, leaving out its strings.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.list) + size_of_val(&*self.entries)
    }
}
