//! The `draw` table: checks what a script asks for, and adds it to the frame's draw list.

use super::context::{Api, api_table, define};
use super::drawing::Drawing;
use super::{body, camera, points, sprite};
use crate::draw::Color;
use crate::draw::{Align, Layer, Shape, TextStyle};
use crate::geometry::Bounds;
use crate::script::runtime::hidden_metatable;
use crate::script::values::{self, NoMore, Range, Spec, mismatch, number, refuse};
use crate::script::vm::Handle;
use glam::DVec2;
use mlua::{IntoLuaMulti, MultiValue, Table, Value};

const COLOR: Color = Color::rgb(0xeef2f8);
// In logical pixels.
const WIDTH: f64 = 1.5;
const TEXT_SIZE: f64 = 14.0;

type Reader = fn(&mut Arguments) -> mlua::Result<(Shape, Color)>;

const SHAPES: [(&str, Reader); 8] = [
    ("circle", |args| {
        let (centre, radius) = (args.point("x", "y")?, args.size("radius")?);
        Ok((Shape::Circle { centre, radius }, args.color()?))
    }),
    ("ring", |args| {
        let (centre, radius, color) = (args.point("x", "y")?, args.size("radius")?, args.color()?);
        Ok((Shape::Ring { centre, radius, width: args.width()? }, color))
    }),
    ("line", |args| {
        let (from, to, color) = (args.point("x1", "y1")?, args.point("x2", "y2")?, args.color()?);
        Ok((Shape::Line { from, to, width: args.width()? }, color))
    }),
    ("arrow", |args| {
        let (from, to, color) = (args.point("x1", "y1")?, args.point("x2", "y2")?, args.color()?);
        Ok((Shape::Arrow { from, to, width: args.width()? }, color))
    }),
    ("path", |args| {
        let (points, color) = (args.points()?, args.color()?);
        Ok((Shape::Path { points, width: args.width()? }, color))
    }),
    ("polygon", |args| Ok((Shape::Polygon { points: args.points()? }, args.color()?))),
    ("rect", |args| {
        let (from, size, color) =
            (args.point("x", "y")?, args.point("width", "height")?, args.color()?);
        let corner = args.optional("corner", Range::FINITE)?.unwrap_or(0.0);
        Ok((Shape::Rect { bounds: Bounds::between(from, from + size), corner }, color))
    }),
    ("text", text),
];

pub fn table(api: &Api) -> mlua::Result<Table> {
    let table = api.runtime.vm.lua.create_table()?;
    for (name, read) in SHAPES {
        define_draw(api, &table, name, move |_, drawing, args| {
            let (shape, color) = read(args)?;
            drawing.add(shape, color)
        })?;
    }
    for (name, layer) in
        [("ground", Layer::Ground), ("world", Layer::World), ("screen", Layer::Screen)]
    {
        define_draw(api, &table, name, move |api, drawing, _| {
            let on_a_pad = matches!(api.runtime.caller.owner.get(), Some(Handle::Pad(_)));
            drawing.layer = if on_a_pad && layer == Layer::Ground { Layer::OnPads } else { layer };
            Ok(())
        })?;
    }
    define_draw(api, &table, "background", |_, drawing, args| {
        drawing.list.background = Some(values::color(&args.next(), "draw.background: color")?);
        Ok(())
    })?;
    define_draw(api, &table, "sprite", |_, drawing, args| {
        let name = args.next();
        let (centre, size) = (args.point("x", "y")?, args.size("size")?);
        let angle = args.optional("angle", Range::FINITE)?.unwrap_or(0.0);
        // A sixth argument that is not a table is ignored, for the sake of older scripts.
        let options = Some(args.next()).filter(Value::is_table).unwrap_or_default();
        let sprite = sprite::read(&name, &options, "draw.sprite")?;
        drawing.bytes += drawing.sprites.learn(&sprite);
        drawing.add(Shape::Sprite { sprite, centre, size, angle }, COLOR)
    })?;
    table.raw_set("sprite", sprite::quickly(api, table.raw_get("sprite")?)?)?;
    define_draw(api, &table, "clip", |_, drawing, args| {
        drawing.clip = None;
        if !args.values.iter().all(Value::is_nil) {
            let corner = args.point("x", "y")?;
            let size = DVec2::new(args.size("width")?, args.size("height")?);
            drawing.clip = Some(Bounds::new(corner, size));
        }
        args.end()
    })?;
    define_draw(api, &table, "camera", |api, drawing, args| {
        let fraction = drawing.context.fraction;
        drawing.list.cameras = vec![camera::one(api, "draw.camera", &args.next(), fraction)?];
        Ok(())
    })?;
    define_draw(api, &table, "cameras", |api, drawing, args| {
        drawing.list.cameras = camera::several(api, &args.next(), drawing.context.fraction)?;
        args.end()
    })?;
    define_draw(api, &table, "minimap", |_, drawing, args| {
        drawing.list.hide_minimap = !args.shown()?;
        Ok(())
    })?;
    define_draw(api, &table, "shadows", |_, drawing, args| {
        drawing.list.hide_shadows = !args.shown()?;
        args.end()
    })?;
    define_draw(api, &table, "cursor", |_, drawing, args| {
        drawing.list.hide_cursor = !args.shown()?;
        args.end()
    })?;
    define_draw(api, &table, "has_tools", |_, drawing, _| Ok(drawing.context.has_tools))?;
    define_draw(api, &table, "size", |_, drawing, _| {
        Ok((drawing.context.size.x, drawing.context.size.y))
    })?;
    define_draw(api, &table, "view", |_, drawing, _| {
        let Bounds { min, max } = drawing.context.visible_with(&drawing.list.cameras);
        Ok((min.x, min.y, max.x, max.y))
    })?;
    define_draw(api, &table, "pose", |api, drawing, args| {
        let fraction = drawing.context.fraction;
        let pose = body::with(api, &args.next(), "the argument of draw.pose", |body| {
            body.pose_at(fraction)
        })?;
        Ok((pose.position.x, pose.position.y, pose.position.z, pose.angle))
    })?;
    api_table("draw", table, hidden_metatable(&api.runtime.vm.lua)?)
}

