//! The controllers that are to race.

use crate::error::Error;
use crate::game::{Game, Setup};
use crate::limits;
use crate::source::{Param, ParamSpec, Reference, ScriptKind, Sources, portable_origin};
use crate::text::{shorten, suggest};
use crate::watch::{self, Layers};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MOST_ENTRIES: usize = 32;

#[derive(Clone)]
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

impl Entry {
    /// The parameters that its script declares, and the value that it has for each.
    pub fn params(&self, sources: Sources) -> Result<Vec<(String, ParamSpec, Param)>, Error> {
        let game = Game::new(Setup::new(sources, ""))?;
        let script = game.check_script(&ScriptKind::Controller.path(&self.script))?;
        let with_value = |(name, spec): (String, ParamSpec)| {
            let given = self.values.get(&name).and_then(|value| spec.convert(value).ok());
            let value = given.unwrap_or_else(|| spec.default.clone());
            (name, spec, value)
        };
        Ok(script.params.into_iter().map(with_value).collect())
    }

    /// The entry that there would be if these values had been typed too.
    pub fn with(&self, changes: impl IntoIterator<Item = (String, Param)>) -> Self {
        let typed = Reference::parse(&self.controller).unwrap_or_default();
        let values: BTreeMap<_, _> = self.values.clone().into_iter().chain(changes).collect();
        let settings = values.iter().map(|(name, value)| format!("{name}={value}"));
        let settings: Vec<_> =
            settings.chain(typed.alias.map(|alias| format!("as={alias}"))).collect();
        let after = |name: &str| format!("{name}:{}", settings.join(","));
        Self {
            controller: after(&typed.name),
            reference: after(&self.script),
            values,
            ..self.clone()
        }
    }

    /// Whether `--set name=...` would override this entry's own value for `param`.
    pub fn is_set_by(&self, name: &str, param: &str) -> bool {
        name.trim_start_matches("controllers/") == format!("{}.{param}", self.script)
    }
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
    let mut grid: Vec<Value> = (0..entries.len()).map(|index| listing(entries, index)).collect();
    grid.rotate_left(turns % entries.len());
    json!({ "entries": grid, "live": live })
}

/// `world.data` for a race of just one of them.
pub fn alone(entries: &[Entry], index: usize) -> Value {
    json!({ "entries": [listing(entries, index)], "live": false })
}

fn listing(entries: &[Entry], index: usize) -> Value {
    let Entry { car, reference, .. } = &entries[index];
    json!({ "name": car, "controller": reference, "entry": index + 1 })
}
