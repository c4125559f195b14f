//! One island, as it is put to the solver.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::friction::{add_friction, add_ground_friction, surface_axes};
use crate::physics::Contact;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::machine::{MOST_LOOPS, Machine, Method};
use crate::physics::prefetch::{prefetch, with_coming};
use crate::physics::shape::Manifold;
use crate::physics::solver::{GROUND, Jacobian, Limits, Row, Solver, Velocity, force};
use crate::physics::step::tick::Tick;
use crate::physics::step::touch::levers;
use crate::physics::step::{ground, joints};
use crate::physics::tolerances::{CONTACT_REACH, MAX_GIVE, OVERLAP};

/// An island with up to so many loops of contacts has them all factorised. With more, ever fewer
/// are, and with half as many again none.
pub const CONTACT_LOOPS: usize = 48;

/// The same for a pile, which is let overlap a little anyway. It is fewer for slender bodies.
const PILE_LOOPS: f64 = 16.0;

/// The most segments in a tick, and for all the joints of an island together.
const MOST_SEGMENTS: f64 = 8.0;
const SEGMENT_WORK: f64 = 256.0;

/// A contact, with its geometry at the present instant.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub pair: Pair,
    /// Its solver bodies, and its place in the step's list.
    pub bodies: [u32; 2],
    pub contact: u32,
    /// The first of its rows, if it has any.
    pub first_row: u32,
    pub points: u8,
    pub normal: DVec3,
    /// For each point.
    pub arms: [[f64; 2]; 2],
    pub gaps: [f64; 2],
    /// From each centre to where friction acts.
    pub levers: [DVec2; 2],
    pub patch_radius: f64,
    pub belt_speed: f64,
    pub slack: f64,
    /// See [`Tick::scale`].
    pub size: f64,
    /// See [`Tick::is_firm`].
    pub firm: bool,
}

impl Constraint {
    #[inline(always)]
    pub fn jacobian(&self, point: usize) -> Jacobian {
        Jacobian { direction: self.normal, arms: self.arms[point] }
    }

    #[inline(always)]
    pub fn gap(&self) -> f64 {
        if self.gaps[0] < self.gaps[1] { self.gaps[0] } else { self.gaps[1] }
    }

    /// The rate that would just close a point's gap in `span`.
    #[inline(always)]
    pub fn closing_rate(&self, point: usize, span: f64) -> f64 {
        if self.gaps[point] > self.slack { -self.gaps[point] / span } else { 0.0 }
    }

    /// How far a point may close. A pile that closed every gap which parting opens would never be
    /// still, so there the bodies have some play.
    #[inline(always)]
    pub fn room(&self, point: usize, piled: bool) -> f64 {
        let play = if piled && !self.firm { OVERLAP * self.size } else { 0.0 };
        if self.gaps[point] > play + self.slack { self.gaps[point] - play } else { 0.0 }
    }

    pub fn normal_rows(&self) -> Range<usize> {
        self.first_row as usize..self.first_row as usize + usize::from(self.points)
    }
}

/// How a body comes to the solver.
#[derive(Clone, Copy)]
pub struct Start {
    pub velocity: Velocity,
    /// The part of `velocity` that kicks have just given it, which support may yet hold back.
    pub kick: DVec3,
    /// What the island must bear of its acceleration.
    pub acceleration: DVec3,
    /// A jointed body takes the change of spin that it has been given over the whole tick.
    pub spin_acceleration: f64,
    /// The greatest force that the ground can give it, if that is the solver's to find, and the arm
    /// of that force against its spin.
    pub resistance: f64,
    pub twisting_arm: f64,
    /// Of the circle that holds it.
    pub radius: f64,
}

