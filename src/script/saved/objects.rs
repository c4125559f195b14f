//! Lua's objects on their way into a snapshot, and out of one.

use crate::data::Heap;
use crate::script::runtime::Runtime;
use crate::script::store::{Change, Changes};
use crate::script::vm::{Kind, Mark, Paused};
use mlua::RegistryKey;

/// The places in the heap of a file's object, and of what play has made of it.
pub type SavedChange = [u32; 2];

/// A snapshot that is being taken.
pub(super) struct Capture<'a> {
    runtime: &'a Runtime,
    paused: Paused<'a>,
    /// The common changes, taken out of force until the snapshot is finished.
    common: Changes,
}

impl<'a> Capture<'a> {
    pub fn begin(runtime: &'a Runtime) -> Self {
        let paused = runtime.vm.paused();
        Self { runtime, common: runtime.files.take(&paused), paused }
    }

    /// The place of the table under `key`.
    pub fn root(&self, key: &RegistryKey) -> u32 {
        let table = self.paused.at(key).unwrap_or_else(|| self.paused.new_table());
        self.runtime.mirror.borrow_mut().root(&self.paused, table)
    }

    pub fn changes(&self, changes: &Changes) -> Vec<SavedChange> {
        let mut mirror = self.runtime.mirror.borrow_mut();
        let places =
            |change: &Change| change.objects(&self.paused).map(|o| mirror.root(&self.paused, o));
        changes.iter().map(|change| &**change).map(places).collect()
    }

    pub fn common_changes(&self) -> Vec<SavedChange> {
        self.changes(&self.common)
    }

    pub fn finish(self) -> Heap {
        let Runtime { mirror, vm, definitions, chunks, files, .. } = self.runtime;
        let heap = mirror.borrow_mut().capture(vm, definitions, chunks);
        files.put(&self.paused, self.common);
        heap
    }
}

/// Does part of the next snapshot's work.
pub fn read_ahead(runtime: &Runtime) {
    let Runtime { mirror, vm, definitions, chunks, files, .. } = runtime;
    let capture = Capture::begin(runtime);
    capture.common_changes();
    mirror.borrow_mut().read_ahead(vm, definitions, chunks);
    files.put(&capture.paused, capture.common);
}

/// The objects of a snapshot, in Lua again.
pub(super) struct Restored<'a> {
    runtime: &'a Runtime,
    paused: Paused<'a>,
}

impl<'a> Restored<'a> {
    /// Every version that `heap` names has been loaded. On an error nothing has changed.
    pub fn new(runtime: &'a Runtime, heap: &Heap, common: &[SavedChange]) -> Result<Self, String> {
        let Runtime { mirror, vm, definitions, chunks, files, shared, .. } = runtime;
        let restored = Self { runtime, paused: vm.paused() };
        let before = files.take(&restored.paused);
        let outcome = mirror.borrow_mut().restore(vm, (definitions, chunks), heap);
        files
            .put(&restored.paused, if outcome.is_ok() { restored.changes(common) } else { before });
        shared.forget();
        outcome.map(|()| restored)
    }

    /// The table at `place`. A damaged save may have anything there, which gives an empty table.
    pub fn root(&self, place: u32) -> mlua::Result<RegistryKey> {
        let object = self.runtime.mirror.borrow().object(&self.paused, place);
        let table = object.filter(|object| object.kind() == Kind::Table);
        self.paused.key(table.unwrap_or_else(|| self.paused.new_table()))
    }

    pub fn optional(&self, place: Option<u32>) -> mlua::Result<Option<RegistryKey>> {
        place.map(|place| self.root(place)).transpose()
    }

    /// Skips any entry that is not a change to a file's object, as a damaged save may hold.
    pub fn changes(&self, saved: &[SavedChange]) -> Changes {
        let Runtime { mirror, definitions, .. } = self.runtime;
        let change = |places: &SavedChange| {
            let [object, twin] = places.map(|place| mirror.borrow().object(&self.paused, place));
            let (object, twin) = (object?, twin.filter(|twin| !twin.has(Mark::AsLoaded))?);
            let name = definitions.name(object).filter(|name| !name.file.is_empty())?;
            Some(Change::new(&self.paused, Some(name), [object, twin]))
        };
        saved.iter().filter_map(change).collect()
    }
}
