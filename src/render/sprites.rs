//! The pictures in a game's `sprites` folders, found by name and reloaded when they are saved.

use std::collections::HashMap;
use std::sync::Arc;

use super::Canvas;
use super::picture::{Picture, Placement, decode};
use crate::draw::Color;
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
    pub errors: Vec<String>,
}

struct Entry {
    source: Option<Arc<Source>>,
    /// The picture, then ever smaller halvings of it. The last good one outlives a broken save.
    levels: Vec<Picture>,
    checked: bool,
}

impl Sprites {
    /// Call once a frame: each sprite then looks again for its file when it is first drawn.
    pub fn refresh(&mut self, sources: Sources) {
        self.sources = sources;
        self.loaded.values_mut().for_each(|entry| entry.checked = false);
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
        self.loaded.get(name).map_or(&[], |entry| &entry.levels)
    }

    fn look_up(&mut self, name: &str, old: Option<Entry>) -> Entry {
        let source = self.sources.get(&format!("sprites/{name}.png")).cloned();
        let old_levels = match old {
            Some(old) if old.source == source => return Entry { source, checked: true, ..old },
            Some(old) if source.is_some() => old.levels,
            _ => Vec::new(),
        };
        let picture = match &source {
            Some(source) => decode(source).map_err(|cause| format!("{}: {cause}", source.origin)),
            None => {
                let hint = did_you_mean(name, self.sources.names("sprites"));
                Err(format!("there is no sprites/{name}.png{hint}"))
            }
        };
        let levels = match picture {
            Ok(picture) => std::iter::successors(Some(picture), Picture::halved).collect(),
            Err(error) => {
                self.errors.push(error);
                old_levels
            }
        };
        Entry { source, levels, checked: true }
    }
}

/// Says why `source` cannot be drawn, if it cannot.
pub fn check_sprite(source: &Source) -> Result<(), String> {
    decode(source).map(drop)
}
