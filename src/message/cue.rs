//! A sound that a script has asked for.

/// Cues are no part of a game's state: nothing changes if nobody listens.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// The sound's file.
    pub path: String,
    pub volume: f64,
    /// How many times as fast it is played.
    pub pitch: f64,
    /// With none, it is heard the same wherever the camera is.
    pub place: Option<[f64; 2]>,
    /// For a sound that is held, a number for the body or pad whose script holds it.
    pub holder: Option<u64>,
}
