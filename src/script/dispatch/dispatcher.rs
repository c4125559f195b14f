//! Calling one attachment's hook: its rights, its budget, and what a fault does to it.

use super::budget::Budgets;
use super::rations::Accounts;
use super::{reclaim, relink};
use crate::message::Fault;
use crate::script::code::{Bundle, Code, Health, Hook, Module, Version, definition};
use crate::script::runtime::{Rights, Runtime};
use crate::script::state::{Attachment, Role, State};
use crate::script::vm::{Failure, Item, Results, Scalar};
use mlua::{Function, RegistryKey, Table};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

/// About how many steps take as long as calling a hook does.
const CALL_WORK: u64 = 20;

impl Hook {
    pub(super) fn rights(self, role: Role) -> Rights {
        match self {
            Self::Draw => Rights::Draw,
            Self::Impulse => Rights::Law,
            Self::Init | Self::Uniform | Self::At | Self::Update | Self::Drive | Self::Move => {
                Rights::Read
            }
            Self::Observe | Self::Reward => Rights::Read,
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
    /// The steps taken, and something for each call. It counts only what is the same on every run.
    pub work: Cell<u64>,
    /// Whether calls are timed, which has a cost of its own.
    pub profiling: Cell<bool>,
}

impl Dispatcher {
    pub fn new(code: Rc<Code>, state: Rc<RefCell<State>>) -> Self {
        let runtime = code.loader.runtime.clone();
        let (accounts, work, profiling) = Default::default();
        Self { runtime, code, state, budgets: Budgets::new(), accounts, work, profiling }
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

    /// Guards the `data` tables that are new, before scripts that only read are run.
    pub fn guard_shared_data(&self) {
        let lists = self.state.borrow_mut().work_lists();
        let (state, with_data) = (self.state.borrow(), lists.with_data.borrow());
        let entities = with_data.iter().map(|&index| &state.bodies[index]);
        let entities = entities.chain(&state.pads).chain(state.walls.values()).chain([&state.root]);
        let tables = entities.filter_map(|entity| entity.data.as_ref());
        self.runtime.shared.update(&self.runtime.vm.paused(), tables.chain(&state.carried.storage));
    }

    /// Lets go of the bindings and the Lua values that nothing uses.
    pub(super) fn forget_unused(&self) {
        self.code.scripts().iter().for_each(|script| drop(script.bindings()));
        self.runtime.vm.release_dropped();
        self.accounts.forget_removed(&self.state.borrow().world);
    }

    /// Unwraps a result of the host's own use of Lua. An error is reported as a fault.
    pub fn checked<T>(&self, result: mlua::Result<T>) -> Option<T> {
        let fault = |error| self.scene_fault(Box::<Failure>::from(error).message);
        result.map_err(|error| self.code.report_unowned(fault(error))).ok()
    }

    /// A fault that has no better place than the top of the scene's file.
    pub(super) fn scene_fault(&self, message: String) -> Fault {
        let scene = self.state.borrow().status.scene_path();
        Bundle::gather(&self.code.sources(), &scene, 0).fault(1, message)
    }

    /// Calls a hook whose results are of no interest. Says whether it ran without a fault.
    pub fn notify(&self, attachment: &Attachment, hook: Hook, args: &[Scalar]) -> bool {
        self.invoke(attachment, hook, args, |_| Ok(())).is_some()
    }

    /// Calls `hook`, if the attachment has it, with `self` and `args`. `check` turns the results
    /// into an answer, or says what is wrong with them.
    #[inline(always)]
    pub fn invoke<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        args: &[Scalar],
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
        table.set_metatable(Some(self.runtime.vm.lua.registry_value(&version.metatable)?))?;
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
        args: &[Scalar],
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
        let Runtime { vm, caller, shared, files, .. } = &*self.runtime;
        let _call = self.runtime.enter(rights);
        caller.owner.set(attachment.owner);
        caller.attachment.set(Some(std::ptr::from_ref(attachment).addr()));
        caller.own_table.set(Scalar::stored(own));
        caller.random.set(attachment.random.get());
        if rights == Rights::Read && shared.is_behind() {
            shared.update(&vm.paused(), []);
        }
        let _apart = attachment.ration.get().map(|_| self.files_apart(attachment));
        let _undo = rights.write_nothing().then(|| files.scope(vm));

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
        // Whether a law is called as a formula depends on what has been tried before.
        if hook != Hook::Impulse {
            self.work.update(|work| work + CALL_WORK * count + budget.abs_diff(fuel.max(0)));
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
            self.notify(attachment, Hook::Init, &[]);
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
        let mut fault = self.runtime.sandbox.explain_nil(version.module.bundle.diagnose(failure));
        if fault.message.contains("readonly table") {
            let own = if rights == Rights::Write {
                String::new()
            } else {
                format!("{}. Also, ", rights.rule())
            };
            fault.message = format!("{}: {own}{}", fault.message, Rights::Write.rule());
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
            self.evict(attachment);
        } else if failure.out_of_budget || failure.out_of_memory {
            self.code.log.hit_limit.set(true);
            attachment.binding.script.overspends.update(|count| count.saturating_add(1));
            reclaim::memory(self, attachment, version, &mut failure);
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
        self.bind_self(attachment);
        relink::relink_if_behind(self, attachment);
        self.state.borrow_mut().invalidate_lists();
    }

    /// Makes the attachment's `self` read the parameters of the version that it now runs.
    pub fn bind_self(&self, attachment: &Attachment) {
        let (Some(own), Some(version)) = (attachment.self_table.get(), attachment.version()) else {
            return;
        };
        let paused = self.runtime.vm.paused();
        let Some(own) = paused.at(own) else { return };
        self.runtime.before_change(&paused, own);
        own.set_metatable(paused.at(&version.metatable));
        // A key that has become a parameter would hide it.
        for name in version.module.info.params.keys() {
            own.set(paused.string(name.as_bytes()), Item::Nil);
        }
    }
}
