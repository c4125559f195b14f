//! One island, as it is put to the solver.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::friction::{add_friction, add_ground_friction, surface_axes};
use crate::physics::Frame;
use crate::physics::shape::Manifold;
use crate::physics::slot::{Pair, Slot};
use crate::physics::solver::{Jacobian, Limits, Row, Solver, Velocity};
use crate::physics::step::joints::pull_of;
use crate::physics::step::tick::Tick;
use crate::physics::step::touch::levers;
use crate::physics::tolerances::MAX_FORCE;

/// The solver body of the ground and the walls, which is made first.
const GROUND: u32 = 0;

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
    pub slack: f64,
    /// Half the width of the narrower body.
    pub size: f64,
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

    pub fn normal_rows(&self) -> Range<usize> {
        self.first_row as usize..self.first_row as usize + usize::from(self.points)
    }
}

/// A joint of the island.
pub struct IslandJoint {
    /// In the step's list.
    pub place: usize,
    pub bodies: [u32; 2],
    pub rows: Range<usize>,
}

/// How a body comes to the solver.
#[derive(Clone, Copy)]
pub struct Start {
    pub velocity: Velocity,
    /// The part of `velocity` that kicks have just given it, which support may yet hold back.
    pub kick: DVec3,
    /// What the island must bear of its acceleration.
    pub acceleration: DVec3,
}

#[derive(Default)]
pub struct Island {
    pub solver: Solver,
    /// Beside the solver's bodies.
    pub starts: Vec<Start>,
    /// The same, if there are joints.
    pub frames: Vec<Frame>,
    pub constraints: Vec<Constraint>,
    /// The places of the contacts that bear nothing.
    pub corner_contacts: Vec<usize>,
    pub joints: Vec<IslandJoint>,
    /// Whether it starts from the forces that it last bore, and keeps those that it now does.
    pub warm: bool,
    /// The deepest overlap, as a share of its pair's half width.
    pub deepest: f64,
    /// How long the solution is for.
    pub span: f64,
}

impl Island {
    pub fn clear(&mut self, tick: &Tick, warm: bool) {
        self.solver.clear(tick.movers.len());
        self.body(tick, Slot::FIXED);
        self.constraints.clear();
        self.corner_contacts.clear();
        self.joints.clear();
        (self.warm, self.span, self.deepest) = (warm, tick.span(), 0.0);
    }

    #[inline(always)]
    pub fn body(&mut self, tick: &Tick, slot: Slot) -> u32 {
        self.solver.body(slot, || tick.movers[slot].solver_body())
    }

    #[inline(always)]
    pub fn add_contact(&mut self, tick: &Tick, place: usize, manifold: &Manifold, size: f64) {
        let (pair, points) = (tick.contacts.pairs[place], manifold.points());
        let (first, last) = (&points[0], &points[points.len() - 1]);
        let bodies = [self.body(tick, pair.a), self.body(tick, pair.b)];
        self.push(Constraint {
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
            slack: tick.slack(pair),
            size,
        });
    }

    #[inline(always)]
    pub fn push(&mut self, constraint: Constraint) {
        if -constraint.gap() > self.deepest * constraint.size + constraint.slack {
            self.deepest = -constraint.gap() / constraint.size;
        }
        self.constraints.push(constraint);
    }

    /// Two corners of a heap that lie side by side bear nothing, but stay in contact.
    pub fn add_corner_contact(&mut self, tick: &mut Tick, place: usize) {
        let pair = tick.contacts.pairs[place];
        [pair.a, pair.b].into_iter().for_each(|slot| _ = self.body(tick, slot));
        let contact = &mut tick.contacts.list[place];
        (contact.forces, contact.hit_speed) = ([0.0; 4], f64::INFINITY);
        self.corner_contacts.push(place);
    }

    pub fn add_joint(&mut self, tick: &Tick, place: usize) {
        let [a, b] = tick.joints.list[place].slots;
        let bodies = [self.body(tick, a), self.body(tick, b)];
        self.joints.push(IslandJoint { place, bodies, rows: 0..0 });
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
        for origin in &self.solver.origins {
            let mover = &tick.movers[origin.slot];
            if mover.resisted && !mover.supported && !mover.immovable() {
                // Its friction with the ground is now the solver's to find.
                tick.movers[origin.slot].flight.pull = pull_of(tick, origin.slot);
            }
            let mover = &tick.movers[origin.slot];
            let kicked = tick.now == 0.0 && !mover.supported && !mover.immovable();
            self.starts.push(Start {
                velocity: origin.start,
                kick: if kicked { mover.push.linear.with_z(0.0) } else { DVec3::ZERO },
                acceleration: mover.flight.acceleration() * axes,
            });
        }
        self.find_frames(tick);
    }

