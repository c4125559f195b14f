//! What part of the world is in view: a script's request, eased, with the player's zoom and pan.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::{CameraRequest, CameraSpec};
use crate::geometry::Bounds;

/// A followed body's camera looks to where it will be after this many seconds...
const LOOK_AHEAD: f64 = 0.5;
/// ...but never further than this share of the view's height.
const LONGEST_LEAD: f64 = 0.24;
/// The seconds in which easing closes all but 1/e of a gap.
const EASING: f64 = 0.45;
/// Gaps under this share of the view's height are closed at once, so that a paused game rests.
const SETTLED: f64 = 1e-3;
/// The least and greatest height of the view, in metres.
const SPANS: (f64, f64) = (1e-5, 1e10);
const ZOOMS: (f64, f64) = (1.0 / 256.0, 256.0);

/// The mapping between metres and logical pixels in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub centre: DVec2,
    /// Logical pixels to a metre.
    pub scale: f64,
    /// The top left corner and the size of the view, in logical pixels.
    pub corner: DVec2,
    pub size: DVec2,
    /// The direction of the world that points to the right of the screen, as a unit vector.
    pub right: DVec2,
}

impl Projection {
    /// The part of the window that it fills.
    pub fn area(&self) -> Bounds {
        Bounds::new(self.corner, self.size)
    }

    #[inline]
    pub fn middle(&self) -> DVec2 {
        self.corner + self.size / 2.0
    }

    #[inline]
    pub fn screen(&self, point: DVec2) -> DVec2 {
        self.middle() + self.direction(point - self.centre) * self.scale
    }

    /// A direction of the world, as it lies on the screen. Its length is kept.
    #[inline]
    pub fn direction(&self, direction: DVec2) -> DVec2 {
        flip(direction).rotate(self.right)
    }

    pub fn is_turned(&self) -> bool {
        self.right != DVec2::X
    }

    pub fn world(&self, pixel: DVec2) -> DVec2 {
        self.centre + flip(pixel - self.middle()).rotate(self.right) / self.scale
    }

    /// The rectangle that holds all that is in view.
    pub fn visible(&self) -> Bounds {
        Bounds::centred(self.centre, turned_size(self.size, self.right) / self.scale)
    }

    /// Shows the whole of `bounds` in a view of `size`.
    pub fn fitting(bounds: Bounds, size: DVec2) -> Self {
        let span = (bounds.size() / size).max_element() * size.y;
        let scale = size.y / span.clamp(SPANS.0, SPANS.1);
        Self { centre: bounds.centre(), scale, corner: DVec2::ZERO, size, right: DVec2::X }
    }
}

/// The width and height that a rectangle of `size` takes up, once it is turned.
fn turned_size(size: DVec2, turn: DVec2) -> DVec2 {
    DVec2::new(size.dot(turn.abs()), size.dot(turn.perp().abs()))
}

/// Turns a direction of the world, where y is up, into one of the screen, and back.
#[inline]
pub fn flip(direction: DVec2) -> DVec2 {
    DVec2::new(direction.x, -direction.y)
}

/// Every `size` that its methods take is that of the whole game view, not of its viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The request as eased so far; `None` until there has been one.
    aim: Option<Aim>,
    easing: bool,
    zoom: f64,
    /// In metres.
    pan: DVec2,
    viewport: Option<Bounds>,
    locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Aim {
    target: DVec2,
    lead: DVec2,
    span: f64,
    angle: f64,
    follows: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            aim: None,
            easing: false,
            zoom: 1.0,
            pan: DVec2::ZERO,
            viewport: None,
            locked: false,
        }
    }
}

impl Camera {
    /// The viewport, rounded to whole logical pixels so that split screens meet exactly.
    fn area(&self, size: DVec2) -> Bounds {
        let Some(shares) = self.viewport else { return Bounds::new(DVec2::ZERO, size) };
        let edge = |share: f64, side: f64| if share < 1.0 { (share * side).round() } else { side };
        let [min, max] =
            [shares.min, shares.max].map(|at| DVec2::new(edge(at.x, size.x), edge(at.y, size.y)));
        Bounds { min, max: max.max(min + 1.0) }
    }

