//! One stored value.

use std::cmp::Ordering;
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
    /// A place in the [`Heap`](super::Heap), so that shared references and cycles are kept.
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

    pub(super) fn digest(&self) -> u64 {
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

    pub(super) fn digest(&self, hasher: &mut Xxh3) {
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

    pub(super) fn weight(&self) -> usize {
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
