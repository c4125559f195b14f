//! Checking what hooks return. An error completes the words "the hook returned".

use crate::physics::{Answer, Hit, Law, Wanted};
use crate::script::values::{Range, number_text};
use crate::script::vm::{Results, Scalar};
use glam::DVec3;

/// One result that must be a number in `range`, or nil.
#[inline]
fn optional_number(result: Scalar, name: &str, range: Range) -> Result<Option<f64>, String> {
    #[cold]
    fn complaint(result: Scalar, name: &str, range: Range) -> String {
        let given = match result {
            Scalar::Number(number) => number_text(number),
            Scalar::Boolean(on) => on.to_string(),
            Scalar::Other(what) => what.to_owned(),
            Scalar::Nil => "nil".to_owned(),
        };
        format!("{given} as {name}, which must be {range}")
    }
    match result {
        Scalar::Number(number) if range.holds(number) => Ok(Some(number)),
        Scalar::Nil => Ok(None),
        other => Err(complaint(other, name, range)),
    }
}

#[inline]
pub fn acceleration([x, y, z, _]: Results) -> Result<DVec3, String> {
    let part =
        |result, name| optional_number(result, name, Range::FORCE).map(Option::unwrap_or_default);
    Ok(DVec3::new(part(x, "ax")?, part(y, "ay")?, part(z, "az")?))
}

pub fn wanted([vx, vy, vz, spin]: Results) -> Result<Wanted, String> {
    let part = |result, name| optional_number(result, name, Range::COORDINATE);
    Ok(Wanted {
        vx: part(vx, "vx")?,
        vy: part(vy, "vy")?,
        vz: part(vz, "vz")?,
        spin: part(spin, "spin")?,
    })
}

/// What an `impulse` returned. Less than a dead stop counts as one.
#[inline]
pub fn law([impulse, friction, ..]: Results, hit: &Hit) -> Result<Answer, String> {
    if impulse == Scalar::Boolean(false) {
        return Ok(None);
    }
    let Some(impulse) = optional_number(impulse, "the impulse", Range::FINITE)? else {
        return Err("nothing; it must give the impulse, or false to pass through".to_owned());
    };
    let friction = optional_number(friction, "the friction", Range::FRICTION)?;
    Ok(Some(Law {
        impulse: impulse.max(hit.mass * hit.speed),
        friction: friction.unwrap_or_default(),
    }))
}
