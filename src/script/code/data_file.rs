//! What `require` gives for a CSV or a JSON file.

use super::bundle::Bundle;
use crate::message::Fault;
use crate::script::store::from_json;
use crate::script::vm::Failure;
use crate::source::path_seen_by;
use crate::table::{Row, Separator, parse_number, rows};
use mlua::{Lua, Table, Value};
use std::collections::HashSet;

pub const FOLDER: &str = "data/";

pub fn is_data(path: &str) -> bool {
    let path = path_seen_by(path, path).unwrap_or(path);
    path.starts_with(FOLDER) && (path.ends_with(".csv") || path.ends_with(".json"))
}

/// The frozen value of `text`, which is that of the file of `bundle`.
pub fn read(lua: &Lua, bundle: &Bundle, text: &str) -> Result<Value, Fault> {
    let built = if bundle.path.ends_with(".json") {
        let json = serde_json::from_str(text).map_err(|error| {
            bundle.fault(error.line() as u32, format!("this is not JSON: {error}"))
        })?;
        from_json(lua, &json, true)
    } else {
        let (header, rows) = split(text).map_err(|(line, why)| bundle.fault(line, why))?;
        list_of(lua, &header, &rows).map(Value::Table)
    };
    built.map_err(|error| bundle.diagnose(*Box::<Failure>::from(error)))
}

/// The names of the columns, if there are any, and the rows below them.
fn split(text: &str) -> Result<(Vec<String>, Vec<Row<'_>>), (u32, String)> {
    let all = rows(text, separator(text)).collect::<Result<Vec<Row>, _>>();
    let mut all = all.map_err(|error| (error.line, error.to_string()))?;
    let is_title = |row: &&Row| row.cells.len() == 1 && row.count_numbers() == 0;
    let titles = all.iter().take_while(is_title).count();
    if all.get(titles).is_some_and(|row| row.cells.len() > 1) {
        all.drain(..titles);
    }
    let is_word = |cell: &String| !cell.is_empty() && parse_number(cell).is_none();
    if !all.first().is_some_and(|row| row.cells.iter().any(is_word)) {
        return Ok((Vec::new(), all));
    }
    let header = all.remove(0);
    let name = |cell: &String| cell.trim_start_matches('#').trim().to_owned();
    let names: Vec<String> = header.cells.iter().map(name).collect();
    let mut seen = HashSet::new();
    match names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        Some(name) => Err((header.line, format!("two columns are called '{name}'"))),
        None => Ok((names, all)),
    }
}

/// Under a header of one word, spaces and decimal commas are part of the one column.
fn separator(text: &str) -> Separator {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_word = |line: &str| line.chars().all(|c| c.is_alphanumeric() || "_\"".contains(c));
    let usual = Separator::of_table(text);
    let one_column = lines.next().is_some_and(is_word)
        && (usual == Separator::SPACES || lines.all(|line| parse_number(line).is_some()));
    if one_column { Separator::TAB } else { usual }
}

fn list_of(lua: &Lua, header: &[String], rows: &[Row]) -> mlua::Result<Table> {
    // A column answers to its name in lower case too, unless that is another's.
    let lower = header.iter().map(|name| name.to_lowercase()).enumerate();
    let names = lower.chain(header.iter().cloned().enumerate());
    let names: Vec<(usize, String)> = names.filter(|(_, name)| !name.is_empty()).collect();
    let list = lua.create_table()?;
    for row in rows {
        let cells = lua.create_table()?;
        for position in 0..row.cells.len().max(header.len()) {
            match row.number(position) {
                Some(number) => cells.raw_push(number)?,
                None => cells.raw_push(row.cell(position))?,
            }
        }
        for (position, name) in &names {
            cells.raw_set(name.as_str(), cells.raw_get::<Value>(position + 1)?)?;
        }
        cells.set_readonly(true);
        list.raw_push(cells)?;
    }
    list.set_readonly(true);
    Ok(list)
}
