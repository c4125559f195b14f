//! The tables that make joints and change them.

use super::body;
use super::context::{Api, MAKING_COST};
use super::spawn::check_room;
use crate::limits;
use crate::physics::{Body, Frame, Freedom, Joint, JointKind, heading};
use crate::script::state::JointLabel;
use crate::script::values::{Range, Spec};
use crate::script::vm::{Handle, meter};
use glam::DVec2;
use mlua::Value;

/// What `add_joint` takes, of one kind or another.
#[rustfmt::skip]
pub const KEYS: [&str; 24] = [
    "kind", "a", "b", "name", "color", "collide", "breaks", "x", "y", "angle", "min", "max", "speed",
    "torque", "force", "ax", "ay", "bx", "by", "length", "stiffness", "damping", "target",
    "ratio",
];
/// Those that `joint:set` cannot change.
const FIXED: &[&str] = KEYS.split_at(3).0;

/// In N/m.
const DEFAULT_STIFFNESS: f64 = 100.0;

/// The natural frequency (rad/s) and the damping ratio of a wheel's default spring.
const SUSPENSION: (f64, f64) = (12.0, 0.7);

/// Each kind, as it is before its keys are read.
fn kinds() -> [JointKind; 8] {
    let (freedom, length) = (Freedom::default(), 0.0);
    [
        JointKind::Hinge(freedom),
        JointKind::Slider { direction: DVec2::X, freedom },
        JointKind::Wheel { direction: DVec2::Y, freedom },
        JointKind::Gear { ratio: 1.0 },
        JointKind::Weld,
        JointKind::Rod { length },
        JointKind::Rope { length },
        JointKind::Spring { length, stiffness: DEFAULT_STIFFNESS, damping: 0.0 },
    ]
}

/// The keys that are for any kind. A gear bears no force, so it has all but `breaks`.
fn shared_keys(kind: Option<JointKind>) -> &'static [&'static str] {
    &KEYS[..if let Some(JointKind::Gear { .. }) = kind { 6 } else { 7 }]
}

#[rustfmt::skip]
fn own_keys(kind: JointKind) -> &'static [&'static str] {
    match kind {
        JointKind::Hinge(_) => &[
            "x", "y", "min", "max", "speed", "torque", "stiffness", "damping", "target",
        ],
        JointKind::Slider { .. } => &[
            "x", "y", "angle", "min", "max", "speed", "force", "stiffness", "damping", "target",
        ],
        JointKind::Wheel { .. } => &[
            "x", "y", "angle", "min", "max", "speed", "torque", "stiffness", "damping", "target",
        ],
        JointKind::Gear { .. } => &["ratio"],
        JointKind::Weld => &["x", "y"],
        JointKind::Rod { .. } | JointKind::Rope { .. } => &[
            "ax", "ay", "bx", "by", "length", "speed", "force", "min", "max",
        ],
        JointKind::Spring { .. } => &["ax", "ay", "bx", "by", "length", "stiffness", "damping"],
    }
}

/// What `add_joint` takes for the kind of this name.
pub fn keys_of_kind(name: &str) -> Vec<&'static str> {
    let kind = kinds().into_iter().find(|kind| kind.name() == name);
    [shared_keys(kind), kind.map_or(&[], own_keys)].concat()
}

pub fn add(api: &Api, table: Value) -> mlua::Result<Handle> {
    api.runtime.caller.must_write("world.add_joint")?;
    check_room(api.state.borrow().world.joints().len(), limits::JOINTS, "joints")?;
    meter::spend(MAKING_COST);
    let spec = Spec::new("add_joint", &table, &KEYS)?;
    let kind = spec.required_choice("kind", &kinds().map(|kind| (kind.name(), kind)))?;
    let a = body::present(api, spec.get("a"), spec.name_of("a"))?;
    let b = spec.read("b", |value, what| body::present(api, value, what))?;
    if b.as_ref().is_some_and(|b| b.id == a.id) {
        return spec.refuse("a and b are the same body; leave b out to hold a to the world");
    }
    if b.is_none() && matches!(kind, JointKind::Gear { .. }) {
        return spec.refuse("a gear needs two bodies, a and b");
    }

    let frames = [a.frame(), b.as_ref().map_or(Frame::WORLD, Body::frame)];
    let mut joint = Joint::new(kind, &a, b.as_ref(), first_ends(&spec, kind, &a, b.as_ref())?);
    let apart = joint.position(frames);
    match &mut joint.kind {
        JointKind::Rod { length } | JointKind::Rope { length } => *length = apart,
        JointKind::Spring { length, .. } => *length = apart,
        JointKind::Slider { direction, .. } => *direction = heading(-frames[1].angle),
        JointKind::Wheel { direction, freedom } => {
            *direction = heading(-frames[1].angle).perp();
            // It is taken to be one of two that bear the load.
            let mass = b.as_ref().filter(|b| !b.immovable()).map_or(a.mass, |b| 0.5 * b.mass);
            if spec.given("stiffness").is_none() && mass.is_finite() {
                let (rate, share) = SUSPENSION;
                (freedom.stiffness, freedom.damping) =
                    (mass * rate * rate, 2.0 * share * mass * rate);
            }
        }
        JointKind::Hinge(_) | JointKind::Gear { .. } | JointKind::Weld => {}
    }
    let label = change(&spec, &mut joint, frames)?;
    if let JointKind::Hinge(motor)
    | JointKind::Slider { freedom: motor, .. }
    | JointKind::Wheel { freedom: motor, .. } = &mut joint.kind
        && motor.speed != 0.0
        && spec.given("torque").or(spec.given("force")).is_none()
    {
        motor.effort = f64::INFINITY;
    }
    let mut state = api.state.borrow_mut();
    let id = state.world.add_joint(joint);
    state.label_joint(id, label);
    Ok(Handle::Joint(id))
}

