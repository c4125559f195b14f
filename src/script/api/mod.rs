//! What scripts can call and read. Everything that they give is checked here, at the border.

mod body;
pub mod body_batch;
mod carried;
pub mod circuit;
mod context;
mod draw;
mod drawing;
mod filter;
mod handles;
pub mod hit;
mod input;
mod joint;
mod joint_spec;
pub mod level;
mod members;
mod pad;
mod plot;
mod points;
mod query;
mod reference;
mod sound;
mod spawn;
mod timer;
mod track;
mod track_cache;
mod wall;
mod world;

pub use context::{Api, define, function};
pub use drawing::Drawing;
pub use joint_spec::keys_of_kind as joint_keys;
pub use members::{member, members};
pub use pad::KEYS as PAD_KEYS;
pub use spawn::KEYS as BODY_KEYS;
pub use wall::KEYS as WALL_KEYS;

use super::code::Code;
use super::show;
use super::state::State;
use super::values::keys_of;
use crate::data::Definition;
use mlua::Value;
use std::cell::RefCell;
use std::rc::Rc;

/// Adds the API to the globals of the runtime of `code`, and freezes them.
pub fn install(code: Rc<Code>, state: Rc<RefCell<State>>) -> mlua::Result<Rc<Api>> {
    let runtime = code.loader.runtime.clone();
    let (drawing, cues, signals, tracks) = Default::default();
    let api = Rc::new_cyclic(|me| Api {
        runtime,
        code,
        state,
        drawing,
        cues,
        signals,
        tracks,
        me: me.clone(),
    });
    let sandbox = &api.runtime.sandbox;
    sandbox.globals.raw_set("world", world::table(&api)?)?;
    sandbox.globals.raw_set("input", input::table(&api)?)?;
    sandbox.globals.raw_set("draw", draw::table(&api)?)?;
    sandbox.globals.raw_set("sound", sound::table(&api)?)?;
    define(&api, &sandbox.globals, "plot", plot::plot)?;
    handles::install(&api)?;
    define(&api, &sandbox.services, "show", |api, value: Value| {
        Ok(show::on_one_line(&api.runtime, &api.state.borrow(), &value))
    })?;
    define(&api, &sandbox.services, "print", |api, line: mlua::LuaString| {
        api.code.log.print(&line.as_bytes());
        Ok(())
    })?;
    let storage = function(&api, |api, ()| carried::storage(api))?;
    sandbox.freeze_globals(&api.runtime.vm.lua, &api.runtime.caller, storage)?;
    let names = keys_of(&sandbox.globals)?.into_iter();
    let globals = names.map(|name| Ok((name.clone(), sandbox.globals.raw_get(name)?)));
    let globals = globals.collect::<mlua::Result<_>>()?;
    api.runtime.definitions.add(&api.runtime.vm, (Definition::BUILT_IN, "", ""), globals)?;
    Ok(api)
}
