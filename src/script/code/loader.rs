//! Compiling and running files, and keeping the modules that they give.

use super::bundle::Bundle;
use super::data_file::{self, is_data};
use super::locals;
use super::module::Module;
use super::own_libs::OwnLibs;
use crate::limits;
use crate::message::Fault;
use crate::script::runtime::{Rights, Runtime};
use crate::script::values::keys_of;
use crate::script::vm::{Arg, Failure, meter::memory};
use crate::source::{ScriptKind, Sources};
use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::{Rc, Weak};

/// The steps that the top level of a file may take.
pub const LOAD_BUDGET: i64 = 20_000_000;
/// Chunks that a Lua state may compile, beyond one for each file, before it is replaced.
const SPARE_CHUNKS: usize = 128;

/// The files of a game, and the modules that have been loaded from them.
pub struct Loader {
    pub runtime: Rc<Runtime>,
    pub sources: RefCell<Sources>,
    /// By fingerprint. It is only a cache: a file cannot see the world as it loads, so the same
    /// bundle always gives the same module.
    modules: RefCell<HashMap<u64, Rc<Module>>>,
    /// The files now being run, outermost first.
    pub(super) chain: RefCell<Vec<String>>,
    /// Present while the outermost of them is run with libs of its own.
    pub(super) own_libs: RefCell<Option<OwnLibs>>,
    /// The versions whose code the last audit found in stored data.
    pub stored: RefCell<BTreeSet<u64>>,
    /// How many chunks this Lua state has compiled.
    compiled: Cell<usize>,
    me: Weak<Self>,
}

impl Loader {
    pub fn new(runtime: Rc<Runtime>, sources: Sources) -> Rc<Self> {
        let (sources, (modules, chain, own_libs, stored, compiled)) =
            (sources.into(), Default::default());
        Rc::new_cyclic(|me| Self {
            runtime,
            sources,
            modules,
            chain,
            own_libs,
            stored,
            compiled,
            me: me.clone(),
        })
    }

    pub fn sources(&self) -> Sources {
        self.sources.borrow().clone()
    }

    /// Forgets the modules that nothing uses and that the present files would not give again.
    pub fn prune(&self) {
        let (mut modules, stored) = (self.modules.borrow_mut(), self.stored.borrow());
        let used =
            modules.iter().filter(|(v, module)| Rc::strong_count(module) > 1 || stored.contains(v));
        // The libs of a version that is in use are in use too.
        let mut wanted: Vec<Sources> =
            used.map(|(_, module)| module.bundle.files.clone()).collect();
        wanted.push(self.sources());
        modules.retain(|_, module| wanted.iter().any(|files| module.bundle.is_among(files)));
        self.runtime.definitions.retain(|version| modules.contains_key(&version));
    }

    pub fn forget(&self, bundle: &Bundle) {
        self.modules.borrow_mut().remove(&bundle.fingerprint);
        self.runtime.definitions.retain(|version| version != bundle.fingerprint);
    }

    /// Forgets the files of `bundle` that have changed a file-level local, and those that need them.
    pub fn forget_stateful(&self, bundle: &Bundle) {
        let stateful = self.stateful_scripts();
        self.forget_where(|module| {
            let needs = |path: &String| module.bundle.files.get(path).is_some();
            module.bundle.is_among(&bundle.files) && stateful.iter().any(needs)
        });
    }

    fn forget_where(&self, unwanted: impl Fn(&Rc<Module>) -> bool) {
        let modules = self.modules.borrow();
        let gone = modules.values().filter(|module| unwanted(module));
        let gone: Vec<Bundle> = gone.map(|module| module.bundle.clone()).collect();
        drop(modules);
        gone.iter().for_each(|bundle| self.forget(bundle));
    }

    /// The text of a version that has been loaded.
    pub fn bundle(&self, version: u64) -> Option<Bundle> {
        self.modules.borrow().get(&version).map(|module| module.bundle.clone())
    }

