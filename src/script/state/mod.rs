//! What scripts have built: the world, and the scripts attached to each thing in it.

mod attachment;
mod binding;
mod edit;
mod facts;
mod input;
mod rig;
mod roster;
mod stage;

pub use attachment::{Attachment, Health, Role};
pub use binding::{Binding, View};
pub use edit::{BodyEdit, Edit};
pub use facts::{Facts, Recipe};
pub use input::Input;
pub use rig::Rig;
pub use stage::{Stage, Step};
