//! One frame of a game, layer by layer.

use std::sync::Arc;

use glam::DVec2;

use super::bodies::Bodies;
use super::camera::{Camera, Projection};
use super::circuit::Circuit;
use super::ground::{Ground, Surface};
use super::sprites::Sprites;
use super::{Canvas, commands, fixtures, minimap};
use crate::draw::{CameraRequest, DrawContext, DrawList, Layer};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::script::WorldView;

/// How many times over each layer may paint the canvas; the rest of that layer is left out.
const COATS: u64 = 100;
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
    list: DrawList,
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

    /// Paints the game `fraction` of the way through its last tick, `elapsed` seconds after the
    /// frame before.
    pub fn frame(&mut self, game: &mut Game, canvas: &mut Canvas, fraction: f64, elapsed: f64) {
        self.paint_world(game, canvas, fraction, elapsed);
        self.paint_screen(game, canvas, None);
    }

    /// The part of a frame that is in metres. The view ends where the canvas is clipped.
    pub fn paint_world(
        &mut self,
        game: &mut Game,
        canvas: &mut Canvas,
        fraction: f64,
        elapsed: f64,
    ) {
        self.survey(&game.view());
        let size = canvas.open_part().max;
        let expected = self.camera.projection(size).visible();
        self.list = game.draw(DrawContext { size, visible: expected, fraction });
        let request = self.list.camera.unwrap_or_else(|| self.fit(game));
        if !self.hold_camera {
            self.camera.update(request, size, elapsed);
        }
        let view = self.camera.projection(size);
        let visible = view.visible();
        if visible.min.distance(expected.min) + visible.max.distance(expected.max)
            > JUMP * visible.size().y
        {
            self.list = game.draw(DrawContext { size, visible, fraction });
        }
        self.sprites.refresh(game.sources());
        self.paint_ground(canvas, &game.view(), &view);
        self.paint_things(canvas, &game.view(), &view, fraction);
    }

    /// The rest of the frame that [`Self::paint_world`] began: the screen layer, and the
    /// minimap, which keeps clear of what will be `covered`.
    pub fn paint_screen(&mut self, game: &Game, canvas: &mut Canvas, covered: Option<Bounds>) {
        if let Some(walls) = self.walls {
            let view = self.camera.projection(canvas.open_part().max);
            minimap::paint(canvas, &game.view(), &view, walls, covered, &mut self.bodies.stamps);
        }
        self.paint_layer(canvas, Layer::Screen, None);
    }

    /// What is wrong with the sprites that were asked for, since this was last called.
    pub fn take_complaints(&mut self) -> Vec<String> {
        std::mem::take(&mut self.sprites.complaints)
    }

    /// Takes note of the track, and of how far the walls reach.
    fn survey(&mut self, game: &WorldView) {
        let known = self.circuit.take();
        self.circuit = game.track().map(|track| {
            let same = known.filter(|circuit| Arc::ptr_eq(&circuit.track, track));
            same.unwrap_or_else(|| Circuit::new(Arc::clone(track)))
        });
        let loose = fixtures::loose_walls(game).map(|(_, wall)| [wall.a, wall.b]);
        let circuit = self.circuit.iter().map(|circuit| [circuit.extent.min, circuit.extent.max]);
        self.walls = Bounds::around(loose.chain(circuit).flatten());
    }

    fn paint_ground(&mut self, canvas: &mut Canvas, game: &WorldView, view: &Projection) {
        let surface = match (self.list.background, game.track()) {
            (Some(color), _) => Surface::Plain(color),
            (None, Some(track)) => Surface::Grass { road_width: track.width() },
            (None, None) => Surface::Floor,
        };
        self.ground.paint(canvas, view, surface);
        if let Some(circuit) = &self.circuit {
            circuit.paint(canvas, view, &mut self.ground);
        }
    }

    fn paint_things(
        &mut self,
        canvas: &mut Canvas,
        game: &WorldView,
        view: &Projection,
        fraction: f64,
    ) {
        self.paint_layer(canvas, Layer::Ground, Some(view));
        canvas
            .rationed(COATS, |canvas| fixtures::paint_pads(canvas, game, view, &mut self.sprites));
        self.paint_layer(canvas, Layer::OnPads, Some(view));
        canvas.rationed(COATS, |canvas| fixtures::paint_walls(canvas, game, view));
        canvas.rationed(COATS, |canvas| {
            self.bodies.paint(canvas, game, view, fraction, &mut self.sprites)
        });
        self.paint_layer(canvas, Layer::World, Some(view));
    }

    fn paint_layer(&mut self, canvas: &mut Canvas, layer: Layer, view: Option<&Projection>) {
        canvas.rationed(COATS, |canvas| {
            commands::paint(canvas, self.list.layer(layer), view, &mut self.sprites)
        });
    }

    /// The camera for a scene that asks for none: its walls, and its bodies as they began.
    fn fit(&mut self, game: &Game) -> CameraRequest {
        let known = self.first_sight.take().filter(|(scene, _)| *scene == game.scene());
        let bodies =
            known.and_then(|(_, bodies)| bodies).or_else(|| extent_of_bodies(&game.view()));
        self.first_sight = Some((game.scene(), bodies));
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
