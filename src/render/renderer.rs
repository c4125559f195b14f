//! One frame of a game, layer by layer.

use std::sync::Arc;

use glam::DVec2;

use super::bodies::Bodies;
use super::camera::{Camera, Projection};
use super::circuit::Circuit;
use super::ground::{Ground, Surface};
use super::sprites::Sprites;
use super::{Canvas, commands, fixtures, joints, minimap};
use crate::draw::{CameraRequest, Command, DrawContext, Layer};
use crate::game::Frame;
use crate::geometry::Bounds;
use crate::message::Fault;
use crate::script::WorldView;

/// How many times over each layer may paint the canvas; the rest of that layer is left out.
const MOST_OVERDRAW: u64 = 100;
/// The room left around what the camera fits by itself, as a share of its shorter side.
const FIT_MARGIN: f64 = 0.08;
/// What is shown of a world with nothing in it, in metres.
const EMPTY_SPAN: f64 = 20.0;
/// Scripts are told what was in view a frame ago. If that moved by this share, they draw again.
const JUMP: f64 = 0.1;

/// Draws games. It holds the camera and caches, so keep one from frame to frame.
#[derive(Default)]
pub struct Renderer {
    pub camera: Camera,
    /// Keeps the camera where it is, whatever scripts ask.
    pub hold_camera: bool,
    ground: Ground,
    circuit: Option<Circuit>,
    bodies: Bodies,
    sprites: Sprites,
    font_faults: Vec<Fault>,
    /// The rectangle that holds all the walls.
    walls: Option<Bounds>,
    /// A scene, and where its bodies were when it was first seen.
    first_sight: Option<(String, Option<Bounds>)>,
}

impl Renderer {
    /// A renderer that leaves the grain out of the ground, so that its frames compress well.
    pub fn smooth() -> Self {
        Self { ground: Ground::smooth(), ..Self::default() }
    }

    /// What to tell the `draw` hooks of the next frame. The view ends where the canvas is clipped.
    pub fn context(&self, canvas: &Canvas, fraction: f64) -> DrawContext {
        let size = canvas.open_part().max;
        DrawContext { size, visible: self.camera.projection(size).visible(), fraction }
    }

    /// Moves the camera as `frame` asks, `elapsed` seconds after the frame before. If the view has
    /// jumped from the one that the hooks were `told` of, gives the context to run them in again.
    pub fn aim(&mut self, frame: &Frame, told: DrawContext, elapsed: f64) -> Option<DrawContext> {
        self.measure_walls(&frame.world);
        let request = frame.list.camera.unwrap_or_else(|| self.fit(frame));
        if !self.hold_camera {
            self.camera.update(request, frame.list.camera_angle, told.size, elapsed);
        }
        let visible = self.camera.projection(told.size).visible();
        let moved = visible.min.distance(told.visible.min) + visible.max.distance(told.visible.max);
        (moved > JUMP * visible.size().y).then_some(DrawContext { visible, ..told })
    }

    /// Paints the part of a frame that is in metres. Call [`Self::aim`] first.
    pub fn paint_world(&mut self, frame: &Frame, canvas: &mut Canvas) {
        let view = self.camera.projection(canvas.open_part().max);
        self.font_faults.extend(canvas.use_fonts(&frame.sources));
        self.sprites.refresh(frame.sources.clone());
        self.paint_ground(canvas, frame, &view);
        self.paint_things(canvas, frame, &view);
    }

    /// Paints the rest: the screen layer, and the minimap, which keeps clear of what will be
    /// `covered`.
    pub fn paint_screen(&mut self, frame: &Frame, canvas: &mut Canvas, covered: Option<Bounds>) {
        if let Some(walls) = self.walls.filter(|_| !frame.list.hide_minimap) {
            let view = self.camera.projection(canvas.open_part().max);
            minimap::paint(canvas, &frame.world, &view, walls, covered, &mut self.bodies.stamps);
        }
        self.paint_layer(canvas, frame.list.layer(Layer::Screen), None);
    }

