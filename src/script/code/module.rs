//! A file that has been run: the table it returned, read into hooks and parameters.

use super::bundle::Bundle;
use super::hook::Hook;
use super::level;
use super::own_libs::OwnLibs;
use super::param_spec::{check_pair, read_param};
use crate::keys::TYPING_KEYS;
use crate::message::Fault;
use crate::script::values::{keys_of, refuse};
use crate::script::vm::Failure;
use crate::source::{Param, ParamSpec, ScriptKind, Source, level_name, tokens};
use crate::text::did_you_mean;
use mlua::{Lua, RegistryKey, Table, Value};
use std::cell::Cell;
use std::collections::BTreeMap;

/// What a script says of itself.
#[derive(Clone, Debug, Default)]
pub struct ScriptInfo {
    pub about: Option<String>,
    /// The names of the hooks that it has.
    pub hooks: Vec<&'static str>,
    pub params: BTreeMap<String, ParamSpec>,
    /// Rows of the key list: a key, and what it does.
    pub keys: Vec<(String, String)>,
    /// The scenes that a rule joins unasked; `*` is all of them.
    pub scenes: Vec<String>,
    /// The keys that a scene or a rule takes from the host.
    pub claims: Vec<String>,
    /// What sort of scene it says it is, for the scene menu.
    pub category: Option<String>,
    /// The names of a task's agents. Empty if it has just one, with no name.
    pub agents: Vec<String>,
    /// The scene that a level is played in.
    pub played_in: Option<String>,
}

pub struct Module {
    pub bundle: Bundle,
    /// What the file returned.
    pub value: Value,
    pub info: ScriptInfo,
    /// Whether its `impulse` has been tried as a formula, and is none.
    pub no_formula: Cell<bool>,
    pub own_libs: OwnLibs,
    hooks: [Option<RegistryKey>; Hook::NAMES.len()],
}

impl Module {
    pub(super) fn new(
        lua: &Lua,
        bundle: Bundle,
        value: Value,
        own_libs: OwnLibs,
    ) -> Result<Self, Fault> {
        let (info, hooks) = Default::default();
        let mut module = Self {
            bundle,
            value: value.clone(),
            info,
            no_formula: Cell::new(false),
            own_libs,
            hooks,
        };
        match (ScriptKind::split(&module.bundle.path), value) {
            (None, value) if level_name(&module.bundle.path).is_some() => {
                module.info = level::check(&module.bundle, &value)?;
            }
            (None | Some((ScriptKind::Lib, _)), _) => {}
            (Some((kind, _)), Value::Table(table)) => {
                module.read(lua, kind, &table).map_err(|(word, error)| {
                    let message = Box::<Failure>::from(error).message;
                    module.bundle.fault_near(&word, message)
                })?;
            }
            (Some((kind, name)), other) => {
                let message = format!(
                    "a {} must return a table, not {}; is 'return {name}' missing at the end?",
                    kind.noun(),
                    other.type_name(),
                );
                return Err(module.bundle.fault(u32::MAX, message));
            }
        }
        Ok(module)
    }

    #[inline]
    pub fn hook(&self, hook: Hook) -> Option<&RegistryKey> {
        self.hooks[hook as usize].as_ref()
    }

    /// The function of the script's table that a timer names.
    pub fn function(&self, name: &str) -> mlua::Result<mlua::Function> {
        let Value::Table(table) = &self.value else { return refuse("this is not a script") };
        if let Value::Function(function) = member(table, name)? {
            return Ok(function);
        }
        let mut known = keys_of(table)?;
        known.retain(|key| member(table, key).is_ok_and(|value| value.is_function()));
        let (path, hint) = (&self.bundle.path, did_you_mean(name, known));
        refuse(format!("{path} has no function '{name}' for a timer to call{hint}"))
    }

    /// Whether a reference may give it a handle or a table under `name`: that is a parameter which
    /// is hidden or false, or an undeclared word that the script uses.
    pub fn takes_argument(&self, name: &str) -> bool {
        match self.info.params.get(name) {
            Some(spec) => spec.hidden || spec.default == Param::Switch(false),
            None => {
                let mut texts = self.bundle.files.iter().filter_map(|file| file.text().ok());
                texts.any(|text| text.contains(&format!(".{name}")))
            }
        }
    }

    /// An error comes with the word that it is about.
    fn read(
        &mut self,
        lua: &Lua,
        kind: ScriptKind,
        table: &Table,
    ) -> Result<(), (String, mlua::Error)> {
        let about = |word: &str| {
            let word = word.to_owned();
            move |error| (word, error)
        };
        for hook in Hook::of(kind) {
            let name = hook.name();
            if is_free_name(table, name) && !member(table, name).is_ok_and(|m| m.is_function()) {
                continue;
            }
            if hook == Hook::Text && self.bundle.source().is_some_and(|file| uses_text(file, table))
            {
                continue;
            }
            self.hooks[hook as usize] = read_hook(lua, table, name).map_err(about(name))?;
            self.info.hooks.extend(self.hook(hook).map(|_| name));
        }
        if let Some((typo, meant)) = misspelt(kind, table) {
            let error = format!("a {} has no '{typo}'; did you mean '{meant}'?", kind.noun());
            return Err((typo, mlua::Error::runtime(error)));
        }
        for (name, value) in declared_params(table).map_err(about("params"))? {
            let spec = read_param(&name, value).map_err(about(&name))?;
            self.info.params.insert(name, spec);
        }
        for name in self.info.params.keys() {
            check_pair(name, &self.info.params).map_err(about(name))?;
        }
        self.info.about = shaped(table, "about", "a string").map_err(about("about"))?;
        self.info.keys = read_keys(table).map_err(about("keys"))?;
        if matches!(kind, ScriptKind::Scene | ScriptKind::Rule) {
            // A script may have a member of this name for its own ends, so no shape is an error.
            self.info.claims = read_names(table, "claims").unwrap_or_default();
            if self.hook(Hook::Text).is_some() {
                self.info.claims.extend(TYPING_KEYS.map(str::to_owned));
            }
            self.info.category = shaped(table, "category", "a string").unwrap_or_default();
        }
        if kind == ScriptKind::Task {
            self.info.agents = read_names(table, "agents").map_err(about("agents"))?;
        }
        if kind == ScriptKind::Rule {
            self.info.scenes = read_names(table, "scenes").map_err(about("scenes"))?;
        }
        Ok(())
    }
}

