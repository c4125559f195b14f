//! The pictures of a game's sprites and maps, decoded when first drawn and again when they are saved.

use std::collections::hash_map;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Canvas;
use super::blit::{Pose, is_upright};
use super::camera::Projection;
use super::palette::WHITE;
use super::part::Part;
use super::picture::{Picture, Png};
use crate::decoded::{self, NoRoom, Reservation};
use crate::draw::{Color, Crop, Sprite};
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::text::did_you_mean;
use crate::tilemap::Image;

/// Names that are remembered, good and bad; a script can make up new ones without end.
const MOST_NAMES: usize = 16_384;
/// Keeping a part takes about as much memory as this many texels.
const PART_TEXELS: usize = 32;
/// A picture's parts are forgotten when they hold twice its texels, and this many more.
const SPARE_TEXELS: usize = 1 << 16;
/// Stands in for a sprite that is missing or broken.
const MISSING: Color = Color::rgb(0xff00ff);

/// Where a sprite goes on the screen, in logical pixels.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub centre: DVec2,
    /// The length of its longer side.
    pub size: f64,
    /// The direction of its rows.
    along: DVec2,
    /// Whether it is turned by anything but quarter turns, leaving aside the camera.
    askew: bool,
}

impl Placement {
    /// `angle` is anticlockwise: in the world that `view` shows, or with none on the screen.
    #[inline]
    pub fn new(centre: DVec2, size: f64, angle: f64, view: Option<&Projection>) -> Self {
        let own = if angle == 0.0 { DVec2::X } else { DVec2::from_angle(-angle) };
        let along = view.map_or(own, |view| own.rotate(view.right));
        Self { centre, size, along, askew: !is_upright(own) }
    }
}

#[derive(Default)]
pub(super) struct Sprites {
    sources: Sources,
    pixel_art: bool,
    /// Places in `entries`, by a sprite's name or an image's id.
    places: FxHashMap<Arc<str>, usize>,
    entries: Vec<Entry>,
    /// What is wrong with the pictures asked for, each said once for each version of its file.
    pub faults: Vec<Fault>,
}

#[derive(Default)]
struct Entry {
    source: Option<Arc<Source>>,
    /// The last good one outlives a broken save.
    decoded: Option<Decoded>,
    /// Its file is to be tried again in the next frame, as when there was no room for it.
    is_waiting: bool,
    /// It has been drawn in this frame.
    checked: bool,
}

struct Decoded {
    picture: Arc<Picture>,
    parts: FxHashMap<Crop, Part>,
    texels_in_parts: usize,
    /// A crop outside the picture has been reported.
    has_complained: bool,
    _room: Reservation,
}

impl Sprites {
    /// Call once a frame: each sprite then looks again for its file when it is first drawn.
    pub fn refresh(&mut self, sources: Sources, pixel_art: bool) {
        (self.sources, self.pixel_art) = (sources, pixel_art);
        if decoded::is_nearly_full() {
            self.drop_unused();
        }
        self.entries.iter_mut().for_each(|entry| entry.checked = false);
    }

    fn drop_unused(&mut self) {
        for entry in self.entries.iter_mut().filter(|e| !e.checked && e.decoded.is_some()) {
            *entry = Entry::default();
        }
    }