    /// What is wrong with the fonts and the sprites, since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.font_faults.drain(..).chain(self.sprites.faults.drain(..)).collect()
    }

    /// The same, as messages.
    pub fn take_errors(&mut self) -> Vec<String> {
        self.take_faults().iter().map(Fault::to_string).collect()
    }

    /// Takes note of the track, and of how far the walls reach.
    fn measure_walls(&mut self, game: &WorldView) {
        let known = self.circuit.take();
        self.circuit = game.track().map(|track| {
            let same = known.filter(|circuit| Arc::ptr_eq(&circuit.track, track));
            same.unwrap_or_else(|| Circuit::new(Arc::clone(track)))
        });
        let loose = fixtures::loose_walls(game).map(|(_, wall)| [wall.a, wall.b]);
        let circuit = self.circuit.iter().map(|circuit| [circuit.extent.min, circuit.extent.max]);
        self.walls = Bounds::around(loose.chain(circuit).flatten());
    }

    fn paint_ground(&mut self, canvas: &mut Canvas, frame: &Frame, view: &Projection) {
        let surface = match (frame.list.background, frame.world.track()) {
            (Some(color), _) => Surface::Plain(color),
            (None, Some(track)) => Surface::Grass { road_width: track.width() },
            (None, None) => Surface::Floor,
        };
        self.ground.paint(canvas, view, surface);
        if let Some(circuit) = &self.circuit {
            circuit.paint(canvas, view, &mut self.ground);
        }
    }

    fn paint_things(&mut self, canvas: &mut Canvas, frame: &Frame, view: &Projection) {
        let Frame { world, list, fraction, .. } = frame;
        self.paint_layer(canvas, list.layer(Layer::Ground), Some(view));
        canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| {
            fixtures::paint_pads(canvas, world, view, *fraction, &mut self.sprites)
        });
        self.paint_layer(canvas, list.layer(Layer::OnPads), Some(view));
        canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| {
            joints::paint_rails(canvas, world, view, *fraction);
            fixtures::paint_walls(canvas, world, view);
        });
        canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| {
            self.bodies.paint(canvas, world, view, *fraction, &mut self.sprites)
        });
        canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| {
            joints::paint(canvas, world, view, *fraction)
        });
        self.paint_layer(canvas, list.layer(Layer::World), Some(view));
    }

    fn paint_layer(&mut self, canvas: &mut Canvas, layer: &[Command], view: Option<&Projection>) {
        canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| {
            commands::paint(canvas, layer, view, &mut self.sprites)
        });
    }

    /// The camera for a scene that asks for none: its walls, and its bodies as they began.
    fn fit(&mut self, frame: &Frame) -> CameraRequest {
        let known = self.first_sight.take().filter(|(scene, _)| *scene == frame.scene);
        let bodies =
            known.and_then(|(_, bodies)| bodies).or_else(|| extent_of_bodies(&frame.world));
        self.first_sight = Some((frame.scene.clone(), bodies));
        let corners =
            [self.walls, bodies].into_iter().flatten().flat_map(|bounds| [bounds.min, bounds.max]);
        let extent = match (Bounds::around(corners), self.walls) {
            (Some(extent), Some(_)) => extent,
            (extent, _) => {
                let extent = extent.unwrap_or(Bounds::centred(DVec2::ZERO, DVec2::ZERO));
                Bounds::centred(extent.centre(), extent.size().max(DVec2::splat(EMPTY_SPAN)))
            }
        };
        let size = extent.size();
        CameraRequest::Fit(
            extent.grown(FIT_MARGIN * size.min_element().max(size.max_element() / 4.0)),
        )
    }
}

fn extent_of_bodies(game: &WorldView) -> Option<Bounds> {
    let world = game.world();
    let bodies = world.bodies().iter().map(|body| (body.position.truncate(), body.hull.radius()));
    let discs = bodies.chain(world.pads().iter().map(|pad| (pad.centre, pad.radius)));
    Bounds::around(discs.flat_map(|(centre, radius)| [centre - radius, centre + radius]))
}
