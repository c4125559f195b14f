//! What a field that is a formula is shown in place of a body: see `dispatch/field_pass.rs`.

use super::body;
use super::context::{Api, define, indexed};
use crate::physics::{Body, BodyId};
use crate::script::vm::{Slot, StandIn, Vm};
use mlua::Value;
use std::cell::Cell;
use std::rc::Rc;

pub struct BodyStandIn {
    stand_in: StandIn,
    /// The body that it now stands for.
    body: Rc<Cell<BodyId>>,
}

impl BodyStandIn {
    pub fn new(api: &Api) -> mlua::Result<Self> {
        let body = Rc::new(Cell::default());
        let shown = body.clone();
        // A formula cannot call the host, so the functions that give nil here are never reached.
        let other_numbers = move |api: &Api, _, key: &[u8]| body::quick(api, shown.get(), key);
        let metatable = indexed(api, other_numbers, |_, _, _| Ok(Value::Nil))?;
        define(api, &metatable, "__tostring", |_, ()| Ok(Value::Nil))?;
        let names = [c"x", c"y", c"z", c"vx", c"vy", c"vz", c"mass", c"radius"];
        Ok(Self { stand_in: StandIn::new(&api.runtime.vm, names, metatable)?, body })
    }

    #[inline(always)]
    pub fn of(&self, vm: &Vm, body: &Body) -> Slot {
        let (at, going) = (body.position, body.velocity);
        self.body.set(body.id);
        let numbers = [at.x, at.y, at.z, going.x, going.y, going.z, body.mass, body.hull.radius()];
        self.stand_in.showing(vm, numbers)
    }
}
