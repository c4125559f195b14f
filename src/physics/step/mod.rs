//! One step of the world: from event to event, in the order that they happen.
//!
//! Pairs that were pressing on each other are given support first. Then every body's path is swept
//! against all that is near it, and the soonest event is dealt with, again and again: an impact, a
//! landing, the edge of a pad. Each changes a few paths, which are swept afresh.
//!
//! No bit of the outcome depends on the order of the bodies, on what the broad phase offers beyond
//! what is needed, or on anything that a [`Stepper`] holds from an earlier step.

mod agenda;
mod bonds;
mod contact;
mod events;
mod finish;
mod foresee;
mod group;
mod impact;
mod islands;
mod landing;
mod lend;
mod lone;
mod pads;
mod pair;
mod paths;
mod rubbing;
mod strain;
mod support;
mod survey;

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agenda::{Agenda, Event};

use super::broad::{Nearby, Neighbours, Surroundings, pile};
use super::mover::{Movers, Pair, Slot};
use super::solver::Solver;
use super::tolerances::{PILE_DEPTH, TICK_WORK, TICK_WORK_PER_BODY};
use super::{Body, BodyId, Hit, Scripts, World};

/// The time spent in each phase of a step, by name.
pub type Timings = [(&'static str, Duration); PHASES.len()];

const PHASES: [&str; 5] = ["support", "broad phase", "sweeps", "impacts", "write back"];

/// Moves a world through time. It holds only scratch space and caches: no result depends on it.
#[derive(Default)]
pub struct Stepper {
    movers: Movers,
    neighbours: Neighbours,
    surroundings: Surroundings,
    agenda: Agenda,
    bonds: bonds::Bonds,
    visits: Vec<pads::LiveVisit>,
    islands: islands::Islands,
    solver: Solver,
    contacts: Vec<contact::Contact>,
    origins: Vec<(usize, usize)>,
    props: Vec<support::Prop>,
    members: Vec<Slot>,
    hits: Vec<(Pair, Hit)>,
    pairs: Vec<[u32; 2]>,
    found: Vec<u32>,
    nearby: Nearby,
    unclear: Vec<survey::Unclear>,
    due: Vec<Event>,
    /// With `dt`, marks the world whose calm bodies are on file in `neighbours`.
    token: Arc<()>,
    dt: f64,
    timings: Option<Timings>,
}

/// A step under way.
struct Step<'a> {
    world: &'a mut World,
    scripts: &'a mut dyn Scripts,
    /// The world's time at the start of the tick.
    start: f64,
    dt: f64,
    /// Seconds into the tick.
    now: f64,
    work_left: usize,

    movers: &'a mut Movers,
    neighbours: &'a mut Neighbours,
    surroundings: &'a mut Surroundings,
    agenda: &'a mut Agenda,
    bonds: &'a mut bonds::Bonds,
    visits: &'a mut Vec<pads::LiveVisit>,
    islands: &'a mut islands::Islands,
    /// As a tick ends, it is filled for the next.
    unclear: &'a mut Vec<survey::Unclear>,

    // The group being solved.
    solver: &'a mut Solver,
    contacts: &'a mut Vec<contact::Contact>,
    /// What each of the solver's rows stands for: in an impact a contact and a spot, else a prop.
    origins: &'a mut Vec<(usize, usize)>,
    props: &'a mut Vec<support::Prop>,
    members: &'a mut Vec<Slot>,
    hits: &'a mut Vec<(Pair, Hit)>,

    // The answers to the latest searches.
    pairs: &'a mut Vec<[u32; 2]>,
    found: &'a mut Vec<u32>,
    nearby: &'a mut Nearby,
}

impl Stepper {
    /// Starts timing the phases of each step, from zero.
    pub fn start_timing(&mut self) {
        self.timings = Some(PHASES.map(|name| (name, Duration::ZERO)));
    }

    pub fn timings(&self) -> Option<Timings> {
        self.timings
    }

    /// Applies the recorded kicks, then moves every body from `time` to `time + dt`.
    pub fn step(&mut self, world: &mut World, time: f64, dt: f64, scripts: &mut impl Scripts) {
        self.take_on(world, dt);
        let mut clock = self.timings.as_mut().map(|timings| (timings.iter_mut(), Instant::now()));
        let mut end_phase = || {
            if let Some((phases, since)) = &mut clock {
                let began = std::mem::replace(since, Instant::now());
                phases.next().into_iter().for_each(|phase| phase.1 += *since - began);
            }
        };
        let mut step = Step {
            work_left: TICK_WORK + TICK_WORK_PER_BODY * world.bodies().len(),
            world,
            scripts,
            start: time,
            dt,
            now: 0.0,
            movers: &mut self.movers,
            neighbours: &mut self.neighbours,
            surroundings: &mut self.surroundings,
            agenda: &mut self.agenda,
            bonds: &mut self.bonds,
            visits: &mut self.visits,
            islands: &mut self.islands,
            solver: &mut self.solver,
            contacts: &mut self.contacts,
            origins: &mut self.origins,
            props: &mut self.props,
            members: &mut self.members,
            hits: &mut self.hits,
            pairs: &mut self.pairs,
            found: &mut self.found,
            nearby: &mut self.nearby,
            unclear: &mut self.unclear,
        };
        let waiting = step.find_waiting();
        step.load_visits();
        step.load_bonds(&waiting);
        step.follow_walls();
        step.support_islands();
        end_phase();
        step.survey(&waiting);
        step.neighbours.find_pairs(step.pairs);
        end_phase();
        step.foresee_pairs();
        end_phase();
        step.run_events(&mut self.due);
        end_phase();
        step.finish(&waiting);
        end_phase();
    }

    /// Forgets what is known from earlier steps and does not hold for this one.
    fn take_on(&mut self, world: &mut World, dt: f64) {
        self.movers.reset(world.bodies().len());
        let refurnished = self.surroundings.update(world);
        if refurnished {
            self.neighbours.clear_shelf();
        }
        let known = world.0.calm.is_kept_by(&mut self.token) && self.dt == dt;
        if refurnished || !known {
            world.0.stir_all();
        }
        self.dt = dt;
    }
}

impl Step<'_> {
    /// The body of a mover, as at the start of the tick.
    #[inline]
    fn body(&self, slot: Slot) -> &Body {
        &self.world.bodies()[self.movers[slot].body]
    }

    #[inline]
    fn wake(&mut self, index: usize) -> Slot {
        self.movers.wake(index, &mut self.world.0, self.dt)
    }

    #[inline(always)]
    fn wake_by_id(&mut self, id: BodyId) -> Option<Slot> {
        let index = self.world.index_of(id)?;
        let slot = match self.movers.slot_of(index) {
            Some(slot) => slot,
            None if self.world.bodies()[index].removed => return None,
            None => self.wake(index),
        };
        self.movers[slot].disturbed = true;
        Some(slot)
    }

    /// The indices, in order, of the bodies that are too deep in a pile to collide in this tick.
    fn find_waiting(&mut self) -> Vec<usize> {
        let mut suspects = take(&mut self.world.0.memory.suspects);
        if suspects.len() <= PILE_DEPTH {
            return Vec::new();
        }
        suspects.sort_unstable();
        suspects.dedup();
        let indices = suspects.iter().filter_map(|&id| self.world.index_of(id));
        let mut waiting = pile::waiting(self.world.bodies(), indices);
        waiting.sort_unstable();
        waiting
    }
}
