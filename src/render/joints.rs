//! Joints. Rails lie beneath the bodies, and all else above them.

use std::f64::consts::TAU;

use glam::DVec2;

use super::camera::Projection;
use super::palette::{BAD, BARRIER, BLACK, PANEL, SHADOW, WHITE};
use super::{Canvas, SUNWARD};
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::physics::{BodyId, Frame, Freedom, Joint, JointKind, Winch, World};
use crate::script::WorldView;

const HEMP: Color = Color::rgb(0xd2ab72);
/// A joint's parts are sized in *gauges*. One is this share of half its smaller body's width.
const GAUGE: f64 = 0.2;
/// The least and the greatest gauge, in logical pixels. At the least, a rod, a rope or a spring is
/// only a line.
const GAUGE_PIXELS: (f64, f64) = (1.0, 4.5);
const COILS: usize = 9;
/// The least that a wheel's strut reaches from where its hub rests, in its radii.
const STRUT: f64 = 1.3;
/// How far apart a gear's teeth are drawn, in metres; then the fewest and the most teeth.
const PITCH: (f64, f64, f64) = (0.3, 6.0, 48.0);
const ROPE_PIECES: u32 = 24;
/// A joint that can break turns red from this share of the force that would break it.
const STRAINED: f64 = 0.5;

/// A joint in view.
struct Figure<'a> {
    joint: &'a Joint,
    /// On the screen.
    ends: [DVec2; 2],
    /// A slider's rail or a wheel's strut, on the screen.
    rail: Option<[DVec2; 2]>,
    /// For each body, on the screen: from its centre to its rim, along its angle.
    spokes: [DVec2; 2],
    gauge: f64,
    color: Color,
}

/// Where a body is drawn, `fraction` of the way through the last tick.
pub(super) fn frame_at(world: &World, body: BodyId, fraction: f64) -> Option<Frame> {
    let pose = world.bodies()[world.index_of(body)?].pose_at(fraction);
    Some(Frame::new(pose.position.truncate(), pose.angle))
}

pub(super) fn paint_rails(canvas: &mut Canvas, game: &WorldView, view: &Projection, fraction: f64) {
    let is_slider = |joint: &&Joint| matches!(joint.kind, JointKind::Slider { .. });
    let sliders = game.world().joints().iter().filter(is_slider);
    for figure in sliders.filter_map(|joint| Figure::of(joint, game, view, fraction)) {
        figure.paint_rail(canvas);
    }
}

pub(super) fn paint(canvas: &mut Canvas, game: &WorldView, view: &Projection, fraction: f64) {
    let joints = game.world().joints().iter();
    for figure in joints.filter_map(|joint| Figure::of(joint, game, view, fraction)) {
        figure.paint(canvas, view.scale);
    }
}

