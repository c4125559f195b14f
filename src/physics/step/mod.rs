//! One step of the world: from event to event, in the order that they happen.
//!
//! Bodies that rest on each other or are joined are given [`support`] first. Then every body's path
//! is swept against all that is near it, and the soonest event is dealt with, again and again: an
//! impact, a landing, the edge of a pad. Each changes a few paths, which are swept afresh.
//!
//! No bit of the outcome depends on the order of the bodies, on what the broad phase offers beyond
//! what is needed, or on anything that a [`Stepper`] holds from an earlier step.

mod agenda;
mod budget;
mod calls;
mod contacts;
mod crossing;
mod ground;
mod group;
mod impact;
mod joints;
mod lone;
mod meetings;
mod newcomers;
mod overload;
mod pads;
mod pair_table;
mod parts;
mod pushes;
mod resting;
mod seams;
mod support;
mod survey;
mod sweeper;
mod tick;
mod touch;
mod write_back;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use overload::Overload;

use agenda::{Agenda, Happening, Scheduled};
use budget::Budget;
use contacts::Contacts;
use joints::Joints;
use meetings::Meetings;
use pushes::Pushes;
use sweeper::Sweeper;
use tick::Tick;

use super::broad::clumps;
use super::mover::Movers;
use super::{Scripts, World};

/// The time spent in each phase of a step, by name.
pub type Timings = [(&'static str, Duration); PHASES.len()];

const PHASES: [&str; 5] = ["support", "broad phase", "sweeps", "impacts", "write back"];

/// Moves a world through time. It holds only scratch space and caches: no result depends on it.
#[derive(Default)]
pub struct Stepper {
    movers: Movers,
    contacts: Contacts,
    joints: Joints,
    agenda: Agenda,
    sweeper: Sweeper,
    meetings: Meetings,
    pushes: Pushes,
    due: Vec<Scheduled>,
    /// With `dt`, marks the world whose calm bodies the broad phase has on file.
    token: Arc<()>,
    dt: f64,
    timings: Option<Timings>,
    greatest_load: f64,
}

/// How much work a step took, and whether it gave up accuracy.
#[derive(Clone, Copy, Debug)]
pub struct StepReport {
    /// The counted work, as a share of what a tick is allowed.
    pub load: f64,
    /// Why accuracy was given up, if it was.
    pub overload: Option<Overload>,
}

impl Stepper {
    /// Starts timing the phases of each step, from zero.
    pub fn start_timing(&mut self) {
        self.timings = Some(PHASES.map(|name| (name, Duration::ZERO)));
    }

    pub fn timings(&self) -> Option<Timings> {
        self.timings
    }

    /// The greatest [`StepReport::load`] so far.
    pub fn greatest_load(&self) -> f64 {
        self.greatest_load
    }

    /// Applies the recorded kicks, then moves every body from `time` to `time + dt`.
    pub fn step(
        &mut self,
        world: &mut World,
        time: f64,
        dt: f64,
        scripts: &mut impl Scripts,
    ) -> StepReport {
        self.take_on(world, dt);
        let Self {
            movers, contacts, joints, agenda, sweeper, meetings, pushes, due, timings, ..
        } = self;
        let mut clock = timings.as_mut().map(|timings| (timings.iter_mut(), Instant::now()));
        let mut end_phase = || {
            if let Some((phases, since)) = &mut clock {
                let began = std::mem::replace(since, Instant::now());
                phases.next().into_iter().for_each(|phase| phase.1 += *since - began);
            }
        };
        pushes.apply(world, dt);
        let budget = Budget::new(world.bodies().len());
        let clumps = clumps::Clumps::find(world);
        let tick = &mut Tick {
            world,
            scripts,
            movers,
            contacts,
            joints,
            agenda,
            budget,
            start: time,
            dt,
            now: 0.0,
        };

        joints::load(tick);
        contacts::load(tick, &clumps.waiting);
        sweeper.visits.load(tick);
        seams::follow_walls(tick, &mut sweeper.survey);
        seams::follow_parts(tick);
        meetings.support.support_islands(tick);
        pushes.spread_turns(tick);
        end_phase();
        sweeper.file_bodies(tick, &clumps);
        end_phase();
        sweeper.foresee_pairs(tick);
        end_phase();
        run_events(tick, sweeper, meetings, due);
        end_phase();
        tick.now = dt;
        sweeper.visits.store(tick);
        contacts::store(tick);
        joints::store(tick);
        write_back::move_bodies(&mut sweeper.survey, tick, &clumps.waiting);
        pushes.undo(tick.world);
        tick.world.carry_pads();
        let overload = Overload::of(tick, clumps.waiting.len());
        end_phase();
        let report = StepReport { load: tick.budget.load(), overload };
        self.greatest_load = self.greatest_load.max(report.load);
        report
    }

    /// Forgets what is known from earlier steps and does not hold for this one.
    fn take_on(&mut self, world: &mut World, dt: f64) {
        self.movers.reset(world.bodies().len());
        let rebuilt = self.sweeper.survey.take_surroundings(world);
        let known = world.0.calm.is_kept_by(&mut self.token) && self.dt == dt;
        if rebuilt || !known {
            world.0.disturb_all();
        }
        self.dt = dt;
    }
}

/// Goes through the agenda, soonest first.
fn run_events(
    tick: &mut Tick,
    sweeper: &mut Sweeper,
    meetings: &mut Meetings,
    due: &mut Vec<Scheduled>,
) {
    tick.agenda.begin();
    loop {
        while let Some(coming) = tick.agenda.announce() {
            sweeper.survey.prefetch_for(tick.movers, coming);
        }
        tick.agenda.take_next(tick.movers, due);
        let Some(first) = due.first() else { return };
        tick.now = first.time;
        due.sort_unstable_by(|a, b| a.what.order(b.what, tick));
        due.dedup_by(|a, b| a.what.order(b.what, tick).is_eq());
        for event in due.iter() {
            match event.what {
                _ if !event.stands(tick.movers) => {}
                Happening::SegmentEnd(id) => meetings.renew(tick, sweeper, id),
                Happening::Meeting(pair) => meetings.meet(tick, sweeper, pair),
                Happening::Landing(id) => {
                    ground::land(tick, id);
                    sweeper.refresh(tick, &[id]);
                }
                Happening::Stop(id) => {
                    ground::stop(tick, id);
                    sweeper.refresh(tick, &[id]);
                }
                Happening::Crossing(crossing) => {
                    if sweeper.visits.cross(tick, crossing) {
                        sweeper.refresh(tick, &[crossing.id]);
                    }
                }
            }
        }
    }
}
