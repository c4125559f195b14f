//! What `draw.camera` and `draw.cameras` take.

use super::body;
use super::context::Api;
use crate::draw::{CameraRequest, CameraSpec};
use crate::geometry::Bounds;
use crate::limits;
use crate::script::values::{self, Range, Spec, mismatch};
use glam::DVec2;
use mlua::Value;
use std::fmt::Display;

const KEYS: [&str; 11] =
    ["follow", "x", "y", "span", "x1", "y1", "x2", "y2", "angle", "viewport", "locked"];
/// The default span, in metres.
const SPAN: f64 = 40.0;
/// How far a viewport may pass the window's edge, to allow for rounding.
const ROUNDING: f64 = 1e-9;

pub fn one(api: &Api, what: &str, given: &Value, fraction: f64) -> mlua::Result<CameraSpec> {
    let spec = Spec::new(what, given, &KEYS)?;
    Ok(CameraSpec {
        request: request(api, &spec, fraction)?,
        angle: spec.number("angle", Range::FINITE)?.unwrap_or(0.0),
        viewport: spec.read("viewport", |value, what| viewport(value, what))?,
        locked: spec.switch("locked")?.unwrap_or(false),
    })
}

/// Those that give no viewport are laid out in a grid, which is one row for up to three.
pub fn several(api: &Api, given: &Value, fraction: f64) -> mlua::Result<Vec<CameraSpec>> {
    let list = given.as_table().filter(|list| (1..=limits::CAMERAS).contains(&list.raw_len()));
    let Some(list) = list else {
        let wanted = format_args!("a list of 1 to {} cameras", limits::CAMERAS);
        return mismatch("the argument of draw.cameras", wanted, given);
    };
    let count = list.raw_len();
    let rows = count.isqrt();
    let columns = count.div_ceil(rows);
    let size = 1.0 / DVec2::new(columns as f64, rows as f64);
    let read = |place: usize| {
        let camera = one(api, "draw.cameras", &list.raw_get(place + 1)?, fraction)?;
        let corner = DVec2::new((place % columns) as f64, (place / columns) as f64) * size;
        Ok(CameraSpec { viewport: camera.viewport.or(Some(Bounds::new(corner, size))), ..camera })
    };
    (0..count).map(read).collect()
}

fn request(api: &Api, spec: &Spec, fraction: f64) -> mlua::Result<CameraRequest> {
    const CORNERS: [&str; 4] = ["x1", "y1", "x2", "y2"];
    if CORNERS.iter().any(|key| spec.given(key).is_some()) {
        let [x1, y1, x2, y2] = CORNERS.map(|key| spec.required(key, Range::COORDINATE));
        return Ok(CameraRequest::Fit(Bounds::between(DVec2::new(x1?, y1?), DVec2::new(x2?, y2?))));
    }
    let centre =
        DVec2::from(spec.numbers(["x", "y"], Range::COORDINATE)?.map(|part| part.unwrap_or(0.0)));
    let span = spec.number("span", Range::POSITIVE)?.unwrap_or(SPAN);
    let Some(followed) = spec.given("follow") else {
        return Ok(CameraRequest::At { centre, span });
    };
    body::with(api, followed, &spec.name_of("follow"), |body| CameraRequest::Follow {
        centre: centre + body.pose_at(fraction).position.truncate(),
        velocity: body.velocity.truncate(),
        span,
    })
}

/// The four numbers may be in a list, or under their names.
fn viewport(value: &Value, what: impl Display) -> mlua::Result<Bounds> {
    let read = |place: usize, key: &str| {
        let table = value.as_table()?;
        let given =
            table.raw_get::<Option<Value>>(place).ok()?.or_else(|| table.raw_get(key).ok())?;
        values::number(&given, "", Range::DISTANCE).ok()
    };
    let bounds = || {
        let corner = DVec2::new(read(1, "x")?, read(2, "y")?);
        Some(Bounds::new(corner, DVec2::new(read(3, "width")?, read(4, "height")?)))
    };
    let fits =
        |it: &Bounds| it.size().min_element() > 0.0 && it.max.max_element() <= 1.0 + ROUNDING;
    let wanted = "{ x, y, width, height } inside the window, as shares of it from 0 to 1";
    bounds().filter(fits).map_or_else(|| mismatch(what, wanted, value), Ok)
}