impl<'a> Figure<'a> {
    fn of(joint: &'a Joint, game: &WorldView, view: &Projection, fraction: f64) -> Option<Self> {
        let world = game.world();
        let frame = |body| frame_at(world, body, fraction);
        let frames = [frame(joint.a)?, joint.b.map_or(Some(Frame::WORLD), frame)?];
        let bodies = [Some(joint.a), joint.b].into_iter().flatten();
        let hulls = bodies.filter_map(|id| Some(&world.bodies()[world.index_of(id)?].hull));
        let half_width = hulls.clone().map(|hull| hull.half_width()).fold(f64::INFINITY, f64::min);
        let ends = joint.ends(frames);
        let rail = match joint.kind {
            JointKind::Slider { direction, freedom: Freedom { min, max, .. } } => {
                // Where there is no limit, it reaches a little past the body.
                let (at, spare) = (joint.position(frames), 2.0 * hulls.clone().next()?.radius());
                let from = if min.is_finite() { min } else { at.min(0.0) - spare };
                let to = if max.is_finite() { max } else { at.max(0.0) + spare };
                let along = frames[1].rotation.rotate(direction);
                Some([from, to].map(|travel| view.screen(ends[1] + along * travel)))
            }
            JointKind::Wheel { direction, .. } => {
                let (along, mut halves) =
                    (frames[1].rotation.rotate(direction), hulls.clone().map(|it| it.half_width()));
                let least = STRUT * halves.next()?;
                let to_carrier = |half| along.dot(frames[1].origin - ends[1]) - half;
                let reach = halves.next().map_or(least, to_carrier).max(least);
                Some([ends[0], ends[1] + along * reach].map(|end| view.screen(end)))
            }
            _ => None,
        };
        let mut spokes = [DVec2::ZERO; 2];
        for ((spoke, hull), frame) in spokes.iter_mut().zip(hulls).zip(frames) {
            *spoke = view.direction(frame.rotation) * hull.half_width() * view.scale;
        }
        let usual = if matches!(joint.kind, JointKind::Rope { .. }) { HEMP } else { BARRIER };
        let color = game.joint_label(joint.id).and_then(|label| label.color).unwrap_or(usual);
        let strain = ((joint.force / joint.breaks - STRAINED) / (1.0 - STRAINED)).clamp(0.0, 1.0);
        let color = if strain > 0.0 { color.mix(BAD, strain) } else { color };

        let gauge = (GAUGE * half_width * view.scale).clamp(GAUGE_PIXELS.0, GAUGE_PIXELS.1);
        let ends = ends.map(|end| view.screen(end));
        let slack = if let JointKind::Rope { length } = joint.kind { length } else { 0.0 };
        let [from, to] = rail.unwrap_or(ends);
        let reach = Bounds::between(from, to).grown(
            4.0 * gauge + spokes[0].length().max(spokes[1].length()) + slack * view.scale / 2.0,
        );
        // Between bodies so small, a pin would be all that is seen.
        let hides_bodies =
            joint.kind.is_pin() && joint.b.is_some() && half_width * view.scale < 2.0 * gauge;
        let seen = color.a > 0 && !hides_bodies && reach.overlaps(view.area());
        seen.then_some(Self { joint, ends, rail, spokes, gauge, color })
    }

    /// `scale` is in logical pixels to a metre.
    fn paint(&self, canvas: &mut Canvas, scale: f64) {
        let (gauge, [a, b]) = (self.gauge, self.ends);
        match self.joint.kind {
            JointKind::Hinge(Freedom { effort, speed, .. }) => {
                if effort > 0.0 && speed != 0.0 {
                    canvas.ring(a, 3.2 * gauge, 0.7 * gauge, self.color.with_alpha(0.6));
                }
                return self.pin(canvas, a, 2.0 * gauge);
            }
            JointKind::Slider { .. } => return self.pin(canvas, a, 1.4 * gauge),
            JointKind::Wheel { .. } => return self.wheel(canvas),
            JointKind::Gear { .. } => return self.gears(canvas, scale),
            JointKind::Weld => return self.plate(canvas),
            _ if gauge <= GAUGE_PIXELS.0 => return canvas.line(a, b, gauge, self.color),
            JointKind::Rod { .. } => self.strand(canvas, &self.ends, 1.2 * gauge),
            JointKind::Rope { length } => {
                self.strand(canvas, &self.rope(length * scale), 0.8 * gauge)
            }
            JointKind::Spring { .. } => self.strand(canvas, &self.coil(self.ends), 0.55 * gauge),
        }
        if self.joint.winch != Winch::default() {
            canvas.ring(b, 3.2 * gauge, 0.7 * gauge, self.color.with_alpha(0.6));
        }
        self.pin(canvas, a, 1.2 * gauge);
        self.pin(canvas, b, if self.joint.b.is_some() { 1.2 } else { 2.0 } * gauge);
    }

    fn paint_rail(&self, canvas: &mut Canvas) {
        let (Some([from, to]), gauge) = (self.rail, self.gauge) else { return };
        canvas.line(from, to, 3.0 * gauge, self.color.mix(PANEL, 0.55));
        canvas.line(from, to, 1.4 * gauge, self.faded(PANEL));
        let JointKind::Slider { freedom, .. } = self.joint.kind else { return };
        let across = (to - from).normalize_or_zero().perp() * 2.6 * gauge;
        for (end, stop) in [(from, freedom.min), (to, freedom.max)] {
            if stop.is_finite() {
                canvas.line(end - across, end + across, 1.2 * gauge, self.color);
            }
        }
    }

