//! Making pads, changing them, and finding who is on one.

use super::attachment::Role;
use super::entity::Entity;
use super::game_state::State;
use crate::draw::Look;
use crate::physics::{BodyId, Mount, Pad, PadId};
use crate::script::code::Binding;
use crate::script::vm::Handle;
use glam::DVec2;
use mlua::RegistryKey;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

const DEFAULT_RADIUS: f64 = 1.0;

/// The table given to `add_pad` or `pad:set`. `None` leaves that part alone.
#[derive(Default)]
pub struct PadEdit {
    pub centre: [Option<f64>; 2],
    pub angle: Option<f64>,
    pub radius: Option<f64>,
    pub corners: Option<Arc<[DVec2]>>,
    pub touches_hull: Option<bool>,
    pub height: Option<f64>,
    /// The body to ride on, or none to get off.
    pub follow: Option<Option<BodyId>>,
    pub name: Option<Arc<str>>,
    pub look: Look,
    pub data: Option<RegistryKey>,
}

impl State {
    /// The pad `id`, where its carrier now has it.
    pub fn pad(&self, id: PadId) -> Option<(Pad, &Entity)> {
        let index = self.world.pad_index_of(id)?;
        let mut pad = self.world.pads()[index].clone();
        if let Some(mount) = pad.mount
            && let Some((body, _)) = self.body(mount.body)
        {
            (pad.centre, pad.angle) = mount.pose(&body.frame());
            pad.removed |= body.removed;
        }
        Some((pad, &self.pads[index]))
    }

    /// A pad that follows a body starts on that body, and facing as it does.
    pub fn add_pad(&mut self, edit: PadEdit, script: Option<Rc<Binding>>) -> PadId {
        let (mut pad, mut entity) = (Pad::disc(DVec2::ZERO, DEFAULT_RADIUS), Entity::default());
        if let Some((body, _)) = edit.follow.flatten().and_then(|id| self.body(id)) {
            (pad.centre, pad.angle) = (body.position.truncate(), body.angle);
        }
        self.change_pad(&mut pad, &mut entity, edit);
        let mount = pad.mount.take();
        let id = self.world.add_pad(pad);
        if let Some(binding) = script {
            entity.add(self.attach(binding, Role::Pad, Some(Handle::Pad(id))));
        }
        self.pads.push(entity);
        self.invalidate_lists();
        // Its carrier may itself be waiting for the end of the step.
        self.between_steps(move |state| {
            let index = state.world.pad_index_of(id);
            index.into_iter().for_each(|index| state.world.pad_mut(index).mount = mount);
        });
        id
    }

    pub fn set_pad(&mut self, id: PadId, edit: PadEdit) {
        self.between_steps(move |state| {
            let (Some(index), Some((mut pad, _))) = (state.world.pad_index_of(id), state.pad(id))
            else {
                return;
            };
            let mut entity = std::mem::take(&mut state.pads[index]);
            state.change_pad(&mut pad, &mut entity, edit);
            (*state.world.pad_mut(index), state.pads[index]) = (pad, entity);
        });
    }

    fn change_pad(&self, pad: &mut Pad, entity: &mut Entity, edit: PadEdit) {
        let [x, y] = edit.centre;
        pad.centre = DVec2::new(x.unwrap_or(pad.centre.x), y.unwrap_or(pad.centre.y));
        pad.angle = edit.angle.unwrap_or(pad.angle);
        if let Some(radius) = edit.radius {
            (pad.radius, pad.corners) = (radius, None);
        }
        edit.corners.into_iter().for_each(|corners| pad.set_corners(corners));
        pad.touches_hull = edit.touches_hull.unwrap_or(pad.touches_hull);
        pad.height = edit.height.unwrap_or(pad.height);
        if edit.follow.is_some() || x.or(y).or(edit.angle).is_some() {
            let carrier = edit.follow.unwrap_or(pad.mount.map(|mount| mount.body));
            pad.mount = carrier.and_then(|id| self.body(id)).map(|(body, _)| Mount::new(pad, body));
        }
        entity.name = edit.name.or(entity.name.take());
        entity.look.update(edit.look);
        entity.data = edit.data.or(entity.data.take());
    }

    /// The bodies that `pad` notices, in order of id, and how many had to be looked at.
    pub fn bodies_on(&self, pad: &Pad) -> (BTreeSet<BodyId>, usize) {
        let (bodies, carrier) = (self.world.bodies(), pad.mount.map(|mount| mount.body));
        let near = self.world.bodies_reaching(pad.centre, pad.radius);
        let noticed = near.iter().map(|&index| &bodies[index]).filter(|body| pad.notices(body));
        let mut on: BTreeSet<_> = noticed.map(|body| body.id).collect();
        // A body that has just crossed the edge is still on that edge, so its place cannot tell.
        let of_pad = (pad.id, BodyId(0))..=(pad.id, BodyId(u32::MAX));
        for (&(_, body), &entered) in
            self.deferred.iter().flat_map(|deferred| deferred.crossings.range(of_pad.clone()))
        {
            _ = if entered { on.insert(body) } else { on.remove(&body) };
        }
        let present = |id: BodyId| self.body(id).is_some_and(|(body, _)| !body.removed);
        on.retain(|&id| !pad.removed && Some(id) != carrier && present(id));
        (on, near.len())
    }
}
