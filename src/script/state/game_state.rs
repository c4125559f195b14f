//! The state of a game: its world, and the scripts' side of each thing in it.

use super::attachment::{Attachment, Role};
use super::carried::Carried;
use super::entity::Entity;
use super::joints::JointLabel;
use super::maps::MapInUse;
use super::status::Status;
use super::timers::Timers;
use super::work_lists::WorkLists;
use crate::physics::{Body, BodyId, JointId, PadId, Wall, WallId, World};
use crate::script::code::{Binding, Hook};
use crate::script::vm::Handle;
use crate::source::Source;
use crate::track::Track;
use glam::DVec3;
use mlua::RegistryKey;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub struct State {
    pub status: Status,
    pub world: World,
    /// One for each body, and for each pad, in the world's order.
    pub bodies: Vec<Entity>,
    pub pads: Vec<Entity>,
    /// For the few walls, and joints, that have one.
    pub walls: BTreeMap<WallId, Entity>,
    pub joints: BTreeMap<JointId, JointLabel>,
    /// The greatest id that has been given to a wall.
    pub last_wall: WallId,
    /// The world's own: `world.data`, the scene, its rules and fields, and as its one response the
    /// law for bodies that have none.
    pub root: Entity,
    /// The variables made at the console.
    pub console: Option<RegistryKey>,
    pub circuit: Option<Circuit>,
    pub maps: Vec<MapInUse>,
    pub timers: Timers,
    pub carried: Carried,
    /// Whether the scene's file has been saved since its `setup` ran.
    pub scene_changed: bool,
    /// Attachments that wait for their `init`. There are none between ticks.
    pub awaiting_init: Vec<Rc<Attachment>>,
    /// Present while bodies are moving.
    pub deferred: Option<Deferred>,
    /// The uniform acceleration that every body is known to have been given.
    pub uniform: Option<DVec3>,
    /// Whether a wall has changed in this epoch since the walls were last searched.
    pub new_walls: Cell<bool>,
    work_lists: Option<Rc<WorkLists>>,
    /// Whether a body or a wall has been removed and not yet dropped.
    pub removals: bool,
}

/// The track in use.
pub struct Circuit {
    /// The last version of the file that could be read.
    pub source: Arc<Source>,
    pub track: Arc<Track>,
    /// Which of the world's walls are its own.
    pub walls: Range<usize>,
}

/// The changes that wait while bodies are moving.
#[derive(Default)]
pub struct Deferred {
    /// The bodies passed to the running script, on which changes act at once.
    pub involved: [Option<usize>; 2],
    /// In order of id.
    pub spawns: Vec<(Body, Entity)>,
    pub walls: Vec<Wall>,
    /// What is to be done once those are in the world.
    pub changes: Vec<Change>,
    /// Whether each body that has crossed the edge of a pad in this step last crossed it inward.
    pub crossings: BTreeMap<(PadId, BodyId), bool>,
}

type Change = Box<dyn FnOnce(&mut State)>;

