//! The objects that scripts hold.

use crate::data;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A longer string is written once, in the heap's list of them.
const LONGEST_IN_PLACE: usize = 32;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Heap {
    #[serde(alias = "tables")]
    objects: Vec<Object>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strings: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    chunks: Vec<Chunk>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Object {
    /// A table has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    list: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entries: Vec<(Value, Value)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    frozen: bool,
    /// The place of its metatable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    class: Option<u32>,
    /// Before version 3 there is none, and objects count as made in the order of their places.
    serial: Option<u64>,
    /// Before version 3, its metatable.
    #[serde(default, skip_serializing)]
    metatable: Option<Definition>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Kind {
    Function { chunk: u32, line: u32, earlier: u32 },
    Upvalue,
    Named(Definition),
}

#[derive(Debug, Serialize, Deserialize)]
struct Chunk {
    file: Option<String>,
    text: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Definition {
    file: String,
    version: u64,
    path: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Value {
    Boolean(bool),
    Number(f64),
    Text(String),
    /// One that is not UTF-8, and any string before version 3.
    String(Vec<u8>),
    /// A place among the heap's strings.
    Long(u32),
    Body(u32),
    Pad(u32),
    Timer(u32),
    Wall(u32),
    Joint(u32),
    #[serde(alias = "Table")]
    Object(u32),
    /// Before version 3, these two were not objects.
    Track,
    Definition(Definition),
}

fn string(bytes: &[u8]) -> Value {
    String::from_utf8(bytes.to_vec())
        .map_or_else(|error| Value::String(error.into_bytes()), Value::Text)
}

/// Numbers each string and chunk as it is first met.
#[derive(Default)]
struct Writer<'a> {
    heap: Heap,
    by_address: HashMap<*const Vec<u8>, u32>,
    strings: HashMap<&'a [u8], u32>,
    chunks: Vec<&'a Arc<data::Chunk>>,
}

impl<'a> Writer<'a> {
    fn value(&mut self, value: &'a data::Value) -> Value {
        match *value {
            data::Value::Boolean(on) => Value::Boolean(on),
            // Processors disagree about the sign of a NaN.
            data::Value::Number(number) => {
                Value::Number(if number.is_nan() { f64::NAN } else { number })
            }
            data::Value::String(ref bytes) if bytes.len() <= LONGEST_IN_PLACE => string(bytes),
            data::Value::String(ref bytes) => {
                let strings = &mut self.heap.strings;
                let add = || {
                    strings.push(string(bytes));
                    strings.len() as u32 - 1
                };
                let by_content = || *self.strings.entry(bytes).or_insert_with(add);
                Value::Long(*self.by_address.entry(Arc::as_ptr(bytes)).or_insert_with(by_content))
            }
            data::Value::Body(id) => Value::Body(id),
            data::Value::Pad(id) => Value::Pad(id),
            data::Value::Timer(id) => Value::Timer(id),
            data::Value::Wall(id) => Value::Wall(id),
            data::Value::Joint(id) => Value::Joint(id),
            data::Value::Object(place) => Value::Object(place),
        }
    }

    fn kind(&mut self, kind: &'a data::Kind) -> Option<Kind> {
        Some(match kind {
            data::Kind::Table => return None,
            data::Kind::Upvalue => Kind::Upvalue,
            data::Kind::Named(name) => {
                let data::Definition { file, version, path } = (**name).clone();
                Kind::Named(Definition { file, version, path })
            }
            data::Kind::Function(code) => {
                let chunk =
                    self.chunks.iter().position(|known| **known == code.chunk).unwrap_or_else(
                        || {
                            let data::Chunk { file, text } = (*code.chunk).clone();
                            self.heap.chunks.push(Chunk { file, text });
                            self.chunks.push(&code.chunk);
                            self.chunks.len() - 1
                        },
                    );
                Kind::Function { chunk: chunk as u32, line: code.line, earlier: code.earlier }
            }
        })
    }
}

/// The heap is compact.
impl From<&data::Heap> for Heap {
    fn from(heap: &data::Heap) -> Self {
        let mut writer = Writer::default();
        for object in heap.objects() {
            let stored = Object {
                kind: writer.kind(&object.kind),
                list: object.list.iter().map(|item| writer.value(item)).collect(),
                entries: object
                    .entries
                    .iter()
                    .map(|(k, v)| (writer.value(k), writer.value(v)))
                    .collect(),
                frozen: object.frozen,
                class: object.metatable,
                serial: Some(object.serial),
                metatable: None,
            };
            writer.heap.objects.push(stored);
        }
        writer.heap
    }
}

/// Versions before 3 wrote names inline. Each such name becomes an object, after the stored ones.
struct Reader {
    strings: Vec<data::Value>,
    chunks: Vec<Arc<data::Chunk>>,
    count: u32,
    names: BTreeMap<data::Definition, u32>,
}

impl Reader {
    fn place_of(&mut self, Definition { file, version, path }: Definition) -> u32 {
        let next = self.count + self.names.len() as u32;
        *self.names.entry(data::Definition { file, version, path }).or_insert(next)
    }

    fn value(&mut self, value: Value) -> data::Value {
        match value {
            Value::Boolean(on) => data::Value::Boolean(on),
            Value::Number(number) => data::Value::Number(number),
            Value::Text(text) => data::Value::String(text.into_bytes().into()),
            Value::String(bytes) => data::Value::String(bytes.into()),
            Value::Long(place) => {
                self.strings.get(place as usize).cloned().unwrap_or(data::Value::Boolean(false))
            }
            Value::Body(id) => data::Value::Body(id),
            Value::Pad(id) => data::Value::Pad(id),
            Value::Timer(id) => data::Value::Timer(id),
            Value::Wall(id) => data::Value::Wall(id),
            Value::Joint(id) => data::Value::Joint(id),
            Value::Object(place) => data::Value::Object(place),
            Value::Track => {
                let (version, path) =
                    (data::Definition::BUILT_IN, vec![data::Definition::TRACK.into()]);
                data::Value::Object(self.place_of(Definition {
                    file: String::new(),
                    version,
                    path,
                }))
            }
            Value::Definition(name) => data::Value::Object(self.place_of(name)),
        }
    }

    fn object(&mut self, place: u64, object: Object) -> data::Object {
        let kind = match object.kind {
            None => data::Kind::Table,
            Some(Kind::Upvalue) => data::Kind::Upvalue,
            Some(Kind::Named(Definition { file, version, path })) => {
                data::Kind::Named(data::Definition { file, version, path }.into())
            }
            Some(Kind::Function { chunk, line, earlier }) => {
                let chunk = self.chunks.get(chunk as usize).cloned().unwrap_or_default();
                data::Kind::Function(data::Code { chunk, line, earlier }.into())
            }
        };
        data::Object {
            kind,
            list: object.list.into_iter().map(|item| self.value(item)).collect(),
            entries: object
                .entries
                .into_iter()
                .map(|(k, v)| (self.value(k), self.value(v)))
                .collect(),
            metatable: object.class.or(object.metatable.map(|name| self.place_of(name))),
            frozen: object.frozen,
            serial: object.serial.unwrap_or(place + 1),
        }
    }
}

impl From<Heap> for data::Heap {
    fn from(Heap { objects, strings, chunks }: Heap) -> Self {
        let chunks =
            chunks.into_iter().map(|Chunk { file, text }| data::Chunk { file, text }.into());
        let (chunks, count) = (chunks.collect(), objects.len() as u32);
        let mut reader = Reader { strings: Vec::new(), chunks, count, names: BTreeMap::new() };
        reader.strings = strings.into_iter().map(|string| reader.value(string)).collect();
        let mut heap: Self =
            (0..).zip(objects).map(|(place, object)| reader.object(place, object)).collect();
        for (name, place) in reader.names {
            heap.set(place, Some(data::Object::named(name.into())));
        }
        heap
    }
}
