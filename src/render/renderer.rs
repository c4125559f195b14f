//! One frame of a game, layer by layer.

use std::sync::Arc;

use glam::DVec2;

use super::bodies::Bodies;
use super::camera::{Camera, Projection};
use super::circuit::Circuit;
use super::ground::{Ground, Surface};
use super::palette::BLACK;
use super::sprites::Sprites;
use super::{Canvas, belts, commands, fixtures, joints, maps, minimap};
use crate::draw::{CameraRequest, Command, DrawContext, Layer, Shape};
use crate::game::Frame;
use crate::geometry::Bounds;
use crate::limits;
use crate::message::Fault;
use crate::script::WorldView;
use crate::source::ScriptKind;

/// How many times over each layer may paint the canvas; the rest of that layer is left out.
const MOST_OVERDRAW: u64 = 400;
/// The most sprites that are checked for hiding the ground. More take longer to check than the
/// ground takes to paint.
const MOST_TILES: usize = 2000;
/// The room left around what the camera fits by itself, as a share of its shorter side.
const FIT_MARGIN: f64 = 0.08;
/// What is shown of a world with nothing in it, in metres.
const EMPTY_SPAN: f64 = 20.0;
/// Scripts are told what was in view a frame ago. If that moved by this share, they draw again.
const JUMP: f64 = 0.1;

/// Draws games. It holds the cameras and caches, so keep one from frame to frame.
#[derive(Default)]
pub struct Renderer {
    /// Only the first is in use unless the screen is split.
    pub cameras: [Camera; limits::CAMERAS],
    /// How many cameras are in use besides the first.
    splits: usize,
    /// Keeps the cameras where they are, whatever scripts ask.
    pub hold_camera: bool,
    /// One for each camera.
    grounds: [Ground; limits::CAMERAS],
    circuit: Option<Circuit>,
    bodies: Bodies,
    sprites: Sprites,
    faults: Vec<Fault>,
    /// The scene that was last reported for drawing too much.
    overdrawn: Option<String>,
    /// The rectangle that holds all the walls, but for those of maps.
    walls: Option<Bounds>,
    /// A scene, and where its bodies were when it was first seen.
    first_sight: Option<(String, Option<Bounds>)>,
}

impl Renderer {
    /// A renderer that leaves the grain out of the ground, so that its frames compress well.
    pub fn smooth() -> Self {
        Self { grounds: std::array::from_fn(|_| Ground::smooth()), ..Self::default() }
    }

    /// What each camera shows, where the game has this much of the window.
    pub fn views(&self, size: DVec2) -> Vec<Projection> {
        self.cameras[..=self.splits].iter().map(|camera| camera.projection(size)).collect()
    }

    /// The place of the camera that is seen at `pixel`, or else of the first.
    pub fn camera_at(&self, pixel: Option<DVec2>, size: DVec2) -> usize {
        let shows = |view: &Projection| pixel.is_some_and(|pixel| view.area().contains(pixel));
        self.views(size).iter().rposition(shows).unwrap_or(0)
    }

    /// Whether the next frame will differ even if the game stands still.
    pub fn is_easing(&self) -> bool {
        self.cameras[..=self.splits].iter().any(Camera::is_easing)
    }

    fn visible(&self, size: DVec2) -> Bounds {
        let views = self.views(size);
        views.iter().map(Projection::visible).fold(views[0].visible(), Bounds::union)
    }

    /// What to tell the `draw` hooks of a frame that is `elapsed` seconds after the one before. The
    /// view ends where the canvas is clipped.
    pub fn context(&self, canvas: &Canvas, fraction: f64, elapsed: f64) -> DrawContext {
        let size = canvas.open_part().max;
        let (visible, cameras) = (self.visible(size), self.cameras);
        let elapsed = Some(elapsed).filter(|_| !self.hold_camera);
        DrawContext { size, visible, fraction, cameras, elapsed, has_tools: true }
    }

    /// Moves the cameras as `frame` asks. If the view has jumped from the one that the hooks were
    /// `told` of, gives the context to run them in again.
    pub fn aim(&mut self, frame: &Frame, told: DrawContext) -> Option<DrawContext> {
        self.measure_walls(&frame.world);
        let elapsed = told.elapsed?;
        let asked = &frame.list.cameras[..];
        let specs = if asked.is_empty() { &[self.fit(frame).into()] } else { asked };
        self.splits = specs.len() - 1;
        for (camera, spec) in self.cameras.iter_mut().zip(specs) {
            camera.obey(spec, told.size, elapsed);
        }
        let visible = self.visible(told.size);
        let moved = visible.min.distance(told.visible.min) + visible.max.distance(told.visible.max);
        (moved > JUMP * visible.size().y).then_some(DrawContext { visible, elapsed: None, ..told })
    }

    /// Paints the part of a frame that is in metres. Call [`Self::aim`] first.
    pub fn paint_world(&mut self, frame: &Frame, canvas: &mut Canvas) {
        let (whole, views) = (canvas.open_part(), self.views(canvas.open_part().max));
        self.faults.extend(canvas.use_fonts(&frame.sources));
        self.sprites.refresh(frame.sources.clone(), frame.pixel_art);
        self.bodies.hides_shadows = frame.list.hide_shadows;
        if views[0].area() != whole {
            canvas.block(whole, BLACK);
        }
        for (place, view) in views.iter().enumerate() {
            canvas.clipped(view.area(), |canvas| {
                if !self.is_ground_hidden(canvas, frame, view) {
                    self.paint_ground(canvas, frame, view, place);
                }
                self.paint_things(canvas, frame, view);
            });
        }
    }

