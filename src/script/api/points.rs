//! Lists of corners, `{ x1, y1, x2, y2, ... }`, and the outlines that they make.

use crate::limits;
use crate::physics::{Hull, Polygon};
use crate::script::values::{Range, Spec, mismatch, number, refuse};
use crate::script::vm::meter;
use glam::DVec2;
use mlua::{Lua, Value};
use std::fmt::Display;
use std::sync::Arc;

/// What reading or writing one corner costs, in steps.
pub const CORNER_COST: usize = 8;
/// How many pairs of sides can be checked for a crossing in the time of one step.
const PAIRS_A_STEP: usize = 4;

pub fn read(value: &Value, what: impl Display, range: Range) -> mlua::Result<Vec<DVec2>> {
    let Some(table) = value.as_table().filter(|table| table.raw_len() % 2 == 0) else {
        return mismatch(what, "pairs of numbers, { x1, y1, x2, y2, ... }", value);
    };
    let part =
        |place: usize| number(&table.raw_get(place)?, format_args!("{what}[{place}]"), range);
    let corner = |place| Ok(DVec2::new(part(place)?, part(place + 1)?));
    (1..table.raw_len()).step_by(2).map(corner).collect()
}

pub fn table(lua: &Lua, corners: &[DVec2]) -> mlua::Result<Value> {
    meter::spend(corners.len() * CORNER_COST);
    lua.create_sequence_from(corners.iter().flat_map(DVec2::to_array)).map(Value::Table)
}

/// The polygon that `spec` asks for, if it does. What it leaves out is as in the `present` hull.
pub fn hull(spec: &Spec, present: &Hull) -> mlua::Result<Option<Arc<Polygon>>> {
    let gives = |keys: [&str; 2]| keys.iter().any(|key| spec.given(key).is_some());
    let old = if let Hull::Polygon(polygon) = present { Some(polygon) } else { None };
    let points = match (spec.given("points"), old) {
        (Some(Value::Boolean(false)), _) => return Ok(None),
        (Some(_), _) if gives(["length", "width"]) => {
            return spec.refuse("points make the outline, so it cannot have a length or a width");
        }
        (Some(points), _) => read(points, spec.name_of("points"), Range::OFFSET)?,
        (None, Some(old)) if gives(["radius", "height"]) && !gives(["length", "width"]) => {
            old.points().to_vec()
        }
        (None, _) => return Ok(None),
    };
    meter::spend(points.len() * CORNER_COST);
    let rounding = spec.number("radius", Range::ROUNDING)?.or(old.map(|old| old.rounding()));
    let height = spec.number("height", Range::SIZE)?.unwrap_or(present.height());
    let polygon = Polygon::new(&points, rounding.unwrap_or(0.0), height);
    let polygon = Arc::new(polygon.or_else(|why| spec.refuse(why))?);
    let hull = Hull::Polygon(polygon.clone());
    if !hull.size().into_iter().chain([2.0 * hull.half_width()]).all(|s| Range::SIZE.holds(s)) {
        return spec.refuse(format_args!("each size of the outline must be {}", Range::SIZE));
    }
    Ok(Some(polygon))
}

/// A pad's outline: of any shape, so long as it does not cross itself.
pub fn simple_outline(value: &Value, what: impl Display) -> mlua::Result<Arc<[DVec2]>> {
    let given = read(value, &what, Range::OFFSET)?;
    let repeats = |i: usize| given[i] == given[(i + 1) % given.len()];
    let kept: Vec<usize> = (0..given.len()).filter(|&i| !repeats(i)).collect();
    let count = kept.len();
    meter::spend(given.len() * CORNER_COST);
    if !(3..=limits::PAD_CORNERS).contains(&count) {
        let most = limits::PAD_CORNERS;
        return refuse(format!("{what} must have from 3 to {most} different corners, not {count}"));
    }
    meter::spend(count * count / PAIRS_A_STEP);
    let side = |i: usize| [i, i + 1].map(|i| given[kept[i % count]]);
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let mut pairs = (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let cross = |&(i, j): &_| straddles(side(i), side(j)) && straddles(side(j), side(i));
    if let Some((i, j)) = pairs.find(cross) {
        let [i, j] = [i, j].map(|side| kept[side] + 1);
        return refuse(format!(
            "{what}: the sides from corners {i} and {j} cross; give the corners in order round it"
        ));
    }
    let origin = side(0)[0];
    let area: f64 = (0..count).map(side).map(|[a, b]| (a - origin).perp_dot(b - origin)).sum();
    if area == 0.0 {
        return refuse(format!("{what}: the corners enclose nothing"));
    }
    Ok(kept.into_iter().map(|i| given[i]).collect())
}
