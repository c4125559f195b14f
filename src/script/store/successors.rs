//! Moving objects from some versions of their files to others, with what play has done to them.
//! Files must be as they loaded throughout.

use super::changes::{Change, Changes};
use super::chunks::Chunks;
use super::definitions::{Definitions, Finder, LibCopy, local_steps, upvalues};
use super::walk::{Walk, replace_held};
use crate::data::{Chunk, Code};
use crate::script::vm::{Item, Kind, Object, Paused, Vm};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// A file's list that is longer than this is merged place by place.
const LONGEST_SEARCHED: usize = 1000;

/// Where the objects of one version are to go.
pub struct Target {
    pub version: u64,
    /// The texts of that version, by Luau's names for them.
    pub texts: HashMap<String, Chunk>,
}

pub struct Successors<'p> {
    vm: &'p Vm,
    paused: &'p Paused<'p>,
    definitions: &'p Definitions,
    chunks: &'p Chunks,
    finder: Finder<'p>,
    /// By the versions that they replace.
    targets: &'p HashMap<u64, Target>,
    /// By address. `None` for an object that stays.
    found: FxHashMap<usize, Option<Object<'p>>>,
    /// By the address of the old prototype.
    code: FxHashMap<usize, Option<Arc<Code>>>,
    /// The functions and classes that have no successor.
    pub gone: BTreeSet<String>,
}

impl<'p> Successors<'p> {
    pub fn new(
        (vm, paused): (&'p Vm, &'p Paused),
        (definitions, chunks): (&'p Definitions, &'p Chunks),
        targets: &'p HashMap<u64, Target>,
    ) -> Self {
        let (finder, (found, code, gone)) = (definitions.finder(paused), Default::default());
        Self { vm, paused, definitions, chunks, finder, targets, found, code, gone }
    }

    /// Has the objects of one copy of a lib be succeeded by those of the other.
    pub fn move_lib(&mut self, copies: &[LibCopy; 2]) {
        let pairs = self.finder.counterparts(copies);
        self.found.extend(pairs.into_iter().map(|(address, to)| (address, Some(to))));
    }

