//! What scripts can call and read. Everything that they give is checked here, at the border.

mod body;
pub mod body_batch;
mod camera;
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
pub mod map;
mod map_members;
mod members;
mod os;
mod pad;
mod plot;
mod points;
mod predict;
mod query;
mod reference;
mod sound;
mod spawn;
mod sprite;
mod timer;
pub mod track;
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
use super::runtime::Runtime;
use super::show;
use super::state::State;
use crate::data::Definition;
use mlua::Value;
use std::cell::RefCell;
use std::rc::Rc;

/// Adds the API to the globals of the runtime of `code`, and freezes them. `add_console` sets up the
/// globals of console lines.
pub fn install(
    code: Rc<Code>,
    state: Rc<RefCell<State>>,
    add_console: fn(&Api) -> mlua::Result<()>,
) -> mlua::Result<Rc<Api>> {
    let runtime = code.loader.runtime.clone();
    let (track, console) = (runtime.vm.lua.create_table()?, runtime.vm.lua.create_table()?);
    let (drawing, cues, signals, tracks, maps) = Default::default();
    let api = Rc::new_cyclic(|me| Api {
        runtime,
        code,
        state,
        drawing,
        cues,
        signals,
        tracks,
        maps,
        track,
        console,
        me: me.clone(),
    });
    let Runtime { sandbox, vm, caller, shared, definitions, .. } = &*api.runtime;
    let world = world::table(&api)?;
    let map_methods = map::install(&api, &world)?;
    sandbox.globals.raw_set("world", world)?;
    sandbox.globals.raw_set("input", input::table(&api)?)?;
    sandbox.globals.raw_set("draw", draw::table(&api)?)?;
    sandbox.globals.raw_set("sound", sound::table(&api)?)?;
    sandbox.lib_globals.raw_set("os", os::table(&api)?)?;
    define(&api, &sandbox.globals, "plot", plot::plot)?;
    track::install(&api)?;
    let methods = handles::install(&api)?.into_iter().chain(map_methods);
    add_console(&api)?;
    define(&api, &sandbox.services, "show", |api, value: Value| {
        Ok(show::on_one_line(&api.runtime, &api.state.borrow(), &value))
    })?;
    define(&api, &sandbox.services, "print", |api, line: mlua::LuaString| {
        api.code.log.print(&line.as_bytes());
        Ok(())
    })?;
    sandbox.helper("use_owners")?.call::<()>(function(&api, handles::owner)?)?;
    let storage = function(&api, |api, ()| carried::storage(api))?;
    sandbox.freeze_globals(&vm.lua, caller, storage)?;

    let state = Rc::downgrade(&api.state);
    shared.roots.get_or_init(|| {
        Box::new(move |show| {
            let Some(state) = state.upgrade() else { return };
            state.borrow().shared_tables().for_each(|(_, table)| show(table));
        })
    });
    let tables = [(Definition::TRACK, &api.track), ("console", &api.console)];
    let tables = tables.map(|(name, table)| (name.to_owned(), Value::Table(table.clone())));
    let (roots, paused) = (sandbox.roots()?.into_iter().chain(tables).chain(methods), vm.paused());
    let roots = roots.map(|(name, value)| Ok((name, paused.of(value)?)));
    definitions.add(&paused, (Definition::BUILT_IN, "", ""), roots.collect::<mlua::Result<_>>()?);
    vm.number_from(1);
    Ok(api.clone())
}
