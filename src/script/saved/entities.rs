//! The attachments and data of everything in the world, as plain data.

use super::maps::SavedMap;
use super::objects::{Capture, Restored, SavedChange};
use super::timers::SavedTimers;
use crate::data::Heap;
use crate::draw::Look;
use crate::physics::{JointId, Wall, WallId, World};
use crate::script::api::{Api, track};
use crate::script::code::{Binding, Bundle, Health, LiveValues, Script};
use crate::script::dispatch::Dispatcher;
use crate::script::state::{
    Attachment, Carried, Circuit, Entity, JointLabel, MapInUse, Ration, Role, State,
};
use crate::script::vm::Handle;
use crate::source::{Reference, Source};
use mlua::Table;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct SavedEntities {
    /// Those of the walls that have one, of the pads, of the bodies, and last the world's own.
    pub entities: Vec<SavedEntity>,
    /// For each wall that has an entity, the index of its first segment. The wall of a map with no
    /// solid tile has the map's index, counted on from the last segment.
    pub walls: Vec<usize>,
    pub last_wall: WallId,
    pub joints: BTreeMap<JointId, JointLabel>,
    pub bindings: Vec<SavedBinding>,
    /// The track's file, and the indices of its walls.
    pub track: Option<(Arc<Source>, Range<usize>)>,
    pub maps: Vec<SavedMap>,
    /// The console's variables. Like each `u32` that stands for a table, it is a place in the heap.
    pub console: Option<u32>,
    pub timers: SavedTimers,
    pub carried: Carried<u32>,
    /// What play has done to files' objects: by now, and by the start of the scene.
    pub changes: [Vec<SavedChange>; 2],
    pub heap: Heap,
    /// The versions of the files whose objects the heap names.
    pub versions: Vec<Bundle>,
}

#[derive(Clone, Debug)]
pub struct SavedBinding {
    pub path: String,
    pub reference: Reference,
    /// The metatables of `self` for the script's current version and its fallback, if stored.
    pub metatables: Option<[Option<u32>; 2]>,
}

#[derive(Clone, Debug)]
pub struct SavedEntity {
    pub look: Look,
    pub name: Option<Arc<str>>,
    pub data: Option<u32>,
    pub scripts: Box<[SavedAttachment]>,
    pub ration: Option<Ration>,
}

#[derive(Clone, Debug)]
pub struct SavedAttachment {
    /// A place in the list of bindings.
    pub binding: u32,
    pub role: Role,
    pub health: Health,
    pub random: u64,
    pub self_table: Option<u32>,
    pub timed: Box<[String]>,
    pub changes: Box<[SavedChange]>,
}

impl SavedBinding {
    fn of(binding: &Binding, capture: &Capture) -> Self {
        let metatable = |health| Some(capture.root(&binding.version(health)?.metatable));
        Self {
            path: binding.script.path.clone(),
            reference: binding.reference.clone(),
            metatables: Some([Health::Current, Health::Fallback].map(metatable)),
        }
    }
}

impl SavedEntities {
    pub fn of(hooks: &Dispatcher) -> Self {
        let (state, runtime) = (hooks.state.borrow(), &*hooks.runtime);
        let capture = Capture::begin(runtime);
        let (mut bindings, mut places) = (Vec::new(), HashMap::<*const Binding, u32>::new());
        let mut save = |attachment: &Rc<Attachment>| {
            let binding = *places.entry(Rc::as_ptr(&attachment.binding)).or_insert_with(|| {
                bindings.push(SavedBinding::of(&attachment.binding, &capture));
                bindings.len() as u32 - 1
            });
            SavedAttachment {
                binding,
                role: attachment.role,
                health: attachment.health.get(),
                random: attachment.random.get(),
                self_table: attachment.self_table.get().map(|own| capture.root(own)),
                timed: attachment.timed.borrow().clone(),
                changes: attachment
                    .changes
                    .get()
                    .map(|own| capture.changes(&own.borrow()))
                    .unwrap_or_default()
                    .into(),
            }
        };
        let mut entities =
            Vec::with_capacity(state.walls.len() + state.pads.len() + state.bodies.len() + 1);
        entities.extend(state.entities().map(|(_, entity)| SavedEntity {
            look: entity.look.clone(),
            name: entity.name.clone(),
            scripts: entity.scripts().iter().map(&mut save).collect(),
            data: entity.data.as_ref().map(|data| capture.root(data)),
            ration: entity.ration(),
        }));
        let Ok(carried) = state.carried.try_map(|table| Ok::<_, Infallible>(capture.root(table)));
        let place_of_wall = |&id| {
            let of_map = || Some(state.world.walls().len() + state.emptied_map(id)?);
            state.wall_range(id).map(|segments| segments.start).or_else(of_map)
        };
        let mut saved = Self {
            entities,
            walls: state.walls.keys().filter_map(place_of_wall).collect(),
            last_wall: state.last_wall,
            joints: state.joints.clone(),
            bindings,
            track: state.circuit.as_ref().map(|c| (c.source.clone(), c.walls.clone())),
            maps: state.maps.iter().map(|map| SavedMap::of(map, &capture)).collect(),
            console: state.console.as_ref().map(|console| capture.root(console)),
            timers: SavedTimers::of(&state, &capture),
            carried,
            changes: [capture.common_changes(), capture.changes(&runtime.files.at_start.borrow())],
            heap: capture.finish(),
            versions: Vec::new(),
        };
        let versions = &runtime.mirror.borrow().versions;
        saved
            .versions
            .extend(versions.iter().filter_map(|&version| hooks.code.loader.bundle(version)));
        saved
    }

