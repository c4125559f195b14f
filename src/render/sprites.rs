//! The pictures in a game's `sprites` folders, found by name and reloaded when they are saved.

use std::collections::HashMap;
use std::sync::Arc;

use super::Canvas;
use super::picture::{Picture, Placement, Png};
use crate::decoded::{self, NoRoom, Reservation};
use crate::draw::Color;
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::text::did_you_mean;

/// Names that are remembered, good and bad; a script can make up new ones without end.
const MOST_NAMES: usize = 4096;
/// Stands in for a sprite that is missing or broken.
const MISSING: Color = Color::rgb(0xff00ff);

#[derive(Default)]
pub(super) struct Sprites {
    sources: Sources,
    loaded: HashMap<Arc<str>, Entry>,
    /// What is wrong with the sprites asked for, each said once for each version of its file.
    pub faults: Vec<Fault>,
}

#[derive(Default)]
struct Entry {
    source: Option<Arc<Source>>,
    /// The last good one outlives a broken save.
    decoded: Option<Decoded>,
    /// There was no room for its file, which is tried again in each frame.
    lacks_room: bool,
    /// It has been drawn in this frame.
    checked: bool,
}

struct Decoded {
    /// The picture, then ever smaller halvings of it.
    levels: Vec<Picture>,
    _room: Reservation,
}

impl Sprites {
    /// Call once a frame: each sprite then looks again for its file when it is first drawn.
    pub fn refresh(&mut self, sources: Sources) {
        self.sources = sources;
        if decoded::is_nearly_full() {
            self.drop_unused();
        }
        self.loaded.values_mut().for_each(|entry| entry.checked = false);
    }

    fn drop_unused(&mut self) {
        self.loaded.retain(|_, entry| entry.checked || entry.decoded.is_none());
    }

    /// Draws a sprite with the opacity of `color`; as a silhouette, wholly in that colour.
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        name: &Arc<str>,
        at: Placement,
        color: Color,
        silhouette: bool,
    ) {
        let levels = self.levels(name);
        let pixels = at.size * canvas.scale();
        match levels.iter().rfind(|level| level.longer_side() >= pixels).or(levels.first()) {
            Some(level) => level.paint(canvas, at, color, silhouette),
            None if silhouette => {}
            None => canvas.ring(at.centre, at.size * 0.4, at.size * 0.2, MISSING),
        }
    }

    fn levels(&mut self, name: &Arc<str>) -> &[Picture] {
        let known = self.loaded.get(name);
        if known.map_or(self.loaded.len() < MOST_NAMES, |entry| !entry.checked) {
            let old = self.loaded.remove(name);
            let entry = self.look_up(name, old);
            self.loaded.insert(Arc::clone(name), entry);
        }
        let decoded = self.loaded.get(name).and_then(|entry| entry.decoded.as_ref());
        decoded.map_or(&[], |decoded| &decoded.levels)
    }

    fn look_up(&mut self, name: &str, old: Option<Entry>) -> Entry {
        let path = format!("sprites/{name}.png");
        let source = self.sources.get(&path).cloned();
        let is_new = old.as_ref().is_none_or(|old| old.source != source);
        let mut entry = Entry { source: source.clone(), checked: true, ..old.unwrap_or_default() };
        if !is_new && !entry.lacks_room {
            return entry;
        }
        let Some(source) = source else {
            let hint = did_you_mean(name, self.sources.names("sprites"));
            let why = format!("there is no such file{hint}");
            self.faults.push(Fault::of_file(&Source::new(&path, &path, ""), why));
            return Entry { checked: true, ..Entry::default() };
        };
        let outcome = self.decode(&source, is_new);
        entry.lacks_room = matches!(outcome, Ok(None));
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
    fn decode(&mut self, source: &Source, is_new: bool) -> Result<Option<Decoded>, String> {
        let png = Png::open(source)?;
        if is_new && png.reserve().is_err() {
            self.drop_unused();
        }
        let Ok(_room) = png.reserve() else { return Ok(None) };
        let levels = std::iter::successors(Some(png.decode()?), Picture::halved).collect();
        Ok(Some(Decoded { levels, _room }))
    }
}

/// Says why `source` cannot be drawn, if it cannot.
pub fn check_sprite(source: &Source) -> Result<(), String> {
    Png::open(source)?.decode().map(drop)
}
