//! Files that return a table of data in a stored format: manifests and levels.

use super::bundle::Bundle;
use crate::message::Fault;
use mlua::{Table, Value};

/// The table that a file has `returned`, if it is of the `known` version. Ask this before looking
/// at its keys, since a later version may have others. `shape` says what such a file returns.
pub fn versioned<'a>(
    bundle: &Bundle,
    returned: &'a Value,
    known: u32,
    shape: &str,
) -> Result<&'a Table, Fault> {
    let table = returned.as_table().filter(|table| table.raw_len() == 0);
    let table = table.ok_or_else(|| bundle.fault_near("return", shape.to_owned()))?;
    let (word, why) = match table.raw_get::<Option<f64>>("version") {
        Ok(Some(version)) if version == f64::from(known) => return Ok(table),
        Ok(Some(version)) => {
            ("version", format!("this is of version {version}, and this Carom reads {known}"))
        }
        Ok(None) => ("return", format!("there is no version; {shape}")),
        Err(_) => ("version", format!("version must be the number {known}")),
    };
    Err(bundle.fault_near(word, why))
}
