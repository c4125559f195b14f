//! The functions and tables that files made as they loaded, each under a name.
//!
//! Loading the same text always makes the same things, so a snapshot need hold only the name. The
//! name is a path of keys, which mostly finds the thing's successor in the file's next version.

use crate::data::Definition;
use crate::script::vm::{TableView, Vm};
use mlua::{Table, Value};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

/// A file's things past this many have no name. Those with the shortest paths come first.
const MOST_THINGS: usize = 200_000;

#[derive(Default)]
pub struct Definitions {
    /// By the fingerprint of their version.
    files: RefCell<HashMap<u64, File>>,
    /// The version that made each thing, and its place there.
    by_address: RefCell<FxHashMap<usize, (u64, usize)>>,
}

/// What one version of a file can reach. Place 0 stands for the file itself.
struct File {
    path: String,
    /// By place. They are in Lua since mlua can hold only so many.
    values: Table,
    things: Vec<Thing>,
    /// Where each step from each place leads. A thing can be reached in several ways.
    steps: HashMap<(usize, String), usize>,
    /// Its frozen tables with weak keys or values.
    weak: Vec<Table>,
}

#[derive(Default)]
struct Thing {
    /// How it was first reached.
    parent: usize,
    step: String,
    /// A function, or a table that has functions or a metatable. Other tables are stored as data.
    is_code: bool,
    name: OnceCell<Arc<Definition>>,
}

impl Definitions {
    /// Names all that `roots` reach and that no other file has made. `chunk` is Luau's name for the
    /// file at `path`, which has just loaded.
    pub fn add(
        &self,
        vm: &Vm,
        (version, path, chunk): (u64, &str, &str),
        roots: Vec<(String, Value)>,
    ) -> mlua::Result<()> {
        let (values, things) = (vm.lua.create_table()?, vec![Thing::default()]);
        let file = File { path: path.into(), values, things, steps: HashMap::new(), weak: vec![] };
        let mut walk = Walk { vm, file, version, known: &mut self.by_address.borrow_mut() };
        let walked = walk.name_all(chunk, roots);
        self.files.borrow_mut().insert(version, walk.file);
        walked
    }

    /// Forgets the versions that are not `wanted`.
    pub fn retain(&self, wanted: impl Fn(u64) -> bool) {
        let mut files = self.files.borrow_mut();
        files.retain(|&version, _| version == Definition::BUILT_IN || wanted(version));
        self.by_address.borrow_mut().retain(|_, (version, _)| files.contains_key(version));
    }

    /// The name of `value`, if it is code that a file made.
    pub fn of_code(&self, value: &Value) -> Option<Arc<Definition>> {
        self.code_at(value.to_pointer().addr())
    }

    /// The same, for the value at `address`.
    pub fn code_at(&self, address: usize) -> Option<Arc<Definition>> {
        self.name(address, |thing| thing.is_code)
    }

    /// The name of the metatable `meta`, if a file made it and it makes no table weak.
    pub fn of_class(&self, meta: TableView) -> Option<Arc<Definition>> {
        self.name(meta.address(), |_| !meta.makes_weak())
    }

    /// The name of the metatable of `table`, if a file made that.
    pub fn of_metatable(&self, table: &Table) -> Option<Arc<Definition>> {
        self.name(table.metatable()?.to_pointer().addr(), |_| true)
    }

    /// What lies at `path` in `version`, which has been loaded.
    pub fn find(&self, version: u64, path: &[String]) -> Option<Value> {
        let files = self.files.borrow();
        let file = files.get(&version)?;
        let follow = |place, step: &String| file.steps.get(&(place, step.clone())).copied();
        file.values.raw_get(path.iter().try_fold(0, follow)?).ok()
    }

    /// A class library notes each subclass in a weak table of its parent's, which may be another
    /// file's. So those tables can be written to while any file loads.
    pub fn thaw_weak_tables(&self, thawed: bool) {
        let files = self.files.borrow();
        files.values().flat_map(|file| &file.weak).for_each(|table| table.set_readonly(!thawed));
    }

