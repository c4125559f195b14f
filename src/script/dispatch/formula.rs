//! Bounce laws that give the same answer for every attachment.
//!
//! Most are a formula in the hit's speed and mass and their own parameters. Such a law is called as
//! no attachment in particular, and once for both sides of a hit if both have it. Whether a law is
//! one is found by trying: if it calls the host for anything else, fails or takes long, the
//! answer is dropped and that version is asked in the ordinary way from then on. The trial leaves
//! no trace in the game, so it does not matter when it is made.

use super::dispatcher::Dispatcher;
use super::results::{Ruling, law};
use crate::physics::Hit;
use crate::script::code::{Binding, Health, Hook};
use crate::script::runtime::Rights;
use crate::script::vm::{Handle, Scalar};
use std::time::Instant;

/// Far less than the steps that every call is given, so that no attachment need be charged.
const FORMULA_BUDGET: i64 = 100;

/// The answer of a binding's law, if that is a formula.
#[inline]
pub fn apply(hooks: &Dispatcher, binding: &Binding, hit: &Hit) -> Option<Ruling> {
    let version =
        binding.version(Health::Current).filter(|version| !version.module.no_formula.get())?;
    // A debugger would see the trial, which is not made on every run.
    let function = version.module.hook(Hook::Impulse).filter(|_| !hooks.runtime.vm.has_stops())?;
    let _call = hooks.runtime.enter(Rights::Formula);
    let mut fuel = FORMULA_BUDGET;
    let started = hooks.profiling.get().then(Instant::now);
    hooks.runtime.caller.hit.set(Some(*hit));
    let args = [Scalar::handle(Handle::Hit)];
    let results = hooks.runtime.vm.call_on([function, &version.blank], &args, &mut fuel).ok();
    if let Some(started) = started {
        binding.script.charge(1, FORMULA_BUDGET - fuel, started.elapsed());
    }
    let called_host = hooks.runtime.caller.called_host.take();
    let answer = results.filter(|_| !called_host).and_then(|results| law(results, hit).ok());
    match answer {
        Some(_) => binding.script.proven.set(true),
        None => version.module.no_formula.set(true),
    }
    answer
}
