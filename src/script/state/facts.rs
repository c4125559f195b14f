//! The part of a game's state that is plain data already.

use super::Input;
use crate::script::math::next_random;
use crate::source::{Param, ScriptKind};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;

/// What a game was asked to be. It does not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub scene: String,
    /// The track and the data are for that scene, and no other that the game restarts into.
    pub track: Option<String>,
    pub data: serde_json::Value,
    pub seed: u64,
    pub hz: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub recipe: Recipe,
    pub scene: String,
    /// Whether the scene's `setup` has come through.
    pub started: bool,
    pub finished: Option<String>,
    /// How many ticks have moved the bodies.
    pub tick: u64,
    /// The tick of the last reload.
    pub reloaded_at: u64,
    /// The random stream that seeds each new attachment's.
    pub seeds: u64,
    /// The parameters that have been set live, by full name.
    pub live: BTreeMap<String, Param>,
    pub input: Input,
}

impl Facts {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            scene: recipe.scene.clone(),
            started: false,
            finished: None,
            tick: 0,
            reloaded_at: 0,
            seeds: recipe.seed,
            live: BTreeMap::new(),
            input: Input::default(),
            recipe,
        }
    }

    /// Those of a new start in `scene`: what the player has set, and is holding, carries over.
    pub fn restarted(&self, scene: &str) -> Self {
        let mut input = self.input.clone();
        input.end_tick();
        let (scene, live) = (scene.to_owned(), self.live.clone());
        Self { scene, live, input, ..Self::new(self.recipe.clone()) }
    }

    /// The start of a new random stream.
    pub fn next_seed(&mut self) -> u64 {
        next_random(Cell::from_mut(&mut self.seeds))
    }

    pub fn dt(&self) -> f64 {
        1.0 / f64::from(self.recipe.hz)
    }

    pub fn time(&self) -> f64 {
        self.tick as f64 / f64::from(self.recipe.hz)
    }

    pub fn scene_path(&self) -> String {
        ScriptKind::Scene.path(&self.scene)
    }

    /// The recipe, while its scene is the one being played.
    pub fn own_recipe(&self) -> Option<&Recipe> {
        Some(&self.recipe).filter(|recipe| recipe.scene == self.scene)
    }
}
