//! Impacts at one instant, by generalised reflections (Smith, Kaufman, Vouga, Tamstorf and
//! Grinspun, "Reflections on Simultaneous Impact", 2012).
//!
//! Each round takes only the touches that are closing, finds the least impulses that stop them
//! all together, and adds to each its restitution's share. Solving them together keeps symmetry;
//! leaving the others out lets a shock travel. Joints are in every round. Every round keeps
//! momentum, keeps energy if it is elastic, and adds none unless a law asks for more than that.

use super::calls;
use super::group::Group;
use super::joints::add_rigid_rows;
use super::resting::{after_bounce, is_gentle};
use super::support::add_friction;
use super::tick::Tick;
use super::touch::{Touch, Verdict, levers};
use crate::physics::ids::Pair;
use crate::physics::machine::impulse_of;
use crate::physics::solver::{FEW_ITERATIONS, Limits, Outcome, Row, Solver, Velocity};
use crate::physics::tolerances::{CREEP, REST_SPEED, SMOOTH_SEAM, STILL};
use crate::physics::{Hit, Other};

/// So many touches can be looked over for one unit of work. It is also how many earlier hits are
/// searched for one at the same seam.
const LOOKS: usize = 8;

/// How often an inelastic pair bounces in one instant before it is taken to be collapsing, and how
/// many rounds a whole group may have.
const MAX_STRIKES: u32 = 8;
const MAX_ROUNDS: usize = 10_000;

/// The restitution for a touch's next strike.
fn restitution_of(touch: &Touch) -> f64 {
    let Verdict::Bounces { restitution, .. } = touch.verdict else { return 0.0 };
    match touch.strikes {
        _ if touch.gentle => 0.0,
        0 => restitution,
        // A law that adds energy does so once in an instant.
        _ if restitution >= 1.0 => 1.0,
        1..MAX_STRIKES => restitution,
        _ => 0.0,
    }
}

