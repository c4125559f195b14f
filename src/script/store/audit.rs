//! Keeping stored data fit to be saved: free of functions, metatables and the like.

use super::capture::{Capture, Flaw, plain};
use super::rebuild;
use crate::message::Fault;
use crate::script::Host;
use crate::script::code::{Bundle, Script, definition, fault_at};
use crate::script::state::Attachment;
use crate::script::vm::Handle;
use crate::text::shorten;
use mlua::{Table, Value};
use std::collections::HashSet;
use std::rc::Rc;

const LONGEST_PATH: usize = 80;

/// Whose table a root is.
enum Keeper {
    Script(Rc<Attachment>),
    /// With the name by which scripts know it.
    Shared(&'static str),
}

impl Host {
    /// Finds, removes and reports whatever is stored that a snapshot could not hold. This runs at
    /// fixed ticks, so that the game does not depend on when snapshots are taken.
    pub(in crate::script) fn audit(&self) {
        self.checked(self.remove_flaws());
        self.library.scripts().iter().for_each(|script| drop(script.bindings()));
        self.vm.lua.expire_registry_values();
    }

    fn remove_flaws(&self) -> mlua::Result<()> {
        let mut capture = Capture::new(self)?;
        let keepers = self.add_roots(&mut capture)?;
        capture.heap()?;
        capture.restock_shelf();

        let mut blamed = HashSet::new();
        for flaw in &capture.flaws {
            let (root, path) = cut_out(self, &capture, flaw)?;
            let Some((_, keeper)) = keepers.iter().find(|(place, _)| *place == root) else {
                continue;
            };
            if !blamed.insert(root) {
                continue;
            }
            match keeper {
                Keeper::Script(attachment) => {
                    let script = std::slice::from_ref(&attachment.binding.script);
                    self.demote(attachment, self.blame(script, "self", &path, flaw));
                }
                Keeper::Shared(name) => {
                    self.report_stray(self.blame(
                        &self.library.scripts_by_kind(),
                        name,
                        &path,
                        flaw,
                    ));
                }
            }
        }
        Ok(())
    }

    fn add_roots(&self, capture: &mut Capture) -> mlua::Result<Vec<(u32, Keeper)>> {
        let stage = self.stage.borrow();
        let mut keepers = Vec::new();
        for (owner, rig) in stage.all_rigs() {
            for attachment in rig.scripts() {
                if let Some(own) = attachment.state.get() {
                    keepers.push((capture.root(own)?, Keeper::Script(attachment.clone())));
                }
            }
            if let Some(data) = &rig.data {
                let name = match owner {
                    Some(Handle::Pad(_)) => "pad.data",
                    Some(_) => "body.data",
                    None => "world.data",
                };
                keepers.push((capture.root(data)?, Keeper::Shared(name)));
            }
        }
        if let Some(variables) = &stage.console {
            keepers.push((capture.root(variables)?, Keeper::Shared("console")));
        }
        Ok(keepers)
    }

    /// Points at the line among `suspects` that most likely stored the flaw at `path` in `holder`.
    fn blame(&self, suspects: &[Rc<Script>], holder: &str, path: &str, flaw: &Flaw) -> Fault {
        let shown = shorten(path, LONGEST_PATH);
        let message =
            format!("{holder}{shown} holds {}, but only plain data can be saved", flaw.what);
        let key = path.split(['.', '[']).nth(1).unwrap_or_default();
        let table = holder.rsplit('.').next().unwrap_or_default();
        let modules: Vec<_> = suspects.iter().filter_map(|script| script.module()).collect();
        let mention = |words: &[&str]| {
            let words: Vec<&str> = words.iter().copied().filter(|word| !word.is_empty()).collect();
            modules.iter().find_map(|module| {
                Some(module.bundle.fault(module.bundle.line_with(&words)?, message.clone()))
            })
        };
        let written = || {
            let (chunk, line) = definition(flaw.value.as_function()?)?;
            Some(fault_at(self.sources().get(&chunk)?, line, message.clone()))
        };
        let first_line = || {
            let scene = self.facts().scene_path();
            let path = suspects.first().map_or(&scene, |script| &script.path);
            Bundle::gather(&self.sources(), path, 0).fault(1, message.clone())
        };
        mention(&[table, key])
            .or_else(written)
            .or_else(|| mention(&[key]))
            .unwrap_or_else(first_line)
    }
}

/// Removes the flaw, or the nearest frozen table that holds it. Gives its root and its path there.
fn cut_out(host: &Host, capture: &Capture, flaw: &Flaw) -> mlua::Result<(u32, String)> {
    let (mut place, mut key) = (flaw.holder, flaw.key.clone());
    let (mut path, mut removed) = (String::new(), false);
    loop {
        path.insert_str(
            0,
            &match &key {
                Value::String(name) => format!(".{}", name.to_string_lossy()),
                other => plain(other).map(|key| format!("[{key}]")).unwrap_or_default(),
            },
        );
        let holder: Table = capture.found.raw_get(place + 1)?;
        if !removed && !holder.is_readonly() {
            holder.raw_set(&key, Value::Nil)?;
            removed = true;
        }
        let Some((parent, its_key)) = &capture.links[place as usize].parent else {
            return Ok((place, path));
        };
        (place, key) = (*parent, rebuild::plain(&host.vm.lua, its_key)?);
    }
}