#[derive(Default)]
pub struct Island {
    pub solver: Solver,
    /// Beside the solver's bodies.
    pub starts: Vec<Start>,
    pub constraints: Vec<Constraint>,
    /// The indices of those that are firm, and how many are between movable bodies.
    pub firm: Vec<usize>,
    links: usize,
    /// The greatest [`Self::squash`], and the greatest that is left to iteration.
    pub greatest_squash: f64,
    pub iterated_squash: f64,
    /// The places of the contacts of [`Self::add_corner_contact`], which have no rows.
    pub corner_contacts: Vec<usize>,
    pub machine: Machine,
    /// Beside the machine's members: their places in the step's list.
    pub joints: Vec<usize>,
    /// How many of those are between movable bodies.
    joint_links: usize,
    /// Whether it is solved just once in this tick, and its bodies are let overlap a little.
    pub piled: bool,
    /// Whether any of its contacts or joints is left to iteration.
    pub iterates: bool,
    /// Whether a belt drives any of its contacts.
    pub belted: bool,
    /// Whether it starts from the forces that it last bore, and keeps those that it now does.
    pub warm: bool,
    /// The deepest overlap, as a share of its pair's scale.
    pub deepest: f64,
    /// The greatest [`Tick::slenderness`] of its pairs, if it is a pile.
    pub slenderness: f64,
    /// How long the solution is for.
    pub span: f64,
}

impl Island {
    pub fn clear(&mut self, tick: &Tick, warm: bool) {
        self.solver.clear(tick.movers.len());
        self.body(tick, MoverId::FIXED);
        self.clear_constraints();
        self.corner_contacts.clear();
        self.joints.clear();
        self.machine.members.clear();
        (self.machine.method, self.machine.soft_stops, self.machine.tangled) = Default::default();
        (self.piled, self.iterates, self.belted, self.joint_links) = Default::default();
        (self.warm, self.span, self.slenderness) = (warm, tick.span(), 1.0);
        self.iterated_squash = f64::NEG_INFINITY;
    }

    pub fn clear_constraints(&mut self) {
        self.constraints.clear();
        self.firm.clear();
        (self.links, self.greatest_squash, self.deepest) = (0, 0.0, 0.0);
    }

    #[inline(always)]
    pub fn body(&mut self, tick: &Tick, id: MoverId) -> u32 {
        self.solver.body(id, || tick.movers[id].solver_body())
    }

    #[inline(always)]
    pub fn add_contact(&mut self, tick: &Tick, place: usize, manifold: &Manifold, size: f64) {
        let (pair, points) = (tick.contacts.pairs[place], manifold.points());
        let (first, last) = (&points[0], &points[points.len() - 1]);
        let bodies = [self.body(tick, pair.a), self.body(tick, pair.b)];
        self.push(
            Constraint {
                pair,
                bodies,
                contact: place as u32,
                first_row: 0,
                points: points.len() as u8,
                normal: manifold.plane.normal,
                arms: [first.arms, last.arms],
                gaps: [first.gap, last.gap],
                levers: levers(
                    tick,
                    pair,
                    if first.gap <= last.gap { first.position } else { last.position },
                ),
                patch_radius: manifold.patch_radius,
                belt_speed: tick.belt_speed(pair, manifold.plane.normal),
                slack: tick.slack(pair),
                size,
                firm: tick.is_firm(pair),
            },
            &tick.contacts.list,
        );
    }

    #[inline(always)]
    pub fn push(&mut self, constraint: Constraint, contacts: &[Contact]) {
        if -constraint.gap() > self.deepest * constraint.size + constraint.slack {
            self.deepest = -constraint.gap() / constraint.size;
        }
        self.belted |= constraint.belt_speed != 0.0;
        let squash = self.squash(&constraint, contacts);
        if squash > self.greatest_squash {
            self.greatest_squash = squash;
        }
        if constraint.firm {
            self.firm.push(self.constraints.len());
        }
        self.links += usize::from(self.is_link(constraint.bodies));
        self.constraints.push(constraint);
    }

    /// Two corners of a pile that lie side by side bear nothing, but stay in contact.
    pub fn add_corner_contact(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        [pair.a, pair.b].into_iter().for_each(|id| _ = self.body(tick, id));
        let contact = &mut tick.contacts.list[place];
        (contact.forces, contact.hit_speed) = ([0.0; 4], f64::INFINITY);
        self.corner_contacts.push(place);
    }

