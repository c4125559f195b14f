//! What scripts can call and read. Everything that they give is checked here, at the border.

mod body;
pub mod circuit;
mod context;
mod draw;
mod drawing;
mod handles;
pub mod hit;
mod input;
mod members;
mod pad;
mod query;
mod spawn;
mod track;
mod track_cache;
mod world;

pub use context::{Api, define, function};
pub use drawing::Drawing;
pub use members::{member, members};

use super::code::Code;
use super::show;
use super::state::State;
use mlua::Value;
use std::cell::RefCell;
use std::rc::Rc;

/// Adds the API to the globals of the runtime of `code`, and freezes them.
pub fn install(code: Rc<Code>, state: Rc<RefCell<State>>) -> mlua::Result<Rc<Api>> {
    let (runtime, (drawing, tracks)) = (code.loader.runtime.clone(), Default::default());
    let api = Rc::new_cyclic(|me| Api { runtime, code, state, drawing, tracks, me: me.clone() });
    let sandbox = &api.runtime.sandbox;
    sandbox.globals.raw_set("world", world::table(&api)?)?;
    sandbox.globals.raw_set("input", input::table(&api)?)?;
    sandbox.globals.raw_set("draw", draw::table(&api)?)?;
    handles::install(&api)?;
    define(&api, &sandbox.services, "show", |api, value: Value| {
        Ok(show::on_one_line(&api.state.borrow(), &value))
    })?;
    define(&api, &sandbox.services, "print", |api, line: mlua::LuaString| {
        api.code.log.print(&line.as_bytes());
        Ok(())
    })?;
    sandbox.freeze_globals(&api.runtime.vm.lua, &api.runtime.caller)?;
    Ok(api)
}
