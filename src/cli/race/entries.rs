//! The controllers that are to race.

use crate::cli::Error;
use crate::game::{Game, Setup};
use crate::watch::{self, Library};
use crate::world::text::{shorten, suggest};
use crate::world::{Kind, Reference, limits};
use serde_json::{Value, json};

const MOST_ENTRIES: usize = 32;

pub struct Entry {
    /// As it was typed.
    pub controller: String,
    /// The same, numbered if it was typed more than once. Its car has this name.
    pub name: String,
    /// How the scene asks for it.
    reference: String,
}

/// A script that is broken is still entered: it retires with its error, like one that fails later.
pub fn read(library: &mut Library, typed: &[String]) -> Result<Vec<Entry>, Error> {
    if typed.len() > MOST_ENTRIES {
        let count = typed.len();
        return Err(format!("a race has at most {MOST_ENTRIES} controllers, not {count}").into());
    }
    let (mut entries, mut references) = (Vec::new(), Vec::new());
    for (index, text) in typed.iter().enumerate() {
        let mut reference = Reference::parse(text)?;
        let settings = &text[reference.name.len()..];
        reference.name = library.resolve(watch::Kind::Controller, &reference.name)?;
        entries.push(Entry {
            controller: text.clone(),
            name: name_of(typed, index),
            reference: format!("{}{settings}", reference.name),
        });
        references.push(reference);
    }
    let game = Game::new(Setup::new(library.sources(), ""))?;
    references.iter().try_for_each(|reference| check(&game, reference))?;
    Ok(entries)
}

fn name_of(typed: &[String], index: usize) -> String {
    let short = |text| shorten(text, limits::NAME_BYTES / 2);
    let name = short(&typed[index]);
    match typed.iter().filter(|other| short(other) == name).count() {
        1 => name.into_owned(),
        _ => format!("{name} #{}", index + 1),
    }
}

fn check(game: &Game, Reference { name, values, .. }: &Reference) -> Result<(), String> {
    let (sources, path) = (game.sources(), Kind::Controller.path(name));
    if sources.get(&path).is_none() {
        let hint = suggest(name, sources.names(Kind::Controller.folder()));
        return Err(format!("there is no controller called '{name}'{hint}"));
    }
    let Ok(script) = game.check_script(&path) else { return Ok(()) };
    for (key, value) in values {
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
        .map(|(e, number)| json!({ "name": e.name, "controller": e.reference, "entry": number }))
        .collect();
    grid.rotate_left(turns % entries.len());
    json!({ "entries": grid, "live": live })
}
