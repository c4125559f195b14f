//! The joints during a step, found by their bodies.

use std::mem::{replace, take};

use glam::DVec3;

use super::pair_table::PairTable;
use super::tick::Tick;
use crate::physics::flight::forces;
use crate::physics::joint::MOST_AXES;
use crate::physics::memory::JointLoad;
use crate::physics::slot::{Link, Pair, Slot};
use crate::physics::solver::Velocity;
use crate::physics::tolerances::{MAX_ACCELERATION, MAX_FORCE};
use crate::physics::{Frame, Joint, order};

pub struct LiveJoint {
    /// In the world's list.
    pub index: usize,
    /// [`Slot::FIXED`] stands for the world.
    pub slots: [Slot; 2],
    /// See [`JointLoad`].
    pub forces: [f64; MOST_AXES],
    /// The sum of the sizes of the impulses that it has borne in this tick.
    pub borne: f64,
    /// For each of its movers, the place of the joint before it.
    earlier: [Link; 2],
}

/// A jointed mover's path is straight for a part of the tick at a time. It takes the whole of that
/// segment's change of velocity at the start.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    pub end: f64,
    /// The change of velocity, over the length of the segment.
    pub acceleration: Velocity,
}

#[derive(Default)]
pub struct Joints {
    /// In the order that they are solved.
    pub list: Vec<LiveJoint>,
    /// By slot: the place of its last joint, and its present segment.
    last: Vec<Link>,
    pub segments: Vec<Segment>,
    /// The pairs that do not collide.
    parted: PairTable,
    listed: Vec<bool>,
}

impl Joints {
    /// The places of a mover's joints.
    pub fn of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        let earlier = move |&place: &usize| {
            let joint = &self.list[place];
            joint.earlier[usize::from(joint.slots[0] != slot)].place()
        };
        std::iter::successors(self.last.get(slot.index()).and_then(|link| link.place()), earlier)
    }

    pub fn parts(&self, pair: Pair) -> bool {
        self.parted.find(pair).is_some()
    }

    /// Ends a mover's segment at once, leaving its velocity as it is.
    pub fn cut_segment(&mut self, slot: Slot, now: f64) {
        self.segments[slot.index()] = Segment { end: now, acceleration: Velocity::ZERO };
    }
}

/// A mover's acceleration when nothing holds it. A jointed one takes its kicks over the whole tick.
pub fn pull_of(tick: &Tick, slot: Slot) -> DVec3 {
    let (kick, pull) = forces(tick.body(slot));
    let spreads =
        tick.movers[slot].jointed && !tick.movers[slot].immovable() && kick != DVec3::ZERO;
    if spreads {
        pull + (kick / tick.dt).with_z(0.0).clamp_length_max(MAX_ACCELERATION)
    } else {
        pull
    }
}

/// Gives a jointed mover its true velocity at the present instant, and ends its segment.
pub fn interrupt(tick: &mut Tick, slot: Slot) {
    let Segment { end, acceleration } = tick.joints.segments[slot.index()];
    let pull = pull_of(tick, slot);
    let mover = &mut tick.movers[slot];
    mover.set_velocity(mover.velocity() - acceleration * (end - tick.now).max(0.0));
    (mover.flight.pull, mover.flight.drift, mover.supported) = (pull, Velocity::ZERO, false);
    tick.joints.cut_segment(slot, tick.now);
}

/// The frames of a joint's two bodies at the present instant.
pub fn frames(tick: &Tick, place: usize) -> [Frame; 2] {
    tick.joints.list[place].slots.map(|slot| {
        let flight = tick.movers[slot].flight_at(tick.now);
        Frame::new(flight.position.truncate(), flight.angle)
    })
}

/// Takes up the world's joints: first those of the last tick, and then any new ones in an order that
/// owes nothing to the order of creation.
pub fn load(tick: &mut Tick) {
    tick.joints.list.clear();
    tick.joints.last.clear();
    let mut loads = take(&mut tick.world.0.memory.joint_loads);
    let mut listed = take(&mut tick.joints.listed);
    listed.clear();
    listed.resize(tick.world.joints().len(), false);
    for load in loads.drain(..) {
        let index = tick.world.joint_index_of(load.joint);
        if let Some(index) = index.filter(|&index| !replace(&mut listed[index], true)) {
            add(tick, index, load.forces);
        }
    }
    let known = tick.joints.list.len();
    (0..listed.len())
        .filter(|&index| !listed[index])
        .for_each(|index| add(tick, index, [0.0; MOST_AXES]));
    let mut list = take(&mut tick.joints.list);
    list[known..].sort_by(|one, other| {
        let by_body = |side: usize| tick.by_state(one.slots[side], other.slots[side]);
        let numbers = |live: &LiveJoint| tick.world.joints()[live.index].sort_key();
        by_body(0)
            .then_with(|| by_body(1))
            .then_with(|| order::by_numbers(numbers(one), numbers(other)))
    });

    let joints = &mut *tick.joints;
    let slots = if list.is_empty() { 0 } else { tick.movers.len() };
    joints.last.resize(slots, Link::NONE);
    joints.segments.clear();
    joints.segments.resize(slots, Segment { end: tick.dt, acceleration: Velocity::ZERO });
    for (place, live) in list.iter_mut().enumerate() {
        live.earlier =
            live.slots.map(|slot| replace(&mut joints.last[slot.index()], Link::to(place)));
    }
    let parted = list
        .iter()
        .filter(|live| !tick.world.joints()[live.index].collide && live.slots[1] != Slot::FIXED);
    joints.parted.fill(parted.map(|live| Pair::bodies(live.slots[0], live.slots[1])));
    (joints.list, joints.listed, tick.world.0.memory.joint_loads) = (list, listed, loads);
}

#[inline]
fn add(tick: &mut Tick, index: usize, forces: [f64; MOST_AXES]) {
    let Joint { a, b, removed: false, .. } = tick.world.joints()[index] else { return };
    let (Some(a), Some(b)) =
        (tick.wake_by_id(a), b.map_or(Some(Slot::FIXED), |b| tick.wake_by_id(b)))
    else {
        return;
    };
    for slot in [a, b] {
        if slot != Slot::FIXED
            && !replace(&mut tick.movers[slot].jointed, true)
            && !tick.movers[slot].immovable()
        {
            let (velocity, pull) = (tick.body(slot).velocity, pull_of(tick, slot));
            let mover = &mut tick.movers[slot];
            (mover.flight.velocity, mover.flight.pull) =
                (velocity.with_z(mover.flight.velocity.z), pull);
            mover.push.linear *= DVec3::Z;
        }
    }
    tick.joints.list.push(LiveJoint {
        index,
        slots: [a, b],
        forces,
        borne: 0.0,
        earlier: [Link::NONE; 2],
    });
}

/// Tells each joint what it bore, and breaks it if that was too much.
pub fn store(tick: &mut Tick) {
    let state = &mut *tick.world.0;
    for live in &tick.joints.list {
        let joint = &mut state.joints[live.index];
        joint.force = (live.borne / tick.dt).min(MAX_FORCE);
        joint.removed |= joint.force > joint.breaks;
        state.memory.joint_loads.push(JointLoad { joint: joint.id, forces: live.forces });
        if joint.removed {
            // The two may overlap, and now collide.
            state.memory.suspect(joint.a);
        }
    }
}
