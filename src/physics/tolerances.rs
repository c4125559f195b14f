//! Every tolerance and bound of the physics, with its unit and the reason for its value.

// Rounding.

/// Surfaces nearer than this (m) are touching. Far below anything visible, and far above the
/// rounding of any coordinate up to a hundred kilometres.
pub const TOUCH: f64 = 1e-9;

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

/// The share added to the diagonal of a set of contacts, so that redundant ones can be factorised.
/// A mass ratio near its inverse cannot be told from an immovable body.
pub const REDUNDANCY: f64 = 1e-12;

/// Impulses that would change a body's speed by this many times the speeds about it, and cancel,
/// are a crush. It is just under what [`REDUNDANCY`] makes of a set with no solution.
pub const MAX_LEVERAGE: f64 = 1e10;

// Range.

/// No speed (m/s) or spin (rad/s) grows past this, so that runaway scripts cannot overflow.
pub const MAX_SPEED: f64 = 1e9;

/// Nor any acceleration (m/s²),
pub const MAX_ACCELERATION: f64 = 1e12;

/// nor any coordinate (m),
pub const MAX_COORDINATE: f64 = 1e15;

/// nor any restitution or coefficient of friction.
pub const MAX_COEFFICIENT: f64 = 1e18;

// Rest.

/// A rebound slower than this (m/s) against a sustained force becomes rest.
pub const REST_SPEED: f64 = 1e-6;

/// Kicks once a tick can keep a bounce of restitution e going for ever, at up to e / (1 - e)
/// kicks' worth of speed. Rebounds that slow become rest, up to this many kicks (e = 0.9).
pub const MAX_KICKS: f64 = 9.0;

/// A pair in support takes a closing speed of this many times its last load without a hit.
pub const LOAD_MARGIN: f64 = 2.0;

/// A pair in support is held while its gap is under this share of the smaller body's half width.
pub const BOND_REACH: f64 = 0.1;

/// A bond lasts this many ticks after its last load: enough to bridge one tick out of contact.
pub const PATIENCE: u8 = 2;

/// Walls whose normals agree this well (the cosine of 18°) are one surface to a body rubbing along
/// them. A tight corner of a circuit turns by less from one wall to the next.
pub const SMOOTH_JOINT: f64 = 0.95;

/// A bound on the curve of a gap is taken over this much turning (rad) at most, to keep it tight.
pub const MAX_TURN: f64 = 0.25;

/// A pair in support is lifted by this many times what the curve of its gap calls for, since the
/// lift itself changes the curve a little.
pub const LIFT_MARGIN: f64 = 1.25;

// Heaps.

/// More pairs than this in support together are a heap. Up to it, an exact solution costs less
/// than the impacts that an inexact one would leave to be dealt with.
pub const HEAP_PAIRS: usize = 32;

/// In a heap a pair may sink by this share of the smaller body's half width before it is solved
/// again within a tick. This is what lets a shock die out after a few neighbours.
pub const HEAP_SINK: f64 = 0.015;

/// A gap or an overlap in a heap up to this share of the smaller half width is left as it is, so
/// that the heap can be still. Parting begins once any overlap is twice it.
pub const HEAP_OVERLAP: f64 = 0.005;

/// The share of any further overlap in a heap that is parted in one tick.
pub const HEAP_PARTING: f64 = 0.3;

/// Loads come and go in a heap, so its bonds last this many ticks without one.
pub const HEAP_PATIENCE: u8 = 30;

/// The sweeps over a heap's contacts in one tick. Each tick starts from the last one's answer.
pub const HEAP_SWEEPS: usize = 8;

/// A small heap gets more sweeps, up to this many contacts' worth, which very unequal masses need.
pub const HEAP_WORK: usize = 32_000;

/// A heap is solved once a sweep changes no speed by more than this (m/s).
pub const HEAP_SETTLED: f64 = 5e-4;

/// No more than this many overlapping bodies in a cell of their own size collide in one tick. It
/// is the most that fit there without overlap, and it keeps the pairs of a pile linear in number.
pub const PILE_DEPTH: usize = 8;

// Work.

/// The steps of one sweep, after which it is taken up again as an event of its own. An impact
/// takes about five; only a box that turns many times in a tick needs more.
pub const SWEEP_STEPS: usize = 64;

/// The sweeps over a small set of contacts before it is factorised instead.
pub const TRIAL_SWEEPS: usize = 6;

/// The sweeps over a set of contacts that must be solved well and is too large to factorise.
pub const MAX_SWEEPS: usize = 64;

/// How often an inelastic pair bounces in one instant before it is taken to be collapsing.
pub const MAX_STRIKES: u32 = 8;

/// A body falls back to the methods of a heap at this strain in one tick, and stands still for the
/// rest of the tick at twice it. An elastic impact is a strain of one.
pub const MAX_STRAIN: f64 = 10_000.0;

/// The further strain of an impact of restitution 0. In proportion to 1 - e, it lets a body's
/// speed decay by a factor of e²⁵ in one tick before that counts as a collapse.
pub const LOSS_STRAIN: f64 = 400.0;

/// The strain of solving a pair in support once more,
pub const SUPPORT_STRAIN: f64 = 250.0;

/// and of bringing a new pair into support, as at each joint of a wall.
pub const BOND_STRAIN: f64 = 10.0;

/// The contacts that a tick may solve, and how many more for each body, before every event is as
/// great a strain as [`SUPPORT_STRAIN`]. That leaves each body under a hundred.
pub const TICK_WORK: usize = 400_000;
pub const TICK_WORK_PER_BODY: usize = 32;
