//! A tile set: where the picture of each tile is, and how it lies when it is drawn.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::links::Files;
use super::properties::{self, Properties};
use super::xml::Element;
use super::{Object, Tile};
use crate::draw::Color;
use crate::message::Fault;
use crate::source::Content;

/// Where a PNG has its width and height.
const PNG_SIZE: std::ops::Range<usize> = 16..24;

#[derive(Clone)]
pub struct Image {
    pub path: String,
    /// The colour that stands for transparent.
    pub key: Option<Color>,
    /// Tells it from any other image, and from any sprite.
    pub id: Arc<str>,
    pub size: [u32; 2],
}

/// A part of an image, and where it goes on the map.
pub struct Stamp<'a> {
    pub image: &'a Image,
    pub rect: [u32; 4],
    pub centre: DVec2,
    /// A negative width or height mirrors it.
    pub size: DVec2,
    /// The direction of its rows.
    pub along: DVec2,
}

pub struct Tileset {
    /// The number on the map of its tile 0.
    pub first: u32,
    /// Its own file, if it has one.
    pub path: Option<String>,
    sheet: Option<Sheet>,
    /// The tiles that have a `<tile>` element, by id.
    pub tiles: BTreeMap<u32, Details>,
    offset: DVec2,
    /// Where a tile object's position lies within it, from 0 to 1 on each axis.
    pub anchor: DVec2,
    fills_cell: bool,
    keeps_shape: bool,
}

struct Sheet {
    image: Image,
    tile: [u32; 2],
    margin: u32,
    spacing: u32,
    columns: u32,
    rows: u32,
}

pub struct Details {
    pub class: Option<String>,
    pub properties: Properties,
    own_picture: Option<(Image, [u32; 4])>,
    /// Each is a tile, and the millisecond at which it ends.
    frames: Vec<(u32, u64)>,
}

/// The one of `sets` that would hold `tile`, and its number there.
#[inline]
pub fn find(sets: &[Tileset], tile: Tile) -> Option<(&Tileset, u32)> {
    let set = sets[..sets.partition_point(|set| set.first <= tile.number())].last()?;
    Some((set, tile.number() - set.first))
}

impl Image {
    /// The `<image>` of `owner`, if it has one.
    pub fn of(owner: &Element, files: &mut Files) -> Result<Option<Self>, Fault> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        if image.child("data").is_some() {
            return Err(image.fault("a picture inside the file is not supported; use a PNG"));
        }
        let Some(name) = image.get("source").filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        let (file, key) = (files.open(image, name)?, image.color("trans")?);
        let header = match &file.content {
            Content::Bytes(bytes) if bytes.starts_with(b"\x89PNG") => bytes.get(PNG_SIZE),
            Content::Unreadable(why) => return Err(Fault::of_file(file, why.clone())),
            _ => None,
        };
        let header = header.ok_or_else(|| Fault::of_file(file, "this is not a PNG".to_owned()))?;
        let size = [0, 1].map(|side| u32::from_be_bytes(header.as_chunks().0[side]));
        let id = format!("/{}/{key:?}", file.path).into();
        Ok(Some(Self { path: file.path.clone(), key, id, size }))
    }

    /// All of it, from this top left corner.
    pub fn stamp(&self, corner: DVec2) -> Stamp<'_> {
        let (size, [width, height]) = (DVec2::from(self.size.map(f64::from)), self.size);
        let rect = [0, 0, width, height];
        Stamp { image: self, rect, centre: corner + size / 2.0, size, along: DVec2::X }
    }
}

impl Sheet {
    fn new(set: &Element, image: Image) -> Result<Self, Fault> {
        let side = |key| set.required::<std::num::NonZeroU16>(key).map(|side| side.get().into());
        let gap = |key| set.whole::<u16>(key).map(|gap| u32::from(gap.unwrap_or(0)));
        let tile: [u32; 2] = [side("tilewidth")?, side("tileheight")?];
        let (margin, spacing) = (gap("margin")?, gap("spacing")?);
        let [columns, rows] = [0, 1].map(|axis| {
            image.size[axis].saturating_add(spacing).saturating_sub(margin) / (tile[axis] + spacing)
        });
        Ok(Self { image, tile, margin, spacing, columns, rows })
    }
}

impl Details {
    fn read(tile: &Element, files: &mut Files) -> Result<Self, Fault> {
        let mut own_picture = None;
        if let Some(image) = Image::of(tile, files)? {
            let part = |key, default| tile.whole(key).map(|given| given.unwrap_or(default));
            let [width, height] = image.size;
            let rect =
                [part("x", 0)?, part("y", 0)?, part("width", width)?, part("height", height)?];
            own_picture = Some((image, rect));
        }
        let (mut frames, mut end) = (Vec::new(), 0);
        for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
            end += u64::from(frame.required::<u32>("duration")?);
            frames.push((frame.required("tileid")?, end));
        }
        let class = tile.class().map(str::to_owned);
        Ok(Self { class, properties: properties::of(tile)?, own_picture, frames })
    }
}

