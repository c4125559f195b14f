//! What play has done to the objects that files made as they loaded.
//!
//! The first write to such an object makes a twin of it. From then on the two can exchange their
//! contents at no cost, which undoes the change or makes it again. So a file that loads sees the
//! others as they loaded, a `draw` leaves nothing behind, and each entry in a race has changes of
//! its own.

use crate::data::Definition;
use crate::script::vm::{Mark, Object, Paused, Pinned, Vm};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub struct Change {
    /// `None` for a temporary change, which is undone when its scope ends.
    pub name: Option<Arc<Definition>>,
    object: Pinned,
    /// It holds the contents that `object` does not hold at present.
    twin: Pinned,
}

/// In the order in which they were first made.
pub type Changes = Vec<Rc<Change>>;

impl Change {
    /// A change that is not in force: `twin` holds what play has put there.
    pub fn new(
        paused: &Paused,
        name: Option<Arc<Definition>>,
        [object, twin]: [Object; 2],
    ) -> Rc<Self> {
        Rc::new(Self { name, object: paused.pin(object), twin: paused.pin(twin) })
    }

    /// The object, and its twin.
    pub fn objects<'p>(&self, paused: &'p Paused) -> [Object<'p>; 2] {
        let object = |pinned| paused.get(pinned).object().expect("a change is made of objects");
        [object(&self.object), object(&self.twin)]
    }

    pub fn file(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.file)
    }

    fn swap(&self, paused: &Paused) {
        let [object, twin] = self.objects(paused);
        object.swap(twin);
    }
}

#[derive(Default)]
pub struct FileState {
    /// The changes that all scripts share. They are in force unless a scope swaps them out.
    common: RefCell<Changes>,
    /// The swaps that the open scopes have made, to be undone in turn.
    swaps: RefCell<Changes>,
    /// Where lasting changes go instead of `common`.
    own: RefCell<Option<Rc<RefCell<Changes>>>>,
    is_as_loaded: Cell<bool>,
    /// What `common` was when the scene started. These are never in force.
    pub at_start: RefCell<Changes>,
}

/// Undoes its swaps when dropped.
pub struct FileScope<'a> {
    files: &'a FileState,
    vm: &'a Vm,
    mark: usize,
    ends: Ends,
}

/// What a scope must reset when it ends, besides undoing its swaps.
enum Ends {
    Nothing,
    Own,
    AsLoaded,
}

impl FileState {
    /// Takes the common changes out of force. No scope may be open.
    pub fn take(&self, paused: &Paused) -> Changes {
        let changes = self.common.take();
        changes.iter().for_each(|change| change.swap(paused));
        changes
    }

    /// Puts `changes` in force, after [`Self::take`].
    pub fn put(&self, paused: &Paused, changes: Changes) {
        changes.iter().for_each(|change| change.swap(paused));
        self.common.replace(changes);
    }

    /// To be called before the first write to `object`. With no name, the write lasts only until the
    /// innermost scope ends.
    pub fn begin_change(&self, paused: &Paused, object: Object, name: Option<Arc<Definition>>) {
        let lasts = name.is_some();
        let change = Change::new(paused, name, [object, object.shallow_copy()]);
        // The copy takes over, so that what it grows by is counted against the writer.
        change.swap(paused);
        object.unmark(Mark::AsLoaded);
        match &*self.own.borrow() {
            None if lasts => return self.common.borrow_mut().push(change),
            Some(own) if lasts => own.borrow_mut().push(change.clone()),
            _ => {}
        }
        self.swaps.borrow_mut().push(change);
    }

    #[inline]
    pub fn scope<'a>(&'a self, vm: &'a Vm) -> FileScope<'a> {
        FileScope { files: self, vm, mark: self.swaps.borrow().len(), ends: Ends::Nothing }
    }

    /// A scope in which every file is as it loaded.
    pub fn as_loaded<'a>(&'a self, vm: &'a Vm) -> FileScope<'a> {
        let mut scope = self.scope(vm);
        if !self.is_as_loaded.replace(true) {
            scope.ends = Ends::AsLoaded;
            let open: Changes = self.swaps.borrow().iter().rev().cloned().collect();
            self.swap_all(vm, open.iter().chain(&*self.common.borrow()));
        }
        scope
    }

    /// A scope in which the `hidden` files have the changes in `own` alone, and new ones go there.
    pub fn apart<'a>(
        &'a self,
        vm: &'a Vm,
        own: &Rc<RefCell<Changes>>,
        hidden: impl Fn(&str) -> bool,
    ) -> FileScope<'a> {
        let mut scope = self.scope(vm);
        let common = self.common.borrow();
        self.swap_all(
            vm,
            common.iter().filter(|change| hidden(change.file())).chain(&*own.borrow()),
        );
        self.own.replace(Some(own.clone()));
        scope.ends = Ends::Own;
        scope
    }

    fn swap_all<'c>(&self, vm: &Vm, changes: impl Iterator<Item = &'c Rc<Change>>) {
        let paused = vm.paused();
        let swapped = changes.inspect(|change| change.swap(&paused)).cloned();
        self.swaps.borrow_mut().extend(swapped);
    }
}

impl FileScope<'_> {
    /// The swaps that it is going to undo.
    pub fn swaps(&self) -> Changes {
        self.files.swaps.borrow()[self.mark..].to_vec()
    }
}

impl Drop for FileScope<'_> {
    #[inline]
    fn drop(&mut self) {
        let mut swaps = self.files.swaps.borrow_mut();
        if swaps.len() > self.mark {
            let paused = self.vm.paused();
            swaps.drain(self.mark..).rev().for_each(|change| change.swap(&paused));
        }
        match self.ends {
            Ends::Nothing => {}
            Ends::Own => drop(self.files.own.take()),
            Ends::AsLoaded => self.files.is_as_loaded.set(false),
        }
    }
}
