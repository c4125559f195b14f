//! A sprite's options, and `draw.sprite`, which a frame may call very many times.

use super::context::Api;
use crate::draw::{Color, Crop, Shape, Sprite};
use crate::script::runtime::CALL_COST;
use crate::script::runtime::Rights;
use crate::script::values::{self, Range, Spec, mismatch};
use crate::script::vm::{Item, Kind, meter};
use glam::DVec2;
use mlua::{Function, Value};
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::sync::Arc;

pub const KEYS: [&str; 7] = ["rect", "cell", "frame", "flip_x", "flip_y", "color", "smooth"];
/// A call whose cache key would be longer than this, in bytes, is not cached.
const LONGEST_SPELLING: usize = 1024;

/// The sprite that a body or a pad is given: a name, or a table of options with the name first.
pub fn worn(value: &Value, what: impl Display) -> mlua::Result<Arc<Sprite>> {
    let Value::Table(given) = value else { return read(value, &Value::Nil, &what.to_string()) };
    let options = given.weak_lua().upgrade().create_table()?;
    given.for_each(|key: Value, value: Value| options.raw_set(key, value))?;
    options.raw_set(1, Value::Nil)?;
    read(&given.raw_get(1)?, &Value::Table(options), &what.to_string())
}

pub fn read(name: &Value, options: &Value, what: &str) -> mlua::Result<Arc<Sprite>> {
    let plain = Sprite::plain(values::name(name, format_args!("{what}: name"))?.into());
    if options.is_nil() {
        return Ok(Arc::new(plain));
    }
    let spec = Spec::new(what, options, &KEYS)?;
    let rect = spec.read("rect", |value, what| pixels(value, what, "{ x, y, width, height }"))?;
    let cell = spec.read("cell", |value, what| pixels(value, what, "{ width, height }"))?;
    let frame = spec.read("frame", |value, what| {
        let frame = whole(value).filter(|&frame| frame >= 1);
        frame.map_or_else(|| mismatch(what, "a whole number, from 1", value), Ok)
    })?;
    let crop = match (rect, cell, frame) {
        (None, None, None) => Crop::Whole,
        (Some(rect), None, None) => Crop::Rect(rect),
        (None, Some(size), frame) => Crop::Cell { size, frame: frame.unwrap_or(1) },
        (Some(_), ..) => return spec.refuse("give a rect, or else a cell and a frame; not both"),
        (None, None, Some(_)) => return spec.refuse("frame needs cell = { width, height }"),
    };
    Ok(Arc::new(Sprite {
        crop,
        flip_x: spec.switch("flip_x")?.unwrap_or(false),
        flip_y: spec.switch("flip_y")?.unwrap_or(false),
        color: spec.color("color")?,
        smooth: spec.switch("smooth")?,
        ..plain
    }))
}

fn whole(value: &Value) -> Option<u32> {
    let number = values::number(value, "", Range::DISTANCE).ok()?;
    (number.fract() == 0.0).then_some(number as u32)
}

/// A list of whole numbers, of which the last two are a size.
fn pixels<const N: usize>(
    value: &Value,
    what: impl Display,
    shape: &str,
) -> mlua::Result<[u32; N]> {
    let list = value.as_table().filter(|list| list.raw_len() == N);
    let read =
        |place: usize| whole(&list?.raw_get(place).ok()?).filter(|&n| n > 0 || place + 2 <= N);
    let numbers = (1..=N).map(read).collect::<Option<Vec<u32>>>();
    let wanted = format_args!("{shape} in whole pixels, with a size of at least 1");
    numbers.and_then(|all| all.try_into().ok()).map_or_else(|| mismatch(what, wanted, value), Ok)
}

/// This frame's sprites, cached by *spelling*: the name and the options, serialised. Most calls
/// repeat an earlier one's, and need not check them again.
#[derive(Default)]
pub struct KnownSprites {
    by_spelling: FxHashMap<Vec<u8>, Arc<Sprite>>,
    /// The spelling of the present call, or empty if that cannot be cached.
    spelling: Vec<u8>,
}

impl KnownSprites {
    /// Caches `sprite` for the call that [`quickly`] has just passed on. Gives the bytes it takes.
    pub fn learn(&mut self, sprite: &Arc<Sprite>) -> usize {
        let spelling = std::mem::take(&mut self.spelling);
        let bytes = spelling.len() + size_of::<Sprite>() + sprite.name.len();
        if !spelling.is_empty() {
            self.by_spelling.insert(spelling, sprite.clone());
        }
        bytes
    }

    #[inline]
    fn find(&mut self, name: Item, options: Item) -> Option<Arc<Sprite>> {
        self.spelling.clear();
        if spell(name, 0, &mut self.spelling) && spell(options, 2, &mut self.spelling) {
            return self.by_spelling.get(&self.spelling).cloned();
        }
        self.spelling.clear();
        None
    }
}

/// Serialises `item` unambiguously. False if it is too long, has tables more than `depth` deep, or
/// holds anything but plain data.
fn spell(item: Item, depth: usize, bytes: &mut Vec<u8>) -> bool {
    match item {
        Item::Nil => bytes.push(b'-'),
        Item::Boolean(on) => bytes.push(if on { b't' } else { b'f' }),
        Item::Number(number) => {
            bytes.push(b'n');
            bytes.extend_from_slice(&number.to_ne_bytes());
        }
        Item::String(text) if let Ok(length) = u8::try_from(text.bytes().len()) => {
            bytes.extend_from_slice(&[b's', length]);
            bytes.extend_from_slice(text.bytes());
        }
        Item::Object(table) if depth > 0 && table.kind() == Kind::Table => {
            bytes.push(b'{');
            for part in table.entries().flat_map(<[Item; 2]>::from) {
                if !spell(part, depth - 1, bytes) {
                    return false;
                }
            }
            bytes.push(b'}');
        }
        _ => return false,
    }
    bytes.len() <= LONGEST_SPELLING
}

/// `draw.sprite`: a fast path for a valid call whose sprite is cached. Others go to `checked`.
pub fn quickly(api: &Api, checked: Function) -> mlua::Result<Function> {
    let me = api.me.clone();
    let quick = move |[name, x, y, size, angle, options]: [Item; 6]| {
        let api = me.upgrade()?;
        let mut drawing = api.drawing.try_borrow_mut().ok()?;
        let drawing = drawing.as_mut()?;
        let sprite = drawing.sprites.find(name, options)?;
        let number = |item| match item {
            Item::Number(number) if number.is_finite() => Some(number),
            _ => None,
        };
        let angle = if angle == Item::Nil { 0.0 } else { number(angle)? };
        let (centre, size) = (DVec2::new(number(x)?, number(y)?), number(size)?.max(0.0));
        if api.runtime.caller.rights.get() != Rights::Draw {
            return None;
        }
        meter::spend(CALL_COST);
        drawing.add(Shape::Sprite { sprite, centre, size, angle }, Color::rgb(0xffffff)).ok()
    };
    api.runtime.vm.shortcut(quick, checked)
}