    fn faded(&self, color: Color) -> Color {
        Color { a: self.color.a, ..color }
    }

    fn strand(&self, canvas: &mut Canvas, points: &[DVec2], width: f64) {
        let shadow = points.iter().map(|&point| point - SUNWARD * self.gauge);
        canvas.path(shadow, width, self.faded(SHADOW).with_alpha(0.35));
        canvas.path(points.iter().copied(), width.max(1.0), self.color);
    }

    fn pin(&self, canvas: &mut Canvas, at: DVec2, radius: f64) {
        canvas.circle(at, radius + 1.0, self.color.mix(BLACK, 0.65));
        canvas.circle(at, radius, self.color);
        canvas.circle(at, 0.4 * radius, self.faded(PANEL));
    }

    /// Spokes show it turning, under a sprung strut.
    fn wheel(&self, canvas: &mut Canvas) {
        let (Some(strut @ [hub, top]), spoke) = (self.rail, self.spokes[0] * 0.75) else { return };
        for way in [spoke, spoke.perp()] {
            canvas.line(hub - way, hub + way, 0.8 * self.gauge, self.faded(BLACK).with_alpha(0.45));
        }
        self.strand(canvas, &self.coil(strut), 0.55 * self.gauge);
        self.pin(canvas, top, 1.2 * self.gauge);
        self.pin(canvas, hub, 2.0 * self.gauge);
    }

    /// Teeth round the rim of each body.
    fn gears(&self, canvas: &mut Canvas, scale: f64) {
        for (centre, spoke) in self.ends.into_iter().zip(self.spokes) {
            let teeth = (TAU * spoke.length() / scale / PITCH.0).round().clamp(PITCH.1, PITCH.2);
            let width = 0.4 * TAU * spoke.length() / teeth;
            for tooth in 0..teeth as u32 {
                let way = spoke.rotate(DVec2::from_angle(TAU * f64::from(tooth) / teeth));
                let depth = way.normalize_or_zero() * 0.5 * width;
                canvas.line(centre + way - depth, centre + way, width, self.color);
            }
        }
    }

    /// A weld is a square plate with a bright seam.
    fn plate(&self, canvas: &mut Canvas) {
        let (at, half) = (self.ends[0], 2.2 * self.gauge);
        let corners =
            |half: f64| [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|to| at + to * half);
        canvas.polygon(corners(half + 1.5), self.color.mix(BLACK, 0.65));
        canvas.polygon(corners(half), self.color.mix(BLACK, 0.15));
        canvas.polygon(corners(0.45 * half), self.color.mix(WHITE, 0.6));
    }

    /// A slack rope lies in a wave, which is about as long as the rope.
    fn rope(&self, length: f64) -> Vec<DVec2> {
        let [a, b] = self.ends;
        let swing = (length * length - a.distance_squared(b)).max(0.0).sqrt() / 4.5;
        let aside = (b - a).normalize_or(DVec2::X).perp() * swing;
        let shares = (0..=ROPE_PIECES).map(|piece| f64::from(piece) / f64::from(ROPE_PIECES));
        shares.map(|share| a.lerp(b, share) + aside * (share * TAU).sin()).collect()
    }

    fn coil(&self, [a, b]: [DVec2; 2]) -> Vec<DVec2> {
        const LEAD: f64 = 0.12;
        let (from, to) = (a.lerp(b, LEAD), b.lerp(a, LEAD));
        let aside = (b - a).normalize_or(DVec2::X).perp() * 2.2 * self.gauge;
        let peaks = (0..2 * COILS).map(|peak| {
            let side = if peak % 2 == 0 { aside } else { -aside };
            from.lerp(to, (peak as f64 + 0.5) / (2 * COILS) as f64) + side
        });
        [a, from].into_iter().chain(peaks).chain([to, b]).collect()
    }
}
