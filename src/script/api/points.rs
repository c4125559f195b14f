//! Lists of corners, `{ x1, y1, x2, y2, ... }`, and the outlines that they make.

use crate::limits;
use crate::physics::{Compound, Frame, Hull, Polygon, PolygonError, Shape, crossing};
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
    meter::spend(table.raw_len() / 2);
    let part =
        |place: usize| number(&table.raw_get(place)?, format_args!("{what}[{place}]"), range);
    let corner = |place| Ok(DVec2::new(part(place)?, part(place + 1)?));
    (1..table.raw_len()).step_by(2).map(corner).collect()
}

pub fn table(lua: &Lua, corners: &[DVec2]) -> mlua::Result<Value> {
    meter::spend(corners.len() * CORNER_COST);
    lua.create_sequence_from(corners.iter().flat_map(DVec2::to_array)).map(Value::Table)
}

/// The hull of `points` or of `shapes` that `spec` asks for, if it does. What it leaves out is as in
/// the `present` hull.
pub fn hull(spec: &Spec, present: &Hull) -> mlua::Result<Option<Hull>> {
    let gives = |keys: &[&str]| keys.iter().any(|key| spec.given(key).is_some());
    let height = spec.number("height", Range::SIZE)?;
    let hull = match (spec.given("shapes"), present) {
        (Some(_), _) if gives(&["points", "radius", "length", "width"]) => {
            return spec
                .refuse("shapes make the hull; put each radius, size or outline in its own shape");
        }
        (Some(list), _) => compound(spec, shapes(spec, list, height.unwrap_or(present.height()))?)?,
        (None, Hull::Compound(old)) if !gives(&["points", "radius", "length", "width"]) => {
            let Some(height) = height else { return Ok(None) };
            compound(
                spec,
                old.shapes().iter().map(|old| Shape { height, ..old.clone() }).collect(),
            )?
        }
        (None, _) => {
            let Some(shape) = outline(spec, present)? else { return Ok(None) };
            charge_for(&shape);
            Hull::of_shape(shape).or_else(|why| spec.refuse(why))?
        }
    };
    if !hull.size().into_iter().chain([2.0 * hull.half_width()]).all(|s| Range::SIZE.holds(s)) {
        return spec.refuse(format_args!("each size of the outline must be {}", Range::SIZE));
    }
    Ok(Some(hull))
}

/// The outline of `points`, or the present one rounded afresh.
fn outline(spec: &Spec, present: &Hull) -> mlua::Result<Option<Shape>> {
    let gives = |keys: [&str; 2]| keys.iter().any(|key| spec.given(key).is_some());
    let points = match spec.given("points") {
        Some(Value::Boolean(false)) => return Ok(None),
        Some(_) if gives(["length", "width"]) => {
            return spec.refuse("points make the outline, so it cannot have a length or a width");
        }
        Some(points) => Some(read(points, spec.name_of("points"), Range::OFFSET)?),
        None if gives(["radius", "height"]) && !gives(["length", "width"]) => None,
        None => return Ok(None),
    };
    let (old_points, old_rounding) = present.shape().map(|old| (old.points, old.rounding)).unzip();
    let Some(points) = points.or(old_points) else { return Ok(None) };
    let rounding = spec.number("radius", Range::ROUNDING)?.or(old_rounding).unwrap_or(0.0);
    let height = spec.number("height", Range::SIZE)?.unwrap_or(present.height());
    Ok(Some(Shape { points, rounding, height }))
}

/// Cutting an outline into convex parts takes time by the square of its corners.
fn charge_for(shape: &Shape) {
    let corners = shape.points.len();
    let cut =
        if corners > Polygon::MOST_CORNERS { corners.min(Compound::MOST_CORNERS[0]) } else { 0 };
    meter::spend(corners * CORNER_COST + cut * cut);
}

fn compound(spec: &Spec, shapes: Vec<Shape>) -> mlua::Result<Hull> {
    shapes.iter().for_each(charge_for);
    match Compound::new(shapes) {
        Ok(compound) => Ok(Hull::Compound(compound.into())),
        Err((_, why @ PolygonError::Shapes)) => spec.refuse(why),
        Err((index, why)) => spec.refuse(format_args!("shapes[{}]: {why}", index + 1)),
    }
}

/// `height` is that of each shape that gives none.
fn shapes(spec: &Spec, list: &Value, height: f64) -> mlua::Result<Vec<Shape>> {
    let what = spec.name_of("shapes");
    let Some(table) = list.as_table().filter(|table| table.raw_len() > 0) else {
        return mismatch(what, "a list of shapes, such as { { radius = 1, x = 2 } }", list);
    };
    if table.raw_len() > Compound::MOST_SHAPES {
        return spec.refuse(PolygonError::Shapes);
    }
    let nth = |place| shape(&format!("{what}[{place}]"), &table.raw_get(place)?, height);
    (1..=table.raw_len()).map(nth).collect()
}

fn shape(what: &str, table: &Value, height: f64) -> mlua::Result<Shape> {
    let keys = ["radius", "length", "width", "height", "points", "x", "y", "angle"];
    let spec = Spec::new(what, table, &keys)?;
    let given = spec.read("points", |value, what| read(value, what, Range::OFFSET))?;
    let (radius, sides) = (spec.given("radius"), spec.numbers(["length", "width"], Range::SIZE)?);
    let (points, rounding) = match (given, sides) {
        (Some(points), [None, None]) if points.len() < 2 => {
            return spec.refuse(PolygonError::Count(points.len()));
        }
        (Some(points), [None, None]) => (points, spec.number("radius", Range::ROUNDING)?),
        (None, [None, None]) => {
            (vec![DVec2::ZERO], Some(spec.number("radius", Range::SIZE)?.unwrap_or(0.5)))
        }
        (None, _) if radius.is_none() => {
            let half = 0.5 * DVec2::from(sides.map(|side| side.unwrap_or(1.0)));
            (vec![half, half.with_x(-half.x), -half, half.with_y(-half.y)], None)
        }
        _ => return spec.refuse("a box has a length and a width, and no radius or points"),
    };
    let [x, y, angle] =
        spec.numbers(["x", "y", "angle"], Range::OFFSET)?.map(Option::unwrap_or_default);
    let frame = Frame::new(DVec2::new(x, y), angle);
    Ok(Shape {
        points: points.into_iter().map(|point| frame.to_world(point)).collect(),
        rounding: rounding.unwrap_or(0.0),
        height: spec.number("height", Range::SIZE)?.unwrap_or(height),
    })
}

/// A compound's shapes about its centre of mass, as `shapes` would take them.
pub fn shapes_table(lua: &Lua, compound: &Compound) -> mlua::Result<Value> {
    let list = lua.create_table()?;
    for shape in compound.shapes() {
        let entry =
            lua.create_table_from([("radius", shape.rounding), ("height", shape.height)])?;
        match about(&shape.points, compound.centre())[..] {
            [DVec2 { x, y }] => {
                [("x", x), ("y", y)].into_iter().try_for_each(|(k, v)| entry.set(k, v))?
            }
            ref points => entry.set("points", table(lua, points)?)?,
        }
        list.push(entry)?;
    }
    Ok(Value::Table(list))
}

pub fn about(points: &[DVec2], centre: DVec2) -> Vec<DVec2> {
    points.iter().map(|&point| point - centre).collect()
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
    if let Some([i, j]) = crossing(&kept.iter().map(|&i| given[i]).collect::<Vec<_>>()) {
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
