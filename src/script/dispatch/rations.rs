//! Controllers whose bodies give them a `budget` and `memory` of their own, as a race does.

use super::dispatcher::Dispatcher;
use crate::physics::{BodyId, World};
use crate::script::state::{Attachment, Ration};
use crate::script::store::FileScope;
use crate::script::vm::meter::memory::{Category, FIRST_SHARE};
use crate::script::vm::{Failure, Handle};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// What the controllers of each such body have used. No snapshot holds it.
#[derive(Default)]
pub struct Accounts {
    by_body: RefCell<BTreeMap<BodyId, Account>>,
    /// Of the bodies that are in the world.
    categories: RefCell<BTreeMap<BodyId, Category>>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// The epoch of their last call, and the steps taken in it.
    steps: (u64, u64),
    most_steps: u64,
}

impl Accounts {
    /// The most steps that the controller of `body` has taken in one tick.
    pub fn most_steps(&self, body: BodyId) -> Option<u64> {
        self.by_body.borrow().get(&body).map(|account| account.most_steps)
    }

    /// Carries the counts of steps over from the game in another Lua state.
    pub fn take_over(&self, old: &Self) {
        self.by_body.swap(&old.by_body);
        self.categories.swap(&old.categories);
    }

    fn with<T>(&self, attachment: &Attachment, work: impl FnOnce(&mut Account) -> T) -> T {
        let Some(Handle::Body(body)) = attachment.owner else {
            return work(&mut Account::default());
        };
        work(self.by_body.borrow_mut().entry(body).or_default())
    }

    /// The memory category in which the attachment's allocations are counted. Bodies share one only
    /// when all are taken.
    pub(super) fn category(&self, attachment: &Attachment) -> Category {
        const COUNT: usize = (Category::MAX - FIRST_SHARE) as usize + 1;
        let Some(Handle::Body(body)) = attachment.owner else { return Category::default() };
        let mut taken = self.categories.borrow_mut();
        if let Some(&category) = taken.get(&body) {
            return category;
        }
        let is_free = |free: &Category| taken.values().all(|category| category != free);
        let free = (FIRST_SHARE..=Category::MAX).filter(|_| taken.len() < COUNT).find(is_free);
        let category = free.unwrap_or(FIRST_SHARE + (taken.len() % COUNT) as Category);
        *taken.entry(body).or_insert(category)
    }

    /// Frees the categories of bodies that are no longer in `world`.
    pub(super) fn forget_removed(&self, world: &World) {
        self.categories.borrow_mut().retain(|&body, _| world.index_of(body).is_some());
    }
}

impl Dispatcher {
    /// Runs `calls` on the attachment's account. They fail if they leave it over its memory.
    #[inline(never)]
    pub(super) fn on_ration<T>(
        &self,
        attachment: &Attachment,
        ration: Ration,
        fuel: &mut i64,
        calls: impl FnOnce(&mut i64) -> (Result<T, Box<Failure>>, u64),
    ) -> (Result<T, Box<Failure>>, u64) {
        let (vm, budget, epoch) = (&self.runtime.vm, *fuel, self.budgets.epoch());
        let category = self.accounts.category(attachment);
        let scope = vm.making_in(category);
        let (mut results, count) = calls(fuel);
        drop(scope);
        self.accounts.with(attachment, |account| {
            let earlier = if account.steps.0 == epoch { account.steps.1 } else { 0 };
            account.steps = (epoch, earlier + budget.abs_diff((*fuel).max(0)));
            account.most_steps = account.most_steps.max(account.steps.1);
        });

        if let (Err(failure), Some(steps)) = (&mut results, ration.steps)
            && failure.out_of_budget
        {
            failure.message = format!("over budget: this controller has {steps} steps a tick");
        }
        if let Some(share) = ration.bytes
            && self.runtime.even_without_garbage(|| vm.bytes_in(category) > share as usize)
        {
            let mut failure = results.err().unwrap_or_default();
            let share = f64::from(share) / f64::from(1 << 20);
            failure.message =
                format!("out of memory: this controller has a share of {share:.1} MiB");
            (failure.out_of_memory, failure.over_share) = (true, true);
            results = Err(failure);
        }
        (results, count)
    }

    /// A scope in which its files have none of the others' changes, and keep its own from them.
    #[inline(never)]
    pub(super) fn files_apart(&self, attachment: &Attachment) -> FileScope<'_> {
        let version = attachment.version();
        let is_its = |path: &str| {
            version.as_ref().is_some_and(|v| v.module.bundle.files.get(path).is_some())
        };
        self.runtime.files.apart(
            &self.runtime.vm,
            attachment.changes.get_or_init(Default::default),
            is_its,
        )
    }

    /// Frees all that an attachment holds, after it has gone over its share.
    #[cold]
    pub(super) fn evict(&self, attachment: &Attachment) {
        let paused = self.runtime.vm.paused();
        if let Some(own) = attachment.self_table.get().and_then(|own| paused.at(own)) {
            own.set_frozen(false);
            own.clear(0, 0);
        }
        drop(paused);
        attachment.changes.get().map(|own| own.take());
        attachment.timed.take();
        let timers = &mut self.state.borrow_mut().timers.waiting;
        timers.retain(|_, timer| !std::ptr::eq(timer.attachment.as_ptr(), attachment));
        self.runtime.collect();
    }
}
