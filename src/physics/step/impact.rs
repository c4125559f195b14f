//! Impacts at one instant, by generalised reflections (Smith, Kaufman, Vouga, Tamstorf and
//! Grinspun, "Reflections on Simultaneous Impact", 2012).
//!
//! Each round takes only the contacts that are closing, finds the least impulses that stop them
//! all together, and adds to each its restitution's share. Solving them together keeps symmetry;
//! leaving the others out lets a shock travel. Every round keeps momentum, keeps energy if it is
//! elastic, and adds none unless a law asks for more than an elastic bounce.

use std::mem::take;

use super::Step;
use super::contact::{Contact, Verdict};
use crate::physics::tolerances::{
    HEAP_PATIENCE, LOAD_MARGIN, LOSS_STRAIN, MAX_KICKS, MAX_STRAIN, MAX_STRIKES, MAX_SWEEPS,
    PATIENCE, REST_SPEED, SMOOTH_JOINT, STILL, TRIAL_SWEEPS,
};
use crate::physics::{Hit, Other};

/// So many contacts can be looked over for the work of solving one.
const LOOKS_PER_SOLVE: usize = 64;

impl Contact {
    /// The restitution for its next strike.
    fn restitution(&self) -> f64 {
        let Verdict::Bounces { restitution, .. } = self.verdict else { return 0.0 };
        match self.strikes {
            _ if self.gentle => 0.0,
            0 => restitution,
            // A law that adds energy does so once in an instant.
            _ if restitution >= 1.0 => 1.0,
            1..MAX_STRIKES => restitution,
            _ => 0.0,
        }
    }

    fn friction(&self) -> f64 {
        if let Verdict::Bounces { friction, .. } = self.verdict { friction } else { 0.0 }
    }

    /// A contact that has been stopped dead is in every later round, so that a clump moves as one.
    fn is_stuck(&self) -> bool {
        self.strikes > 0 && self.restitution() == 0.0
    }
}

/// How many kicks' worth of rebound becomes rest.
pub fn kicks_to_rest(restitution: f64) -> f64 {
    if restitution < 1.0 { (restitution / (1.0 - restitution)).clamp(1.0, MAX_KICKS) } else { 1.0 }
}

/// The strain of one impact.
pub fn strain_of(restitution: f64) -> f64 {
    1.0 + LOSS_STRAIN * (1.0 - restitution).max(0.0)
}

