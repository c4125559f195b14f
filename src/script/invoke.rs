//! Calling one attachment's hook: its rights, its budget, and what a fault does to it.

use super::Host;
use super::caller::Rights;
use super::code::{Hook, LOAD_BUDGET, Module};
use super::state::{Attachment, Health, Role, View};
use super::vm::{Arg, Failure, Results};
use crate::message::Fault;
use mlua::{Function, RegistryKey, Table};
use std::time::Instant;

/// The steps that an attachment may take in one tick, over all its calls.
pub const BUDGET: i64 = 1_000_000;
/// Added for each call, since one field or law may serve very many bodies.
pub const CALL_BUDGET: i64 = 1_000;
/// Added for each body to a scene's or a rule's budget, so that it can visit them all.
const BODY_BUDGET: i64 = 200;
/// `setup` builds a whole world.
pub const SETUP_BUDGET: i64 = 5 * LOAD_BUDGET;
/// When this many attachments of a script have overspent, as every car in a race might, the rest get
/// only `CALL_BUDGET`: or an endless loop in a flock would cost a full budget for each bird.
const MOST_OVERSPENDS: u32 = 32;

impl Hook {
    fn rights(self, role: Role) -> Rights {
        match self {
            Self::Draw => Rights::Draw,
            Self::Impulse => Rights::Law,
            Self::Init | Self::Uniform | Self::At | Self::Update => Rights::Read,
            Self::Reloaded if matches!(role, Role::Field | Role::Controller) => Rights::Read,
            _ => Rights::Write,
        }
    }
}

impl Host {
    /// Calls a hook whose results are of no interest. Says whether it ran and came through.
    pub(super) fn notify(&self, attachment: &Attachment, hook: Hook, args: &[Arg]) -> bool {
        self.invoke(attachment, hook, args, |_| Ok(())).is_some()
    }

