//! The `os` that libs see. Published ones reach for its clocks, so it has those, and they read the
//! game's time, which rewinds.

use super::{Api, define};
use crate::script::runtime::Rights;
use crate::script::values::NoMore;
use mlua::Table;

pub fn table(api: &Api) -> mlua::Result<Table> {
    let os = api.runtime.vm.lua.create_table()?;
    define(api, &os, "clock", |api, NoMore| Ok(seconds(api)))?;
    define(api, &os, "time", |api, NoMore| Ok(seconds(api).floor()))?;
    os.set_readonly(true);
    Ok(os)
}

/// A file must load the same whenever it is loaded, so its top level reads 0.
fn seconds(api: &Api) -> f64 {
    if api.runtime.caller.rights.get() == Rights::Load { 0.0 } else { api.status().time() }
}
