//! The joints during a step, found by their bodies.

use std::mem::{replace, take};
use std::ops::Range;

use glam::DVec3;

use super::overload::OpenJoint;
use super::pair_table::PairTable;
use super::tick::Tick;
use crate::physics::axis::MOST_AXES;
use crate::physics::axis::speed_within;
use crate::physics::flight::forces;
use crate::physics::ids::{Link, MoverId, Pair};
use crate::physics::machine::{self, Assembly, Member};
use crate::physics::memory::JointLoad;
use crate::physics::mover::{Change, Mover, Movers};
use crate::physics::prefetch::{AHEAD, with_coming};
use crate::physics::solver::{Solver, Velocity};
use crate::physics::tolerances::{MAX_ACCELERATION, MAX_FORCE};
use crate::physics::{Body, Joint, order};

pub struct LiveJoint {
    /// In the world's list.
    pub index: usize,
    collide: bool,
    /// [`MoverId::FIXED`] stands for the world.
    pub ids: [MoverId; 2],
    /// See [`JointLoad`].
    pub forces: [f64; MOST_AXES],
    /// The sum of the sizes of the impulses that it has borne in this tick.
    pub borne: f64,
    /// How fast its winch is lengthening it, and until when. The world's joint already has the
    /// length that it will have then.
    winding: (f64, f64),
    /// For each of its movers, the place of the joint before it.
    earlier: [Link; 2],
}

/// The path of a supported mover is straight for the tick, or for a part of it if its joints turn
/// fast. It takes the whole of that segment's change of velocity at the start.
#[derive(Clone, Copy)]
pub struct Segment {
    pub end: f64,
    /// The change of velocity, over the length of the segment.
    pub acceleration: Velocity,
    /// Its acceleration without support.
    pub pull: DVec3,
}

#[derive(Default)]
pub struct Joints {
    /// In the order that they are solved.
    pub list: Vec<LiveJoint>,
    /// By mover: the place of its last joint, and its present segment.
    last: Vec<Link>,
    segments: Vec<Option<Segment>>,
    /// By mover: the next in a ring of all that it is joined to, and those as a whole.
    assemblies: Vec<(MoverId, Assembly)>,
    /// The widest gap that could not be closed in this tick.
    pub left_open: Option<OpenJoint>,
    /// The pairs that do not collide.
    parted: PairTable,
    /// What that and `assemblies` were found from: each joint's movers and whether they collide, and
    /// each mover's mobility.
    basis: (Vec<([MoverId; 2], bool)>, Vec<f64>),
    listed: Vec<bool>,
}

impl Joints {
    /// The places of a mover's joints.
    pub fn of(&self, id: MoverId) -> impl Iterator<Item = usize> {
        let earlier = move |&place: &usize| {
            let joint = &self.list[place];
            joint.earlier[usize::from(joint.ids[0] != id)].place()
        };
        std::iter::successors(self.last.get(id.index()).and_then(|link| link.place()), earlier)
    }

    pub fn note_open(&mut self, open: OpenJoint) {
        if self.left_open.is_none_or(|widest| open.gap > widest.gap) {
            self.left_open = Some(open);
        }
    }

    /// Whether a joint has its two bodies pass through each other.
    pub fn disables_collision(&self, pair: Pair) -> bool {
        self.parted.find(pair.with_parts([0; 2])).is_some()
    }

    /// A mover, and all the movable ones that joints link it to.
    pub fn assembly_of(&self, id: MoverId) -> impl Iterator<Item = MoverId> {
        let next =
            move |at: &MoverId| Some(self.assemblies.get(at.index())?.0).filter(|&next| next != id);
        std::iter::successors(Some(id), next)
    }

    pub fn is_tangled(&self, id: MoverId) -> bool {
        self.assemblies.get(id.index()).is_some_and(|(_, assembly)| assembly.is_tangled())
    }

    #[inline]
    pub fn segment(&self, id: MoverId) -> Option<Segment> {
        *self.segments.get(id.index())?
    }

    pub fn set_segment(&mut self, id: MoverId, segment: Segment) {
        self.segments.resize(self.segments.len().max(id.index() + 1), None);
        self.segments[id.index()] = Some(segment);
    }

    pub fn take_segment(&mut self, id: MoverId) -> Option<Segment> {
        self.segments.get_mut(id.index())?.take()
    }

    /// Ends a mover's segment at once, leaving its velocity as it is. `pull` is its present one.
    pub fn cut_segment(&mut self, id: MoverId, now: f64, pull: DVec3) {
        let pull = self.segment(id).map_or(pull, |segment| segment.pull);
        self.set_segment(id, Segment { end: now, acceleration: Velocity::ZERO, pull });
    }

