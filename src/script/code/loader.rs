//! Compiling and running files, and `require`.

use super::{Bundle, Module, locals};
use crate::limits;
use crate::message::Fault;
use crate::script::Host;
use crate::script::api::{function, refuse};
use crate::script::caller::Rights;
use crate::script::vm::{Arg, Failure};
use crate::source::Sources;
use crate::text::did_you_mean;
use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// The steps that the top level of a file may take.
pub const LOAD_BUDGET: i64 = 20_000_000;
/// Files that require one another, each inside the last.
const LONGEST_CHAIN: usize = 32;
/// Chunks that a Lua state may compile, beyond one for each file, before it is replaced.
const SPARE_CHUNKS: usize = 128;

/// Loaded files, by fingerprint. It is only a cache: a file cannot see the world as it loads, so
/// the same bundle always gives the same module.
#[derive(Default)]
pub struct Loader {
    modules: RefCell<HashMap<u64, Rc<Module>>>,
    /// The files now being run, outermost first.
    chain: RefCell<Vec<String>>,
    /// How many chunks this Lua state has compiled.
    compiled: Cell<usize>,
}

impl Loader {
    /// Forgets the modules that nothing uses and that `sources` would not give again.
    pub fn prune(&self, sources: &Sources) {
        self.modules.borrow_mut().retain(|_, module| {
            let unchanged =
                module.bundle.files.iter().all(|old| sources.get(&old.path) == Some(old));
            unchanged || Rc::strong_count(module) > 1
        });
    }

    pub fn forget(&self, bundle: &Bundle) {
        self.modules.borrow_mut().remove(&bundle.fingerprint);
    }
}

impl Host {
    pub(in crate::script) fn load(&self, bundle: &Bundle) -> Result<Rc<Module>, Fault> {
        if let Some(module) = self.loader.modules.borrow().get(&bundle.fingerprint) {
            return Ok(module.clone());
        }
        self.loader.chain.borrow_mut().push(bundle.chunk());
        let value = self.run_file(bundle);
        self.loader.chain.borrow_mut().pop();

        let value = value?;
        let locals = locals::digest(&self.vm, bundle, &value);
        let module = Rc::new(Module::new(&self.vm.lua, bundle.clone(), value, locals)?);
        self.loader.modules.borrow_mut().insert(bundle.fingerprint, module.clone());
        Ok(module)
    }

    /// Loads the file at `path` as it now is, without putting it to use.
    pub(in crate::script) fn load_path(&self, path: &str) -> Result<Rc<Module>, Fault> {
        self.load(&Bundle::gather(&self.sources(), path, 0))
    }

    /// Whether it is time to move the game to a new host. Luau frees the native code of old
    /// versions only with the whole state, so without that each save would cost memory for good.
    pub fn is_worn(&self) -> bool {
        self.loader.compiled.get() > self.sources().iter().count() + SPARE_CHUNKS
    }

    /// Takes over what `old`, which held the same game, kept outside its snapshots.
    pub fn succeed(&self, old: &Self) {
        old.journal.take_notes().into_iter().for_each(|note| self.journal.note(note));
        self.journal.hit_limit.set(old.journal.hit_limit.get());
        self.profiling.set(old.profiling.get());
        self.stage.borrow_mut().scene_changed = old.scene_changed();
        for script in self.library.scripts() {
            let faults = old.library.get(&script.path).map(|old| old.draw_faults.take());
            script.draw_faults.replace(faults.unwrap_or_default());
        }
    }

    /// The loaded files that have changed a file-level local since, and so cannot be rewound.
    pub fn stateful_scripts(&self) -> Vec<String> {
        let modules = self.loader.modules.borrow();
        let changed = modules.values().filter(|module| {
            module.locals != locals::digest(&self.vm, &module.bundle, &module.value)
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

    pub(in crate::script) fn compile(
        &self,
        name: &str,
        text: &str,
        environment: &Table,
    ) -> Result<Function, Box<Failure>> {
        self.loader.compiled.update(|count| count + 1);
        let chunk = self.vm.lua.load(text).set_name(name).set_mode(ChunkMode::Text);
        Ok(chunk.set_environment(environment.clone()).into_function()?)
    }

    fn run_chunk(&self, chunk: Function, environment: &Table) -> Result<Value, Box<Failure>> {
        let lua = &self.vm.lua;
        let args = [lua.create_registry_value(chunk)?, lua.create_registry_value(environment)?];
        let run_file = self.sandbox().helper("run_file")?;
        let _caller = self.caller.visit(Rights::Load);
        let value = self.vm.evaluate(&run_file, &args.each_ref().map(Arg::Kept), LOAD_BUDGET);
        args.into_iter().try_for_each(|key| lua.remove_registry_value(key))?;
        self.sandbox().seal(environment)?;
        value
    }

    fn environment(&self, bundle: &Bundle) -> Result<Table, Box<Failure>> {
        let importer = bundle.clone();
        let require = function(self, move |host, name: Value| host.require(&importer, &name))?;
        let environment = self.sandbox().environment(self, require)?;
        if bundle.path.starts_with("tests/") {
            environment.raw_set("test", self.test_kit()?.raw_get::<Value>("test")?)?;
        }
        Ok(environment)
    }

    pub(in crate::script) fn require(
        &self,
        importer: &Bundle,
        name: &Value,
    ) -> mlua::Result<Value> {
        let Some(name) = name.as_string().map(|name| name.to_string_lossy()) else {
            return refuse(r#"require needs a name, such as "lib/car""#);
        };
        let Some(bundle) = importer.import(&name) else {
            return refuse(self.why_not_found(importer, &name));
        };
        {
            let chain = self.loader.chain.borrow();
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
