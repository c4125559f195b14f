//! Plain data that the layers share: events, parameters, stored values and draw lists.

mod color;
pub mod draw;
mod event;
mod fault;
pub mod files;
pub mod limits;
mod note;
mod param;
mod reference;
mod sources;
pub mod stored;
pub mod text;
pub mod tokens;

pub use color::{Color, Look};
pub use event::Event;
pub use fault::Fault;
pub use note::Note;
pub use param::{Param, ParamInfo, ParamSpec};
pub use reference::Reference;
pub use sources::{Change, Content, Kind, Source, Sources};
