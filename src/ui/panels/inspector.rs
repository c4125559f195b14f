//! The inspector: click a body to see its state and its scripts; drag it, and throw it.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};

use super::fittings;
use crate::draw::TextStyle;
use crate::game::Game;
use crate::live::Live;
use crate::message::Event;
use crate::message::Whose;
use crate::physics::{Body, BodyId, Hull, clearance};
use crate::render::palette::{ACCENT, INK, MUTED};
use crate::render::{Canvas, Projection, size_at_height};
use crate::script::Inspection;
use crate::ui::form::{BODY, CODE, Column, Form, LINE, TITLE, brief};
use crate::ui::input::DRAG_THRESHOLD;

/// A click this many logical pixels outside a body still picks it.
const NEAR_MISS: f64 = 8.0;
/// A throw has the cursor's mean velocity over this many seconds.
const THROW_TIME: f64 = 0.1;
/// The clock moves once a frame, so a flick between two frames is taken to have lasted this long.
const QUICKEST_THROW: f64 = 1.0 / 60.0;
const ADVICE: &str = "Click a body to see its state and its scripts. Drag it to move it, and let go on the move to throw it.";

#[derive(Default)]
pub struct Inspector {
    pub selected: Option<BodyId>,
}

impl Inspector {
    /// Selects the body under the cursor, or nothing, and takes hold of it.
    pub fn pick(&mut self, game: &Game, view: &Projection, cursor: DVec2) -> Option<Grab> {
        let point = view.world(cursor);
        let game = game.view();
        let gaps = game.world().bodies().iter().map(|body| (clearance(body, point), body));
        let nearest = gaps
            .filter(|(gap, _)| gap * view.scale <= NEAR_MISS)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.selected = nearest.map(|(_, body)| body.id);
        let (_, body) = nearest?;
        Some(Grab {
            body: body.id,
            offset: body.position.truncate() - point,
            start: cursor,
            path: VecDeque::new(),
        })
    }

    pub fn paint_marker(&self, canvas: &mut Canvas, game: &Game, view: &Projection, fraction: f64) {
        let Some(body) = self.body(game) else { return };
        let position = body.pose_at(fraction).position;
        let radius = body.hull.radius() * view.scale * size_at_height(position.z);
        canvas.ring(view.screen(position.truncate()), radius + 5.0, 2.0, ACCENT);
    }

    pub fn paint(&self, form: &mut Form, column: &mut Column, game: &Game) {
        column.row(10.0);
        let Some(body) = self.body(game) else {
            return column.paragraph(form, ADVICE, BODY, MUTED);
        };
        let title = format!("{} #{}", body.name.as_deref().unwrap_or("body"), body.id.0);
        form.label(column.row(28.0), &title, TITLE, INK);
        for (caption, value) in state_of(&body) {
            form.entry(column.row(LINE + 1.0), caption, &value);
        }
        for (title, entries) in fittings::of(&game.view(), &body) {
            column.heading(form, &title);
            for (caption, value) in entries {
                form.entry(column.row(LINE + 1.0), caption, &value);
            }
        }
        column.heading(form, "change of velocity in the last tick");
        let parts = body.contributions;
        for (caption, part) in [
            ("field", parts.field),
            ("controller", parts.controller),
            ("collision", parts.collision),
        ] {
            form.entry(column.row(LINE + 1.0), caption, &format!("{} m/s", triple(part)));
        }
        if let Some(steps) = game.most_steps(body.id) {
            column.heading(form, "controller");
            form.entry(column.row(LINE + 1.0), "most steps in a tick", &steps.to_string());
        }
        for (plotter, own) in
            game.signals().iter().filter(|(p, _)| p.whose == Whose::Body(body.id.0))
        {
            column.heading(form, &format!("plotted by {}", plotter.script));
            for (name, &value) in own {
                form.entry(column.row(LINE + 1.0), name, &brief(value));
            }
        }
        let Inspection { data, scripts } = game.inspect(body.id).unwrap_or_default();
        for (title, text) in [("data".to_owned(), data)].into_iter().chain(scripts) {
            column.heading(form, &title);
            column.paragraph(form, &text, TextStyle { size: 12.0, ..CODE }, INK);
        }
    }

    fn body(&self, game: &Game) -> Option<Body> {
        let game = game.view();
        Some(game.world().bodies()[game.world().index_of(self.selected?)?].clone())
    }
}

fn state_of(body: &Body) -> [(&'static str, String); 7] {
    let hull = match body.hull {
        Hull::Sphere { radius } => format!("sphere of radius {} m", brief(radius)),
        Hull::Polygon(ref polygon) if polygon.corners().len() == 2 => {
            format!("capsule of {} m", body.hull.size().map(brief).join(" × "))
        }
        _ => format!("{} of {} m", body.hull.name(), body.hull.size().map(brief).join(" × ")),
    };
    [
        ("hull", hull),
        ("mass", format!("{} kg", brief(body.mass))),
        ("position", format!("{} m", triple(body.position))),
        ("velocity", format!("{} m/s", triple(body.velocity))),
        ("speed", format!("{} m/s", brief(body.velocity.length()))),
        ("angle", format!("{} rad", brief(body.angle))),
        ("spin", format!("{} rad/s", brief(body.spin))),
    ]
}

fn triple(vector: DVec3) -> String {
    vector.to_array().map(brief).join(",  ")
}

/// A body that is being dragged.
pub struct Grab {
    body: BodyId,
    /// From the point under the cursor to the body's centre.
    offset: DVec2,
    start: DVec2,
    /// Its recent times and positions. Empty while this is only a click.
    path: VecDeque<(f64, DVec2)>,
}

impl Grab {
    pub fn carry(&mut self, live: &mut Live, view: &Projection, cursor: DVec2, now: f64) {
        if self.path.is_empty() && cursor.distance(self.start) < DRAG_THRESHOLD {
            return;
        }
        let position = view.world(cursor) + self.offset;
        let still = self.path.back().is_some_and(|&(_, last)| last == position);
        self.path.push_back((now, position));
        while self.path.get(1).is_some_and(|&(then, _)| then <= now - THROW_TIME) {
            self.path.pop_front();
        }
        // In a paused game the body keeps its velocity, so that the preview shows the same shot
        // from a new place.
        if !(still && live.paused()) {
            let velocity = (!live.paused()).then_some([0.0; 2]);
            live.send(Event::Place {
                body: self.body.0,
                position: Some(position.into()),
                velocity,
            });
        }
    }

    pub fn let_go(self, live: &mut Live) {
        let (Some(&(then, from)), Some(&(now, to))) = (self.path.front(), self.path.back()) else {
            return;
        };
        if from != to {
            let velocity = (to - from) / (now - then).max(QUICKEST_THROW);
            live.send(Event::Place {
                body: self.body.0,
                position: None,
                velocity: Some(velocity.into()),
            });
        }
    }
}
