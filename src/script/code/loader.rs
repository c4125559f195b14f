//! Compiling and running files, and `require`.

use super::bundle::Bundle;
use super::locals;
use super::module::Module;
use crate::limits;
use crate::message::Fault;
use crate::script::runtime::{Rights, Runtime};
use crate::script::values::refuse;
use crate::script::vm::{Arg, Failure};
use crate::source::Sources;
use crate::text::did_you_mean;
use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

/// The steps that the top level of a file may take.
pub const LOAD_BUDGET: i64 = 20_000_000;
/// Files that require one another, each inside the last.
const LONGEST_CHAIN: usize = 32;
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
    chain: RefCell<Vec<String>>,
    /// How many chunks this Lua state has compiled.
    compiled: Cell<usize>,
    me: Weak<Self>,
}

impl Loader {
    pub fn new(runtime: Rc<Runtime>, sources: Sources) -> Rc<Self> {
        let (sources, (modules, chain, compiled)) = (sources.into(), Default::default());
        Rc::new_cyclic(|me| Self { runtime, sources, modules, chain, compiled, me: me.clone() })
    }

    pub fn sources(&self) -> Sources {
        self.sources.borrow().clone()
    }

    /// Forgets the modules that nothing uses and that the present files would not give again.
    pub fn prune(&self) {
        let sources = self.sources();
        self.modules.borrow_mut().retain(|_, module| {
            let unchanged =
                module.bundle.files.iter().all(|old| sources.get(&old.path) == Some(old));
            unchanged || Rc::strong_count(module) > 1
        });
    }

    pub fn forget(&self, bundle: &Bundle) {
        self.modules.borrow_mut().remove(&bundle.fingerprint);
    }

    pub fn load(&self, bundle: &Bundle) -> Result<Rc<Module>, Fault> {
        if let Some(module) = self.modules.borrow().get(&bundle.fingerprint) {
            return Ok(module.clone());
        }
        self.chain.borrow_mut().push(bundle.chunk());
        let value = self.run_file(bundle);
        self.chain.borrow_mut().pop();

        let value = value?;
        let locals = locals::digest(&self.runtime.vm, bundle, &value);
        let module = Rc::new(Module::new(&self.runtime.vm.lua, bundle.clone(), value, locals)?);
        self.modules.borrow_mut().insert(bundle.fingerprint, module.clone());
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

    fn run_file(&self, bundle: &Bundle) -> Result<Value, Fault> {
        let text = match bundle.source().map(|source| source.text()) {
            Some(Ok(text)) if text.len() <= limits::SCRIPT_BYTES => text,
            Some(Ok(_)) => {
                let limit = limits::SCRIPT_BYTES >> 20;
                return Err(bundle.fault(1, format!("a script has a limit of {limit} MiB")));
            }
            Some(Err(why)) => return Err(bundle.fault(1, why.to_owned())),
            None => return Err(bundle.fault(1, "this file is gone".to_owned())),
        };
        // A shebang becomes a comment, so that the lines keep their numbers.
        let text = if text.starts_with("#!") { format!("-- {text}") } else { text.to_owned() };

        let environment = self.environment(bundle).map_err(|error| bundle.diagnose(*error))?;
        let chunk = self.compile(&format!("@{}", bundle.chunk()), &text, &environment);
        let chunk = chunk.map_err(|error| bundle.diagnose_syntax(*error))?;
        self.run_chunk(chunk, &environment).map_err(|error| bundle.diagnose(*error))
    }

    pub fn compile(
        &self,
        name: &str,
        text: &str,
        environment: &Table,
    ) -> Result<Function, Box<Failure>> {
        self.compiled.update(|count| count + 1);
        let chunk = self.runtime.vm.lua.load(text).set_name(name).set_mode(ChunkMode::Text);
        Ok(chunk.set_environment(environment.clone()).into_function()?)
    }

    fn run_chunk(&self, chunk: Function, environment: &Table) -> Result<Value, Box<Failure>> {
        let lua = &self.runtime.vm.lua;
        let args = [lua.create_registry_value(chunk)?, lua.create_registry_value(environment)?];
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

    pub fn require(&self, importer: &Bundle, name: &Value) -> mlua::Result<Value> {
        let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
            return refuse(r#"require needs a name, such as "lib/car""#);
        };
        let Some(bundle) = importer.import(&name) else {
            return refuse(self.why_not_found(importer, &name));
        };
        {
            let chain = self.chain.borrow();
            if let Some(start) = chain.iter().position(|chunk| *chunk == bundle.chunk()) {
                let cycle = chain[start..].join(" -> ");
                return refuse(format!(
                    "require goes round in a cycle: {cycle} -> {}",
                    chain[start]
                ));
            }
            if chain.len() >= LONGEST_CHAIN {
                return refuse(format!("require has a limit of {LONGEST_CHAIN} files in a chain"));
            }
        }
        Ok(self.load(&bundle).map_err(mlua::Error::external)?.value.clone())
    }

    fn why_not_found(&self, importer: &Bundle, name: &str) -> String {
        let sources = self.sources();
        let known: Vec<&str> =
            sources.iter().filter_map(|source| source.path.strip_suffix(".lua")).collect();
        let name = name.strip_suffix(".lua").unwrap_or(name);
        if name.contains("..") || name.starts_with(['/', '\\']) {
            format!("require cannot leave the script folders, as '{name}' would")
        } else if importer.path.strip_suffix(".lua") == Some(name) {
            format!("require goes round in a cycle: '{name}' is this file, and it replaces none")
        } else if known.contains(&name) {
            format!("write require(\"{name}\") out in full, so that saving it reloads this file")
        } else {
            let in_lib = format!("lib/{name}");
            let meant = if known.contains(&in_lib.as_str()) { &in_lib } else { name };
            format!("require found no file '{name}.lua'{}", did_you_mean(meant, known))
        }
    }
}
