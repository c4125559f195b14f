//! Reading maps, and their outlines. `tests/it/maps.rs` compares their pictures with Tiled's.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use proptest::prelude::*;

use super::*;
use crate::message::Fault;
use crate::source::{self, Source};

pub fn png(path: &str, [width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Source {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> =
        (0..width * height).flat_map(|at| color(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    Source { content: source::Content::Bytes(bytes.into()), ..Source::new(path, path, "") }
}

/// A map with `attributes`, and `content` from its third line.
fn read(attributes: &str, content: &str) -> Result<TileMap, Fault> {
    let text = format!(
        "<map {attributes} width='6' height='5' tilewidth='8' tileheight='4'>
         <tileset firstgid='1' tilewidth='8' tileheight='4'><image source='a.png'/></tileset>
         {content}</map>"
    );
    let file = Arc::new(Source::new("maps/m.tmx", "m.tmx", &text));
    let sheet = Arc::new(png("maps/a.png", [16, 8], |_, _| [0; 4]));
    TileMap::read(&file, &[file.clone(), sheet].into_iter().collect())
}

fn layer(attributes: &str, data: &str) -> String {
    format!("<layer name='l' width='6' height='5'><data {attributes}>{data}</data></layer>")
}

fn zlib(bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    base64::engine::general_purpose::STANDARD.encode(encoder.finish().unwrap())
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_line() {
    let packed = "encoding='base64' compression='zlib'";
    for (attributes, content, line, words) in [
        ("orientation='isometric'", String::new(), 1, "isometric"),
        ("", layer("encoding='csv'", "1,2"), 3, "fewer tiles than its 30"),
        ("", layer("encoding='csv'", "1,x"), 3, "'x' is not"),
        ("", layer(packed, &zlib(&vec![0; 1 << 20])), 3, "more tiles than its 30"),
        ("", layer(packed, "AAAA"), 3, "zlib data is damaged"),
        ("", layer("encoding='base64' compression='lzma'", "AAAA"), 3, "'lzma'"),
        ("", "<layer width='60000' height='60000'><data>1</data></layer>".into(), 3, "limit"),
        ("", "<layer mode='multiply'/>".into(), 3, "'multiply'"),
        ("", "<layer opacity='nan'/>".into(), 3, "opacity"),
        ("", "<group>".repeat(5000), 3, "nested"),
        ("", "<layer>".into(), 3, "not XML"),
        ("", "<tileset firstgid='9' source='../../x.tsx'/>".into(), 3, "outside the mod"),
        ("", "<tileset firstgid='9' source='x.tsj'/>".into(), 3, "JSON"),
        ("", "<imagelayer><image source='b.png'/></imagelayer>".into(), 3, "'maps/a.png'?"),
        ("", "<imagelayer><image source='b.jpg'/></imagelayer>".into(), 3, "not a PNG"),
    ] {
        let fault = read(attributes, &content).err().expect(words);
        assert!(fault.line == line && fault.message.contains(words), "{fault}");
    }
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_own_time() {
    let set =
        "<tileset firstgid='5' tilewidth='8' tileheight='4'><image source='a.png'/><tile id='0'>
        <animation><frame tileid='3' duration='100'/><frame tileid='1' duration='300'/></animation>
        </tile></tileset>";
    let map = read("", set).unwrap();
    let rects =
        [0.0, 0.099, 0.1, 0.399, 0.4].map(|time| map.stamp(Tile(5), [0, 0], time).unwrap().rect);
    let [first, second] = [[8, 4, 8, 4], [8, 0, 8, 4]];
    assert_eq!(rects, [first, first, second, second, first]);
}

/// Each side of a cell that `walls` run along, by its ends in half metres.
fn sides(walls: &[[DVec2; 2]]) -> BTreeSet<[[i32; 2]; 2]> {
    let pieces = walls.iter().flat_map(|&[a, b]| {
        let step = (b - a).normalize() * DVec2::new(2.0, 1.0);
        let count = (a.distance(b) / step.length()).round() as i32;
        (0..count).map(move |i| [i, i + 1].map(|i| a + step * f64::from(i)))
    });
    pieces.map(|ends| ends.map(|end| [end.x as i32, end.y as i32])).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 60, ..ProptestConfig::default()
    })]

    #[test]
    fn walls_go_clockwise_round_the_tiles_in_whole_runs_through_any_changes(
        batches in prop::collection::vec(prop::collection::vec((0..6, 0..5, any::<bool>()), 1..5), 30),
    ) {
        let map = Arc::new(read("", &layer("", "")).unwrap());
        let (corner, solid) = (DVec2::ZERO, Some("l".to_owned()));
        let placing = Placing { corner, tile: 2.0, solid, above: None, smooth: false };
        let (mut placed, mut walls) = (PlacedMap::new(map, placing).unwrap(), Vec::new());
        for batch in batches {
            // While bodies move, several tiles can change before the walls follow.
            batch.iter().for_each(|&(x, y, full)| placed.set(0, [x, y], Tile(full.into())));
            for &(x, y, _) in &batch {
                for (old, new) in placed.mend_walls([x, y], &walls, |ends| *ends) {
                    walls.splice(old, new);
                }
            }
            prop_assert_eq!(&walls, &placed.walls());

            // Going round every tile, the sides that two share cancel.
            let mut want = BTreeSet::new();
            for [x, y] in placed.grid(0).filled() {
                let corners = [[2 * x, 5 - y], [2 * x + 2, 5 - y], [2 * x + 2, 4 - y], [2 * x, 4 - y]];
                for (a, b) in (0..4).map(|i| (corners[i], corners[(i + 1) % 4])) {
                    if !want.remove(&[b, a]) {
                        want.insert([a, b]);
                    }
                }
            }
            prop_assert_eq!(sides(&walls), want);
            for ([a, b], [c, d]) in walls.iter().flat_map(|a| walls.iter().map(move |b| (a, b))) {
                prop_assert!(b != c || (b - a).dot(d - c) == 0.0);
            }
        }
    }
}
