//! Snapshots that cost only what has changed.
//!
//! The mirror is a heap with a place for each Lua object that a snapshot has held. Such an object is
//! marked, so that the barrier tells of its next write. A snapshot reads those again and clones the
//! heap. A restore rewrites just the objects in which two heaps differ.

use super::chunks::Chunks;
use super::convert::{Filler, Reader};
use super::definitions::Definitions;
use crate::data::{self, Heap};
use crate::script::vm::{Kind, Mark, Object, Paused, Pinned, Vm, Writer};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// With fewer new bytes than this, it is not worth looking for garbage.
const LEAST_GARBAGE: usize = 256 << 10;
/// With more objects than this, looking for it is put off until after the snapshot.
const MANY_OBJECTS: usize = 20_000;
/// The shortest list that is read ahead, and about how many items one call reads ahead.
const LONG_LIST: usize = 100;
const ITEMS_AHEAD: usize = 32_000;
/// Serials from here on are those of what files make as they load.
const PLAY_SERIALS: u64 = 1 << 62;

#[derive(Default)]
pub struct Mirror {
    /// Every place that its objects hold is in use too, though some may be garbage.
    heap: Heap,
    /// By place.
    objects: Vec<Option<Pinned>>,
    /// By address.
    places: FxHashMap<usize, u32>,
    free: Vec<u32>,
    /// The places that are to be read again.
    written: Vec<u32>,
    roots: Vec<u32>,
    /// The roots of the last snapshot, kept while the search for its garbage is put off.
    earlier_roots: Option<Vec<u32>>,
    reader: Reader,
    /// The versions of the files whose objects the heap names.
    pub versions: BTreeSet<u64>,
    /// The bytes that were in use at the last look for garbage, and those added since.
    weights: (usize, usize),
}

impl Mirror {
    /// To be called before `object` changes.
    #[inline]
    pub fn note_write(&mut self, object: Object) {
        if object.unmark(Mark::Captured) || object.kind() == Kind::Function {
            self.written.extend(self.places.get(&object.address()));
        }
    }

    /// Forces a search for garbage, at the next snapshot or soon after.
    pub fn expect_garbage(&mut self) {
        self.weights.1 = usize::MAX / 2;
    }

    /// Adds an object to the snapshot that is being taken, and gives its place.
    pub fn root(&mut self, paused: &Paused, object: Object) -> u32 {
        let place = self.place(paused, object);
        self.roots.push(place);
        // A change's twin gets new contents by a swap, of which the barrier does not tell.
        if !object.has(Mark::Captured) {
            self.written.push(place);
        }
        place
    }

    /// All that the roots reach, and perhaps some garbage. Files must be as they loaded.
    pub fn capture(&mut self, vm: &Vm, definitions: &Definitions, chunks: &Chunks) -> Heap {
        self.read_written(vm, definitions, chunks);
        let (roots, was_put_off) =
            (std::mem::take(&mut self.roots), self.earlier_roots.take().is_some());
        if self.weights.1 > self.weights.0 / 2 + LEAST_GARBAGE {
            if was_put_off || self.places.len() <= MANY_OBJECTS {
                self.drop_garbage(&vm.paused(), roots);
            } else {
                self.earlier_roots = Some(roots);
            }
        }
        self.heap.clone()
    }

    /// Looks for garbage, if that was put off. Or else it reads some of the long lists of objects that
    /// have been written to, the earliest first, so that the next snapshot does not meet all their new
    /// items at once. Files must be as they loaded.
    pub fn read_ahead(&mut self, vm: &Vm, definitions: &Definitions, chunks: &Chunks) {
        let roots = std::mem::take(&mut self.roots);
        if let Some(earlier) = self.earlier_roots.take() {
            return self.drop_garbage(&vm.paused(), [earlier, roots].concat());
        }
        let mut items = 0;
        let is_due = |place: &mut u32| {
            let list = self.heap.get(*place).map_or(&[][..], |stored| &stored.list);
            let is_due =
                items < ITEMS_AHEAD && list.len() >= LONG_LIST && list[0].place().is_some();
            items += if is_due { list.len() } else { 0 };
            is_due
        };
        let due = self.written.extract_if(.., is_due).collect();
        let others = std::mem::replace(&mut self.written, due);
        self.read_written(vm, definitions, chunks);
        self.written = others;
    }

    fn read_written(&mut self, vm: &Vm, definitions: &Definitions, chunks: &Chunks) {
        let (paused, mut reader) = (vm.paused(), std::mem::take(&mut self.reader));
        reader.begin();
        while let Some(place) = self.written.pop() {
            let Some(object) = self.object(&paused, place) else { continue };
            let known = self.heap.get(place);
            if object.has(Mark::Captured) || known.is_some_and(|known| known.name().is_some()) {
                continue;
            }
            let is_new = known.is_none();
            let stored = if let Some(name) = definitions.name(object) {
                self.versions.insert(name.version);
                data::Object::named(name)
            } else {
                let can_hold = |held: Object| {
                    matches!(held.kind(), Kind::Table | Kind::Upvalue)
                        || held.prototype().is_some_and(Chunks::is_script)
                        || definitions.is_named(held)
                };
                // The items of a long list are mostly at places in a row, which saves looking them up.
                let mut last = None;
                let read = reader.read(object, |held| {
                    let next = last.map(|last| last + 1);
                    last = next.filter(|&next| self.object(&paused, next) == Some(held));
                    last = last.or_else(|| can_hold(held).then(|| self.place(&paused, held)));
                    last
                });
                let code = object.prototype().and_then(|code| chunks.code_of(vm, code));
                object.mark(Mark::Captured);
                let kind = match code {
                    Some(code) => data::Kind::Function(code),
                    None if object.kind() == Kind::Upvalue => data::Kind::Upvalue,
                    None => data::Kind::Table,
                };
                data::Object { kind, ..read }
            };
            self.weights.1 += if is_new { stored.weight() } else { 0 };
            self.heap.set(place, Some(stored));
        }
        self.reader = reader;
    }

