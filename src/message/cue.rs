//! A sound that a script has asked for.

/// Cues are no part of a game's state: nothing changes if nobody listens.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// The sound's file.
    pub path: String,
    pub volume: f64,
    /// The playback rate; 1 is normal.
    pub pitch: f64,
    /// Where it is in the world. With `None` it sounds the same wherever the camera is.
    pub place: Option<[f64; 2]>,
    /// For a continuous sound, identifies the body or pad whose script keeps it playing.
    pub holder: Option<u64>,
}
