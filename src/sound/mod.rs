//! Turning a game's cues into sound, for a speaker or a file. Nothing here changes a game.

mod clip;
mod decoder;
mod device;
mod library;
mod listener;
mod mixer;
#[cfg_attr(target_os = "emscripten", path = "browser.rs")]
mod output;
mod speaker;
#[cfg(test)]
mod tests;
mod wav_file;

pub use clip::Clip;
pub use listener::Listener;
#[cfg(target_os = "emscripten")]
pub use output::fill;
pub use speaker::Speaker;
pub use wav_file::WavFile;

/// Frames a second, of the mix and of recipes.
const RATE: u32 = 44_100;

/// A sample for the left and one for the right.
type Frame = [f32; 2];
