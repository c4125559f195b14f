//! A whole game between two ticks.

use super::data::{Param, Reference, load_params, store_params};
use super::entity::{Entity, JointLabel};
use super::files::{Bundle, Fault, Script, Source, Sources};
use super::heap::Heap;
use super::later::{Carried, Timers};
use super::map::Map;
use super::predictions::Predictions;
use super::world::World;
use super::{each, is_default};
use crate::physics::WallId;
use crate::script::Typed;
use crate::script::saved::{SavedBinding, SavedCode, SavedEntities};
use crate::{game, script};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// `W` is the world, as some version stores it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot<W = World> {
    #[serde(alias = "facts")]
    status: Status,
    pub(super) world: W,
    /// In order: of the walls that have an entity, of the pads, of the bodies, and last the world's
    /// own.
    #[serde(alias = "rigs")]
    entities: Vec<Entity>,
    /// The index of the first segment of each wall that has an entity.
    #[serde(alias = "rigged_walls")]
    walls_with_entities: Vec<usize>,
    /// Missing from files whose walls have no ids. Those walls are numbered as they are read.
    last_wall: Option<u32>,
    #[serde(default)]
    joint_labels: Vec<JointLabel>,
    bindings: Vec<(String, Reference)>,
    /// For each binding, the metatables of `self` under the script's current version and its
    /// fallback.
    #[serde(default)]
    metatables: Vec<Option<[Option<u32>; 2]>>,
    scripts: Vec<Script>,
    track: Option<(Source, Range<usize>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    maps: Vec<Map>,
    console: Option<u32>,
    #[serde(default)]
    timers: Timers,
    #[serde(default)]
    carried: Carried,
    /// Pairs of heap places: an object that a file made as it loaded, and what play has made of it.
    #[serde(default)]
    changes: Vec<[u32; 2]>,
    #[serde(default)]
    changes_at_start: Vec<[u32; 2]>,
    heap: Heap,
    #[serde(default)]
    versions: Vec<Bundle>,
    sources: Sources,
    #[serde(alias = "stray_faults")]
    unowned_faults: Vec<Fault>,
    log: Log,
    #[serde(default)]
    pub(super) predictions: Predictions,
}

#[derive(Debug, Serialize, Deserialize)]
struct Status {
    #[serde(alias = "recipe")]
    options: StartOptions,
    scene: String,
    started: bool,
    finished: Option<String>,
    tick: u64,
    #[serde(default)]
    earlier_ticks: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    paused: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    paused_ticks: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    quitting: bool,
    seeds: u64,
    live: BTreeMap<String, Param>,
    input: Input,
}

impl From<&game::Snapshot> for Snapshot {
    fn from(
        game::Snapshot { status, world, entities, code, predictions }: &game::Snapshot,
    ) -> Self {
        let entities = entities.compact();
        let bindings = entities.bindings.iter();
        Self {
            status: Status {
                options: (&status.options).into(),
                scene: status.scene.clone(),
                started: status.started,
                finished: status.finished.clone(),
                tick: status.tick,
                earlier_ticks: status.earlier_ticks,
                paused: status.paused,
                paused_ticks: status.paused_ticks,
                quitting: status.quitting,
                seeds: status.seeds,
                live: store_params(&code.live),
                input: (&status.input).into(),
            },
            world: world.into(),
            entities: each(&entities.entities),
            walls_with_entities: entities.walls.clone(),
            last_wall: Some(entities.last_wall.0),
            joint_labels: each(&entities.joints),
            metatables: bindings.clone().map(|binding| binding.metatables).collect(),
            bindings: bindings.map(|b| (b.path.clone(), (&b.reference).into())).collect(),
            scripts: each(&*code.scripts),
            track: entities.track.as_ref().map(|(file, walls)| ((&**file).into(), walls.clone())),
            maps: each(&entities.maps),
            console: entities.console,
            timers: (&entities.timers).into(),
            carried: (&entities.carried).into(),
            changes: entities.changes[0].clone(),
            changes_at_start: entities.changes[1].clone(),
            heap: (&entities.heap).into(),
            versions: each(&entities.versions),
            sources: (&code.sources).into(),
            unowned_faults: each(&code.unowned_faults),
            log: (&code.summary).into(),
            predictions: Predictions::of(predictions, |copy| copy.into()),
        }
    }
}