fn friction_of(touch: &Touch) -> f64 {
    if let Verdict::Bounces { friction, .. } = touch.verdict { friction } else { 0.0 }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bounce {
    /// Nothing is closing hard enough.
    None,
    Done,
    /// The group is still closing after all the rounds that it can have.
    Endless,
}

#[derive(Default)]
pub struct Impacts {
    solver: Solver,
    /// For each of the solver's first rows, the place of its touch and of its point there.
    origins: Vec<(usize, usize)>,
    hits: Vec<(Pair, Hit)>,
}

impl Impacts {
    /// Bounces a group until nothing in it is closing.
    pub fn bounce(&mut self, tick: &mut Tick, group: &mut Group) -> Bounce {
        let speeds = group.members.iter().map(|&id| tick.movers[id].speed());
        let still = STILL * speeds.fold(0.0, f64::max);
        let mut any = false;
        for touch in &mut group.touches {
            let closing = touch.is_closing(tick.movers, still);
            touch.gentle = closing && is_gentle(tick, touch);
            any |= closing && !touch.gentle;
            let contact = touch.contact.map(|place| &tick.contacts.list[place]);
            if contact.is_some_and(|contact| contact.bouncy && !contact.in_pile())
                && closing == touch.gentle
            {
                // To stop it dead now would make it swallow a shock that is on its way.
                let closing = touch.closing_at(&touch.focus(tick.movers), tick.movers);
                (touch.gentle, touch.tolerated) = (false, REST_SPEED.max(2.0 * closing));
            }
        }
        if !any {
            return Bounce::None;
        }
        let mut rounds = 0;
        while self.prepare_round(tick, group, still) {
            let converged = self.solve_round(tick, group);
            tick.budget.spend_on_solver(self.solver.take_work());
            tick.budget.spend(
                (self.solver.rows.len() - 1) + 2 * rounds.min(1) + group.touches.len() / LOOKS,
            );
            rounds += 1;
            if !converged || rounds >= MAX_ROUNDS || (rounds > 1 && tick.budget.is_spent()) {
                return Bounce::Endless;
            }
        }
        (0..group.touches.len()).for_each(|place| after_bounce(tick, &group.touches[..=place]));
        Bounce::Done
    }

    /// Gives the solver the points that are closing, and says whether there are any.
    fn prepare_round(&mut self, tick: &mut Tick, group: &mut Group, still: f64) -> bool {
        self.origins.clear();
        let mut any = false;
        let hardest = match &group.touches[..] {
            [_] => 0.0,
            all => all.iter().map(|touch| touch.hit_speed(tick.movers)).fold(0.0, f64::max),
        };
        for (place, touch) in group.touches.iter_mut().enumerate() {
            // Balls that are only creeping together would otherwise take a shock as one.
            let waits = !touch.gentle && touch.strikes == 0;
            let still = if waits { still.max(CREEP * hardest) } else { still };
            let closing =
                touch.is_closing(tick.movers, still) && self.admit(tick, touch, &group.joints);
            // What has been stopped dead is in every later round, so that a clump moves as one.
            let dead = restitution_of(touch) == 0.0;
            if closing || (dead && touch.strikes > 0) {
                any |= closing;
                let points = touch.manifold.points().iter().enumerate();
                let strikes = points.filter(|(_, point)| {
                    point.gap <= touch.slack
                        && (dead || touch.closing_at(point, tick.movers) > still)
                });
                self.origins.extend(strikes.map(|(point, _)| (place, point)));
            }
        }
        if !any
            && hardest > still
            && group.touches.iter().all(|touch| touch.hit_speed(tick.movers) < hardest)
        {
            // The hardest has turned out to pass through, so the others need not wait.
            return self.prepare_round(tick, group, still);
        }
        self.solver.clear(tick.movers.len());
        for &(place, point) in self.origins.iter().filter(|_| any) {
            let touch = &group.touches[place];
            let row = row_at(&mut self.solver, tick, touch, &touch.manifold.points()[point]);
            self.solver.add_row(row);
        }
        any
    }

    /// Finds the law of a touch the first time it closes. False if the pair passes through.
    fn admit(&mut self, tick: &mut Tick, touch: &mut Touch, joints: &[usize]) -> bool {
        if touch.verdict != Verdict::Unasked {
            return true;
        }
        if let Some(contact) = touch.contact.map(|place| &tick.contacts.list[place]) {
            let closing = touch.closing_at(&touch.focus(tick.movers), tick.movers);
            touch.gentle |= contact.in_pile() || closing <= REST_SPEED;
            if touch.gentle {
                touch.verdict = Verdict::Bounces { restitution: 0.0, friction: contact.friction };
                return true;
            }
        }
        let mass = self.mass_with_joints(tick, touch, joints);
        let Some(hit) = touch.consult(tick, mass) else { return false };
        if !touch.gentle {
            // The walls at a seam make one hit between them, and so do the parts at a cut.
            let same = |(_, other): &(_, Hit)| {
                let walls = matches!((other.other, hit.other), (Other::Wall(_), Other::Wall(_)));
                (walls || other.other == hit.other)
                    && other.body == hit.body
                    && other.normal.dot(hit.normal) > SMOOTH_SEAM
            };
            let twin = self.hits.iter().rev().take(LOOKS).position(same);
            touch.hit =
                Some(twin.map_or(self.hits.len(), |back| self.hits.len() - 1 - back) as u32);
            if twin.is_none() {
                self.hits.push((touch.pair, hit));
            }
        }
        true
    }

    /// A jointed pair's effective mass: the impulse that would part it at 1 m/s from rest.
    fn mass_with_joints(
        &mut self,
        tick: &mut Tick,
        touch: &Touch,
        joints: &[usize],
    ) -> Option<f64> {
        if joints.is_empty()
            || tick.budget.is_spent()
            || !(tick.movers[touch.pair.a].jointed || tick.movers[touch.pair.b].jointed)
        {
            return None;
        }
        self.solver.clear(tick.movers.len());
        let row = row_at(&mut self.solver, tick, touch, &touch.focus(tick.movers));
        self.solver.add_row(Row { target: 1.0, ..row });
        add_rigid_rows(&mut self.solver, tick, joints, |_, _| {});
        self.solver.bodies.iter_mut().for_each(|body| body.velocity = Velocity::ZERO);
        self.solver.origins.iter_mut().for_each(|origin| origin.start = Velocity::ZERO);
        let solved = self.solver.solve() == Outcome::Solved;
        tick.budget.spend_on_solver(self.solver.take_work());
        Some(self.solver.rows[0].impulse).filter(|mass| solved && mass.is_normal())
    }

    /// False if the round is inelastic and could not be solved, so that more would be no use.
    fn solve_round(&mut self, tick: &mut Tick, group: &mut Group) -> bool {
        let (mut least, mut most, mut rough) = (f64::INFINITY, 0.0_f64, false);
        for &(place, _) in &self.origins {
            let restitution = restitution_of(&group.touches[place]);
            (least, most) = (least.min(restitution), most.max(restitution));
            rough |= friction_of(&group.touches[place]) > 0.0;
        }
        let mut joint_rows = Vec::new();
        add_rigid_rows(&mut self.solver, tick, &group.joints, |joint, rows| {
            joint_rows.push((joint, rows))
        });
        // With no restitution, friction is solved along with the normal impulses. Otherwise it is
        // solved after the rebound, since together they could add energy.
        if rough && most == 0.0 {
            self.add_friction(tick, group);
        }
        let outcome = self.solver.solve();
        if most > 0.0 {
            self.rebound(tick, group, rough);
        }
        if most <= 1.0 && self.solver.rows.len() > 1 {
            let scale = self.solver.lossless_scale();
            // An elastic round that is short of lossless was not quite solved, and is made up.
            let lossless = least == 1.0 && !rough && group.joints.is_empty();
            if scale < 1.0 - STILL || (lossless && (1.0 + STILL..2.0).contains(&scale)) {
                self.solver.scale(scale);
            }
        }
        for (joint, rows) in joint_rows {
            tick.joints.list[joint].borne += impulse_of(&self.solver.rows[rows]).length();
        }
        self.record_round(tick, group);
        outcome != Outcome::Approximate || least >= 1.0
    }

    /// Adds each point's share for restitution, and then lets friction and the joints answer it.
    fn rebound(&mut self, tick: &Tick, group: &Group, rough: bool) {
        for (row, &(place, _)) in self.solver.rows.iter_mut().zip(&self.origins) {
            let impulse = row.impulse * (1.0 + restitution_of(&group.touches[place]));
            row.set_impulse(impulse, &mut self.solver.bodies);
            row.freeze();
        }
        if rough {
            self.add_friction(tick, group);
        }
        if !group.joints.is_empty() {
            self.solver.solve();
        } else if rough {
            self.solver.relax(FEW_ITERATIONS, 0.0);
        }
    }

    fn add_friction(&mut self, tick: &Tick, group: &Group) {
        let mut first = 0;
        for points in self.origins.chunk_by(|a, b| a.0 == b.0) {
            let touch = &group.touches[points[0].0];
            if friction_of(touch) > 0.0 {
                let levers =
                    levers(tick, touch.pair, touch.manifold.points()[points[0].1].position);
                let rows = first..first + points.len();
                add_friction(
                    &mut self.solver,
                    rows,
                    friction_of(touch),
                    levers,
                    touch.manifold.patch_radius,
                    tick.belt_speed(touch.pair, touch.normal()),
                );
            }
            first += points.len();
        }
    }

    fn record_round(&mut self, tick: &mut Tick, group: &mut Group) {
        self.solver.add_up_loads();
        for (id, velocity) in self.solver.results() {
            tick.movers[id].set_velocity(velocity);
        }
        let mut last = None;
        for (row, &(place, _)) in self.solver.rows.iter().zip(&self.origins) {
            let touch = &mut group.touches[place];
            touch.strikes += u32::from(last.replace(place) != Some(place));
            if let Some(hit) = touch.hit {
                self.hits[hit as usize].1.impulse += row.impulse;
            }
        }
    }

    /// Counts the hits of this instant, and tells the scripts that want to know. Says whether they
    /// changed any body.
    pub fn report_hits(&mut self, tick: &mut Tick, group: &mut Group) -> bool {
        let mut any = false;
        for (pair, hit) in self.hits.drain(..).filter(|(_, hit)| hit.impulse > 0.0) {
            if tick.movers[pair.a].removed || tick.movers[pair.b].removed {
                continue;
            }
            tick.world.0.hits += 1;
            let other_reacts = match pair.wall() {
                Some(wall) => tick.world.walls()[wall].reacts,
                None => tick.movers[pair.b].reacts,
            };
            if other_reacts || tick.movers[pair.a].reacts {
                let changed = calls::lend(tick, [pair.a, pair.b], |scripts, world| {
                    scripts.react(world, &hit)
                });
                for id in changed.into_iter().flatten() {
                    group.add_member(tick, id);
                    any = true;
                }
            }
        }
        any
    }
}

/// The row that stops a point from closing. Its movers are given to the solver as they are.
#[inline]
fn row_at(
    solver: &mut Solver,
    tick: &Tick,
    touch: &Touch,
    point: &crate::physics::shape::Point,
) -> Row {
    let mut body = |id| solver.body(id, || tick.movers[id].solver_body());
    Row::new([body(touch.pair.a), body(touch.pair.b)], touch.jacobian(point), 0.0, Limits::PUSH)
}
