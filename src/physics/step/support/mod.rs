//! Support: contact that lasts and is no stream of hits, and joints.
//!
//! Bodies that rest on each other or are joined form an *island*, which is solved twice. First its
//! velocities: the least impulses after which no gap would close and no joint would part. That keeps
//! momentum and adds no energy. Then its [`paths`], which part any overlap and carry no momentum.
//!
//! An island is solved again whenever anything happens to it, unless it is a *pile*. That is solved
//! once a tick, and its bodies are *pinned* to the paths that gives them. Either way the paths are
//! then swept against walls and other bodies, so nothing passes through.

mod friction;
mod island;
mod islands;
mod known;
mod outcome;
mod parting;
mod paths;
mod substeps;

pub use friction::add_friction;

use island::{Constraint, Island};
use islands::Islands;
use paths::Paths;
use substeps::Substeps;

use super::group::Group;
use super::newcomers::pile_reach;
use super::tick::Tick;
use super::touch::{Touch, Verdict, any_normal};
use super::{budget, contacts, joints};
use crate::physics::ids::MoverId;
use crate::physics::machine::Method;
use crate::physics::mover::Change;
use crate::physics::shape::Manifold;
use crate::physics::solver::{Outcome, Solver};
use crate::physics::tolerances::{CONTACT_REACH, DEEP, DULL, OVERLAP};

/// An island with more dull contacts than this is a pile. They pass little of a shock on, so little
/// is lost when that waits for the next tick.
const DULL_CONTACTS: usize = 8;

#[derive(Default)]
pub struct Support {
    islands: Islands,
    island: Island,
    substeps: Substeps,
    paths: Paths,
    /// The contacts of a pile that are not of the [`known`] kinds.
    others: Vec<u32>,
    /// The movers of the piles that have just been solved.
    to_pin: Vec<MoverId>,
}

/// Whether some contacts and joints among so many movable `bodies` are a pile: if the contacts are
/// dull, or if there are too many loops to solve them all again at each event.
fn is_pile(
    tick: &Tick,
    contacts: impl Iterator<Item = usize> + Clone,
    joints: impl Iterator<Item = usize>,
    bodies: usize,
) -> bool {
    let links = |ids: &[MoverId; 2]| ids.iter().all(|&id| !tick.movers[id].immovable());
    let joined = joints.map(|place| tick.joints.list[place].ids).filter(links).count();
    let spare = island::CONTACT_LOOPS + bodies.saturating_sub(joined + 1);
    let mut dull = contacts.clone().filter(|&place| !tick.contacts.list[place].bouncy);
    let pairs = contacts.map(|place| tick.contacts.pairs[place]).map(|pair| [pair.a, pair.b]);
    dull.nth(DULL_CONTACTS).is_some() || pairs.filter(links).nth(spare).is_some()
}

impl Support {
    /// As a tick begins, supports the last tick's contacts and the joints.
    pub fn support_islands(&mut self, tick: &mut Tick) {
        let mut islands = std::mem::take(&mut self.islands);
        islands.find(tick);
        for (contacts, joints, bodies) in islands.iter() {
            let places = contacts.iter().map(|&place| place as usize);
            let pile = is_pile(tick, places, joints.iter().map(|&place| place as usize), bodies);
            self.island.clear(tick, true);
            self.island.piled = pile;
            if !joints.is_empty() {
                self.island.machine.method = Method::Direct;
            }
            if pile {
                let mut others = std::mem::take(&mut self.others);
                known::add_contacts(&mut self.island, tick, contacts, &mut others);
                others.iter().for_each(|&place| self.take_up_in_pile(tick, place as usize));
                self.others = others;
            } else {
                contacts.iter().for_each(|&place| self.take_up(tick, place as usize));
            }
            joints.iter().for_each(|&place| self.island.add_joint(tick, place as usize));
            self.solve(tick);
            // This is bounded by the island's own size, so it is not charged to the tick.
            self.island.solver.take_work();
        }
        self.islands = islands;
        self.pin_new_pile(tick);
    }

