//! Stored tables as JSON, for reports.

use super::{Heap, Kind, Value};
use crate::limits;
use serde_json::Value as Json;
use std::collections::HashSet;
use std::sync::Arc;

/// A repeated long string counts as one repeated value for each this many bytes.
const BYTES_A_VALUE: usize = 64;

impl Heap {
    /// The table at `index` as a JSON object, or an array if it is a list. A table met inside
    /// itself reads `"<cycle>"`.
    pub fn to_json(&self, index: u32) -> Json {
        // JSON cannot share, so a few tables that each hold the next twice would never end.
        const REPEATS_ALLOWED: usize = 1_000_000;
        let (seen, strings) = Default::default();
        JsonWriter { heap: self, path: Vec::new(), seen, strings, repeats_left: REPEATS_ALLOWED }
            .table(index)
    }
}

struct JsonWriter<'a> {
    heap: &'a Heap,
    path: Vec<u32>,
    seen: HashSet<u32>,
    strings: HashSet<*const Vec<u8>>,
    repeats_left: usize,
}

impl JsonWriter<'_> {
    fn table(&mut self, index: u32) -> Json {
        let Some(table) = self.heap.get(index) else { return Json::Null };
        match &table.kind {
            Kind::Table => {}
            Kind::Named(name) => return name.to_string().into(),
            Kind::Function(_) | Kind::Upvalue => return "function".into(),
        }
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
            Value::Object(index) => self.table(index),
            Value::String(ref text)
                if text.len() > BYTES_A_VALUE && !self.strings.insert(Arc::as_ptr(text)) =>
            {
                self.repeats_left = self.repeats_left.saturating_sub(text.len() / BYTES_A_VALUE);
                if self.repeats_left == 0 { "<repeated>".into() } else { value.to_string().into() }
            }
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
