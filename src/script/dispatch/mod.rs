//! Calling the hooks of attachments. [`Dispatcher`] makes one call; each other file makes the calls
//! of one occasion.

mod audit;
mod budget;
mod contacts;
mod dispatcher;
mod draw;
mod field_pass;
mod file_state;
mod forces;
mod formula;
mod moved_libs;
pub mod predictions;
mod probe;
mod rations;
mod reclaim;
mod relink;
mod removal;
mod results;
mod resume;
pub mod rules;
pub mod task;
pub mod timers;
mod vehicles;

pub use audit::{audit, audit_console, audit_tick};
pub use budget::SETUP_BUDGET;
pub use contacts::Contacts;
pub use dispatcher::Dispatcher;
pub use draw::draw;
pub use file_state::{Start, prepare_files};
pub use forces::Forces;
pub use probe::probe;
pub use relink::{relink, versions_in_use};
pub use removal::drop_removed;
pub use resume::resume;
