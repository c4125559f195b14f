//! What is done when a pair meets: its group bounces, or is given support.

use super::budget::{self, cost};
use super::forecast::Forecast;
use super::group::Group;
use super::impact::{Bounce, Impacts};
use super::lone;
use super::support::Support;
use super::tick::Tick;
use super::touch::Touch;
use crate::physics::slot::{Pair, Slot};
use crate::physics::tolerances::{NEW_CONTACT_STRAIN, SUPPORT_STRAIN};

#[derive(Default)]
pub struct Meetings {
    group: Group,
    impacts: Impacts,
    pub support: Support,
}

impl Meetings {
    /// Bounces the group about a pair. If nothing in it is closing hard enough for that, the pair
    /// is pressing or overlapping, and the group is given support.
    pub fn meet(&mut self, tick: &mut Tick, forecast: &mut Forecast, pair: Pair) {
        let pair = tick.oriented(pair);
        tick.budget.spend(cost::EVENT);
        if tick.budget.is_spent() {
            return halt(tick, forecast, pair);
        }
        if lone::bounce(tick, &forecast.survey, pair).is_some() {
            return forecast.refresh(tick, &[pair.a, pair.b]);
        }
        let known = tick.contact_of(pair).is_some();
        self.group.gather(tick, &mut forecast.survey, pair);
        let struck = |touch: &Touch| touch.pair == pair && touch.strikes > 0;
        let strain = match self.resolve(tick) {
            true if self.group.touches.iter().any(struck) => 0.0,
            true => 1.0,
            // With no touch at all, the sweep ran out of steps.
            false if known && !self.group.touches.is_empty() => SUPPORT_STRAIN,
            false => NEW_CONTACT_STRAIN,
        };
        budget::strain_pair(tick, pair, strain);
        self.impacts.report_hits(tick, &mut self.group);
        let kept_path = |slot: Slot| tick.movers[slot].pinned || tick.movers[slot].immovable();
        if kept_path(pair.a) && kept_path(pair.b) {
            // The pair must be swept again, though neither path has changed.
            [pair.a, pair.b].into_iter().for_each(|slot| tick.movers[slot].pinned = false);
        }
        self.refresh_members(tick, forecast);
    }

    /// Solves the joints of a mover, and all that goes with them, for their next segment.
    pub fn renew(&mut self, tick: &mut Tick, forecast: &mut Forecast, slot: Slot) {
        let alone = Pair::bodies(slot, slot);
        tick.budget.spend(cost::EVENT);
        if tick.budget.is_spent() {
            return halt(tick, forecast, alone);
        }
        self.group.gather(tick, &mut forecast.survey, alone);
        self.resolve(tick);
        self.impacts.report_hits(tick, &mut self.group);
        if self.group.joints.is_empty() {
            // What it was joined to has been removed.
            tick.movers[slot].jointed = false;
        }
        self.refresh_members(tick, forecast);
    }

    /// Says whether there was an impact.
    fn resolve(&mut self, tick: &mut Tick) -> bool {
        let bounce = self.impacts.bounce(tick, &mut self.group);
        match bounce {
            Bounce::None => self.support.support_group(tick, &mut self.group, false),
            Bounce::Endless => self.support.support_group(tick, &mut self.group, true),
            Bounce::Done if self.group.members.iter().any(|&slot| tick.movers[slot].pinned) => {
                self.support.clear_paths(tick, &self.group);
            }
            Bounce::Done => {}
        }
        bounce != Bounce::None
    }

    /// A member that was pinned all along has the path that it had.
    fn refresh_members(&mut self, tick: &mut Tick, forecast: &mut Forecast) {
        let members = &mut self.group.members;
        members.iter().for_each(|&slot| tick.movers[slot].enlisted = false);
        members.retain(|&slot| !tick.movers[slot].pinned);
        if members.len() > 2 {
            members.sort_unstable_by(|&a, &b| tick.by_state(a, b));
        }
        self.support.pin_new_heap(tick);
        forecast.refresh(tick, members);
    }
}

/// With the budget spent, a pair is left where it is until the next tick.
fn halt(tick: &mut Tick, forecast: &mut Forecast, pair: Pair) {
    let moving = |&slot: &Slot| tick.movers[slot].mobility() > 0.0;
    let mut slots: Vec<Slot> = [pair.a, pair.b].into_iter().filter(moving).collect();
    slots.dedup();
    slots.iter().for_each(|&slot| budget::halt(tick, slot));
    forecast.refresh(tick, &slots);
}
