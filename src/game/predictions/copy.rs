//! Playing a copy of the game for one prediction, and counting the work.

use crate::game::{Game, Snapshot};
use crate::message::Fault;
use crate::script::dispatch::predictions::{self, Answer};

/// The cost, in script steps, of a tick, and of each body and joint in it. Making the copy costs
/// `COPY_TICKS` ticks.
const TICK_WORK: u64 = 300;
const THING_WORK: u64 = 100;
const COPY_TICKS: u64 = 20;
/// Progress is reported each time this much more work is done.
const REPORT_WORK: u64 = 100_000;

/// Runs one prediction, and gives its cost and its answer. `game` is reused if there is one, which
/// saves loading the scripts.
/// `goes_on` is told the work so far, now and then. If it says no, there is no answer.
pub fn look_ahead(
    game: &mut Option<Game>,
    base: &Snapshot,
    timer: u32,
    goes_on: impl Fn(u64) -> bool,
) -> Option<(u64, Answer)> {
    if !goes_on(0) {
        return None;
    }
    match Game::restore_or_make(game, base) {
        Ok(copied) => copied.play_copy(timer, goes_on),
        Err(why) => Some((0, Err(Fault { message: why.to_string(), ..Fault::default() }))),
    }
}

impl Game {
    /// It ends early if the game finishes, asks for another scene, or has a fault.
    fn play_copy(&mut self, timer: u32, goes_on: impl Fn(u64) -> bool) -> Option<(u64, Answer)> {
        self.predictions.is_copy = true;
        self.code.log.summary.borrow_mut().errors = Default::default();
        let state = self.state.borrow();
        let seconds = state.timers.waiting.get(&timer).map_or(0.0, |asked| asked.schedule.seconds);
        drop(state);
        self.hooks.work.take();
        let (mut work, mut reported) = (COPY_TICKS * self.work_of_tick(), 0);

        predictions::hide_rivals(&self.hooks, timer);
        predictions::call(&self.hooks, timer, "before");
        for _ in 0..(seconds / self.dt()).round() as u64 {
            let is_leaving = self.state.borrow().carried.next.is_some();
            if is_leaving || !self.can_tick() || !self.errors().is_empty() {
                break;
            }
            self.tick_in_scene(|_| {});
            self.discard_output();
            work += self.work_of_tick();
            if work >= reported + REPORT_WORK {
                reported = work;
                goes_on(work).then_some(())?;
            }
        }
        let results = predictions::call(&self.hooks, timer, "after");
        let work = work + self.hooks.work.take();
        Some((work, self.errors().first().cloned().map_or(Ok(results), Err)))
    }

    fn work_of_tick(&self) -> u64 {
        let world = &self.state.borrow().world;
        let things = world.bodies().len() + world.joints().len();
        TICK_WORK + THING_WORK * things as u64 + self.hooks.work.take()
    }
}
