//! Which bodies are on which pads during a step, and telling the pads' scripts.

use std::mem::{replace, take};

use super::agenda::{Crossing, Happening, Way};
use super::budget::{self, cost};
use super::calls;
use super::crossing::Passage;
use super::survey::Survey;
use super::tick::Tick;
use crate::physics::broad::Disc;
use crate::physics::slot::{Link, Slot};
use crate::physics::{PadEvent, Visit};

/// So many riding pads can be looked over for one unit of work.
const LOOKS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// Since this time in the tick.
    On(f64),
    /// The body took off from the pad, and has not come down since.
    Aloft,
    Over,
}

#[derive(Clone, Copy, Debug)]
struct LiveVisit {
    pad: u32,
    slot: Slot,
    stage: Stage,
    /// See [`Visit::entered`].
    entered: bool,
    /// The place of the same mover's visit before this one.
    earlier: Link,
}

#[derive(Default)]
pub struct Visits {
    list: Vec<LiveVisit>,
    /// The pads that ride on bodies, in order, each with its carrier.
    riders: Vec<(u32, Slot)>,
}

impl Visits {
    pub fn load(&mut self, tick: &mut Tick) {
        self.list.clear();
        self.riders.clear();
        for pad in 0..tick.world.pads().len() {
            let carrier =
                tick.world.pads()[pad].mount.and_then(|mount| tick.wake_by_id(mount.body));
            self.riders.extend(carrier.map(|carrier| (pad as u32, carrier)));
        }
        let mut visits = take(&mut tick.world.0.memory.visits);
        visits.retain(|&Visit { pad, body, aloft, entered }| {
            let (Some(pad), Some(slot)) = (tick.world.pad_index_of(pad), tick.wake_by_id(body))
            else {
                return entered;
            };
            self.set(
                tick,
                slot,
                pad as u32,
                if aloft { Stage::Aloft } else { Stage::On(0.0) },
                entered,
            );
            false
        });
        tick.world.0.memory.visits = visits;
    }

    fn find(&self, tick: &Tick, slot: Slot, pad: u32) -> Option<usize> {
        let earlier = |&place: &usize| self.list[place].earlier.place();
        let mut places = std::iter::successors(tick.movers[slot].last_visit.place(), earlier);
        places.find(|&place| self.list[place].pad == pad)
    }

    fn stage(&self, tick: &Tick, slot: Slot, pad: u32) -> Stage {
        self.find(tick, slot, pad).map_or(Stage::Over, |place| self.list[place].stage)
    }

    /// Returns whether the visit had been entered.
    fn set(&mut self, tick: &mut Tick, slot: Slot, pad: u32, stage: Stage, entered: bool) -> bool {
        tick.movers[slot].disturbed = true;
        if let Some(place) = self.find(tick, slot, pad) {
            self.list[place].stage = stage;
            return replace(&mut self.list[place].entered, entered);
        }
        let earlier = replace(&mut tick.movers[slot].last_visit, Link::to(self.list.len()));
        self.list.push(LiveVisit { pad, slot, stage, entered, earlier });
        false
    }

    fn passage<'a, 't>(&self, tick: &'a Tick<'t>, slot: Slot, pad: u32) -> Passage<'a, 't> {
        let rider = self.riders.binary_search_by_key(&pad, |rider| rider.0);
        let carrier = rider.map_or(Slot::FIXED, |place| self.riders[place].1);
        Passage { tick, slot, pad: &tick.world.pads()[pad as usize], carrier }
    }

    /// Foresees a mover's crossings of the pads that it is on, and of those `near` it.
    #[inline]
    pub fn foresee(&mut self, tick: &mut Tick, slot: Slot, near: &[usize]) {
        for &pad in near {
            if self.find(tick, slot, pad as u32).is_none() {
                self.foresee_one(tick, slot, pad as u32);
            }
        }
        let mut next = tick.movers[slot].last_visit;
        while let Some(place) = next.place() {
            next = self.list[place].earlier;
            self.foresee_one(tick, slot, self.list[place].pad);
        }
        // As the tick begins, the riding pads have still to look at it.
        if tick.movers[slot].version > 0 {
            forget_placing(tick, slot);
        }
    }

    /// Adds the riding pads that are near a mover to those that the survey has just found.
    #[inline]
    pub fn add_riders_near(&self, tick: &mut Tick, slot: Slot, survey: &mut Survey) {
        let disc = survey.neighbours.disc(tick.movers[slot].body());
        let near = self
            .riders
            .iter()
            .filter(|&&(pad, carrier)| rider_disc(tick, pad, carrier).overlaps(disc));
        survey.nearby.pads.extend(near.map(|&(pad, _)| pad as usize));
        tick.budget.spend(self.riders.len() / LOOKS);
    }

    /// Foresees the crossings of the pads that ride on one `carrier`; or as the tick begins, on any.
    #[inline]
    pub fn foresee_riders(&mut self, tick: &mut Tick, survey: &mut Survey, carrier: Option<Slot>) {
        for place in 0..self.riders.len() {
            let (pad, on) = self.riders[place];
            if carrier.is_some_and(|carrier| carrier != on) || tick.budget.is_spent() {
                continue;
            }
            let mut found = take(&mut survey.found);
            survey.neighbours.search_disc(
                rider_disc(tick, pad, on),
                tick.movers[on].body(),
                |_| false,
                &mut found,
            );
            if carrier.is_some() {
                let visitors = self.list.iter().filter(|visit| visit.pad == pad);
                found.extend(visitors.map(|visit| tick.movers[visit.slot].body() as u32));
            }
            found.sort_unstable();
            found.dedup();
            tick.budget.spend(cost::PRISM_SWEEP * found.len());
            for &body in &found {
                let slot = tick.wake(body as usize);
                self.foresee_one(tick, slot, pad);
            }
            survey.found = found;
        }
        if carrier.is_none() {
            tick.movers.slots().for_each(|slot| forget_placing(tick, slot));
        }
    }

