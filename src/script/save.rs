//! Everything that outlives a tick, as plain data, and back again.

use super::Host;
use super::circuit::Circuit;
use super::code::{Bundle, Module, Script};
use super::journal::Log;
use super::state::{Attachment, Binding, Facts, Health, Rig, Role, Stage};
use super::store::{Capture, Rebuilt};
use super::vm::Handle;
use crate::data::Heap;
use crate::draw::Look;
use crate::limits;
use crate::message::Fault;
use crate::physics::World;
use crate::source::{Reference, Source, Sources};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// A game between two ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    facts: Facts,
    world: World,
    /// The rigs of the walls that have one, of the pads, of the bodies, and last the world's own.
    rigs: Vec<SavedRig>,
    rigged_walls: Vec<usize>,
    /// Each is a script's path and a reference to it.
    bindings: Vec<(String, Reference)>,
    scripts: Vec<SavedScript>,
    track: Option<(Arc<Source>, Range<usize>)>,
    console: Option<u32>,
    heap: Heap,
    // The rest is for people, and is no part of the hash.
    sources: Sources,
    stray_faults: Vec<Fault>,
    log: Log,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedRig {
    look: Look,
    name: Option<Arc<str>>,
    /// A place in the heap, as an attachment's `state` is.
    data: Option<u32>,
    scripts: Box<[SavedAttachment]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAttachment {
    binding: u32,
    role: Role,
    health: Health,
    random: u64,
    state: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedScript {
    path: String,
    current: Option<Bundle>,
    fallback: Option<Bundle>,
    latest: u64,
    load_fault: Option<Fault>,
    faults: Vec<Fault>,
    proven: bool,
    overspends: u32,
}

impl Saved {
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn recipe(&self) -> &super::Recipe {
        &self.facts.recipe
    }

    /// Covers all that bears on the future, and nothing of where files were found.
    pub fn hash(&self) -> u64 {
        let scripts = self.scripts.iter().map(|script| {
            let versions = [&script.current, &script.fallback];
            let faults = script.load_fault.iter().chain(&script.faults);
            let faults: Vec<_> = faults.map(|fault| (&fault.file, fault.line)).collect();
            let versions = versions.map(|bundle| bundle.as_ref().map(|bundle| bundle.fingerprint));
            (versions, script.latest, faults, script.proven, script.overspends)
        });
        // A track is hashed by its walls, so that it does not matter how its file was saved.
        let track = self.track.as_ref().map(|(_, walls)| walls);
        let state = (&self.facts, &self.world, &self.rigs, &self.rigged_walls, &self.bindings);
        let state = (state, scripts.collect::<Vec<_>>(), track, self.console);

        let mut hasher = Xxh3::new();
        hasher.update(&postcard::to_stdvec(&state).unwrap_or_default());
        self.heap.digest(&mut hasher);
        hasher.digest()
    }

    /// Roughly the bytes that it takes, leaving out the files and what it shares with `neighbour`.
    pub fn weight(&self, neighbour: Option<&Self>) -> usize {
        let theirs = neighbour.iter().flat_map(|other| &other.heap.tables);
        let shared: HashSet<_> = theirs.filter(|table| table.frozen).map(Arc::as_ptr).collect();
        let own_tables = self.heap.tables.iter().filter(|t| !shared.contains(&Arc::as_ptr(t)));
        let walls = self.world.walls();
        let same_walls = neighbour.is_some_and(|other| std::ptr::eq(other.world.walls(), walls));
        let rigs = self.rigs.iter().map(|rig| size_of_val(rig) + size_of_val(&*rig.scripts));
        size_of::<Self>()
            + size_of_val(self.world.bodies())
            + if same_walls { 0 } else { size_of_val(walls) }
            + size_of_val(&*self.scripts)
            + size_of_val(&*self.bindings)
            + rigs.sum::<usize>()
            + own_tables.map(|table| table.weight()).sum::<usize>()
    }

    /// Checks what `restore` takes for granted, since the bytes may have come from anywhere.
    fn validate(&self) -> Result<(), String> {
        self.world.validate()?;
        let walls = self.world.walls().len();
        let things = self.rigged_walls.len() + self.world.pads().len() + self.world.bodies().len();
        let track = self.track.as_ref().map_or(0..0, |(_, range)| range.clone());
        let versions = self.scripts.iter().flat_map(|script| [&script.current, &script.fallback]);
        let sound = self.rigs.len() == things + 1
            && self.rigged_walls.iter().chain([&walls]).is_sorted_by(|a, b| a < b)
            && track.start <= track.end
            && track.end <= walls
            && self.world.bodies().len() <= limits::BODIES
            && self.world.bodies().iter().all(|body| !body.removed)
            && self.world.pads().iter().all(|pad| !pad.removed)
            && versions.flatten().all(|bundle| bundle.source().is_some())
            && limits::HZ.contains(&self.facts.recipe.hz)
            && self.facts.tick.max(self.log.reloads) < u64::MAX / 2;
        if sound { Ok(()) } else { Err("its parts do not fit together".to_owned()) }
    }
}

impl Host {
    pub fn save(&self) -> Saved {
        // Reading needs a little memory of its own, which scripts must not be able to deny it.
        let _ = self.vm.lua.set_memory_limit(0);
        let stage = self.stage.borrow();
        let mut saved = Saved {
            facts: stage.facts.clone(),
            world: stage.world.clone(),
            rigs: Vec::with_capacity(stage.rigs.len() + 1),
            rigged_walls: stage.wall_rigs.keys().copied().collect(),
            bindings: Vec::new(),
            scripts: self.library.scripts().iter().map(|script| save_script(script)).collect(),
            track: stage.circuit.as_ref().map(|c| (c.source.clone(), c.walls.clone())),
            console: None,
            heap: Heap::default(),
            sources: self.sources(),
            stray_faults: stage.stray_faults.clone(),
            log: self.journal.log.borrow().clone(),
        };
        let stored = self.save_rigs(&stage, &mut saved);
        drop(stage);
        let _ = self.vm.lua.set_memory_limit(limits::LUA_BYTES);
        self.checked(stored);
        saved
    }

    fn save_rigs(&self, stage: &Stage, saved: &mut Saved) -> mlua::Result<()> {
        let mut capture = Capture::new(self)?;
        let mut places: HashMap<*const Binding, u32> = HashMap::new();
        for (_, rig) in stage.all_rigs() {
            let scripts = rig.scripts().iter().map(|attachment| {
                let binding = &attachment.binding;
                let binding = *places.entry(Rc::as_ptr(binding)).or_insert_with(|| {
                    saved.bindings.push((binding.script.path.clone(), binding.reference.clone()));
                    saved.bindings.len() as u32 - 1
                });
                let state = attachment.state.get().map(|own| capture.root(own)).transpose()?;
                let (health, random) = (attachment.health.get(), attachment.random.get());
                Ok(SavedAttachment { binding, role: attachment.role, health, random, state })
            });
            let scripts = scripts.collect::<mlua::Result<_>>()?;
            let data = rig.data.as_ref().map(|data| capture.root(data)).transpose()?;
            saved.rigs.push(SavedRig {
                look: rig.look.clone(),
                name: rig.name.clone(),
                data,
                scripts,
            });
        }
        saved.console = stage.console.as_ref().map(|console| capture.root(console)).transpose()?;
        saved.heap = capture.heap()?;
        capture.restock_shelf();
        Ok(())
    }

    /// Goes back, or forward, to `saved`. On an error the game is as it was.
    pub fn restore(&self, saved: &Saved) -> Result<(), String> {
        saved.validate()?;
        let scripts = saved
            .scripts
            .iter()
            .map(|script| Ok((script.path.clone(), Rc::new(self.restore_script(script)?))));
        let scripts: BTreeMap<_, _> =
            scripts.collect::<Result<_, Fault>>().map_err(|f| f.to_string())?;
        let stage = self.restore_stage(saved, &scripts).map_err(|error| error.to_string())?;

        self.stage.replace(stage);
        self.library.in_use.replace(scripts);
        self.sources.replace(saved.sources.clone());
        self.journal.log.replace(saved.log.clone());
        self.begin_epoch();
        self.vm.lua.expire_registry_values();
        Ok(())
    }

    fn restore_script(&self, saved: &SavedScript) -> Result<Script, Fault> {
        let load = |bundle: &Option<Bundle>| -> Result<RefCell<Option<Rc<Module>>>, Fault> {
            Ok(bundle.as_ref().map(|bundle| self.load(bundle)).transpose()?.into())
        };
        // A `draw` that failed a moment ago would only fail, and say so, again.
        let present = self.library.get(&saved.path).filter(|now| now.latest.get() == saved.latest);
        Ok(Script {
            path: saved.path.clone(),
            current: load(&saved.current)?,
            fallback: load(&saved.fallback)?,
            latest: saved.latest.into(),
            load_fault: saved.load_fault.clone().into(),
            faults: saved.faults.clone().into(),
            proven: saved.proven.into(),
            overspends: saved.overspends.into(),
            draw_faults: present.map(|script| script.draw_faults.clone()).unwrap_or_default(),
            ..Script::default()
        })
    }

    fn restore_stage(
        &self,
        saved: &Saved,
        scripts: &BTreeMap<String, Rc<Script>>,
    ) -> mlua::Result<Stage> {
        let missing = || mlua::Error::runtime("a script that it uses is missing");
        let mut stage = Stage::new(saved.facts.clone());
        stage.world = saved.world.clone();
        stage.stray_faults = saved.stray_faults.clone();
        if let Some((source, walls)) = saved.track.clone() {
            let track = self.tracks.read(&source).map_err(mlua::Error::external)?;
            let table = self.track_table(&track, None)?;
            stage.circuit = Some(Circuit { source, track, walls, table });
        }
        let heap = Rebuilt::new(self, &saved.heap, stage.circuit.as_ref().map(|c| &c.table))?;
        stage.console = heap.root(saved.console)?;

        let bindings = saved.bindings.iter().map(|(path, reference)| {
            let script = scripts.get(path).ok_or_else(missing)?;
            Binding::shared(self, script, reference.clone(), &saved.facts.live)
        });
        let bindings = bindings.collect::<mlua::Result<Vec<_>>>()?;
        let mut saved_rigs = saved.rigs.iter();
        let mut next_rig = |owner: Option<Handle>| -> mlua::Result<Rig> {
            let saved = saved_rigs.next().ok_or_else(missing)?;
            let mut rig = Rig::default();
            (rig.look, rig.name) = (saved.look.clone(), saved.name.clone());
            rig.data = heap.root(saved.data)?;
            for script in &saved.scripts {
                let binding = bindings.get(script.binding as usize).ok_or_else(missing)?;
                let mut attachment =
                    Attachment::new(binding.clone(), script.role, owner, script.random);
                attachment.health.set(script.health);
                attachment.state = heap.root(script.state)?.map(Into::into).unwrap_or_default();
                self.dress(&attachment)?;
                rig.add(Rc::new(attachment));
            }
            Ok(rig)
        };
        for &index in &saved.rigged_walls {
            stage.wall_rigs.insert(index, next_rig(None)?);
        }
        for pad in saved.world.pads() {
            stage.pad_rigs.push(next_rig(Some(Handle::Pad(pad.id)))?);
        }
        for body in saved.world.bodies() {
            stage.rigs.push(next_rig(Some(Handle::Body(body.id)))?);
        }
        stage.root = next_rig(None)?;
        Ok(stage)
    }
}

fn save_script(script: &Script) -> SavedScript {
    let bundle = |version: &RefCell<Option<Rc<Module>>>| {
        version.borrow().as_ref().map(|module| module.bundle.clone())
    };
    SavedScript {
        path: script.path.clone(),
        current: bundle(&script.current),
        fallback: bundle(&script.fallback),
        latest: script.latest.get(),
        load_fault: script.load_fault.borrow().clone(),
        faults: script.faults.borrow().clone(),
        proven: script.proven.get(),
        overspends: script.overspends.get(),
    }
}
