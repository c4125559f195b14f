//! Bodies and their shadows. Height shows twice: a body grows, and its shadow falls further off.
//! Where neither can tell any more, the height is written beside it.

use glam::{DVec2, DVec3};

use super::ball::{Orb, Stamps};
use super::boxes::Slab;
use super::camera::Projection;
use super::palette::{self, GLASS, INK, PANEL, SHADOW};
use super::prisms::{Prism, boundaries};
use super::sprites::{Placement, Sprites};
use super::{Canvas, SUNWARD};
use crate::draw::{Color, Look, Sprite, Style, TextStyle};
use crate::geometry::Bounds;
use crate::physics::{Body, Frame, Hull};
use crate::script::WorldView;

/// At this height, in metres, a body looks half as large again; it never looks twice as large.
const HALFWAY_HEIGHT: f64 = 4.0;
/// How far a shadow lies from its body for each metre of height.
const SHADOW_LENGTH: f64 = 0.9;
/// A grounded body smaller than this many logical pixels in radius casts no shadow.
const SHADOWED_FROM: f64 = 4.0;
/// Only this many bodies have their height written, the highest first.
const MOST_LABELS: usize = 12;
const LABEL: TextStyle = TextStyle::new(13.0);
/// In logical pixels.
const LABEL_MARGIN: DVec2 = DVec2::new(5.0, 9.0);
const BOX_SHADOW: f64 = 0.38;
/// A curve is drawn as straight pieces, which stray from it by about this many logical pixels.
const CURVE_ERROR: f64 = 0.15;
/// A car is braking when its controller pushes backward at least this share as hard as sideways.
const BRAKING: f64 = 0.5;

/// How many times its true size a body looks at height `z`.
pub fn size_at_height(z: f64) -> f64 {
    1.0 + z / (z + HALFWAY_HEIGHT)
}

/// Where on the screen the shadow of a point falls.
pub fn shadow_of(point: DVec3, view: &Projection) -> DVec2 {
    view.screen(point.truncate()) - SUNWARD * point.z * SHADOW_LENGTH * view.scale
}

/// A body in view.
#[derive(Clone, Copy)]
struct Figure {
    index: usize,
    position: DVec3,
    /// Of the whole hull on the ground, in logical pixels.
    radius: f64,
}

#[derive(Default)]
pub(super) struct Bodies {
    pub stamps: Stamps,
    pub hides_shadows: bool,
    grounded: Vec<Figure>,
    airborne: Vec<Figure>,
}

impl Bodies {
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        game: &WorldView,
        view: &Projection,
        fraction: f64,
        sprites: &mut Sprites,
    ) {
        self.gather(game.world().bodies(), view, fraction);
        let mut painter =
            Painter { canvas, game, view, fraction, sprites, stamps: &mut self.stamps };
        let casts = |figure: &&Figure| {
            !self.hides_shadows && (figure.radius >= SHADOWED_FROM || figure.position.z > 0.0)
        };
        for figure in self.grounded.iter().filter(casts) {
            painter.shadow(figure);
        }
        self.grounded.iter().for_each(|figure| painter.body(figure));
        self.airborne.iter().filter(casts).for_each(|figure| painter.shadow(figure));
        self.airborne.iter().for_each(|figure| painter.body(figure));

        // A shadow that lies half the view away is seldom on the screen.
        let visible = view.visible();
        let far = visible.size().min_element() / 2.0 / SHADOW_LENGTH;
        let high = self.airborne.iter().rev().take_while(|figure| figure.position.z > far);
        let seen = high.filter(|figure| visible.contains(figure.position.truncate()));
        seen.take(MOST_LABELS).for_each(|figure| painter.height(figure));
    }

    fn gather(&mut self, bodies: &[Body], view: &Projection, fraction: f64) {
        self.grounded.clear();
        self.airborne.clear();
        let visible = view.visible();
        for (index, body) in bodies.iter().enumerate() {
            let (position, radius) = (body.pose_at(fraction).position, body.hull.radius());
            let reach = 2.0 * radius + position.z * SHADOW_LENGTH;
            if !body.removed && visible.grown(reach).contains(position.truncate()) {
                let layer = if position.z > 0.0 { &mut self.airborne } else { &mut self.grounded };
                layer.push(Figure { index, position, radius: radius * view.scale });
            }
        }
        self.airborne.sort_by(|a, b| a.position.z.total_cmp(&b.position.z));
    }
}