    /// Paints the rest: the screen layer, and the minimaps, which keep clear of what will be
    /// `covered`.
    pub fn paint_screen(&mut self, frame: &Frame, canvas: &mut Canvas, covered: Option<Bounds>) {
        if let Some(walls) = self.walls.filter(|_| !frame.list.hide_minimap) {
            for view in self.views(canvas.open_part().max) {
                minimap::paint(
                    canvas,
                    &frame.world,
                    &view,
                    walls,
                    covered,
                    &mut self.bodies.stamps,
                );
            }
        }
        self.paint_layer(canvas, frame, Layer::Screen, None);
    }

    /// What has gone wrong with the fonts, the pictures and the drawing since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.faults.drain(..).chain(self.sprites.faults.drain(..)).collect()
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

    /// Whether a map, or the sprites that a layer starts with, make a floor that fills the view.
    fn is_ground_hidden(&mut self, canvas: &mut Canvas, frame: &Frame, view: &Projection) -> bool {
        let sprites = &mut self.sprites;
        let layers =
            [(Layer::Ground, Some(view)), (Layer::World, Some(view)), (Layer::Screen, None)];
        frame.world.maps().any(|map| {
            canvas.would_be_covered(|canvas| {
                maps::paint(canvas, map, false, view, frame.time, sprites)
            })
        }) || layers.into_iter().any(|(layer, view)| {
            let (all, is_sprite) =
                (frame.list.layer(layer), |it: &&Command| matches!(it.shape, Shape::Sprite { .. }));
            let first = &all[..all.iter().take(MOST_TILES).take_while(is_sprite).count()];
            !first.is_empty()
                && canvas.would_be_covered(|canvas| commands::paint(canvas, first, view, sprites))
        })
    }

    fn paint_ground(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        view: &Projection,
        place: usize,
    ) {
        let surface = match (frame.list.background, frame.world.track()) {
            (Some(color), _) => Surface::Plain(color),
            (None, Some(track)) => Surface::Grass { road_width: track.width() },
            (None, None) => Surface::Floor,
        };
        self.grounds[place].paint(canvas, view, surface);
        if let Some(circuit) = &self.circuit {
            circuit.paint(canvas, view, &mut self.grounds[place]);
        }
    }

    fn paint_things(&mut self, canvas: &mut Canvas, frame: &Frame, view: &Projection) {
        let Frame { world, list, fraction, .. } = frame;
        self.paint_maps(canvas, frame, view, false);
        self.paint_layer(canvas, frame, Layer::Ground, Some(view));
        self.within_limit(canvas, frame, |this, canvas| {
            fixtures::paint_pads(canvas, world, view, *fraction, &mut this.sprites)
        });
        self.paint_layer(canvas, frame, Layer::OnPads, Some(view));
        self.within_limit(canvas, frame, |_, canvas| {
            joints::paint_rails(canvas, world, view, *fraction);
            fixtures::paint_walls(canvas, world, view, !list.hide_shadows);
        });
        self.within_limit(canvas, frame, |this, canvas| {
            this.bodies.paint(canvas, world, view, *fraction, &mut this.sprites)
        });
        self.within_limit(canvas, frame, |_, canvas| {
            belts::paint(canvas, world, view, *fraction);
            joints::paint(canvas, world, view, *fraction);
        });
        self.paint_maps(canvas, frame, view, true);
        self.paint_layer(canvas, frame, Layer::World, Some(view));
    }

    fn paint_maps(&mut self, canvas: &mut Canvas, frame: &Frame, view: &Projection, above: bool) {
        self.within_limit(canvas, frame, |this, canvas| {
            for map in frame.world.maps() {
                maps::paint(canvas, map, above, view, frame.time, &mut this.sprites);
            }
        });
    }

    fn paint_layer(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        layer: Layer,
        view: Option<&Projection>,
    ) {
        self.within_limit(canvas, frame, |this, canvas| {
            commands::paint(canvas, frame.list.layer(layer), view, &mut this.sprites)
        });
    }

    /// Paints one layer. If that is cut short, it says so, once for each scene.
    fn within_limit(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        paint: impl FnOnce(&mut Self, &mut Canvas),
    ) {
        let is_whole = canvas.with_overdraw_limit(MOST_OVERDRAW, |canvas| paint(self, canvas));
        if is_whole || self.overdrawn.as_ref() == Some(&frame.scene) {
            return;
        }
        self.overdrawn = Some(frame.scene.clone());
        let file = ScriptKind::Scene.path(&frame.scene);
        let origin = frame.sources.scene(&frame.scene).map_or(&file, |file| &file.origin).clone();
        let message = format!(
            "drawing has a limit of {MOST_OVERDRAW} windows' worth of pixels in one layer, so the \
             rest of that layer was left out"
        );
        self.faults.push(Fault { file, origin, message, ..Fault::default() });
    }

    /// The camera for a scene that asks for none: its walls and maps, and its bodies as they began.
    fn fit(&mut self, frame: &Frame) -> CameraRequest {
        let known = self.first_sight.take().filter(|(scene, _)| *scene == frame.scene);
        let bodies =
            known.and_then(|(_, bodies)| bodies).or_else(|| extent_of_bodies(&frame.world));
        self.first_sight = Some((frame.scene.clone(), bodies));
        let fixed =
            frame.world.maps().map(|map| map.bounds()).chain(self.walls).reduce(Bounds::union);
        let corners =
            [fixed, bodies].into_iter().flatten().flat_map(|bounds| [bounds.min, bounds.max]);
        let extent = match (Bounds::around(corners), fixed) {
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