    /// Calls `hook`, if the attachment has it, with `self` and `args`. `check` turns the results
    /// into an answer, or says what is wrong with them.
    #[inline]
    pub(super) fn invoke<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        args: &[Arg],
        check: impl Fn(Results) -> Result<T, String>,
    ) -> Option<T> {
        if attachment.fresh.get() {
            self.initialise(attachment);
        }
        loop {
            let view = attachment.view()?;
            let function = view.module.hook(hook)?;
            let results = self
                .own_table(attachment, &view, hook)
                .and_then(|own| self.call(attachment, hook, function, own, args));
            let failure = match results.map(&check) {
                Ok(Ok(answer)) => {
                    let script = &attachment.binding.script;
                    script
                        .proven
                        .set(script.proven.get() || attachment.health.get() == Health::Current);
                    return Some(answer);
                }
                Ok(Err(complaint)) => self.bad_answer(&view.module, hook, &complaint),
                Err(failure) => failure,
            };
            self.fail(attachment, &view, hook, *failure);
            // The last good version may answer instead, unless the world is half changed.
            if hook.rights(attachment.role) == Rights::Write {
                return None;
            }
        }
    }

    /// The attachment's `self`.
    #[inline]
    fn own_table<'a>(
        &self,
        attachment: &'a Attachment,
        view: &'a View,
        hook: Hook,
    ) -> Result<&'a RegistryKey, Box<Failure>> {
        match attachment.state.get() {
            Some(own) => Ok(own),
            None if hook.rights(attachment.role).write_nothing() => Ok(&view.blank),
            None => {
                let own = self.vm.lua.create_registry_value(self.blank_self(view)?)?;
                Ok(attachment.state.get_or_init(|| own))
            }
        }
    }

    pub(super) fn blank_self(&self, view: &View) -> mlua::Result<Table> {
        let table = self.vm.lua.create_table()?;
        table.set_metatable(Some(view.metatable.clone()))?;
        Ok(table)
    }

    /// Calls `function` on `own` and `args`, as the attachment.
    #[inline]
    pub(super) fn call(
        &self,
        attachment: &Attachment,
        hook: Hook,
        function: &RegistryKey,
        own: &RegistryKey,
        args: &[Arg],
    ) -> Result<Results, Box<Failure>> {
        let mut all = [Arg::Kept(own); 4];
        all[1..=args.len()].copy_from_slice(args);
        self.acting_as(attachment, hook, own, |fuel| {
            (self.vm.call(function, &all[..=args.len()], fuel), 1)
        })
    }

    /// Runs `calls` with the attachment's rights, stream and budget. It says how many it made.
    #[inline]
    pub(super) fn acting_as<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        own: &RegistryKey,
        calls: impl FnOnce(&mut i64) -> (Result<T, Box<Failure>>, u64),
    ) -> Result<T, Box<Failure>> {
        let rights = hook.rights(attachment.role);
        let _visit = self.caller.visit(rights);
        self.caller.owner.set(attachment.owner);
        self.caller.random.set(attachment.random.get());
        let _locks = self.vm.lock_scope();
        if rights.write_nothing() && attachment.state.get().is_some() {
            self.vm.lock([own])?;
        }

        let budget = self.budget(attachment, hook);
        let mut fuel = budget;
        let started = self.profiling.get().then(Instant::now);
        let (results, count) = calls(&mut fuel);
        if let Some(started) = started {
            attachment.binding.script.charge(count, budget - fuel, started.elapsed());
        }
        if !matches!(hook, Hook::Draw | Hook::Setup) {
            // A short law leaves the credit as it was, just as if it had been applied as a formula.
            let most = if hook == Hook::Impulse { budget - CALL_BUDGET } else { budget };
            attachment.credit.set((self.epoch.get(), fuel.min(most)));
        }
        if hook != Hook::Draw {
            attachment.random.set(self.caller.random.get());
        }
        results
    }

    #[inline]
    fn budget(&self, attachment: &Attachment, hook: Hook) -> i64 {
        let (epoch, left) = attachment.credit.get();
        let spendthrift = attachment.binding.script.overspends.get() >= MOST_OVERSPENDS
            && attachment.health.get() == Health::Current;
        CALL_BUDGET
            + match hook {
                Hook::Setup => SETUP_BUDGET,
                _ if spendthrift => 0,
                _ if epoch == self.epoch.get() && hook != Hook::Draw => left.max(0),
                _ if attachment.owner.is_some() => BUDGET,
                _ => BUDGET + BODY_BUDGET * self.stage.borrow().rigs.len() as i64,
            }
    }

    /// Runs `init` on the attachment's own `self`.
    #[cold]
    pub(super) fn initialise(&self, attachment: &Attachment) {
        if attachment.fresh.take() {
            // Coming through `init` alone does not make a version a good one.
            let proven = attachment.binding.script.proven.get();
            self.notify(attachment, Hook::Init, &[]);
            attachment.binding.script.proven.set(proven);
        }
    }

    /// Blames the hook's `return`, or its first line if it has several.
    #[cold]
    pub(super) fn bad_answer(&self, module: &Module, hook: Hook, complaint: &str) -> Box<Failure> {
        let mut failure = Failure::plain(format!("{} returned {complaint}", hook.name()));
        failure.cause = self.hook_start(module, hook).map(|(chunk, line)| {
            let own = chunk == module.bundle.chunk();
            let line = module.bundle.sole_return(line).filter(|_| own).unwrap_or(line);
            module.bundle.fault_in(&chunk, line, failure.message.clone())
        });
        failure
    }

    /// The chunk and the line at which a hook is defined.
    pub(super) fn hook_start(&self, module: &Module, hook: Hook) -> Option<(String, u32)> {
        let function: Function = self.vm.lua.registry_value(module.hook(hook)?).ok()?;
        super::code::definition(&function)
    }

    /// Places `failure`, and adds the rule that was broken to Luau's bare "readonly table".
    pub(super) fn place(&self, view: &View, rights: Rights, failure: Failure) -> Fault {
        let mut fault = view.module.bundle.diagnose(failure);
        if fault.message.contains("readonly table") {
            fault.message = format!("{}: {}", fault.message, Rights::Write.rule());
            if rights != Rights::Write {
                fault.message = format!("{}, and {}", fault.message, rights.rule());
            }
        }
        fault
    }

    #[cold]
    pub(super) fn fail(
        &self,
        attachment: &Attachment,
        view: &View,
        hook: Hook,
        mut failure: Failure,
    ) {
        if failure.out_of_budget || failure.out_of_memory {
            self.journal.hit_limit.set(true);
            attachment.binding.script.overspends.update(|count| count.saturating_add(1));
            self.reclaim_memory(attachment, view, &mut failure);
        }
        self.demote(attachment, self.place(view, hook.rights(attachment.role), failure));
    }

    /// Records `fault`, and takes the attachment to its last good version or switches it off.
    pub(super) fn demote(&self, attachment: &Attachment, fault: Fault) {
        let script = &attachment.binding.script;
        if !script.faults.borrow().iter().any(|known| known.repeats(&fault)) {
            let fault = self.report(fault);
            script.faults.borrow_mut().push(fault);
        }
        let has_fallback = attachment.binding.view(Health::Fallback).is_some();
        attachment.health.set(match attachment.health.get() {
            Health::Current if has_fallback => Health::Fallback,
            _ => Health::Off,
        });
        attachment.credit.take();
        self.checked(self.dress(attachment));
        self.stage.borrow_mut().cast_changed();
    }

    /// Makes the attachment's `self` read the parameters of the version that it now runs.
    pub(super) fn dress(&self, attachment: &Attachment) -> mlua::Result<()> {
        let (Some(own), Some(view)) = (attachment.state.get(), attachment.view()) else {
            return Ok(());
        };
        let own: Table = self.vm.lua.registry_value(own)?;
        let frozen = own.is_readonly();
        own.set_readonly(false);
        own.set_metatable(Some(view.metatable.clone()))?;
        // A key that has become a parameter would hide it.
        view.module
            .info
            .params
            .keys()
            .try_for_each(|name| own.raw_set(name.as_str(), mlua::Nil))?;
        own.set_readonly(frozen);
        Ok(())
    }
}
