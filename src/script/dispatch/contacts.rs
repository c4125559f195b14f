//! The scripts' part while bodies move: the physics asks them about each hit and each pad.

use super::dispatcher::Dispatcher;
use super::formula;
use super::results::{Ruling, law};
use crate::physics::{self, Answer, Hit, Law, Other, PadEvent, World};
use crate::script::api::hit::HitTables;
use crate::script::code::Hook;
use crate::script::state::{Attachment, Entity, Role, State};
use crate::script::vm::{Handle, Scalar};
use std::rc::Rc;

/// One side of a hit: whose scripts are asked, and the hit as it is shown to them.
#[derive(Clone, Copy)]
struct Side {
    party: Other,
    role: Role,
    hit: Hit,
}

impl Side {
    /// The side of `hit.body`, then that of what it hit. The ground has none.
    #[inline]
    fn both(hit: &Hit) -> (Self, Option<Self>) {
        let role = if hit.other == Other::Ground { Role::Landing } else { Role::Response };
        let far = match hit.other {
            Other::Body(body) => {
                let (other, shapes) = (Other::Body(hit.body), [hit.shapes[1], hit.shapes[0]]);
                Some(Hit { body, other, shapes, normal: -hit.normal, ..*hit })
            }
            Other::Wall(_) => Some(*hit),
            Other::Ground => None,
        };
        let near = Self { party: Other::Body(hit.body), role, hit: *hit };
        (near, far.map(|mirrored| Self { party: hit.other, role, hit: mirrored }))
    }

    /// Its `place`th script. Scripts can change the list as it is gone through.
    #[inline]
    fn script(&self, state: &State, place: usize) -> Option<Rc<Attachment>> {
        let entity: &Entity = match self.party {
            Other::Body(index) => state.bodies.get(index)?,
            Other::Wall(index) => state.walls.get(&state.world.walls()[index].id)?,
            Other::Ground => return None,
        };
        entity.with_role(self.role).nth(place).cloned()
    }
}

pub struct Contacts<'a> {
    pub hooks: &'a Dispatcher,
    pub tables: &'a HitTables,
}

impl Contacts<'_> {
    /// Puts the moving world where scripts can reach it, for as long as `work` takes.
    #[inline]
    fn with_world<T>(
        &self,
        world: &mut World,
        involved: [Option<usize>; 2],
        work: impl FnOnce() -> T,
    ) -> T {
        let mut exchange = || {
            let mut state = self.hooks.state.borrow_mut();
            std::mem::swap(&mut state.world, world);
            if let Some(deferred) = &mut state.deferred {
                deferred.involved = involved;
            }
        };
        exchange();
        let result = work();
        exchange();
        result
    }

    /// A side's answer, if it has a law.
    fn answer(&self, side: &Side) -> Option<Ruling> {
        let hooks = self.hooks;
        hooks.runtime.caller.hit.set(Some(side.hit));
        let ask = |attachment: &Attachment| {
            let args = [Scalar::handle(Handle::Hit)];
            hooks.invoke(attachment, Hook::Impulse, &args, |results| law(results, &side.hit))
        };
        let mut scripts = (0..).map_while(|place| side.script(&hooks.state.borrow(), place));
        scripts.find_map(|attachment| ask(&attachment)).or_else(|| {
            let needs_default = side.role == Role::Response && matches!(side.party, Other::Body(_));
            let default = hooks.state.borrow().root.with_role(Role::Response).next()?.clone();
            needs_default.then(|| ask(&default))?
        })
    }

    fn call_react(&self, side: &Side) -> mlua::Result<()> {
        let hooks = self.hooks;
        let handle = |index: usize| {
            Scalar::handle(Handle::Body(hooks.state.borrow().world.bodies()[index].id))
        };
        let other =
            if let Other::Body(index) = side.hit.other { handle(index) } else { Scalar::NIL };
        let scripts = (0..).map_while(|place| side.script(&hooks.state.borrow(), place));
        for attachment in scripts.filter(|attachment| attachment.has(Hook::React)) {
            let table = self.tables.make(&hooks.runtime.vm, &hooks.state.borrow().world, &side.hit);
            let table = table.map_err(|failure| mlua::Error::runtime(failure.message))?;
            let args = [handle(side.hit.body), other, Scalar::stored(table)];
            hooks.notify(&attachment, Hook::React, &args);
        }
        Ok(())
    }
}

impl physics::Scripts for Contacts<'_> {
    fn law(&mut self, world: &mut World, hit: &Hit) -> Answer {
        let (near, far) = Side::both(hit);
        let answers = || (self.answer(&near), far.and_then(|far| self.answer(&far)));
        match self.with_world(world, [None; 2], answers) {
            (Some(a), Some(b)) => a.against(b),
            (Some(only), None) | (None, Some(only)) => only.answer,
            (None, None) => Some(Law { impulse: hit.mass * hit.speed, friction: 0.0 }),
        }
    }

    fn formula(&mut self, hit: &Hit) -> Option<Answer> {
        let state = self.hooks.state.borrow();
        let mine = state.formula(hit.body)?.clone();
        let theirs = match hit.other {
            Other::Body(other) => Some(state.formula(other)?).filter(|law| !Rc::ptr_eq(law, &mine)),
            Other::Wall(wall) if state.is_bare_wall(wall) => None,
            Other::Wall(_) | Other::Ground => return None,
        };
        let theirs = theirs.cloned();
        drop(state);
        let ruling = formula::apply(self.hooks, &mine, hit)?;
        match theirs {
            Some(theirs) => Some(ruling.against(formula::apply(self.hooks, &theirs, hit)?)),
            None => Some(ruling.answer),
        }
    }

    fn react(&mut self, world: &mut World, hit: &Hit) {
        let (near, far) = Side::both(hit);
        let other = if let Other::Body(index) = hit.other { Some(index) } else { None };
        self.with_world(world, [Some(hit.body), other], || {
            self.hooks.checked(
                [Some(near), far].iter().flatten().try_for_each(|side| self.call_react(side)),
            );
        });
    }

    fn pad(&mut self, world: &mut World, pad: usize, body: usize, event: PadEvent, _time: f64) {
        let (mut state, id) = (self.hooks.state.borrow_mut(), world.bodies()[body].id);
        if let (Some(deferred), PadEvent::Enter | PadEvent::Leave) = (&mut state.deferred, event) {
            deferred.crossings.insert((world.pads()[pad].id, id), event == PadEvent::Enter);
        }
        let Some(script) = state.pads[pad].scripts().first().cloned() else { return };
        drop(state);
        let handle = Scalar::handle(Handle::Body(id));
        self.with_world(world, [Some(body), None], || match event {
            PadEvent::Enter => self.hooks.notify(&script, Hook::Enter, &[handle]),
            PadEvent::Stay(dt) => {
                self.hooks.notify(&script, Hook::Stay, &[handle, Scalar::number(dt)])
            }
            PadEvent::Leave => self.hooks.notify(&script, Hook::Leave, &[handle]),
        });
    }
}
