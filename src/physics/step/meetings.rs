//! What is done when a pair meets: its group bounces, or is given support.

use super::budget::{self, cost, weight};
use super::group::Group;
use super::impact::{Bounce, Impacts};
use super::lone;
use super::support::Support;
use super::sweeper::Sweeper;
use super::tick::Tick;
use super::touch::Touch;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::mover::Change;

#[derive(Default)]
pub struct Meetings {
    group: Group,
    impacts: Impacts,
    pub support: Support,
}

impl Meetings {
    /// Bounces the group about a pair. If nothing in it is closing hard enough for that, the pair
    /// is pressing or overlapping, and the group is given support.
    pub fn meet(&mut self, tick: &mut Tick, sweeper: &mut Sweeper, pair: Pair) {
        let pair = tick.oriented(pair);
        tick.budget.spend(cost::EVENT);
        if tick.budget.is_overdrawn() {
            return halt(tick, sweeper, pair);
        }
        if lone::bounce(tick, &sweeper.survey, pair).is_some() {
            return sweeper.refresh(tick, &[pair.a, pair.b]);
        }
        let known = tick.contact_of(pair).is_some();
        self.group.gather(tick, &mut sweeper.survey, pair);
        let (bounce, solved) = self.resolve(tick);
        let struck = |touch: &Touch| touch.pair == pair && touch.strikes > 0;
        let weight = match bounce {
            // With no touch at all, the sweep ran out of steps.
            Bounce::None if known && !self.group.touches.is_empty() => weight::SUPPORT,
            Bounce::None => weight::NEW_CONTACT,
            _ if self.group.touches.iter().any(struck) => 0.0,
            _ => 1.0,
        };
        budget::count_meeting(tick, pair, weight);
        let others = self.group.members.len().saturating_sub(2) as f64;
        for &id in self.group.members.iter().filter(|_| solved && others > 0.0) {
            if !tick.movers[id].is_piled() {
                budget::count_event(tick, id, weight::MEMBER * others);
            }
        }
        let kept_path = |id: MoverId| tick.movers[id].is_pinned() || tick.movers[id].immovable();
        if kept_path(pair.a) && kept_path(pair.b) {
            // The pair must be swept again, though neither path has changed.
            [pair.a, pair.b].into_iter().for_each(|id| tick.movers[id].change(Change::Unpin));
        }
        self.refresh_members(tick, sweeper);
    }

    /// Solves a mover's group for its next segment. A tick has few segments, so this is charged to
    /// the budget only if there is an impact.
    pub fn renew(&mut self, tick: &mut Tick, sweeper: &mut Sweeper, id: MoverId) {
        let (alone, budget) = (Pair::bodies(id, id), tick.budget);
        if tick.budget.is_overdrawn() {
            return halt(tick, sweeper, alone);
        }
        tick.movers[id].change(Change::Unpin);
        self.group.gather(tick, &mut sweeper.survey, alone);
        let (bounce, _) = self.resolve(tick);
        self.refresh_members(tick, sweeper);
        match bounce {
            Bounce::None => tick.budget.refund_to(budget),
            _ => tick.budget.spend(cost::EVENT),
        }
    }

    /// Bounces the group and tells the scripts. Also says whether it was given support.
    fn resolve(&mut self, tick: &mut Tick) -> (Bounce, bool) {
        let group = &mut self.group;
        let bounce = self.impacts.bounce(tick, group);
        let interrupted = |&id: &MoverId| tick.joints.segment(id).is_some();
        let needs_support = !group.joints.is_empty() || group.members.iter().any(interrupted);
        if bounce == Bounce::Done && needs_support {
            // Scripts see the velocities of this instant. If they change a body, the group may be
            // another, and is gathered afresh.
            let changed = self.impacts.report_hits(tick, group);
            if changed {
                let jointed = group.members.iter().filter(|&&id| tick.movers[id].jointed);
                jointed.for_each(|&id| {
                    tick.joints.cut_segment(id, tick.now, tick.movers[id].flight.pull)
                });
            } else {
                self.support.support_group(tick, group, false);
            }
            return (bounce, true);
        }
        if bounce != Bounce::Done {
            self.support.support_group(tick, group, bounce == Bounce::Endless);
        } else if group.members.iter().any(|&id| tick.movers[id].is_pinned()) {
            self.support.clear_paths(tick, group);
        }
        self.impacts.report_hits(tick, group);
        (bounce, bounce != Bounce::Done)
    }

    /// A member that was pinned all along has the path that it had.
    fn refresh_members(&mut self, tick: &mut Tick, sweeper: &mut Sweeper) {
        let members = &mut self.group.members;
        members.iter().for_each(|&id| tick.movers[id].enlisted = false);
        members.retain(|&id| !tick.movers[id].is_pinned());
        if members.len() > 2 {
            members.sort_unstable_by(|&a, &b| tick.by_state(a, b));
        }
        self.support.pin_new_pile(tick);
        sweeper.refresh(tick, members);
    }
}

/// Once the budget is overdrawn, a pair is left where it is until the next tick.
fn halt(tick: &mut Tick, sweeper: &mut Sweeper, pair: Pair) {
    let moving = |&id: &MoverId| tick.movers[id].mobility() > 0.0;
    let mut ids: Vec<MoverId> = [pair.a, pair.b].into_iter().filter(moving).collect();
    ids.dedup();
    ids.iter().for_each(|&id| budget::halt(tick, id));
    sweeper.refresh(tick, &ids);
}
