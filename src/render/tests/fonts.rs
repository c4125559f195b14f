//! A mod's own fonts.

use super::*;
use crate::draw::TextStyle;
use crate::source::Content;

const MONO: &[u8] = include_bytes!("../../../assets/fonts/JetBrainsMono-Regular.ttf");
const BOLD: &[u8] = include_bytes!("../../../assets/fonts/Inter-Bold.otf");

fn font(path: &str, bytes: &[u8]) -> Source {
    Source { content: Content::Bytes(bytes.into()), ..Source::new(path, path, "") }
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

/// A font file of `tables`, whose offsets count from `start`.
fn file_of(mut tables: Vec<([u8; 4], &[u8])>, start: usize) -> Vec<u8> {
    tables.sort();
    let mut head = vec![0, 1, 0, 0, 0, tables.len() as u8, 0, 0, 0, 0, 0, 0];
    let mut body = Vec::new();
    for (name, table) in &tables {
        let offset = start + 12 + 16 * tables.len() + body.len();
        let numbers = [0, offset as u32, table.len() as u32].map(u32::to_be_bytes);
        head.extend(name.iter().chain(numbers.as_flattened()));
        body.extend(*table);
    }
    [head, body].concat()
}

fn tables_of(font: &[u8]) -> Vec<([u8; 4], &[u8])> {
    let face = ttf_parser::RawFace::parse(font, 0).unwrap();
    let tags = face.table_records.into_iter().map(|record| record.tag);
    tags.map(|tag| (tag.to_bytes(), face.table(tag).unwrap())).collect()
}

#[test]
fn the_first_font_of_a_collection_is_used() {
    let head = b"ttcf\0\x01\0\0\0\0\0\x01\0\0\0\x10";
    let collection = [&head[..], &file_of(tables_of(MONO), head.len())].concat();
    let mono = written("Ag", "mono = true", vec![]);
    assert!(written("Ag", "", vec![font("fonts/regular.ttc", &collection)]) == mono);
}

#[test]
fn a_colour_font_is_refused_unless_it_has_outlines_too() {
    let errors = |without: &[u8; 4], blank_outlines: bool| {
        let mut tables = tables_of(MONO);
        tables.retain(|(name, _)| name != without);
        tables.push((*b"COLR", &[0; 14]));
        if blank_outlines {
            tables.push((*b"loca", &[0; 2048]));
        }
        written("A", "", vec![font("fonts/emoji.ttf", &file_of(tables, 0))]).1
    };
    assert!(errors(b"glyf", false)[0].contains("colour font"));
    assert!(errors(b"loca", true)[0].contains("colour font"));
    assert_eq!(errors(b"gasp", false), [""; 0]);
}

#[test]
fn pairs_are_kerned_by_either_kind_of_table_but_digits_keep_their_places() {
    let mut canvas = Canvas::new(1, 1);
    let kerning = |canvas: &Canvas, pair: &str| {
        let width = |text| canvas.text_width(text, TextStyle::new(100.0));
        (width(pair) - width(&pair[..1]) - width(&pair[1..])) / 100.0
    };
    // As HarfBuzz sets them, in Inter's 2,816 units to a text size.
    for (pair, units) in [("AV", -213.0), ("To", -224.0), ("HH", 0.0), ("74", 0.0), ("7.", 0.0)] {
        assert!((kerning(&canvas, pair) - units / 2816.0).abs() < 1e-9, "{pair}");
    }

    let glyph = |letter| ttf_parser::Face::parse(MONO, 0).unwrap().glyph_index(letter).unwrap().0;
    let one_pair = [0, 1, 0, 20, 1, 1, 6, 0, 0, glyph('A'), glyph('V'), (-250_i16).cast_unsigned()];
    let list = one_pair.map(u16::to_be_bytes);
    let tables = [tables_of(MONO), vec![(*b"kern", list.as_flattened())]].concat();
    let file = font("fonts/regular.ttf", &file_of(tables, 0));
    canvas.use_fonts(&[file.into()].into_iter().collect());
    assert!((kerning(&canvas, "AV") + 0.25).abs() < 1e-9 && kerning(&canvas, "VA").abs() < 1e-9);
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
