//! Step 3 of a tick: the physics moves the bodies, and asks scripts about each hit and each pad.

use super::Host;
use super::api::{Range, hit};
use super::code::Hook;
use super::phases::optional_number;
use super::state::{Attachment, Rig, Role, Stage, Step};
use super::vm::{Arg, Handle, Results, Scalar};
use crate::physics::{self, Answer, Hit, Law, Other, PadEvent, Stepper, World};
use std::rc::Rc;

impl Host {
    pub fn move_bodies(&self, stepper: &mut Stepper) {
        let mut stage = self.stage.borrow_mut();
        let (time, dt) = (stage.facts.time(), stage.facts.dt());
        let mut world = std::mem::take(&mut stage.world);
        stage.step = Some(Step::default());
        drop(stage);

        stepper.step(&mut world, time, dt, &mut Contacts(self));

        let mut stage = self.stage.borrow_mut();
        stage.world = world;
        stage.facts.tick += 1;
        stage.end_step();
        drop(stage);
        self.settle();
    }
}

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
                Some(Hit { body, other: Other::Body(hit.body), normal: -hit.normal, ..*hit })
            }
            Other::Wall(_) => Some(*hit),
            Other::Ground => None,
        };
        let near = Self { party: Other::Body(hit.body), role, hit: *hit };
        (near, far.map(|mirrored| Self { party: hit.other, role, hit: mirrored }))
    }

    /// Its `place`th script. Scripts can change the list as it is gone through.
    #[inline]
    fn script(&self, stage: &Stage, place: usize) -> Option<Rc<Attachment>> {
        let rig: &Rig = match self.party {
            Other::Body(index) => stage.rigs.get(index)?,
            Other::Wall(index) => stage.wall_rigs.get(&index)?,
            Other::Ground => return None,
        };
        rig.with_role(self.role).nth(place).cloned()
    }
}

struct Contacts<'a>(&'a Host);

impl Contacts<'_> {
    /// Puts the moving world where scripts can reach it, for as long as `work` takes.
    #[inline]
    fn lend<T>(
        &self,
        world: &mut World,
        at_hand: [Option<usize>; 2],
        work: impl FnOnce() -> T,
    ) -> T {
        let mut exchange = || {
            let mut stage = self.0.stage.borrow_mut();
            std::mem::swap(&mut stage.world, world);
            if let Some(step) = &mut stage.step {
                step.at_hand = at_hand;
            }
        };
        exchange();
        let result = work();
        exchange();
        result
    }

    /// A side's answer, if it has a law.
    fn answer(&self, side: &Side) -> Option<Answer> {
        let host = self.0;
        host.caller.hit.set(Some(side.hit));
        let ask = |attachment: &Attachment| {
            let args = [Arg::Handle(Handle::Hit)];
            host.invoke(attachment, Hook::Impulse, &args, |results| law(results, &side.hit))
        };
        let mut scripts = (0..).map_while(|place| side.script(&host.stage.borrow(), place));
        scripts.find_map(|attachment| ask(&attachment)).or_else(|| {
            let lawless_body = side.role == Role::Response && matches!(side.party, Other::Body(_));
            let usual = host.stage.borrow().root.with_role(Role::Response).next()?.clone();
            lawless_body.then(|| ask(&usual))?
        })
    }

    fn tell(&self, side: &Side) -> mlua::Result<()> {
        let host = self.0;
        let handle =
            |index: usize| Arg::Handle(Handle::Body(host.stage.borrow().world.bodies()[index].id));
        let other = if let Other::Body(index) = side.hit.other { handle(index) } else { Arg::Nil };
        let scripts = (0..).map_while(|place| side.script(&host.stage.borrow(), place));
        for attachment in scripts.filter(|attachment| attachment.has(Hook::React)) {
            let table = host.vm.lua.create_registry_value(hit::table(&host.vm.lua, &side.hit)?)?;
            host.notify(
                &attachment,
                Hook::React,
                &[handle(side.hit.body), other, Arg::Kept(&table)],
            );
            host.vm.lua.remove_registry_value(table)?;
        }
        Ok(())
    }
}

impl physics::Scripts for Contacts<'_> {
    fn law(&mut self, world: &mut World, hit: &Hit) -> Answer {
        let (near, far) = Side::both(hit);
        let answers = || (self.answer(&near), far.and_then(|far| self.answer(&far)));
        match self.lend(world, [None; 2], answers) {
            (Some(a), Some(b)) => mean(a, b),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => Some(Law { impulse: hit.mass * hit.speed, friction: 0.0 }),
        }
    }

    fn formula(&mut self, hit: &Hit) -> Option<Answer> {
        let stage = self.0.stage.borrow();
        let mine = stage.formula(hit.body)?.clone();
        let theirs = match hit.other {
            Other::Body(other) => Some(stage.formula(other)?).filter(|law| !Rc::ptr_eq(law, &mine)),
            Other::Wall(wall) if !stage.wall_rigs.contains_key(&wall) => None,
            Other::Wall(_) | Other::Ground => return None,
        };
        let theirs = theirs.cloned();
        drop(stage);
        let answer = self.0.apply_formula(&mine, hit)?;
        match theirs {
            Some(theirs) => Some(mean(answer, self.0.apply_formula(&theirs, hit)?)),
            None => Some(answer),
        }
    }

    fn react(&mut self, world: &mut World, hit: &Hit) {
        let (near, far) = Side::both(hit);
        let other = if let Other::Body(index) = hit.other { Some(index) } else { None };
        self.lend(world, [Some(hit.body), other], || {
            self.0.checked([Some(near), far].iter().flatten().try_for_each(|side| self.tell(side)));
        });
    }

    fn pad(&mut self, world: &mut World, pad: usize, body: usize, event: PadEvent, _time: f64) {
        let stage = self.0.stage.borrow();
        let Some(script) = stage.pad_rigs[pad].scripts().first().cloned() else { return };
        drop(stage);
        let handle = Arg::Handle(Handle::Body(world.bodies()[body].id));
        self.lend(world, [Some(body), None], || match event {
            PadEvent::Enter => self.0.notify(&script, Hook::Enter, &[handle]),
            PadEvent::Stay(dt) => self.0.notify(&script, Hook::Stay, &[handle, Arg::Number(dt)]),
            PadEvent::Leave => self.0.notify(&script, Hook::Leave, &[handle]),
        });
    }
}

/// The pair passes through if either side says so.
fn mean(a: Answer, b: Answer) -> Answer {
    let (a, b) = (a?, b?);
    Some(Law { impulse: a.impulse.midpoint(b.impulse), friction: a.friction.midpoint(b.friction) })
}

/// What an `impulse` returned. Less than a dead stop counts as one.
#[inline]
pub fn law([impulse, friction, ..]: Results, hit: &Hit) -> Result<Answer, String> {
    if impulse == Scalar::Boolean(false) {
        return Ok(None);
    }
    let Some(impulse) = optional_number(impulse, "the impulse", Range::FINITE)? else {
        return Err("nothing; it must give the impulse, or false to pass through".to_owned());
    };
    let friction = optional_number(friction, "the friction", Range::FRICTION)?;
    Ok(Some(Law {
        impulse: impulse.max(hit.mass * hit.speed),
        friction: friction.unwrap_or_default(),
    }))
}
