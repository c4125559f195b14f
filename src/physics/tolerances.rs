//! Every tolerance and bound of the physics, with its unit and the reason for its value.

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

/// The share added to the diagonal of a set of contacts, so that redundant ones can be factorised.
/// A mass ratio near its inverse cannot be told from an immovable body.
pub const REDUNDANCY: f64 = 1e-12;

/// Impulses that would change a body's speed by this many times the speeds about it, and cancel,
/// are a crush. It is just under what [`REDUNDANCY`] makes of a set with no solution.
pub const MAX_LEVERAGE: f64 = 1e10;

/// The two points of a contact are solved as one if the determinant of their matrix is under this
/// share of its diagonal's product, since they are then too near to tell apart.
pub const DISTINCT_POINTS: f32 = 1e-3;

/// A corner of a hull that turns by less than this (rad) is no corner. It allows for points that were
/// worked out to lie in a line.
pub const STRAIGHT: f64 = 1e-9;

// Range.

/// No speed (m/s) or spin (rad/s) grows past this, so that runaway scripts cannot overflow.
pub const MAX_SPEED: f64 = 1e9;

/// Nor any acceleration (m/s²),
pub const MAX_ACCELERATION: f64 = 1e12;

/// nor any coordinate (m),
pub const MAX_COORDINATE: f64 = 1e15;

/// nor any force (N) that is kept for the next tick,
pub const MAX_FORCE: f64 = 1e60;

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

/// A contact is kept while its gap is under this share of the smaller body's half width.
pub const CONTACT_REACH: f64 = 0.1;

/// A contact lasts this many ticks after its last load: enough to bridge one tick out of touch.
pub const CONTACT_TICKS: u8 = 2;

/// Walls whose normals agree this well (the cosine of 18°) are one surface to a body sliding along
/// them. A tight corner of a circuit turns by less from one wall to the next.
pub const SMOOTH_SEAM: f64 = 0.95;

/// An overlap of this share of the smaller half width is deep: more than any load brings about.
pub const DEEP: f64 = 0.5;

/// A rounded outline is taken as straight over this much of a turn (rad), for the arm of its friction.
pub const ARC_STEP: f64 = 0.2;

/// A body can pass unnoticed through a part of a pad that is thinner than this share of its radius.
pub const PAD_DETAIL: f64 = 1e-4;

/// A bound on the curve of a gap is taken over this much turning (rad) at most, to keep it tight.
pub const MAX_TURN: f64 = 0.25;

/// A pair in support is lifted by this many times what the curve of its gap calls for, since the
/// lift itself changes the curve a little.
pub const LIFT_MARGIN: f64 = 1.25;

/// A drift may be this many times the rate that it makes up for. More is a body being squeezed out
/// from between two others, or a straight chain being bent.
pub const MAX_SQUEEZE: f64 = 4.0;

// Joints.

/// A rope or a limit is at its end, and takes an impact, within this (m or rad). That is more than
/// a segment leaves unmended.
pub const AT_LIMIT: f64 = 1e-6;

/// The rate (1/s) at which an error in a joint is mended: a quarter of it in a tick of 1/60 s.
pub const JOINT_MENDING: f64 = 15.0;

/// Past a load of this acceleration (m/s²) a joint gives by so much (m) for each m/s² more, up to a
/// share of its reach. That lets a straight bridge sag by about a hundredth of its span.
pub const GIVE_LOAD: f64 = 500.0;
pub const GIVE: f64 = 1e-7;
pub const MAX_GIVE: f64 = 5e-4;

/// A joint turns by this much (rad) in a segment. A pendulum then keeps 99.99% of its energy for a
/// minute. One that turns very fast gets no more than so many segments a tick.
pub const SEGMENT_TURN: f64 = 0.02;
pub const MAX_TURN_SEGMENTS: f64 = 16.0;

/// The phase (rad) that a spring goes through in a segment, which lengthens its period by 0.2%;
pub const SPRING_PHASE: f64 = 0.15;

/// and that of a body swinging across a taut joint, which [`MIDPOINT_PASSES`] can then follow.
pub const TENSION_PHASE: f64 = 0.5;

/// How often a segment is solved, each time with a better guess at its middle.
pub const MIDPOINT_PASSES: usize = 3;

/// The most segments in a tick: for one island, and summed over all joints.
pub const MAX_SEGMENTS: f64 = 64.0;
pub const SEGMENT_WORK: usize = 1500;

// Heaps.

/// More contacts than this in an island make it a heap. Up to it, solving the island again at each
/// event costs less than the overlaps that a heap would be left with.
pub const HEAP_PAIRS: usize = 32;

/// A contact of less than this restitution is dull, and counts as so many. It passes little of a
/// shock on, so less is lost by treating it as part of a heap.
pub const DULL: f64 = 0.25;
pub const DULL_PAIR: usize = 4;

/// More joints than this make a heap too.
pub const HEAP_JOINTS: usize = 256;

/// The fewest substeps of a heap in one tick. Its stiffness grows with their square; with eight, a
/// block of 20 rows does not buckle.
pub const SUBSTEPS: usize = 8;

