//! What a body rests against, and the forces that scripts put on it.

use glam::{DVec2, DVec3};

use super::World;
use crate::physics::memory::Push;
use crate::physics::shape::{Manifold, Solid};
use crate::physics::{BodyId, Contact, Other, Partner};

/// A lasting contact that bears a load, as one of its bodies sees it.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    pub other: Other,
    pub point: DVec2,
    /// Toward the body.
    pub normal: DVec3,
    /// Along the normal, in N.
    pub force: f64,
}

impl World {
    /// Acts all through the next step. `torque` is about the centre of mass.
    pub fn push(&mut self, body: BodyId, force: DVec2, torque: f64) {
        let pushes = &mut self.0.memory.pushes;
        match pushes.last_mut() {
            Some(last) if last.body == body => {
                (last.force, last.torque) = (last.force + force, last.torque + torque);
            }
            _ => pushes.push(Push { body, force, torque }),
        }
    }

    pub fn pushes(&self) -> &[Push] {
        &self.0.memory.pushes
    }

    pub fn set_pushes(&mut self, pushes: Vec<Push>) {
        self.0.memory.pushes = pushes;
    }

    /// What bore on a body in the last step. During a step there is nothing.
    pub fn bearings(&self, body: BodyId) -> Vec<Bearing> {
        let contacts = &self.0.memory.contacts;
        let by_body = self.0.index.contacts.get_or_init(|| {
            let sides = contacts.iter().enumerate().flat_map(|(place, contact)| {
                let partner = if let Partner::Body(id) = contact.partner { Some(id) } else { None };
                [Some(contact.body), partner].into_iter().flatten().map(move |id| (id, place))
            });
            let mut sides: Vec<_> = sides.collect();
            sides.sort_unstable();
            sides
        });
        let own = by_body[by_body.partition_point(|side| side.0 < body)..].iter();
        let own = own.take_while(|side| side.0 == body);
        own.filter_map(|&(_, place)| self.bearing(contacts.get(place)?, body)).collect()
    }

    fn bearing(&self, contact: &Contact, seen_by: BodyId) -> Option<Bearing> {
        let [first, second, ..] = contact.forces;
        if contact.passing || first + second <= 0.0 {
            return None;
        }
        let present = |id| self.index_of(id).filter(|&index| !self.bodies()[index].removed);
        let solid = |index: usize, part| Solid::at_rest(&self.bodies()[index], part);
        let a = present(contact.body)?;
        let (other, b) = match contact.partner {
            Partner::Wall(wall) => {
                (Other::Wall(wall as usize), Solid::wall(&self.walls()[wall as usize]))
            }
            Partner::Body(id) => (Other::Body(present(id)?), solid(present(id)?, contact.parts[1])),
        };
        let manifold = Manifold::between(&solid(a, contact.parts[0]), &b)?;
        let (points, normal) = (manifold.points(), manifold.plane.normal);
        let force = first + second;
        let point =
            points[0].position.lerp(points[points.len() - 1].position, second / force).truncate();
        Some(match contact.body == seen_by {
            true => Bearing { other, point, normal, force },
            false => Bearing { other: Other::Body(a), point, normal: DVec3::ZERO - normal, force },
        })
    }
}
