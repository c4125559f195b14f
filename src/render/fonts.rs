//! Which font draws a letter: a mod's own, or one of the three that are built in.

use std::cell::Cell;
use std::panic;
use std::sync::{Arc, LazyLock, Once};

use fontdue::{Font, FontSettings};

use crate::source::{Content, Source, Sources};

/// A mod's font with one of these names takes the place of the built-in one.
const STYLES: [&str; 3] = ["fonts/regular", "fonts/bold", "fonts/mono"];

static BUILT_IN: [LazyLock<Font>; 3] = [
    LazyLock::new(|| load(include_bytes!("../../assets/fonts/Inter-Medium.otf"))),
    LazyLock::new(|| load(include_bytes!("../../assets/fonts/Inter-Bold.otf"))),
    LazyLock::new(|| load(include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"))),
];

fn load(bytes: &[u8]) -> Font {
    Font::from_bytes(bytes, FontSettings::default()).expect("the built-in fonts are valid")
}

#[derive(Default)]
pub(super) struct Fonts {
    /// In order of path. The last good version of a font outlives a broken save.
    loaded: Vec<(Arc<Source>, Option<Arc<Font>>)>,
    /// For each of [`STYLES`].
    replacements: [Option<Arc<Font>>; 3],
}

impl Fonts {
    /// Takes up the fonts among `sources`. `None` if they are as before, and otherwise what is
    /// wrong with any that are new.
    pub fn update(&mut self, sources: &Sources) -> Option<Vec<String>> {
        let files = || sources.iter().filter(|source| source.path.starts_with("fonts/"));
        if files().eq(self.loaded.iter().map(|(source, _)| source)) {
            // Comparing is quick only while the allocation is the same.
            self.loaded.iter_mut().zip(files()).for_each(|((old, _), new)| *old = new.clone());
            return None;
        }
        let mut errors = Vec::new();
        let load = |source: &Arc<Source>| {
            let old = self.loaded.iter().find(|(old, _)| old.path == source.path);
            let old_font = old.and_then(|(_, font)| font.clone());
            if old.is_some_and(|(old, _)| old == source) {
                return (source.clone(), old_font);
            }
            let font =
                parse(source).map_err(|why| errors.push(format!("{}: {why}", source.origin)));
            (source.clone(), font.map(Arc::new).ok().or(old_font))
        };
        self.loaded = files().map(load).collect();
        self.replacements = STYLES.map(|style| {
            let is_named =
                |file: &Source| file.path.rsplit_once('.').is_some_and(|(stem, _)| stem == style);
            self.loaded.iter().find(|(file, _)| is_named(file))?.1.clone()
        });
        Some(errors)
    }

    /// The first font that has `letter`: the mod's for this style, the built-in one, then any
    /// other of the mod's. `style` is a place in [`STYLES`].
    pub fn choose(&self, style: usize, letter: char) -> &Font {
        let built_in = &*BUILT_IN[style];
        if self.loaded.is_empty() {
            return built_in;
        }
        let others = self.loaded.iter().filter_map(|(_, font)| font.as_deref());
        let fonts = self.replacements[style].as_deref().into_iter().chain([built_in]);
        fonts.chain(others).find(|font| font.has_glyph(letter)).unwrap_or(built_in)
    }
}

fn parse(source: &Source) -> Result<Font, String> {
    match &source.content {
        Content::Bytes(bytes) => parse_untrusted(bytes).map_err(|why| {
            format!("this is not a TrueType or OpenType font that can be used ({why})")
        }),
        Content::Unreadable(why) => Err(why.clone()),
        Content::Text(_) => Err("this is not a font".to_owned()),
    }
}

/// fontdue panics on some damaged fonts. That becomes an error, with nothing printed.
fn parse_untrusted(bytes: &[u8]) -> Result<Font, &'static str> {
    thread_local!(static PARSING: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !PARSING.get() {
                usual(info);
            }
        }));
    });
    PARSING.set(true);
    let parsed = panic::catch_unwind(|| Font::from_bytes(bytes, FontSettings::default()));
    PARSING.set(false);
    parsed.unwrap_or(Err("it is damaged"))
}

/// Says why `source` cannot be used as a font, if it cannot.
pub fn check_font(source: &Source) -> Result<(), String> {
    parse(source).map(drop)
}