    pub fn add_joint(&mut self, tick: &Tick, place: usize) {
        let [a, b] = tick.joints.list[place].ids;
        let bodies = [self.body(tick, a), self.body(tick, b)];
        self.joints.push(place);
        self.joint_links += usize::from(self.is_link(bodies));
        self.machine.tangled |= tick.joints.is_tangled(a) || tick.joints.is_tangled(b);
        self.machine.members.push(joints::member(tick, place, bodies, self.moves_joints()));
    }

    pub fn moves_joints(&self) -> bool {
        self.machine.method != Method::Held
    }

    /// When the span ends.
    pub fn end(&self, tick: &Tick) -> f64 {
        if self.span < tick.span() { tick.now + self.span } else { tick.dt }
    }

    /// How far iteration would let a contact be pressed in by its last load: the share of its size,
    /// over the square of a substep.
    #[inline(always)]
    fn squash(&self, constraint: &Constraint, contacts: &[Contact]) -> f64 {
        let [first, second, ..] = contacts[constraint.contact as usize].forces;
        let [a, b] = constraint.bodies.map(|body| &self.solver.bodies[body as usize].inverse_mass);
        (first + second) * (a.linear.x + b.linear.x) / constraint.size
    }

    #[inline(always)]
    pub fn is_factorised(&self, constraint: &Constraint, contacts: &[Contact]) -> bool {
        self.iterated_squash < self.greatest_squash
            && self.squash(constraint, contacts) > self.iterated_squash
    }

    #[inline(always)]
    fn is_link(&self, [a, b]: [u32; 2]) -> bool {
        let is_movable = |body: u32| self.solver.bodies[body as usize].inverse_mass.is_movable();
        is_movable(a) & is_movable(b)
    }

    /// Leaves to iteration the least loaded contacts, as many as its loops call for. The cost of a
    /// factor grows with those, and not with the length of a chain or a column. The joints go too if
    /// they cannot be factorised; or if there will be many substeps anyway, and those can hold them.
    pub fn choose_factorised(&mut self, contacts: &[Contact], dt: f64) {
        let bodies = self.solver.bodies.iter().filter(|body| body.inverse_mass.is_movable());
        let (tree, joined) = (bodies.count().saturating_sub(1), self.joint_links);
        let loops = (joined.min(tree) + self.links).saturating_sub(tree) as f64;
        let most = if self.piled { PILE_LOOPS / self.slenderness } else { CONTACT_LOOPS as f64 };
        let share = 3.0 - 2.0 * loops / most;

        let machine = &mut self.machine;
        machine.tangled |= joined > tree + MOST_LOOPS;
        machine.soft_stops = share <= 0.0;
        self.iterates = machine.tangled || share < 1.0;
        if machine.tangled
            || (self.iterates && !machine.is_empty() && machine.can_be_iterated(&self.solver, dt))
        {
            machine.method = Method::Iterated;
        }
        if share <= 0.0 || machine.method == Method::Iterated {
            self.iterated_squash = self.greatest_squash;
        } else if share < 1.0 {
            let squashes = self.constraints.iter().map(|each| self.squash(each, contacts));
            let mut squashes: Vec<f64> = squashes.collect();
            let kept = ((share * squashes.len() as f64) as usize).min(squashes.len() - 1);
            self.iterated_squash = *squashes.select_nth_unstable_by(kept, |a, b| b.total_cmp(a)).1;
        }
    }

