mod camera;
mod files;
mod fonts;
mod games;
mod shapes;
mod sprites;

use glam::DVec2;

use super::{Canvas, Renderer, pixel};
use crate::capture::paint_game;
use crate::game::Game;
use crate::replay::fixture;
use crate::source::Source;

/// A scene with these bodies for its `setup` and its `draw`. Unless it moves the camera, the origin
/// is in the middle of a frame, and a metre is ten pixels.
fn game(setup: &str, draw: &str, files: impl IntoIterator<Item = Source>) -> Game {
    let scene = format!(
        "return {{ setup = function(self) {setup} end,
           draw = function(self) draw.camera({{ span = 20 }}) {draw} end }}"
    );
    let mut setup = fixture::shipped("test");
    setup.sources.stack(Source::new("scenes/test.lua", "test.lua", &scene));
    files.into_iter().for_each(|file| setup.sources.stack(file));
    let game = Game::new(setup).unwrap();
    assert_eq!(game.faults(), []);
    game
}

fn frame(renderer: &mut Renderer, game: &mut Game) -> Canvas {
    let mut canvas = Canvas::new(300, 200);
    paint_game(renderer, game, &mut canvas, 1.0, 0.0);
    canvas
}

/// The colour at a point of the world, under the usual camera.
fn color_at(canvas: &Canvas, x: f64, y: f64) -> u32 {
    canvas.pixels()[(100.0 - 10.0 * y) as usize * 300 + (150.0 + 10.0 * x) as usize]
}

/// The middle of the pixels that `pick` likes, in metres under the usual camera, and their area.
fn patch(canvas: &Canvas, pick: impl Fn([u8; 3]) -> bool) -> (DVec2, f64) {
    let picked = (0..).zip(canvas.pixels()).filter(|(_, pixel)| pick(pixel::channels(**pixel)));
    let place =
        |at: i32| DVec2::new(f64::from(at % 300) - 149.5, 99.5 - f64::from(at / 300)) / 10.0;
    let places: Vec<DVec2> = picked.map(|(at, _)| place(at)).collect();
    (places.iter().sum::<DVec2>() / places.len() as f64, places.len() as f64 / 100.0)
}

/// The greatest difference in any channel.
fn difference(a: u32, b: &[u8]) -> u8 {
    pixel::channels(a).iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The red, green and blue bytes of a PNG that a canvas was saved as.
fn read_png(path: &std::path::Path) -> Vec<u8> {
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}
