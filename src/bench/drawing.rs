//! The cost of a frame at 1280 by 720.

use super::{ms, require_no_faults, rounds};
use crate::capture::paint_game;
use crate::draw::Color;
use crate::error::Error;
use crate::game::{Game, Setup};
use crate::live::{Live, Options};
use crate::render::{Canvas, Renderer};
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::{Duration, Instant};

const SIZE: (u32, u32) = (1280, 720);
/// The allowance for drawing is this many plain fills and copies, and this many ms for each body.
const FILLS_ALLOWED: f64 = 4.0;
const MS_A_BODY: f64 = 0.0003;

/// A canvas, and a stand-in for the window's buffer that it is copied to.
struct Screen {
    canvas: Canvas,
    shown: Vec<u32>,
}

impl Screen {
    fn new() -> Self {
        let canvas = Canvas::new(SIZE.0, SIZE.1);
        Self { shown: canvas.pixels().to_vec(), canvas }
    }

    /// The time to `paint` and then copy.
    fn frame(&mut self, paint: impl FnOnce(&mut Canvas)) -> Duration {
        let began = Instant::now();
        paint(&mut self.canvas);
        black_box(&mut self.shown).copy_from_slice(self.canvas.pixels());
        began.elapsed()
    }
}

/// Times drawing, `draw` hooks included, in turns with a plain fill of the same buffer. The fill is
/// timed twice: after a tick, as the drawing is, and warm, with the buffers just used.
pub fn against_a_fill(setup: &Setup, frames: u64) -> Result<Value, Error> {
    let mut game = Game::new(setup.clone())?;
    let (mut screen, mut renderer, dt) = (Screen::new(), Renderer::default(), game.dt());
    let [mut drawing, mut filling, mut warm] = [Duration::ZERO; 3];
    for frame in rounds(frames) {
        let fill = |canvas: &mut Canvas| canvas.clear(Color::rgb(frame as u32));
        game.tick();
        drawing += screen.frame(|canvas| paint_game(&mut renderer, &mut game, canvas, 0.5, dt));
        warm += screen.frame(fill);
        game.tick();
        filling += screen.frame(fill);
    }
    require_no_faults(&game)?;
    let [drawing, filling, warm] = [drawing, filling, warm].map(|total| ms(total) / frames as f64);
    let for_bodies = MS_A_BODY * game.view().world().bodies().len() as f64;
    Ok(json!({
        "ms_per_frame": drawing,
        "fill_and_copy_ms": filling,
        "warm_fill_and_copy_ms": warm,
        "frame_over_allowance": drawing / (FILLS_ALLOWED * filling + for_bodies),
        "frame_over_warm_allowance": drawing / (FILLS_ALLOWED * warm + for_bodies),
    }))
}

/// All that a window does for a frame but present it: a tick with history on, and the drawing.
pub fn whole_frames(setup: &Setup, frames: u64) -> Result<Value, Error> {
    let mut live = Live::new(setup.clone(), Options::default())?;
    let (mut screen, mut renderer, dt) = (Screen::new(), Renderer::default(), live.game().dt());
    let frame = |_| {
        screen.frame(|canvas| {
            live.update(Duration::from_secs_f64(dt));
            let fraction = live.fraction();
            paint_game(&mut renderer, live.game_mut(), canvas, fraction, dt);
        })
    };
    let mut times: Vec<Duration> = rounds(frames).map(frame).collect();
    require_no_faults(live.game())?;
    times.sort();
    Ok(json!({
        "ms_per_frame": ms(times.iter().sum()) / frames as f64,
        "99th_percentile_ms": ms(times[times.len() * 99 / 100]),
        "slowest_ms": times.last().copied().map(ms),
    }))
}
