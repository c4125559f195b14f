//! The documented limits. Going past one gives a prompt error that names it.

/// The size of one script, in bytes.
pub const SCRIPT_BYTES: usize = 4 << 20;
/// The memory of all scripts together, in bytes.
pub const LUA_BYTES: usize = 512 << 20;
/// What a controller and its libs may keep as they load, in bytes.
pub const CONTROLLER_BYTES: usize = 128 << 20;
/// The signals that one attachment may plot.
pub const SIGNALS: usize = 32;
/// The size of a storage file, in bytes.
pub const STORAGE_BYTES: usize = 16 << 20;
/// The rows of a data table: as many as a spreadsheet has.
pub const DATA_ROWS: usize = 1 << 20;
/// The cells of a data table.
pub const DATA_CELLS: usize = 4_000_000;
/// Pictures, sounds and fonts together, once decoded, in bytes.
pub const DECODED_BYTES: usize = 1 << 30;
/// Tiles along one side of a map.
pub const MAP_SIDE: usize = 65_535;
/// The cells of all the layers of one map, and those layers.
pub const MAP_CELLS: usize = 1 << 26;
pub const MAP_LAYERS: usize = 1_000;
/// Maps in one world.
pub const MAPS: usize = 256;
/// Cameras on a split screen.
pub const CAMERAS: usize = 16;
/// Bodies in one world.
pub const BODIES: usize = 250_000;
/// Walls in one world: both sides of the longest track, and as many again.
pub const WALLS: usize = 2_000_000;
/// Pads in one world.
pub const PADS: usize = 10_000;
/// The corners of one pad.
pub const PAD_CORNERS: usize = 256;
/// Joints in one world.
pub const JOINTS: usize = 100_000;
/// Groups, bodies and walls in one `ignores`.
pub const IGNORED: usize = 256;
/// Fields and rules of the world, and scripts in any one list of a body or a wall.
pub const SCRIPTS_IN_A_LIST: usize = 256;
/// Rays in one fan.
pub const RAYS: usize = 100_000;
/// Timers that wait in one world.
pub const TIMERS: usize = 100_000;
/// Timers of one controller with its own budget or memory, so that it cannot starve its rivals.
pub const OWN_TIMERS: usize = 1_000;
/// Predictions that wait in one world.
pub const PREDICTIONS: usize = 2_000;
/// Tables inside one another in stored data.
pub const NESTING: usize = 200;
/// The length of a name, in bytes.
pub const NAME_BYTES: usize = 256;
/// The length of a parameter's text, in bytes.
pub const PARAM_BYTES: usize = 1 << 20;
/// The sides that a window may be asked to have, in logical pixels.
pub const WINDOW_SIDES: std::ops::RangeInclusive<u32> = 200..=8192;
/// Ticks a second.
pub const HZ: std::ops::RangeInclusive<u32> = 1..=10_000;
/// A browser gives no threads, signals or watching. Their work is done in turn, or left out.
pub const IN_BROWSER: bool = cfg!(target_os = "emscripten");
