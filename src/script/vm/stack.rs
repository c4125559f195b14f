//! The scripts' functions that are running, and their locals. No script's code runs to read them.

use super::layout::{Raw, Thread};
use super::{Core, Item, Kind, Object, Paused};
use crate::text::shorten;
use mlua::ffi;
use std::ffi::{CStr, c_char, c_int};

unsafe extern "C" {
    fn carom_local(
        state: *mut ffi::lua_State,
        level: c_int,
        register: c_int,
        value: *mut Raw,
    ) -> *const c_char;
}

const LONGEST_VALUE: usize = 60;
/// A table with room for more entries than this is not looked into.
const MOST_ROOM: usize = 256;

/// One script's function on the stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub chunk: String,
    pub line: u32,
    pub function: Option<String>,
    /// Luau's stack level: 0 is the innermost call.
    level: c_int,
}

/// The call stack of a thread that is calling the host.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub(super) core: &'a Core,
    state: *mut ffi::lua_State,
}

/// # Safety
/// `text` is null, or a terminated string.
unsafe fn owned(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

// SAFETY, throughout: the thread is live, and Luau checks a level. What is pushed has room, and is
// popped at once, when the pause keeps it alive. All zeroes is a valid `lua_Debug`.
impl<'a> Stack<'a> {
    /// # Safety
    /// Luau is calling the host on `state` for all of `'a`.
    pub(super) unsafe fn of(state: *mut ffi::lua_State) -> Option<Self> {
        unsafe { Core::of(state) }.map(|core| Self { core, state })
    }

    /// Innermost first.
    pub fn frames(self) -> impl Iterator<Item = Frame> {
        let levels = 0..unsafe { ffi::lua_stackdepth(self.state) };
        levels.filter_map(move |level| unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(self.state, level, c"sln".as_ptr(), &mut info);
            // Only the chunks of scripts have names that begin with @.
            let source =
                Some(info.source).filter(|name| !name.is_null() && **name as u8 == b'@')?;
            let (chunk, line) = (owned(source.add(1))?, info.currentline.max(1) as u32);
            Some(Frame { chunk, line, function: owned(info.name), level })
        })
    }

    /// In the order in which they were declared. One that another hides is left out.
    pub fn locals<'p>(self, paused: &'p Paused, frame: &Frame) -> Vec<(String, Item<'p>)> {
        let mut locals: Vec<(String, Item)> = Vec::new();
        assert!(std::ptr::eq(paused.0, self.core), "a pause of another Lua state");
        for register in 0..=c_int::from(u8::MAX) {
            let mut value = Raw::NIL;
            let name = unsafe { owned(carom_local(self.state, frame.level, register, &mut value)) };
            let Some(name) = name else { continue };
            locals.retain(|(earlier, _)| *earlier != name);
            locals.push((name, unsafe { paused.item(value) }));
        }
        locals
    }

    pub fn function<'p>(self, paused: &'p Paused, frame: &Frame) -> Option<Object<'p>> {
        assert!(std::ptr::eq(paused.0, self.core), "a pause of another Lua state");
        unsafe {
            let mut info = std::mem::zeroed();
            let is_pushed = Thread::make_room(self.state, 1)
                && ffi::lua_getinfo(self.state, frame.level, c"f".as_ptr(), &mut info) != 0;
            let [function] = is_pushed.then(|| Thread::last(self.state))?;
            ffi::lua_pop(self.state, 1);
            paused.item(function).object()
        }
    }

    /// The locals of `frame`, each with its value as short text.
    pub(super) fn brief_locals(self, frame: &Frame) -> Vec<(String, String)> {
        let paused = Paused::new(self.core);
        let brief = |(name, value)| (name, shorten(&show(value, true), LONGEST_VALUE).into_owned());
        self.locals(&paused, frame).into_iter().map(brief).collect()
    }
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
        Item::Number(number) if number.abs() < 1e15 && number.abs() > 1e-15 => {
            format!("{:?}", number as f32)
        }
        Item::Number(number) => format!("{number:.6e}"),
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
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_VALUE)]).into_owned()
}
