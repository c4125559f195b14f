//! Frames of 1280 by 720 that are full of sprites or tiles, with the script that asks for them.

use super::{ms, require_no_faults, rounds, with_script};
use crate::capture::paint_game;
use crate::error::Error;
use crate::game::{Game, Setup};
use crate::render::{Canvas, Renderer, VIEW_SIZE};
use crate::source::{Content, Source};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const PICTURES: [(&str, &[u8]); 2] = [
    ("sprites/tile.png", include_bytes!("tile.png")),
    ("sprites/ball.png", include_bytes!("ball.png")),
];
/// The tiles along each side of the large map.
const MAP_SIDE: usize = 1000;

pub fn sprites(setup: &Setup, frames: u64) -> Result<Value, Error> {
    measure(with_script(setup, "scenes/sprites.lua", include_str!("scene.lua")), frames)
}

/// A map with a floor and a maze of walls, of which the scene's `span` metres are in view.
pub fn large_map(setup: &Setup, frames: u64) -> Result<Value, Error> {
    let layer = |name: &str, is_filled: fn(usize) -> bool| {
        let tiles = (0..MAP_SIDE * MAP_SIDE).map(|cell| if is_filled(cell) { "1," } else { "0," });
        let data = format!("<data encoding='csv'>{}</data>", String::from_iter(tiles));
        format!("<layer name='{name}' width='{MAP_SIDE}' height='{MAP_SIDE}'>{data}</layer>")
    };
    let map = format!(
        "<map width='{MAP_SIDE}' height='{MAP_SIDE}' tilewidth='16' tileheight='16'>
         <tileset firstgid='1' tilewidth='16' tileheight='16'><image source='../sprites/tile.png'/>
         </tileset>{}{}</map>",
        layer("floor", |_| true),
        layer("walls", |cell| cell % 29 < 3),
    );
    let scene = "return { params = { span = 1 },
        setup = function() world.add_map('large', { solid = 'walls' }) end,
        draw = function(self) draw.camera({ x = 500 + world.time, y = 500, span = self.span }) end }";
    let setup = with_script(setup, "maps/large.tmx", &map);
    measure(with_script(&setup, "scenes/map.lua", scene), frames)
}

fn measure(mut setup: Setup, frames: u64) -> Result<Value, Error> {
    for (path, bytes) in PICTURES {
        let content = Content::Bytes(bytes.into());
        setup.sources.stack(Source { content, ..Source::new(path, path, "") });
    }
    let (mut game, mut renderer) = (Game::new(setup)?, Renderer::default());
    let mut canvas = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
    let mut frame = |_| {
        game.tick();
        let began = Instant::now();
        paint_game(&mut renderer, &mut game, &mut canvas, 1.0, 0.0);
        began.elapsed()
    };
    // The first frame decodes the pictures, so it is not timed.
    frame(0);
    let mut times: Vec<Duration> = rounds(frames).map(frame).collect();
    require_no_faults(&game)?;
    if let Some(fault) = renderer.take_faults().pop() {
        return Err(fault.into());
    }
    times.sort();
    Ok(json!({
        "ms_per_frame": ms(times.iter().sum()) / times.len() as f64,
        "median_ms": ms(times[times.len() / 2]),
        "slowest_ms": times.last().copied().map(ms),
    }))
}
