//! What a panel can set: a key of the level or of the things selected, a script that is attached at
//! such a key, or one of that script's parameters.

use super::{Id, Level, List, Selection};
use crate::editor::{Literal, Table};
use crate::game::Game;
use crate::script::api::{BODY_KEYS, PAD_KEYS, WALL_KEYS, joint_keys};
use crate::source::{Param, ParamInfo, ParamSpec, Reference, ScriptKind};
use std::collections::BTreeMap;
use std::fmt;

/// The keys whose values are typed without quotes.
const WORDS: [&str; 12] = [
    "name", "about", "scene", "color", "sprite", "look", "group", "touch", "kind", "a", "b",
    "follow",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Level,
    /// The first thing selected, and with it the others of its list.
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub owner: Owner,
    pub key: String,
    /// One of the scripts at that key: its index among them, and its name.
    pub script: Option<(usize, String)>,
    pub param: Option<String>,
}

/// What is put in a property. `None` empties it.
pub type Value = Option<Literal>;

impl Property {
    pub fn new(owner: Owner, key: &str) -> Self {
        Self { owner, key: key.to_owned(), script: None, param: None }
    }

    /// Reads what [`fmt::Display`] writes. That has the form of a parameter's name, so the controls
    /// for parameters serve for properties.
    pub fn parse(name: &str) -> Option<Self> {
        let (place, param) = name.rsplit_once('.')?;
        let mut parts = place.splitn(4, '/');
        let owner = if parts.next()? == "level" { Owner::Level } else { Owner::Selection };
        let mut property = Self::new(owner, parts.next()?);
        property.script =
            parts.next().and_then(|at| Some((at.parse().ok()?, parts.next()?.to_owned())));
        property.param = (!param.is_empty()).then(|| param.to_owned());
        Some(property)
    }

    /// The kind of the scripts that its key holds, if it holds any.
    pub fn script_kind(&self) -> Option<ScriptKind> {
        match self.key.as_str() {
            "script" => Some(ScriptKind::Pad),
            "landing" => Some(ScriptKind::Response),
            "scene" => None,
            key => {
                ScriptKind::ALL.into_iter().find(|kind| [kind.noun(), kind.folder()].contains(&key))
            }
        }
    }

    /// Whether its key holds any number of scripts, and not just one.
    pub fn holds_many(&self) -> bool {
        self.script_kind().is_some_and(|kind| kind.folder() == self.key)
    }

    /// Each script at its key in `table`, with its own property.
    pub fn attached(&self, table: &Table) -> Vec<(Self, Table)> {
        let scripts = self.script_kind().map(|_| references(table, &self.key)).unwrap_or_default();
        let with_property = |(place, reference): (usize, Table)| {
            let name = reference.list[0].text().unwrap_or_default().to_owned();
            (Self { script: Some((place, name)), ..self.clone() }, reference)
        };
        scripts.into_iter().enumerate().map(with_property).collect()
    }

    /// Converts `given`, which was typed or chosen, to a value for this property.
    pub fn read(&self, given: Param, game: &Game) -> Result<Value, String> {
        let spec = self.param.as_ref().and_then(|param| self.declared(game).remove(param));
        match (given, spec) {
            (Param::Text(typed), None) if !self.takes_words() => Literal::evaluate(&typed),
            (Param::Text(typed), Some(ParamSpec { default: Param::Number(_), .. })) => {
                Literal::evaluate(&typed)
            }
            (given, Some(spec)) => Ok(Some(spec.convert(&given)?.into())),
            (given, None) => Ok(Some(given.into())),
        }
    }

    /// The parameters of its script, as `reference` has them, each under its own property's name.
    pub fn params(&self, reference: &Table, game: &Game) -> Vec<ParamInfo> {
        let info = |(param, spec): (String, ParamSpec)| {
            let given = reference.get(&param).and_then(|it| spec.convert(&it.param()?).ok());
            let name = Self { param: Some(param), ..self.clone() }.to_string();
            ParamInfo {
                name,
                live: given.is_some(),
                value: given.unwrap_or(spec.default.clone()),
                spec,
            }
        };
        self.declared(game).into_iter().filter(|(_, spec)| !spec.hidden).map(info).collect()
    }

    fn declared(&self, game: &Game) -> BTreeMap<String, ParamSpec> {
        let path = self.script_kind().zip(self.script.as_ref()).map(|(kind, it)| kind.path(&it.1));
        path.and_then(|path| game.check_script(&path).ok()).unwrap_or_default().params
    }

    pub fn takes_words(&self) -> bool {
        WORDS.contains(&self.key.as_str()) || self.script_kind().is_some()
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let owner = if self.owner == Owner::Level { "level" } else { "selection" };
        write!(f, "{owner}/{}", self.key)?;
        self.script.iter().try_for_each(|(place, name)| write!(f, "/{place}/{name}"))?;
        write!(f, ".{}", self.param.as_deref().unwrap_or_default())
    }
}