    /// A path is straight, and a joint's arc is not. Shortens the span until they differ little.
    pub fn choose_segment(&mut self, tick: &Tick) {
        let wanted = self.machine.members.iter().zip(&self.joints).map(|(member, &place)| {
            let [a, b] = tick.joints.list[place].ids;
            let sag = member.size * (member.turning * self.span).powi(2) / 8.0;
            sag / (CONTACT_REACH * tick.scale(Pair::bodies(a, b)))
        });
        let most =
            (SEGMENT_WORK / self.joints.len() as f64).min(MOST_SEGMENTS) * self.span / tick.dt;
        self.span /= wanted.fold(1.0, f64::max).sqrt().ceil().min(most.round().max(1.0));
    }

    /// Fills in how each body starts, once all have been added.
    pub fn find_forces(&mut self, tick: &mut Tick) {
        // Level, frictionless contacts leave a fall alone, so that it stays an exact parabola.
        let bears_falls = |constraint: &Constraint| {
            constraint.normal.z != 0.0
                || tick.contacts.list[constraint.contact as usize].friction > 0.0
        };
        let axes = DVec3::new(1.0, 1.0, f64::from(self.constraints.iter().any(bears_falls)));
        self.starts.clear();
        for (origin, coming) in with_coming(&self.solver.origins) {
            if !self.machine.is_empty() && coming.id != MoverId::FIXED {
                prefetch(&tick.body(coming.id).turn);
            }
            let mover = &tick.movers[origin.id];
            let free = !mover.is_supported() && !mover.immovable();
            let (mut resistance, mut twisting_arm) = (0.0, 0.0);
            if free && mover.resisted {
                // Its friction with the ground is now the solver's to find.
                if mover.flight.grounded() {
                    let body = tick.body(origin.id);
                    resistance = ground::resistance(body, tick.dt) * body.mass;
                    twisting_arm = ground::twisting_arm(&body.hull);
                }
                tick.movers[origin.id].flight.pull = joints::pull_of(tick, origin.id);
            }
            let mover = &tick.movers[origin.id];
            self.starts.push(Start {
                velocity: origin.start,
                kick: if free && tick.now == 0.0 {
                    mover.push.linear.with_z(0.0)
                } else {
                    DVec3::ZERO
                },
                acceleration: mover.flight.acceleration() * axes,
                spin_acceleration: if free && mover.jointed {
                    tick.body(origin.id).turn / tick.dt
                } else {
                    0.0
                },
                resistance,
                twisting_arm,
                radius: mover.radius,
            });
        }
        self.machine.frames.clear();
        if !self.machine.is_empty() {
            self.machine
                .frames
                .extend(self.solver.origins.iter().map(|origin| tick.frame(origin.id)));
        }
    }

    /// Makes the joints ready to be followed through the span.
    pub fn start_joints(&mut self) {
        if self.machine.method != Method::Direct {
            return;
        }
        let tearing = self.machine.find_rates(&self.solver, self.span);
        if tearing * self.span > MAX_GIVE && !self.iterates {
            self.machine.jerk(&mut self.solver);
            let Solver { bodies, origins, .. } = &mut self.solver;
            for ((body, origin), start) in bodies.iter().zip(origins).zip(&mut self.starts) {
                origin.start = body.velocity.bounded();
                start.velocity = origin.start;
            }
            self.machine.find_rates(&self.solver, self.span);
        }
    }

    /// Drops the rows, and sets each body off as it would be after the span with no constraint.
    pub fn set_free(&mut self) {
        self.solver.rows.clear();
        for ((body, origin), start) in
            self.solver.bodies.iter_mut().zip(&mut self.solver.origins).zip(&self.starts)
        {
            origin.start = Velocity {
                linear: start.velocity.linear + start.acceleration * self.span,
                spin: start.velocity.spin + start.spin_acceleration * self.span,
            };
            body.velocity = origin.start;
        }
    }

