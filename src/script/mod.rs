//! The sandbox, the code in use, and the API that scripts see. It is handed source text, and never
//! reads the disk. `docs/architecture.md` gives the order of its parts.
//!
//! One rule keeps the `RefCell`s here from panicking: no borrow is held while a script's code runs.

pub mod api;
mod code;
pub mod console;
pub mod debugging;
pub mod dispatch;
pub mod inspect;
mod log;
mod manifest;
pub mod recipe;
mod runtime;
pub mod saved;
mod show;
mod state;
mod store;
mod testing;
mod values;
mod vm;

pub use code::{Bundle, Code, Health, Hook, Loader, ScriptCost, ScriptInfo};
pub use inspect::Inspection;
pub use log::Summary;
pub use manifest::{Manifest, Presentation};
pub use mlua::{RegistryKey as LuaKey, Result as LuaResult};
pub use runtime::Runtime;
pub use state::{
    BodyEdit, Carried, DEFAULT_RESPONSE, Deferred, Edit, Input, JointLabel, Ration, Role, Schedule,
    StartOptions, State, Status, Typed, WorldView,
};
pub use store::{from_plain, table_from_json};
pub use testing::{Test, TestRequest};
pub use values::Range;
pub use vm::{Cause, Frame};
