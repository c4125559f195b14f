//! How a script is asked for.

use super::Param;
use crate::data::{Heap, Value};
use std::collections::BTreeMap;

/// A script's name with values for its parameters: `{ "bounce", restitution = 0.8 }` in Lua,
/// `bounce:restitution=0.8` on the command line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reference {
    pub name: String,
    /// Set by `as`: the name under which this attachment's parameters are tuned.
    pub alias: Option<String>,
    pub values: BTreeMap<String, Param>,
    /// The values that are handles or tables, by name in the heap's first table. Usually empty.
    pub arguments: Heap,
}

impl Reference {
    /// A reference that leaves every parameter alone.
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A key that differs between references to one script with different aliases, values or
    /// arguments.
    pub fn key(&self) -> String {
        let Self { alias, values, arguments, .. } = self;
        if alias.is_none() && values.is_empty() && arguments.is_empty() {
            return String::new();
        }
        let tables: Vec<_> =
            arguments.objects().map(|table| (&table.list, &table.entries)).collect();
        let arguments = xxhash_rust::xxh3::xxh3_128(format!("{tables:?}").as_bytes());
        format!("{alias:?}{values:?}{arguments:x}")
    }

    /// Each of its [`Self::arguments`], with its name.
    pub fn named_arguments(&self) -> impl Iterator<Item = (String, &Value)> {
        let entries = self.arguments.get(0).into_iter().flat_map(|table| &table.entries);
        entries.map(|(name, value)| (name.to_string(), value))
    }

    /// Reads `name`, or `name:key=value,key=value`. The name may be a path with colons in it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Some(colon) = text.find('=').and_then(|equals| text[..equals].rfind(':')) else {
            return Ok(Self::plain(text));
        };
        let mut reference = Self::plain(&text[..colon]);
        for setting in text[colon + 1..].split([',', ':']) {
            match Param::parse_setting(setting)? {
                (key, value) if key == "as" => reference.alias = Some(value.to_string()),
                (key, value) => drop(reference.values.insert(key, value)),
            }
        }
        Ok(reference)
    }
}
