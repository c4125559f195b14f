//! The editor's window: all that levels and circuits have in common. Each has its own [`Tools`].

mod bindings;
mod chrome;
mod circuit;
mod cursor;
mod edit_mode;
mod editor_screen;
mod level;
mod marks;
mod mouse;
mod painting;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;

pub use circuit::CircuitTools;
pub use editor_screen::EditorScreen;
pub use level::LevelTools;
pub use tools::Tools;