impl<W: Into<World>> From<Snapshot<W>> for game::Snapshot {
    fn from(stored: Snapshot<W>) -> Self {
        let (status, mut metatables) = (stored.status, stored.metatables.into_iter());
        let bindings = stored.bindings.into_iter().map(|(path, reference)| SavedBinding {
            path,
            reference: reference.into(),
            metatables: metatables.next().flatten(),
        });
        let mut world: World = stored.world.into();
        let track = stored.track.as_ref().map_or(0..0, |(_, walls)| walls.clone());
        let last_wall = WallId(stored.last_wall.unwrap_or_else(|| world.number_walls(track)));
        Self {
            status: script::Status {
                options: status.options.into(),
                scene: status.scene,
                started: status.started,
                finished: status.finished,
                tick: status.tick,
                earlier_ticks: status.earlier_ticks,
                paused: status.paused,
                paused_ticks: status.paused_ticks,
                quitting: status.quitting,
                seeds: status.seeds,
                input: status.input.into(),
            },
            world: world.into(),
            entities: SavedEntities {
                entities: each(stored.entities),
                walls: stored.walls_with_entities,
                last_wall,
                joints: stored.joint_labels.into_iter().map(Into::into).collect(),
                bindings: bindings.collect(),
                track: stored.track.map(|(file, walls)| (Arc::new(file.into()), walls)),
                maps: each(stored.maps),
                console: stored.console,
                timers: stored.timers.into(),
                carried: stored.carried.into(),
                changes: [stored.changes, stored.changes_at_start],
                heap: stored.heap.into(),
                versions: each(stored.versions),
            },
            code: SavedCode {
                scripts: each(stored.scripts).into(),
                live: load_params(status.live),
                sources: stored.sources.into(),
                unowned_faults: each(stored.unowned_faults),
                summary: stored.log.into(),
            },
            predictions: stored.predictions.into(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StartOptions {
    scene: String,
    track: Option<String>,
    data: serde_json::Value,
    seed: u64,
    hz: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pixel_art: bool,
}

impl From<&script::StartOptions> for StartOptions {
    fn from(options: &script::StartOptions) -> Self {
        Self {
            scene: options.scene.clone(),
            track: options.track.clone(),
            data: options.data.clone(),
            pixel_art: options.pixel_art,
            seed: options.seed,
            hz: options.hz,
        }
    }
}

impl From<StartOptions> for script::StartOptions {
    fn from(options: StartOptions) -> Self {
        Self {
            scene: options.scene,
            track: options.track,
            data: options.data,
            pixel_art: options.pixel_art,
            seed: options.seed,
            hz: options.hz,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Input {
    held: BTreeSet<String>,
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    typed: Vec<String>,
    /// The places in `typed` of what is text, and not a key.
    #[serde(default, skip_serializing_if = "is_default")]
    texts: BTreeSet<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    axes: BTreeMap<String, f64>,
    mouse: [f64; 2],
    pointed: [f64; 2],
}

impl From<&script::Input> for Input {
    fn from(input: &script::Input) -> Self {
        let is_text = |place: &usize| matches!(input.typed[*place], Typed::Text(_));
        Self {
            held: input.held.clone(),
            pressed: input.pressed.clone(),
            released: input.released.clone(),
            typed: input
                .typed
                .iter()
                .map(|(Typed::Key(it) | Typed::Text(it))| it.clone())
                .collect(),
            texts: (0..input.typed.len()).filter(is_text).collect(),
            axes: input.axes.clone(),
            mouse: input.mouse,
            pointed: input.pointed,
        }
    }
}

impl From<Input> for script::Input {
    fn from(input: Input) -> Self {
        let typed = |(place, it)| {
            if input.texts.contains(&place) { Typed::Text(it) } else { Typed::Key(it) }
        };
        Self {
            held: input.held,
            pressed: input.pressed,
            released: input.released,
            typed: input.typed.into_iter().enumerate().map(typed).collect(),
            axes: input.axes,
            mouse: input.mouse,
            pointed: input.pointed,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Log {
    errors: Vec<Fault>,
    reloads: u64,
}

impl From<&script::Summary> for Log {
    fn from(log: &script::Summary) -> Self {
        Self { errors: each(&*log.errors), reloads: log.reloads }
    }
}

impl From<Log> for script::Summary {
    fn from(log: Log) -> Self {
        Self { errors: Arc::new(each(log.errors)), reloads: log.reloads }
    }
}