/// It gets more while a load would press a contact in by over this share of its half width, up to so
/// many, and to so many summed over all contacts and joints.
pub const HEAP_SQUASH: f64 = 0.015;
pub const MAX_SUBSTEPS: usize = 64;
pub const SUBSTEP_WORK: usize = 60_000;

/// A heap is quiet while no pair moves by this share of its half width in a tick.
pub const QUIET: f64 = 0.02;

/// In a quiet, thin heap a gap under this share of the half width bears a load.
pub const COLUMN_PLAY: f64 = 2e-4;

/// The factorisations that a thin heap is given before it is left to substeps, and the share of its
/// greatest rate by which any may then be off.
pub const THIN_HEAP_STEPS: usize = 6;
pub const THIN_HEAP_PRECISION: f64 = 1e-10;

/// When a body has left its heap's path, a pair may sink by this share of the smaller half width
/// before it is solved again. This is what lets a shock die out after a few neighbours.
pub const HEAP_SINK: f64 = 0.2;

/// A gap or an overlap in a heap up to this share of the smaller half width is left as it is, so
/// that the heap can be still. Parting begins once any overlap is twice it.
pub const HEAP_OVERLAP: f64 = 0.003;

/// The share of any further overlap in a heap that is parted in one tick, and the iterations for it.
pub const HEAP_PARTING: f64 = 0.3;
pub const PARTING_ITERATIONS: usize = 4;

/// A face of a heap's contact gives way to another whose gap is greater by this share of the overlap
/// that is left alone.
pub const FACE_PREFERENCE: f64 = 0.1;

/// Loads come and go in a heap, so its contacts last this many ticks without one.
pub const HEAP_TICKS: u8 = 30;

/// In a heap, a pair that is still keeps its contact only up to this share of the smaller half width.
pub const STILL_REACH: f64 = 0.015;

/// Two bodies of a heap take a contact with no hit at this share of the gap at which they would lose
/// it, so that it is not made and dropped by turns.
pub const NEWCOMER_SHARE: f64 = 0.8;

/// No more than this many overlapping bodies in a cell of their own size collide in one tick. It
/// is the most that fit there without overlap, and it keeps the pairs of a pile linear in number.
pub const PILE_DEPTH: usize = 8;

// Work.

/// The steps of one sweep, after which it is taken up again as an event of its own. An impact
/// takes about five; only a box that turns many times in a tick needs more.
pub const SWEEP_STEPS: usize = 64;

/// The iterations over a set of rows before it is factorised instead,
pub const TRIAL_ITERATIONS: usize = 4;

/// and over one that must be solved well and is too tangled to factorise.
pub const MAX_ITERATIONS: usize = 64;

/// How often the limits of friction are made to follow the normal impulses, in a direct solution.
pub const FRICTION_PASSES: usize = 8;

/// The multiplications that one factorisation may take, and how many more for each row: enough for
/// any hundred rows, or for a chain or a stack of any length. A solution may take so many times that.
pub const FACTOR_WORK: usize = 250_000;
pub const FACTOR_WORK_PER_ROW: usize = 600;
pub const DIRECT_WORK: usize = 8;

/// How often an inelastic pair bounces in one instant before it is taken to be collapsing,
pub const MAX_STRIKES: u32 = 8;

/// and how many rounds a whole group may have.
pub const MAX_ROUNDS: usize = 10_000;

/// A body falls back to the methods of a heap at this strain in one tick, and is halted at twice it.
/// An elastic impact is a strain of one.
pub const MAX_STRAIN: f32 = 10_000.0;

/// The further strain of an impact of restitution 0. In proportion to 1 - e, it lets a body's
/// speed decay by a factor of e²⁵ in one tick before that counts as a collapse.
pub const LOSS_STRAIN: f64 = 400.0;

/// The strain of solving a pair in support once more,
pub const SUPPORT_STRAIN: f64 = 250.0;

/// and of bringing a new pair into support, as at each seam of a wall.
pub const NEW_CONTACT_STRAIN: f64 = 10.0;

/// The strain of a lossy event grows by this many times the share of the budget that has been spent,
pub const HURRY: f64 = 100.0;

/// and past this share every event is as great a strain as [`SUPPORT_STRAIN`].
pub const NEARLY_SPENT: f64 = 0.8;

/// The work that a tick's events may take, and how much more for each body: about 20 ms and 3 µs.
pub const TICK_WORK: usize = 200_000;
pub const TICK_WORK_PER_BODY: usize = 30;

/// The pairs that the broad phase lists, and the contacts that are kept: so many, and so many more
/// for each body. Bodies that do not overlap have about three of each.
pub const SPARE_PAIRS: usize = 20_000;
pub const PAIRS_PER_BODY: usize = 16;
pub const SPARE_CONTACTS: usize = 1_000;
pub const CONTACTS_PER_BODY: usize = 10;

/// A body that goes this many times its radius in a tick is why that tick ran out of work.
pub const RUNAWAY: f64 = 10.0;