    /// Gives the island a contact, unless its pair has moved apart or is about to hit.
    fn take_up(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        let (slack, size) = (tick.slack(pair), tick.scale(pair));
        let Some(manifold) = tick.manifold(pair, slack + CONTACT_REACH * size) else {
            return release(tick, place);
        };
        let mut touch = Touch::new(pair, manifold, slack, Some(place));
        touch.choose_normal(tick.movers, self.island.constraints.len());
        let point = touch.focus(tick.movers);
        let closing = touch.closing_at(&point, tick.movers) - touch.pushed_at(&point, tick.movers);
        if closing <= tick.contacts.list[place].hit_speed {
            self.island.add_contact(tick, place, &touch.manifold, size);
        }
    }

    fn take_up_in_pile(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        let roam = (tick.movers[pair.a].speed() + tick.movers[pair.b].speed()) * tick.dt;
        if tick.are_spheres(pair) || tick.is_firm(pair) {
            let size = tick.scale(pair);
            let Some(manifold) = &mut tick.manifold(pair, pile_reach(size, roam)) else {
                return release(tick, place);
            };
            if manifold.plane.normal == glam::DVec3::ZERO {
                manifold.plane.normal =
                    any_normal(pair, tick.movers, self.island.constraints.len());
            }
            return self.island.add_contact(tick, place, manifold, size);
        }
        let (a, b) = (tick.solid(pair.a, pair.parts[0]), tick.solid(pair.b, pair.parts[1]));
        let size = tick.scale(pair);
        let slenderness = tick.slenderness(pair);
        self.island.slenderness = self.island.slenderness.max(slenderness);
        let blunt = CONTACT_REACH * size * (1.0 - slenderness.recip());
        let found = Manifold::with_play(&a, &b, OVERLAP * size, blunt);
        let prisms = !tick.movers[pair.a].sphere && !tick.movers[pair.b].sphere;
        tick.contacts.list[place].face =
            found.1.as_ref().filter(|_| prisms).and_then(Manifold::face);
        match found {
            (gap, _) if gap > pile_reach(size, roam) => release(tick, place),
            (_, Some(manifold)) => self.island.add_contact(tick, place, &manifold, size),
            (_, None) => self.island.add_corner_contact(tick, place),
        }
    }

    /// Gives every touch of a group a contact, and supports them, in the middle of a tick. A group
    /// that has `collapsed` could not be bounced apart.
    pub fn support_group(&mut self, tick: &mut Tick, group: &mut Group, collapsed: bool) {
        group.touches.iter_mut().for_each(|touch| bind(tick, touch));
        // A pair that is apart and closing fast is about to hit, and must not be cushioned.
        let rests = |touch: &Touch, place: usize| {
            touch.manifold.plane.gap <= touch.slack
                || touch.closing_at(&touch.focus(tick.movers), tick.movers)
                    <= tick.contacts.list[place].hit_speed
        };
        group.touches.retain(|touch| {
            touch.verdict != Verdict::Passes
                && touch.contact.is_some_and(|place| rests(touch, place))
        });
        // Only a part of a machine in a pile may have been gathered, so its joints cannot be followed.
        let in_pile = |&id: &MoverId| tick.movers[id].jointed && tick.movers[id].is_piled();
        let partial = group.members.iter().any(in_pile);
        let places = group.touches.iter().filter_map(|touch| touch.contact);
        let pile =
            !partial && is_pile(tick, places, group.joints.iter().copied(), group.members.len());
        let moves_joints = !partial && !group.joints.is_empty();
        self.island.clear(tick, moves_joints);
        self.island.machine.soft_stops = partial;
        self.island.piled = pile;
        if moves_joints {
            self.island.machine.method = Method::Direct;
        }
        for (touch, place) in group.touches.iter().filter_map(|touch| Some((touch, touch.contact?)))
        {
            let size = tick.scale(touch.pair);
            if !pile || tick.is_firm(touch.pair) || tick.are_spheres(touch.pair) {
                self.island.add_contact(tick, place, &touch.manifold, size);
            } else {
                self.take_up_in_pile(tick, place);
            }
        }
        group.joints.iter().for_each(|&place| self.island.add_joint(tick, place));
        group.members.iter().for_each(|&id| _ = tick.joints.take_segment(id));
        self.solve(tick);
        tick.budget.spend_on_solver(self.island.solver.take_work());
        if collapsed {
            group.members.iter().for_each(|&id| budget::jam(tick, id));
            tick.world.0.fallbacks += 1;
        }
    }