    pub fn load(&self, bundle: &Bundle) -> Result<Rc<Module>, Fault> {
        if !matches!(ScriptKind::split(&bundle.path), Some((ScriptKind::Controller, _))) {
            return self.load_unweighed(bundle);
        }
        // Controllers may be rivals, so none may leave the next with no room to load.
        let vm = &self.runtime.vm;
        let most = vm.bytes_in(memory::LOADED) + limits::CONTROLLER_BYTES;
        let earlier: BTreeSet<u64> = self.modules.borrow().keys().copied().collect();
        let loaded = self.load_unweighed(bundle);
        if !vm.even_without_garbage(|| vm.bytes_in(memory::LOADED) > most) {
            return loaded;
        }
        drop(loaded);
        self.forget_where(|module| !earlier.contains(&module.bundle.fingerprint));
        vm.collect();
        let limit = limits::CONTROLLER_BYTES >> 20;
        Err(bundle
            .fault(1, format!("out of memory: a controller may keep {limit} MiB as it loads")))
    }

    fn load_unweighed(&self, bundle: &Bundle) -> Result<Rc<Module>, Fault> {
        let outermost = self.chain.borrow().is_empty();
        let known = self.modules.borrow().get(&bundle.fingerprint).cloned();
        // A lib that changes another must do so to its user's copy.
        if let Some(module) = known.filter(|module| outermost || !module.has_own_libs) {
            return Ok(module);
        }
        let _scope = self.runtime.vm.loading();
        self.runtime.definitions.thaw_weak_tables(true);
        let loaded = match self.make_module(bundle, false) {
            Err(fault) if outermost && OwnLibs::might_mend(bundle, &fault) => {
                self.make_module(bundle, true)
            }
            loaded => loaded,
        };
        self.runtime.definitions.thaw_weak_tables(!outermost);
        let module = Rc::new(loaded.map_err(|mut fault| {
            if outermost && fault.message.ends_with("readonly table") {
                fault.message += ": Luau's libraries, the API and data files are frozen; \
                                  put what you add in a table of your own";
            }
            fault
        })?);
        self.modules.borrow_mut().insert(bundle.fingerprint, module.clone());
        Ok(module)
    }

    fn make_module(&self, bundle: &Bundle, has_own_libs: bool) -> Result<Module, Fault> {
        let vm = &self.runtime.vm;
        let placed = |error: mlua::Error| bundle.diagnose(*Box::<Failure>::from(error));
        let holders = vm.lua.create_table().map_err(placed)?;
        self.own_libs
            .replace(has_own_libs.then(|| OwnLibs { loaded: vec![], holders: holders.clone() }));
        let ran = self.run_file(bundle, &holders, true);
        let libs = self.own_libs.take().map(|libs| libs.loaded).unwrap_or_default();
        let (value, globals) = ran?;

        // The digest must find weak tables as they will be from now on.
        self.runtime.definitions.thaw_weak_tables(false);
        let locals = locals::digest(vm, bundle, &value);
        let mut module = Module::new(&vm.lua, bundle.clone(), value.clone(), locals)?;
        module.has_own_libs = has_own_libs;
        let libs = libs.into_iter().map(|(chunk, value, globals)| (chunk + " ", value, globals));
        let mut roots = Vec::new();
        for (file, value, globals) in libs.chain([(String::new(), value, globals)]) {
            roots.push((format!("{file}module"), value));
            for name in keys_of(&globals).map_err(placed)? {
                roots
                    .push((format!("{file}global {name}"), globals.raw_get(name).map_err(placed)?));
            }
        }
        let file = (bundle.fingerprint, &*bundle.path, &*bundle.chunk());
        self.runtime.definitions.add(vm, file, roots).map_err(placed)?;
        Ok(module)
    }

    /// Loads the file at `path` as it now is, without putting it to use.
    pub fn load_path(&self, path: &str) -> Result<Rc<Module>, Fault> {
        self.load(&Bundle::gather(&self.sources(), path, 0))
    }

    /// Whether it is time to move the game to a new Lua state. Luau frees the native code of old
    /// versions only with the whole state, so without that each save would cost memory for good.
    pub fn needs_new_state(&self) -> bool {
        self.compiled.get() > self.sources().iter().count() + SPARE_CHUNKS
    }