impl State {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            world: World::default(),
            bodies: Vec::new(),
            pads: Vec::new(),
            walls: BTreeMap::new(),
            joints: BTreeMap::new(),
            last_wall: WallId::default(),
            root: Entity::default(),
            console: None,
            circuit: None,
            maps: Vec::new(),
            timers: Timers::default(),
            carried: Carried::default(),
            scene_changed: false,
            awaiting_init: Vec::new(),
            deferred: None,
            uniform: None,
            new_walls: Cell::new(false),
            work_lists: None,
            removals: false,
        }
    }

    /// Empties the world, but for what outlives a scene.
    pub fn clear(&mut self, status: Status) {
        let carried = Carried { next: None, ..std::mem::take(&mut self.carried) };
        *self = Self { carried, ..Self::new(status) };
    }

    pub fn work_lists(&mut self) -> Rc<WorkLists> {
        let work_lists = self.work_lists.take().unwrap_or_else(|| Rc::new(WorkLists::new(self)));
        self.work_lists.insert(work_lists).clone()
    }

    /// The law of the body at `index`, if it may be applied as a formula. `None` while the work
    /// lists are invalid, since rebuilding them would cost more than the formula saves.
    #[inline]
    pub fn formula(&self, index: usize) -> Option<&Rc<Binding>> {
        let formulas = &self.work_lists.as_ref()?.formulas;
        formulas.get(index).or(formulas.last())?.as_ref()
    }

    /// Whether the segment at `index` is known to have no script. It works while the physics has
    /// taken `world`.
    #[inline]
    pub fn is_bare_wall(&self, index: usize) -> bool {
        self.work_lists.as_ref().is_some_and(|lists| {
            let walls = &lists.scripted_walls;
            let next = walls.get(walls.partition_point(|wall| wall.end <= index));
            next.is_none_or(|wall| index < wall.start)
        })
    }

    /// To be called when a body, a script or a `data` table comes or goes.
    pub fn invalidate_lists(&mut self) {
        self.work_lists = None;
        self.uniform = None;
    }

    /// To be called instead when `owner` has only been given its first `data` table.
    pub fn note_data(&self, owner: Option<Handle>) {
        if let (Some(Handle::Body(id)), Some(lists)) = (owner, &self.work_lists) {
            lists.with_data.borrow_mut().extend(self.world.index_of(id));
        }
    }

    /// Every entity, with the handle to its owner if that has one.
    pub fn entities(&self) -> impl Iterator<Item = (Option<Handle>, &Entity)> {
        let pads = self.world.pads().iter().map(|pad| Some(Handle::Pad(pad.id)));
        let bodies = self.world.bodies().iter().map(|body| Some(Handle::Body(body.id)));
        (self.walls.iter().map(|(&id, entity)| (Some(Handle::Wall(id)), entity)))
            .chain(pads.zip(&self.pads))
            .chain(bodies.zip(&self.bodies))
            .chain([(None, &self.root)])
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Rc<Attachment>> {
        self.entities().flat_map(|(_, entity)| entity.scripts())
    }

    /// Each `data` table, and `storage`, with the name that scripts know it by.
    pub fn shared_tables(&self) -> impl Iterator<Item = (&'static str, &RegistryKey)> {
        fn named<'a>(
            name: &'static str,
        ) -> impl Fn(&'a Entity) -> Option<(&'static str, &'a RegistryKey)> {
            move |entity| Some((name, entity.data.as_ref()?))
        }
        (named("world.data")(&self.root).into_iter())
            .chain(self.bodies.iter().filter_map(named("body.data")))
            .chain(self.pads.iter().filter_map(named("pad.data")))
            .chain(self.walls.values().filter_map(named("wall.data")))
            .chain(self.maps.iter().map(|map| ("a map", &map.handle)))
            .chain(self.carried.storage.iter().map(|storage| ("storage", storage)))
    }

    /// The shared tables, and every other table that the host keeps for scripts.
    pub fn tables(&self) -> impl Iterator<Item = (&'static str, &RegistryKey)> {
        let Carried { handed, next, .. } = &self.carried;
        let timers = self.timers.waiting.values().filter(|timer| timer.is_live());
        (self.attachments().filter_map(|one| Some(("self", one.self_table.get()?))))
            .chain(self.shared_tables())
            .chain(self.console.iter().map(|variables| ("console", variables)))
            .chain(timers.map(|timer| ("a timer's argument", &timer.arguments)))
            .chain(handed.iter().chain(next.iter().map(|next| &next.1)).map(|data| ("data", data)))
    }

    /// The track that was chosen on the command line, if that holds in this scene.
    pub fn chosen_track(&self) -> Option<String> {
        let holds = self.status.own_options().is_some() || self.carried.handed.is_some();
        self.status.options.track.clone().filter(|_| holds)
    }

    /// The body `id`, if it is in the world or waiting to be.
    #[inline(always)]
    pub fn body(&self, id: BodyId) -> Option<(&Body, &Entity)> {
        match self.world.index_of(id) {
            Some(index) => Some((&self.world.bodies()[index], &self.bodies[index])),
            None => {
                let (body, entity) = &self.deferred.as_ref()?.spawns[self.waiting(id)?];
                Some((body, entity))
            }
        }
    }

    /// The entity of `owner`, or the world's own for none.
    pub fn entity_mut(&mut self, owner: Option<Handle>) -> Option<&mut Entity> {
        match owner {
            None => Some(&mut self.root),
            Some(Handle::Hit | Handle::Timer(_) | Handle::Joint(_)) => None,
            Some(Handle::Wall(id)) => Some(self.walls.entry(id).or_default()),
            Some(Handle::Pad(id)) => self.pads.get_mut(self.world.pad_index_of(id)?),
            Some(Handle::Body(id)) => match (self.world.index_of(id), self.waiting(id)) {
                (Some(index), _) => self.bodies.get_mut(index),
                (None, place) => Some(&mut self.deferred.as_mut()?.spawns[place?].1),
            },
        }
    }

    fn waiting(&self, id: BodyId) -> Option<usize> {
        self.deferred.as_ref()?.spawns.binary_search_by_key(&id, |(body, _)| body.id).ok()
    }

    /// A new attachment, with a random stream of its own, whose `init` will run soon.
    pub fn attach(
        &mut self,
        binding: Rc<Binding>,
        role: Role,
        owner: Option<Handle>,
    ) -> Rc<Attachment> {
        let attachment = Rc::new(Attachment::new(binding, role, owner, self.status.next_seed()));
        if attachment.has(Hook::Init) {
            attachment.needs_init.set(true);
            self.awaiting_init.push(attachment.clone());
        }
        self.invalidate_lists();
        attachment
    }

    /// Attaches a script to the world itself.
    pub fn attach_to_world(&mut self, binding: Rc<Binding>, role: Role) -> Rc<Attachment> {
        let attachment = self.attach(binding, role, None);
        self.root.add(attachment.clone());
        attachment
    }

    pub fn add_body(&mut self, body: Body, entity: Entity) {
        match &mut self.deferred {
            Some(deferred) => deferred.spawns.push((body, entity)),
            None => {
                let index = self.world.spawn_reserved(body.id, body);
                self.bodies.insert(index, entity);
                self.invalidate_lists();
            }
        }
    }

    /// Makes a change now, or at the end of the step if bodies are moving.
    pub(super) fn between_steps(&mut self, change: impl FnOnce(&mut Self) + 'static) {
        match &mut self.deferred {
            Some(deferred) => deferred.changes.push(Box::new(change)),
            None => change(self),
        }
    }

    /// Makes the changes that waited for the end of the step.
    pub fn apply_deferred(&mut self) {
        let Some(Deferred { spawns, walls, changes, .. }) = self.deferred.take() else { return };
        spawns.into_iter().for_each(|(body, entity)| self.add_body(body, entity));
        self.append_walls(walls);
        changes.into_iter().for_each(|change| change(self));
    }

    /// Tells the physics again who wants to hear of hits, now that code has changed.
    pub fn update_reacts(&mut self) {
        for (body, entity) in self.world.bodies_mut().iter_mut().zip(&self.bodies) {
            body.reacts = entity.reacts();
        }
        self.update_wall_reacts();
    }
}
