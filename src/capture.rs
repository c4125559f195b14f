//! Pictures of a game with no window: one frame, a screenshot, or a clip.

use std::io;
use std::path::Path;

use crate::files::AtomicFile;
use crate::game::Game;
use crate::message::Fault;
use crate::render::{Canvas, GifWriter, Renderer, VIEW_SIZE};

/// A clip is this many times smaller than the view, each way.
const CLIP_SHRINK: u32 = 2;
/// The time between frames, in a GIF's unit: hundredths of a second.
const CLIP_DELAY: u16 = 4;

/// Paints `game` as it is `fraction` of the way through its last tick, `elapsed` seconds after the
/// frame before.
pub fn paint_game(
    renderer: &mut Renderer,
    game: &mut Game,
    canvas: &mut Canvas,
    fraction: f64,
    elapsed: f64,
) {
    let context = renderer.context(canvas, fraction, elapsed);
    let list = game.draw_aimed(context, |frame, told| renderer.aim(frame, told));
    let frame = game.frame(&list, fraction);
    renderer.paint_world(&frame, canvas);
    renderer.paint_screen(&frame, canvas, None);
}

/// Saves the game as it stands as a PNG, and returns what was wrong with its sprites and fonts.
pub fn screenshot(game: &mut Game, path: &Path) -> io::Result<Vec<Fault>> {
    let mut canvas = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
    let mut renderer = Renderer::default();
    paint_game(&mut renderer, game, &mut canvas, 1.0, 0.0);
    canvas.save_png(path)?;
    Ok(renderer.take_faults())
}

/// A GIF of a game, in real time. The file appears on [`Clip::finish`].
pub struct Clip {
    gif: GifWriter<AtomicFile>,
    renderer: Renderer,
    canvas: Canvas,
    /// Game time from the last capture until the next frame is due; `None` before the first.
    due: Option<f64>,
}

impl Clip {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut canvas = Canvas::new(1, 1);
        canvas.resize(
            VIEW_SIZE.0 / CLIP_SHRINK,
            VIEW_SIZE.1 / CLIP_SHRINK,
            1.0 / f64::from(CLIP_SHRINK),
        );
        let gif = GifWriter::new(AtomicFile::create(path)?, &canvas)?;
        Ok(Self { gif, renderer: Renderer::smooth(), canvas, due: None })
    }

    /// Call before the first tick and after each: it draws whichever frames fall in that tick.
    pub fn capture(&mut self, game: &mut Game) -> io::Result<()> {
        let interval = f64::from(CLIP_DELAY) / 100.0;
        let mut due = self.due.map_or(0.0, |due| due - game.dt());
        while due <= 0.0 {
            paint_game(&mut self.renderer, game, &mut self.canvas, 1.0 + due / game.dt(), interval);
            self.gif.add(&self.canvas, CLIP_DELAY)?;
            due += interval;
        }
        self.due = Some(due);
        Ok(())
    }

    /// Returns what was wrong with the game's sprites and fonts.
    pub fn finish(mut self) -> io::Result<Vec<Fault>> {
        self.gif.finish()?.commit()?;
        Ok(self.renderer.take_faults())
    }
}
