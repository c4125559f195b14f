//! The scripts' part in each step of a tick, and in drawing.

use super::Host;
use super::api::Range;
use super::api::draw::Sketch;
use super::caller::Rights;
use super::code::Hook;
use super::state::{Attachment, Health, Role};
use super::vm::{Arg, Handle, Results, Scalar};
use crate::draw::{DrawContext, DrawList, Layer};
use crate::message::Event;
use crate::physics::{Body, Wanted};
use glam::DVec3;

/// Stored data is checked this often, and more often just after new code has arrived.
const AUDIT_TICKS: u64 = 64;

impl Host {
    /// Takes in a play event, for the next tick.
    pub fn play(&self, event: &Event) {
        self.stage.borrow_mut().facts.input.apply(event);
    }

    /// Begins a tick or an edit.
    pub(super) fn begin_epoch(&self) {
        self.epoch.update(|epoch| epoch + 1);
        self.journal.allow_prints();
        self.stage.borrow().new_walls.set(false);
    }

    /// Runs the `init` of every attachment that has been made since this was last done.
    pub(super) fn settle(&self) {
        let unborn = std::mem::take(&mut self.stage.borrow_mut().unborn);
        unborn.iter().for_each(|attachment| self.initialise(attachment));
    }

    /// Step 1: the scene and the rules hear of the keys typed since the last tick.
    pub fn deliver_keys(&self) {
        self.begin_epoch();
        let mut stage = self.stage.borrow_mut();
        stage.world.begin_tick();
        let typed = std::mem::take(&mut stage.facts.input.typed);
        drop(stage);
        for name in typed {
            let Some(name) = self.checked(self.vm.lua.create_registry_value(name)) else { return };
            // Each key is a turn of its own: a hundred presses cost a hundred budgets.
            self.epoch.update(|epoch| epoch + 1);
            self.run_rules(Hook::Key, Arg::Kept(&name));
        }
    }

    /// Step 2: every field and controller reads the same state, and gives its contribution.
    pub fn gather_contributions(&self) {
        let (roster, dt, count) = {
            let mut stage = self.stage.borrow_mut();
            (stage.roster(), stage.facts.dt(), stage.rigs.len())
        };
        let _locks = self.vm.lock_scope();
        if !(roster.fields.is_empty() && roster.riders.is_empty()) {
            let stage = self.stage.borrow();
            let rigs = roster.with_data.iter().map(|&index| &stage.rigs[index]);
            let locked =
                self.vm.lock(rigs.chain([&stage.root]).filter_map(|rig| rig.data.as_ref()));
            drop(stage);
            self.checked(locked);
        }

        let uniform = roster.fields.iter().filter_map(|field| self.uniform(field));
        self.give_every_body(uniform.fold(DVec3::ZERO, |sum, part| sum + part));
        for field in roster.fields.iter().filter(|field| field.has(Hook::At)) {
            self.kick_every_body(field, count, dt);
        }
        for &(index, ref rider) in &roster.riders {
            if rider.role == Role::Controller {
                self.steer(rider, index, dt);
                continue;
            }
            if let Some(own) = self.uniform(rider) {
                let mut stage = self.stage.borrow_mut();
                stage.world.body_mut(index).uniform += own;
                stage.uniform = None;
            }
            self.kick(rider, index, dt);
        }
    }

    fn uniform(&self, field: &Attachment) -> Option<DVec3> {
        self.invoke(field, Hook::Uniform, &[], acceleration)
    }

    fn give_every_body(&self, uniform: DVec3) {
        let mut stage = self.stage.borrow_mut();
        if stage.uniform.replace(uniform) != Some(uniform) {
            stage.world.bodies_mut().iter_mut().for_each(|body| body.uniform = uniform);
        }
    }

    /// A call by itself deals with `init` and with falling back; a sweep does the rest, to a fault.
    fn kick_every_body(&self, field: &Attachment, count: usize, dt: f64) {
        let mut index = 0;
        while index < count {
            let answered = self.kick(field, index, dt);
            index += 1;
            if answered {
                let kick =
                    |body: &mut Body, results| acceleration(results).map(|a| body.kick(a * dt));
                index = self.sweep_field(field, index, kick);
            }
        }
    }

    /// Says whether the field answered.
    #[inline]
    fn kick(&self, field: &Attachment, index: usize, dt: f64) -> bool {
        let answer = self.ask_about(field, Hook::At, index, dt, acceleration);
        answer.map(|a| self.stage.borrow_mut().world.body_mut(index).kick(a * dt)).is_some()
    }

