//! All the objects that are stored at one moment.

use super::{Kind, Object, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

const PAGE: usize = 32;
type Page = [Option<Arc<Object>>; PAGE];

/// Objects by index, here called a *place*. Pages are copied on write, so a clone is cheap.
///
/// A *compact* heap has only what its roots reach, in an order that depends on nothing but the data.
/// *Plain data* is a compact heap of tables alone, with its one root at place 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heap {
    pages: Vec<Arc<Page>>,
}

impl FromIterator<Object> for Heap {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let mut heap = Self::default();
        (0..).zip(objects).for_each(|(place, object)| heap.set(place, Some(object)));
        heap
    }
}

impl Heap {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// A place beyond all that are in use.
    pub fn end(&self) -> u32 {
        (self.pages.len() * PAGE) as u32
    }

    #[inline]
    pub fn get(&self, place: u32) -> Option<&Object> {
        self.pages.get(place as usize / PAGE)?[place as usize % PAGE].as_deref()
    }

    pub fn set(&mut self, place: u32, object: Option<Object>) {
        let page = place as usize / PAGE;
        if page >= self.pages.len() {
            self.pages.resize_with(page + 1, Arc::default);
        }
        Arc::make_mut(&mut self.pages[page])[place as usize % PAGE] = object.map(Arc::new);
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.pages.iter().flat_map(|page| page.iter().filter_map(Option::as_deref))
    }

    /// The places at which the two do not share an object. It skips what they have in common.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> + 'a {
        let page = |heap: &Self, page: usize| heap.pages.get(page).map(Arc::as_ptr);
        let object = |heap: &Self, place: u32| heap.get(place).map(std::ptr::from_ref);
        let pages = 0..self.pages.len().max(other.pages.len());
        let unshared = pages.filter(move |&index| page(self, index) != page(other, index));
        let places = unshared.flat_map(|index| (index * PAGE) as u32..((index + 1) * PAGE) as u32);
        places.filter(move |&place| object(self, place) != object(other, place))
    }

    /// Roughly the bytes that it takes, leaving out what it shares with `neighbour`.
    pub fn weight(&self, neighbour: Option<&Self>) -> usize {
        /// Shorter strings are mostly keys, which all snapshots share.
        const LONG: usize = 32;
        let (nothing, mut strings) = (Self::default(), FxHashSet::default());
        let mut bytes = size_of_val(&*self.pages);
        for object in self.differences(neighbour.unwrap_or(&nothing)).filter_map(|at| self.get(at))
        {
            bytes += object.weight() + size_of::<Page>() / PAGE;
            for part in object.parts() {
                if let Value::String(text) = part
                    && text.len() > LONG
                    && strings.insert(Arc::as_ptr(text))
                {
                    bytes += text.len();
                }
            }
        }
        bytes
    }

    /// The file versions that its [`Kind::Named`] objects refer to.
    pub fn versions(&self) -> BTreeSet<u64> {
        self.objects().filter_map(|object| Some(object.name()?.version)).collect()
    }

    /// The compact heap of `roots`, which are moved to their places in it.
    pub fn compact<'a>(&self, roots: impl IntoIterator<Item = &'a mut u32>) -> Self {
        let (mut places, mut order) = (vec![None; self.end() as usize + 1], Vec::new());
        let mut moved = |order: &mut Vec<u32>, old: u32| {
            *places[old.min(self.end()) as usize].get_or_insert_with(|| {
                order.push(old);
                order.len() as u32 - 1
            })
        };
        roots.into_iter().for_each(|root| *root = moved(&mut order, *root));
        let mut objects: Vec<Object> = Vec::new();
        while let Some(&old) = order.get(objects.len()) {
            let mut object = self.get(old).cloned().unwrap_or_default();
            object.entries.sort_by(|(a, _), (b, _)| match (a.place(), b.place()) {
                (Some(a), Some(b)) => self.rank(a).cmp(&self.rank(b)),
                _ => a.order(b),
            });
            object.move_places(|old| moved(&mut order, old));
            objects.push(object);
        }
        let mut made: Vec<&mut Object> = objects.iter_mut().filter(|o| o.serial > 0).collect();
        made.sort_by_key(|object| object.serial);
        (1..).zip(made).for_each(|(serial, object)| object.serial = serial);
        objects.into_iter().collect()
    }

    fn rank(&self, place: u32) -> impl Ord {
        self.get(place).map(|object| (object.serial, object.name()))
    }

    /// Makes the table at `root`, or a new one, a copy of the plain data `other`, and gives its place.
    /// Inner tables keep their places where their keys match, so whatever else holds one of them sees
    /// the copy too.
    pub fn graft(&mut self, root: Option<u32>, other: &Self) -> u32 {
        let old = self.clone();
        let table_at = |place: u32| old.get(place).filter(|object| object.kind == Kind::Table);
        let (mut end, mut taken) = (old.end(), FxHashSet::default());
        let mut place_for = |ours: Option<u32>| {
            ours.filter(|&at| table_at(at).is_some() && taken.insert(at)).unwrap_or_else(|| {
                end += 1;
                end - 1
            })
        };
        let root = place_for(root);
        let mut places = FxHashMap::from_iter([(0, root)]);
        let newest = old.objects().map(|object| object.serial).max().unwrap_or(0);
        let empty = other.is_empty().then(Object::default);
        for (theirs, table) in (0..).zip(other.objects().chain(&empty)) {
            let place = *places.entry(theirs).or_insert_with(|| place_for(None));
            let inner = table_at(place).into_iter().flat_map(Object::pairs);
            let inner: FxHashMap<_, _> =
                inner.filter_map(|(key, value)| Some((key.as_step(), value.place()?))).collect();
            for (key, held) in table.pairs().filter_map(|(key, value)| Some((key, value.place()?)))
            {
                places.entry(held).or_insert_with(|| place_for(inner.get(&key.as_step()).copied()));
            }
            let fresh = newest.saturating_add(u64::from(theirs) + 1);
            let serial = table_at(place).map_or(fresh, |table| table.serial);
            let mut copy = Object { serial, ..table.clone() };
            copy.move_places(|held| places.get(&held).copied().unwrap_or(root));
            self.set(place, Some(copy));
        }
        root
    }
}