    pub fn of(&mut self, old: Object<'p>) -> Option<Object<'p>> {
        if let Some(&known) = self.found.get(&old.address()) {
            return known;
        }
        let new = match self.definitions.version(old) {
            Some(_) => self.of_named(old),
            None if old.kind() == Kind::Function => self.of_closure(old),
            None => return None,
        };
        self.found.insert(old.address(), new);
        new
    }

    fn of_named(&mut self, old: Object<'p>) -> Option<Object<'p>> {
        let name = self.definitions.name(old)?;
        let version = self.targets.get(&name.version)?.version;
        self.finder.find(version, &name.path).object().filter(|new| new.kind() == old.kind())
    }

    /// The same function in the new text, with the upvalues of the old one.
    fn of_closure(&mut self, old: Object<'p>) -> Option<Object<'p>> {
        let (code, globals) = (old.prototype()?, old.get(Item::FIRST));
        let version = self.definitions.version(globals.object()?)?;
        let target = self.targets.get(&version)?;
        let written = self.chunks.code_of(self.vm, code)?;
        let file = written.chunk.file.as_ref()?;
        let counterpart = self
            .code
            .entry(code.address())
            .or_insert_with(|| self.chunks.counterpart(self.vm, code, target.texts.get(file)?));
        let new = (counterpart.as_ref())
            .and_then(|code| self.chunks.instantiate(self.vm, self.paused, code).ok())
            .filter(|&new| self.give_upvalues([old, new], [version, target.version]).is_some());
        let Some(new) = new else {
            self.gone.insert(format!("the function at {file}:{}", written.line));
            return None;
        };
        new.set(Item::FIRST, globals);
        new.set_serial(old.serial());
        self.found.insert(new.address(), None);
        Some(new)
    }

    /// A file-level local comes from the new file. Fails if the new code needs any other that the old
    /// did not have.
    fn give_upvalues(&mut self, [old, new]: [Object<'p>; 2], versions: [u64; 2]) -> Option<()> {
        let had: HashMap<String, Item> = upvalues(old).collect();
        for (name, _) in upvalues(new).collect::<Vec<_>>() {
            let [before, after] = versions.map(|version| {
                let [value, variable] =
                    local_steps(&name).map(|step| self.finder.find(version, &[step]));
                if variable == Item::Nil { value } else { variable }
            });
            let held = had.get(&name).copied().filter(|&held| held != before || after == Item::Nil);
            let held = held.or(Some(after).filter(|&after| after != Item::Nil))?;
            new.set(self.paused.string(name.as_bytes()), held);
        }
        Some(())
    }

    /// For each change whose object has a successor, adds the same change to that successor. If two
    /// lead to one object the later wins, since it is the one that play has been using.
    pub fn carry(&mut self, changes: &mut Changes) {
        let (mut later, mut new) = (FxHashSet::default(), Vec::new());
        for change in changes.iter().rev() {
            let [old, played] = change.objects(self.paused);
            later.insert(old.address());
            let Some(object) = self.of(old) else { continue };
            if later.insert(object.address()) && !object.is_frozen() {
                let twin = self.merge(old, played, object);
                new.push(Change::new(self.paused, self.definitions.name(object), [object, twin]));
            }
        }
        let address = |change: &Change| change.objects(self.paused)[0].address();
        let replaced: FxHashSet<usize> = new.iter().map(|change| address(change)).collect();
        changes.retain(|change| !replaced.contains(&address(change)));
        changes.extend(new.into_iter().rev());
    }

    /// `new`, with what play has made of `old`, except where the file has changed that too.
    fn merge(&mut self, old: Object<'p>, played: Object<'p>, new: Object<'p>) -> Object<'p> {
        let merged = new.shallow_copy();
        let lists = [old, played, new].map(list_of);
        // If both play and the save have resized the list, its items are matched by value.
        let both_resized = lists[0].len() <= LONGEST_SEARCHED
            && lists[1..].iter().all(|list| list.len() != lists[0].len());
        let longest = lists.iter().map(Vec::len).max().filter(|_| both_resized).unwrap_or(0);
        if both_resized {
            (1..=longest).for_each(|at| merged.set(index(at), Item::Nil));
            (1..).zip(self.merge_lists(lists)).for_each(|(at, item)| merged.set(index(at), item));
        }
        let is_listed = |key| matches!(key, Item::Number(at) if index(at as usize) == key && (1..=longest).contains(&(at as usize)));
        for (key, _) in played.entries().chain(old.entries()).filter(|entry| !is_listed(entry.0)) {
            let (before, now) = (old.get(key), played.get(key));
            let new_key = key.object().and_then(|key| self.of(key)).map_or(key, Item::Object);
            if !is_same(before, now) && self.is_alike(before, new.get(new_key), &mut Vec::new()) {
                merged.set(new_key, now);
            }
        }
        if played.metatable() != old.metatable() {
            merged.set_metatable(played.metatable());
        }
        merged.set_frozen(played.is_frozen());
        merged
    }

    /// The new list without the items that play has taken out, and then those that play has added.
    fn merge_lists(&mut self, [old, mut added, mut new]: [Vec<Item<'p>>; 3]) -> Vec<Item<'p>> {
        let take = |list: &mut Vec<Item<'p>>, item| {
            list.iter().position(|&own| is_same(own, item)).map(|place| list.remove(place))
        };
        for item in old {
            if take(&mut added, item).is_none() {
                take(&mut new, item.object().and_then(|o| self.of(o)).map_or(item, Item::Object));
            }
        }
        [new, added].concat()
    }

    /// Whether two versions of a file put the same thing somewhere. `open` has the tables that are
    /// being compared.
    fn is_alike(&mut self, old: Item<'p>, new: Item<'p>, open: &mut Vec<usize>) -> bool {
        /// Tables past this many are taken to be alike.
        const MOST: usize = 64;
        let (Some(old), Some(new)) = (old.object(), new.object()) else { return is_same(old, new) };
        if old == new
            || old.kind() != Kind::Table
            || open.len() == MOST
            || open.contains(&old.address())
        {
            return old.kind() == new.kind();
        }
        open.push(old.address());
        let (ours, theirs) = (old.sorted(), new.sorted());
        let mut pairs = ours.iter().zip(&theirs);
        ours.len() == theirs.len()
            && pairs.all(|(a, b)| self.is_alike(a.0, b.0, open) && self.is_alike(a.1, b.1, open))
    }

    /// Replaces what has a successor in all that `roots` reach. It calls `on_change` before each write.
    pub fn replace_in(&mut self, roots: Vec<Object<'p>>, on_change: impl Fn(Object)) -> Walk<'p> {
        Walk::new(roots, |object| {
            if self.definitions.is_named(object) {
                let name =
                    self.definitions.name(object).filter(|_| self.definitions.is_code(object));
                let outdated = name.filter(|name| self.targets.contains_key(&name.version));
                self.gone.extend(outdated.map(|name| name.to_string()));
                return false;
            }
            replace_held(object, |held| self.of(held), || on_change(object));
            true
        })
    }
}

/// As `==`, but a NaN is itself.
fn is_same(a: Item, b: Item) -> bool {
    match (a, b) {
        (Item::Number(a), Item::Number(b)) => a.to_bits() == b.to_bits(),
        _ => a.order(b).is_eq(),
    }
}

fn index<'p>(place: usize) -> Item<'p> {
    Item::Number(place as f64)
}

/// The values at 1, 2, 3 and so on of a table.
fn list_of(table: Object<'_>) -> Vec<Item<'_>> {
    let items = (1..).map(|place| table.get(index(place)));
    items.take_while(|item| *item != Item::Nil && table.kind() == Kind::Table).collect()
}
