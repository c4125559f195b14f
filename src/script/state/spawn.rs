//! Making bodies, and changing them.

use super::edit::{BodyEdit, Edit};
use super::entity::Entity;
use super::game_state::State;
use crate::physics::{Body, BodyId, Hull};
use crate::script::vm::Handle;

/// What `world.spawn` gives a body that does not say.
pub const DEFAULT_HULL: Hull = Hull::Sphere { radius: 0.5 };
const DEFAULT_MASS: f64 = 1.0;

impl State {
    pub fn spawn(&mut self, mut edit: BodyEdit) -> BodyId {
        let mut body = Body::new(DEFAULT_HULL, DEFAULT_MASS);
        let motion = edit.motion(&body);
        body.id = self.world.reserve_id();
        body.position = motion.position.unwrap_or_default();
        body.velocity = motion.velocity.unwrap_or_default();
        body.angle = motion.angle.unwrap_or_default();
        body.spin = motion.spin.unwrap_or_default();
        body.mass = motion.mass.unwrap_or(body.mass);
        body.hull = motion.hull.unwrap_or(body.hull);
        if let Hull::Polygon(_) | Hull::Compound(_) = body.hull {
            // It was the origin of the outline that was placed.
            body.position = body.frame().to_world(body.hull.centre()).extend(body.position.z);
        }
        body.filter = std::mem::take(&mut edit.filter).applied_to(None);

        let (id, mut entity) = (body.id, Entity::default());
        self.replace_scripts(id, &mut entity, &mut edit);
        edit.set_properties(&mut body, &mut entity);
        self.add_body(body, entity);
        id
    }

    /// Changes a body now, unless bodies are moving and the running script was not given this one.
    pub fn edit(&mut self, id: BodyId, edit: Edit) {
        let index = self.world.index_of(id);
        if let Some(deferred) = &self.deferred
            && (index.is_none() || !deferred.involved.contains(&index))
        {
            return self.between_steps(move |state| state.edit(id, edit));
        }
        let Some(index) = index.filter(|&index| !self.world.bodies()[index].removed) else {
            return;
        };
        match edit {
            Edit::Impulse(impulse, at) => self.world.body_mut(index).apply_impulse(impulse, at),
            Edit::Push(force, at, torque) => {
                let centre = self.world.bodies()[index].position.truncate();
                let moment = at.map_or(0.0, |point| (point - centre).perp_dot(force));
                self.world.push(id, force, torque + moment);
            }
            Edit::Remove => {
                self.world.remove(index);
                self.removals = true;
            }
            Edit::Set(mut edit) => {
                self.world.set_motion(index, edit.motion(&self.world.bodies()[index]));
                if !edit.filter.is_empty() {
                    let old = self.world.bodies()[index].filter.clone();
                    self.world.set_filter(index, std::mem::take(&mut edit.filter).applied_to(old));
                }
                let mut entity = std::mem::take(&mut self.bodies[index]);
                self.replace_scripts(id, &mut entity, &mut edit);
                edit.set_properties(self.world.body_mut(index), &mut entity);
                self.bodies[index] = entity;
            }
        }
    }

    fn replace_scripts(&mut self, id: BodyId, entity: &mut Entity, edit: &mut BodyEdit) {
        if !edit.scripts.is_empty() || edit.data.is_some() {
            self.invalidate_lists();
        }
        for (role, bindings) in edit.scripts.drain(..) {
            entity.detach(|attachment| attachment.role == role);
            for binding in bindings {
                entity.add(self.attach(binding, role, Some(Handle::Body(id))));
            }
        }
    }
}
