//! One game, played as one episode after another.

use super::task::{Actions, Task};
use crate::capture::paint_game;
use crate::game::{Game, Setup};
use crate::message::{Event, Note};
use crate::render::{Canvas, Renderer, VIEW_SIZE};
use crate::replay::{self, Recorder, Recording};
use crate::text::printable;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Sums of ticks fall short of a round number of seconds by up to this.
const ROUNDING: f64 = 1e-9;

pub enum Order {
    /// With a seed, and a file to record the episode in.
    Reset(u64, Option<PathBuf>),
    Step(Vec<Vec<f64>>),
    GetState,
    SetState(Vec<u8>),
    Render,
}

pub struct Episodes {
    task: Arc<Task>,
    game: Game,
    seed: u64,
    recorder: Option<Recorder>,
    renderer: Option<Renderer>,
}

impl Episodes {
    pub fn new(task: Arc<Task>, setup: Setup) -> Result<Self, String> {
        let game = Game::new(setup).map_err(|why| why.to_string())?;
        let mut episodes = Self { task, game, seed: 0, recorder: None, renderer: None };
        episodes.check().map(|()| episodes)
    }

    /// A reset or a step appends a row of numbers to `answer`. A state or a picture replaces it.
    pub fn carry_out(&mut self, order: Order, answer: &mut Vec<u8>) -> Result<(), String> {
        let text = |why: replay::Error| why.to_string();
        match order {
            Order::Reset(seed, record) => self.reset(seed, record)?,
            // The step after an episode's last starts the next.
            Order::Step(_) if self.ending().contains(&true) => {
                self.reset(xxh3_64(&self.seed.to_le_bytes()), None)?;
            }
            Order::Step(actions) => self.step(actions),
            Order::GetState => {
                return replay::save_bytes(&self.game).map(|bytes| *answer = bytes).map_err(text);
            }
            Order::SetState(bytes) => {
                self.stop_recording()?;
                let state = Recording::parse("the state".as_ref(), bytes)
                    .and_then(|save| save.last_snapshot());
                let state = state.map_err(text)?;
                self.seed = state.status.options.seed;
                return self.game.restore(&state).map_err(|why| why.to_string());
            }
            Order::Render => {
                let mut canvas = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
                let elapsed = f64::from(self.task.ticks) * self.game.dt();
                paint_game(
                    self.renderer.get_or_insert_default(),
                    &mut self.game,
                    &mut canvas,
                    1.0,
                    elapsed,
                );
                *answer = canvas.to_rgb();
                return Ok(());
            }
        }
        let mut row = self.ending().map(f64::from).to_vec();
        self.game.sense(&mut row);
        self.recorder.iter_mut().for_each(|recorder| recorder.applied(&Event::Sense, &self.game));
        // No action has earned a reward yet.
        if self.game.ticks() == 0 {
            row.iter_mut()
                .skip(2)
                .take(self.task.agents.len().max(1))
                .for_each(|reward| *reward = 0.0);
        }
        answer.extend(row.into_iter().flat_map(f64::to_le_bytes));
        if self.ending().contains(&true) {
            self.stop_recording()?;
        }
        self.check()
    }

    /// Whether the game has finished, and whether it has been cut short instead.
    fn ending(&self) -> [bool; 2] {
        let is_finished = self.game.finished().is_some();
        let time = self.game.ticks() as f64 * self.game.dt();
        [is_finished, !is_finished && time >= self.task.seconds - ROUNDING]
    }

    fn reset(&mut self, seed: u64, record: Option<PathBuf>) -> Result<(), String> {
        self.stop_recording()?;
        (self.seed, self.renderer) = (seed, None);
        self.game.start_episode(&self.task.name, seed)?;
        let recorder = record.map(|path| Recorder::create(&path, None, &self.game));
        self.recorder = recorder.transpose().map_err(|why| why.to_string())?;
        Ok(())
    }

    fn step(&mut self, actions: Vec<Vec<f64>>) {
        let is_choice = matches!(self.task.actions, Actions::Choices(_));
        self.apply(&Event::Act { task: self.task.name.clone(), actions, is_choice });
        for _ in 0..self.task.ticks {
            self.game.tick();
            self.recorder.iter_mut().for_each(|recorder| recorder.ticked(&self.game));
        }
        // `world.load` leaves a world with no task in it.
        if self.game.scene_ticks() < self.game.ticks().min(self.task.ticks.into()) {
            self.apply(&Event::Act {
                task: self.task.name.clone(),
                actions: Vec::new(),
                is_choice,
            });
        }
    }

    fn apply(&mut self, event: &Event) {
        self.game.apply(event);
        self.recorder.iter_mut().for_each(|recorder| recorder.applied(event, &self.game));
    }

    fn stop_recording(&mut self) -> Result<(), String> {
        let finished = self.recorder.take().map(|recorder| recorder.finish(&self.game));
        finished.unwrap_or(Ok(())).map_err(|why| why.to_string())
    }

    /// Passes on what scripts have printed, and fails if any has a fault.
    fn check(&mut self) -> Result<(), String> {
        for note in self.game.take_notes() {
            if let Note::Print(text) | Note::Warning(text) = note {
                let _ = writeln!(std::io::stderr(), "{}", printable(&text));
            }
        }
        self.game.discard_output();
        self.game.errors().last().map_or(Ok(()), |fault| Err(fault.to_string()))
    }
}

impl Drop for Episodes {
    fn drop(&mut self) {
        let _ = self.stop_recording();
    }
}