    pub fn projection(&self, size: DVec2) -> Projection {
        let area = self.area(size);
        let (corner, size) = (area.min, area.size());
        let (centre, span) = self.aim.map_or((DVec2::ZERO, size.y), |aim| {
            (aim.target + aim.lead / self.zoom.max(1.0), aim.span)
        });
        let span = (span / self.zoom).clamp(SPANS.0, SPANS.1);
        let right = self.aim.map_or(DVec2::X, |aim| DVec2::from_angle(aim.angle));
        Projection { centre: centre + self.pan, scale: size.y / span, corner, size, right }
    }

    /// As [`Self::update`], but it also applies the viewport and the lock.
    pub fn obey(&mut self, spec: &CameraSpec, size: DVec2, elapsed: f64) {
        (self.viewport, self.locked) = (spec.viewport, spec.locked);
        if self.locked {
            self.recentre();
        }
        self.update(spec.request, spec.angle, size, elapsed);
    }

    /// Moves on by `elapsed` seconds. A followed body is held exactly; only the view around it eases.
    pub fn update(&mut self, request: CameraRequest, angle: f64, size: DVec2, elapsed: f64) {
        let wanted = Aim::of(request, angle % TAU, self.area(size).size());
        let aim = match self.aim {
            Some(aim) if aim.follows && wanted.follows => aim.toward(wanted, elapsed),
            _ => wanted,
        };
        (self.aim, self.easing) = (Some(aim), aim != wanted);
    }

    /// Whether the next frame will differ even if the game stands still.
    pub fn is_easing(&self) -> bool {
        self.easing
    }

    /// Zooms about the point under `pixel`, or about the body that is being followed.
    pub fn zoom(&mut self, factor: f64, pixel: DVec2, size: DVec2) {
        if self.locked {
            return;
        }
        let before = self.projection(size).world(pixel);
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        if self.pan != DVec2::ZERO || self.aim.is_some_and(|aim| !aim.follows) {
            self.pan += before - self.projection(size).world(pixel);
        }
    }

    /// Drags the world by this many logical pixels.
    pub fn pan(&mut self, pixels: DVec2, size: DVec2) {
        if !self.locked {
            let view = self.projection(size);
            self.pan -= flip(pixels).rotate(view.right) / view.scale;
        }
    }

    pub fn recentre(&mut self) {
        (self.zoom, self.pan) = (1.0, DVec2::ZERO);
    }
}

impl Aim {
    fn of(request: CameraRequest, angle: f64, size: DVec2) -> Self {
        let (target, span, velocity) = match request {
            CameraRequest::At { centre, span } => (centre, span, None),
            CameraRequest::Follow { centre, velocity, span } => (centre, span, Some(velocity)),
            CameraRequest::Fit(bounds) => {
                let needed = turned_size(bounds.size(), DVec2::from_angle(angle));
                let fit = Projection::fitting(Bounds::new(DVec2::ZERO, needed), size);
                (bounds.centre(), size.y / fit.scale, None)
            }
        };
        let span = span.clamp(SPANS.0, SPANS.1);
        let lead =
            (velocity.unwrap_or_default() * LOOK_AHEAD).clamp_length_max(span * LONGEST_LEAD);
        Self { target, lead, span, angle, follows: velocity.is_some() }
    }

    fn toward(self, wanted: Self, elapsed: f64) -> Self {
        let left = (-elapsed / EASING).exp();
        let lead = wanted.lead.lerp(self.lead, left);
        let span = wanted.span * (self.span / wanted.span).powf(left);
        // The shorter way round.
        let turn = ((self.angle - wanted.angle + PI).rem_euclid(TAU) - PI) * left;
        let gap = lead.distance(wanted.lead) + (span - wanted.span).abs() + turn.abs() * span;
        let angle = wanted.angle + turn;
        if gap < SETTLED * span { wanted } else { Self { lead, span, angle, ..wanted } }
    }
}