pub fn color_of(body: &Body, look: &Look) -> Color {
    look.color.unwrap_or_else(|| palette::of_body(body.id.0))
}

/// How a body is drawn.
enum Drawn<'a> {
    Not,
    Sprite(&'a Sprite),
    Ball,
    /// A car or a crate, that fills the box which holds the hull.
    Slab,
    Bevelled,
    Flat,
}

impl<'a> Drawn<'a> {
    fn of(body: &Body, look: &'a Look) -> Self {
        match (look.style, &look.sprite, &body.hull) {
            (Some(Style::None), ..) => Self::Not,
            (_, Some(name), _) => Self::Sprite(name),
            (Some(Style::Plain), ..) => Self::Flat,
            (Some(Style::Car), ..) | (_, _, Hull::Box { .. }) => Self::Slab,
            (None, _, Hull::Sphere { .. }) => Self::Ball,
            _ => Self::Bevelled,
        }
    }
}

struct Painter<'a> {
    canvas: &'a mut Canvas,
    game: &'a WorldView<'a>,
    view: &'a Projection,
    fraction: f64,
    sprites: &'a mut Sprites,
    stamps: &'a mut Stamps,
}

impl Painter<'_> {
    fn body(&mut self, figure: &Figure) {
        let (body, look) =
            (&self.game.world().bodies()[figure.index], self.game.body_look(figure.index));
        let centre = self.view.screen(figure.position.truncate());
        let (color, size) = (color_of(body, look), size_at_height(figure.position.z));
        match Drawn::of(body, look) {
            Drawn::Not => {}
            Drawn::Sprite(name) => self.sprites.paint(
                self.canvas,
                name,
                self.placement(body, centre, size),
                color,
                false,
            ),
            Drawn::Bevelled => self
                .prisms(body, centre, size)
                .iter()
                .for_each(|prism| prism.paint(self.canvas, color)),
            Drawn::Flat => self
                .prisms(body, centre, size)
                .iter()
                .for_each(|prism| prism.paint_flat(self.canvas, color)),
            Drawn::Slab => {
                self.slab(body, look, centre, size).paint(self.canvas, color, is_braking(body))
            }
            Drawn::Ball => {
                let radius = figure.radius * size;
                self.stamps.paint(self.canvas, Orb::Ball, centre, radius, color);
                if radius >= SHADOWED_FROM && self.game.has_controller(figure.index) {
                    self.nose(body, centre, radius);
                }
            }
        }
    }

    fn height(&mut self, figure: &Figure) {
        if self.game.body_look(figure.index).style == Some(Style::None) {
            return;
        }
        let z = figure.position.z;
        let text = if z < 10.0 { format!("{z:.1} m") } else { format!("{z:.0} m") };
        let beside = figure.radius * size_at_height(z) + 2.0 * LABEL_MARGIN.x;
        let at = self.view.screen(figure.position.truncate()) + DVec2::X * beside;
        let size = DVec2::X * self.canvas.text_width(&text, LABEL) + 2.0 * LABEL_MARGIN;
        let plate = Bounds::new(at - LABEL_MARGIN, size);
        self.canvas.rect(plate, LABEL_MARGIN.x, PANEL.with_alpha(0.8));
        self.canvas.text(at, &text, LABEL, INK);
    }

    fn shadow(&mut self, figure: &Figure) {
        let (body, look) =
            (&self.game.world().bodies()[figure.index], self.game.body_look(figure.index));
        let [length, width, _] = body.hull.size();
        let is_compound = matches!(body.hull, Hull::Compound(_));
        let lift = DVec3::Z
            * 0.18
            * if is_compound { 2.0 * body.hull.half_width() } else { length.min(width) };
        let centre = shadow_of(figure.position + lift, self.view);
        let color = Color { a: color_of(body, look).a, ..SHADOW };
        let hard = color.with_alpha(BOX_SHADOW);
        match Drawn::of(body, look) {
            Drawn::Not => {}
            Drawn::Sprite(name) => {
                self.sprites.paint(self.canvas, name, self.placement(body, centre, 1.0), hard, true)
            }
            Drawn::Bevelled | Drawn::Flat => self
                .prisms(body, centre, 1.0)
                .iter()
                .for_each(|prism| prism.paint_flat(self.canvas, hard)),
            Drawn::Slab => self.slab(body, look, centre, 1.04).paint_shadow(self.canvas, hard),
            Drawn::Ball => {
                self.stamps.paint(self.canvas, Orb::Shadow, centre, figure.radius * 1.2, color)
            }
        }
    }

    /// Shows that a ball is being driven, and which way.
    fn nose(&mut self, body: &Body, centre: DVec2, radius: f64) {
        let heading = body.velocity.truncate().normalize_or(DVec2::from_angle(body.angle));
        let forward = self.view.direction(heading) * radius;
        let dart = [(0.72, 0.0), (-0.4, 0.5), (-0.15, 0.0), (-0.4, -0.5)];
        let corners = dart.map(|(x, y)| centre + forward.rotate(DVec2::new(x, y)));
        self.canvas.polygon(corners, GLASS.with_alpha(0.8));
    }

    /// One for each of its shapes. The cuts in a concave one do not show.
    fn prisms(&self, body: &Body, centre: DVec2, size: f64) -> Vec<Prism> {
        let scale = self.view.scale * size;
        let step = |rounding: f64| (8.0 * CURVE_ERROR / (rounding * scale)).sqrt().clamp(0.05, 0.8);
        let turn = Frame::new(DVec2::ZERO, body.pose_at(self.fraction).angle);
        let place = |point| centre + self.view.direction(turn.to_world(point)) * scale;
        let half_width = body.hull.half_width() * scale;
        let prism = |(boundary, inside): (Vec<DVec2>, Option<DVec2>)| Prism {
            boundary: boundary.into_iter().map(place).collect(),
            centre: inside.map(place),
            half_width,
        };
        boundaries(&body.hull, step).into_iter().map(prism).collect()
    }

    /// From a body's centre of mass to the middle of the box that holds it, on the screen.
    fn lean(&self, body: &Body, size: f64) -> DVec2 {
        let turn = DVec2::from_angle(body.pose_at(self.fraction).angle);
        let lean = turn.rotate(body.hull.middle());
        self.view.direction(lean) * self.view.scale * size
    }

    fn slab(&self, body: &Body, look: &Look, centre: DVec2, size: f64) -> Slab {
        let [length, width, _] = body.hull.size();
        let heading = self.view.direction(DVec2::from_angle(body.pose_at(self.fraction).angle));
        let half = heading * self.view.scale * size / 2.0;
        let centre = centre + self.lean(body, size);
        Slab { centre, forward: half * length, sideways: half.perp() * width, style: look.style }
    }

    fn placement(&self, body: &Body, centre: DVec2, size: f64) -> Placement {
        let [length, width, _] = body.hull.size();
        let centre = centre + self.lean(body, size);
        let size = length.max(width) * self.view.scale * size;
        Placement::new(centre, size, body.pose_at(self.fraction).angle, Some(self.view))
    }
}

fn is_braking(body: &Body) -> bool {
    let (push, velocity) = (body.contributions.controller.truncate(), body.velocity.truncate());
    -push.dot(velocity) > BRAKING * push.perp_dot(velocity).abs()
}
