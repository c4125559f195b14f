//! Where a game has got to: its scene, its clock, its random stream and its input.

use super::input::Input;
use crate::script::runtime::next_random;
use crate::source::ScriptKind;
use std::cell::Cell;

/// What a game was started with. It does not change.
#[derive(Clone, Debug)]
pub struct StartOptions {
    pub scene: String,
    /// The track and the data are for that scene, and no other that the player chooses. The track
    /// goes on through `world.load`.
    pub track: Option<String>,
    pub data: serde_json::Value,
    pub seed: u64,
    pub hz: u32,
    /// Whether sprites are smooth only if they ask.
    pub pixel_art: bool,
}

#[derive(Clone, Debug)]
pub struct Status {
    pub options: StartOptions,
    pub scene: String,
    /// Whether the scene's `setup` has run without a fault.
    pub started: bool,
    pub finished: Option<String>,
    /// By `world.pause`.
    pub paused: bool,
    /// Whether `world.quit` has been called since the last tick began.
    pub quitting: bool,
    /// How many ticks have moved the bodies.
    pub tick: u64,
    /// The ticks of the scenes that led here by `world.load`.
    pub earlier_ticks: u64,
    /// The ticks in which the world stood still, in this scene and those.
    pub paused_ticks: u64,
    /// The random stream that seeds each new attachment's.
    pub seeds: u64,
    pub input: Input,
}

impl Status {
    pub fn new(options: StartOptions) -> Self {
        Self {
            scene: options.scene.clone(),
            started: false,
            finished: None,
            paused: false,
            quitting: false,
            tick: 0,
            earlier_ticks: 0,
            paused_ticks: 0,
            seeds: options.seed,
            input: Input::default(),
            options,
        }
    }

    /// The status of a new start in `scene`. The keys that the player is holding carry over.
    pub fn restarted(&self, scene: &str) -> Self {
        let mut input = self.input.clone();
        input.end_tick();
        Self { scene: scene.to_owned(), input, ..Self::new(self.options.clone()) }
    }

    /// The start of a new random stream.
    pub fn next_seed(&mut self) -> u64 {
        next_random(Cell::from_mut(&mut self.seeds))
    }

    /// How many ticks have run since the player last started a scene.
    pub fn all_ticks(&self) -> u64 {
        self.earlier_ticks + self.paused_ticks + self.tick
    }

    pub fn dt(&self) -> f64 {
        1.0 / f64::from(self.options.hz)
    }

    pub fn time(&self) -> f64 {
        self.tick as f64 / f64::from(self.options.hz)
    }

    pub fn scene_path(&self) -> String {
        ScriptKind::Scene.path(&self.scene)
    }

    /// The options, while its scene is the one being played.
    pub fn own_options(&self) -> Option<&StartOptions> {
        Some(&self.options).filter(|options| options.scene == self.scene)
    }
}
