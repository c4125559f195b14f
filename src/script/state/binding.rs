//! A script with values for its parameters, shared by all attachments that ask for the same.

use super::Health;
use crate::script::Host;
use crate::script::api::{param_value, refuse};
use crate::script::code::{Module, Script};
use crate::source::{Param, ParamSpec, Reference, ScriptKind};
use crate::text::suggest;
use mlua::{RegistryKey, Table};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

pub struct Binding {
    pub script: Rc<Script>,
    pub reference: Reference,
    /// For the script's current version and its fallback.
    views: RefCell<[Option<Rc<View>>; 2]>,
}

/// One version of a binding.
pub struct View {
    pub module: Rc<Module>,
    /// The parameters' values, which `self` reads through `metatable`.
    pub values: RegistryKey,
    pub metatable: Table,
    /// An empty, frozen `self`, for hooks that write nothing.
    pub blank: RegistryKey,
}

impl Binding {
    #[inline]
    pub fn view(&self, health: Health) -> Option<Rc<View>> {
        self.views.borrow().get(health as usize)?.clone()
    }

    /// What comes before the dot in the full names of its parameters.
    pub fn prefix(&self) -> &str {
        self.reference.alias.as_deref().unwrap_or(self.script.path.trim_end_matches(".lua"))
    }

    /// Strongest first: the live value, the reference's, the default.
    pub fn value(&self, name: &str, spec: &ParamSpec, live: &BTreeMap<String, Param>) -> Param {
        let given =
            [live.get(&format!("{}.{name}", self.prefix())), self.reference.values.get(name)];
        let mut usable = given.into_iter().flatten().filter_map(|value| spec.convert(value).ok());
        usable.next().unwrap_or_else(|| spec.default.clone())
    }

    /// Brings the values that `self` reads up to date.
    pub fn retune(&self, host: &Host, live: &BTreeMap<String, Param>) -> mlua::Result<()> {
        for view in self.views.borrow().iter().flatten() {
            let values: Table = host.vm.lua.registry_value(&view.values)?;
            for (name, spec) in &view.module.info.params {
                let value = param_value(&host.vm.lua, &self.value(name, spec, live))?;
                values.raw_set(name.as_str(), value)?;
            }
        }
        Ok(())
    }

    /// Takes up the script's present versions.
    pub fn refresh(&self, host: &Host, live: &BTreeMap<String, Param>) -> mlua::Result<()> {
        let view = |module: Option<Rc<Module>>| module.map(|m| View::new(host, m)).transpose();
        let fallback = self.script.fallback.borrow().clone();
        self.views.replace([view(self.script.module())?, view(fallback)?]);
        self.retune(host, live)
    }

    /// The one binding of `script` to `reference`.
    pub fn shared(
        host: &Host,
        script: &Rc<Script>,
        reference: Reference,
        live: &BTreeMap<String, Param>,
    ) -> mlua::Result<Rc<Self>> {
        let plain = reference.alias.is_none() && reference.values.is_empty();
        let key = if plain { String::new() } else { format!("{reference:?}") };
        if let Some(binding) = script.bindings.borrow().get(&key).and_then(Weak::upgrade) {
            return Ok(binding);
        }
        let binding =
            Rc::new(Self { script: script.clone(), reference, views: RefCell::default() });
        binding.refresh(host, live)?;
        script.bindings.borrow_mut().insert(key, Rc::downgrade(&binding));
        Ok(binding)
    }
}

impl View {
    fn new(host: &Host, module: Rc<Module>) -> mlua::Result<Rc<Self>> {
        let lua = &host.vm.lua;
        let values = lua.create_table()?;
        let metatable: Table = host.sandbox().helper("dress")?.call(&values)?;
        let blank = lua.create_table()?;
        blank.set_metatable(Some(metatable.clone()))?;
        blank.set_readonly(true);
        let (values, blank) =
            (lua.create_registry_value(values)?, lua.create_registry_value(blank)?);
        Ok(Rc::new(Self { module, values, metatable, blank }))
    }
}

impl Host {
    /// Finds the script that `reference` names, and checks its values against the declarations.
    pub(in crate::script) fn bind(
        &self,
        kind: ScriptKind,
        reference: Reference,
    ) -> mlua::Result<Rc<Binding>> {
        let (name, path) = (&reference.name, kind.path(&reference.name));
        let sources = self.sources();
        if sources.get(&path).is_none() && self.library.get(&path).is_none() {
            let hint = suggest(name, sources.names(kind.folder()));
            return refuse(format!("there is no {} called '{name}'{hint}", kind.noun()));
        }
        let script = self.script(&path);
        if let Some(module) = script.module() {
            let declared = &module.info.params;
            for (key, value) in &reference.values {
                let Some(spec) = declared.get(key) else {
                    let hint = suggest(key, declared.keys());
                    return refuse(format!("{name} has no parameter '{key}'{hint}"));
                };
                spec.convert(value).or_else(|why| refuse(format!("{name}.{key} {why}")))?;
            }
        }
        Binding::shared(self, &script, reference, &self.stage.borrow().facts.live)
    }
}