    pub fn find_frames(&mut self, tick: &Tick) {
        self.frames.clear();
        let origins = self.solver.origins.iter().filter(|_| !self.joints.is_empty());
        self.frames.extend(origins.map(|origin| {
            let flight = tick.movers[origin.slot].flight_at(tick.now);
            Frame::new(flight.position.truncate(), flight.angle)
        }));
    }

    /// Drops the rows, and sets each body off as it would be after the span with no constraint.
    pub fn set_free(&mut self) {
        self.solver.rows.clear();
        for ((body, origin), start) in
            self.solver.bodies.iter_mut().zip(&mut self.solver.origins).zip(&self.starts)
        {
            origin.start = Velocity {
                linear: start.velocity.linear + start.acceleration * self.span,
                ..start.velocity
            };
            body.velocity = origin.start;
        }
    }

    /// Adds the rows of a constraint.
    pub fn add_contact_rows(&mut self, tick: &Tick, index: usize) {
        self.constraints[index].first_row = self.solver.rows.len() as u32;
        let constraint = &self.constraints[index];
        for point in 0..usize::from(constraint.points) {
            let target = constraint.closing_rate(point, self.span);
            self.solver.add_row(Row::new(
                constraint.bodies,
                constraint.jacobian(point),
                target,
                Limits::PUSH,
            ));
        }
        let friction = tick.contacts.list[constraint.contact as usize].friction;
        if friction > 0.0 {
            let Constraint { levers, patch_radius, pair, .. } = *constraint;
            add_friction(
                &mut self.solver,
                constraint.normal_rows(),
                friction,
                levers,
                patch_radius,
            );
            if constraint.normal.z != 0.0 {
                // What rides on a turning surface must keep up with it as it is at the span's end.
                let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
                let surface = if pair.wall().is_some() || b.radius >= a.radius { b } else { a };
                let travel = (a.flight.velocity - b.flight.velocity).truncate() * self.span;
                let change = (travel.perp() * surface.flight.spin).extend(0.0);
                let rows = &mut self.solver.rows[constraint.normal_rows().end..];
                rows.iter_mut().for_each(|row| row.target = row.jacobian.direction.dot(change));
            }
        }
    }

    /// The rows of a constraint's friction along the surface.
    fn friction_rows(&self, constraint: &Constraint) -> impl Iterator<Item = usize> + use<> {
        let first = constraint.normal_rows().end;
        let is_friction = |row: &&Row| matches!(row.limits, Limits::Friction { .. });
        first..first + self.solver.rows[first..].iter().take(2).take_while(is_friction).count()
    }

    /// Starts a constraint's rows from the forces that it last bore, for a step of `span`.
    pub fn warm_start(&mut self, tick: &Tick, index: usize, span: f64) {
        let constraint = self.constraints[index];
        let forces = tick.contacts.list[constraint.contact as usize].forces;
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

    /// Keeps the forces of every constraint, once all have been solved as rows over the span.
    pub fn keep_contact_forces(&self, tick: &mut Tick) {
        for constraint in &self.constraints {
            tick.contacts.list[constraint.contact as usize].forces =
                self.forces(constraint, self.span);
        }
    }

    /// Whether every movable body bore a load in the last solution.
    pub fn is_all_loaded(&self) -> bool {
        let mut all = self.solver.origins.iter().zip(&self.solver.bodies);
        all.all(|(origin, body)| origin.load > 0.0 || !body.inverse_mass.is_movable())
    }

    /// Whether it has so few loops that it is worth trying to factorise.
    pub fn is_thin(&self) -> bool {
        2 * (self.constraints.len() + self.joints.len()) <= 3 * self.starts.len()
    }

    /// Adds friction with the ground, over a step of `span`, for the bodies that are still due it.
    pub fn add_ground_rows(&mut self, tick: &Tick, span: f64) {
        for body in 0..self.starts.len() {
            let slot = self.solver.origins[body].slot;
            let mover = &tick.movers[slot];
            if mover.resisted && !mover.supported && !mover.immovable() && mover.flight.grounded() {
                add_ground_friction(&mut self.solver, tick, [body as u32, GROUND], span);
            }
        }
    }
}

/// An impulse as a force that is safe to keep.
#[inline(always)]
pub fn force(impulse: f64, per_second: f64) -> f64 {
    let force = impulse * per_second;
    if force.abs() <= MAX_FORCE { force } else { 0.0 }
}
