//! The objects that files made as they loaded, each under a name.
//!
//! Loading the same text always makes the same things, so a snapshot need hold only the name. The
//! name is a path of keys, which mostly finds the thing's successor in the file's next version.

use super::chunks::Chunks;
use super::convert::plain_value;
use crate::data::Definition;
use crate::script::vm::{Item, Kind, Mark, Object, Paused, Pinned, Writer};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

#[derive(Default)]
pub struct Definitions {
    /// By the fingerprint of their version.
    files: RefCell<HashMap<u64, File>>,
    /// The version that made each thing, and its place there.
    by_address: RefCell<FxHashMap<usize, (u64, u32)>>,
}

/// What one version of a file has made. Its roots keep all the rest alive.
struct File {
    path: String,
    /// Its result, its globals and its file-level locals, by the first steps of paths.
    roots: HashMap<String, Pinned>,
    things: Vec<Thing>,
}

struct Thing {
    /// How it was first reached.
    parent: Option<u32>,
    step: Step,
    name: OnceCell<Arc<Definition>>,
}

/// A data file may have very many rows, whose steps are seldom wanted as text.
enum Step {
    Index(u32),
    Text(Box<str>),
}

impl Step {
    fn text(&self) -> String {
        match self {
            Self::Index(index) => format!("[{index}]"),
            Self::Text(text) => text.to_string(),
        }
    }
}

impl From<String> for Step {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

/// The first step to a file-level local's value, and to the upvalue that holds it if it is assigned to.
pub(super) fn local_steps(name: &str) -> [String; 2] {
    [format!("local {name}"), format!("variable {name}")]
}

/// The objects that `object` holds, in the order of its keys, each with the step to it.
fn members(object: Object<'_>) -> Vec<(Step, Object<'_>)> {
    let mut members = Vec::new();
    if object.prototype().is_some_and(Chunks::is_script) {
        for (name, held) in upvalues(object) {
            members.extend(
                held.content().object().map(|to| (format!(" (upvalue {name})").into(), to)),
            );
            let variable = held.object().filter(|held| held.kind() == Kind::Upvalue);
            members.extend(variable.map(|to| (format!(" (variable {name})").into(), to)));
        }
    } else if object.kind() == Kind::Table {
        let holds =
            |(key, value): &(Item, Item)| key.object().is_some() || value.object().is_some();
        let mut entries: Vec<_> = object.entries().filter(holds).collect();
        entries.sort_unstable_by(|a, b| a.0.order(b.0));
        let mut objects_as_keys = 0;
        for (key, value) in entries {
            let step = match key {
                Item::Number(index) if f64::from(index as u32) == index => {
                    Step::Index(index as u32)
                }
                Item::Object(key) => {
                    objects_as_keys += 1;
                    members.push((format!(" (key {objects_as_keys})").into(), key));
                    format!(" (value {objects_as_keys})").into()
                }
                _ => plain_value(key).map(|key| key.as_step()).unwrap_or_default().into(),
            };
            members.extend(value.object().map(|value| (step, value)));
        }
        members.extend(object.metatable().map(|meta| (" (metatable)".to_owned().into(), meta)));
    }
    members
}

pub(super) fn upvalues(function: Object<'_>) -> impl Iterator<Item = (String, Item<'_>)> {
    let name = |key: Item| String::from_utf8_lossy(key.bytes().unwrap_or_default()).into_owned();
    function.outside_array().map(move |(key, held)| (name(key), held))
}

impl Definitions {
    /// Where the serials of a version's objects start, so that their order owes nothing to when it was
    /// loaded. They are above those of play.
    pub fn first_serial(version: u64) -> u64 {
        (version | 1 << 63) & !u64::from(u32::MAX)
    }

    /// Names all that `roots` reach and that no other file has made. `chunk` is Luau's name for the
    /// file at `path`, which has just loaded. Gives the name of any coroutine among them.
    pub fn add<'p>(
        &self,
        paused: &'p Paused,
        (version, path, chunk): (u64, &str, &str),
        roots: Vec<(String, Item<'p>)>,
    ) -> Option<Arc<Definition>> {
        let file = File { path: path.into(), roots: HashMap::new(), things: Vec::new() };
        let known = &mut self.by_address.borrow_mut();
        let mut naming = Naming { paused, file, version, known, objects: Vec::new() };
        roots.into_iter().for_each(|(step, item)| naming.add_root(step, item));
        naming.name_all(chunk);
        let coroutine = naming.objects.iter().position(|object| object.kind() == Kind::Coroutine);
        let name = coroutine.map(|place| naming.file.name(version, place as u32));
        self.files.borrow_mut().insert(version, naming.file);
        name
    }

    /// Forgets the versions that are not `wanted`.
    pub fn retain(&self, wanted: impl Fn(u64) -> bool) {
        let mut files = self.files.borrow_mut();
        let count = files.len();
        files.retain(|&version, _| version == Definition::BUILT_IN || wanted(version));
        if files.len() < count {
            self.by_address.borrow_mut().retain(|_, (version, _)| files.contains_key(version));
        }
    }

    #[inline]
    pub fn version(&self, object: Object) -> Option<u64> {
        self.by_address.borrow().get(&object.address()).map(|&(version, _)| version)
    }

    #[inline]
    pub fn is_named(&self, object: Object) -> bool {
        self.version(object).is_some()
    }

    pub fn name(&self, object: Object) -> Option<Arc<Definition>> {
        let (version, place) = *self.by_address.borrow().get(&object.address())?;
        Some(self.files.borrow().get(&version)?.name(version, place))
    }

