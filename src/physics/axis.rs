//! The axes along which a joint holds its two bodies.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::solver::Jacobian;
use super::tolerances::TOUCH;
use super::{Frame, Freedom, Joint, JointKind};

/// The most axes that a joint has: two fixed, two limits, a spring and a motor.
pub const MOST_AXES: usize = 6;

/// One degree of freedom that a joint constrains, drives or springs.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// Gives the rate at which the bodies change `offset`.
    pub jacobian: Jacobian,
    /// How far the joint is from where the rule would have it.
    pub offset: f64,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// The offset is held at zero; or if `one_sided`, at no less. A winch adds `speed` to its rate,
    /// and slips at the force `most`.
    Hold {
        one_sided: bool,
        speed: f64,
        most: f64,
    },
    /// The offset is the joint's position, and is driven at `speed` between the `stops`.
    Motor {
        speed: f64,
        most: f64,
        stops: (f64, f64),
    },
    Spring {
        stiffness: f64,
        damping: f64,
    },
}

impl Rule {
    const FIXED: Rule = Rule::Hold { one_sided: false, speed: 0.0, most: f64::INFINITY };
    const LIMIT: Rule = Rule::Hold { one_sided: true, speed: 0.0, most: f64::INFINITY };
}

/// Where a joint is, along the axes of the world.
pub struct Linkage {
    /// From each centre to its anchor.
    pub levers: [DVec2; 2],
    /// From the anchor of `b` to that of `a`.
    pub apart: DVec2,
}

impl Linkage {
    /// Gives the rate at which the line between the anchors turns.
    #[inline(always)]
    pub fn swinging(&self) -> Jacobian {
        let scale = self.apart.length_squared().max(TOUCH).recip();
        Jacobian::in_plane(self.apart.perp() * scale, self.levers)
    }
}

impl Joint {
    #[inline(always)]
    pub(super) fn linkage(&self, [a, b]: [&Frame; 2]) -> Linkage {
        let levers = [a.rotation.rotate(self.anchors[0]), b.rotation.rotate(self.anchors[1])];
        Linkage { levers, apart: (a.origin - b.origin) + (levers[0] - levers[1]) }
    }

    /// Visits its axes, which are the same in number and order whatever the `frames`.
    #[inline(always)]
    pub(super) fn axes(&self, frames: [&Frame; 2], mut visit: impl FnMut(Axis)) -> Linkage {
        // By way of a list, so that `visit` is compiled once and not for each kind of axis.
        let mut all = ArrayVec::<Axis, MOST_AXES>::new();
        let linkage = self.list_axes(frames, |axis| all.push(axis));
        for &axis in &all {
            visit(axis);
        }
        linkage
    }

    #[inline(always)]
    pub(super) fn axis_count(&self) -> u8 {
        let mut count = 0;
        self.list_axes([&Frame::WORLD; 2], |_| count += 1);
        count
    }