/// `table[key]`, or what it inherits: a script that wraps another may do so through `__index`.
pub(super) fn member(table: &Table, key: &str) -> mlua::Result<Value> {
    const LONGEST_CHAIN: usize = 100;
    let parent = |table: &Table| table.metatable()?.raw_get::<Table>("__index").ok();
    for table in std::iter::successors(Some(table.clone()), parent).take(LONGEST_CHAIN) {
        match table.raw_get(key)? {
            Value::Nil => {}
            value => return Ok(value),
        }
    }
    Ok(Value::Nil)
}

/// `table[key]` as a `T`, which `shape` describes.
fn shaped<T: mlua::FromLua>(table: &Table, key: &str, shape: &str) -> mlua::Result<Option<T>> {
    let value = member(table, key)?;
    table.weak_lua().upgrade().unpack(value).or_else(|_| refuse(format!("{key} must be {shape}")))
}

fn read_hook(lua: &Lua, table: &Table, name: &str) -> mlua::Result<Option<RegistryKey>> {
    let function: Option<mlua::Function> = shaped(table, name, "a function")?;
    function.map(|function| lua.create_registry_value(function)).transpose()
}

/// Whether a script may use the name of `hook`, or a near spelling, for something else. That is so
/// for `text` in any script, and for `drive` in a controller that has `update`.
fn is_free_name(table: &Table, hook: &str) -> bool {
    let has_update = || member(table, Hook::Update.name()).is_ok_and(|m| !m.is_nil());
    hook == Hook::Text.name() || hook == Hook::Drive.name() && has_update()
}

/// Whether a script calls its own function `text`, or has a timer do so. It is then no hook.
fn uses_text(file: &Source, table: &Table) -> bool {
    if !member(table, Hook::Text.name()).is_ok_and(|member| member.is_function()) {
        return false;
    }
    let tokens = tokens::split(file.text().unwrap_or_default());
    let words: Vec<&str> =
        tokens.iter().map(|token| token.string().unwrap_or(token.text)).collect();
    let own = words.iter().rposition(|word| *word == "return").and_then(|at| words.get(at + 1));
    words.windows(5).any(|words| match words {
        [before, owner, "." | ":", "text", "("] => {
            *before != "function" && (*owner == "self" || Some(owner) == own)
        }
        ["after" | "every", "(", _, ",", "text"] => true,
        _ => false,
    })
}

/// A member one typo away from a hook that the script lacks. Any other member is allowed.
fn misspelt(kind: ScriptKind, table: &Table) -> Option<(String, &'static str)> {
    const SHORTEST_JUDGED: usize = 4;
    let mut known: Vec<&str> = Hook::of(kind).into_iter().map(Hook::name).collect();
    known.extend(["params", "keys", "scenes", "about"]);
    known.extend(["scene", "ticks"].into_iter().filter(|_| kind == ScriptKind::Task));
    let absent = |name: &str| {
        !is_free_name(table, name) && member(table, name).is_ok_and(|value| value.is_nil())
    };
    let members = keys_of(table).ok()?;
    members.into_iter().filter(|key| !known.contains(&key.as_str())).find_map(|key| {
        let near = |name: &&&str| strsim::osa_distance(&key.to_lowercase(), name) <= 1;
        let judged = known.iter().filter(|name| name.len() >= SHORTEST_JUDGED && absent(name));
        let meant = *judged.clone().find(near)?;
        Some((key, meant))
    })
}

fn declared_params(table: &Table) -> mlua::Result<BTreeMap<String, Value>> {
    let shape = "a table such as { speed = 3 }";
    let params: BTreeMap<String, Value> = shaped(table, "params", shape)?.unwrap_or_default();
    let named =
        |name: &String| name.starts_with(|c: char| !c.is_ascii_digit()) && !name.contains('.');
    if params.keys().all(named) { Ok(params) } else { refuse(format!("params must be {shape}")) }
}

fn read_keys(table: &Table) -> mlua::Result<Vec<(String, String)>> {
    let shape = r#"a list such as { { "+", "add a ball" } }"#;
    let rows: Vec<[String; 2]> = shaped(table, "keys", shape)?.unwrap_or_default();
    Ok(rows.into_iter().map(Into::into).collect())
}

/// A list of names, or one by itself.
fn read_names(table: &Table, key: &str) -> mlua::Result<Vec<String>> {
    match member(table, key)? {
        Value::String(name) => Ok(vec![name.to_string_lossy()]),
        _ => Ok(shaped(table, key, r#"a list of names, or "*""#)?.unwrap_or_default()),
    }
}
