//! The controllers that are to race.

use crate::error::Error;
use crate::game::{Game, Setup};
use crate::limits;
use crate::source::{Param, Reference, ScriptKind, portable_origin};
use crate::text::{shorten, suggest};
use crate::watch::{self, Layers};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MOST_ENTRIES: usize = 32;

pub struct Entry {
    /// As it was typed.
    pub controller: String,
    /// The same, numbered if it was typed more than once. Reports use this name.
    pub name: String,
    /// Its car's name, which goes into recordings, and so has no absolute path.
    pub car: String,
    /// How the scene asks for it.
    reference: String,
    script: String,
    values: BTreeMap<String, Param>,
}

/// A script that is broken is still entered: it retires with its error, like one that fails later.
pub fn read_entries(layers: &mut Layers, typed: &[String]) -> Result<Vec<Entry>, Error> {
    if typed.len() > MOST_ENTRIES {
        let count = typed.len();
        return Err(format!("a race has at most {MOST_ENTRIES} controllers, not {count}").into());
    }
    let portable: Vec<String> = typed.iter().map(|text| portable_origin(text, "-")).collect();
    let entry = |(index, text): (usize, &String)| {
        let Reference { name: given, values, .. } = Reference::parse(text)?;
        let script = layers.resolve(watch::FileRole::Controller, &given)?;
        let sources = layers.sources();
        if sources.get(&ScriptKind::Controller.path(&script)).is_none() {
            let hint = suggest(&script, sources.names(ScriptKind::Controller.folder()));
            return Err(format!("there is no controller called '{script}'{hint}").into());
        }
        let reference = format!("{script}{}", &text[given.len()..]);
        Ok(Entry {
            controller: text.clone(),
            name: name_of(typed, index),
            car: name_of(&portable, index),
            reference,
            script,
            values,
        })
    };
    let entries = typed.iter().enumerate().map(entry).collect::<Result<Vec<_>, Error>>()?;
    // Loading a script is slow, so it is done only if there are values to check.
    if entries.iter().any(|entry| !entry.values.is_empty()) {
        let game = Game::new(Setup::new(layers.sources(), ""))?;
        for same in entries.chunk_by(|a, b| a.script == b.script) {
            check_values(&game, same)?;
        }
    }
    Ok(entries)
}

/// What reports call the car that scripts know as `car`.
pub fn reported_name<'a>(entries: &'a [Entry], car: &'a str) -> &'a str {
    entries.iter().find(|entry| entry.car == car).map_or(car, |entry| &entry.name)
}

fn name_of(typed: &[String], index: usize) -> String {
    let short = |text| shorten(text, limits::NAME_BYTES / 2);
    let name = short(&typed[index]);
    match typed.iter().filter(|other| short(other) == name).count() {
        1 => name.into_owned(),
        _ => format!("{name} #{}", index + 1),
    }
}

/// `entries` all have the same script.
fn check_values(game: &Game, entries: &[Entry]) -> Result<(), String> {
    let name = &entries[0].script;
    let Ok(script) = game.check_script(&ScriptKind::Controller.path(name)) else { return Ok(()) };
    for (key, value) in entries.iter().flat_map(|entry| &entry.values) {
        let spec = script.params.get(key).ok_or_else(|| {
            format!("{name} has no parameter '{key}'{}", suggest(key, script.params.keys()))
        })?;
        spec.accept(value).map_err(|why| format!("{name}.{key} {why}"))?;
    }
    Ok(())
}

/// `world.data` for a race in which the grid has been moved on by `turns` places.
pub fn grid(entries: &[Entry], turns: usize, live: bool) -> Value {
    let mut grid: Vec<Value> = (entries.iter().zip(1..))
        .map(|(e, number)| json!({ "name": e.car, "controller": e.reference, "entry": number }))
        .collect();
    grid.rotate_left(turns % entries.len());
    json!({ "entries": grid, "live": live })
}
