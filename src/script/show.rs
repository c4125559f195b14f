//! Lua values as text for people: short, in a fixed order, and safe with cycles.

use super::runtime::Runtime;
use super::state::State;
use super::values::number_text;
use super::vm::{Handle, Object, meter};
use crate::data::Definition;
use mlua::{Table, Value};
use std::sync::Arc;

const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 40;
/// Over the whole value.
const MOST_VALUES: usize = 600;
const LONGEST_STRING: usize = 200;
/// A table that would be wider than this on one line gets a line for each entry.
const WIDTH: usize = 56;

pub fn on_one_line(runtime: &Runtime, state: &State, value: &Value) -> String {
    Writer { runtime, state, width: usize::MAX, path: Vec::new(), room: MOST_VALUES }.value(value)
}

pub fn in_lines(runtime: &Runtime, state: &State, value: &Value) -> String {
    Writer { runtime, state, width: WIDTH, path: Vec::new(), room: MOST_VALUES }.value(value)
}

struct Writer<'a> {
    runtime: &'a Runtime,
    state: &'a State,
    width: usize,
    /// The tables being written, outermost first.
    path: Vec<Table>,
    room: usize,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value) -> String {
        self.room = self.room.saturating_sub(1);
        match (value, Handle::of(value)) {
            (_, Some(handle)) => self.handle(handle),
            (Value::Boolean(on), _) => on.to_string(),
            (Value::Integer(whole), _) => whole.to_string(),
            (&Value::Number(real), _) => number_text(rounded(real)),
            (Value::String(text), _) => {
                let bytes = text.as_bytes();
                let cut = if bytes.len() > LONGEST_STRING { "…" } else { "" };
                format!(
                    "{:?}{cut}",
                    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_STRING)])
                )
            }
            _ if !self.path.is_empty()
                && let Some(name) = self.name_of_code(value) =>
            {
                format!("<{name}>")
            }
            (Value::Table(table), _) if self.path.contains(table) => "<cycle>".to_owned(),
            (Value::Table(_), _) if self.path.len() >= DEEPEST || self.room == 0 => {
                "{…}".to_owned()
            }
            (Value::Table(table), _) => {
                self.path.push(table.clone());
                let entries = self.entries(table);
                self.path.pop();
                self.braced(&entries)
            }
            (other, _) => other.type_name().to_owned(),
        }
    }

    /// The name of a function or a class that a file made.
    fn name_of_code(&self, value: &Value) -> Option<Arc<Definition>> {
        let (definitions, paused) = (&self.runtime.definitions, self.runtime.vm.paused());
        let object =
            paused.of(value).ok()?.object().filter(|&object| definitions.is_code(object))?;
        definitions.name(object).filter(|name| name.version != Definition::BUILT_IN)
    }

    /// The first few entries of `table`, and how many it has.
    fn first_entries(&self, table: &Table) -> mlua::Result<(Vec<(Value, Value)>, usize)> {
        let paused = self.runtime.vm.paused();
        let mut entries: Vec<_> =
            paused.of(table)?.object().into_iter().flat_map(Object::entries).collect();
        let count = entries.len();
        meter::spend(count + MOST_ENTRIES * count.min(MOST_ENTRIES));
        if count > MOST_ENTRIES {
            entries.select_nth_unstable_by(MOST_ENTRIES, |a, b| a.0.order(b.0));
            entries.truncate(MOST_ENTRIES + 1);
        }
        entries.sort_by(|a, b| a.0.order(b.0));
        let pairs =
            entries.into_iter().map(|(key, value)| Ok((paused.value(key)?, paused.value(value)?)));
        Ok((pairs.collect::<mlua::Result<_>>()?, count))
    }

    fn handle(&self, handle: Handle) -> String {
        let Handle::Body(id) = handle else { return handle.to_string() };
        match self.state.body(id).and_then(|(body, _)| body.name.as_ref()) {
            Some(name) => format!("{handle} ({name})"),
            None => handle.to_string(),
        }
    }

    fn entries(&mut self, table: &Table) -> Vec<String> {
        let (pairs, count) = self.first_entries(table).unwrap_or_default();
        let mut entries = Vec::new();
        for (place, (key, value)) in (1..).zip(&pairs) {
            if entries.len() == MOST_ENTRIES || self.room == 0 {
                entries.push(format!("… {count} in all"));
                break;
            }
            let name = key.as_string().map(|name| name.to_string_lossy()).filter(|n| is_name(n));
            let value = self.value(value);
            entries.push(match name {
                _ if key.as_integer() == Some(place) => value,
                Some(name) => format!("{name} = {value}"),
                None => format!("[{}] = {value}", self.value(key)),
            });
        }
        entries
    }

    fn braced(&self, entries: &[String]) -> String {
        let line = entries.join(", ");
        if entries.is_empty() {
            "{}".to_owned()
        } else if line.len() <= self.width && !line.contains('\n') {
            format!("{{ {line} }}")
        } else {
            // Bare items, such as a list's numbers, share lines.
            let mut lines: Vec<String> = Vec::new();
            for entry in entries {
                match lines.last_mut() {
                    Some(last)
                        if last.len() + entry.len() < WIDTH
                            && !(last.clone() + entry).contains(['=', '\n']) =>
                    {
                        *last += &format!(" {entry},");
                    }
                    _ => lines.push(format!("{entry},")),
                }
            }
            format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  "))
        }
    }
}

/// To seven figures, which is enough to read.
fn rounded(real: f64) -> f64 {
    format!("{real:.6e}").parse().unwrap_or(real)
}

fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_STRING
        && text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
