//! Starting a scene, and the rules that join it by naming it in their `scenes`.

use super::Game;
use crate::script::api::circuit;
use crate::script::{DEFAULT_RESPONSE, Hook, LuaResult, Role, State, dispatch, table_from_json};
use crate::source::{Reference, ScriptKind, Source};
use crate::text::suggest;

impl Game {
    /// Empties the world and sets up `scene`; an empty name is a world with no scene at all. A scene
    /// that fails is no error here: it has a fault, and the game has not started.
    pub(super) fn restart(&self, scene: &str) -> Result<(), String> {
        let sources = self.sources();
        if !scene.is_empty() && sources.get(&ScriptKind::Scene.path(scene)).is_none() {
            let hint = suggest(scene, sources.names(ScriptKind::Scene.folder()));
            return Err(format!("there is no scene called '{scene}'{hint}"));
        }
        self.hooks.begin_epoch();
        let status = self.state.borrow().status.restarted(scene);
        self.state.replace(State::new(status));
        self.code.log.tick.set(0);
        self.code.retire();
        self.hooks.runtime.release_dropped();

        let started = self.hooks.checked(self.set_up(scene)).unwrap_or(false);
        self.code.retired.take();
        let mut state = self.state.borrow_mut();
        state.status.started = started;
        state.drop_removed();
        if !started {
            // Half a world would only mislead, and one from an endless loop would fill the memory.
            *state = State::new(state.status.clone());
        }
        drop(state);
        dispatch::audit(&self.hooks);
        Ok(())
    }

    fn set_up(&self, scene: &str) -> LuaResult<bool> {
        let options = self.state.borrow().status.own_options().cloned();
        let data = options.as_ref().map_or(&serde_json::Value::Null, |options| &options.data);
        self.state.borrow_mut().root.data = Some(table_from_json(&self.hooks.runtime.vm, data)?);
        if let Some(track) = options.and_then(|options| options.track)
            && let Err(fault) = circuit::use_track(&self.api, &track)
        {
            self.code.report_unowned(fault);
            return Ok(false);
        }
        let default = self.code.bind(ScriptKind::Response, Reference::plain(DEFAULT_RESPONSE))?;
        self.state.borrow_mut().attach_to_world(default, Role::Response);

        if !scene.is_empty() {
            let binding = self.code.bind(ScriptKind::Scene, Reference::plain(scene))?;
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
            // A broken one is put to use, so that its fault stands and its last good version counts.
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
