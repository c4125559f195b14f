//! Starting a scene, and the rules that join it by naming it in their `scenes`.

use super::Game;
use crate::message::Note;
use crate::script::api::{circuit, level};
use crate::script::dispatch::{self, Start};
use crate::script::{DEFAULT_RESPONSE, Hook, LuaKey, LuaResult, Role, Status, table_from_json};
use crate::source::{Reference, ScriptKind, Source, level_name};
use crate::text::suggest;

impl Game {
    /// Starts `scene` as the player's own choice, with nothing from `world.load`.
    pub(super) fn choose_scene(&self, scene: &str) -> Result<(), String> {
        let handed = self.state.borrow_mut().carried.handed.take();
        self.start_scene(scene, Start::Chosen)
            .inspect_err(|_| self.state.borrow_mut().carried.handed = handed)
    }

    /// Starts the scene that `world.load` has asked for, if it has.
    pub(super) fn load_next_scene(&self) {
        let Some((scene, data)) = self.state.borrow_mut().carried.next.take() else { return };
        // What the old scene has stored must not be blamed on the new.
        dispatch::audit(&self.hooks);
        self.state.borrow_mut().carried.handed = Some(data);
        let started = self.start_scene(&scene, Start::Next);
        started.unwrap_or_else(|why| self.code.log.note(Note::Refused(why)));
    }

    /// Empties the world and sets up `scene`; an empty name is a world with no scene at all. A scene
    /// that fails is no error here: it has a fault, and the game has not started.
    pub(super) fn restart(&self, scene: &str) -> Result<(), String> {
        self.start_scene(scene, Start::Again)
    }

    fn start_scene(&self, scene: &str, start: Start) -> Result<(), String> {
        let sources = self.sources();
        if !scene.is_empty() && sources.scene(scene).is_none() {
            let hint = suggest(scene, sources.scene_names());
            return Err(format!("there is no scene called '{scene}'{hint}"));
        }
        self.hooks.begin_epoch();
        dispatch::prepare_files(&self.hooks, start);
        let old = self.api.status().clone();
        let mut status = old.restarted(scene);
        if start == Start::Next {
            let Status { paused_ticks, quitting, .. } = old;
            status = Status {
                earlier_ticks: old.earlier_ticks + old.tick,
                paused_ticks,
                quitting,
                ..status
            };
        }
        self.code.log.tick.set(status.all_ticks());
        self.state.borrow_mut().clear(status);
        self.code.retire();
        self.hooks.runtime.vm.release_dropped();

        let started = self.hooks.checked(self.set_up(scene)).unwrap_or(false);
        self.code.retired.take();
        dispatch::drop_removed(&self.hooks);
        let mut state = self.state.borrow_mut();
        state.status.started = started;
        if !started {
            // Half a world would only mislead, and one from an endless loop would fill the memory.
            let status = state.status.clone();
            state.clear(status);
        }
        drop(state);
        dispatch::audit(&self.hooks);
        Ok(())
    }

    fn set_up(&self, scene: &str) -> LuaResult<bool> {
        let (data, track) = (self.first_data()?, self.state.borrow().chosen_track());
        self.state.borrow_mut().root.data = Some(data);
        if let Some(track) = track
            && let Err(fault) = circuit::use_track(&self.api, &track)
        {
            self.code.report_unowned(fault);
            return Ok(false);
        }
        let default = self.code.bind(ScriptKind::Response, Reference::plain(DEFAULT_RESPONSE))?;
        self.state.borrow_mut().attach_to_world(default, Role::Response);

        let file = self.sources().scene(scene).cloned();
        let script = match file.filter(|file| level_name(&file.path).is_some()) {
            Some(_) => level::hand_to_scene(&self.api, scene),
            None => Ok(Some(scene.to_owned())),
        };
        let Ok(script) = script.map_err(|fault| self.code.report_unowned(fault)) else {
            return Ok(false);
        };
        if script.is_none() {
            if !self.build_level(scene) {
                return Ok(false);
            }
            self.attach_auto_rules()?;
        } else if let Some(name) = script.filter(|name| !name.is_empty()) {
            let binding = self.code.bind(ScriptKind::Scene, Reference::plain(&name))?;
            let attachment = self.state.borrow_mut().attach_to_world(binding, Role::Scene);
            self.hooks.run_inits();
            self.hooks.notify(&attachment, Hook::Setup, &[]);
            let script = &attachment.binding.script;
            if script.module().is_none() || !script.faults.borrow().is_empty() {
                return Ok(false);
            }
            self.attach_auto_rules()?;
        }
        self.hooks.run_inits();
        Ok(true)
    }

    /// Adds a level to the world, and runs none of its scripts yet. On failure it reports a fault,
    /// and gives `false`.
    pub fn build_level(&self, name: &str) -> bool {
        self.hooks.checked(level::add_alone(&self.api, name)).unwrap_or(false)
    }

    /// `world.data` as the scene's `setup` finds it.
    fn first_data(&self) -> LuaResult<LuaKey> {
        let (state, runtime) = (self.state.borrow(), &self.hooks.runtime);
        if let Some(handed) = &state.carried.handed {
            let paused = runtime.vm.paused();
            return runtime.copy(&paused, paused.at(handed));
        }
        let options = state.status.own_options();
        table_from_json(&runtime.vm, options.map_or(&serde_json::Value::Null, |own| &own.data))
    }

    /// Attaches the rules that name this scene in their `scenes`, and detaches those that no longer
    /// do.
    pub(super) fn attach_auto_rules(&self) -> LuaResult<()> {
        let sources = self.sources();
        let scene = self.state.borrow().status.scene.clone();
        let mut wanted = Vec::new();
        for name in sources.names(ScriptKind::Rule.folder()) {
            let path = ScriptKind::Rule.path(name);
            if !sources.get(&path).is_some_and(|source| source.layers().any(mentions_scenes)) {
                continue;
            }
            // A broken rule is registered, so that its fault is shown and its last good version is
            // used.
            let module =
                self.code.loader.load_path(&path).ok().or_else(|| self.code.script(&path).module());
            let named = module.iter().flat_map(|module| &module.info.scenes);
            if named.into_iter().any(|named| named == "*" || *named == scene) {
                wanted.push(name);
            }
        }

        let mut state = self.state.borrow_mut();
        state
            .root
            .detach(|script| script.role == Role::AutoRule && !wanted.contains(&script.name()));
        state.invalidate_lists();
        let rules = state.work_lists().rules.clone();
        drop(state);
        let present =
            |name: &str| rules.iter().any(|rule| rule.role != Role::Scene && rule.name() == name);
        for name in wanted.into_iter().filter(|name| !present(name)) {
            let binding = self.code.bind(ScriptKind::Rule, Reference::plain(name))?;
            self.state.borrow_mut().attach_to_world(binding, Role::AutoRule);
        }
        Ok(())
    }
}

/// Whether a rule might have `scenes`: the others need not be loaded to find out. One that cannot
/// be read might, and loading it says why it cannot.
fn mentions_scenes(source: &Source) -> bool {
    let Ok(text) = source.text() else { return true };
    let passed_over = |c: char| c.is_whitespace() || "\"']".contains(c);
    text.split("scenes").skip(1).any(|rest| rest.trim_start_matches(passed_over).starts_with('='))
}
