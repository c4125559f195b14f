//! Support: contact that lasts and is no stream of hits, and joints.
//!
//! Bodies that rest on each other or are joined form an *island*, which is solved twice. First its
//! velocities: the least impulses after which no gap would close and no joint would part. That keeps
//! momentum and adds no energy. Then its [`paths`], which part any overlap and carry no momentum.
//!
//! A small island is solved [exactly](exact), and again whenever anything happens to it. A large one
//! is a [`heap`]: it is solved once a tick, and its bodies are *pinned* to the paths that gives them.
//! Either way the paths are then swept against walls and other bodies, so nothing passes through.

mod exact;
mod friction;
mod heap;
mod island;
mod islands;
mod joint_rows;
mod known;
mod parting;
mod paths;
mod segments;
mod substeps;

pub use friction::add_friction;
pub use joint_rows::{add_rigid_rows, borne_by};

use heap::Heap;
use island::Island;
use islands::Islands;
use paths::Paths;

use super::contacts;
use super::group::Group;
use super::newcomers::heap_reach;
use super::tick::Tick;
use super::touch::{Touch, Verdict, any_normal};
use crate::physics::shape::Manifold;
use crate::physics::slot::Slot;
use crate::physics::tolerances::{
    CONTACT_REACH, DULL, DULL_PAIR, HEAP_JOINTS, HEAP_OVERLAP, HEAP_PAIRS,
};

#[derive(Default)]
pub struct Support {
    islands: Islands,
    island: Island,
    heap: Heap,
    paths: Paths,
    /// The contacts of a heap that are not of the [`known`] kinds.
    others: Vec<u32>,
    /// The movers of the heaps that have just been solved.
    to_pin: Vec<Slot>,
}

/// Whether so many contacts and joints are a heap.
fn is_heap(tick: &Tick, contacts: impl Iterator<Item = usize>, joints: usize) -> bool {
    let mut weight = 0;
    let mut weights = contacts
        .map(|place| if tick.contacts.list[place].bouncy || joints > 0 { 1 } else { DULL_PAIR });
    joints > HEAP_JOINTS
        || (tick.budget.is_half_spent() && tick.now == 0.0)
        || tick.budget.is_spent()
        || weights.any(|more| {
            weight += more;
            weight > HEAP_PAIRS
        })
}

impl Support {
    /// As a tick begins, supports the last tick's contacts and the joints.
    pub fn support_islands(&mut self, tick: &mut Tick) {
        let mut islands = std::mem::take(&mut self.islands);
        islands.find(tick);
        for (contacts, joints) in islands.iter() {
            let heap = is_heap(tick, contacts.iter().map(|&place| place as usize), joints.len());
            self.island.clear(tick, true);
            if heap {
                let mut others = std::mem::take(&mut self.others);
                known::add_contacts(&mut self.island, tick, contacts, &mut others);
                others.iter().for_each(|&place| self.take_up_in_heap(tick, place as usize));
                self.others = others;
            } else {
                contacts.iter().for_each(|&place| self.take_up(tick, place as usize));
            }
            joints.iter().for_each(|&place| self.island.add_joint(tick, place as usize));
            self.solve(tick, heap);
        }
        self.islands = islands;
        self.pin_new_heap(tick);
    }