    /// Finds the assemblies and the pairs that do not collide, unless they are as in the last tick.
    fn follow_links(&mut self, movers: &Movers) {
        let links = self.list.iter().map(|live| (live.ids, live.collide));
        let mobilities = movers.iter().map(Mover::mobility);
        if links.clone().eq(self.basis.0.iter().copied())
            && mobilities.clone().eq(self.basis.1.iter().copied())
        {
            return;
        }
        self.basis = (links.collect(), mobilities.collect());
        let parted = self.list.iter().filter(|live| !live.collide && live.ids[1] != MoverId::FIXED);
        self.parted.fill(parted.map(|live| Pair::bodies(live.ids[0], live.ids[1])));
        self.find_assemblies(movers);
    }

    /// Links each mover into the ring of its assembly, in an order that owes nothing to creation.
    fn find_assemblies(&mut self, movers: &Movers) {
        let mut assemblies = take(&mut self.assemblies);
        assemblies.clear();
        assemblies.extend((0..self.last.len() as u32).map(|id| (MoverId(id), Assembly::default())));
        let mut found = Vec::new();
        for start in self.list.iter().flat_map(|live| live.ids) {
            let mut reach = |id: MoverId, found: &mut Vec<MoverId>| {
                if !movers[id].immovable() && assemblies[id.index()].1.mass == 0.0 {
                    assemblies[id.index()].1.mass = 1.0;
                    found.push(id);
                }
            };
            found.clear();
            reach(start, &mut found);
            let (mut next, mut mass, mut joints, mut anchored) = (0, 0.0, 0, false);
            while let Some(&id) = found.get(next) {
                for [a, b] in self.of(id).map(|place| self.list[place].ids) {
                    let other = if a == id { b } else { a };
                    reach(other, &mut found);
                    anchored |= movers[other].immovable();
                    joints += usize::from(a == id || movers[other].immovable());
                }
                (next, mass) = (next + 1, mass + movers[id].mobility().recip());
            }
            let loops = (joints + 1).saturating_sub(found.len() + usize::from(anchored)) as u32;
            for (id, &next) in found.iter().zip(found.iter().cycle().skip(1)) {
                assemblies[id.index()] =
                    (next, Assembly { mass, bodies: found.len() as u32, anchored, loops });
            }
        }
        self.assemblies = assemblies;
    }
}

/// A mover's acceleration when nothing holds it. A jointed one takes its kicks over the whole tick.
pub fn pull_of(tick: &Tick, id: MoverId) -> DVec3 {
    let (kick, pull) = forces(tick.body(id));
    let spreads = tick.movers[id].jointed && !tick.movers[id].immovable() && kick != DVec3::ZERO;
    if spreads {
        pull + (kick / tick.dt).with_z(0.0).clamp_length_max(MAX_ACCELERATION)
    } else {
        pull
    }
}

/// Ends a mover's segment early, and gives it its true velocity at the present instant.
pub fn interrupt(tick: &mut Tick, id: MoverId) {
    let Some(Segment { end, acceleration, pull }) = tick.joints.segment(id) else { return };
    let mover = &mut tick.movers[id];
    if !mover.is_piled() {
        let left = (end - tick.now).max(0.0);
        mover.set_velocity((mover.velocity() - acceleration * left).bounded());
        (mover.flight.pull, mover.flight.drift) = (pull, Velocity::ZERO);
        mover.change(Change::Release);
    }
    tick.joints.cut_segment(id, tick.now, pull);
}

/// Adds the rows that hold some joints at the present instant. `note` is told the place and the rows
/// of each.
pub fn add_rigid_rows(
    solver: &mut Solver,
    tick: &Tick,
    places: &[usize],
    mut note: impl FnMut(usize, Range<usize>),
) {
    for &place in places {
        let live = &tick.joints.list[place];
        let bodies = live.ids.map(|id| solver.body(id, || tick.movers[id].solver_body()));
        let ([a, b], joint) = (live.ids.map(|id| tick.frame(id)), &tick.world.joints()[live.index]);
        note(place, machine::add_rigid_rows(solver, joint, bodies, [&a, &b], &live.forces));
    }
}

