//! The world, with the rig of each thing in it.

use super::roster::Roster;
use super::{Attachment, Binding, Edit, Facts, Rig, Role};
use crate::message::Fault;
use crate::physics::{Body, BodyId, Wall, World};
use crate::script::circuit::Circuit;
use crate::script::code::Hook;
use crate::script::vm::Handle;
use glam::DVec3;
use mlua::RegistryKey;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Stage {
    pub facts: Facts,
    pub world: World,
    /// One for each body, and for each pad, in the world's order.
    pub rigs: Vec<Rig>,
    pub pad_rigs: Vec<Rig>,
    /// By the wall's index, for the few walls that have one.
    pub wall_rigs: BTreeMap<usize, Rig>,
    /// The world's own: `world.data`, the scene, its rules and fields, and as its one response the
    /// law for bodies that have none.
    pub root: Rig,
    /// The variables made at the console.
    pub console: Option<RegistryKey>,
    pub circuit: Option<Circuit>,
    /// Faults of no attachment: a bad track, say, or a function in `world.data`.
    pub stray_faults: Vec<Fault>,
    /// Whether the scene's file has been saved since its `setup` ran.
    pub scene_changed: bool,
    /// Attachments that wait for their `init`. There are none between ticks.
    pub unborn: Vec<Rc<Attachment>>,
    /// Present while bodies are moving.
    pub step: Option<Step>,
    /// The uniform acceleration that every body is known to have been given.
    pub uniform: Option<DVec3>,
    /// Whether a wall has been added in this epoch since the walls were last searched.
    pub new_walls: Cell<bool>,
    roster: Option<Rc<Roster>>,
    /// Whether anything has been removed since the last sweep.
    pub removals: bool,
}

/// The changes that wait while bodies are moving.
#[derive(Default)]
pub struct Step {
    /// The bodies passed to the running script, on which changes act at once.
    pub at_hand: [Option<usize>; 2],
    /// In order of id.
    pub spawns: Vec<(Body, Rig)>,
    pub walls: Vec<(Wall, Option<Rig>)>,
    pub edits: Vec<(BodyId, Edit)>,
}

impl Stage {
    pub fn new(facts: Facts) -> Self {
        Self {
            facts,
            world: World::default(),
            rigs: Vec::new(),
            pad_rigs: Vec::new(),
            wall_rigs: BTreeMap::new(),
            root: Rig::default(),
            console: None,
            circuit: None,
            stray_faults: Vec::new(),
            scene_changed: false,
            unborn: Vec::new(),
            step: None,
            uniform: None,
            new_walls: Cell::new(false),
            roster: None,
            removals: false,
        }
    }

    pub fn roster(&mut self) -> Rc<Roster> {
        let roster = self.roster.take().unwrap_or_else(|| Rc::new(Roster::new(self)));
        self.roster.insert(roster).clone()
    }

    /// The formula of the body at `index`. It is not worth making a roster for.
    #[inline]
    pub fn formula(&self, index: usize) -> Option<&Rc<Binding>> {
        let formulas = &self.roster.as_ref()?.formulas;
        formulas.get(index).or(formulas.last())?.as_ref()
    }

    /// To be called when a body, a script or a `data` table comes or goes.
    pub fn cast_changed(&mut self) {
        self.roster = None;
        self.uniform = None;
    }

    /// Every rig, with the handle to its owner if that has one.
    pub fn all_rigs(&self) -> impl Iterator<Item = (Option<Handle>, &Rig)> {
        let pads = self.world.pads().iter().map(|pad| Some(Handle::Pad(pad.id)));
        let bodies = self.world.bodies().iter().map(|body| Some(Handle::Body(body.id)));
        (self.wall_rigs.values().map(|rig| (None, rig)))
            .chain(pads.zip(&self.pad_rigs))
            .chain(bodies.zip(&self.rigs))
            .chain([(None, &self.root)])
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Rc<Attachment>> {
        self.all_rigs().flat_map(|(_, rig)| rig.scripts())
    }

    /// The body `id`, if it is in the world or waiting to be.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<(&Body, &Rig)> {
        match self.world.index_of(id) {
            Some(index) => Some((&self.world.bodies()[index], &self.rigs[index])),
            None => {
                let (body, rig) = &self.step.as_ref()?.spawns[self.waiting(id)?];
                Some((body, rig))
            }
        }
    }

