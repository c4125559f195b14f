//! One tick, in its four phases.

use super::Game;
use crate::physics::{Overload, Stepper};
use crate::script::Deferred;
use crate::script::dispatch::{self, Contacts, Forces, rules, timers};

impl Game {
    /// Moves the game on by one tick, unless it has finished or its scene could not start.
    pub fn tick(&mut self) {
        self.tick_in_phases(|_| {});
    }

    /// As [`Self::tick`], calling `done` with the name of each phase as it ends.
    pub(crate) fn tick_in_phases(&mut self, mut done: impl FnMut(&'static str)) {
        self.code.log.hit_limit.set(false);
        if !self.can_tick() {
            return;
        }
        self.tell_tap(|| super::Entry::Tick);
        self.tick_in_scene(&mut done);
        self.load_next_scene();
        self.queue_predictions();
        self.announce_reload_if_stopped();
        done("rules");
    }

    pub(super) fn tick_in_scene(&mut self, mut done: impl FnMut(&'static str)) {
        self.stood_still = self.api.status().paused;
        // A force that is asked for in every tick must not add up over a pause.
        let pushes = self.stood_still.then(|| self.state.borrow().world.pushes().to_vec());
        self.begin_tick();
        done("inputs");
        if let Some(pushes) = pushes {
            self.state.borrow_mut().status.paused_ticks += 1;
            self.code.log.tick.set(self.ticks());
            rules::tick(&self.hooks, self.dt());
            self.serve_predictions();
            self.state.borrow_mut().world.set_pushes(pushes);
        } else {
            Forces { hooks: &self.hooks, batch: &self.batch }.gather();
            done("fields and controllers");
            self.move_bodies();
            done("motion");
            rules::tick(&self.hooks, self.dt());
            self.serve_predictions();
            timers::fire(&self.hooks);
        }
        self.end_tick();
    }

    /// Whether the scene has started, and not finished.
    pub fn can_tick(&self) -> bool {
        let status = self.api.status();
        status.started && status.finished.is_none()
    }

    /// For timing the phases of the physics.
    pub(crate) fn stepper(&mut self) -> &mut Stepper {
        &mut self.stepper
    }

    /// Resets what lasts one tick, and passes the keys and text typed since the last to the scene
    /// and the rules.
    fn begin_tick(&self) {
        self.code.log.begin_tick();
        self.api.signals.borrow_mut().clear();
        self.hooks.begin_epoch();
        let mut state = self.state.borrow_mut();
        state.status.quitting = false;
        if !self.stood_still {
            state.world.begin_tick();
        }
        let typed = std::mem::take(&mut state.status.input.typed);
        drop(state);
        typed.iter().for_each(|typed| rules::typed(&self.hooks, typed));
    }

    /// The world is taken out of the state while it moves, and lent back for each call to a script.
    fn move_bodies(&mut self) {
        let mut state = self.state.borrow_mut();
        let (time, dt) = (state.status.time(), state.status.dt());
        let mut world = std::mem::take(&mut state.world);
        state.deferred = Some(Deferred::default());
        drop(state);

        let scripts = &mut Contacts { hooks: &self.hooks, tables: &self.hit_tables };
        let report = self.stepper.step(&mut world, time, dt, scripts);

        let mut state = self.state.borrow_mut();
        state.world = world;
        state.status.tick += 1;
        self.code.log.tick.set(state.status.all_ticks());
        state.apply_deferred();
        drop(state);
        self.hooks.run_inits();
        report.overload.into_iter().for_each(|overload| self.warn_of(overload));
    }

    /// Each kind of overload is reported once for each scene.
    fn warn_of(&self, overload: Overload) {
        let topic = format!("{:?} in {}", std::mem::discriminant(&overload), self.scene());
        let warning = format!("the physics is giving up accuracy to keep going: {overload}");
        self.code.log.warn_once(topic, warning);
    }

    fn end_tick(&self) {
        dispatch::drop_removed(&self.hooks);
        self.state.borrow_mut().status.input.end_tick();
        dispatch::audit_tick(&self.hooks);
    }
}