    /// Gives the island a contact, unless its pair has moved apart or is about to hit.
    fn take_up(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        let (slack, size) = (tick.slack(pair), tick.half_width(pair));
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

    fn take_up_in_heap(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        let roam = (tick.movers[pair.a].speed() + tick.movers[pair.b].speed()) * tick.dt;
        if tick.are_spheres(pair) || pair.wall().is_some() {
            let size = tick.half_width(pair);
            let Some(manifold) = &mut tick.manifold(pair, heap_reach(size, roam)) else {
                return release(tick, place);
            };
            if manifold.plane.normal == glam::DVec3::ZERO {
                manifold.plane.normal =
                    any_normal(pair, tick.movers, self.island.constraints.len());
            }
            return self.island.add_contact(tick, place, manifold, size);
        }
        let (a, b) = (tick.solid(pair.a), tick.solid(pair.b));
        let size = a.half_width.min(b.half_width);
        let found = Manifold::with_play(&a, &b, HEAP_OVERLAP * size);
        let prisms = !tick.movers[pair.a].sphere && !tick.movers[pair.b].sphere;
        tick.contacts.list[place].face =
            found.1.as_ref().filter(|_| prisms).and_then(Manifold::face);
        match found {
            (gap, _) if gap > heap_reach(size, roam) => release(tick, place),
            (_, Some(manifold)) => self.island.add_contact(tick, place, &manifold, size),
            (_, None) => self.island.add_corner_contact(tick, place),
        }
    }

    /// Gives every touch of a group a contact, and supports them, in the middle of a tick. A group
    /// that has `collapsed` could not be bounced apart.
    pub fn support_group(&mut self, tick: &mut Tick, group: &mut Group, collapsed: bool) {
        group.touches.iter_mut().for_each(|touch| bind(tick, touch));
        let solid = || group.touches.iter().filter(|touch| touch.verdict != Verdict::Passes);
        let heap = is_heap(tick, solid().filter_map(|touch| touch.contact), group.joints.len());
        self.island.clear(tick, !group.joints.is_empty());
        for (touch, place) in solid().filter_map(|touch| Some((touch, touch.contact?))) {
            let size = tick.half_width(touch.pair);
            if !heap || touch.pair.wall().is_some() || tick.are_spheres(touch.pair) {
                self.island.add_contact(tick, place, &touch.manifold, size);
            } else {
                self.take_up_in_heap(tick, place);
            }
        }
        group.joints.iter().for_each(|&place| self.island.add_joint(tick, place));
        self.solve(tick, heap);
        if collapsed {
            group.members.iter().for_each(|&slot| tick.movers[slot].heaped = true);
            tick.world.0.fallbacks += 1;
        }
    }

    /// After an impact on a heap, keeps the paths of a group's contacts from closing.
    pub fn clear_paths(&mut self, tick: &mut Tick, group: &Group) {
        self.island.clear(tick, false);
        for touch in group.touches.iter().filter(|touch| touch.verdict != Verdict::Passes) {
            if let Some(place) = tick.contact_of(touch.pair) {
                self.island.add_contact(tick, place, &touch.manifold, tick.half_width(touch.pair));
            }
        }
        self.paths.solve_exactly(&mut self.island, tick);
    }

    fn solve(&mut self, tick: &mut Tick, heap: bool) {
        let island = &mut self.island;
        island.find_forces(tick);
        if heap {
            let direct = self.heap.solve(island, tick);
            self.paths.solve_heap(island, tick, direct);
            island.solver.take_work();
            self.to_pin.extend(island.solver.origins.iter().map(|origin| origin.slot));
        } else {
            exact::solve(island, tick);
            self.paths.solve_exactly(island, tick);
        }
    }

    /// Pins the movers of the heaps that have been solved since the last call.
    pub fn pin_new_heap(&mut self, tick: &mut Tick) {
        for slot in self.to_pin.drain(..) {
            let mover = &mut tick.movers[slot];
            mover.pinned = mover.heaped && mover.mobility() > 0.0;
        }
    }
}

/// Notes that a contact's pair has moved apart. One that is bouncing to rest may come back.
fn release(tick: &mut Tick, place: usize) {
    let contact = &mut tick.contacts.list[place];
    contact.forces = [0.0; 4];
    if contact.in_heap() {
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
    let contact = &mut tick.contacts.list[place];
    (contact.friction, contact.bouncy) = (friction, restitution >= DULL);
    if tick.movers[pair.a].heaped && (pair.wall().is_some() || tick.movers[pair.b].heaped) {
        contact.hit_speed = f64::INFINITY;
    }
    if pair.wall().is_some() && manifold.plane.gap < -slack {
        tick.contacts.note_depth_in_wall(tick.movers, pair.a, slack - manifold.plane.gap);
    }
}