    fn foresee_one(&mut self, tick: &mut Tick, slot: Slot, pad: u32) {
        let (passage, stage) = (self.passage(tick, slot, pad), self.stage(tick, slot, pad));
        let (low, carrier, mover) = (passage.is_low(), passage.carrier, &tick.movers[slot]);
        if slot == carrier || passage.pad.removed || mover.removed {
            return;
        }
        // Being put on a pad, or coming back down on it, is no `enter`.
        let arrived = low && (stage == Stage::Aloft || (stage == Stage::Over && mover.placed));
        let stage = match arrived {
            true if passage.is_over() => Stage::On(tick.now),
            true => Stage::Over,
            false => stage,
        };
        let edge = match (stage, low) {
            _ if mover.flight.halted => None,
            (Stage::On(_), true) => passage.until_edge(true).map(|wait| (wait, Way::Out)),
            (Stage::On(_), false) => Some((0.0, Way::Out)),
            (Stage::Over, true) => passage.until_edge(false).map(|wait| (wait, Way::In)),
            (Stage::Over, false) | (Stage::Aloft, _) => None,
        };
        let level = passage.until_level().map(|wait| (wait, Way::Level));
        let next = edge.into_iter().chain(level).min_by(|a, b| a.0.total_cmp(&b.0));
        if arrived {
            self.set(tick, slot, pad, stage, false);
        }
        if let Some((wait, way)) = next {
            tick.schedule(wait, Happening::Crossing(Crossing { slot, pad, carrier, way }));
        }
    }

    /// Deals with a crossing, and says whether the mover's path has changed.
    pub fn cross(&mut self, tick: &mut Tick, Crossing { slot, pad, way, .. }: Crossing) -> bool {
        let changed = match (way, self.stage(tick, slot, pad)) {
            _ if tick.world.pads()[pad as usize].removed => return false,
            (Way::In, Stage::Over) => {
                self.set(tick, slot, pad, Stage::On(tick.now), true);
                tell(tick, slot, pad, PadEvent::Enter)
            }
            (Way::Out, Stage::On(_)) => self.leave(tick, slot, pad),
            _ => false,
        };
        budget::strain(tick, slot, 1.0);
        tick.budget.spend(cost::EVENT);
        if tick.budget.is_spent() {
            budget::halt(tick, slot);
        }
        if changed || tick.movers[slot].flight.halted {
            return true;
        }
        self.foresee_one(tick, slot, pad);
        false
    }

    fn leave(&mut self, tick: &mut Tick, slot: Slot, pad: u32) -> bool {
        let passage = self.passage(tick, slot, pad);
        let took_off = !passage.is_low() && passage.is_over();
        let stayed = self.stay(tick, slot, pad);
        if tick.movers[slot].removed || tick.world.pads()[pad as usize].removed {
            // The visit is ended when they are dropped from the world.
            return stayed;
        }
        let entered =
            self.set(tick, slot, pad, if took_off { Stage::Aloft } else { Stage::Over }, false);
        (entered && tell(tick, slot, pad, PadEvent::Leave)) || stayed
    }

    /// Tells a pad of the time a body has been on it in this tick, if any.
    fn stay(&self, tick: &mut Tick, slot: Slot, pad: u32) -> bool {
        match self.stage(tick, slot, pad) {
            Stage::On(since) if since < tick.now => {
                tell(tick, slot, pad, PadEvent::Stay(tick.now - since))
            }
            _ => false,
        }
    }

    /// Ends the tick for the bodies that are on pads.
    pub fn store(&mut self, tick: &mut Tick) {
        let mut visits = self.list.clone();
        visits.retain(|visit| visit.stage != Stage::Over);
        visits
            .sort_unstable_by(|a, b| a.pad.cmp(&b.pad).then_with(|| tick.by_state(a.slot, b.slot)));
        for &LiveVisit { slot, pad, stage, entered, .. } in &visits {
            self.stay(tick, slot, pad);
            let (pad, body) = (tick.world.pads()[pad as usize].id, tick.body(slot).id);
            tick.world.0.memory.visits.push(Visit {
                pad,
                body,
                aloft: stage == Stage::Aloft,
                entered,
            });
        }
    }
}

/// Holds all that a riding pad covers in the rest of the tick.
fn rider_disc(tick: &Tick, pad: u32, carrier: Slot) -> Disc {
    let pad = &tick.world.pads()[pad as usize];
    let reach = pad.radius + pad.mount.map_or(0.0, |mount| mount.offset.length());
    Disc::swept(&tick.movers[carrier].flight, reach, tick.dt)
}

#[inline]
fn forget_placing(tick: &mut Tick, slot: Slot) {
    if take(&mut tick.movers[slot].placed) {
        tick.world.0.bodies[tick.movers[slot].body()].placed = false;
    }
}

/// Says whether the script changed the body.
fn tell(tick: &mut Tick, slot: Slot, pad: u32, event: PadEvent) -> bool {
    let (pad, body, time) = (pad as usize, tick.movers[slot].body(), tick.start + tick.now);
    if tick.movers[slot].removed || tick.world.pads()[pad].removed {
        return false;
    }
    let call = |scripts: &mut dyn crate::physics::Scripts, world: &mut _| {
        scripts.pad(world, pad, body, event, time)
    };
    calls::lend(tick, [slot, Slot::FIXED], call)[0].is_some()
}
