//! Compiling and running files, and keeping the modules that they give.

use super::bundle::Bundle;
use super::data_file::{self, is_data};
use super::module::Module;
use super::own_libs::OwnLibs;
use super::require::Imports;
use crate::data::Chunk;
use crate::limits;
use crate::message::Fault;
use crate::script::runtime::{Rights, Runtime};
use crate::script::store::Definitions;
use crate::script::values::keys_of;
use crate::script::vm::{Failure, Scalar, meter::memory};
use crate::source::{ScriptKind, Sources};
use mlua::{Table, Value};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::{Rc, Weak};

/// The steps that the top level of a file may take.
pub const LOAD_BUDGET: i64 = 20_000_000;
/// Files that a Lua state may compile, beyond one text of each, before it is replaced.
const SPARE_CHUNKS: usize = 128;

/// The files of a game, and the modules that have been loaded from them.
pub struct Loader {
    pub runtime: Rc<Runtime>,
    pub sources: RefCell<Sources>,
    /// By fingerprint. It is only a cache: a file that loads sees neither the world nor what play has
    /// done to other files, so the same bundle always gives the same module.
    pub(super) modules: RefCell<HashMap<u64, Rc<Module>>>,
    /// The files now being run, outermost first.
    pub(super) chain: RefCell<Vec<String>>,
    /// The private copies of libs of the module that is being loaded.
    pub(super) own_libs: RefCell<OwnLibs>,
    me: Weak<Self>,
}

impl Loader {
    pub fn new(runtime: Rc<Runtime>, sources: Sources) -> Rc<Self> {
        let (sources, (modules, chain, own_libs)) = (sources.into(), Default::default());
        Rc::new_cyclic(|me| Self { runtime, sources, modules, chain, own_libs, me: me.clone() })
    }

    pub fn sources(&self) -> Sources {
        self.sources.borrow().clone()
    }

    /// Forgets the modules that nothing uses, that have made nothing which is `stored`, and that the
    /// present files would not give again.
    pub fn prune(&self, stored: &BTreeSet<u64>) {
        let (mut modules, mut mirror) =
            (self.modules.borrow_mut(), self.runtime.mirror.borrow_mut());
        let is_stored = |version| stored.contains(version) || mirror.versions.contains(version);
        let used =
            modules.iter().filter(|(v, module)| Rc::strong_count(module) > 1 || is_stored(v));
        // The libs of a version that is in use are in use too.
        let mut wanted: Vec<Sources> =
            used.map(|(_, module)| module.bundle.files.clone()).collect();
        wanted.push(self.sources());
        modules.retain(|_, module| wanted.iter().any(|files| module.bundle.is_among(files)));
        self.runtime.definitions.retain(|version| modules.contains_key(&version));
        mirror.expect_garbage();
    }

    /// The text of a version that has been loaded.
    pub fn bundle(&self, version: u64) -> Option<Bundle> {
        self.modules.borrow().get(&version).map(|module| module.bundle.clone())
    }

    pub fn load(&self, bundle: &Bundle) -> Result<Rc<Module>, Fault> {
        let outermost = self.chain.borrow().is_empty();
        let known = self.modules.borrow().get(&bundle.fingerprint).cloned();
        // A lib that changes another must do so to its user's copy.
        if let Some(module) = known.filter(|module| outermost || module.own_libs.is_shareable) {
            return Ok(module);
        }
        if !matches!(ScriptKind::split(&bundle.path), Some((ScriptKind::Controller, _))) {
            return self.load_anew(bundle, outermost);
        }
        // Controllers may be rivals, so none may leave the next with no room to load.
        let vm = &self.runtime.vm;
        let most = vm.bytes_in(memory::LOADED) + limits::CONTROLLER_BYTES;
        let earlier: BTreeSet<u64> = self.modules.borrow().keys().copied().collect();
        let loaded = self.load_anew(bundle, outermost);
        if !self.runtime.even_without_garbage(|| vm.bytes_in(memory::LOADED) > most) {
            return loaded;
        }
        drop(loaded);
        self.modules.borrow_mut().retain(|version, _| earlier.contains(version));
        self.runtime.definitions.retain(|version| earlier.contains(&version));
        self.runtime.collect();
        let limit = limits::CONTROLLER_BYTES >> 20;
        Err(bundle
            .fault(1, format!("out of memory: a controller may keep {limit} MiB as it loads")))
    }

    /// A file that tries to change another is run again, with a copy of that one.
    fn load_anew(&self, bundle: &Bundle, outermost: bool) -> Result<Rc<Module>, Fault> {
        let Runtime { vm, files, foreign_write, .. } = &*self.runtime;
        let _scopes = (vm.loading(), files.as_loaded(vm), self.runtime.enter(Rights::Load));
        let (mut libs, earlier) = (OwnLibs::of(bundle), foreign_write.take());
        let ran = loop {
            let serial = vm.number_from(Definitions::first_serial(bundle.fingerprint));
            let outer = self.own_libs.replace(libs);
            let ran = self.run_file(bundle);
            libs = self.own_libs.replace(outer);
            vm.number_from(serial);
            let Some(changed) = foreign_write.take() else { break ran };
            if !libs.copy_also(bundle, &changed, outermost) {
                foreign_write.replace((!outermost).then_some(changed));
                return Err(ran
                    .err()
                    .unwrap_or_else(|| bundle.fault(1, "it changes a lib".into())));
            }
        };
        foreign_write.replace(earlier);
        let (value, globals) = ran.map_err(|mut fault| {
            if outermost && fault.message.ends_with("readonly table") {
                fault.message += ": Luau's libraries, the API and data files are frozen; \
                                  put what you add in a table of your own";
            }
            fault
        })?;
        let module = Rc::new(Module::new(&vm.lua, bundle.clone(), value, libs)?);
        self.name_objects(&module, globals)?;
        self.modules.borrow_mut().insert(bundle.fingerprint, module.clone());
        Ok(module)
    }