    /// Whether it is a function or a class of some file's, whose name says more than its contents.
    pub fn is_code(&self, object: Object) -> bool {
        let is_method = |(key, value): (Item, Item)| {
            key.bytes() == Some(b"__index")
                || value.object().is_some_and(|v| v.kind() == Kind::Function)
        };
        self.is_named(object) && (object.kind() != Kind::Table || object.entries().any(is_method))
    }

    /// Files must be as they loaded for as long as it is used.
    pub fn finder<'p>(&'p self, paused: &'p Paused) -> Finder<'p> {
        Finder { definitions: self, paused, members: FxHashMap::default() }
    }
}

impl File {
    fn name(&self, version: u64, place: u32) -> Arc<Definition> {
        let thing = |place: u32| &self.things[place as usize];
        let name = thing(place).name.get_or_init(|| {
            let line = std::iter::successors(Some(place), |&place| thing(place).parent);
            let mut path: Vec<String> = line.map(|place| thing(place).step.text()).collect();
            path.reverse();
            Arc::new(Definition { file: self.path.clone(), version, path })
        });
        name.clone()
    }
}

/// Where one copy of a lib's objects is: in a version, under names that start with `prefix`.
pub struct LibCopy {
    pub version: u64,
    pub prefix: String,
}

/// Finds the objects of files by their paths.
pub struct Finder<'p> {
    definitions: &'p Definitions,
    paused: &'p Paused<'p>,
    /// A cache of the members of each object that a path has led through, by its address.
    members: FxHashMap<usize, HashMap<String, Object<'p>>>,
}

impl<'p> Finder<'p> {
    /// What lies at `path` in `version`, if that has been loaded.
    pub fn find(&mut self, version: u64, path: &[String]) -> Item<'p> {
        let mut follow = || {
            let (first, steps) = path.split_first()?;
            let root =
                self.paused.get(self.definitions.files.borrow().get(&version)?.roots.get(first)?);
            steps.iter().try_fold(root, |holder, step| {
                let holder = holder.object()?;
                let by_text =
                    || members(holder).into_iter().rev().map(|(step, to)| (step.text(), to));
                let members =
                    self.members.entry(holder.address()).or_insert_with(|| by_text().collect());
                members.get(step).copied().map(Item::Object)
            })
        };
        follow().unwrap_or(Item::Nil)
    }

    /// By address: each object of one copy of a lib, and the one at its place in the other.
    pub fn counterparts(&mut self, copies: &[LibCopy; 2]) -> FxHashMap<usize, Object<'p>> {
        let mut root = |name: &str| {
            let find = |it: &LibCopy| self.find(it.version, &[it.prefix.clone() + name]).object();
            let [from, to] = copies.each_ref().map(find);
            from.zip(to)
        };
        let mut waiting = VecDeque::from_iter(root("module").into_iter().chain(root("globals")));
        let mut found = FxHashMap::default();
        while let Some((from, to)) = waiting.pop_front() {
            let is_its = self.definitions.version(from) == Some(copies[0].version);
            if is_its && from.kind() == to.kind() && !found.contains_key(&from.address()) {
                found.insert(from.address(), to);
                let theirs: HashMap<_, _> =
                    members(to).into_iter().map(|(step, held)| (step.text(), held)).collect();
                let paired = |(step, held): (Step, _)| Some((held, *theirs.get(&step.text())?));
                waiting.extend(members(from).into_iter().filter_map(paired));
            }
        }
        found
    }
}

/// Names a file's objects, breadth first and in key order, so that names depend on the text alone.
struct Naming<'a, 'p> {
    paused: &'p Paused<'p>,
    file: File,
    version: u64,
    known: &'a mut FxHashMap<usize, (u64, u32)>,
    /// By place.
    objects: Vec<Object<'p>>,
}

impl<'p> Naming<'_, 'p> {
    fn name_all(&mut self, chunk: &str) {
        let mut place = 0;
        while let Some(&object) = self.objects.get(place) {
            // A local of the file's own goes by its name alone, whichever function uses it.
            if object
                .prototype()
                .is_some_and(|code| code.source().get(1..) == Some(chunk.as_bytes()))
            {
                for (name, held) in upvalues(object) {
                    let [local, variable] = local_steps(&name);
                    if !self.file.roots.contains_key(&local) {
                        self.add_root(local, held.content());
                        if held.object().is_some_and(|held| held.kind() == Kind::Upvalue) {
                            self.add_root(variable, held);
                        }
                    }
                }
            }
            for (step, member) in members(object) {
                self.reach(Some(place as u32), step, member);
            }
            place += 1;
        }
    }

    fn add_root(&mut self, step: String, item: Item<'p>) {
        self.file.roots.insert(step.clone(), self.paused.pin(item));
        if let Some(object) = item.object() {
            self.reach(None, step.into(), object);
        }
    }

    fn reach(&mut self, parent: Option<u32>, step: Step, object: Object<'p>) {
        if let Entry::Vacant(entry) = self.known.entry(object.address()) {
            entry.insert((self.version, self.objects.len() as u32));
            self.file.things.push(Thing { parent, step, name: OnceCell::new() });
            // Luau's own built-ins were made before the host set the first serial.
            if self.version == Definition::BUILT_IN {
                object.set_serial(
                    Definitions::first_serial(self.version) + self.objects.len() as u64,
                );
            }
            self.objects.push(object);
            object.set_maker(Writer::Play);
            object.mark(Mark::AsLoaded);
        }
    }
}