    /// After an impact on a pile, keeps the paths of a group's contacts from closing.
    pub fn clear_paths(&mut self, tick: &mut Tick, group: &Group) {
        self.island.clear(tick, false);
        for touch in group.touches.iter().filter(|touch| touch.verdict != Verdict::Passes) {
            if let Some(place) = tick.contact_of(touch.pair) {
                self.island.add_contact(tick, place, &touch.manifold, tick.scale(touch.pair));
            }
        }
        self.paths.solve(&mut self.island, &mut self.substeps.batches, tick);
        tick.budget.spend_on_solver(self.island.solver.take_work());
    }

    fn solve(&mut self, tick: &mut Tick) {
        let island = &mut self.island;
        island.find_forces(tick);
        if island.piled && island.deepest > DEEP {
            outcome::release_crushed(island, tick, |pair, _| pair.gap() < -DEEP * pair.size);
        }
        if island.moves_joints() || island.machine.is_empty() {
            island.choose_factorised(&tick.contacts.list, tick.dt);
            island.piled |= island.iterates;
        }
        if island.moves_joints() {
            island.start_joints();
            if !island.piled {
                island.choose_segment(tick);
            }
        }
        let presses = |constraint: &Constraint, solver: &Solver| {
            solver.rows[constraint.normal_rows()].iter().any(|row| row.impulse > 0.0)
        };
        while self.substeps.solve(island, &mut tick.contacts.list, tick.dt) == Outcome::Impossible
            && outcome::release_crushed(island, tick, presses)
        {}
        outcome::adopt_velocities(island, &self.substeps.paths, tick);
        outcome::renew_contacts(island, tick);
        for (&place, member) in island.joints.iter().zip(&island.machine.members) {
            joints::keep(tick, place, member, island.end(tick));
        }
        self.paths.solve(island, &mut self.substeps.batches, tick);
        if island.piled {
            self.to_pin.extend(island.solver.origins.iter().map(|origin| origin.id));
        }
    }

    /// Pins the movers of the piles that have been solved since the last call.
    pub fn pin_new_pile(&mut self, tick: &mut Tick) {
        for id in self.to_pin.drain(..) {
            tick.movers[id].change(Change::Pin);
        }
    }
}

/// Notes that a contact's pair has moved apart. One that is bouncing to rest may come back.
fn release(tick: &mut Tick, place: usize) {
    let contact = &mut tick.contacts.list[place];
    contact.forces = [0.0; 4];
    if contact.in_pile() {
        // It is swept like any other pair, for the one tick that it still lasts.
        (contact.ticks_left, contact.hit_speed) = (0, 0.0);
    }
}

/// Gives a touch a contact, unless the pair passes through.
fn bind(tick: &mut Tick, touch: &mut Touch) {
    let Touch { pair, contact: None, manifold, slack, .. } = *touch else { return };
    if touch.verdict == Verdict::Unasked {
        touch.consult(tick, None);
    }
    let Verdict::Bounces { restitution, friction } = touch.verdict else { return };
    let place = contacts::bind(tick, pair);
    touch.contact = Some(place);
    let in_pile = |id: MoverId| tick.movers[id].is_piled() || tick.movers[id].is_fixture();
    let contact = &mut tick.contacts.list[place];
    (contact.friction, contact.bouncy) = (friction, restitution >= DULL);
    if in_pile(pair.a) && in_pile(pair.b) {
        contact.hit_speed = f64::INFINITY;
    }
    if pair.wall().is_some() && manifold.plane.gap < -slack {
        tick.contacts.note_depth_in_wall(tick.movers, pair.a, slack - manifold.plane.gap);
    }
}