    fn name(&self, address: usize, wanted: impl Fn(&Thing) -> bool) -> Option<Arc<Definition>> {
        let (version, place) = *self.by_address.borrow().get(&address)?;
        let files = self.files.borrow();
        let file = files.get(&version)?;
        let thing = Some(&file.things[place]).filter(|thing| wanted(thing))?;
        let name = thing.name.get_or_init(|| {
            let parent = |thing: &&Thing| (thing.parent > 0).then(|| &file.things[thing.parent]);
            let line = std::iter::successors(Some(thing), parent);
            let mut path: Vec<String> = line.map(|thing| thing.step.clone()).collect();
            path.reverse();
            Arc::new(Definition { file: file.path.clone(), version, path })
        });
        Some(name.clone())
    }
}

/// Whether the collector may take entries out of `table`.
pub fn is_weak(table: &Table) -> bool {
    table.metatable().is_some_and(|meta| meta.raw_get("__mode").is_ok_and(|m: Value| !m.is_nil()))
}

/// Breadth first and in the order of the keys, so that names depend on the text alone.
struct Walk<'a> {
    vm: &'a Vm,
    file: File,
    version: u64,
    known: &'a mut FxHashMap<usize, (u64, usize)>,
}

impl Walk<'_> {
    fn name_all(&mut self, chunk: &str, roots: Vec<(String, Value)>) -> mlua::Result<()> {
        roots.into_iter().try_for_each(|(step, value)| self.reach(0, step, value))?;
        let mut place = 1;
        while place < self.file.things.len() {
            let value: Value = self.file.values.raw_get(place)?;
            if self.known.get(&value.to_pointer().addr()) == Some(&(self.version, place)) {
                self.file.things[place].is_code = match value {
                    Value::Table(table) => self.enter_table(place, table)?,
                    Value::Function(function) => self.enter_function(place, &function, chunk)?,
                    _ => false,
                };
            }
            place += 1;
        }
        Ok(())
    }

    /// Says whether it is code.
    fn enter_table(&mut self, place: usize, table: Table) -> mlua::Result<bool> {
        if is_weak(&table) {
            self.file.weak.extend(table.is_readonly().then_some(table));
            return Ok(true);
        }
        let (mut members, mut is_code) = (Vec::new(), table.has_metatable());
        table.for_each(|key: Value, value: Value| {
            if value.is_table() || value.is_function() {
                is_code |= value.is_function() || key.as_string().is_some_and(|k| k == "__index");
                members.extend(super::plain(&key));
            }
            Ok(())
        })?;
        members.sort_by(|a, b| a.order(b));
        for key in members {
            let value = table.raw_get(super::rebuild::plain(&self.vm.lua, &key)?)?;
            self.reach(place, key.as_step(), value)?;
        }
        if let Some(meta) = table.metatable() {
            self.reach(place, " (metatable)".to_owned(), Value::Table(meta))?;
        }
        Ok(is_code)
    }

    /// A local of the file's own goes by its name alone, whichever function uses it.
    fn enter_function(
        &mut self,
        place: usize,
        function: &mlua::Function,
        chunk: &str,
    ) -> mlua::Result<bool> {
        let source = function.info().source.unwrap_or_default();
        let Some(written_in) = source.strip_prefix('@') else { return Ok(true) };
        for (name, value) in self.vm.upvalues(function)? {
            if written_in == chunk {
                self.reach(0, format!("local {name}"), value.clone())?;
            }
            self.reach(place, format!(" (upvalue {name})"), value)?;
        }
        Ok(true)
    }

    fn reach(&mut self, parent: usize, step: String, value: Value) -> mlua::Result<()> {
        let (file, key) = (&mut self.file, (parent, step));
        let has_room = file.things.len() <= MOST_THINGS;
        if !(value.is_table() || value.is_function()) || !has_room || file.steps.contains_key(&key)
        {
            return Ok(());
        }
        let next = file.things.len();
        let made = *self.known.entry(value.to_pointer().addr()).or_insert((self.version, next));
        // Another file's thing gets a place too, so that a class can be moved into a lib.
        let place = if made.0 == self.version { made.1 } else { next };
        if place == next {
            file.things.push(Thing { parent, step: key.1.clone(), ..Thing::default() });
            file.values.raw_set(place, value)?;
        }
        file.steps.insert(key, place);
        Ok(())
    }
}
