//! How a script is asked for.

use super::Param;
use serde::Serialize;
use std::collections::BTreeMap;

/// A script's name with values for its parameters: `{ "bounce", restitution = 0.8 }` in Lua,
/// `bounce:restitution=0.8` on the command line.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reference {
    pub name: String,
    /// Set by `as`: the name under which this attachment's parameters are tuned.
    pub alias: Option<String>,
    pub values: BTreeMap<String, Param>,
}

impl Reference {
    /// A reference that leaves every parameter alone.
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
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
