//! What `require` gives for a CSV or a JSON file.

use super::bundle::Bundle;
use crate::limits;
use crate::message::Fault;
use crate::script::store::from_json;
use crate::script::vm::Failure;
use crate::source::path_seen_by;
use crate::table::{self, Header, TableError};
use mlua::{Lua, Table, Value};
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

pub const FOLDER: &str = "data/";

pub fn is_data(path: &str) -> bool {
    let path = path_seen_by(path, path).unwrap_or(path);
    path.starts_with(FOLDER) && (path.ends_with(".csv") || is_json(path))
}

/// Tiled's and LDtk's are JSON too.
fn is_json(path: &str) -> bool {
    [".json", ".tmj", ".ldtk"].iter().any(|ending| path.ends_with(ending))
}

/// The frozen value of `text`, which is that of the file of `bundle`.
pub fn read(lua: &Lua, bundle: &Bundle, text: &str) -> Result<Value, Fault> {
    // An accent that is stored apart from its letter would not match the same word in a script.
    let composed = (!unicode_normalization::is_nfc(text)).then(|| text.nfc().collect::<String>());
    let text = composed.as_deref().unwrap_or(text);
    let built = if is_json(&bundle.path) {
        let json = serde_json::from_str(text).map_err(|error| {
            bundle.fault(error.line() as u32, format!("this is not JSON: {error}"))
        })?;
        from_json(lua, &json, true)
    } else {
        let (table, header) = open(text).map_err(|why| bundle.fault(why.line, why.message))?;
        list_of(lua, &table, &header).map(Value::Table)
    };
    built.map_err(|error| bundle.diagnose(*Box::<Failure>::from(error)))
}

fn open(text: &str) -> Result<(table::Table<'_>, Header), TableError> {
    let table = table::Table::read(text)?;
    let header = Header::of(&table)?;
    let rows = table.height - header.rows;
    // Short rows are filled out to the width of the header.
    let columns = table.width.max(header.names.len());
    if rows > limits::DATA_ROWS || rows * columns > limits::DATA_CELLS {
        let (most_rows, most_cells) = (limits::DATA_ROWS, limits::DATA_CELLS);
        let message = format!(
            "this has {rows} rows of {columns} cells, and a table has a limit of {most_rows} rows \
             and {most_cells} cells"
        );
        return Err(TableError { line: 1, message });
    }
    Ok((table, header))
}

fn list_of(lua: &Lua, table: &table::Table, header: &Header) -> mlua::Result<Table> {
    // A column answers to its name in lower case too, unless that is another's.
    let lower = header.names.iter().map(|name| name.to_lowercase()).zip(0..);
    let names: BTreeMap<String, usize> =
        lower.chain(header.names.iter().cloned().zip(0..)).collect();
    let mut keys = Vec::new();
    for (name, position) in names.iter().filter(|(name, _)| !name.is_empty()) {
        keys.push((lua.create_string(name)?, *position));
    }
    let list = lua.create_table_with_capacity(table.height, 0)?;
    let mut values = Vec::new();
    for (number, row) in (1..).zip(table.rows().skip(header.rows)) {
        values.clear();
        for position in 0..row.cells.len().max(header.names.len()) {
            values.push(match row.number(position) {
                Some(number) => Value::Number(number),
                None => Value::String(lua.create_string(row.cell(position))?),
            });
        }
        let cells = lua.create_table_with_capacity(values.len(), keys.len())?;
        (1..).zip(&values).try_for_each(|(place, value)| cells.raw_seti(place, value))?;
        keys.iter().try_for_each(|(name, position)| cells.raw_set(name, &values[*position]))?;
        cells.set_readonly(true);
        list.raw_seti(number, cells)?;
    }
    list.set_readonly(true);
    Ok(list)
}