    /// Draws a sprite with the opacity of `color`; as a silhouette, darkened to that colour.
    #[inline]
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        sprite: &Sprite,
        at: Placement,
        color: Color,
        silhouette: bool,
    ) {
        let smooth = sprite.smooth.unwrap_or(!self.pixel_art);
        let file = || (format!("sprites/{}.png", sprite.name), None);
        let Some(part) = self.part(canvas, &sprite.name, sprite.crop, file) else {
            if !silhouette {
                canvas.ring(at.centre, at.size * 0.4, at.size * 0.2, MISSING);
            }
            return;
        };
        let tint = if silhouette { color } else { Color { a: color.a, ..WHITE } };
        let own = part.size().as_dvec2();
        let mirror = [sprite.flip_x, sprite.flip_y].map(|flip| if flip { -1.0 } else { 1.0 });
        let pose = Pose {
            centre: at.centre * canvas.scale(),
            size: own * DVec2::from(mirror) * (at.size * canvas.scale() / own.max_element()),
            along: at.along,
            tint: sprite.color.map_or(tint, |own| own.times(tint)),
            smooth,
            askew: at.askew,
            is_tile: false,
        };
        canvas.blit(part, &pose);
    }

    /// A rectangle of a map's image, unless that cannot be had.
    #[inline]
    pub fn of_map(
        &mut self,
        canvas: &mut Canvas,
        image: &Image,
        rect: [u32; 4],
    ) -> Option<&mut Part> {
        self.part(canvas, &image.id, Crop::Rect(rect), || (image.path.clone(), image.key))
    }

    /// `file` gives the path of the picture called `name`, and its transparent colour.
    #[inline]
    fn part(
        &mut self,
        canvas: &mut Canvas,
        name: &Arc<str>,
        crop: Crop,
        file: impl FnOnce() -> (String, Option<Color>),
    ) -> Option<&mut Part> {
        let known = self.places.get(name).copied();
        let place = known.or_else(|| self.add(name))?;
        if !self.entries[place].checked {
            let old = known.map(|_| std::mem::take(&mut self.entries[place]));
            self.entries[place] = self.look_up(name, file(), old);
        }
        let Entry { source, decoded, .. } = &mut self.entries[place];
        let Decoded { picture, parts, texels_in_parts, has_complained, .. } = decoded.as_mut()?;
        if *texels_in_parts > 2 * picture.texels.len() + SPARE_TEXELS {
            parts.clear();
            *texels_in_parts = 0;
        }
        let free = match parts.entry(crop) {
            hash_map::Entry::Occupied(known) => return Some(known.into_mut()),
            hash_map::Entry::Vacant(free) => free,
        };
        match crop.within([picture.size.x as u32, picture.size.y as u32]) {
            Ok(rect @ [.., width, height]) => {
                let texels = (width * height) as usize + PART_TEXELS;
                canvas.spend(texels as u64).then(|| {
                    *texels_in_parts += texels;
                    free.insert(Part::new(Arc::clone(picture), rect))
                })
            }
            Err(why) => {
                if !std::mem::replace(has_complained, true) {
                    self.faults.extend(source.as_ref().map(|source| Fault::of_file(source, why)));
                }
                None
            }
        }
    }

    fn add(&mut self, name: &Arc<str>) -> Option<usize> {
        let place = Some(self.entries.len()).filter(|&count| count < MOST_NAMES)?;
        self.places.insert(Arc::clone(name), place);
        self.entries.push(Entry::default());
        Some(place)
    }

    #[cold]
    fn look_up(&mut self, name: &str, file: (String, Option<Color>), old: Option<Entry>) -> Entry {
        let (path, key) = file;
        let source = self.sources.get(&path).cloned();
        let is_new = old.as_ref().is_none_or(|old| old.source != source);
        let mut entry = Entry { source: source.clone(), checked: true, ..old.unwrap_or_default() };
        if !is_new && !entry.is_waiting {
            return entry;
        }
        let Some(source) = source else {
            let hint = did_you_mean(name, self.sources.names("sprites"));
            let why = format!("there is no such file{hint}");
            self.faults.push(Fault::of_file(&Source::new(&path, &path, ""), why));
            return Entry { checked: true, ..Entry::default() };
        };
        let outcome = self.decode(&source, key, is_new);
        entry.is_waiting = matches!(outcome, Ok(None));
        match outcome {
            Ok(Some(decoded)) => entry.decoded = Some(decoded),
            Ok(None) if is_new => self.faults.push(Fault::of_file(&source, NoRoom.to_string())),
            Ok(None) => {}
            Err(why) => self.faults.push(Fault::of_file(&source, why)),
        }
        entry
    }

    /// `None` if there is no room. A sprite that `is_new` may take that of those not yet drawn in
    /// this frame; if one that is waiting did, two could take turns to be decoded for ever.
    fn decode(
        &mut self,
        source: &Source,
        key: Option<Color>,
        is_new: bool,
    ) -> Result<Option<Decoded>, String> {
        let png = Png::open(source)?;
        if is_new && png.reserve().is_err() {
            self.drop_unused();
        }
        let Ok(_room) = png.reserve() else { return Ok(None) };
        let (picture, parts) = (Arc::new(png.decode(key)?), FxHashMap::default());
        Ok(Some(Decoded { picture, parts, texels_in_parts: 0, has_complained: false, _room }))
    }
}

/// Says why `source` cannot be drawn, if it cannot.
pub fn check_sprite(source: &Source) -> Result<(), String> {
    Png::open(source)?.decode(None).map(drop)
}

/// The width and height of the picture in `source`, if it is one.
pub fn sprite_size(source: &Source) -> Option<[u32; 2]> {
    Png::open(source).ok().map(|png| png.size())
}

/// A picture as a window's icon.
#[derive(Clone)]
pub struct Icon {
    /// Red, green, blue and alpha, row by row.
    pub bytes: Vec<u8>,
    pub size: [u32; 2],
}

impl Icon {
    pub fn of(source: &Source) -> Option<Self> {
        let png = Png::open(source).ok()?;
        let (size, colors) = (png.size(), png.colors().ok()?);
        Some(Self { bytes: colors.flat_map(|Color { r, g, b, a }| [r, g, b, a]).collect(), size })
    }
}
