//! A storage file: JSON, with the tables in a list so that shared ones and cycles are kept.

use crate::data::{self, Heap};
use crate::text;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(
        "this storage is of version {0}, and this Carom reads {VERSION}; a newer one will open it"
    )]
    Newer(u32),
    #[error("this storage is damaged ({0})")]
    Damaged(String),
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Storage {
    version: u32,
    /// The first is `storage` itself.
    tables: Vec<Table>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    list: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entries: Vec<(Value, Value)>,
    /// Accepted and ignored: a table read from a file is never frozen.
    #[serde(rename = "frozen", default, skip_serializing)]
    _frozen: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a value is not one that storage can hold")]
enum Value {
    Number(f64),
    Text(String),
    Boolean(bool),
    Table {
        table: u32,
    },
    /// `inf`, `-inf` or `NaN`, which JSON lacks.
    Unusual {
        number: String,
    },
    /// A string that is not UTF-8.
    Bytes {
        bytes: Vec<u8>,
    },
}

/// `heap` holds only plain data.
pub fn encode(heap: &Heap) -> Vec<u8> {
    let value = |value: &data::Value| match *value {
        data::Value::Boolean(on) => Value::Boolean(on),
        data::Value::Number(number) if number.is_finite() => Value::Number(number),
        data::Value::Number(number) => Value::Unusual { number: number.to_string() },
        data::Value::String(ref bytes) => String::from_utf8(bytes.to_vec())
            .map_or_else(|error| Value::Bytes { bytes: error.into_bytes() }, Value::Text),
        data::Value::Object(table) => Value::Table { table },
        _ => Value::Text(value.to_string()),
    };
    let tables = heap.objects().map(|table| Table {
        list: table.list.iter().map(value).collect(),
        entries: table.entries.iter().map(|(key, item)| (value(key), value(item))).collect(),
        _frozen: false,
    });
    serde_json::to_vec(&Storage { version: VERSION, tables: tables.collect() }).unwrap_or_default()
}

pub fn decode(bytes: &[u8]) -> Result<Heap, Refusal> {
    let text = text::decode(bytes).map_err(Refusal::Damaged)?;
    let damaged = |error: serde_json::Error| Refusal::Damaged(error.to_string());
    let Header { version } = serde_json::from_str(&text).map_err(damaged)?;
    if version > VERSION {
        return Err(Refusal::Newer(version));
    }
    let Storage { tables, .. } = serde_json::from_str(&text).map_err(damaged)?;
    let count = tables.len();
    let value = |value: Value| {
        Some(match value {
            Value::Boolean(on) => data::Value::Boolean(on),
            Value::Number(number) => data::Value::Number(number),
            Value::Unusual { number } => data::Value::Number(number.parse().ok()?),
            Value::Text(text) => data::Value::String(text.into_bytes().into()),
            Value::Bytes { bytes } => data::Value::String(bytes.into()),
            Value::Table { table } => {
                ((table as usize) < count).then_some(data::Value::Object(table))?
            }
        })
    };
    let can_be_key = |key: &data::Value| match key {
        data::Value::Number(number) => !number.is_nan(),
        _ => !matches!(key, data::Value::Object(_)),
    };
    let table = |Table { list, entries, .. }| {
        let entry = |(key, item)| Some((value(key).filter(can_be_key)?, value(item)?));
        let list = list.into_iter().map(value).collect::<Option<_>>()?;
        let entries = entries.into_iter().map(entry).collect::<Option<_>>()?;
        Some(data::Object { list, entries, ..data::Object::default() })
    };
    let tables = tables.into_iter().map(table).collect::<Option<_>>();
    let impossible = || Refusal::Damaged("it has an impossible key or value".to_owned());
    tables.ok_or_else(impossible)
}
