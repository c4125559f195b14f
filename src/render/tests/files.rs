//! Sprites coming in, and PNGs and GIFs going out.

use std::sync::Arc;

use super::*;
use crate::capture::Clip;
use crate::message::Event;
use crate::source::{Change, Content};

fn sprite(bytes: Vec<u8>) -> Source {
    Source {
        content: Content::Bytes(bytes.into()),
        ..Source::new("sprites/flag.png", "mod/flag.png", "")
    }
}

/// A picture of 16 by 8 whose left half is one pixel over and over, and whose right half another.
fn halves(kind: png::ColorType, left: &[u8], right: &[u8]) -> Source {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 16, 8);
    encoder.set_color(kind);
    let row = [left.repeat(8), right.repeat(8)].concat();
    encoder.write_header().unwrap().write_image_data(&row.repeat(8)).unwrap();
    sprite(bytes)
}

fn red_and_blue() -> Source {
    halves(png::ColorType::Rgb, &[255, 0, 0], &[0, 0, 255])
}

#[test]
fn a_pad_can_be_a_sprite() {
    let pad = "world.add_pad({ radius = 4, sprite = 'flag' })";
    let canvas = frame(&mut Renderer::default(), &mut game(pad, "", [red_and_blue()]));
    assert_eq!([-2.0, 2.0].map(|x| color_at(&canvas, x, 0.0)), [0xff0000, 0x0000ff]);
}

#[test]
fn a_sprite_has_the_size_and_angle_of_its_body() {
    let spawn = "world.spawn({ radius = 4, x = 2, angle = math.pi / 2, sprite = 'flag' })";
    let canvas = frame(&mut Renderer::default(), &mut game(spawn, "", [red_and_blue()]));
    let (middle, area) = patch(&canvas, |[r, _, b]| b > 128 && r < 128);
    assert!(
        middle.distance(DVec2::new(2.0, 2.0)) < 0.1 && (area - 16.0).abs() < 0.5,
        "{middle} {area}"
    );
    assert_eq!(color_at(&canvas, 2.0, -2.0), 0xff0000);
}

#[test]
fn every_kind_of_png_shows_its_colour_and_lets_the_ground_through() {
    let cases = [
        (halves(png::ColorType::Rgba, &[255, 0, 0, 255], &[255, 0, 0, 0]), [0xff0000, 0x00ff00]),
        (halves(png::ColorType::GrayscaleAlpha, &[64, 255], &[9, 0]), [0x404040, 0x00ff00]),
        (halves(png::ColorType::Grayscale, &[0], &[255]), [0x000000, 0xffffff]),
    ];
    for (file, colors) in cases {
        for size in [0.8, 12.0] {
            let draw = format!("draw.background('#00ff00') draw.sprite('flag', 0, 0, {size})");
            let canvas = frame(&mut Renderer::smooth(), &mut game("", &draw, [file.clone()]));
            assert_eq!([-size / 4.0, size / 4.0].map(|x| color_at(&canvas, x, 0.0)), colors);
        }
    }
}

#[test]
fn a_sprite_reloads_and_outlives_a_broken_save_which_is_reported_once() {
    let (mut renderer, mut game) =
        (Renderer::default(), game("", "draw.sprite('flag', 0, 0, 8)", [red_and_blue()]));
    let mut after_saving = |source: Option<Source>| {
        let change = Change { path: "sprites/flag.png".to_owned(), source: source.map(Arc::new) };
        game.apply(&Event::Reload(vec![change]));
        frame(&mut renderer, &mut game);
        (color_at(&frame(&mut renderer, &mut game), -3.0, 0.0), renderer.take_errors())
    };
    assert_eq!(after_saving(Some(red_and_blue())), (0xff0000, vec![]));
    assert_eq!(
        after_saving(Some(halves(png::ColorType::Grayscale, &[255], &[0]))),
        (0xffffff, vec![])
    );

    let (color, errors) = after_saving(Some(sprite(b"\x89PNG and no more".to_vec())));
    assert_eq!((color, errors.len()), (0xffffff, 1));
    assert!(errors[0].starts_with("mod/flag.png: this is not a readable PNG"), "{errors:?}");
    assert_eq!(
        after_saving(None),
        (0xff00ff, vec!["sprites/flag.png: there is no such file".to_owned()])
    );
}

#[test]
fn a_sprite_past_the_limit_is_refused_by_its_header() {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    let refusal = super::super::check_sprite(&sprite(bytes)).unwrap_err();
    assert_eq!(refusal, "it is 60000 by 60000 pixels, and the limit is 4096 a side");
}

#[test]
fn a_png_holds_exactly_the_canvas() {
    let canvas = frame(&mut Renderer::default(), &mut game("world.spawn({ radius = 3 })", "", []));
    let folder = tempfile::tempdir().unwrap();
    canvas.save_png(&folder.path().join("a.png")).unwrap();
    let bytes: Vec<u8> = canvas.pixels().iter().copied().flat_map(pixel::channels).collect();
    assert!(read_png(&folder.path().join("a.png")) == bytes);
}

#[test]
fn a_clip_lasts_as_long_as_the_game_and_ends_on_its_last_picture() {
    let mut game = game("world.spawn({ radius = 2, x = -5, vx = 25, color = '#ff8000' })", "", []);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let mut clip = Clip::create(&path).unwrap();
    clip.capture(&mut game).unwrap();
    for _ in 0..25 {
        game.tick();
        clip.capture(&mut game).unwrap();
    }
    assert!(!path.exists());
    clip.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(std::fs::File::open(path).unwrap()).unwrap();
    let (mut shown, mut hundredths) = (vec![[0; 4]; 640 * 360], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let painted = shown[usize::from(frame.top) * 640..]
            .iter_mut()
            .zip(frame.buffer.as_chunks().0)
            .filter(|(_, new)| new[3] > 0);
        painted.for_each(|(old, new)| *old = *new);
        hundredths += frame.delay;
    }
    // Frames at 0, 0.04, ... 0.4 s; the last falls on tick 24, one before the present.
    assert_eq!(hundredths, 44);
    let mut last = Canvas::new(1, 1);
    last.resize(640, 360, 0.5);
    paint_game(&mut Renderer::smooth(), &mut game, &mut last, 0.0, 0.0);
    let worst = last.pixels().iter().zip(&shown).map(|(&want, got)| difference(want, got)).max();
    assert!(worst < Some(20), "{worst:?}");
}
