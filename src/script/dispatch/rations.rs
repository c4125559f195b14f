//! Controllers whose bodies give them a `budget` and `memory` of their own, as a race does.

use super::dispatcher::Dispatcher;
use crate::physics::BodyId;
use crate::script::code::Version;
use crate::script::state::{Attachment, Ration};
use crate::script::vm::meter::memory::{Category, FIRST_SHARE, LOADED};
use crate::script::vm::{Failure, Handle};
use mlua::Table;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// What the controllers of each such body have used. No snapshot holds it.
#[derive(Default)]
pub struct Accounts {
    by_body: RefCell<BTreeMap<BodyId, Account>>,
    /// Whether one has been evicted, and what it held has yet to be collected.
    littered: Cell<bool>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    category: Category,
    /// The bytes that they have added to tables made while files loaded, such as file-level locals.
    borrowed: usize,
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
        self.by_body.borrow_mut().values_mut().for_each(|account| account.borrowed = 0);
    }

    fn with<T>(&self, attachment: &Attachment, work: impl FnOnce(&mut Account) -> T) -> T {
        let Some(Handle::Body(body)) = attachment.owner else {
            return work(&mut Account::default());
        };
        let mut accounts = self.by_body.borrow_mut();
        let turn = accounts.len() % usize::from(Category::MAX - FIRST_SHARE + 1);
        let category = FIRST_SHARE + turn as Category;
        work(accounts.entry(body).or_insert(Account { category, ..Account::default() }))
    }

    /// Where the things that it makes are counted.
    pub(super) fn category(&self, attachment: &Attachment) -> Category {
        self.with(attachment, |account| account.category)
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
        let ((mut results, count), grown) = vm.growing_loaded(|| calls(fuel));
        drop(scope);
        let borrowed = self.accounts.with(attachment, |account| {
            let earlier = if account.steps.0 == epoch { account.steps.1 } else { 0 };
            account.steps = (epoch, earlier + budget.abs_diff((*fuel).max(0)));
            account.most_steps = account.most_steps.max(account.steps.1);
            account.borrowed = account.borrowed.saturating_add(grown);
            account.borrowed
        });

        if let (Err(failure), Some(steps)) = (&mut results, ration.steps)
            && failure.out_of_budget
        {
            failure.message = format!("over budget: this controller has {steps} steps a tick");
        }
        // Nothing says when what was borrowed is freed, but it cannot be more than all there is.
        let held = || vm.bytes_in(category) + borrowed.min(vm.bytes_in(LOADED));
        if let Some(share) = ration.bytes
            && vm.even_without_garbage(|| held() > share as usize)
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

    /// Frees all that an attachment holds, after it has gone over its share.
    #[cold]
    pub(super) fn evict(&self, attachment: &Attachment, version: &Version) -> mlua::Result<()> {
        let vm = &self.runtime.vm;
        if let Some(own) = attachment.self_table.get() {
            let own: Table = vm.lua.registry_value(own)?;
            own.set_readonly(false);
            own.clear()?;
        }
        let mut state = self.state.borrow_mut();
        state
            .timers
            .waiting
            .retain(|_, timer| !std::ptr::eq(timer.attachment.as_ptr(), attachment));
        drop(state);
        self.accounts.with(attachment, |account| account.borrowed = 0);
        // The rest may be in file-level locals, so its files start afresh.
        let _ = vm.lua.set_memory_limit(0);
        self.code.loader.forget_stateful(&version.module.bundle);
        let reloaded = self.code.reload_unchanged(&attachment.binding.script, &version.module);
        let _ = vm.lua.set_memory_limit(crate::limits::LUA_BYTES);
        self.accounts.littered.set(true);
        reloaded
    }

    /// Frees what [`Self::evict`] has let go of, once the version that failed has been dropped.
    pub(super) fn collect_evicted(&self) {
        if self.accounts.littered.take() {
            self.runtime.vm.collect();
        }
    }
}
