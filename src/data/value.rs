//! One stored value.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// A stored value, or a key.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    /// Lua's strings are bytes. One that is stored twice is held once.
    String(Arc<Vec<u8>>),
    Body(u32),
    Pad(u32),
    Timer(u32),
    Wall(u32),
    Joint(u32),
    /// A place in the [`Heap`](super::Heap), so that shared references and cycles are kept.
    Object(u32),
}

impl Value {
    /// The order of keys: numbers, strings, booleans, handles, and then objects by their places.
    pub fn order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match *value {
            Self::Number(_) => (0, 0),
            Self::String(_) => (1, 0),
            Self::Boolean(on) => (2, u32::from(on)),
            Self::Body(id) => (3, id),
            Self::Pad(id) => (4, id),
            Self::Timer(id) => (5, id),
            Self::Wall(id) => (6, id),
            Self::Joint(id) => (7, id),
            Self::Object(place) => (8, place),
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }

    pub fn place(&self) -> Option<u32> {
        if let Self::Object(place) = *self { Some(place) } else { None }
    }

    /// How Lua indexes a table by it: `.name` or `[1]`.
    pub fn as_step(&self) -> String {
        if let Self::String(_) = self { format!(".{self}") } else { format!("[{self}]") }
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
            Self::Timer(id) => write!(f, "timer {id}"),
            Self::Wall(id) => write!(f, "wall {id}"),
            Self::Joint(id) => write!(f, "joint {id}"),
            Self::Object(place) => write!(f, "table {place}"),
        }
    }
}
