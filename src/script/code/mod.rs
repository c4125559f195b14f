//! From source text to code that can be called, and which version of each script is in use.

mod binding;
mod bundle;
mod data_file;
mod diagnose;
mod hook;
mod in_use;
pub mod level;
mod loader;
mod module;
mod own_libs;
mod param_spec;
mod params;
mod require;
mod script;
mod versioned;

pub use binding::{Binding, Health, LiveValues, Version};
pub use bundle::Bundle;
pub use diagnose::{definition, fault_at, split_place};
pub use hook::Hook;
pub use in_use::Code;
pub use loader::{LOAD_BUDGET, Loader, chunk_of};
pub use module::{Module, ScriptInfo};
pub use require::Imports;
pub use script::{Script, ScriptCost};
pub use versioned::versioned;