    fn name_objects(&self, module: &Module, globals: Table) -> Result<(), Fault> {
        let (bundle, paused) = (&module.bundle, self.runtime.vm.paused());
        let libs =
            module.own_libs.loaded.iter().map(|lib| (lib.prefix(), &lib.value, &lib.globals));
        let mut roots = Vec::new();
        let mut add_roots = |(file, value, globals): (String, &Value, &Table)| {
            roots.push((format!("{file}module"), paused.of(value)?));
            for name in keys_of(globals)? {
                let value = paused.of(globals.raw_get::<Value>(name.as_str())?)?;
                roots.push((format!("{file}global {name}"), value));
            }
            roots.push((format!("{file}globals"), paused.of(globals)?));
            mlua::Result::Ok(())
        };
        let added =
            libs.chain([(String::new(), &module.value, &globals)]).try_for_each(&mut add_roots);
        added.map_err(|error| bundle.diagnose(*Box::<Failure>::from(error)))?;
        let (definitions, chunk) = (&self.runtime.definitions, bundle.chunk());
        let Some(coroutine) =
            definitions.add(&paused, (bundle.fingerprint, &bundle.path, &chunk), roots)
        else {
            return Ok(());
        };
        definitions.retain(|version| version != bundle.fingerprint);
        let place = coroutine.path.concat();
        let why = format!("{place} is a coroutine, which cannot be saved; use lib/sequence");
        Err(bundle.fault_near("coroutine", why))
    }

    /// Loads the file at `path` as it now is, without putting it to use.
    pub fn load_path(&self, path: &str) -> Result<Rc<Module>, Fault> {
        self.load(&Bundle::gather(&self.sources(), path, 0))
    }

    /// Whether it is time to move the game to a new Lua state. Luau frees the native code of old
    /// versions only with the whole state, so without that each save would cost memory for good.
    pub fn needs_new_state(&self) -> bool {
        self.runtime.chunks.files() > self.sources().iter().count() + SPARE_CHUNKS
    }

    /// Gives what the file returns, and its globals. A lib that returns nothing gives those as both.
    pub(super) fn run_file(&self, bundle: &Bundle) -> Result<(Value, Table), Fault> {
        let text = match bundle.source().map(|source| source.text()) {
            Some(Ok(text)) if text.len() <= limits::SCRIPT_BYTES || is_data(&bundle.path) => text,
            Some(Ok(_)) => {
                let limit = limits::SCRIPT_BYTES >> 20;
                return Err(bundle.fault(1, format!("a script has a limit of {limit} MiB")));
            }
            Some(Err(why)) => return Err(bundle.fault(1, why.to_owned())),
            None => return Err(bundle.fault(1, "this file is gone".to_owned())),
        };
        let Runtime { vm, chunks, sandbox, .. } = &*self.runtime;
        let globals = self.environment(bundle).map_err(|error| bundle.diagnose(*error))?;
        if is_data(&bundle.path) {
            return Ok((data_file::read(&vm.lua, bundle, text)?, globals));
        }
        let main = chunks.load(vm, &chunk_of(bundle.chunk(), text), &globals);
        let main = main.map_err(|error| bundle.diagnose_syntax(*Box::<Failure>::from(error)))?;
        let run = || {
            let name = vm.lua.create_registry_value(bundle.name())?;
            let _caller = self.runtime.enter(Rights::Load);
            let value = vm.evaluate(&main, &[Scalar::stored(&name)], LOAD_BUDGET);
            // Published libs often leak a global or two, which harms no other file.
            if !bundle.is_library() {
                sandbox.seal(&globals)?;
            }
            value
        };
        self.chain.borrow_mut().push(bundle.chunk());
        let value = run();
        self.chain.borrow_mut().pop();
        let explain = |failure: Box<Failure>| match failure.cause {
            Some(fault) => fault,
            None => sandbox.explain_nil(bundle.diagnose(*failure)),
        };
        match value.map_err(explain)? {
            Value::Nil if bundle.is_library() => Ok((Value::Table(globals.clone()), globals)),
            value => Ok((value, globals)),
        }
    }

    fn environment(&self, bundle: &Bundle) -> Result<Table, Box<Failure>> {
        let Runtime { vm, sandbox, .. } = &*self.runtime;
        let imports = Imports::new(bundle.clone(), self.own_libs.borrow().owner);
        let require = move |loader: &Self, name: Value| loader.require(&imports, &name);
        let require = self.runtime.function(&self.me, require)?;
        let environment = sandbox.environment(&vm.lua, require, bundle.is_library())?;
        if bundle.path.starts_with("tests/") {
            environment.raw_set("test", sandbox.test_kit(&vm.lua)?.raw_get::<Value>("test")?)?;
        }
        Ok(environment)
    }
}

/// What is compiled for the file that Luau knows as `name`.
pub fn chunk_of(name: String, text: &str) -> Chunk {
    // A shebang becomes a comment, so that the lines keep their numbers.
    let text = if text.starts_with("#!") { format!("-- {text}") } else { text.to_owned() };
    Chunk { file: Some(name), text }
}
