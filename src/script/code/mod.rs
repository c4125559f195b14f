//! From source text to code that can be called, and which version of each script is in use.

mod bundle;
mod diagnose;
mod library;
mod loader;
mod locals;
mod module;
mod reads;

pub use bundle::Bundle;
pub use diagnose::{definition, fault_at, split_place};
pub use library::{Library, Script, ScriptCost};
pub use loader::{LOAD_BUDGET, Loader};
pub use module::{Hook, Module, ScriptInfo};
pub use reads::BODY_NUMBERS;
