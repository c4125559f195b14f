//! The tolerances that stages share, each with its unit and the reason for its value. Bounds on work
//! are beside the loops that they bound.

// Rounding.

/// Surfaces nearer than this (m) are touching. Far below anything visible, and far above the
/// rounding of any coordinate up to a hundred kilometres.
pub const TOUCH: f64 = 1e-9;

/// In radians. A fan tries a thing against the rays that pass this near to it, which covers the
/// error of two quick bearings.
pub const BEARING_SLACK: f64 = 3e-4;

/// What rounding can do to a short calculation, as a share of its largest term: about ten last
/// bits. Very far from the origin this widens [`TOUCH`].
pub const ROUNDING: f64 = 2e-15;

/// A velocity this small, as a share of the terms that were added to make it, is exactly zero.
pub const CANCELLED: f64 = 2e-14;

/// A closing speed this small, as a share of the speeds about it, is no impact. It allows for the
/// direction of a short wall far from the origin, which is known to fewer bits than a velocity.
pub const STILL: f64 = 1e-12;

/// The broad phase grows each disc by this share of its distance from the origin: eight last
/// bits of the `f32` it is kept in.
pub const SINGLE_ROUNDING: f32 = 5e-7;

/// Regularisation: a rigid row has a softness of this share of its inverse mass, so that redundant
/// rows can be factorised. A mass ratio near its inverse cannot be told from an infinite one.
pub const REDUNDANCY: f64 = 1e-9;

/// Impulses that would change a body's speed by this many times the speeds about it, and cancel,
/// are a crush. It is well under what [`REDUNDANCY`] makes of a set with no solution.
pub const MAX_LEVERAGE: f64 = 0.01 / REDUNDANCY;

/// The two points of a contact are solved as one if the determinant of their matrix is under this
/// share of its diagonal's product, since they are then too near to tell apart.
pub const DISTINCT_POINTS: f32 = 1e-3;

/// A corner of a hull that turns by less than this (rad) is no corner. It allows for points that were
/// worked out to lie in a line.
pub const STRAIGHT: f64 = 1e-9;

// Range.

/// No speed (m/s) or spin (rad/s) grows past this, so that runaway scripts cannot overflow.
pub const MAX_SPEED: f64 = 1e9;

/// The same bound for an acceleration (m/s²).
pub const MAX_ACCELERATION: f64 = 1e12;

/// The same for a coordinate (m).
pub const MAX_COORDINATE: f64 = 1e15;

/// The same for a force (N) that is kept for the next tick.
pub const MAX_FORCE: f64 = 1e60;

/// The same for a restitution or a coefficient of friction.
pub const MAX_COEFFICIENT: f64 = 1e18;

// Rest.

/// A rebound slower than this (m/s) against a sustained force becomes rest.
pub const REST_SPEED: f64 = 1e-6;

/// Kicks once a tick can keep a bounce of restitution e going for ever, at up to e / (1 - e)
/// kicks' worth of speed. Rebounds that slow become rest, up to this many kicks (e = 0.9).
pub const MAX_KICKS: f64 = 9.0;

/// A pair that closes at under this share of the speed of a hit beside it waits until after that.
pub const CREEP: f64 = 0.01;

/// A pair in support takes a closing speed of this many times its last load without a hit.
pub const LOAD_MARGIN: f64 = 2.0;

/// The *scale* of a body is its half width, but at least this share of its radius. That of a pair is
/// the smaller of the two.
pub const SLENDER: f64 = 0.125;

/// A contact is kept while its gap is under this share of its pair's scale.
pub const CONTACT_REACH: f64 = 0.1;

/// A contact lasts this many ticks after its last load: enough to bridge one tick out of touch.
pub const CONTACT_TICKS: u8 = 2;

/// Walls whose normals agree this well (the cosine of 18°) are one surface to a body sliding along
/// them. A tight corner of a circuit turns by less from one wall to the next.
pub const SMOOTH_SEAM: f64 = 0.95;

/// An overlap of this share of its scale is deep: more than any load brings about.
pub const DEEP: f64 = 0.5;

/// A rounded outline is taken as straight over this much of a turn (rad), for the arm of its friction.
pub const ARC_STEP: f64 = 0.2;

/// A body can pass unnoticed through a part of a pad that is thinner than this share of its radius.
pub const PAD_DETAIL: f64 = 1e-4;

/// A bound on the curve of a gap is taken over this much turning (rad) at most, to keep it tight.
pub const MAX_TURN: f64 = 0.25;

/// A drift may be this many times the rate that it makes up for. More is a body being squeezed out
/// from between two others.
pub const MAX_SQUEEZE: f64 = 4.0;

// Joints.

/// An error in a joint of up to this share of its size is left alone.
pub const UNNOTICED: f64 = 1e-6;

/// An error of this share can be seen. It is mended over several ticks, and reported if it cannot
/// be.
pub const VISIBLE: f64 = 0.05;

/// The compliance of a joint in a loop: it stretches by this much (m) for each m/s² that its force
/// would give its whole assembly, up to [`MAX_GIVE`] of its size. A bridge that is built straight
/// then sags by 0.6% of its span.
pub const GIVE: f64 = 4e-7;
pub const MAX_GIVE: f64 = 5e-3;

/// A motor's force is capped at what would give its whole assembly this acceleration (m/s²).
pub const MOTOR_LOAD: f64 = 2e4;

/// A joint turns by at most this much (rad) in a substep, for each joint of its machine.
pub const SUBSTEP_TURN: f64 = 0.006;

// Piles.

/// A contact of less than this restitution is dull: it passes little of a shock on.
pub const DULL: f64 = 0.25;

/// A gap or an overlap in a pile up to this share of its scale is left as it is, so
/// that the pile can be still. Parting begins once any overlap is twice it.
pub const OVERLAP: f64 = 0.003;

/// The share of any further overlap, or of a visible error in a joint, that is mended in one tick.
pub const PARTING: f64 = 0.3;

/// When a body has left its pile's path, a pair may sink by this share of its scale
/// before it is solved again. This is what lets a shock die out after a few neighbours.
pub const PILE_SINK: f64 = 2.0 * CONTACT_REACH;

/// Loads come and go in a pile, so its contacts last this many ticks without one.
pub const PILE_TICKS: u8 = 30;
