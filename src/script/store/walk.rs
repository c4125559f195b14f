//! Going through all that some objects reach.

use super::convert::plain_value;
use crate::script::vm::{Item, Kind, Object};
use rustc_hash::{FxHashMap, FxHashSet};

/// The objects that have been met, breadth first.
#[derive(Default)]
pub struct Walk<'p> {
    /// Each with the place of the one that held it, unless it is a root.
    met: Vec<(Object<'p>, Option<usize>)>,
    addresses: FxHashSet<usize>,
    /// The places of those that were looked into.
    entered: Vec<usize>,
}

impl<'p> Walk<'p> {
    /// Meets all that `roots` reach through the objects that it may `enter`.
    pub fn new(
        roots: impl IntoIterator<Item = Object<'p>>,
        mut enter: impl FnMut(Object<'p>) -> bool,
    ) -> Self {
        let mut walk = Self::default();
        roots.into_iter().for_each(|root| walk.meet(root, None));
        let mut place = 0;
        while let Some(&(object, _)) = walk.met.get(place) {
            if enter(object) {
                walk.entered.push(place);
                for_each_held(object, |held| walk.meet(held, Some(place)));
            }
            place += 1;
        }
        walk
    }

    fn meet(&mut self, object: Object<'p>, holder: Option<usize>) {
        if self.addresses.insert(object.address()) {
            self.met.push((object, holder));
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = Object<'p>> {
        self.met.iter().map(|&(object, _)| object)
    }

    /// Those that were looked into, each with its place.
    pub fn entered(&self) -> impl Iterator<Item = (usize, Object<'p>)> {
        self.entered.iter().map(|&place| (place, self.met[place].0))
    }

    pub fn has_met(&self, object: Object) -> bool {
        self.addresses.contains(&object.address())
    }

    /// The way to the object at `place`: its root first, and itself last.
    pub fn way_to(&self, place: usize) -> Vec<Object<'p>> {
        let line = std::iter::successors(Some(place), |&place| self.met[place].1);
        let mut way: Vec<_> = line.map(|place| self.met[place].0).collect();
        way.reverse();
        way
    }

    /// The keys that lead from its root to the object at `place`, such as `.list[2]`.
    pub fn path_to(&self, place: usize) -> String {
        self.way_to(place).windows(2).map(|pair| step_between(pair[0], pair[1].into())).collect()
    }
}

fn for_each_held<'p>(object: Object<'p>, mut visit: impl FnMut(Object<'p>)) {
    for (key, value) in object.entries() {
        [key, value].into_iter().filter_map(Item::object).for_each(&mut visit);
    }
    object.metatable().map(visit);
}

/// How `holder` leads to `held`.
pub fn step_between<'p>(holder: Object<'p>, held: Item<'p>) -> String {
    let keys = holder.entries().filter(|(_, value)| *value == held).map(|(key, _)| key);
    match (holder.kind(), keys.min_by(|a, b| a.order(*b)).and_then(plain_value)) {
        (Kind::Table, Some(key)) => key.as_step(),
        (Kind::Function, Some(name)) => format!(" (upvalue {name})"),
        _ if holder.metatable().map(Item::Object) == Some(held) => " (metatable)".to_owned(),
        _ => String::new(),
    }
}

/// Copies `roots`, and all that they reach but what is to `stay` the same object. The copies are in
/// the order of their originals. Gives those of the roots.
pub fn copy_all<'p>(roots: &[Object<'p>], stay: impl Fn(Object<'p>) -> bool) -> Vec<Object<'p>> {
    let is_root = FxHashSet::from_iter(roots.iter().map(|root| root.address()));
    let is_copied = |object: Object<'p>| is_root.contains(&object.address()) || !stay(object);
    let walk = Walk::new(roots.iter().copied(), is_copied);
    let mut originals: Vec<_> = walk.objects().filter(|&object| is_copied(object)).collect();
    originals.sort_by_key(|object| object.serial());
    let all: Vec<_> = originals.iter().map(|original| original.shallow_copy()).collect();
    let copies: FxHashMap<_, _> = originals.iter().map(|o| o.address()).zip(all.clone()).collect();
    for (original, &copy) in originals.into_iter().zip(&all) {
        replace_held(copy, |held| copies.get(&held.address()).copied(), || {});
        copy.set_frozen(original.is_frozen());
    }
    roots.iter().map(|root| copies[&root.address()]).collect()
}

/// Puts in `object`, for each that it holds, any `replacement` for that. It first calls `on_change`.
pub fn replace_held<'p>(
    object: Object<'p>,
    mut replacement: impl FnMut(Object<'p>) -> Option<Object<'p>>,
    on_change: impl FnOnce(),
) {
    let mut replaced =
        |item: Item<'p>| item.object().and_then(&mut replacement).map_or(item, Item::Object);
    let entries = object.entries().map(|old| (old, (replaced(old.0), replaced(old.1))));
    let changed: Vec<_> =
        entries.filter(|(old, new)| is_other(old.0, new.0) || is_other(old.1, new.1)).collect();
    let metatable = object.metatable().and_then(|meta| replaced(meta.into()).object());
    if changed.is_empty() && metatable == object.metatable() {
        return;
    }
    on_change();
    for ((old_key, _), (key, value)) in changed {
        if old_key != key {
            object.set(old_key, Item::Nil);
        }
        object.set(key, value);
    }
    object.set_metatable(metatable);
}

fn is_other(old: Item, new: Item) -> bool {
    old.object().map(Object::address) != new.object().map(Object::address)
}
