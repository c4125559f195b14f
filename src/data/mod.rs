//! What scripts store, outside Lua: the contents of `self`, `world.data` and the like.

mod heap;
mod json;
mod value;

pub use heap::{Heap, Table};
pub use value::{Definition, Value};
