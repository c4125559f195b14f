//! A script's changes to a body, checked and ready to be made now or at the end of the step.

use super::attachment::{Ration, Role};
use super::entity::Entity;
use crate::draw::Look;
use crate::physics::{Body, Filter, Hull, Motion};
use crate::script::code::Binding;
use glam::{DVec2, DVec3};
use mlua::RegistryKey;
use std::rc::Rc;
use std::sync::Arc;

pub enum Edit {
    Set(Box<BodyEdit>),
    /// An impulse, and the point at which it acts if that is not the centre.
    Impulse(DVec3, Option<DVec2>),
    /// A force, the point at which it acts if that is not the centre, and a torque.
    Push(DVec2, Option<DVec2>, f64),
    Remove,
}

/// A new `group` and new `ignores`. `None` leaves that part alone.
#[derive(Default)]
pub struct FilterEdit {
    pub group: Option<Option<Arc<str>>>,
    pub ignores: Option<Filter>,
}

impl FilterEdit {
    pub(super) fn is_empty(&self) -> bool {
        self.group.is_none() && self.ignores.is_none()
    }

    pub(super) fn applied_to(self, old: Option<Arc<Filter>>) -> Option<Arc<Filter>> {
        if self.is_empty() {
            return old;
        }
        let old = old.map(Arc::unwrap_or_clone).unwrap_or_default();
        let group = self.group.unwrap_or_else(|| old.group.clone());
        let new = Filter { group, ..self.ignores.unwrap_or(old) };
        (new != Filter::default()).then(|| Arc::new(new))
    }
}

/// The table given to `spawn` or `set`. `None` leaves that part alone.
#[derive(Default)]
pub struct BodyEdit {
    pub position: [Option<f64>; 3],
    pub velocity: [Option<f64>; 3],
    pub angle: Option<f64>,
    pub spin: Option<f64>,
    pub mass: Option<f64>,
    pub radius: Option<f64>,
    /// A box's length, width and height.
    pub size: [Option<f64>; 3],
    /// In place of those.
    pub outline: Option<Hull>,
    pub fixed_angle: Option<bool>,
    pub surface_speed: Option<f64>,
    pub ground_friction: Option<f64>,
    pub filter: FilterEdit,
    /// `grip`, `air_grip`, `top_speed` and `top_spin`.
    pub limits: [Option<f64>; 4],
    pub ration: Ration,
    pub name: Option<Arc<str>>,
    pub look: Look,
    pub data: Option<RegistryKey>,
    /// Each list replaces all the body's scripts in that role.
    pub scripts: Vec<(Role, Vec<Rc<Binding>>)>,
}

impl BodyEdit {
    pub(super) fn motion(&self, body: &Body) -> Motion {
        let merge = |given: [Option<f64>; 3], old: [f64; 3]| {
            let merged = std::array::from_fn(|axis| given[axis].unwrap_or(old[axis]));
            given.iter().any(Option::is_some).then_some(merged)
        };
        let boxed = merge(self.size, body.hull.size());
        let boxed = boxed.map(|[length, width, height]| Hull::Box { length, width, height });
        Motion {
            position: merge(self.position, body.position.into()).map(DVec3::from),
            velocity: merge(self.velocity, body.velocity.into()).map(DVec3::from),
            angle: self.angle,
            spin: self
                .spin
                .or((self.fixed_angle == Some(true) && !body.fixed_angle).then_some(0.0)),
            mass: self.mass,
            hull: self
                .outline
                .clone()
                .or(self.radius.map(|radius| Hull::Sphere { radius }))
                .or(boxed),
        }
    }

    /// Makes the changes that are neither [`Self::motion`] nor its filter.
    pub(super) fn set_properties(self, body: &mut Body, entity: &mut Entity) {
        let limits = &mut body.limits;
        let limits =
            [&mut limits.grip, &mut limits.air_grip, &mut limits.top_speed, &mut limits.top_spin];
        for (limit, given) in limits.into_iter().zip(self.limits) {
            *limit = given.unwrap_or(*limit);
        }
        body.name = self.name.or(body.name.take());
        body.reacts = entity.reacts();
        body.ground_friction = self.ground_friction.unwrap_or(body.ground_friction);
        body.fixed_angle = self.fixed_angle.unwrap_or(body.fixed_angle);
        body.surface_speed = self.surface_speed.unwrap_or(body.surface_speed);
        if self.ration != Ration::default() {
            let (new, old) = (self.ration, entity.ration().unwrap_or_default());
            let (steps, bytes) = (new.steps.or(old.steps), new.bytes.or(old.bytes));
            entity.set_ration(Some(Ration { steps, bytes }));
        }
        entity.look.update(self.look);
        entity.data = self.data.or(entity.data.take());
    }
}
