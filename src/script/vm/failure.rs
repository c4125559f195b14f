//! A call that went wrong, and the stack as it was at that moment.

use super::layout::Thread;
use super::meter::{ALLOWANCE_BYTES, Reading};
use super::{Cause, Frame, Paused, Stack, Vm, stops};
use crate::limits;
use crate::message::Fault;
use crate::text;
use mlua::{Function, Value, ffi};
use std::cell::RefCell;
use std::ffi::c_int;

const MOST_FRAMES: usize = 12;
const LONGEST_MESSAGE: usize = 1000;

#[derive(Debug, Default)]
pub struct Failure {
    pub message: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// The innermost frame's locals, each with its value as short text.
    pub locals: Vec<(String, String)>,
    pub out_of_budget: bool,
    pub out_of_memory: bool,
    /// Whether that memory was its own share, and not that of all scripts.
    pub over_share: bool,
    /// The bytes that the call allocated, kept or not.
    pub allocated: usize,
    /// The fault of another file, if loading that is what failed.
    pub cause: Option<Fault>,
}

/// The stack at the last error.
#[derive(Default)]
struct Trace {
    frames: Vec<Frame>,
    locals: Vec<(String, String)>,
    /// Whether later errors must leave it alone.
    is_pinned: bool,
}

thread_local! {
    static TRACE: RefCell<Trace> = RefCell::default();
}

impl Failure {
    #[cold]
    pub(super) fn new(status: c_int, error: &Value, reading: Reading) -> Box<Self> {
        let mut failure = match error {
            Value::Error(error) => Box::<Self>::from(*error.clone()),
            _ => Self::plain(explain(error)),
        };
        Trace { frames: failure.frames, locals: failure.locals, .. } = TRACE.take();
        failure.out_of_memory |= status == ffi::LUA_ERRMEM;
        failure.allocated = reading.allocated;
        failure.out_of_budget = !reading.within_budget();
        // These can strike where native code has yet to store its locals.
        if failure.out_of_memory || failure.out_of_budget {
            failure.locals.clear();
        }
        if failure.out_of_memory {
            let limit = limits::LUA_BYTES >> 20;
            failure.message = format!("out of memory: scripts have a limit of {limit} MiB in all");
        } else if reading.allocated_large > ALLOWANCE_BYTES {
            let limit = ALLOWANCE_BYTES >> 20;
            failure.message = format!("over budget: one call may allocate {limit} MiB of memory");
        } else if failure.out_of_budget {
            failure.message = "over budget: is this an endless loop? Long work must be spread \
                over several ticks, with a cursor in self"
                .to_owned();
        }
        failure
    }

    pub fn plain(message: String) -> Box<Self> {
        let message = text::shorten(&message, LONGEST_MESSAGE).into_owned();
        Box::new(Self { message, ..Self::default() })
    }
}

impl From<mlua::Error> for Box<Failure> {
    fn from(error: mlua::Error) -> Self {
        let mut root = &error;
        while let mlua::Error::CallbackError { cause, .. } = root {
            root = cause;
        }
        let mut failure = Failure::plain(match root {
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
                message.split("\nstack traceback:").next().unwrap_or_default().to_owned()
            }
            other => other.to_string(),
        });
        failure.out_of_memory = matches!(root, mlua::Error::MemoryError(_));
        failure.cause = root.downcast_ref::<Fault>().cloned();
        failure
    }
}

/// The message of whatever was given to `error`.
pub fn explain(error: &Value) -> String {
    match error {
        Value::String(text) => text.to_string_lossy(),
        Value::Error(error) => {
            let failure = Box::<Failure>::from(*error.clone());
            failure.cause.map_or(failure.message, |fault| fault.message)
        }
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Table(table) if let Ok(Value::String(text)) = table.raw_get("message") => {
            text.to_string_lossy()
        }
        other => format!("error() was given a {} instead of a message", other.type_name()),
    }
}

impl Vm {
    /// A handler for `xpcall` inside a coroutine, whose stack is gone when the error reaches us.
    pub fn frame_keeper(&self) -> mlua::Result<Function> {
        unsafe extern "C-unwind" fn keep(state: *mut ffi::lua_State) -> c_int {
            unsafe { pin_frames(state) };
            1
        }
        // SAFETY: `keep` only reads the stack, and returns its argument.
        unsafe { self.core.lua.create_c_function(keep) }
    }

    /// The innermost script's function on the main thread. It pushes nothing, so the barrier may ask.
    pub fn running_frame(&self) -> Option<Frame> {
        // SAFETY: the thread is live.
        unsafe { Stack::of(self.core.state) }?.frames().next()
    }
}

/// The error handler of every call: notes the stack, and returns its argument.
pub(super) unsafe extern "C-unwind" fn on_error(state: *mut ffi::lua_State) -> c_int {
    // SAFETY, here and below: Luau calls this with a live thread, and the error on its stack.
    let Some(stack) = (unsafe { Stack::of(state) }) else { return 1 };
    let trace = TRACE.take();
    if stack.core.on_stop.get().is_some() {
        let paused = Paused::new(stack.core);
        let error = paused.value(unsafe { paused.item(Thread::argument(state, 0)) });
        drop(paused);
        stops::stop(stack, Cause::Error(&explain(&error.unwrap_or_default())));
    }
    TRACE.set(if trace.is_pinned { trace } else { Trace::of(stack, false) });
    1
}

/// Notes the stack as it is now, for an error that may be caught and raised again.
pub(super) unsafe fn pin_frames(state: *mut ffi::lua_State) {
    if let Some(stack) = unsafe { Stack::of(state) }.filter(|_| !TRACE.with_borrow(|t| t.is_pinned))
    {
        TRACE.set(Trace::of(stack, true));
    }
}

impl Trace {
    fn of(stack: Stack, is_pinned: bool) -> Self {
        let frames = Vec::from_iter(stack.frames().take(MOST_FRAMES));
        let locals = frames.first().map(|frame| stack.brief_locals(frame)).unwrap_or_default();
        Self { frames, locals, is_pinned }
    }
}
