//! Starting a scene, and the rules that join it unasked.

use super::Host;
use super::code::Hook;
use super::state::{Role, Stage};
use super::store::from_json;
use crate::source::{Reference, ScriptKind};
use crate::text::suggest;

/// The law of a body whose responses have none, and its one response if it names none.
pub const USUAL_RESPONSE: &str = "elastic";

impl Host {
    /// Empties the world and sets up `scene`; an empty name is a world with no scene at all. A scene
    /// that fails is no error here: it has a fault, and the game has not started.
    pub fn restart(&self, scene: &str) -> Result<(), String> {
        let sources = self.sources();
        if !scene.is_empty() && sources.get(&ScriptKind::Scene.path(scene)).is_none() {
            let hint = suggest(scene, sources.names(ScriptKind::Scene.folder()));
            return Err(format!("there is no scene called '{scene}'{hint}"));
        }
        self.begin_epoch();
        let facts = self.stage.borrow().facts.restarted(scene);
        self.stage.replace(Stage::new(facts));
        self.library.retire();
        self.vm.lua.expire_registry_values();

        let started = self.checked(self.set_up(scene)).unwrap_or(false);
        self.library.retired.take();
        let mut stage = self.stage.borrow_mut();
        stage.facts.started = started;
        stage.sweep();
        if !started {
            // Half a world would only mislead, and a spawn bomb's would fill the memory.
            let empty = Stage::new(stage.facts.clone());
            stage.stray_faults = std::mem::replace(&mut *stage, empty).stray_faults;
        }
        drop(stage);
        self.audit();
        Ok(())
    }

    fn set_up(&self, scene: &str) -> mlua::Result<bool> {
        let recipe = self.stage.borrow().facts.own_recipe().cloned();
        let data =
            recipe.as_ref().map(|recipe| from_json(&self.vm.lua, &recipe.data)).transpose()?;
        let data = data.and_then(|data| data.as_table().cloned());
        let data = data.map_or_else(|| self.vm.lua.create_table(), Ok)?;
        self.stage.borrow_mut().root.data = Some(self.vm.lua.create_registry_value(data)?);
        if let Some(track) = recipe.and_then(|recipe| recipe.track)
            && let Err(fault) = self.lay_track(&track)
        {
            self.report_stray(fault);
            return Ok(false);
        }
        let usual = self.bind(ScriptKind::Response, Reference::plain(USUAL_RESPONSE))?;
        self.stage.borrow_mut().attach_to_world(usual, Role::Response);

        if !scene.is_empty() {
            let binding = self.bind(ScriptKind::Scene, Reference::plain(scene))?;
            let attachment = self.stage.borrow_mut().attach_to_world(binding, Role::Scene);
            self.settle();
            self.notify(&attachment, Hook::Setup, &[]);
            let script = &attachment.binding.script;
            if script.module().is_none() || !script.faults.borrow().is_empty() {
                return Ok(false);
            }
            self.admit_guests()?;
        }
        self.settle();
        Ok(true)
    }

    /// Attaches the rules that name this scene in their `scenes`, and detaches those that no longer
    /// do.
    pub(super) fn admit_guests(&self) -> mlua::Result<()> {
        let sources = self.sources();
        let scene = self.stage.borrow().facts.scene.clone();
        let mut guests = Vec::new();
        for name in sources.names(ScriptKind::Rule.folder()) {
            let path = ScriptKind::Rule.path(name);
            if !sources.get(&path).is_some_and(|source| source.layers().any(mentions_scenes)) {
                continue;
            }
            // A broken one is put to use, so that its fault stands and its last good version counts.
            let module = self.load_path(&path).ok().or_else(|| self.script(&path).module());
            let named = module.iter().flat_map(|module| &module.info.scenes);
            if named.into_iter().any(|named| named == "*" || *named == scene) {
                guests.push(name);
            }
        }

        let mut stage = self.stage.borrow_mut();
        stage.root.detach(|script| script.role == Role::Guest && !guests.contains(&script.name()));
        stage.cast_changed();
        let rules = stage.roster().rules.clone();
        drop(stage);
        let present =
            |name: &str| rules.iter().any(|rule| rule.role != Role::Scene && rule.name() == name);
        for name in guests.into_iter().filter(|name| !present(name)) {
            let binding = self.bind(ScriptKind::Rule, Reference::plain(name))?;
            self.stage.borrow_mut().attach_to_world(binding, Role::Guest);
        }
        Ok(())
    }
}

/// Whether a rule might have `scenes`: the others need not be loaded to find out.
fn mentions_scenes(source: &crate::source::Source) -> bool {
    let mut after = source.text().unwrap_or_default().split("scenes").skip(1);
    after.any(|rest| rest.trim_start_matches([' ', '"', '\'', ']']).starts_with('='))
}
