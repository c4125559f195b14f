//! Laws that are the same for whoever asks.
//!
//! Most are a formula in the hit's speed and mass and their own parameters. Such a law is called as
//! no attachment in particular, and once for both sides of a hit if both have it. Whether a law is
//! one is found by trying: if it turns to the host for anything else, fails or takes long, the
//! answer is dropped and that version is asked in the ordinary way from then on. The trial leaves
//! no trace in the game, so it does not matter when it is made.

use super::Host;
use super::caller::Rights;
use super::code::Hook;
use super::contacts::law;
use super::state::{Attachment, Binding, Health};
use super::vm::{Arg, Handle};
use crate::physics::{Answer, Hit};
use std::time::Instant;

/// Well within what every call brings with it, so that no attachment need be charged.
const FORMULA_BUDGET: i64 = 100;

impl Attachment {
    /// Whether it has a law, and a `self` that holds nothing and cannot come to.
    pub fn may_be_formula(&self) -> bool {
        let Some(view) = self.view() else { return false };
        let has = |hook| view.module.hook(hook).is_some();
        has(Hook::Impulse)
            && !(has(Hook::Init) || has(Hook::Reloaded) || has(Hook::React))
            && self.health.get() == Health::Current
            && self.state.get().is_none()
    }
}

impl Host {
    /// The answer of a binding's law, if that is a formula.
    #[inline]
    pub(super) fn apply_formula(&self, binding: &Binding, hit: &Hit) -> Option<Answer> {
        let view = binding.view(Health::Current).filter(|view| !view.module.no_formula.get())?;
        let function = view.module.hook(Hook::Impulse)?;
        let _visit = self.caller.visit(Rights::Formula);
        let mut fuel = FORMULA_BUDGET;
        let started = self.profiling.get().then(Instant::now);
        let needs = view.module.needs;
        let own = Arg::Kept(if needs.only_params { &view.values } else { &view.blank });
        let results = if needs.only_numbers.is_some() {
            let args = [Arg::Kept(function), own, Arg::Number(hit.speed), Arg::Number(hit.mass)];
            self.vm.call(&self.sandbox().formula, &args, &mut fuel).ok()
        } else {
            self.caller.hit.set(Some(*hit));
            self.vm.call(function, &[own, Arg::Handle(Handle::Hit)], &mut fuel).ok()
        };
        if let Some(started) = started {
            binding.script.charge(1, FORMULA_BUDGET - fuel, started.elapsed());
        }
        let overreached = self.caller.overreached.take();
        let answer = results.filter(|_| !overreached).and_then(|results| law(results, hit).ok());
        match answer {
            Some(_) => binding.script.proven.set(true),
            None => view.module.no_formula.set(true),
        }
        answer
    }
}
