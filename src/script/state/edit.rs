//! A script's changes to a body, checked and ready to be made now or at the end of the step.

use super::{Binding, Rig, Role, Stage};
use crate::draw::Color;
use crate::physics::{Body, BodyId, Hull, Motion};
use crate::script::vm::Handle;
use glam::{DVec2, DVec3};
use mlua::RegistryKey;
use std::rc::Rc;
use std::sync::Arc;

/// What `world.spawn` gives a body that does not say.
const DEFAULT_RADIUS: f64 = 0.5;
const DEFAULT_MASS: f64 = 1.0;

pub enum Edit {
    Set(Box<BodyEdit>),
    /// An impulse, and the point at which it acts if that is not the centre.
    Impulse(DVec3, Option<DVec2>),
    Remove,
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
    /// `grip`, `air_grip`, `top_speed` and `top_spin`.
    pub limits: [Option<f64>; 4],
    pub name: Option<Arc<str>>,
    pub color: Option<Color>,
    pub sprite: Option<Arc<str>>,
    pub data: Option<RegistryKey>,
    /// Each list replaces all the body's scripts in that role.
    pub scripts: Vec<(Role, Vec<Rc<Binding>>)>,
}

impl BodyEdit {
    fn motion(&self, body: &Body) -> Motion {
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
            spin: self.spin,
            mass: self.mass,
            hull: self.radius.map(|radius| Hull::Sphere { radius }).or(boxed),
        }
    }

    /// Makes the changes that are not [`Self::motion`].
    fn furnish(self, body: &mut Body, rig: &mut Rig) {
        let limits = &mut body.limits;
        let limits =
            [&mut limits.grip, &mut limits.air_grip, &mut limits.top_speed, &mut limits.top_spin];
        for (limit, given) in limits.into_iter().zip(self.limits) {
            *limit = given.unwrap_or(*limit);
        }
        body.name = self.name.or(body.name.take());
        body.reacts = rig.reacts();
        rig.look.color = self.color.or(rig.look.color);
        rig.look.sprite = self.sprite.or(rig.look.sprite.take());
        rig.data = self.data.or(rig.data.take());
    }
}

impl Stage {
    pub fn spawn(&mut self, mut edit: BodyEdit) -> BodyId {
        let mut body = Body::new(Hull::Sphere { radius: DEFAULT_RADIUS }, DEFAULT_MASS);
        let motion = edit.motion(&body);
        body.id = self.world.reserve_id();
        body.position = motion.position.unwrap_or_default();
        body.velocity = motion.velocity.unwrap_or_default();
        body.angle = motion.angle.unwrap_or_default();
        body.spin = motion.spin.unwrap_or_default();
        body.mass = motion.mass.unwrap_or(body.mass);
        body.hull = motion.hull.unwrap_or(body.hull);

        let (id, mut rig) = (body.id, Rig::default());
        self.rerig(id, &mut rig, &mut edit);
        edit.furnish(&mut body, &mut rig);
        self.add_body(body, rig);
        id
    }

    /// Changes a body now, unless bodies are moving and this one is not at hand.
    pub fn edit(&mut self, id: BodyId, edit: Edit) {
        let index = self.world.index_of(id);
        if let Some(step) = &mut self.step
            && (index.is_none() || !step.at_hand.contains(&index))
        {
            return step.edits.push((id, edit));
        }
        let Some(index) = index.filter(|&index| !self.world.bodies()[index].removed) else {
            return;
        };
        match edit {
            Edit::Impulse(impulse, at) => self.world.body_mut(index).apply_impulse(impulse, at),
            Edit::Remove => {
                self.world.remove(index);
                self.removals = true;
            }
            Edit::Set(mut edit) => {
                self.world.set_motion(index, edit.motion(&self.world.bodies()[index]));
                let mut rig = std::mem::take(&mut self.rigs[index]);
                self.rerig(id, &mut rig, &mut edit);
                edit.furnish(self.world.body_mut(index), &mut rig);
                self.rigs[index] = rig;
            }
        }
    }

    fn rerig(&mut self, id: BodyId, rig: &mut Rig, edit: &mut BodyEdit) {
        if !edit.scripts.is_empty() || edit.data.is_some() {
            self.cast_changed();
        }
        for (role, bindings) in edit.scripts.drain(..) {
            rig.detach(|attachment| attachment.role == role);
            for binding in bindings {
                rig.add(self.attach(binding, role, Some(Handle::Body(id))));
            }
        }
    }
}
