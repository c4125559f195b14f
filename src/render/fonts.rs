//! Which font draws a letter: a mod's own, or one of the three that are built in.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use ttf_parser::GlyphId;

use super::font::{Font, Mask};
use crate::message::Fault;
use crate::source::{Content, Source, Sources};

/// A mod's font with one of these names takes the place of the built-in one.
const STYLES: [&str; 3] = ["fonts/regular", "fonts/bold", "fonts/mono"];
/// What has been looked up is forgotten once there are this many pairs of letters.
const MOST_PAIRS: usize = 1 << 16;

static BUILT_IN: LazyLock<[Arc<Font>; 3]> = LazyLock::new(|| {
    let files: [&[u8]; 3] = [
        include_bytes!("../../assets/fonts/Inter-Medium.otf"),
        include_bytes!("../../assets/fonts/Inter-Bold.otf"),
        include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
    ];
    files.map(|bytes| Font::new(bytes.into()).expect("the built-in fonts are valid").into())
});

/// The room that a letter takes on a line, in text sizes.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// How far it moves from where the letter before left the pen.
    pub kerning: f64,
    pub advance: f64,
}

/// A style, the letter before, and the letter.
type LetterPair = (u8, Option<char>, char);

/// In every method, `style` is a place in [`STYLES`].
#[derive(Default)]
pub(super) struct Fonts {
    /// In order of path. The last good version of a font outlives a broken save.
    loaded: Vec<(Arc<Source>, Option<Arc<Font>>)>,
    /// For each of [`STYLES`].
    replacements: [Option<Arc<Font>>; 3],
    spacings: RefCell<FxHashMap<LetterPair, Spacing>>,
}

impl Fonts {
    /// Takes up the fonts among `sources`. `None` if they are as before, and otherwise what is
    /// wrong with any that are new.
    pub fn update(&mut self, sources: &Sources) -> Option<Vec<Fault>> {
        let files = || sources.iter().filter(|source| source.path.starts_with("fonts/"));
        if files().eq(self.loaded.iter().map(|(source, _)| source)) {
            // Comparing is quick only while the allocation is the same.
            self.loaded.iter_mut().zip(files()).for_each(|((old, _), new)| *old = new.clone());
            return None;
        }
        let mut faults = Vec::new();
        let load = |source: &Arc<Source>| {
            let old = self.loaded.iter().find(|(old, _)| old.path == source.path);
            let old_font = old.and_then(|(_, font)| font.clone());
            if old.is_some_and(|(old, _)| old == source) {
                return (source.clone(), old_font);
            }
            let font = parse(source).map_err(|why| faults.push(Fault::of_file(source, why)));
            (source.clone(), font.map(Arc::new).ok().or(old_font))
        };
        self.loaded = files().map(load).collect();
        self.replacements = STYLES.map(|style| {
            let is_named =
                |file: &Source| file.path.rsplit_once('.').is_some_and(|(stem, _)| stem == style);
            self.loaded.iter().find(|(file, _)| is_named(file))?.1.clone()
        });
        self.spacings.get_mut().clear();
        Some(faults)
    }

    pub fn spacing(&self, style: u8, before: Option<char>, letter: char) -> Spacing {
        let mut spacings = self.spacings.borrow_mut();
        if spacings.len() == MOST_PAIRS {
            spacings.clear();
        }
        *spacings.entry((style, before, letter)).or_insert_with(|| {
            let (font, glyph) = self.choose(style, letter);
            let kerning = match before.map(|before| self.choose(style, before)) {
                Some((same, left)) if std::ptr::eq(same, font) => font.kerning(left, glyph),
                _ => 0.0,
            };
            Spacing { kerning, advance: font.advance(glyph) }
        })
    }

    pub fn mask(&self, style: u8, letter: char, pixels: f64) -> Mask {
        let (font, glyph) = self.choose(style, letter);
        font.mask(glyph, pixels)
    }

    /// The first font that has `letter`: the mod's for this style, the built-in one, then any
    /// other of the mod's. If none has, it is the built-in one's glyph for that.
    fn choose(&self, style: u8, letter: char) -> (&Font, GlyphId) {
        let built_in = &*BUILT_IN[usize::from(style)];
        let others = self.loaded.iter().filter_map(|(_, font)| font.as_deref());
        let first = self.replacements[usize::from(style)].as_deref();
        let mut fonts = first.into_iter().chain([built_in]).chain(others);
        fonts.find_map(|font| Some((font, font.glyph(letter)?))).unwrap_or((built_in, GlyphId(0)))
    }
}

fn parse(source: &Source) -> Result<Font, String> {
    match &source.content {
        Content::Bytes(bytes) => Font::new(bytes.clone()),
        Content::Unreadable(why) => Err(why.clone()),
        Content::Text(_) => Err("this is not a font".to_owned()),
    }
}

/// Says why `source` cannot be used as a font, if it cannot.
pub fn check_font(source: &Source) -> Result<(), String> {
    parse(source).map(drop)
}