/// A joint as the solver takes it, between two solver bodies. If it `moves`, its winch starts
/// again from the present instant; if not, it goes on as it was.
#[inline]
pub fn member(tick: &Tick, place: usize, bodies: [u32; 2], moves: bool) -> Member {
    let (live, joints) = (&tick.joints.list[place], tick.world.joints());
    tick.joints.list.get(place + AHEAD).inspect(|coming| joints[coming.index].prefetch());
    let joint = joints[live.index].clone();
    let [a, b] = live.ids.map(|id| (tick.joints.assemblies[id.index()].1, &tick.movers[id]));
    let radius =
        if live.ids[1] == MoverId::FIXED { a.1.radius } else { a.1.radius.min(b.1.radius) };
    let size = joint.reach().max(radius);
    let mut assembly = if a.0.mass > 0.0 { a.0 } else { b.0 };
    if assembly.mass == 0.0 {
        // A script has made a body movable in the middle of the tick.
        assembly.mass = (a.1.mobility() + b.1.mobility()).recip();
    }
    let mut member = Member::new(joint, bodies, assembly, size, live.forces);
    member.paid_out = live.winding.0 * (live.winding.1 - tick.now).max(0.0);
    if let Some(length) = member.joint.kind.length().filter(|_| moves) {
        let winch = &mut member.joint.winch;
        let length = length - member.paid_out;
        winch.speed = speed_within(winch.speed, (winch.min, winch.max), length, tick.span());
        member.joint.kind.lengthen(-member.paid_out);
    }
    member
}

/// Takes back a joint that has been solved until `end`.
#[inline]
pub fn keep(tick: &mut Tick, place: usize, member: &Member, end: f64) {
    let live = &mut tick.joints.list[place];
    (live.forces, live.borne) = (member.forces, live.borne + member.borne);
    if member.paid_out != 0.0 || live.winding.0 != 0.0 {
        live.winding = (member.paid_out / (end - tick.now), end);
        tick.world.0.joints[live.index].kind = member.joint.kind;
    }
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
    for (load, coming) in with_coming(&loads) {
        tick.world.likely_joint(coming.joint).inspect(|(_, joint)| joint.prefetch());
        let index = tick.world.joint_index_of(load.joint);
        if let Some(index) = index.filter(|&index| !replace(&mut listed[index], true)) {
            add(tick, index, load.forces);
        }
    }
    loads.clear();
    let known = tick.joints.list.len();
    (0..listed.len())
        .filter(|&index| !listed[index])
        .for_each(|index| add(tick, index, [0.0; MOST_AXES]));
    let mut list = take(&mut tick.joints.list);
    list[known..].sort_by(|one, other| {
        let by_body = |side: usize| tick.by_state(one.ids[side], other.ids[side]);
        let numbers = |live: &LiveJoint| tick.world.joints()[live.index].sort_key();
        by_body(0)
            .then_with(|| by_body(1))
            .then_with(|| order::by_numbers(numbers(one), numbers(other)))
    });

    let joints = &mut *tick.joints;
    let ids = if list.is_empty() { 0 } else { tick.movers.len() };
    joints.last.resize(ids, Link::NONE);
    joints.segments.clear();
    joints.left_open = None;
    for (place, live) in list.iter_mut().enumerate() {
        live.earlier = live.ids.map(|id| replace(&mut joints.last[id.index()], Link::to(place)));
    }
    (joints.list, joints.listed, tick.world.0.memory.joint_loads) = (list, listed, loads);
    joints.follow_links(tick.movers);
}

#[inline]
fn add(tick: &mut Tick, index: usize, forces: [f64; MOST_AXES]) {
    let Joint { a, b, collide, removed: false, .. } = tick.world.joints()[index] else { return };
    let (Some(a), Some(b)) =
        (tick.wake_by_id(a), b.map_or(Some(MoverId::FIXED), |b| tick.wake_by_id(b)))
    else {
        return;
    };
    for id in [a, b] {
        if id != MoverId::FIXED
            && !replace(&mut tick.movers[id].jointed, true)
            && !tick.movers[id].immovable()
        {
            let (&Body { velocity, spin, .. }, pull) = (tick.body(id), pull_of(tick, id));
            let mover = &mut tick.movers[id];
            (mover.flight.velocity, mover.flight.pull) =
                (velocity.with_z(mover.flight.velocity.z), pull);
            (mover.flight.spin, mover.push.spin) = (spin, 0.0);
            mover.push.linear *= DVec3::Z;
        }
    }
    tick.joints.list.push(LiveJoint {
        index,
        collide,
        ids: [a, b],
        forces,
        borne: 0.0,
        winding: (0.0, 0.0),
        earlier: [Link::NONE; 2],
    });
}

/// Tells each joint what it bore, and breaks it if that was too much.
pub fn store(tick: &mut Tick) {
    let state = &mut *tick.world.0;
    for (live, coming) in with_coming(&tick.joints.list) {
        state.joints[coming.index].prefetch();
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
