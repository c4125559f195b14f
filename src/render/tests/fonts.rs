//! A mod's own fonts.

use super::*;
use crate::source::Content;

const MONO: &[u8] = include_bytes!("../../../assets/fonts/JetBrainsMono-Regular.ttf");
const BOLD: &[u8] = include_bytes!("../../../assets/fonts/Inter-Bold.otf");

fn font(path: &str, bytes: &[u8]) -> Source {
    Source { content: Content::Bytes(bytes.to_vec()), ..Source::new(path, path, "") }
}

/// A picture of `text` in `style`, and what was wrong with the fonts.
fn written(text: &str, style: &str, fonts: Vec<Source>) -> (Vec<u32>, Vec<String>) {
    let draw = format!("draw.text(0, 0, '{text}', {{ size = 30, {style} }})");
    let mut renderer = Renderer::default();
    let canvas = frame(&mut renderer, &mut game("", &draw, fonts));
    (canvas.pixels().to_vec(), renderer.take_errors())
}

#[test]
fn a_font_named_for_a_style_replaces_it_and_any_other_does_not() {
    let (plain, mono) = (written("Ag", "", vec![]), written("Ag", "mono = true", vec![]));
    assert!(plain != mono);
    assert!(written("Ag", "", vec![font("fonts/regular.ttf", MONO)]) == mono);
    assert!(written("Ag", "", vec![font("fonts/other.ttf", MONO)]) == plain);
}

#[test]
fn a_letter_that_the_built_in_font_lacks_comes_from_the_mods() {
    // The built-in monospaced font has no star.
    let bold = written("★", "bold = true", vec![]);
    assert!(written("★", "mono = true", vec![]) != bold);
    assert!(written("★", "mono = true", vec![font("fonts/stars.otf", BOLD)]) == bold);
}

#[test]
fn a_damaged_font_is_named_and_never_stops_the_drawing() {
    let (picture, errors) = written("Ag", "", vec![font("fonts/regular.ttf", b"not a font")]);
    assert!(picture == written("Ag", "", vec![]).0);
    assert!(matches!(&errors[..], [only] if only.starts_with("fonts/regular.ttf: this is not a")));
    for (seed, whole) in (1..=40).zip([MONO, BOLD].into_iter().cycle()) {
        let mut bytes = whole.to_vec();
        for at in (seed * 37..bytes.len()).step_by(97 + seed * 61) {
            bytes[at] = bytes[at].wrapping_mul(31).wrapping_add(seed as u8);
        }
        let (_, errors) = written("Agé", "", vec![font("fonts/regular.ttf", &bytes)]);
        assert!(errors.len() <= 1);
    }
}