    /// The rig of `owner`, or the world's own for none.
    pub fn rig_mut(&mut self, owner: Option<Handle>) -> Option<&mut Rig> {
        match owner {
            None => Some(&mut self.root),
            Some(Handle::Hit) => None,
            Some(Handle::Pad(id)) => self.pad_rigs.get_mut(self.world.pad_index_of(id)?),
            Some(Handle::Body(id)) => match (self.world.index_of(id), self.waiting(id)) {
                (Some(index), _) => self.rigs.get_mut(index),
                (None, place) => Some(&mut self.step.as_mut()?.spawns[place?].1),
            },
        }
    }

    fn waiting(&self, id: BodyId) -> Option<usize> {
        self.step.as_ref()?.spawns.binary_search_by_key(&id, |(body, _)| body.id).ok()
    }

    /// A new attachment, with a random stream of its own, whose `init` will run soon.
    pub fn attach(
        &mut self,
        binding: Rc<Binding>,
        role: Role,
        owner: Option<Handle>,
    ) -> Rc<Attachment> {
        let attachment = Rc::new(Attachment::new(binding, role, owner, self.facts.next_seed()));
        if attachment.has(Hook::Init) {
            attachment.fresh.set(true);
            self.unborn.push(attachment.clone());
        }
        self.cast_changed();
        attachment
    }

    /// Attaches a script to the world itself.
    pub fn attach_to_world(&mut self, binding: Rc<Binding>, role: Role) -> Rc<Attachment> {
        let attachment = self.attach(binding, role, None);
        self.root.add(attachment.clone());
        attachment
    }

    pub fn add_body(&mut self, body: Body, rig: Rig) {
        match &mut self.step {
            Some(step) => step.spawns.push((body, rig)),
            None => {
                let index = self.world.spawn_reserved(body.id, body);
                self.rigs.insert(index, rig);
                self.cast_changed();
            }
        }
    }

    pub fn add_wall(&mut self, mut wall: Wall, rig: Option<Rig>) {
        wall.reacts = rig.as_ref().is_some_and(Rig::reacts);
        match &mut self.step {
            Some(step) => step.walls.push((wall, rig)),
            None => {
                let index = self.world.add_wall(wall);
                self.new_walls.set(true);
                self.wall_rigs.extend(rig.map(|rig| (index, rig)));
                self.cast_changed();
            }
        }
    }

    /// Makes the changes that waited for the end of the step.
    pub fn end_step(&mut self) {
        let Some(Step { spawns, walls, edits, .. }) = self.step.take() else { return };
        spawns.into_iter().for_each(|(body, rig)| self.add_body(body, rig));
        walls.into_iter().for_each(|(wall, rig)| self.add_wall(wall, rig));
        edits.into_iter().for_each(|(id, edit)| self.edit(id, edit));
    }

    /// Drops removed bodies and pads, with their rigs.
    pub fn sweep(&mut self) {
        if !std::mem::take(&mut self.removals) {
            return;
        }
        let mut bodies = self.world.bodies().iter();
        self.rigs.retain(|_| bodies.next().is_some_and(|body| !body.removed));
        let mut pads = self.world.pads().iter();
        self.pad_rigs.retain(|_| pads.next().is_some_and(|pad| !pad.removed));
        self.world.sweep_removed();
        self.cast_changed();
    }

    /// Tells the physics again who wants to hear of hits, now that code has changed.
    pub fn recount_reactors(&mut self) {
        for (body, rig) in self.world.bodies_mut().iter_mut().zip(&self.rigs) {
            body.reacts = rig.reacts();
        }
        for (&index, rig) in &self.wall_rigs {
            let wall = self.world.walls()[index];
            if wall.reacts != rig.reacts() {
                self.world.replace_walls(index..index + 1, [Wall { reacts: !wall.reacts, ..wall }]);
            }
        }
    }
}
