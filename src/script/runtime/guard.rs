//! What the write barrier does: who may change which object, and who must be told.

use super::{Rights, Runtime};
use crate::script::vm::{Frame, Handle, Item, Kind, Mark, Object, Paused, Writer, meter};

/// Freezing this many entries costs a step.
const ENTRIES_A_STEP: usize = 4;
/// How many entries of a table are looked through for a coroutine, as it is stored.
const FEW: usize = 16;

/// Where a coroutine was last stored, or else made, and by which attachment.
#[derive(Clone)]
pub struct Sighting {
    pub frame: Option<Frame>,
    pub owner: Option<Handle>,
    pub attachment: Option<usize>,
}

impl Runtime {
    /// Says whether the running script may put `value` in `object`, and makes ready for that.
    pub(super) fn allows(&self, paused: &Paused, object: Object, value: Item) -> bool {
        if !self.coroutines.borrow().is_empty() {
            // A constructor, as in `self.jobs = { job }`, fills its table without asking.
            let held = value.object().into_iter().flat_map(|made| made.entries().take(FEW));
            let stored = held.map(|(_, held)| held).chain([value]).filter_map(Item::object);
            stored.filter(|o| o.kind() == Kind::Coroutine).for_each(|o| self.note_coroutine(o));
        }
        if self.vm.writer() != Writer::Loading || object.maker() == Writer::Loading {
            return self.may_change(paused, object);
        }
        // A loading file may not change another's objects, except to set a plain value in a weak
        // table, which is how class libraries register subclasses. An object stored as the value
        // would belong to no file, and so could not be saved.
        let mode = object.metatable().map(|meta| meta.get(paused.string(b"__mode")));
        let is_note = mode.is_some_and(|mode| mode != Item::Nil) && value.object().is_none();
        if !is_note {
            self.foreign_write.replace(self.definitions.name(object).map(|name| name.file.clone()));
        }
        is_note
    }

    fn may_change(&self, paused: &Paused, object: Object) -> bool {
        let (writer, rights) = (self.vm.writer(), self.caller.rights.get());
        if writer != Writer::Play && object.maker() == writer {
            return true;
        }
        if rights == Rights::Read && self.shared.holds(paused, object) {
            return false;
        }
        match writer {
            Writer::Play => self.before_change(paused, object),
            Writer::Scratch if self.may_borrow(rights, object) => {
                self.files.begin_change(paused, object, None);
            }
            Writer::Scratch | Writer::Loading => return false,
        }
        true
    }

    /// Whether a `Scratch` writer may change `object`. The change is undone when its scope ends.
    fn may_borrow(&self, rights: Rights, object: Object) -> bool {
        match rights {
            Rights::Formula => false,
            Rights::Law | Rights::Draw => {
                object.kind() == Kind::Upvalue || self.definitions.is_named(object)
            }
            _ => true,
        }
    }

    /// To be called before a lasting change to `object` that does not pass the barrier.
    pub fn before_change(&self, paused: &Paused, object: Object) {
        self.shared.note_write(paused, object);
        if object.has(Mark::AsLoaded) {
            self.files.begin_change(paused, object, self.definitions.name(object));
        }
        self.mirror.borrow_mut().note_write(object);
        object.set_maker(Writer::Play);
    }

    /// `table.freeze`: it is deep, but leaves what the caller may not change.
    pub(super) fn freeze(&self, paused: &Paused, root: Item) {
        let (mut frozen, mut entries) = (rustc_hash::FxHashSet::default(), 0);
        let mut waiting = Vec::from_iter(root.object());
        while let Some(table) = waiting.pop() {
            let is_due = table.kind() == Kind::Table && !table.is_frozen();
            if is_due && frozen.insert(table.address()) && self.may_change(paused, table) {
                table.set_frozen(true);
                let before = waiting.len();
                waiting
                    .extend(table.entries().inspect(|_| entries += 1).filter_map(|e| e.1.object()));
                // Changes to files' objects are kept in the order in which they are made.
                waiting[before..].sort_by_key(|inner| inner.serial());
            }
        }
        meter::spend(frozen.len() + entries / ENTRIES_A_STEP);
    }

    /// A coroutine cannot be saved, so the end of the tick looks for it among what is stored.
    pub(super) fn note_coroutine(&self, coroutine: Object) {
        if matches!(self.caller.rights.get(), Rights::Read | Rights::Write) {
            self.vm.watch_every_write();
            let (owner, attachment) = (self.caller.owner.get(), self.caller.attachment.get());
            let sighting = Sighting { frame: self.vm.running_frame(), owner, attachment };
            self.coroutines.borrow_mut().insert(coroutine.address(), sighting);
        }
    }
}
