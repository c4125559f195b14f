//! The locals of a running function, as short text. No script's code runs meanwhile.

use super::layout::Thread;
use super::{Core, Item, Kind, Paused};
use crate::text::shorten;
use mlua::ffi;
use std::ffi::{CStr, c_int};

const LONGEST: usize = 60;
/// A table with room for more entries than this is not looked into.
const MOST_ROOM: usize = 256;

/// In the order in which they were declared. One that another hides is left out.
///
/// # Safety
/// Luau is calling the host on `state`, which has a function at `level`.
pub(super) unsafe fn read(state: *mut ffi::lua_State, level: c_int) -> Vec<(String, String)> {
    let mut locals: Vec<(String, String)> = Vec::new();
    unsafe {
        let Some(core) = Core::of(state).filter(|_| Thread::make_room(state, 1)) else {
            return locals;
        };
        let paused = Paused::new(core);
        for number in 1.. {
            let name = ffi::lua_getlocal(state, level, number);
            if name.is_null() {
                break;
            }
            let (name, [value]) = (CStr::from_ptr(name).to_string_lossy(), Thread::last(state));
            ffi::lua_pop(state, 1);
            locals.retain(|(earlier, _)| *earlier != name);
            locals.push((name.into(), shorten(&show(paused.item(value), true), LONGEST).into()));
        }
    }
    locals
}

fn show(item: Item, is_outermost: bool) -> String {
    let entry = |(key, value): (Item, Item)| match key.bytes() {
        Some(name) => format!("{} = {}", start_of(name), show(value, false)),
        None => show(value, false),
    };
    match item {
        Item::Nil => "nil".to_owned(),
        Item::Boolean(on) => on.to_string(),
        Item::Number(number) if number.abs() < 1e15 && number.fract() == 0.0 => number.to_string(),
        Item::Number(number) => format!("{:?}", number as f32),
        Item::Handle(handle) => handle.to_string(),
        Item::String(text) => format!("{:?}", start_of(text.bytes())),
        Item::Object(object) => match (object.kind(), object.room()) {
            (Kind::Table, (listed, others)) if is_outermost && listed + others <= MOST_ROOM => {
                format!("{{{}}}", Vec::from_iter(object.sorted().into_iter().map(entry)).join(", "))
            }
            (Kind::Table, _) => "{…}".to_owned(),
            (kind, _) => format!("{kind:?}").to_lowercase(),
        },
    }
}

fn start_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into_owned()
}
