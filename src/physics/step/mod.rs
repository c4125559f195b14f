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
mod forecast;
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
mod resting;
mod seams;
mod support;
mod survey;
mod tick;
mod touch;
mod write_back;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use overload::Overload;

use agenda::{Agenda, Happening, Scheduled};
use budget::Budget;
use contacts::Contacts;
use forecast::Forecast;
use joints::Joints;
use meetings::Meetings;
use tick::Tick;

use super::broad::pile;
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
    forecast: Forecast,
    meetings: Meetings,
    due: Vec<Scheduled>,
    /// With `dt`, marks the world whose calm bodies the broad phase has on file.
    token: Arc<()>,
    dt: f64,
    timings: Option<Timings>,
    greatest_load: f64,
}

/// What a step has to say of itself.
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
        let Self { movers, contacts, joints, agenda, forecast, meetings, due, timings, .. } = self;
        let mut clock = timings.as_mut().map(|timings| (timings.iter_mut(), Instant::now()));
        let mut end_phase = || {
            if let Some((phases, since)) = &mut clock {
                let began = std::mem::replace(since, Instant::now());
                phases.next().into_iter().for_each(|phase| phase.1 += *since - began);
            }
        };
        let budget = Budget::new(world.bodies().len());
        let pile = pile::Pile::find(world);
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
        contacts::load(tick, &pile.waiting);
        forecast.visits.load(tick);
        seams::follow_walls(tick, &mut forecast.survey);
        meetings.support.support_islands(tick);
        end_phase();
        forecast.file_bodies(tick, &pile);
        end_phase();
        forecast.foresee_pairs(tick);
        end_phase();
        run_events(tick, forecast, meetings, due);
        end_phase();
        tick.now = dt;
        forecast.visits.store(tick);
        contacts::store(tick);
        joints::store(tick);
        write_back::move_bodies(&mut forecast.survey, tick, &pile.waiting);
        tick.world.carry_pads();
        let overload = Overload::of(tick, pile.waiting.len());
        end_phase();
        let report = StepReport { load: tick.budget.load(), overload };
        self.greatest_load = self.greatest_load.max(report.load);
        report
    }

    /// Forgets what is known from earlier steps and does not hold for this one.
    fn take_on(&mut self, world: &mut World, dt: f64) {
        self.movers.reset(world.bodies().len());
        let rebuilt = self.forecast.survey.take_surroundings(world);
        let known = world.0.calm.is_kept_by(&mut self.token) && self.dt == dt;
        if rebuilt || !known {
            world.0.stir_all();
        }
        self.dt = dt;
    }
}

/// Goes through the agenda, soonest first.
fn run_events(
    tick: &mut Tick,
    forecast: &mut Forecast,
    meetings: &mut Meetings,
    due: &mut Vec<Scheduled>,
) {
    tick.agenda.begin();
    loop {
        while let Some(coming) = tick.agenda.announce() {
            forecast.survey.prefetch_for(tick.movers, coming);
        }
        tick.agenda.take_next(tick.movers, due);
        let Some(first) = due.first() else { return };
        tick.now = first.time;
        due.sort_unstable_by(|a, b| a.what.order(b.what, tick));
        due.dedup_by(|a, b| a.what.order(b.what, tick).is_eq());
        for event in due.iter() {
            match event.what {
                _ if !event.stands(tick.movers) => {}
                Happening::SegmentEnd(slot) => meetings.renew(tick, forecast, slot),
                Happening::Meeting(pair) => meetings.meet(tick, forecast, pair),
                Happening::Landing(slot) => {
                    ground::land(tick, slot);
                    forecast.refresh(tick, &[slot]);
                }
                Happening::Stop(slot) => {
                    ground::stop(tick, slot);
                    forecast.refresh(tick, &[slot]);
                }
                Happening::Crossing(crossing) => {
                    if forecast.visits.cross(tick, crossing) {
                        forecast.refresh(tick, &[crossing.slot]);
                    }
                }
            }
        }
    }
}
