//! Who has work to do in each phase, so that a tick need not ask every body.

use super::attachment::{Attachment, Role};
use super::entity::Entity;
use super::game_state::State;
use crate::script::code::{Binding, Hook};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A cache, which is thrown away whenever a body or a script comes or goes.
#[derive(Default)]
pub struct WorkLists {
    /// The fields that act on every body.
    pub fields: Vec<Rc<Attachment>>,
    /// The scene, then the rules.
    pub rules: Vec<Rc<Attachment>>,
    /// Each body's own fields and controller, with its index. The controller of a vehicle is not here.
    pub per_body: Vec<(usize, Rc<Attachment>)>,
    pub vehicles: Vec<Vehicle>,
    /// For each body, the binding of its first response, if that may be applied as a formula. The
    /// last entry serves all later bodies too, so there is usually one, in the CPU's cache.
    pub formulas: Vec<Option<Rc<Binding>>>,
    /// The segments of each wall that has a script, in order.
    pub scripted_walls: Vec<Range<usize>>,
    /// The bodies that have a `data` table.
    pub with_data: RefCell<Vec<usize>>,
    /// In the order of drawing: the scene's floor comes first, and the rules' overlays last.
    pub with_draw: Vec<Rc<Attachment>>,
}

/// A body that has a vehicle.
pub struct Vehicle {
    pub index: usize,
    pub script: Rc<Attachment>,
    pub controller: Option<Rc<Attachment>>,
}

impl WorkLists {
    pub fn new(state: &State) -> Self {
        let State { root, bodies, walls, pads, .. } = state;
        let things = walls.values().chain(pads).chain(bodies);
        let scripted = walls.iter().filter(|(_, entity)| !entity.scripts().is_empty());
        let scripted_walls = scripted.filter_map(|(&id, _)| state.wall_range(id)).collect();
        let mut lists = Self { scripted_walls, ..Self::default() };
        for attachment in root.scripts() {
            match attachment.role {
                Role::Field => lists.fields.push(attachment.clone()),
                Role::Scene | Role::Rule | Role::AutoRule => lists.rules.push(attachment.clone()),
                _ => {}
            }
        }
        for (index, entity) in bodies.iter().enumerate() {
            let mut controller = entity.with_role(Role::Controller).next();
            if let Some(script) = entity.with_role(Role::Vehicle).next().cloned() {
                lists.vehicles.push(Vehicle {
                    index,
                    script,
                    controller: controller.take().cloned(),
                });
            }
            let per_body = entity.with_role(Role::Field).chain(controller);
            lists.per_body.extend(per_body.map(|attachment| (index, attachment.clone())));
            let law = entity.with_role(Role::Response).next().filter(|law| law.may_be_formula());
            lists.formulas.push(law.map(|law| law.binding.clone()));
            lists.with_data.get_mut().extend(entity.data.as_ref().map(|_| index));
        }
        let address = |law: &Option<Rc<Binding>>| law.as_ref().map(Rc::as_ptr);
        while matches!(&lists.formulas[..], [.., a, b] if address(a) == address(b)) {
            lists.formulas.pop();
        }
        let draws = |attachment: &&Rc<Attachment>| attachment.has(Hook::Draw);
        let (scene, rules): (Vec<_>, Vec<_>) =
            lists.rules.iter().filter(draws).partition(|attachment| attachment.role == Role::Scene);
        lists.with_draw.extend(scene.into_iter().cloned());
        lists.with_draw.extend(lists.fields.iter().filter(draws).cloned());
        lists.with_draw.extend(things.flat_map(Entity::scripts).filter(draws).cloned());
        lists.with_draw.extend(rules.into_iter().cloned());
        lists
    }
}