/// Where the ends of a new joint are, in the world.
fn first_ends(
    spec: &Spec,
    kind: JointKind,
    a: &Body,
    b: Option<&Body>,
) -> mlua::Result<[DVec2; 2]> {
    let (of_a, of_b) = (a.position.truncate(), b.map(|b| b.position.truncate()));
    Ok(match kind {
        JointKind::Hinge(_) | JointKind::Slider { .. } | JointKind::Wheel { .. } => [of_a; 2],
        JointKind::Weld => [of_a.midpoint(of_b.unwrap_or(of_a)); 2],
        _ => {
            let end = point(spec, ["ax", "ay"], of_a)?.unwrap_or(of_a);
            let other = of_b.unwrap_or(end);
            [end, point(spec, ["bx", "by"], other)?.unwrap_or(other)]
        }
    })
}

/// The point that `keys` give, if either is there. A part that is left out is as in `old`.
fn point(spec: &Spec, keys: [&str; 2], old: DVec2) -> mlua::Result<Option<DVec2>> {
    let [x, y] = spec.numbers(keys, Range::COORDINATE)?;
    Ok(x.or(y).map(|_| DVec2::new(x.unwrap_or(old.x), y.unwrap_or(old.y))))
}

/// `joint:set`, on a copy of the joint.
pub fn set(changes: &Value, joint: &mut Joint, frames: [Frame; 2]) -> mlua::Result<JointLabel> {
    let spec = Spec::new("joint:set", changes, &KEYS)?;
    match FIXED.iter().find(|key| spec.given(key).is_some()) {
        Some(key) => spec.refuse(format_args!("{key} cannot change; remove it, and add another")),
        None => change(&spec, joint, frames),
    }
}

/// Gives `joint` all that `spec` says, and returns the part that is not for the physics.
fn change(spec: &Spec, joint: &mut Joint, frames: [Frame; 2]) -> mlua::Result<JointLabel> {
    let (kind, own) = (joint.kind.name(), own_keys(joint.kind));
    let is_foreign =
        |key: &&&str| !shared_keys(Some(joint.kind)).contains(key) && !own.contains(key);
    if let Some(key) = KEYS.iter().filter(is_foreign).find(|key| spec.given(key).is_some()) {
        return spec.refuse(format_args!("a {kind} has no '{key}'; it takes {}", own.join(", ")));
    }
    let update = |number: &mut f64, key: &str, range| {
        spec.number(key, range).map(|given| *number = given.unwrap_or(*number))
    };
    let ends = joint.ends(frames);
    let pivot = point(spec, ["x", "y"], ends[0])?;
    for (side, keys) in [["ax", "ay"], ["bx", "by"]].into_iter().enumerate() {
        if let Some(end) = point(spec, keys, ends[side])?.or(pivot) {
            joint.anchors[side] = frames[side].to_local(end);
        }
    }
    if let JointKind::Slider { direction, .. } | JointKind::Wheel { direction, .. } =
        &mut joint.kind
        && let Some(angle) = spec.number("angle", Range::COORDINATE)?
    {
        *direction = heading(angle - frames[1].angle);
    }
    let in_order = |min: f64, max: f64| match min > max {
        true => spec.refuse(format_args!("min ({min}) is above max ({max})")),
        false => Ok(()),
    };
    match &mut joint.kind {
        JointKind::Hinge(freedom)
        | JointKind::Slider { freedom, .. }
        | JointKind::Wheel { freedom, .. } => {
            update(&mut freedom.min, "min", Range::LOWER_STOP)?;
            update(&mut freedom.max, "max", Range::UPPER_STOP)?;
            update(&mut freedom.speed, "speed", Range::COORDINATE)?;
            update(&mut freedom.effort, "torque", Range::LIMIT)?;
            update(&mut freedom.effort, "force", Range::LIMIT)?;
            update(&mut freedom.stiffness, "stiffness", Range::STIFFNESS)?;
            update(&mut freedom.damping, "damping", Range::STIFFNESS)?;
            update(&mut freedom.target, "target", Range::COORDINATE)?;
            in_order(freedom.min, freedom.max)?;
        }
        JointKind::Gear { ratio } => {
            if let Some(given) = spec.number("ratio", Range::OFFSET)? {
                // Keeps the constraint satisfied at the present angles, so that nothing jumps.
                joint.rest_angle += (given - *ratio) * frames[1].angle;
                *ratio = given;
            }
        }
        JointKind::Weld => {}
        JointKind::Rod { length } | JointKind::Rope { length } => {
            let winch = &mut joint.winch;
            update(length, "length", Range::DISTANCE)?;
            update(&mut winch.speed, "speed", Range::COORDINATE)?;
            update(&mut winch.force, "force", Range::LIMIT)?;
            update(&mut winch.min, "min", Range::DISTANCE)?;
            update(&mut winch.max, "max", Range::LIMIT)?;
            in_order(winch.min, winch.max)?;
        }
        JointKind::Spring { length, stiffness, damping } => {
            update(length, "length", Range::DISTANCE)?;
            update(stiffness, "stiffness", Range::STIFFNESS)?;
            update(damping, "damping", Range::STIFFNESS)?;
        }
    }
    update(&mut joint.breaks, "breaks", Range::LIMIT)?;
    joint.collide = spec.switch("collide")?.unwrap_or(joint.collide);
    Ok(JointLabel { name: spec.text("name")?.map(Into::into), color: spec.color("color")? })
}
