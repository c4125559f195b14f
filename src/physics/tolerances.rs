//! Every tolerance and bound of the physics, with its unit and the reason for its value.

/// A sum this small beside its terms (a ratio) is what rounding left of zero: some dozens of
/// last bits, since a change of velocity is itself the end of a short calculation.
pub const CANCELLED: f64 = 1e-14;

/// A rebound slower than this (m/s) against a sustained force becomes rest.
pub const REST_SPEED: f64 = 1e-6;

/// No speed (m/s) or spin (rad/s) grows past this, so that runaway scripts cannot overflow.
pub const MAX_SPEED: f64 = 1e9;

/// No coordinate (m) grows past this, for the same reason.
pub const MAX_COORDINATE: f64 = 1e15;

/// Surfaces nearer than this (m) are touching.
pub const TOUCH: f64 = 1e-9;