    /// Adds the rows of a constraint, for substeps of `step`.
    pub fn add_contact_rows(&mut self, contacts: &[Contact], index: usize, step: f64) {
        let first = self.solver.rows.len();
        self.constraints[index].first_row = first as u32;
        let constraint = &self.constraints[index];
        for point in 0..usize::from(constraint.points) {
            let (jacobian, room) = (constraint.jacobian(point), constraint.room(point, self.piled));
            self.solver.add_row(Row::new(constraint.bodies, jacobian, -room / step, Limits::PUSH));
        }
        let friction = contacts[constraint.contact as usize].friction;
        if friction > 0.0 {
            let Constraint { levers, patch_radius, belt_speed, bodies, .. } = *constraint;
            add_friction(
                &mut self.solver,
                constraint.normal_rows(),
                friction,
                levers,
                patch_radius,
                belt_speed,
            );
            if constraint.normal.z != 0.0 {
                // What rides on a turning surface must keep up with it as it is at the span's end.
                let [a, b] = bodies.map(|body| &self.starts[body as usize]);
                let surface = if bodies[1] == GROUND || b.radius >= a.radius { b } else { a };
                let travel = (a.velocity.linear - b.velocity.linear).truncate() * self.span;
                let change = (travel.perp() * surface.velocity.spin).extend(0.0);
                let rows = &mut self.solver.rows[constraint.normal_rows().end..];
                rows.iter_mut().for_each(|row| row.target = row.jacobian.direction.dot(change));
            }
        }
        let factorised = self.is_factorised(constraint, contacts);
        self.solver.rows[first..].iter_mut().for_each(|row| row.factorised = factorised);
    }

    /// The rows of a constraint's friction along the surface.
    fn friction_rows(&self, constraint: &Constraint) -> impl Iterator<Item = usize> + use<> {
        let first = constraint.normal_rows().end;
        let is_friction = |row: &&Row| matches!(row.limits, Limits::Friction { .. });
        first..first + self.solver.rows[first..].iter().take(2).take_while(is_friction).count()
    }

    /// Starts a constraint's rows from the forces that it last bore, for a step of `span`.
    pub fn warm_start(&mut self, contacts: &[Contact], index: usize, span: f64) {
        let constraint = self.constraints[index];
        let forces = contacts[constraint.contact as usize].forces;
        constraint
            .normal_rows()
            .zip(forces)
            .for_each(|(row, force)| self.solver.warm_start(row, force * span));
        let [along, across] = surface_axes(constraint.normal);
        for row in self.friction_rows(&constraint) {
            let direction = self.solver.rows[row].jacobian.direction;
            self.solver
                .warm_start(row, direction.dot(along * forces[2] + across * forces[3]) * span);
        }
    }

    /// The forces that a constraint's rows bear over a step of `span`: see [`Contact::forces`].
    ///
    /// [`Contact::forces`]: crate::physics::Contact::forces
    pub fn forces(&self, constraint: &Constraint, span: f64) -> [f64; 4] {
        let rows = &self.solver.rows;
        let friction: DVec3 = self
            .friction_rows(constraint)
            .map(|row| rows[row].jacobian.direction * rows[row].impulse)
            .sum();
        let [along, across] = surface_axes(constraint.normal);
        let mut impulses = [0.0, 0.0, friction.dot(along), friction.dot(across)];
        constraint
            .normal_rows()
            .zip(&mut impulses)
            .for_each(|(row, impulse)| *impulse = rows[row].impulse);
        impulses.map(|impulse| force(impulse, span.recip()))
    }

    /// Whether every movable body bore a load in the last solution.
    pub fn is_all_loaded(&self) -> bool {
        let mut all = self.solver.origins.iter().zip(&self.solver.bodies);
        all.all(|(origin, body)| origin.load > 0.0 || !body.inverse_mass.is_movable())
    }

    /// Adds friction with the ground, for substeps of `step`.
    pub fn add_ground_rows(&mut self, step: f64) {
        let first = self.solver.rows.len();
        for (body, start) in (0..).zip(&self.starts).filter(|(_, start)| start.resistance > 0.0) {
            add_ground_friction(
                &mut self.solver,
                body,
                start.resistance * step,
                start.twisting_arm,
            );
        }
        self.solver.rows[first..].iter_mut().for_each(|row| row.factorised = !self.iterates);
    }
}
