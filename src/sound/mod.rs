//! Turning a game's cues into sound, for a speaker or a file. Nothing here changes a game.

mod clip;
mod device;
mod listener;
mod mixer;
mod speaker;
#[cfg(test)]
mod tests;
mod wav_file;

pub use clip::Clip;
pub use listener::Listener;
pub use speaker::Speaker;
pub use wav_file::WavFile;

/// Frames a second, of the mix and of recipes. A frame is a sample for the left and the right.
const RATE: u32 = 44_100;
