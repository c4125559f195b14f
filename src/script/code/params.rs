//! Finding a parameter by name, and setting it live.

use super::in_use::Code;
use super::module::Module;
use crate::source::{Param, ParamInfo, ParamSpec, ScriptKind};
use crate::text::{did_you_mean, suggest};
use crate::watch::BUILT_IN;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A parameter that has been found.
struct Found {
    full_name: String,
    /// `None` while its script is broken, and so cannot say.
    spec: Option<ParamSpec>,
}

/// A script that the part of a name before the dot might mean.
struct Candidate {
    prefix: String,
    module: Option<Rc<Module>>,
    built_in: bool,
}

impl Code {
    /// Whether `name` has a prefix that names no script, and so may be an alias that a scene has
    /// yet to give.
    pub fn may_be_alias(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(prefix, _)| self.candidates(prefix).is_empty())
    }

    /// Sets a live value that passes `check`, or drops it for `None`. Gives its full name.
    pub fn set_param(
        &self,
        name: &str,
        value: Option<&Param>,
        check: fn(&ParamSpec, &Param) -> Result<Param, String>,
    ) -> Result<String, String> {
        let Found { full_name, spec } = match self.find_param(name) {
            Err(_) if value.is_none() && self.live.borrow().contains_key(name) => {
                Found { full_name: name.to_owned(), spec: None }
            }
            found => found?,
        };
        let checked =
            |value: &Param| spec.as_ref().map_or(Ok(value.clone()), |spec| check(spec, value));
        let value = value.map(checked).transpose().map_err(|why| format!("{name} {why}"))?;

        let mut live = self.live.borrow_mut();
        match value {
            Some(value) => live.insert(full_name.clone(), value),
            None => live.remove(&full_name),
        };
        let bindings = self.scripts().into_iter().flat_map(|script| script.bindings());
        for binding in bindings.filter(|binding| binding.owns(&full_name)) {
            binding
                .update_values(&self.loader.runtime, &live)
                .map_err(|error| error.to_string())?;
        }
        Ok(full_name)
    }

    pub fn live_value(&self, name: &str) -> Option<Param> {
        let full_name = self.find_param(name).ok()?.full_name;
        self.live.borrow().get(&full_name).cloned()
    }

    /// The value in force: where attachments differ, that of the first.
    pub fn param_value(&self, name: &str) -> Result<Param, String> {
        let Found { full_name, spec } = self.find_param(name)?;
        let in_use = self.params().into_iter().find(|info| info.name == full_name);
        (in_use.map(|info| info.value))
            .or_else(|| self.live.borrow().get(&full_name).cloned())
            .or(spec.map(|spec| spec.default))
            .ok_or_else(|| format!("{name} has no value while its script is broken"))
    }

    pub fn param_spec(&self, name: &str) -> Result<ParamSpec, String> {
        self.find_param(name)?.spec.ok_or_else(|| format!("the script of {name} does not load"))
    }

    /// Every parameter of the scripts in use.
    pub fn params(&self) -> Vec<ParamInfo> {
        let live = &self.live.borrow();
        let scripts = self.scripts_by_kind();
        let mut infos = Vec::new();
        let mut prefixes = BTreeSet::new();
        for binding in scripts.iter().flat_map(|script| script.bindings()) {
            let Some(module) = binding.script.module() else { continue };
            if !prefixes.insert(binding.prefix().to_owned()) {
                continue;
            }
            infos.extend(module.info.params.iter().map(|(key, spec)| {
                let name = format!("{}.{key}", binding.prefix());
                let (value, live) = (binding.value(key, spec, live), live.contains_key(&name));
                ParamInfo { name, spec: spec.clone(), value, live }
            }));
        }
        infos
    }

    fn find_param(&self, name: &str) -> Result<Found, String> {
        let Some((prefix, key)) = name.rsplit_once('.') else {
            let hint = self.similar_param(name);
            return Err(format!(
                "'{name}' needs its script's name too, as in gravity.strength{hint}"
            ));
        };
        let candidates = self.candidates(prefix);
        let declares =
            |c: &Candidate| c.module.as_ref().is_some_and(|m| m.info.params.contains_key(key));
        // So that a script which is added to Carom cannot make a mod's short name ambiguous.
        let mod_wins =
            candidates.iter().any(|candidate| !candidate.built_in && declares(candidate));
        let rivals = candidates.iter().filter(|candidate| !(mod_wins && candidate.built_in));
        let mut found = rivals.filter_map(|Candidate { prefix, module, .. }| {
            let spec = match module {
                Some(module) => Some(module.info.params.get(key)?.clone()),
                None => None,
            };
            Some(Found { full_name: format!("{prefix}.{key}"), spec })
        });
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            // An alias comes first, and is never ambiguous.
            (Some(alias), _) if alias.full_name == name => Ok(alias),
            (Some(a), Some(b)) => {
                Err(format!("'{name}' could be {} or {}", a.full_name, b.full_name))
            }
            (None, _) if candidates.is_empty() => {
                Err(format!("there is no script called '{prefix}'{}", self.similar_param(name)))
            }
            (None, _) => {
                let modules = candidates.iter().filter_map(|candidate| candidate.module.as_ref());
                let declared = modules.flat_map(|module| module.info.params.keys());
                Err(format!("{prefix} has no parameter '{key}'{}", suggest(key, declared)))
            }
        }
    }

    fn candidates(&self, prefix: &str) -> Vec<Candidate> {
        let scripts = self.scripts();
        let mut bindings = scripts.iter().flat_map(|script| script.bindings());
        let aliased = bindings.find(|binding| binding.reference.alias.as_deref() == Some(prefix));
        let aliased = aliased.map(|binding| Candidate {
            prefix: prefix.to_owned(),
            module: binding.script.module(),
            built_in: false,
        });

        let sources = self.sources();
        let kinds = ScriptKind::ALL.into_iter().filter(|kind| *kind != ScriptKind::Lib);
        let paths = kinds.map(|kind| kind.path(prefix)).chain([format!("{prefix}.lua")]);
        let files = paths.filter(|path| sources.get(path).is_some()).map(|path| Candidate {
            built_in: sources
                .get(&path)
                .is_some_and(|file| file.layers().any(|layer| layer.origin.starts_with(BUILT_IN))),
            prefix: path.trim_end_matches(".lua").to_owned(),
            module: match self.get(&path) {
                Some(script) => script.module(),
                None => self.loader.load_path(&path).ok(),
            },
        });
        aliased.into_iter().chain(files).collect()
    }

    /// A hint for a name whose script was not found.
    fn similar_param(&self, name: &str) -> String {
        let key = name.rsplit('.').next().unwrap_or_default();
        let sources = self.sources();
        let scripts = sources.iter().filter_map(|source| ScriptKind::split(&source.path));
        let in_use = self
            .params()
            .into_iter()
            .filter_map(|info| Some(info.name.rsplit('/').next()?.to_owned()));
        did_you_mean(name, in_use.chain(scripts.map(|(_, script)| format!("{script}.{key}"))))
    }
}