    #[inline(always)]
    fn list_axes(&self, frames: [&Frame; 2], mut add: impl FnMut(Axis)) -> Linkage {
        let (Linkage { levers, apart }, b) = (self.linkage(frames), frames[1]);
        let along = |direction: DVec2, levers: [DVec2; 2]| Axis {
            jacobian: Jacobian::in_plane(direction, levers),
            offset: direction.dot(apart),
            rule: Rule::FIXED,
        };
        let offset = self.angle(frames);
        let turning = Axis { jacobian: Jacobian::TURNING, offset, rule: Rule::FIXED };
        // A rail turns with `b`, and the force on `b` acts at the anchor of `a`.
        let on_rail =
            |direction| along(b.rotation.rotate(direction), [levers[0], levers[1] + apart]);
        let distance = || along(apart.normalize_or(DVec2::X), levers);

        match self.kind {
            JointKind::Hinge(freedom) => {
                add(along(DVec2::X, levers));
                add(along(DVec2::Y, levers));
                freedom.axes(turning, None, add);
            }
            JointKind::Weld => {
                add(along(DVec2::X, levers));
                add(along(DVec2::Y, levers));
                add(turning);
            }
            JointKind::Slider { direction, freedom } => {
                add(on_rail(direction.perp()));
                add(turning);
                freedom.axes(on_rail(direction), None, add);
            }
            JointKind::Wheel { direction, freedom } => {
                add(on_rail(direction.perp()));
                freedom.axes(on_rail(direction), Some(turning), add);
            }
            JointKind::Gear { ratio } => add(Axis {
                jacobian: Jacobian { arms: [1.0, -ratio], ..Jacobian::TURNING },
                ..turning
            }),
            JointKind::Rod { length } | JointKind::Rope { length } => {
                let (one_sided, winch) = (matches!(self.kind, JointKind::Rope { .. }), self.winch);
                let stopped =
                    if winch.speed < 0.0 { length <= winch.min } else { length >= winch.max };
                let speed = if stopped { 0.0 } else { winch.speed };
                let rule = Rule::Hold { one_sided, speed, most: winch.force };
                let distance = distance();
                add(Axis { rule, ..distance.limit(length, -1.0) });
                if winch.force.is_finite() {
                    let shortest = if one_sided { f64::NEG_INFINITY } else { winch.min };
                    distance.stops(shortest, winch.max, add);
                }
            }
            JointKind::Spring { length, stiffness, damping } => {
                add(distance().spring(length, stiffness, damping));
            }
        }
        Linkage { levers, apart }
    }

    /// How far apart it has come, in metres.
    pub(super) fn gap(&self, frames: [&Frame; 2]) -> f64 {
        let mut squared = 0.0;
        self.axes(frames, |axis| {
            if let Rule::Hold { one_sided, .. } = axis.rule {
                let error = if one_sided { axis.offset.min(0.0) } else { axis.offset };
                squared += error * error * axis.jacobian.direction.length_squared();
            }
        });
        squared.sqrt()
    }
}

impl Axis {
    /// A stop at `offset`: from below if `side` is 1, and from above if it is -1.
    #[inline(always)]
    fn limit(self, offset: f64, side: f64) -> Self {
        let offset = (self.offset - offset) * side;
        Axis { jacobian: self.jacobian.scaled(side), offset, rule: Rule::LIMIT }
    }

    /// Adds a stop at each of two offsets that is finite.
    #[inline(always)]
    fn stops(self, min: f64, max: f64, mut add: impl FnMut(Axis)) {
        if min.is_finite() {
            add(self.limit(min, 1.0));
        }
        if max.is_finite() {
            add(self.limit(max, -1.0));
        }
    }

    #[inline(always)]
    fn spring(self, rest: f64, stiffness: f64, damping: f64) -> Self {
        Axis { offset: self.offset - rest, rule: Rule::Spring { stiffness, damping }, ..self }
    }
}

impl Freedom {
    /// The motor drives the `free` axis, unless there is an `axle`, which has no stops.
    #[inline(always)]
    fn axes(self, free: Axis, axle: Option<Axis>, mut add: impl FnMut(Axis)) {
        free.stops(self.min, self.max, &mut add);
        if self.stiffness + self.damping > 0.0 {
            add(free.spring(self.target, self.stiffness, self.damping));
        }
        if self.effort > 0.0 {
            let endless = (f64::NEG_INFINITY, f64::INFINITY);
            let stops = if axle.is_some() { endless } else { (self.min, self.max) };
            let rule = Rule::Motor { speed: self.speed, most: self.effort, stops };
            add(Axis { rule, ..axle.unwrap_or(free) });
        }
    }
}

/// A speed, cut down so that from `position` it passes neither of two stops in `span`.
#[inline(always)]
pub fn speed_within(speed: f64, (min, max): (f64, f64), position: f64, span: f64) -> f64 {
    if speed == 0.0 {
        return 0.0;
    }
    speed.min(((max - position) / span).max(0.0)).max(((min - position) / span).min(0.0))
}