/// Defines a function that works only while a frame is being drawn. It must run no script.
fn define_draw<R: IntoLuaMulti>(
    api: &Api,
    table: &Table,
    function: &'static str,
    work: impl Fn(&Api, &mut Drawing, &mut Arguments) -> mlua::Result<R> + 'static,
) -> mlua::Result<()> {
    define(api, table, function, move |api, values: MultiValue| {
        api.runtime.caller.must_read("draw")?;
        match &mut *api.drawing.borrow_mut() {
            Some(drawing) => work(api, drawing, &mut Arguments { function, values }),
            None => {
                refuse(format!("draw.{function} can be called only from a script's draw(self)"))
            }
        }
    })
}

fn text(args: &mut Arguments) -> mlua::Result<(Shape, Color)> {
    let at = args.point("x", "y")?;
    let text = match args.next() {
        Value::String(text) => text.to_string_lossy(),
        number @ (Value::Integer(_) | Value::Number(_)) => values::describe(&number),
        other => return mismatch("draw.text: text", "a string or a number", &other),
    };
    let (given, plain) = (args.next(), TextStyle::new(TEXT_SIZE as f32));
    if given.is_nil() {
        return Ok((Shape::Text { at, text, style: plain }, COLOR));
    }
    let spec = Spec::new("draw.text's style", &given, &["size", "color", "align", "bold", "mono"])?;
    let align = match spec.text("align")?.as_deref() {
        None | Some("left") => Align::Left,
        Some("center" | "centre") => Align::Center,
        Some("right") => Align::Right,
        Some(_) => {
            return mismatch(
                "draw.text: align",
                r#""left", "center" or "right""#,
                spec.get("align"),
            );
        }
    };
    let style = TextStyle {
        size: spec.number("size", Range::DISTANCE)?.map_or(plain.size, |size| size as f32),
        bold: spec.switch("bold")?.unwrap_or(plain.bold),
        mono: spec.switch("mono")?.unwrap_or(plain.mono),
        align,
    };
    Ok((Shape::Text { at, text, style }, spec.color("color")?.unwrap_or(COLOR)))
}

/// The arguments of one call, read from the left.
struct Arguments {
    function: &'static str,
    values: MultiValue,
}

impl Arguments {
    fn next(&mut self) -> Value {
        self.values.pop_front().unwrap_or_default()
    }

    fn end(&self) -> mlua::Result<()> {
        NoMore::check(&self.values).map(drop)
    }

    fn shown(&mut self) -> mlua::Result<bool> {
        match self.next() {
            Value::Boolean(shown) => Ok(shown),
            other => {
                mismatch(format_args!("draw.{}: shown", self.function), "true or false", &other)
            }
        }
    }

    fn number(&self, value: &Value, name: &str, range: Range) -> mlua::Result<f64> {
        number(value, format_args!("draw.{}: {name}", self.function), range)
    }

    fn optional(&mut self, name: &str, range: Range) -> mlua::Result<Option<f64>> {
        let value = self.next();
        (!value.is_nil()).then(|| self.number(&value, name, range)).transpose()
    }

    /// A size that has shrunk past zero, as in an effect that fades, draws nothing.
    fn size(&mut self, name: &str) -> mlua::Result<f64> {
        let value = self.next();
        Ok(self.number(&value, name, Range::FINITE)?.max(0.0))
    }

    fn width(&mut self) -> mlua::Result<f32> {
        Ok(self.optional("width", Range::COORDINATE)?.unwrap_or(WIDTH).max(0.0) as f32)
    }

    fn point(&mut self, x: &str, y: &str) -> mlua::Result<DVec2> {
        let parts = [self.next(), self.next()];
        Ok(DVec2::new(
            self.number(&parts[0], x, Range::FINITE)?,
            self.number(&parts[1], y, Range::FINITE)?,
        ))
    }

    fn color(&mut self) -> mlua::Result<Color> {
        match self.next() {
            Value::Nil => Ok(COLOR),
            value => values::color(&value, format_args!("draw.{}: color", self.function)),
        }
    }

    fn points(&mut self) -> mlua::Result<Vec<DVec2>> {
        let list = self.next();
        points::read(&list, format_args!("draw.{}: points", self.function), Range::FINITE)
    }
}