impl Step<'_> {
    /// Bounces the gathered contacts until none is closing. False if there is no impact among them.
    pub(super) fn bounce(&mut self) -> bool {
        let speeds = self.members.iter().map(|&slot| self.movers[slot].speed());
        let still = STILL * speeds.fold(0.0, f64::max);
        let mut any = false;
        for place in 0..self.contacts.len() {
            if self.contacts[place].is_closing(self.movers, still) {
                self.contacts[place].gentle = self.is_gentle(&self.contacts[place]);
                any |= !self.contacts[place].gentle;
            }
        }
        if !any {
            return false;
        }
        let mut rounds = 0;
        while self.prepare_round(still) {
            self.solve_round();
            self.spend(self.solver.rows.len() + self.contacts.len() / LOOKS_PER_SOLVE);
            rounds += 1;
            if rounds >= if self.work_left > 0 { MAX_STRAIN as usize } else { MAX_SWEEPS } {
                self.give_up_bouncing();
                break;
            }
        }
        for place in 0..self.contacts.len() {
            self.after_bounce(place);
        }
        true
    }

    /// Whether a contact that is closing as the instant begins is support, and not a hit.
    fn is_gentle(&self, contact: &Contact) -> bool {
        let spot = contact.focus(self.movers);
        let closing = contact.closing_at(&spot, self.movers);
        let pushed_from_rest = || {
            let pushed = contact.pushed_at(&spot, self.movers);
            self.now == 0.0 && pushed > 0.0 && closing - pushed <= REST_SPEED
        };
        let pressed = || {
            let [a, b] = self.solids(contact.pair);
            contact.manifold.curve(&a, &b, a.horizon(&b, self.dt)) < 0.0
        };
        contact.bond.is_some_and(|place| closing <= self.bonds.list[place].bond.press)
            || pushed_from_rest()
            || (closing <= REST_SPEED && pressed())
            || self.rubs_on(contact, closing)
    }

    /// Gives the solver the spots that are closing, and says whether there are any.
    fn prepare_round(&mut self, still: f64) -> bool {
        self.clear_solver();
        let mut any = false;
        for place in 0..self.contacts.len() {
            let closing = self.contacts[place].is_closing(self.movers, still);
            if !(closing && self.admit(place) || self.contacts[place].is_stuck()) {
                continue;
            }
            any |= closing;
            for spot in 0..self.contacts[place].manifold.spots().len() {
                let contact = &self.contacts[place];
                let at = &contact.manifold.spots()[spot];
                let dead = contact.restitution() == 0.0;
                if at.gap <= contact.slack && (dead || contact.closing_at(at, self.movers) > still)
                {
                    self.add_row(place, spot, 0.0);
                }
            }
        }
        any
    }

    /// Finds the law of a contact the first time it closes. False if the pair passes through.
    fn admit(&mut self, place: usize) -> bool {
        let contact = &mut self.contacts[place];
        if contact.verdict != Verdict::Unasked {
            return true;
        }
        if let Some(bond) = contact.bond.map(|bond| &self.bonds.list[bond].bond) {
            let closing = contact.closing_at(&contact.focus(self.movers), self.movers);
            contact.gentle |= bond.in_heap() || closing <= REST_SPEED;
            if contact.gentle {
                contact.verdict = Verdict::Bounces { restitution: 0.0, friction: bond.friction };
                return true;
            }
        }
        let Some(hit) = self.consult(place) else { return false };
        if !self.contacts[place].gentle {
            self.note_hit(place, hit);
        }
        true
    }

    /// The walls at a joint make one hit between them.
    fn note_hit(&mut self, place: usize, hit: Hit) {
        let pair = self.contacts[place].pair;
        let same = |(_, other): &(_, Hit)| {
            matches!(other.other, Other::Wall(_))
                && other.body == hit.body
                && other.normal.dot(hit.normal) > SMOOTH_JOINT
        };
        let twin = pair.wall().and_then(|_| self.hits.iter().rposition(same));
        self.contacts[place].hit = Some(twin.unwrap_or(self.hits.len()) as u32);
        if twin.is_none() {
            self.hits.push((pair, hit));
        }
    }

    fn solve_round(&mut self) {
        let (mut least, mut most, mut rough) = (f64::INFINITY, 0.0_f64, false);
        for &(place, _) in self.origins.iter() {
            let restitution = self.contacts[place].restitution();
            (least, most) = (least.min(restitution), most.max(restitution));
            rough |= self.contacts[place].friction() > 0.0;
        }
        // Friction is solved with a dead stop, but after a bounce, where together they could gain.
        if rough && most == 0.0 {
            self.add_rubs();
        }
        self.solver.solve();
        for (row, &(place, _)) in self.solver.rows.iter_mut().zip(self.origins.iter()) {
            let impulse = row.impulse * (1.0 + self.contacts[place].restitution());
            row.set_impulse(impulse, &mut self.solver.seats);
        }
        if most <= 1.0 && self.solver.rows.len() + self.solver.rubs.len() > 1 {
            let scale = self.solver.lossless_scale();
            // An elastic round that is short of lossless was not quite solved, and is made up.
            if scale < 1.0 - STILL || (least == 1.0 && (1.0 + STILL..2.0).contains(&scale)) {
                self.solver.scale(scale);
            }
        }
        if rough && most > 0.0 {
            self.add_rubs();
            (0..TRIAL_SWEEPS).for_each(|_| _ = self.solver.sweep_rubs());
        }
        self.record_round();
    }

    fn add_rubs(&mut self) {
        for row in 0..self.origins.len() {
            let (place, spot) = self.origins[row];
            let contact = &self.contacts[place];
            if contact.friction() > 0.0 {
                self.add_rub(
                    row,
                    contact.pair,
                    contact.manifold.spots()[spot].point,
                    contact.friction(),
                );
            }
        }
    }

    fn record_round(&mut self) {
        for (slot, twist) in self.solver.results() {
            self.movers[slot].set_twist(twist);
        }
        let mut last = None;
        for (row, &(place, _)) in self.solver.rows.iter().zip(self.origins.iter()) {
            let contact = &mut self.contacts[place];
            contact.strikes += u32::from(last.replace(place) != Some(place));
            if let Some(hit) = contact.hit {
                self.hits[hit as usize].1.impulse += row.impulse;
            }
        }
    }

    /// The group has cascaded without end: it is stopped closing all at once, with no bounce.
    fn give_up_bouncing(&mut self) {
        self.support_group();
        self.members.iter().for_each(|&slot| self.movers[slot].heaped = true);
        self.world.0.fallbacks += 1;
    }

    /// Charges for a bounce, and bonds the pair if its next meeting should be support.
    fn after_bounce(&mut self, place: usize) {
        let contact = &self.contacts[place];
        let (pair, Verdict::Bounces { restitution, friction }, 1..) =
            (contact.pair, contact.verdict, contact.strikes)
        else {
            return;
        };
        let spot = contact.focus(self.movers);
        let rebound = -contact.closing_at(&spot, self.movers);
        let pushed = contact.pushed_at(&spot, self.movers);
        // Many walls at once are one impact.
        let same =
            |other: &Contact| (other.pair.a, other.pair.b) == (pair.a, pair.b) && other.strikes > 0;
        if !self.contacts[..place].last().is_some_and(same) {
            self.strain_pair(pair, strain_of(restitution));
        }

        let [a, b] =
            [pair.a, pair.b].map(|slot| self.movers[slot].heaped || self.movers[slot].immovable());
        let (press, patience) = if self.is_heaped(pair) && (a && b || restitution < 1.0) {
            (f64::INFINITY, HEAP_PATIENCE)
        } else if pushed > 0.0 && rebound <= pushed * kicks_to_rest(restitution) {
            let flight = 2.0 * (rebound / pushed).ceil();
            (rebound.max(0.0) + LOAD_MARGIN * pushed, flight as u8 + PATIENCE)
        } else {
            return;
        };
        let bond = self.bind(pair);
        let bond = &mut self.bonds.list[bond].bond;
        bond.friction = friction;
        (bond.press, bond.patience) = (bond.press.max(press), bond.patience.max(patience));
    }

    /// Counts the hits of this instant, and tells the scripts that want to know.
    pub(super) fn report_hits(&mut self) {
        let mut hits = take(self.hits);
        for (pair, hit) in hits.drain(..).filter(|(_, hit)| hit.impulse > 0.0) {
            if self.movers[pair.a].removed || self.movers[pair.b].removed {
                continue;
            }
            self.world.0.hits += 1;
            let other_reacts = match pair.wall() {
                Some(wall) => self.world.walls()[wall].reacts,
                None => self.movers[pair.b].reacts,
            };
            if other_reacts || self.movers[pair.a].reacts {
                let changed =
                    self.lend([pair.a, pair.b], |scripts, world| scripts.react(world, &hit));
                changed.into_iter().flatten().for_each(|slot| self.enlist_any(slot));
            }
        }
        *self.hits = hits;
    }
}