    /// The loaded files that have changed a file-level local since, and so cannot be rewound.
    pub fn stateful_scripts(&self) -> Vec<String> {
        let modules = self.modules.borrow();
        let changed = modules.values().filter(|module| {
            module.locals != locals::digest(&self.runtime.vm, &module.bundle, &module.value)
        });
        let mut paths: Vec<String> = changed.map(|module| module.bundle.path.clone()).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// Gives what the file returns, and its globals, which it adds to `holders`. With `freeze`, that
    /// result and all that they hold are frozen.
    pub(super) fn run_file(
        &self,
        bundle: &Bundle,
        holders: &Table,
        freeze: bool,
    ) -> Result<(Value, Table), Fault> {
        let text = match bundle.source().map(|source| source.text()) {
            Some(Ok(text)) if text.len() <= limits::SCRIPT_BYTES || is_data(&bundle.path) => text,
            Some(Ok(_)) => {
                let limit = limits::SCRIPT_BYTES >> 20;
                return Err(bundle.fault(1, format!("a script has a limit of {limit} MiB")));
            }
            Some(Err(why)) => return Err(bundle.fault(1, why.to_owned())),
            None => return Err(bundle.fault(1, "this file is gone".to_owned())),
        };
        let environment = self.environment(bundle).map_err(|error| bundle.diagnose(*error))?;
        if is_data(&bundle.path) {
            return Ok((data_file::read(&self.runtime.vm.lua, bundle, text)?, environment));
        }
        // A shebang becomes a comment, so that the lines keep their numbers.
        let text = if text.starts_with("#!") { format!("-- {text}") } else { text.to_owned() };
        let chunk = self.compile(&format!("@{}", bundle.chunk()), &text, &environment);
        let chunk = chunk.map_err(|error| bundle.diagnose_syntax(*error))?;
        self.chain.borrow_mut().push(bundle.chunk());
        let value = self.run_chunk(chunk, &environment, holders, freeze);
        self.chain.borrow_mut().pop();
        Ok((value.map_err(|error| bundle.diagnose(*error))?, environment))
    }

    pub fn compile(
        &self,
        name: &str,
        text: &str,
        environment: &Table,
    ) -> Result<Function, Box<Failure>> {
        self.compiled.update(|count| count + 1);
        // Luau looks up a chunk's globals now, and keeps those that it gets. It must not get `storage`.
        let _caller = self.runtime.caller.enter(Rights::Load);
        let chunk = self.runtime.vm.lua.load(text).set_name(name).set_mode(ChunkMode::Text);
        Ok(chunk.set_environment(environment.clone()).into_function()?)
    }

    fn run_chunk(
        &self,
        chunk: Function,
        environment: &Table,
        holders: &Table,
        freeze: bool,
    ) -> Result<Value, Box<Failure>> {
        let lua = &self.runtime.vm.lua;
        holders.raw_push(environment)?;
        let args = [
            lua.create_registry_value(chunk)?,
            lua.create_registry_value(freeze.then_some(holders))?,
        ];
        let run_file = self.runtime.sandbox.helper("run_file")?;
        let _caller = self.runtime.caller.enter(Rights::Load);
        let value =
            self.runtime.vm.evaluate(&run_file, &args.each_ref().map(Arg::Registry), LOAD_BUDGET);
        args.into_iter().try_for_each(|key| lua.remove_registry_value(key))?;
        self.runtime.sandbox.seal(environment)?;
        value
    }

    fn environment(&self, bundle: &Bundle) -> Result<Table, Box<Failure>> {
        let importer = bundle.clone();
        let require = self
            .runtime
            .function(&self.me, move |loader, name: Value| loader.require(&importer, &name))?;
        let environment = self.runtime.sandbox.environment(&self.runtime.vm.lua, require)?;
        if bundle.path.starts_with("tests/") {
            environment.raw_set(
                "test",
                self.runtime.sandbox.test_kit(&self.runtime.vm.lua)?.raw_get::<Value>("test")?,
            )?;
        }
        Ok(environment)
    }
}