    /// The same with a compact heap, which depends on the state of the game alone.
    pub fn compact(&self) -> Self {
        let mut compact = self.clone();
        let Self { entities, bindings, maps, console, timers, carried, changes, .. } = &mut compact;
        let of_entities = entities.iter_mut().flat_map(|entity| {
            let of_scripts = entity.scripts.iter_mut();
            let of_scripts = of_scripts
                .flat_map(|s| s.self_table.iter_mut().chain(s.changes.as_flattened_mut()));
            entity.data.iter_mut().chain(of_scripts)
        });
        let roots = of_entities
            .chain(
                bindings
                    .iter_mut()
                    .flat_map(|binding| binding.metatables.iter_mut().flatten().flatten()),
            )
            .chain(maps.iter_mut().map(|map| &mut map.handle))
            .chain(console)
            .chain(timers.waiting.iter_mut().map(|timer| &mut timer.arguments))
            .chain(carried.storage.iter_mut().chain(&mut carried.handed))
            .chain(carried.next.iter_mut().map(|(_, data)| data))
            .chain(changes.iter_mut().flatten().flatten());
        compact.heap = self.heap.compact(roots);
        let named = compact.heap.versions();
        compact.versions.retain(|version| named.contains(&version.fingerprint));
        compact
    }

    /// Roughly the bytes that it takes, leaving out what it shares with `neighbour`.
    pub fn weight(&self, neighbour: Option<&Self>) -> usize {
        let entities = self.entities.iter().map(|e| size_of_val(e) + size_of_val(&*e.scripts));
        size_of_val(&*self.bindings)
            + self.joints.len() * size_of::<(JointId, JointLabel)>()
            + size_of_val(&*self.timers.waiting)
            + entities.sum::<usize>()
            + self.heap.weight(neighbour.map(|other| &other.heap))
    }

    /// Whether these can be the entities of `world`.
    pub fn fit(&self, world: &World) -> bool {
        let walls = world.walls();
        let track = self.track.as_ref().map_or(0..0, |(_, range)| range.clone());
        if walls.get(track.clone()).is_none() || self.last_wall.0 >= u32::MAX / 2 {
            return false;
        }
        let loose = walls[..track.start].iter().chain(&walls[track.end..]).map(|wall| wall.id.0);
        let id_at = |&index: &usize| self.wall_at(walls, index).0;
        self.entities.len() == self.walls.len() + world.pads().len() + world.bodies().len() + 1
            && self.maps.iter().all(|map| (1..=self.last_wall.0).contains(&map.wall.0))
            && self.maps.iter().flat_map(|map| &map.last_segment).all(Wall::is_sound)
            && walls[track].iter().all(|wall| wall.id == WallId::default())
            && [1].into_iter().chain(loose).chain([self.last_wall.0.max(1)]).is_sorted()
            && [0].into_iter().chain(self.walls.iter().map(id_at)).is_sorted_by(|a, b| a < b)
    }

