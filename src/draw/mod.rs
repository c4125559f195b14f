//! What scripts ask to have drawn in one frame, and what they are told about that frame.

pub mod camera;
mod color;
mod sprite;

pub use color::{Color, Look, Style};
pub use sprite::{Crop, Sprite};

use std::sync::Arc;

use glam::DVec2;

use crate::geometry::Bounds;
use crate::limits;
use camera::Camera;

/// What a `draw` hook can know about the frame it is drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawContext {
    /// The size of the view in logical pixels.
    pub size: DVec2,
    /// The rectangle that holds the ground in view, in metres.
    pub visible: Bounds,
    /// How far the frame lies from the previous tick (0) to the present one (1).
    pub fraction: f64,
    /// As the last frame left them.
    pub cameras: [Camera; limits::CAMERAS],
    /// The seconds by which they will move on in this frame. `None` while they are held still.
    pub elapsed: Option<f64>,
    /// Whether the player can rewind, tune and choose scenes.
    pub has_tools: bool,
}

impl DrawContext {
    /// What will be in view if the frame ends with these `cameras`.
    pub fn visible_with(&self, cameras: &[CameraSpec]) -> Bounds {
        let Some(elapsed) = self.elapsed else { return self.visible };
        let seen = cameras.iter().zip(self.cameras).map(|(spec, mut camera)| {
            camera.obey(spec, self.size, elapsed);
            camera.projection(self.size).visible()
        });
        seen.reduce(Bounds::union).unwrap_or(self.visible)
    }
}

impl Default for DrawContext {
    /// A 1280 by 720 view of the origin, for running `draw` hooks with nobody watching.
    fn default() -> Self {
        let half = DVec2::new(64.0, 36.0);
        Self {
            size: half * 20.0,
            visible: Bounds { min: -half, max: half },
            fraction: 1.0,
            cameras: Default::default(),
            elapsed: Some(0.0),
            has_tools: true,
        }
    }
}

/// Where a command is drawn, which also decides the unit of its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    /// Metres, beneath the pads and the bodies.
    Ground,
    /// What a pad's script paints on the ground, which lies over the pads.
    OnPads,
    /// Metres, above the bodies.
    #[default]
    World,
    /// Logical pixels from the top left, above everything else.
    Screen,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// In logical pixels.
    pub size: f32,
    pub align: Align,
    pub bold: bool,
    pub mono: bool,
}

impl TextStyle {
    pub const fn new(size: f32) -> Self {
        Self { size, align: Align::Left, bold: false, mono: false }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn mono(self) -> Self {
        Self { mono: true, ..self }
    }

    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

/// Coordinates and sizes are finite and in the layer's unit; a `width` is in logical pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Circle {
        centre: DVec2,
        radius: f64,
    },
    Ring {
        centre: DVec2,
        radius: f64,
        width: f32,
    },
    Line {
        from: DVec2,
        to: DVec2,
        width: f32,
    },
    Arrow {
        from: DVec2,
        to: DVec2,
        width: f32,
    },
    Path {
        points: Vec<DVec2>,
        width: f32,
    },
    Polygon {
        points: Vec<DVec2>,
    },
    Rect {
        bounds: Bounds,
        corner: f64,
    },
    /// `at.y` is the middle of the first line.
    Text {
        at: DVec2,
        text: String,
        style: TextStyle,
    },
    /// `size` is the length of its longer side.
    Sprite {
        sprite: Arc<Sprite>,
        centre: DVec2,
        size: f64,
        angle: f64,
    },
    /// The rest of the layer keeps inside these logical pixels.
    Clip(Option<Bounds>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub shape: Shape,
    pub color: Color,
}

/// Where a script wants the camera. The player's own zoom and pan are added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraRequest {
    /// Centre on a point, showing `span` metres from top to bottom.
    At { centre: DVec2, span: f64 },
    /// The same for a body at `centre`: the camera looks ahead of it, and eases.
    Follow { centre: DVec2, velocity: DVec2, span: f64 },
    /// Show the whole of a rectangle.
    Fit(Bounds),
}

/// One camera, as a script describes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraSpec {
    pub request: CameraRequest,
    /// How far it is turned anticlockwise, in radians.
    pub angle: f64,
    /// Its part of the window, in shares from the top left. `None` for all of it.
    pub viewport: Option<Bounds>,
    /// Whether the player is kept from panning and zooming it.
    pub locked: bool,
}

impl From<CameraRequest> for CameraSpec {
    fn from(request: CameraRequest) -> Self {
        Self { request, angle: 0.0, viewport: None, locked: false }
    }
}

/// Everything that the `draw` hooks of one frame asked for, in the order they asked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList {
    layers: [Vec<Command>; 4],
    /// The last call wins. With none, one camera fits the walls.
    pub cameras: Vec<CameraSpec>,
    pub background: Option<Color>,
    pub hide_minimap: bool,
    pub hide_shadows: bool,
    pub hide_cursor: bool,
}

impl DrawList {
    pub fn push(&mut self, layer: Layer, command: Command) {
        self.layers[layer as usize].push(command);
    }

    pub fn layer(&self, layer: Layer) -> &[Command] {
        &self.layers[layer as usize]
    }
}
