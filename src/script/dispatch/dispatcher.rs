//! Calling one attachment's hook: its rights, its budget, and what a fault does to it.

use super::budget::Budgets;
use super::rations::Accounts;
use super::{reclaim, relink};
use crate::message::Fault;
use crate::script::code::{Bundle, Code, Health, Hook, Module, Version, definition};
use crate::script::runtime::{Rights, Runtime};
use crate::script::state::{Attachment, Role, State};
use crate::script::vm::{Arg, Failure, Results, Seen, TableView};
use mlua::{Function, RegistryKey, Table};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

impl Hook {
    pub(super) fn rights(self, role: Role) -> Rights {
        match self {
            Self::Draw => Rights::Draw,
            Self::Impulse => Rights::Law,
            Self::Init | Self::Uniform | Self::At | Self::Update | Self::Drive | Self::Move => {
                Rights::Read
            }
            Self::Reloaded | Self::Timer if role.only_reads() => Rights::Read,
            _ => Rights::Write,
        }
    }
}

pub struct Dispatcher {
    pub runtime: Rc<Runtime>,
    pub code: Rc<Code>,
    pub state: Rc<RefCell<State>>,
    pub budgets: Budgets,
    pub accounts: Accounts,
    /// Whether calls are timed, which has a cost of its own.
    pub profiling: Cell<bool>,
}

impl Dispatcher {
    pub fn new(code: Rc<Code>, state: Rc<RefCell<State>>) -> Self {
        let runtime = code.loader.runtime.clone();
        let (accounts, profiling) = Default::default();
        Self { runtime, code, state, budgets: Budgets::new(), accounts, profiling }
    }

    /// Begins a tick or an edit.
    pub fn begin_epoch(&self) {
        self.budgets.next_epoch();
        self.code.log.allow_prints();
        self.state.borrow().new_walls.set(false);
    }

    /// Runs the `init` of every attachment that has been made since this was last done.
    pub fn run_inits(&self) {
        let waiting = std::mem::take(&mut self.state.borrow_mut().awaiting_init);
        waiting.iter().for_each(|attachment| self.initialise(attachment));
    }

    /// Locks `storage` and every `data` table until the present lock scope ends, if a field, a
    /// controller or a vehicle may have kept a part of one in its `self`. Otherwise it is enough that
    /// each is locked when it is asked for.
    pub fn lock_shared_data(&self) {
        if !self.runtime.caller.may_hold_data.get() {
            return;
        }
        let mut state = self.state.borrow_mut();
        let work_lists = state.work_lists();
        let with_data = work_lists.with_data.borrow();
        let entities = with_data.iter().map(|&index| &state.bodies[index]);
        let entities = entities.chain(&state.pads).chain(state.walls.values()).chain([&state.root]);
        let tables = entities.filter_map(|entity| entity.data.as_ref());
        let locked = self.runtime.vm.lock(tables.chain(&state.carried.storage));
        drop(state);
        self.checked(locked);
    }

    /// To be called when every `self` has been rebuilt from a snapshot.
    pub fn note_restore(&self) {
        let state = self.state.borrow();
        let readers = state.attachments().filter(|one| one.role.only_reads());
        let holds_tables = self.runtime.vm.peek(|peek| {
            let selves = readers.filter_map(|reader| peek.table(reader.self_table.get()?));
            selves.flat_map(TableView::entries).any(|(_, value)| matches!(value, Seen::Table(_)))
        });
        self.runtime.caller.may_hold_data.set(holds_tables || !state.timers.waiting.is_empty());
    }

    /// Lets go of the bindings and the Lua values that nothing uses.
    pub(super) fn forget_unused(&self) {
        self.code.scripts().iter().for_each(|script| drop(script.bindings()));
        self.runtime.release_dropped();
    }

    /// The result of the host's own use of Lua, which fails only when memory has run out.
    pub fn checked<T>(&self, result: mlua::Result<T>) -> Option<T> {
        let report = |error: mlua::Error| {
            let scene = self.state.borrow().status.scene_path();
            let message = Box::<Failure>::from(error).message;
            self.code
                .report_unowned(Bundle::gather(&self.code.sources(), &scene, 0).fault(1, message));
        };
        result.map_err(report).ok()
    }

    /// Calls a hook whose results are of no interest. Says whether it ran without a fault.
    pub fn notify(&self, attachment: &Attachment, hook: Hook, args: &[Arg]) -> bool {
        self.invoke(attachment, hook, args, |_| Ok(())).is_some()
    }

