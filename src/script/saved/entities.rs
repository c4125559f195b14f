//! The attachments and data of everything in the world, as plain data.

use super::timers::SavedTimers;
use crate::data::Heap;
use crate::draw::Look;
use crate::limits;
use crate::physics::{JointId, Wall, WallId, World};
use crate::script::api::{Api, circuit};
use crate::script::code::{Binding, Bundle, Health, LiveValues, Script};
use crate::script::dispatch::Dispatcher;
use crate::script::runtime::Runtime;
use crate::script::state::{Attachment, Carried, Circuit, Entity, JointLabel, Ration, Role, State};
use crate::script::store::Rebuilt;
use crate::script::vm::Handle;
use crate::source::{Reference, Source};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct SavedEntities {
    /// Those of the walls that have one, of the pads, of the bodies, and last the world's own.
    pub entities: Vec<SavedEntity>,
    /// The index of the first segment of each wall that has an entity.
    pub walls: Vec<usize>,
    pub last_wall: WallId,
    pub joints: BTreeMap<JointId, JointLabel>,
    /// Each is a script's path and a reference to it.
    pub bindings: Vec<(String, Reference)>,
    /// The track's file, and the indices of its walls.
    pub track: Option<(Arc<Source>, Range<usize>)>,
    /// The console's variables. This, `data` and `self_table` are places in the heap.
    pub console: Option<u32>,
    pub timers: SavedTimers,
    pub carried: Carried<u32>,
    pub heap: Heap,
    /// The versions of the files whose functions and classes are in the heap.
    pub versions: Vec<Bundle>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SavedEntity {
    pub look: Look,
    pub name: Option<Arc<str>>,
    pub data: Option<u32>,
    pub scripts: Box<[SavedAttachment]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ration: Option<Ration>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SavedAttachment {
    /// A place in the list of bindings.
    pub binding: u32,
    pub role: Role,
    pub health: Health,
    pub random: u64,
    pub self_table: Option<u32>,
    pub timed: Box<[String]>,
}

impl SavedEntities {
    pub fn of(hooks: &Dispatcher) -> Self {
        // Reading needs a little memory of its own, which scripts must not be able to deny it.
        let _ = hooks.runtime.vm.lua.set_memory_limit(0);
        let mut saved = Self::default();
        let outcome = saved.read(&hooks.runtime, &hooks.state.borrow());
        let _ = hooks.runtime.vm.lua.set_memory_limit(limits::LUA_BYTES);
        hooks.checked(outcome);
        let versions = saved.heap.versions().into_iter();
        saved.versions = versions.filter_map(|version| hooks.code.loader.bundle(version)).collect();
        saved
    }

    fn read(&mut self, runtime: &Runtime, state: &State) -> mlua::Result<()> {
        self.walls =
            state.walls.keys().filter_map(|&id| Some(state.wall_range(id)?.start)).collect();
        (self.last_wall, self.joints) = (state.last_wall, state.joints.clone());
        self.track = state.circuit.as_ref().map(|c| (c.source.clone(), c.walls.clone()));
        self.entities.reserve_exact(state.walls.len() + state.pads.len() + state.bodies.len() + 1);
        let mut capture = runtime.capture(state.track_table())?;
        let mut places: HashMap<*const Binding, u32> = HashMap::new();
        for (_, entity) in state.entities() {
            let scripts = entity.scripts().iter().map(|attachment| {
                let binding = &attachment.binding;
                let binding = *places.entry(Rc::as_ptr(binding)).or_insert_with(|| {
                    self.bindings.push((binding.script.path.clone(), binding.reference.clone()));
                    self.bindings.len() as u32 - 1
                });
                let self_table =
                    attachment.self_table.get().map(|own| capture.root(own)).transpose()?;
                let (health, random) = (attachment.health.get(), attachment.random.get());
                let (role, timed) = (attachment.role, attachment.timed.borrow().clone());
                Ok(SavedAttachment { binding, role, health, random, self_table, timed })
            });
            let scripts = scripts.collect::<mlua::Result<_>>()?;
            let data = entity.data.as_ref().map(|data| capture.root(data)).transpose()?;
            let (look, name) = (entity.look.clone(), entity.name.clone());
            self.entities.push(SavedEntity { look, name, data, scripts, ration: entity.ration() });
        }
        self.console = state.console.as_ref().map(|console| capture.root(console)).transpose()?;
        self.timers = SavedTimers::of(state, &mut capture)?;
        self.carried = state.carried.try_map(|table| capture.root(table))?;
        self.heap = capture.heap()?;
        capture.update_cache();
        Ok(())
    }

    /// All but the heap. A track counts by its walls, so that how its file was saved does not.
    pub fn hashed(&self) -> impl Serialize {
        let track = self.track.as_ref().map(|(_, walls)| walls);
        (
            &self.entities,
            (&self.walls, self.last_wall, &self.joints),
            &self.bindings,
            track,
            self.console,
            &self.timers,
            &self.carried,
        )
    }

    /// Roughly the bytes that it takes, leaving out what it shares with `neighbour`.
    pub fn weight(&self, neighbour: Option<&Self>) -> usize {
        let theirs = neighbour.iter().flat_map(|other| &other.heap.tables);
        let shared: HashSet<_> = theirs.filter(|table| table.frozen).map(Arc::as_ptr).collect();
        let own_tables = self.heap.tables.iter().filter(|t| !shared.contains(&Arc::as_ptr(t)));
        let entities = self.entities.iter().map(|e| size_of_val(e) + size_of_val(&*e.scripts));
        size_of_val(&*self.bindings)
            + self.bindings.iter().map(|(_, r)| r.arguments.weight()).sum::<usize>()
            + self.joints.len() * size_of::<(JointId, JointLabel)>()
            + size_of_val(&*self.timers.waiting)
            + entities.sum::<usize>()
            + own_tables.map(|table| table.weight()).sum::<usize>()
    }

    /// Whether these can be the entities of `world`.
    pub fn fit(&self, world: &World) -> bool {
        let walls = world.walls();
        let track = self.track.as_ref().map_or(0..0, |(_, range)| range.clone());
        if walls.get(track.clone()).is_none() || self.last_wall.0 >= u32::MAX / 2 {
            return false;
        }
        let loose = walls[..track.start].iter().chain(&walls[track.end..]).map(|wall| wall.id.0);
        let id_at = |&index: &usize| walls.get(index).map_or(0, |wall: &Wall| wall.id.0);
        self.entities.len() == self.walls.len() + world.pads().len() + world.bodies().len() + 1
            && walls[track].iter().all(|wall| wall.id == WallId::default())
            && [1].into_iter().chain(loose).chain([self.last_wall.0.max(1)]).is_sorted()
            && [0].into_iter().chain(self.walls.iter().map(id_at)).is_sorted_by(|a, b| a < b)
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
        let runtime = &hooks.runtime;
        if let Some((source, walls)) = self.track.clone() {
            let track = api.tracks.read(&source).map_err(mlua::Error::external)?;
            let table = circuit::track_table(api, &track, None)?;
            state.circuit = Some(Circuit { source, track, walls, table });
        }
        for version in &self.versions {
            hooks.code.loader.load(version).map_err(mlua::Error::external)?;
        }
        let heap = Rebuilt::new(
            &runtime.vm,
            (&runtime.frozen, &runtime.definitions),
            &self.heap,
            state.track_table().as_ref(),
        )?;
        state.console = heap.root(self.console)?;

        let bindings = self.bindings.iter().map(|(path, reference)| {
            Binding::shared(
                runtime,
                scripts.get(path).ok_or_else(missing)?,
                reference.clone(),
                live,
            )
        });
        let bindings = bindings.collect::<mlua::Result<Vec<_>>>()?;
        let mut saved = self.entities.iter();
        let mut next_entity = |owner: Option<Handle>| -> mlua::Result<Entity> {
            let saved = saved.next().ok_or_else(missing)?;
            let mut entity = Entity::default();
            (entity.look, entity.name) = (saved.look.clone(), saved.name.clone());
            entity.set_ration(saved.ration);
            entity.data = heap.root(saved.data)?;
            for script in &saved.scripts {
                let binding = bindings.get(script.binding as usize).ok_or_else(missing)?;
                let mut attachment =
                    Attachment::new(binding.clone(), script.role, owner, script.random);
                attachment.health.set(script.health);
                attachment.timed.replace(script.timed.clone());
                attachment.self_table =
                    heap.root(script.self_table)?.map(Into::into).unwrap_or_default();
                hooks.bind_self(&attachment)?;
                entity.add(Rc::new(attachment));
            }
            Ok(entity)
        };
        for &index in &self.walls {
            state.walls.insert(state.world.walls()[index].id, next_entity(None)?);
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
        state.carried = self.carried.try_map(|&place| heap.key(place))?;
        Ok(())
    }
}
