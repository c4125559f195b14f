//! Checking what hooks return. An error completes the words "the hook returned".

use crate::physics::{Answer, Hit, Law, Wanted, World};
use crate::script::values::{Range, number_text};
use crate::script::vm::{Results, Scalar};
use glam::DVec3;

/// One result that must be a number in `range`, or nil.
#[inline(always)]
fn optional_number(result: Scalar, name: &str, range: Range) -> Result<Option<f64>, String> {
    #[cold]
    fn complaint(result: Scalar, name: &str, range: Range) -> String {
        let given = result.as_number().map_or_else(|| result.noun().to_owned(), number_text);
        format!("{given} as {name}, which must be {range}")
    }
    match result.as_number() {
        Some(number) if range.holds(number) => Ok(Some(number)),
        None if result.is_nil() => Ok(None),
        _ => Err(complaint(result, name, range)),
    }
}

#[inline(always)]
pub fn acceleration([x, y, z, _]: Results) -> Result<DVec3, String> {
    Ok(DVec3::new(
        optional_number(x, "ax", Range::FORCE)?.unwrap_or_default(),
        optional_number(y, "ay", Range::FORCE)?.unwrap_or_default(),
        optional_number(z, "az", Range::FORCE)?.unwrap_or_default(),
    ))
}

/// What a field's `at` does to a body.
pub struct Push {
    acceleration: DVec3,
    hold: f64,
}

impl Push {
    #[inline(always)]
    pub fn read(results: Results) -> Result<Self, String> {
        let hold = optional_number(results[3], "hold", Range::LIMIT)?.unwrap_or_default();
        Ok(Self { acceleration: acceleration(results)?, hold })
    }

    /// A zero push leaves the body untouched, since `body_mut` takes it off the physics' fast path.
    #[inline(always)]
    pub fn give(self, world: &mut World, index: usize, dt: f64) {
        if self.acceleration != DVec3::ZERO || self.hold > 0.0 {
            let body = world.body_mut(index);
            body.kick(self.acceleration * dt);
            if self.hold > 0.0 {
                body.hold += self.hold;
            }
        }
    }
}

#[inline(always)]
pub fn wanted([vx, vy, vz, spin]: Results) -> Result<Wanted, String> {
    Ok(Wanted {
        vx: optional_number(vx, "vx", Range::COORDINATE)?,
        vy: optional_number(vy, "vy", Range::COORDINATE)?,
        vz: optional_number(vz, "vz", Range::COORDINATE)?,
        spin: optional_number(spin, "spin", Range::COORDINATE)?,
    })
}

/// The `steer` and `accel` of a `drive`.
pub fn pedals([steer, accel, ..]: Results) -> Result<[f64; 2], String> {
    let part =
        |result, name| optional_number(result, name, Range::FORCE).map(Option::unwrap_or_default);
    Ok([part(steer, "steer")?, part(accel, "accel")?])
}

/// The acceleration and the `turn` of a `move`.
pub fn thrust(results: Results) -> Result<(DVec3, f64), String> {
    let turn = optional_number(results[3], "turn", Range::FORCE)?.unwrap_or_default();
    Ok((acceleration(results)?, turn))
}

/// One side's answer about a hit, and how much it counts.
#[derive(Clone, Copy)]
pub struct Ruling {
    pub answer: Answer,
    priority: f64,
}

impl Ruling {
    /// The higher priority decides alone. Equals are averaged, and pass through if either does.
    #[inline]
    pub fn against(self, other: Self) -> Answer {
        if self.priority != other.priority {
            return if self.priority > other.priority { self.answer } else { other.answer };
        }
        let (a, b) = (self.answer?, other.answer?);
        let (impulse, friction) = (a.impulse.midpoint(b.impulse), a.friction.midpoint(b.friction));
        Some(Law { impulse, friction })
    }
}

/// What an `impulse` returned. An impulse too small to stop the approach is raised until it does.
#[inline(always)]
pub fn law([impulse, friction, priority, _]: Results, hit: &Hit) -> Result<Ruling, String> {
    let priority = optional_number(priority, "the priority", Range::ANY)?.unwrap_or_default();
    if impulse.as_boolean() == Some(false) {
        return Ok(Ruling { answer: None, priority });
    }
    let Some(impulse) = optional_number(impulse, "the impulse", Range::FINITE)? else {
        return Err("nothing; it must give the impulse, or false to pass through".to_owned());
    };
    let friction = optional_number(friction, "the friction", Range::FRICTION)?;
    let (impulse, friction) = (impulse.max(hit.mass * hit.speed), friction.unwrap_or_default());
    Ok(Ruling { answer: Some(Law { impulse, friction }), priority })
}
