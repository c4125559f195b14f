//! The picture of the model. Its camera is the editor's own, whatever scripts ask.

use glam::DVec2;

use super::chrome::clear_part;
use crate::draw::CameraRequest;
use crate::game::{Frame, Game};
use crate::geometry::Bounds;
use crate::render::{Canvas, Projection, Renderer, VIEW_SIZE};
use crate::ui::panels::sidebar;

/// The height of the view of an empty level, in metres.
const EMPTY_SPAN: f64 = 24.0;
/// The view is this many times as large as what it is to show.
const ROOM: f64 = 1.1;

pub struct Viewport {
    pub canvas: Canvas,
    pub renderer: Renderer,
    /// What it shows before any zoom or pan.
    home: Option<Bounds>,
    /// The last picture of a game that is standing still, and the view that it was of.
    kept: Option<(Projection, Vec<u32>)>,
}

impl Viewport {
    pub fn showing(home: Option<Bounds>) -> Self {
        let canvas = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
        let mut viewport = Self { canvas, renderer: Renderer::default(), home, kept: None };
        viewport.aim();
        viewport
    }

    pub fn show(&mut self, home: Option<Bounds>) {
        self.home = home;
        self.renderer.cameras[0].recentre();
        self.aim();
    }

    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.canvas.resize(width, height, scale);
        self.aim();
    }

    /// The projection of the window without its side panel.
    pub fn projection(&self) -> Projection {
        let window = self.canvas.size();
        self.renderer.cameras[0].projection(window - DVec2::X * sidebar::width_in(window))
    }

    /// Paints the world of `game`. While it `is_still`, one picture of it serves for every frame.
    pub fn paint(&mut self, game: &mut Game, is_still: bool) {
        let view = self.projection();
        let Self { canvas, renderer, kept, .. } = self;
        let fits =
            |(of, pixels): &&(_, Vec<_>)| *of == view && pixels.len() == canvas.pixels().len();
        if let Some((_, pixels)) = kept.as_ref().filter(|_| is_still).filter(fits) {
            return canvas.restore(pixels);
        }
        canvas.clipped(Bounds::new(DVec2::ZERO, view.size), |canvas| {
            let context = renderer.context(canvas, 1.0, 0.0);
            let list = game.draw_aimed(context, |frame: &Frame, told| renderer.aim(frame, told));
            renderer.paint_world(&game.frame(&list, 1.0), canvas);
        });
        *kept = is_still.then(|| (view, canvas.pixels().to_vec()));
    }

    fn aim(&mut self) {
        let size = self.projection().size;
        let clear = clear_part(size);
        let (centre, span) = self.home.map_or((DVec2::ZERO, EMPTY_SPAN), |home| {
            let shown = Bounds::centred(home.centre(), home.size() * ROOM);
            let fit = Projection::fitting(shown, clear.size());
            (fit.world(size / 2.0 - clear.min), size.y / fit.scale)
        });
        self.renderer.hold_camera = true;
        self.renderer.cameras[0].update(CameraRequest::At { centre, span }, 0.0, size, 0.0);
    }
}