impl Tileset {
    /// `entry` is a map's, and either holds the tile set or names its file.
    pub fn read(entry: &Element, files: &mut Files) -> Result<Self, Fault> {
        let file = entry.get("source").map(|name| files.open(entry, name)).transpose()?;
        let outside = file.map(|file| Element::root(file, "tileset")).transpose()?;
        let set = outside.as_ref().unwrap_or(entry);
        let mut tiles = BTreeMap::new();
        for tile in set.all("tile") {
            tiles.insert(tile.required("id")?, Details::read(tile, files)?);
        }
        let offset = set.child("tileoffset").map(|offset| offset.pair(["x", "y"], 0.0));
        Ok(Self {
            first: entry.required::<std::num::NonZeroU32>("firstgid")?.get(),
            path: file.map(|file| file.path.clone()),
            sheet: Image::of(set, files)?.map(|image| Sheet::new(set, image)).transpose()?,
            tiles,
            offset: offset.transpose()?.unwrap_or_default(),
            anchor: anchor(set.get("objectalignment").filter(|word| *word != "unspecified")),
            fills_cell: set.get("tilerendersize") == Some("grid"),
            keeps_shape: set.get("fillmode") == Some("preserve-aspect-fit"),
        })
    }

    #[inline]
    pub fn picture(&self, id: u32) -> Option<(&Image, [u32; 4])> {
        let Some(Sheet { image, tile: [width, height], margin, spacing, columns, rows }) =
            &self.sheet
        else {
            return self.tiles.get(&id)?.own_picture.as_ref().map(|(image, rect)| (image, *rect));
        };
        let row = id.checked_div(*columns).filter(|row| row < rows)?;
        let (x, y) = (id % columns * (width + spacing), row * (height + spacing));
        Some((image, [margin + x, margin + y, *width, *height]))
    }

    /// The tile that `id` shows after this many seconds.
    #[inline]
    pub fn frame(&self, id: u32, time: f64) -> u32 {
        let frames = self.tiles.get(&id).map_or(&[][..], |tile| &tile.frames);
        let Some(&(_, length)) = frames.last() else { return id };
        let Some(now) = ((time * 1e3).round() as u64).checked_rem(length) else {
            return frames[0].0;
        };
        frames[frames.partition_point(|&(_, end)| end <= now)].0
    }

    /// How far any of its tiles reaches out of a cell of this size.
    pub fn overhang(&self, cell: DVec2) -> f64 {
        let own = self.tiles.values().filter_map(|tile| tile.own_picture.as_ref());
        let sides = own.map(|(_, [.., w, h])| *w.max(h));
        let longest = sides.chain(self.sheet.iter().flat_map(|sheet| sheet.tile)).max();
        let longest =
            if self.fills_cell { cell.max_element() } else { longest.unwrap_or(0).into() };
        (longest - cell.min_element()).max(0.0) + self.offset.abs().max_element()
    }

    /// A tile stands on the bottom left corner of its cell, whatever its size.
    #[inline]
    pub fn in_cell(&self, id: u32, tile: Tile, corner: DVec2, cell: DVec2) -> Option<Stamp<'_>> {
        let (image, rect) = self.picture(id)?;
        let room = if self.fills_cell { cell } else { size_of_rect(rect) };
        let (size, offset) = self.fitted(rect, room);
        let (mirror, along, footprint) = match tile.flips() {
            [x, y, false] => (mirror(x, y), DVec2::X, room),
            [x, y, true] => (mirror(y, !x), DVec2::Y, DVec2::new(room.y, room.x)),
        };
        let centre = corner + offset + footprint * DVec2::new(0.5, -0.5);
        Some(Stamp { image, rect, centre, size: size * mirror, along })
    }

    pub fn as_object(&self, id: u32, object: &Object) -> Option<Stamp<'_>> {
        let (image, rect) = self.picture(id)?;
        let ((size, offset), [x, y, _]) = (self.fitted(rect, object.size), object.tile.flips());
        let (along, size) = (object.along(), size * mirror(x, y));
        Some(Stamp { image, rect, centre: object.centre + along.rotate(offset), size, along })
    }

    /// The size of a picture that is given this much `room`, and the offset, which grows with it.
    #[inline]
    fn fitted(&self, rect: [u32; 4], room: DVec2) -> (DVec2, DVec2) {
        let own = size_of_rect(rect);
        let size = if self.keeps_shape { own * (room / own).min_element() } else { room };
        (size, self.offset * size / own)
    }
}

pub fn size_of_rect([.., width, height]: [u32; 4]) -> DVec2 {
    DVec2::new(width.into(), height.into())
}

fn mirror(x: bool, y: bool) -> DVec2 {
    DVec2::from([x, y].map(|flipped| if flipped { -1.0 } else { 1.0 }))
}

/// From a word such as `topleft` or `center`.
fn anchor(word: Option<&str>) -> DVec2 {
    let word = word.unwrap_or("bottomleft");
    let share = |low, high| match (word.contains(low), word.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    DVec2::new(share("left", "right"), share("top", "bottom"))
}
