//! How a game started, and what was done to it.

use super::data::{Param, load_params, store_params};
use super::each;
use super::files::{Change, Sources};
use super::heap::Heap;
use crate::{game, message};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    sources: Sources,
    scene: String,
    track: Option<String>,
    seed: u64,
    hz: u32,
    kept: Vec<(String, Param)>,
    values: Vec<(String, Param)>,
    data: serde_json::Value,
    #[serde(default)]
    storage: Heap,
    #[serde(default)]
    pixel_art: bool,
}

impl From<&game::Setup> for Setup {
    fn from(setup: &game::Setup) -> Self {
        Self {
            sources: (&setup.sources).into(),
            scene: setup.scene.clone(),
            track: setup.track.clone(),
            seed: setup.seed,
            hz: setup.hz,
            pixel_art: setup.pixel_art,
            kept: store_params(setup.kept.iter().map(|(name, value)| (name, value))),
            values: store_params(setup.values.iter().map(|(name, value)| (name, value))),
            data: setup.data.clone(),
            storage: (&setup.storage).into(),
        }
    }
}

impl From<Setup> for game::Setup {
    fn from(setup: Setup) -> Self {
        Self {
            sources: setup.sources.into(),
            scene: setup.scene,
            track: setup.track,
            seed: setup.seed,
            hz: setup.hz,
            pixel_art: setup.pixel_art,
            kept: load_params(setup.kept),
            values: load_params(setup.values),
            data: setup.data,
            storage: setup.storage.into(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Key(String),
    Down(String),
    Up(String),
    Mouse { x: f64, y: f64, world: Option<[f64; 2]> },
    Reload(Vec<Change>),
    Set { name: String, value: Option<Param> },
    Console(String),
    Place { body: u32, position: Option<[f64; 2]>, velocity: Option<[f64; 2]> },
    Restart { scene: Option<String> },
    Text(String),
    Axis { name: String, value: f64 },
    Act { task: String, actions: Vec<Vec<f64>>, is_choice: bool },
    Sense,
}

impl From<&message::Event> for Event {
    fn from(event: &message::Event) -> Self {
        match event {
            message::Event::Key(name) => Self::Key(name.clone()),
            message::Event::Text(text) => Self::Text(text.clone()),
            message::Event::Axis { name, value } => {
                Self::Axis { name: name.clone(), value: *value }
            }
            message::Event::Down(name) => Self::Down(name.clone()),
            message::Event::Up(name) => Self::Up(name.clone()),
            message::Event::Mouse { x, y, world } => Self::Mouse { x: *x, y: *y, world: *world },
            message::Event::Reload(changes) => Self::Reload(each(changes)),
            message::Event::Set { name, value } => {
                Self::Set { name: name.clone(), value: value.as_ref().map(Into::into) }
            }
            message::Event::Console(line) => Self::Console(line.clone()),
            message::Event::Place { body, position, velocity } => {
                Self::Place { body: *body, position: *position, velocity: *velocity }
            }
            message::Event::Act { task, actions, is_choice } => {
                Self::Act { task: task.clone(), actions: actions.clone(), is_choice: *is_choice }
            }
            message::Event::Sense => Self::Sense,
            message::Event::Restart { scene } => Self::Restart { scene: scene.clone() },
        }
    }
}

impl From<Event> for message::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::Key(name) => Self::Key(name),
            Event::Text(text) => Self::Text(text),
            Event::Axis { name, value } => Self::Axis { name, value },
            Event::Down(name) => Self::Down(name),
            Event::Up(name) => Self::Up(name),
            Event::Mouse { x, y, world } => Self::Mouse { x, y, world },
            Event::Reload(changes) => Self::Reload(each(changes)),
            Event::Set { name, value } => Self::Set { name, value: value.map(Into::into) },
            Event::Console(line) => Self::Console(line),
            Event::Place { body, position, velocity } => Self::Place { body, position, velocity },
            Event::Restart { scene } => Self::Restart { scene },
            Event::Act { task, actions, is_choice } => Self::Act { task, actions, is_choice },
            Event::Sense => Self::Sense,
        }
    }
}