    fn steer(&self, controller: &Attachment, index: usize, dt: f64) {
        if let Some(wanted) = self.ask_about(controller, Hook::Update, index, dt, wanted) {
            self.stage.borrow_mut().world.body_mut(index).steer(wanted, dt);
        }
    }

    #[inline]
    fn ask_about<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        index: usize,
        dt: f64,
        check: impl Fn(Results) -> Result<T, String>,
    ) -> Option<T> {
        let stage = self.stage.borrow();
        let id = Some(&stage.world.bodies()[index]).filter(|body| !body.removed)?.id;
        drop(stage);
        self.invoke(attachment, hook, &[Arg::Handle(Handle::Body(id)), Arg::Number(dt)], check)
    }

    /// Step 4: the scene's and the rules' `tick`. Then what was removed is dropped.
    pub fn run_ticks(&self) {
        let dt = self.stage.borrow().facts.dt();
        self.run_rules(Hook::Tick, Arg::Number(dt));

        let mut stage = self.stage.borrow_mut();
        stage.facts.input.end_tick();
        stage.sweep();
        let age = stage.facts.tick.saturating_sub(stage.facts.reloaded_at);
        drop(stage);
        if age.is_power_of_two() || age.is_multiple_of(AUDIT_TICKS) {
            self.audit();
        }
    }

    fn run_rules(&self, hook: Hook, arg: Arg) {
        let roster = self.stage.borrow_mut().roster();
        for rule in &roster.rules {
            self.notify(rule, hook, &[arg]);
        }
        self.settle();
    }

    /// Runs every `draw` hook. Whatever they do, the simulation is as it was.
    pub fn draw(&self, context: DrawContext) -> DrawList {
        self.sketch.replace(Some(Sketch::new(context)));
        let _locks = self.vm.lock_scope();
        let roster = self.stage.borrow_mut().roster();
        for painter in &roster.painters {
            self.paint(painter);
        }
        self.sketch.take().map(|sketch| sketch.list).unwrap_or_default()
    }

    /// Draws with the newest version whose `draw` has not failed.
    fn paint(&self, painter: &Attachment) {
        let script = &painter.binding.script;
        for health in [painter.health.get(), Health::Fallback] {
            let Some(view) = painter.binding.view(health) else { return };
            let Some(function) = view.module.hook(Hook::Draw) else { return };
            let version = view.module.bundle.fingerprint;
            if script.draw_faults.borrow().iter().any(|(failed, _)| *failed == version) {
                continue;
            }
            if let Some(sketch) = &mut *self.sketch.borrow_mut() {
                sketch.layer = Layer::default();
            }
            let own = painter.state.get().unwrap_or(&view.blank);
            if let Err(failure) = self.call(painter, Hook::Draw, function, own, &[]) {
                let fault = self.report(self.place(&view, Rights::Draw, *failure));
                script.draw_faults.borrow_mut().push((version, fault));
            }
            return;
        }
    }
}

/// One result that must be a number in `range`, or nil.
#[inline]
pub fn optional_number(result: Scalar, name: &str, range: Range) -> Result<Option<f64>, String> {
    #[cold]
    fn complaint(result: Scalar, name: &str, range: Range) -> String {
        let given = match result {
            Scalar::Number(number) => super::show::number(number),
            Scalar::Boolean(on) => on.to_string(),
            Scalar::Other(what) => what.to_owned(),
            Scalar::Nil => "nil".to_owned(),
        };
        format!("{given} as {name}, which must be {range}")
    }
    match result {
        Scalar::Number(number) if range.holds(number) => Ok(Some(number)),
        Scalar::Nil => Ok(None),
        other => Err(complaint(other, name, range)),
    }
}

#[inline]
fn acceleration([x, y, z, _]: Results) -> Result<DVec3, String> {
    let part =
        |result, name| optional_number(result, name, Range::FORCE).map(Option::unwrap_or_default);
    Ok(DVec3::new(part(x, "ax")?, part(y, "ay")?, part(z, "az")?))
}

fn wanted([vx, vy, vz, spin]: Results) -> Result<Wanted, String> {
    let part = |result, name| optional_number(result, name, Range::COORDINATE);
    Ok(Wanted {
        vx: part(vx, "vx")?,
        vy: part(vy, "vy")?,
        vz: part(vz, "vz")?,
        spin: part(spin, "spin")?,
    })
}
