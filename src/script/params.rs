//! Finding a parameter by name, and setting it live.

use super::Host;
use super::code::Module;
use crate::source::{Param, ParamInfo, ParamSpec, ScriptKind};
use crate::text::{did_you_mean, suggest};
use std::collections::{BTreeMap, BTreeSet};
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
}

impl Host {
    /// Sets a live value as a player does, inside the declared range; `None` drops it. A script
    /// that has failed gets another chance, since a value may have been the cause.
    pub fn tune(&self, name: &str, value: Option<&Param>) -> Result<(), String> {
        self.begin_epoch();
        let full_name = self.set_param(name, value, ParamSpec::accept)?;
        let mut scripts = self.library.scripts();
        scripts.retain(|script| {
            let named = |binding: &Rc<super::state::Binding>| owns(binding.prefix(), &full_name);
            !script.faults.borrow().is_empty() && script.bindings().iter().any(named)
        });
        if !scripts.is_empty() {
            scripts.iter().for_each(|script| script.pardon());
            self.revive(&scripts, false);
        }
        Ok(())
    }

    /// Sets a value before the scene starts. A name that may turn out to be an alias is taken on
    /// trust, and `false` says that it must be checked once the scene has been set up.
    pub fn preset(&self, name: &str, value: &Param) -> Result<bool, String> {
        match name.rsplit_once('.') {
            Some((prefix, _)) if self.candidates(prefix).is_empty() => {
                self.stage.borrow_mut().facts.live.insert(name.to_owned(), value.clone());
                Ok(false)
            }
            _ => self.tune(name, Some(value)).map(|()| true),
        }
    }

    /// Gives the parameter's full name.
    pub(super) fn set_param(
        &self,
        name: &str,
        value: Option<&Param>,
        check: fn(&ParamSpec, &Param) -> Result<Param, String>,
    ) -> Result<String, String> {
        let Found { full_name, spec } = match self.find_param(name) {
            Err(_) if value.is_none() && self.live_values().contains_key(name) => {
                Found { full_name: name.to_owned(), spec: None }
            }
            found => found?,
        };
        let checked =
            |value: &Param| spec.as_ref().map_or(Ok(value.clone()), |spec| check(spec, value));
        let value = value.map(checked).transpose().map_err(|why| format!("{name} {why}"))?;

        let mut stage = self.stage.borrow_mut();
        let live = &mut stage.facts.live;
        match value {
            Some(value) => live.insert(full_name.clone(), value),
            None => live.remove(&full_name),
        };
        let bindings = self.library.scripts().into_iter().flat_map(|script| script.bindings());
        for binding in bindings.filter(|binding| owns(binding.prefix(), &full_name)) {
            binding.retune(self, live).map_err(|error| error.to_string())?;
        }
        Ok(full_name)
    }

    /// The value in force: where attachments differ, that of the first.
    pub(super) fn param_value(&self, name: &str) -> Result<Param, String> {
        let Found { full_name, spec } = self.find_param(name)?;
        let in_use = self.params().into_iter().find(|info| info.name == full_name);
        (in_use.map(|info| info.value))
            .or_else(|| self.live_values().remove(&full_name))
            .or(spec.map(|spec| spec.default))
            .ok_or_else(|| format!("{name} has no value while its script is broken"))
    }

    pub fn live_values(&self) -> BTreeMap<String, Param> {
        self.stage.borrow().facts.live.clone()
    }

    /// Every parameter of the scripts in use.
    pub fn params(&self) -> Vec<ParamInfo> {
        let live = &self.stage.borrow().facts.live;
        let scripts = self.library.scripts_by_kind();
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
        let mut found = candidates.iter().filter_map(|Candidate { prefix, module }| {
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
        let scripts = self.library.scripts();
        let mut bindings = scripts.iter().flat_map(|script| script.bindings());
        let aliased = bindings.find(|binding| binding.reference.alias.as_deref() == Some(prefix));
        let aliased = aliased.map(|binding| Candidate {
            prefix: prefix.to_owned(),
            module: binding.script.module(),
        });

        let sources = self.sources();
        let kinds = ScriptKind::ALL.into_iter().filter(|kind| *kind != ScriptKind::Lib);
        let paths = kinds.map(|kind| kind.path(prefix)).chain([format!("{prefix}.lua")]);
        let files = paths.filter(|path| sources.get(path).is_some()).map(|path| Candidate {
            prefix: path.trim_end_matches(".lua").to_owned(),
            module: match self.library.get(&path) {
                Some(script) => script.module(),
                None => self.load_path(&path).ok(),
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

/// Whether `full_name` is a parameter of what `prefix` names.
fn owns(prefix: &str, full_name: &str) -> bool {
    full_name.rsplit_once('.').is_some_and(|(own, _)| own == prefix)
}
