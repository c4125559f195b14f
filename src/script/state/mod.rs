//! What scripts have built: the world, and the scripts attached to each thing in it. The game owns
//! it, and shares it with the API and the dispatcher.

mod attachment;
mod carried;
mod edit;
mod entity;
mod game_state;
mod input;
mod joints;
mod maps;
mod pads;
mod removal;
mod spawn;
mod status;
mod timers;
mod view;
mod walls;
mod work_lists;

pub use attachment::{Attachment, DEFAULT_RESPONSE, Ration, Role};
pub use carried::Carried;
pub use edit::{BodyEdit, Edit, FilterEdit};
pub use entity::Entity;
pub use game_state::{Circuit, Deferred, State};
pub use input::{Input, Typed};
pub use joints::JointLabel;
pub use maps::MapInUse;
pub use pads::PadEdit;
pub use spawn::DEFAULT_HULL;
pub use status::{StartOptions, Status};
pub use timers::{Schedule, Timer, Timers};
pub use view::WorldView;
pub use walls::{WallEdit, path_of};
pub use work_lists::Vehicle;
