//! What scripts store, and the values of their parameters.

use super::each;
use crate::{data, source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    String(Box<[u8]>),
    Body(u32),
    Pad(u32),
    Table(u32),
    Track,
    Timer(u32),
    Definition(Definition),
    Wall(u32),
    Joint(u32),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Definition {
    file: String,
    version: u64,
    path: Vec<String>,
}

impl From<&Arc<data::Definition>> for Definition {
    fn from(name: &Arc<data::Definition>) -> Self {
        Self { file: name.file.clone(), version: name.version, path: name.path.clone() }
    }
}

impl From<Definition> for Arc<data::Definition> {
    fn from(Definition { file, version, path }: Definition) -> Self {
        Self::new(data::Definition { file, version, path })
    }
}

impl From<&data::Value> for Value {
    fn from(value: &data::Value) -> Self {
        match value {
            data::Value::Boolean(on) => Self::Boolean(*on),
            data::Value::Number(number) => Self::Number(*number),
            data::Value::String(bytes) => Self::String(bytes.clone()),
            data::Value::Body(id) => Self::Body(*id),
            data::Value::Pad(id) => Self::Pad(*id),
            data::Value::Table(place) => Self::Table(*place),
            data::Value::Track => Self::Track,
            data::Value::Timer(id) => Self::Timer(*id),
            data::Value::Wall(id) => Self::Wall(*id),
            data::Value::Joint(id) => Self::Joint(*id),
            data::Value::Definition(name) => Self::Definition(name.into()),
        }
    }
}

impl From<Value> for data::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Boolean(on) => Self::Boolean(on),
            Value::Number(number) => Self::Number(number),
            Value::String(bytes) => Self::String(bytes),
            Value::Body(id) => Self::Body(id),
            Value::Pad(id) => Self::Pad(id),
            Value::Table(place) => Self::Table(place),
            Value::Track => Self::Track,
            Value::Timer(id) => Self::Timer(id),
            Value::Wall(id) => Self::Wall(id),
            Value::Joint(id) => Self::Joint(id),
            Value::Definition(name) => Self::Definition(name.into()),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Table {
    list: Vec<Value>,
    entries: Vec<(Value, Value)>,
    frozen: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    metatable: Option<Definition>,
}

impl From<&data::Table> for Table {
    fn from(table: &data::Table) -> Self {
        Self {
            list: each(&table.list),
            entries: table.entries.iter().map(|(k, v)| (k.into(), v.into())).collect(),
            frozen: table.frozen,
            metatable: table.metatable.as_ref().map(Into::into),
        }
    }
}

impl From<Table> for data::Table {
    fn from(table: Table) -> Self {
        Self {
            list: each(table.list),
            entries: table.entries.into_iter().map(|(k, v)| (k.into(), v.into())).collect(),
            frozen: table.frozen,
            metatable: table.metatable.map(Into::into),
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Heap {
    tables: Vec<Table>,
}

impl From<&data::Heap> for Heap {
    fn from(heap: &data::Heap) -> Self {
        Self { tables: heap.tables.iter().map(|table| (&**table).into()).collect() }
    }
}

impl From<Heap> for data::Heap {
    fn from(heap: Heap) -> Self {
        Self { tables: heap.tables.into_iter().map(|table| Arc::new(table.into())).collect() }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Param {
    Number(f64),
    Switch(bool),
    Text(String),
}

impl From<&source::Param> for Param {
    fn from(param: &source::Param) -> Self {
        match param {
            source::Param::Number(number) => Self::Number(*number),
            source::Param::Switch(on) => Self::Switch(*on),
            source::Param::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl From<Param> for source::Param {
    fn from(param: Param) -> Self {
        match param {
            Param::Number(number) => Self::Number(number),
            Param::Switch(on) => Self::Switch(on),
            Param::Text(text) => Self::Text(text),
        }
    }
}

/// Stores a list or a map of named parameters.
pub fn store_params<'a, C: FromIterator<(String, Param)>>(
    params: impl IntoIterator<Item = (&'a String, &'a source::Param)>,
) -> C {
    params.into_iter().map(|(name, value)| (name.clone(), value.into())).collect()
}

pub fn load_params<C: FromIterator<(String, source::Param)>>(
    params: impl IntoIterator<Item = (String, Param)>,
) -> C {
    params.into_iter().map(|(name, value)| (name, value.into())).collect()
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reference {
    name: String,
    alias: Option<String>,
    values: BTreeMap<String, Param>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    arguments: Option<Heap>,
}

impl From<&source::Reference> for Reference {
    fn from(reference: &source::Reference) -> Self {
        Self {
            name: reference.name.clone(),
            alias: reference.alias.clone(),
            values: store_params(&reference.values),
            arguments: Some(&reference.arguments)
                .filter(|heap| !heap.tables.is_empty())
                .map(Into::into),
        }
    }
}

impl From<Reference> for source::Reference {
    fn from(reference: Reference) -> Self {
        Self {
            name: reference.name,
            alias: reference.alias,
            values: load_params(reference.values),
            arguments: reference.arguments.unwrap_or_default().into(),
        }
    }
}