    fn place(&mut self, paused: &Paused, object: Object) -> u32 {
        *self.places.entry(object.address()).or_insert_with(|| {
            let place = self.free.pop().unwrap_or_else(|| {
                self.objects.push(None);
                self.objects.len() as u32 - 1
            });
            self.objects[place as usize] = Some(paused.pin(object));
            object.unmark(Mark::Captured);
            self.written.push(place);
            place
        })
    }

    pub fn object<'p>(&self, paused: &'p Paused, place: u32) -> Option<Object<'p>> {
        paused.get(self.objects.get(place as usize)?.as_ref()?).object()
    }

    fn drop_garbage(&mut self, paused: &Paused, mut waiting: Vec<u32>) {
        let mut reached = vec![false; self.objects.len()];
        (self.weights, self.versions) = Default::default();
        while let Some(place) = waiting.pop() {
            if let Some(object) = self.heap.get(place)
                && !std::mem::replace(&mut reached[place as usize], true)
            {
                self.weights.0 += object.weight();
                self.versions.extend(object.name().map(|name| name.version));
                waiting.extend(object.held());
            }
        }
        for place in (0..reached.len() as u32).rev().filter(|&place| !reached[place as usize]) {
            if self.let_go(paused, place) {
                self.heap.set(place, None);
                self.free.push(place);
            }
        }
        self.reader.prune();
    }

    /// Says whether there was an object at `place`.
    fn let_go(&mut self, paused: &Paused, place: u32) -> bool {
        let Some(object) = self.object(paused, place) else { return false };
        if self.places.get(&object.address()) == Some(&place) {
            self.places.remove(&object.address());
        }
        self.objects[place as usize] = None;
        true
    }

    /// Makes Lua's objects those of `target`. Files must be as they loaded. On an error nothing has
    /// changed.
    pub fn restore(
        &mut self,
        vm: &Vm,
        (definitions, chunks): (&Definitions, &Chunks),
        target: &Heap,
    ) -> Result<(), String> {
        let paused = vm.paused();
        let is_written = |&place: &u32| {
            let object = self.object(&paused, place);
            object.is_some_and(|o| o.kind() != Kind::Function && !o.has(Mark::Captured))
                && self.heap.get(place).is_some_and(|stored| stored.name().is_none())
        };
        let mut changed: Vec<u32> = self.heap.differences(target).collect();
        changed
            .extend((0..self.objects.len() as u32).filter(is_written).chain(self.written.clone()));
        changed.sort_unstable();
        changed.dedup();

        let mut finder = definitions.finder(&paused);
        let mut object_for = |place: u32, stored: &data::Object| {
            // Objects that have not changed may hold this one, so it stays if it can.
            let same_kind = self.heap.get(place).is_some_and(|now| now.kind == stored.kind);
            if let Some(present) = self.object(&paused, place).filter(|_| same_kind) {
                return Ok(present);
            }
            match &stored.kind {
                data::Kind::Table => Ok(paused.new_table()),
                data::Kind::Upvalue => Ok(paused.new_upvalue()),
                data::Kind::Function(code) => chunks.instantiate(vm, &paused, code),
                data::Kind::Named(name) => (finder.find(name.version, &name.path).object())
                    .ok_or_else(|| format!("{name} is stored, and cannot be found")),
            }
        };
        let objects =
            changed.iter().map(|&at| target.get(at).map(|o| object_for(at, o)).transpose());
        let objects = objects.collect::<Result<Vec<_>, _>>()?;

        changed.iter().for_each(|&place| _ = self.let_go(&paused, place));
        self.objects.resize_with(self.objects.len().max(target.end() as usize), || None);
        for (&place, object) in changed.iter().zip(&objects) {
            self.objects[place as usize] = object.map(|object| paused.pin(object));
            self.places.extend(object.map(|object| (object.address(), place)));
        }
        let (mut filler, mut next_serial) = (Filler::new(&paused), vm.number_from(0));
        for (&place, object) in changed.iter().zip(objects) {
            let (Some(object), Some(stored)) = (object, target.get(place)) else { continue };
            self.weights.1 += if self.heap.get(place).is_none() { stored.weight() } else { 0 };
            if let Some(name) = stored.name() {
                self.versions.insert(name.version);
                continue;
            }
            filler.fill(object, stored, |place| self.object(&paused, place));
            object.set_serial(stored.serial);
            object.set_maker(Writer::Play);
            object.mark(Mark::Captured);
            next_serial = next_serial.max(stored.serial % PLAY_SERIALS + 1);
        }
        vm.number_from(next_serial);
        let places = (0..self.objects.len() as u32).rev();
        self.free = places.filter(|&place| self.objects[place as usize].is_none()).collect();
        (self.heap, self.earlier_roots) = (target.clone(), None);
        self.written.clear();
        Ok(())
    }
}
