//! Tiled's maps, from the files of a mod to a screenshot.

use crate::support::Scratch;
use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::Write;
use std::process::Command;

/// The map's top left corner is the window's, and one of its pixels is `zoom` of the window's.
const SCENE: &str = "return { params = { zoom = 1 },
  setup = function(self) self.map = world.add_map('m', { tile = 16 }) end,
  draw = function(self)
    draw.camera({ x = 640 / self.zoom, y = self.map.y2 - 360 / self.zoom, span = 720 / self.zoom })
  end }";
const BACKGROUND: [u8; 3] = [0x30, 0x60, 0x90];
const SHEET: &str = "<tileset firstgid='1' source='../art/sets/sheet.tsx'/>";
const ENCODINGS: [&str; 6] = ["csv", "xml", "base64", "zlib", "gzip", "zstd"];

fn scramble(number: u32) -> u32 {
    let mixed = (number ^ 0x5bd1).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 4
}

/// Noise, with some pixels transparent, some with the alpha `half`, and some magenta.
fn picture(width: u32, height: u32, half: u8) -> Vec<u8> {
    let color = |at: u32| match (scramble(at * width) % 9, scramble(at).to_le_bytes()) {
        (0, _) => [0; 4],
        (1, _) => [255, 0, 255, 255],
        (2, [r, g, b, _]) => [r, g, b, half],
        (_, [r, g, b, _]) => [r, g, b, 255],
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> = (0..width * height).flat_map(color).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// Tiles from `first`, of which there are `count`, with gaps and every kind of flip.
fn tiles(cells: u32, first: u32, count: u32) -> Vec<u32> {
    let tile = |n: u32| {
        if n.is_multiple_of(4) { 0 } else { (first + n / 4 % count) | (n / 999 % 8) << 29 }
    };
    (0..cells).map(|cell| tile(scramble(cell + 7777 * first))).collect()
}

/// The attributes of a `data` element, and its content.
fn encoded(tiles: &[u32], encoding: &str) -> (String, String) {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let packed = match encoding {
        "xml" => {
            return (String::new(), tiles.iter().map(|t| format!("<tile gid='{t}'/>")).collect());
        }
        "csv" => {
            let numbers: Vec<String> = tiles.iter().map(u32::to_string).collect();
            return ("encoding='csv'".into(), numbers.join(",\r\n"));
        }
        "zlib" => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "zstd" => compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => bytes,
    };
    let compression =
        if encoding == "base64" { String::new() } else { format!("compression='{encoding}'") };
    let text = base64::engine::general_purpose::STANDARD.encode(packed);
    (format!("encoding='base64' {compression}"), format!("\n   {text}\n  "))
}

fn layer(attributes: &str, first: u32, count: u32, encoding: &str) -> String {
    let (how, data) = encoded(&tiles(14 * 9, first, count), encoding);
    format!("<layer {attributes} width='14' height='9'><data {how}>{data}</data></layer>")
}

fn chunks(encoding: &str) -> String {
    let (how, data) = encoded(&tiles(256, 1, 12), encoding);
    let chunk = |(x, y)| format!("<chunk x='{x}' y='{y}' width='16' height='16'>{data}</chunk>");
    let chunks = [(-16, -16), (0, 0), (16, -16)].map(chunk).concat();
    format!("<layer width='14' height='9'><data {how}>{chunks}</data></layer>")
}

fn map(attributes: &str, content: &str) -> String {
    let height = if attributes.contains("tileheight") { "" } else { "tileheight='16'" };
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<map version='1.8' orientation='orthogonal' width='14' \
         height='9' tilewidth='16' {height} backgroundcolor='#306090' {attributes}>{SHEET}{content}</map>"
    )
}

/// A mod whose tile set and pictures lie outside the folders that a mod usually has.
fn workshop() -> Scratch {
    let sheet = "<tileset name='s' tilewidth='16' tileheight='16' margin='2' spacing='3'>
        <image source='../Sheet &amp; co.PNG' width='77' height='58'/>
        <tile id='2'><animation><frame tileid='2' duration='500'/><frame tileid='7' duration='500'/>
        </animation></tile></tileset>";
    let template = "<template><tileset firstgid='1' source='sheet.tsx'/>
        <object gid='4' width='32' height='16'/></template>";
    let scratch = Scratch::new(&[]);
    scratch.write("game/mod.lua", "return { version = 1, title = 'Maps', scene = 'show' }");
    scratch.write("game/scenes/show.lua", SCENE);
    scratch.write("game/art/sets/sheet.tsx", sheet);
    scratch.write("game/art/sets/thing.tx", template);
    scratch.write("game/art/Sheet & co.PNG", picture(77, 58, 120));
    scratch.write("game/maps/tall.png", picture(48, 64, 120));
    scratch.write("game/maps/plain.png", picture(32, 16, 255));
    scratch.write("game/sprites/odd.png", picture(22, 10, 120));
    scratch
}

/// The width of a PNG, and its pixels over the background.
fn pixels(scratch: &Scratch, name: &str) -> (usize, Vec<[u8; 3]>) {
    let file = std::io::Cursor::new(std::fs::read(scratch.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let over = |pixel: &[u8]| {
        let alpha = f64::from(*pixel.get(3).unwrap_or(&255)) / 255.0;
        let mix = |i: usize| f64::from(pixel[i]) * alpha + f64::from(BACKGROUND[i]) * (1.0 - alpha);
        [0, 1, 2].map(|i| mix(i).round() as u8)
    };
    (info.width as usize, bytes.chunks(info.color_type.samples()).map(over).collect())
}

fn screenshot(scratch: &Scratch, game: &str, zoom: u32) -> Vec<[u8; 3]> {
    let ran = scratch
        .typed(&format!("run {game} --ticks 1 --set show.zoom={zoom} --screenshot ours.png"));
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    pixels(scratch, "ours.png").1
}

#[test]
fn every_encoding_gives_the_same_picture_in_a_folder_and_packed() {
    let scratch = workshop();
    scratch.write("game/levels/yard_unsaved.lua", "return { version = 1 }");
    let pictures = ENCODINGS.map(|encoding| {
        scratch.write("game/maps/m.tmx", map("infinite='1'", &chunks(encoding)));
        screenshot(&scratch, "game", 1)
    });
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));
    assert!(pictures[0][..256].iter().filter(|&&pixel| pixel != BACKGROUND).count() > 100);

    let packed = scratch.typed("pack game --out game.zip --json").json(0)["files"].to_string();
    assert!(
        packed.contains("Sheet & co.PNG")
            && !packed.contains("thing.tx")
            && !packed.contains("unsaved")
    );
    assert!(screenshot(&scratch, "game.zip", 1) == pictures[0]);
}

#[test]
fn an_object_takes_its_tile_and_its_size_from_its_template() {
    let scratch = workshop();
    let objects = ["template='../art/sets/thing.tx'", "gid='4' width='32' height='16'", ""];
    let [from_template, spelt_out, plain] = objects.map(|object| {
        let layer = format!("<objectgroup><object {object} x='50' y='40'/></objectgroup>");
        scratch.write("game/maps/m.tmx", map("", &layer));
        screenshot(&scratch, "game", 1)
    });
    assert!(from_template == spelt_out && from_template != plain);
}

#[test]
fn a_manifest_can_ask_for_pixel_art_and_a_game_can_end_a_run() {
    let scratch = workshop();
    let scene = "return { tick = function() if world.tick == require('data/a.tmj').last then
        world.quit() end end, draw = function() draw.screen() draw.sprite('odd', 220, 100, 440) end }";
    scratch.write("game/scenes/show.lua", scene);
    scratch.write("game/data/a.tmj", r#"{ "last": 3 }"#);
    for pixel_art in [true, false] {
        let keys = format!("pixel_art = {pixel_art}, icon = 'odd', size = {{ 640, 480 }}");
        scratch.write(
            "game/mod.lua",
            format!("return {{ version = 1, title = 'A', scene = 'show', {keys} }}"),
        );
        assert_eq!(scratch.typed("run game --json --screenshot a.png").json(0)["ticks"], 3);
        let row = &pixels(&scratch, "a.png").1[..440];
        let is_flat =
            |texel: &[[u8; 3]]| texel.iter().all(|pixel| pixel[0].abs_diff(texel[0][0]) < 9);
        assert_eq!(row.chunks(20).all(is_flat), pixel_art);
    }
}

#[test]
#[ignore = "needs tmxrasterizer, from Tiled"]
fn maps_are_drawn_as_tiled_draws_them() {
    let tall =
        "<tileset firstgid='20' name='t' tilewidth='24' tileheight='32'><tileoffset x='-4' y='6'/>
        <image source='tall.png' trans='ff00ff' width='48' height='64'/></tileset>";
    let collection = "<tileset firstgid='40' name='c' tilewidth='48' tileheight='64' columns='0'
        objectalignment='center'><tile id='0'><image source='tall.png'/></tile>
        <tile id='1'><image source='../sprites/odd.png'/></tile></tileset>";
    let objects =
        "<objectgroup opacity='0.75'><object id='1' gid='3' x='40' y='90' width='48' height='32'/>
        <object id='2' gid='2147483653' x='60' y='70' width='16' height='16' rotation='90'/>
        <object id='3' gid='41' x='120' y='60' width='22' height='10'/>
        <object id='4' gid='6' x='9' y='99' width='16' height='16' visible='0'/></objectgroup>";
    // Tiled lightens what is translucent before it tints it, so the tinted layer has nothing such.
    let opaque = "<tileset firstgid='60' name='o' tilewidth='16' tileheight='16'>
        <image source='plain.png'/></tileset>";
    let plain = |attributes| layer(attributes, 1, 12, "csv");
    let groups = format!(
        "{opaque}{}<group opacity='0.5' offsetx='3' offsety='5'><group tintcolor='#ff8040'>{}</group>{}</group>\
         <group visible='0'>{}</group>",
        plain(""),
        layer("opacity='0.8'", 60, 2, "csv"),
        layer("offsetx='4'", 3, 5, "csv"),
        plain("")
    );
    let image = "<imagelayer offsetx='30' offsety='20' opacity='0.6'><image source='tall.png'/></imagelayer>";
    let mut maps = vec![
        map("", &groups),
        map("tileheight='12'", &plain("")),
        map("", &format!("{collection}{}", layer("", 40, 2, "csv"))),
        map("", &format!("{collection}{}{objects}{image}", plain(""))),
    ];
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        maps.push(map(
            &format!("renderorder='{order}'"),
            &format!("{tall}{}", layer("", 20, 4, "csv")),
        ));
    }
    for encoding in ENCODINGS {
        maps.extend([map("", &layer("", 1, 12, encoding)), map("infinite='1'", &chunks(encoding))]);
    }
    let scratch = workshop();
    for (text, zoom) in maps.iter().flat_map(|text| [(text, 1), (text, 3)]) {
        scratch.write("game/maps/m.tmx", text);
        let mut tiled = Command::new("tmxrasterizer");
        tiled.env("QT_QPA_PLATFORM", "offscreen").current_dir(scratch.path("."));
        tiled.args([
            "--no-smoothing",
            "--scale",
            &zoom.to_string(),
            "game/maps/m.tmx",
            "tiled.png",
        ]);
        assert!(tiled.output().unwrap().status.success(), "{text}");
        let (ours, (width, theirs)) =
            (screenshot(&scratch, "game", zoom), pixels(&scratch, "tiled.png"));
        // Tiled's picture grows to hold a layer with an offset, and ours has no background there.
        let size = if text.contains("infinite") { [768, 512] } else { [224, 144] }
            .map(|side| side * zoom as usize);
        let [wide, high] = [size[0].min(1280), size[1].min(720).min(theirs.len() / width)];
        let differences = (0..wide * high).map(|at| (at % wide, at / wide)).flat_map(|(x, y)| {
            let (ours, theirs) = (ours[y * 1280 + x], theirs[y * width + x]);
            (0..3).map(move |i| ours[i].abs_diff(theirs[i]))
        });
        // Each translucent layer may round another way.
        let worst = differences.max().unwrap();
        assert!(worst <= 4, "{worst} at {zoom} times the size, in {text}");
    }
}