/// The references at `key`, however they are written, each as `{ "name", parameter = value }`.
fn references(owner: &Table, key: &str) -> Vec<Table> {
    let written = match owner.get(key) {
        Some(Literal::Table(list)) if list.keys.is_empty() => &list.list[..],
        one => one.map_or(&[][..], std::slice::from_ref),
    };
    let in_full = |written: &Literal| {
        let head = written.table().list.first().unwrap_or(written);
        let Reference { name, alias, values, .. } = Reference::parse(head.text()?).ok()?;
        let mut table = Table::of([name.as_str()]);
        table.put("as", alias.map(Literal::Text));
        table.keys.extend(values.into_iter().map(|(key, value)| (key, value.into())));
        table.keys.extend(written.table().keys.clone());
        Some(table)
    };
    written.iter().filter_map(in_full).collect()
}

impl Level {
    /// The table that a property of `owner` shows, and every key that it may have.
    pub fn keys_of(&self, owner: Owner, selection: &Selection) -> (&Table, Vec<&'static str>) {
        let Some(&id) = selection.first().filter(|_| owner == Owner::Selection) else {
            return (&self.table, vec!["about", "scene", "maps", "fields", "rules"]);
        };
        let thing = self.thing(id);
        let mut keys = match id.list {
            List::Walls => WALL_KEYS.to_vec(),
            List::Bodies => BODY_KEYS.to_vec(),
            List::Pads => PAD_KEYS.to_vec(),
            List::Joints => joint_keys(thing.text("kind").unwrap_or_default()),
        };
        keys.sort_by_key(|key| Table::rank(key));
        (thing, keys)
    }

    /// At a key for scripts, `value` is the name of one to attach.
    pub fn fill(&mut self, property: &Property, selection: &Selection, value: &Value) {
        if property.owner == Owner::Level {
            return fill(&mut self.table, property, value);
        }
        let list = selection.first().map(|first| first.list);
        for &id in selection.iter().filter(|id| Some(id.list) == list) {
            let old_name = self.thing(id).text("name").map(str::to_owned);
            self.change(id, |thing| fill(thing, property, value));
            match (id.list, property.key.as_str()) {
                (List::Bodies, "name") => self.follow_new_name(id, old_name),
                (List::Joints, "kind") => self.change(id, |joint| {
                    let known = joint_keys(joint.text("kind").unwrap_or_default());
                    joint.keys.retain(|key, _| known.contains(&key.as_str()));
                }),
                _ => {}
            }
        }
    }

    /// Gives a parameter that was tuned in play to each script of the level that it belongs to. Its
    /// `name` is as a game has it. False if there is no such script.
    pub fn keep(&mut self, name: &str, value: &Param) -> bool {
        let Some((script, param)) = name.rsplit_once('.') else { return false };
        let things = self.ids().map(|id| (Owner::Selection, Selection::from([id])));
        let mut found = false;
        for (owner, selection) in Vec::from_iter(things.chain([(Owner::Level, Selection::new())])) {
            let (table, keys) = self.keys_of(owner, &selection);
            let scripts =
                keys.into_iter().flat_map(|key| Property::new(owner, key).attached(table));
            let is_meant = |(property, reference): &(Property, Table)| {
                let own = property.script_kind().zip(property.script.as_ref());
                let own = own.map(|(kind, (_, name))| format!("{}/{name}", kind.folder()));
                reference.text("as").or(own.as_deref()) == Some(script)
            };
            for (property, _) in Vec::from_iter(scripts.filter(is_meant)) {
                let property = Property { param: Some(param.to_owned()), ..property };
                self.fill(&property, &selection, &Some(value.clone().into()));
                found = true;
            }
        }
        found
    }

    fn follow_new_name(&mut self, body: Id, old: Option<String>) {
        let old = old.filter(|old| self.body_names().all(|name| name != old));
        if let Some((old, new)) = old.zip(self.thing(body).text("name").map(str::to_owned)) {
            self.relink(Vec::from_iter(self.ids()).into_iter(), &old, &new);
        }
    }
}

fn fill(owner: &mut Table, property: &Property, value: &Value) {
    if property.script_kind().is_none() {
        return owner.put(&property.key, value.clone());
    }
    let mut scripts = references(owner, &property.key);
    let is_named = |script: &Table, name: &str| script.list[0].text() == Some(name);
    match (&property.script, &property.param, value) {
        // Another of the things selected may have other scripts.
        (Some((at, name)), ..) if !scripts.get(*at).is_some_and(|it| is_named(it, name)) => return,
        (Some((at, _)), Some(param), _) => scripts[*at].put(param, value.clone()),
        (Some((at, _)), None, _) => drop(scripts.remove(*at)),
        (None, _, Some(Literal::Text(name))) => {
            scripts.retain(|_| property.holds_many());
            let mut script = Table::of([name.as_str()]);
            // Under a name of its own, it can be tuned apart from the first while it is played.
            let number = 1 + scripts.iter().filter(|other| is_named(other, name)).count();
            script.put("as", (number > 1).then(|| Literal::Text(format!("{name}{number}"))));
            scripts.push(script);
        }
        (None, ..) => scripts.clear(),
    }
    let shortest =
        |script: Table| if script.keys.is_empty() { script.list[0].clone() } else { script.into() };
    let mut written = Table::of(scripts.into_iter().map(shortest));
    let is_list = property.holds_many() && !written.list.is_empty();
    owner.put(&property.key, if is_list { Some(written.into()) } else { written.list.pop() });
}