    /// Calls `hook`, if the attachment has it, with `self` and `args`. `check` turns the results
    /// into an answer, or says what is wrong with them.
    #[inline(always)]
    pub fn invoke<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        args: &[Arg],
        check: impl Fn(Results) -> Result<T, String>,
    ) -> Option<T> {
        if attachment.needs_init.get() {
            self.initialise(attachment);
        }
        loop {
            let version = attachment.version()?;
            let function = version.module.hook(hook)?;
            let results = match self.own_table(attachment, &version, hook) {
                Ok(own) => self.call(attachment, hook, function, own, args),
                Err(failure) => Err(failure),
            };
            let failure = match results {
                Ok(results) => match check(results) {
                    Ok(answer) => {
                        if attachment.health.get() == Health::Current {
                            attachment.binding.script.proven.set(true);
                        }
                        return Some(answer);
                    }
                    Err(complaint) => self.bad_answer(&version.module, hook, &complaint),
                },
                Err(failure) => failure,
            };
            self.fail(attachment, &version, hook, *failure);
            drop(version);
            self.collect_evicted();
            // The last good version may answer instead, unless the world is half changed.
            if hook.rights(attachment.role) == Rights::Write {
                return None;
            }
        }
    }

    /// The attachment's `self`.
    #[inline(always)]
    pub(super) fn own_table<'a>(
        &self,
        attachment: &'a Attachment,
        version: &'a Version,
        hook: Hook,
    ) -> Result<&'a RegistryKey, Box<Failure>> {
        match attachment.self_table.get() {
            // A law cannot tell its empty `self` from this one, which needs no locking.
            Some(own) if hook == Hook::Impulse && self.runtime.vm.is_empty(own) => {
                Ok(&version.blank)
            }
            Some(own) => Ok(own),
            None if hook.rights(attachment.role).write_nothing() => Ok(&version.blank),
            None => self.make_self(attachment, version),
        }
    }

    #[cold]
    fn make_self<'a>(
        &self,
        attachment: &'a Attachment,
        version: &Version,
    ) -> Result<&'a RegistryKey, Box<Failure>> {
        let category = attachment.ration.get().map(|_| self.accounts.category(attachment));
        let _scope = category.map(|category| self.runtime.vm.making_in(category));
        let own = self.runtime.vm.lua.create_registry_value(self.blank_self(version)?)?;
        Ok(attachment.self_table.get_or_init(|| own))
    }

    pub fn blank_self(&self, version: &Version) -> mlua::Result<Table> {
        let table = self.runtime.vm.lua.create_table()?;
        table.set_metatable(Some(version.metatable.clone()))?;
        Ok(table)
    }

    /// Calls `function` on `own` and `args`, as the attachment.
    #[inline(always)]
    pub fn call(
        &self,
        attachment: &Attachment,
        hook: Hook,
        function: &RegistryKey,
        own: &RegistryKey,
        args: &[Arg],
    ) -> Result<Results, Box<Failure>> {
        let vm = &self.runtime.vm;
        self.acting_as(
            attachment,
            hook,
            own,
            #[inline(always)]
            |fuel| (vm.call_on([function, own], args, fuel), 1),
        )
    }

    /// Runs `calls` with the attachment's rights, stream and budget. It says how many it made.
    #[inline(always)]
    pub fn acting_as<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        own: &RegistryKey,
        calls: impl FnOnce(&mut i64) -> (Result<T, Box<Failure>>, u64),
    ) -> Result<T, Box<Failure>> {
        let rights = hook.rights(attachment.role);
        let _call = self.runtime.caller.enter(rights);
        self.runtime.caller.owner.set(attachment.owner);
        self.runtime.caller.attachment.set(Some(std::ptr::from_ref(attachment).addr()));
        self.runtime.caller.random.set(attachment.random.get());
        // What a reader locks stays so for its whole phase, since it may keep a part for its next call.
        let in_phase = rights == Rights::Read && hook != Hook::Init;
        let _locks = (!in_phase).then(|| self.runtime.vm.lock_scope());
        if rights.write_nothing() && !self.runtime.vm.is_locked(own) {
            self.runtime.vm.lock([own])?;
        }

        let budget = self.budgets.of(attachment, hook, || self.state.borrow().bodies.len());
        let mut fuel = budget;
        let started = self.profiling.get().then(Instant::now);
        let newest = (rights == Rights::Write).then(|| self.state.borrow().newest());
        let (results, count) = match attachment.ration.get() {
            Some(ration) if hook != Hook::Draw => {
                self.on_ration(attachment, ration, &mut fuel, calls)
            }
            _ => calls(&mut fuel),
        };
        if let (Err(failure), Some(newest)) = (&results, newest) {
            self.state.borrow_mut().take_back(newest, failure);
        }
        if let Some(started) = started {
            attachment.binding.script.charge(count, budget - fuel, started.elapsed());
        }
        self.budgets.carry_over(attachment, hook, budget, fuel);
        if hook != Hook::Draw {
            attachment.random.set(self.runtime.caller.random.get());
        }
        results
    }

    /// Runs `init` on the attachment's own `self`.
    #[cold]
    fn initialise(&self, attachment: &Attachment) {
        if attachment.needs_init.take() {
            // A version has not proved itself by running only `init`.
            let proven = attachment.binding.script.proven.get();
            let held = self.runtime.caller.may_hold_data.get();
            self.notify(attachment, Hook::Init, &[]);
            if !attachment.role.only_reads() {
                self.runtime.caller.may_hold_data.set(held);
            }
            attachment.binding.script.proven.set(proven);
        }
    }

    /// Blames the hook's `return`, or its first line if it has several.
    #[cold]
    pub fn bad_answer(&self, module: &Module, hook: Hook, complaint: &str) -> Box<Failure> {
        let mut failure = Failure::plain(format!("{} returned {complaint}", hook.name()));
        failure.cause = self.hook_start(module, hook).map(|(chunk, line)| {
            let own = chunk == module.bundle.chunk();
            let line = module.bundle.sole_return(line).filter(|_| own).unwrap_or(line);
            module.bundle.fault_in(&chunk, line, failure.message.clone())
        });
        failure
    }

    /// The chunk and the line at which a hook is defined.
    fn hook_start(&self, module: &Module, hook: Hook) -> Option<(String, u32)> {
        let function: Function = self.runtime.vm.lua.registry_value(module.hook(hook)?).ok()?;
        definition(&function)
    }

    /// Finds the file and line of `failure`, and adds the rule that was broken to Luau's bare "readonly table".
    pub fn diagnose(&self, version: &Version, rights: Rights, failure: Failure) -> Fault {
        let mut fault = version.module.bundle.diagnose(failure);
        if fault.message.contains("readonly table") {
            fault.message = format!("{}: {}", fault.message, Rights::Write.rule());
            if rights != Rights::Write {
                fault.message = format!("{}, and {}", fault.message, rights.rule());
            }
        }
        fault
    }

    #[cold]
    pub fn fail(
        &self,
        attachment: &Attachment,
        version: &Version,
        hook: Hook,
        mut failure: Failure,
    ) {
        if failure.over_share {
            self.code.log.hit_limit.set(true);
            self.checked(self.evict(attachment, version));
        } else if failure.out_of_budget || failure.out_of_memory {
            self.code.log.hit_limit.set(true);
            attachment.binding.script.overspends.update(|count| count.saturating_add(1));
            self.checked(reclaim::memory(
                &self.code,
                &self.state,
                attachment,
                version,
                &mut failure,
            ));
        }
        self.demote(attachment, self.diagnose(version, hook.rights(attachment.role), failure));
    }

    /// Records `fault`, and takes the attachment to its last good version or switches it off.
    pub fn demote(&self, attachment: &Attachment, fault: Fault) {
        let script = &attachment.binding.script;
        if !script.faults.borrow().iter().any(|known| known.repeats(&fault)) {
            let fault = self.code.report(fault);
            script.faults.borrow_mut().push(fault);
        }
        let has_fallback = attachment.binding.version(Health::Fallback).is_some();
        attachment.health.set(match attachment.health.get() {
            Health::Current if has_fallback => Health::Fallback,
            _ => Health::Off,
        });
        attachment.credit.take();
        self.checked(self.bind_self(attachment));
        relink::relink_if_behind(self, attachment);
        self.state.borrow_mut().invalidate_lists();
    }

    /// Makes the attachment's `self` read the parameters of the version that it now runs.
    pub fn bind_self(&self, attachment: &Attachment) -> mlua::Result<()> {
        let (Some(own), Some(version)) = (attachment.self_table.get(), attachment.version()) else {
            return Ok(());
        };
        let own: Table = self.runtime.vm.lua.registry_value(own)?;
        let frozen = own.is_readonly();
        own.set_readonly(false);
        own.set_metatable(Some(version.metatable.clone()))?;
        // A key that has become a parameter would hide it.
        version
            .module
            .info
            .params
            .keys()
            .try_for_each(|name| own.raw_set(name.as_str(), mlua::Nil))?;
        own.set_readonly(frozen);
        Ok(())
    }
}
