//! What scripts hold, outside Lua: the contents of `self`, `world.data` and the like.

mod heap;
mod json;
mod object;
mod value;

pub use heap::Heap;
pub use object::{Chunk, Code, Definition, Kind, Object};
pub use value::Value;
