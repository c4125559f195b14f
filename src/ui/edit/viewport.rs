//! The picture of the work. Its camera is the editor's own, whatever scripts ask.

use glam::DVec2;

use super::chrome::clear_part;
use crate::draw::CameraRequest;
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
}

impl Viewport {
    pub fn showing(home: Option<Bounds>) -> Self {
        let canvas = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
        let mut viewport = Self { canvas, renderer: Renderer::default(), home };
        viewport.aim();
        viewport
    }

    pub fn show(&mut self, home: Option<Bounds>) {
        self.home = home;
        self.renderer.camera.recentre();
        self.aim();
    }

    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.canvas.resize(width, height, scale);
        self.aim();
    }

    /// Of all the window but the side panel.
    pub fn projection(&self) -> Projection {
        let window = self.canvas.size();
        self.renderer.camera.projection(window - DVec2::X * sidebar::width_in(window))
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
        self.renderer.camera.update(CameraRequest::At { centre, span }, 0.0, size, 0.0);
    }
}
