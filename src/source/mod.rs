//! Scripts as they are outside Lua: their files, their parameters, and references to them.

mod entry;
mod param;
mod reference;
mod sources;
pub mod tokens;

pub use entry::{own_path, path_seen_by};
pub use param::{Pairing, Param, ParamInfo, ParamSpec};
pub use reference::Reference;
pub use sources::{
    Change, Content, LEVELS, ScriptKind, Source, Sources, level_name, level_path, portable_origin,
};
