//! Starting a game.

use super::Game;
use crate::data::Heap;
use crate::limits;
use crate::script::api::circuit;
use crate::script::{StartOptions, from_plain};
use crate::source::{Param, Sources};

/// All that decides how a game starts.
#[derive(Clone, Debug)]
pub struct Setup {
    pub sources: Sources,
    /// Empty for a world with no scene.
    pub scene: String,
    pub track: Option<String>,
    pub seed: u64,
    pub hz: u32,
    /// Live values from an earlier run. One that no longer fits any script is passed over.
    pub kept: Vec<(String, Param)>,
    /// Live values asked for now, which must fit.
    pub values: Vec<(String, Param)>,
    /// What `world.data` holds before the scene's `setup`.
    pub data: serde_json::Value,
    /// What `storage` holds, as plain data.
    pub storage: Heap,
    /// Whether sprites are smooth only if they ask.
    pub pixel_art: bool,
}

impl Setup {
    pub const DEFAULT_HZ: u32 = 60;

    pub fn new(sources: Sources, scene: &str) -> Self {
        Self {
            sources,
            scene: scene.to_owned(),
            track: None,
            seed: 0,
            hz: Self::DEFAULT_HZ,
            kept: Vec::new(),
            values: Vec::new(),
            data: serde_json::Value::Null,
            storage: Heap::default(),
            pixel_art: false,
        }
    }
}

/// Why there is no game: an unknown scene, track or parameter, or a snapshot that makes no sense.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(pub(super) String);

impl Game {
    /// A scene that is broken is no error here. The game waits, with [`Self::started`] false and
    /// the cause in [`Self::faults`], for a reload that mends it.
    pub fn new(setup: Setup) -> Result<Self, StartError> {
        Self::start(setup).map_err(StartError)
    }

    fn start(setup: Setup) -> Result<Self, String> {
        let Setup { sources, scene, track, seed, hz, kept, values, data, storage, pixel_art } =
            setup.clone();
        if !limits::HZ.contains(&hz) {
            let (least, most) = limits::HZ.into_inner();
            return Err(format!("there must be from {least} to {most} ticks a second, not {hz}"));
        }
        let options =
            StartOptions { scene: scene.clone(), track: track.clone(), data, seed, hz, pixel_art };
        let game = Self::empty(sources, options)?;
        if !scene.is_empty() {
            game.tell_tap(|| super::Entry::Start(setup.into()));
        }
        track.map(|name| circuit::find(&game.api, &name)).transpose()?;
        if !storage.is_empty() {
            let paused = game.hooks.runtime.vm.paused();
            let table = paused.key(from_plain(&paused, &storage));
            let table = table.map_err(|error| format!("the storage is unusable: {error}"))?;
            game.state.borrow_mut().carried.storage = Some(table);
        }

        for (name, value) in &kept {
            let _stale = game.preset(name, value);
        }
        game.start_with(&values, || game.restart(&scene))?;
        Ok(game)
    }

    /// Sets `values`, and has `start` set a scene up. Those under an alias are checked only then.
    pub(super) fn start_with(
        &self,
        values: &[(String, Param)],
        start: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), String> {
        let mut aliased = Vec::new();
        for (name, value) in values {
            if !self.preset(name, value)? {
                aliased.push((name, value));
            }
        }
        start()?;
        if self.started() {
            aliased.into_iter().try_for_each(|(name, value)| self.tune(name, Some(value)))?;
        }
        Ok(())
    }
}