    /// The wall that an item of `self.walls` means.
    fn wall_at(&self, segments: &[Wall], index: usize) -> WallId {
        let of_map = || Some(self.maps.get(index - segments.len())?.wall);
        segments.get(index).map(|segment| segment.id).or_else(of_map).unwrap_or_default()
    }

    /// Adds them to `state`, which has its world and no entities yet.
    pub fn restore(
        &self,
        state: &mut State,
        (hooks, api): (&Dispatcher, &Api),
        scripts: &BTreeMap<String, Rc<Script>>,
        live: &LiveValues,
    ) -> mlua::Result<()> {
        let missing = || mlua::Error::runtime("a script that it uses is missing");
        let runtime = &*hooks.runtime;
        let mut attached = self.entities.iter().flat_map(|entity| &entity.scripts);
        if attached.any(|script| script.binding as usize >= self.bindings.len())
            || self.bindings.iter().any(|binding| !scripts.contains_key(&binding.path))
        {
            return Err(missing());
        }
        if let Some((source, walls)) = self.track.clone() {
            let track = api.tracks.read(&source).map_err(mlua::Error::external)?;
            state.circuit = Some(Circuit { source, track, walls });
        }
        let maps = self.maps.iter().map(|map| map.placed(api)).collect::<mlua::Result<Vec<_>>>()?;
        for version in &self.versions {
            hooks.code.loader.load(version).map_err(mlua::Error::external)?;
        }
        // Nothing fails from here on.
        let heap =
            Restored::new(runtime, &self.heap, &self.changes[0]).map_err(mlua::Error::runtime)?;
        runtime.files.at_start.replace(heap.changes(&self.changes[1]));
        state.circuit.iter().for_each(|circuit| track::describe(api, &circuit.track));
        for (placed, SavedMap { wall, last_segment, handle, .. }) in
            maps.into_iter().zip(&self.maps)
        {
            state.maps.push(MapInUse {
                placed,
                wall: *wall,
                last_segment: last_segment.clone(),
                handle: heap.root(*handle)?,
            });
        }
        state.console = heap.optional(self.console)?;

        let bindings = self.bindings.iter().map(|saved| {
            let table =
                |place| runtime.vm.lua.registry_value::<Table>(&heap.root(place).ok()?).ok();
            let metatables = saved.metatables.map(|places| places.map(|place| table(place?)));
            let script = scripts.get(&saved.path).ok_or_else(missing)?;
            Binding::shared(runtime, script, saved.reference.clone(), live, metatables)
        });
        let bindings = bindings.collect::<mlua::Result<Vec<_>>>()?;
        let mut saved = self.entities.iter();
        let mut next_entity = |owner: Option<Handle>| -> mlua::Result<Entity> {
            let saved = saved.next().ok_or_else(missing)?;
            let mut entity = Entity::default();
            (entity.look, entity.name) = (saved.look.clone(), saved.name.clone());
            entity.set_ration(saved.ration);
            entity.data = heap.optional(saved.data)?;
            for script in &saved.scripts {
                let binding = bindings.get(script.binding as usize).ok_or_else(missing)?;
                let mut attachment =
                    Attachment::new(binding.clone(), script.role, owner, script.random);
                attachment.health.set(script.health);
                attachment.timed.replace(script.timed.clone());
                attachment.self_table =
                    heap.optional(script.self_table)?.map(Into::into).unwrap_or_default();
                if !script.changes.is_empty() {
                    attachment.changes =
                        Rc::new(RefCell::new(heap.changes(&script.changes))).into();
                }
                if self.bindings[script.binding as usize].metatables.is_none() {
                    hooks.bind_self(&attachment);
                }
                entity.add(Rc::new(attachment));
            }
            Ok(entity)
        };
        for &index in &self.walls {
            state.walls.insert(self.wall_at(state.world.walls(), index), next_entity(None)?);
        }
        (state.last_wall, state.joints) = (self.last_wall, self.joints.clone());
        for pad in state.world.pads() {
            state.pads.push(next_entity(Some(Handle::Pad(pad.id)))?);
        }
        for body in state.world.bodies() {
            state.bodies.push(next_entity(Some(Handle::Body(body.id)))?);
        }
        state.root = next_entity(None)?;
        state.timers = self.timers.restore(state, &heap)?;
        state.carried = self.carried.try_map(|&place| heap.root(place))?;
        Ok(())
    }
}
