//! A script with values for its parameters, shared by all attachments that ask for the same.

use super::module::Module;
use super::script::Script;
use crate::script::runtime::Runtime;
use crate::script::store::from_plain;
use crate::script::values::param_value;
use crate::source::{Param, ParamSpec, Reference};
use mlua::{RegistryKey, Table, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

/// A shorter key takes less memory than the tables that every binding has in Lua.
const LONG_KEY_BYTES: usize = 256;

/// The parameters that have been set live, by full name.
pub type LiveValues = BTreeMap<String, Param>;

/// Which version an attachment runs. A fault moves it down the list, and a good save to `Current`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Current,
    Fallback,
    Off,
}

pub struct Binding {
    pub script: Rc<Script>,
    pub reference: Reference,
    /// For the script's current version and its fallback.
    versions: RefCell<[Option<Rc<Version>>; 2]>,
    /// A long reference's key, held in Lua so that it counts toward the scripts' limit on memory.
    _counted: Option<RegistryKey>,
}

/// One version of a binding.
pub struct Version {
    pub module: Rc<Module>,
    /// The parameters' values, which `self` reads through `metatable`.
    pub values: RegistryKey,
    pub metatable: RegistryKey,
    /// An empty, frozen `self`, for hooks that write nothing.
    pub blank: RegistryKey,
}

impl Binding {
    #[inline]
    pub fn version(&self, health: Health) -> Option<Rc<Version>> {
        self.versions.borrow().get(health as usize)?.clone()
    }

    /// What comes before the dot in the full names of its parameters.
    pub fn prefix(&self) -> &str {
        self.reference.alias.as_deref().unwrap_or(self.script.path.trim_end_matches(".lua"))
    }

    /// Whether `full_name` names one of its parameters.
    pub fn owns(&self, full_name: &str) -> bool {
        full_name.rsplit_once('.').is_some_and(|(prefix, _)| prefix == self.prefix())
    }

    /// Strongest first: the live value, the reference's, the default.
    pub fn value(&self, name: &str, spec: &ParamSpec, live: &LiveValues) -> Param {
        let given =
            [live.get(&format!("{}.{name}", self.prefix())), self.reference.values.get(name)];
        let mut usable = given.into_iter().flatten().filter_map(|value| spec.convert(value).ok());
        usable.next().unwrap_or_else(|| spec.default.clone())
    }

    /// Brings the values that `self` reads up to date.
    pub fn update_values(&self, runtime: &Runtime, live: &LiveValues) -> mlua::Result<()> {
        for version in self.versions.borrow().iter().flatten() {
            let values: Table = runtime.vm.lua.registry_value(&version.values)?;
            for (name, spec) in &version.module.info.params {
                let value = param_value(&runtime.vm.lua, &self.value(name, spec, live))?;
                // A handle or a table from the reference is not to be tuned away.
                if !self.reference.named_arguments().any(|(argument, _)| argument == *name) {
                    values.raw_set(name.as_str(), value)?;
                }
            }
        }
        Ok(())
    }

    /// Switches to the script's present versions.
    pub fn refresh(&self, runtime: &Runtime, live: &LiveValues) -> mlua::Result<()> {
        self.adopt(runtime, [None, None])?;
        self.update_values(runtime, live)
    }

    /// Rebuilds both versions. A metatable from a snapshot is used as it is, with its values.
    fn adopt(&self, runtime: &Runtime, [current, last]: [Option<Table>; 2]) -> mlua::Result<()> {
        let version = |module: Option<Rc<Module>>, metatable| {
            module.map(|m| Version::new(runtime, m, &self.reference, metatable)).transpose()
        };
        let fallback = self.script.fallback.borrow().clone();
        self.versions.replace([version(self.script.module(), current)?, version(fallback, last)?]);
        Ok(())
    }

    /// The one binding of `script` to `reference`. The `metatables` come from a snapshot.
    pub fn shared(
        runtime: &Runtime,
        script: &Rc<Script>,
        reference: Reference,
        live: &LiveValues,
        metatables: Option<[Option<Table>; 2]>,
    ) -> mlua::Result<Rc<Self>> {
        let key = reference.key();
        if let Some(binding) = script.bindings.borrow().get(&key).and_then(Weak::upgrade) {
            return Ok(binding);
        }
        let count = || runtime.vm.lua.create_registry_value(key.as_str());
        let _counted = (key.len() > LONG_KEY_BYTES).then(count).transpose()?;
        let (script, versions) = (script.clone(), RefCell::default());
        let binding = Rc::new(Self { script, reference, versions, _counted });
        match metatables {
            Some(metatables) => binding.adopt(runtime, metatables)?,
            None => binding.refresh(runtime, live)?,
        }
        binding.script.bindings.borrow_mut().insert(key, Rc::downgrade(&binding));
        Ok(binding)
    }
}

impl Version {
    fn new(
        runtime: &Runtime,
        module: Rc<Module>,
        reference: &Reference,
        metatable: Option<Table>,
    ) -> mlua::Result<Rc<Self>> {
        let lua = &runtime.vm.lua;
        let make = || {
            let paused = runtime.vm.paused();
            let values = paused.value(from_plain(&paused, &reference.arguments))?;
            runtime.sandbox.helper("self_metatable")?.call::<Table>(values)
        };
        let metatable = metatable.map_or_else(make, Ok)?;
        let values = lua.create_registry_value(metatable.raw_get::<Value>("__index")?)?;
        let blank = lua.create_table()?;
        blank.set_metatable(Some(metatable.clone()))?;
        blank.set_readonly(true);
        let (metatable, blank) =
            (lua.create_registry_value(metatable)?, lua.create_registry_value(blank)?);
        Ok(Rc::new(Self { module, values, metatable, blank }))
    }
}
