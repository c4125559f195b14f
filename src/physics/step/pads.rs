//! Which bodies are on which pads during a step, and telling the pads' scripts.

use std::mem::{replace, take};

use super::agenda::{Crossing, Happening, Way};
use super::budget::{self, cost};
use super::calls;
use super::crossing::Passage;
use super::survey::Survey;
use super::tick::Tick;
use crate::physics::broad::Disc;
use crate::physics::ids::{Link, MoverId};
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
    id: MoverId,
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
    riders: Vec<(u32, MoverId)>,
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
            let (Some(pad), Some(id)) = (tick.world.pad_index_of(pad), tick.wake_by_id(body))
            else {
                return entered;
            };
            self.set(
                tick,
                id,
                pad as u32,
                if aloft { Stage::Aloft } else { Stage::On(0.0) },
                entered,
            );
            false
        });
        tick.world.0.memory.visits = visits;
    }

    fn find(&self, tick: &Tick, id: MoverId, pad: u32) -> Option<usize> {
        let earlier = |&place: &usize| self.list[place].earlier.place();
        let mut places = std::iter::successors(tick.movers[id].last_visit.place(), earlier);
        places.find(|&place| self.list[place].pad == pad)
    }

    fn stage(&self, tick: &Tick, id: MoverId, pad: u32) -> Stage {
        self.find(tick, id, pad).map_or(Stage::Over, |place| self.list[place].stage)
    }

    /// Returns whether the visit had been entered.
    fn set(&mut self, tick: &mut Tick, id: MoverId, pad: u32, stage: Stage, entered: bool) -> bool {
        tick.movers[id].disturbed = true;
        if let Some(place) = self.find(tick, id, pad) {
            self.list[place].stage = stage;
            return replace(&mut self.list[place].entered, entered);
        }
        let earlier = replace(&mut tick.movers[id].last_visit, Link::to(self.list.len()));
        self.list.push(LiveVisit { pad, id, stage, entered, earlier });
        false
    }

    fn passage<'a, 't>(&self, tick: &'a Tick<'t>, id: MoverId, pad: u32) -> Passage<'a, 't> {
        let rider = self.riders.binary_search_by_key(&pad, |rider| rider.0);
        let carrier = rider.map_or(MoverId::FIXED, |place| self.riders[place].1);
        Passage { tick, id, pad: &tick.world.pads()[pad as usize], carrier }
    }

    /// Foresees a mover's crossings of the pads that it is on, and of those `near` it.
    #[inline]
    pub fn foresee(&mut self, tick: &mut Tick, id: MoverId, near: &[usize]) {
        for &pad in near {
            if self.find(tick, id, pad as u32).is_none() {
                self.foresee_one(tick, id, pad as u32);
            }
        }
        let mut next = tick.movers[id].last_visit;
        while let Some(place) = next.place() {
            next = self.list[place].earlier;
            self.foresee_one(tick, id, self.list[place].pad);
        }
        // As the tick begins, `placed` is kept until the riding pads have been checked too.
        if tick.movers[id].version > 0 {
            forget_placing(tick, id);
        }
    }

    /// Adds the riding pads that are near a mover to those that the survey has just found.
    #[inline]
    pub fn add_riders_near(&self, tick: &mut Tick, id: MoverId, survey: &mut Survey) {
        let disc = survey.neighbours.disc(tick.movers[id].body());
        let near = self
            .riders
            .iter()
            .filter(|&&(pad, carrier)| rider_disc(tick, pad, carrier).overlaps(disc));
        survey.nearby.pads.extend(near.map(|&(pad, _)| pad as usize));
        tick.budget.spend(self.riders.len() / LOOKS);
    }

    /// Foresees the crossings of the pads that ride on one `carrier`; or as the tick begins, on any.
    #[inline]
    pub fn foresee_riders(
        &mut self,
        tick: &mut Tick,
        survey: &mut Survey,
        carrier: Option<MoverId>,
    ) {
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
                found.extend(visitors.map(|visit| tick.movers[visit.id].body() as u32));
            }
            found.sort_unstable();
            found.dedup();
            tick.budget.spend(cost::PRISM_SWEEP * found.len());
            for &body in &found {
                let id = tick.wake(body as usize);
                self.foresee_one(tick, id, pad);
            }
            survey.found = found;
        }
        if carrier.is_none() {
            tick.movers.ids().for_each(|id| forget_placing(tick, id));
        }
    }

    fn foresee_one(&mut self, tick: &mut Tick, id: MoverId, pad: u32) {
        let (passage, stage) = (self.passage(tick, id, pad), self.stage(tick, id, pad));
        let (low, carrier, mover) = (passage.is_low(), passage.carrier, &tick.movers[id]);
        if id == carrier || passage.pad.removed || mover.removed {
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
            self.set(tick, id, pad, stage, false);
        }
        if let Some((wait, way)) = next {
            tick.schedule(wait, Happening::Crossing(Crossing { id, pad, carrier, way }));
        }
    }

    /// Deals with a crossing, and says whether the mover's path has changed.
    pub fn cross(&mut self, tick: &mut Tick, Crossing { id, pad, way, .. }: Crossing) -> bool {
        let changed = match (way, self.stage(tick, id, pad)) {
            _ if tick.world.pads()[pad as usize].removed => return false,
            (Way::In, Stage::Over) => {
                self.set(tick, id, pad, Stage::On(tick.now), true);
                tell(tick, id, pad, PadEvent::Enter)
            }
            (Way::Out, Stage::On(_)) => self.leave(tick, id, pad),
            _ => false,
        };
        budget::count_lone_event(tick, id);
        if changed || tick.movers[id].flight.halted {
            return true;
        }
        self.foresee_one(tick, id, pad);
        false
    }

    fn leave(&mut self, tick: &mut Tick, id: MoverId, pad: u32) -> bool {
        let passage = self.passage(tick, id, pad);
        let took_off = !passage.is_low() && passage.is_over();
        let stayed = self.stay(tick, id, pad);
        if tick.movers[id].removed || tick.world.pads()[pad as usize].removed {
            // The visit is ended when they are dropped from the world.
            return stayed;
        }
        let entered =
            self.set(tick, id, pad, if took_off { Stage::Aloft } else { Stage::Over }, false);
        (entered && tell(tick, id, pad, PadEvent::Leave)) || stayed
    }

    /// Tells a pad of the time a body has been on it in this tick, if any.
    fn stay(&self, tick: &mut Tick, id: MoverId, pad: u32) -> bool {
        match self.stage(tick, id, pad) {
            Stage::On(since) if since < tick.now => {
                tell(tick, id, pad, PadEvent::Stay(tick.now - since))
            }
            _ => false,
        }
    }

    /// Ends the tick for the bodies that are on pads.
    pub fn store(&mut self, tick: &mut Tick) {
        let mut visits = self.list.clone();
        visits.retain(|visit| visit.stage != Stage::Over);
        visits.sort_unstable_by(|a, b| a.pad.cmp(&b.pad).then_with(|| tick.by_state(a.id, b.id)));
        for &LiveVisit { id, pad, stage, entered, .. } in &visits {
            self.stay(tick, id, pad);
            let (pad, body) = (tick.world.pads()[pad as usize].id, tick.body(id).id);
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
fn rider_disc(tick: &Tick, pad: u32, carrier: MoverId) -> Disc {
    let pad = &tick.world.pads()[pad as usize];
    let reach = pad.radius + pad.mount.map_or(0.0, |mount| mount.offset.length());
    Disc::swept(&tick.movers[carrier].flight, reach, tick.dt)
}

#[inline]
fn forget_placing(tick: &mut Tick, id: MoverId) {
    if take(&mut tick.movers[id].placed) {
        tick.world.0.bodies[tick.movers[id].body()].placed = false;
    }
}

/// Says whether the script changed the body.
fn tell(tick: &mut Tick, id: MoverId, pad: u32, event: PadEvent) -> bool {
    let (pad, body, time) = (pad as usize, tick.movers[id].body(), tick.start + tick.now);
    if tick.movers[id].removed || tick.world.pads()[pad].removed {
        return false;
    }
    let call = |scripts: &mut dyn crate::physics::Scripts, world: &mut _| {
        scripts.pad(world, pad, body, event, time)
    };
    calls::lend(tick, [id, MoverId::FIXED], call)[0].is_some()
}
