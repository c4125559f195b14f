//! Where two shapes touch, or are about to.

use glam::DVec3;

use super::Patch;
use super::plane::{Owner, Plane, Planes};
use super::solid::{Form, Solid};
use crate::physics::ContactFace;
use crate::physics::tolerances::{REST_SPEED, SMOOTH_SEAM, STILL};

/// One point of contact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub position: DVec3,
    pub gap: f64,
    /// The moment about each centre of a unit force along the normal.
    pub arms: [f64; 2],
}

/// One point, or the two ends of the stretch where two faces meet.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// Its normal is zero for two spheres with one centre.
    pub plane: Plane,
    points: [Point; 2],
    count: u8,
    /// Where one prism lies on the top of another: see [`Patch::radius`].
    pub patch_radius: f64,
}

impl Manifold {
    /// `None` if the gap is more than `reach`.
    #[inline(always)]
    pub fn of_spheres(centres: [DVec3; 2], radii: [f64; 2], reach: f64) -> Option<Self> {
        let offset = centres[0] - centres[1];
        let distance = offset.length();
        let gap = distance - (radii[0] + radii[1]);
        if gap > reach {
            return None;
        }
        let normal = if distance > STILL * radii[0] { offset / distance } else { DVec3::ZERO };
        let point =
            Point { position: centres[0] - normal * (radii[0] + 0.5 * gap), gap, arms: [0.0; 2] };
        Some(Manifold {
            plane: Plane::fixed(normal, gap),
            points: [point; 2],
            count: 1,
            patch_radius: 0.0,
        })
    }

    /// One solid is not a sphere; only `b` may be a wall. `None` if the gap is more than `reach`.
    pub fn of_solids(a: &Solid, b: &Solid, reach: f64) -> Option<Self> {
        let planes = Planes::between(a, b);
        if planes.gap() > reach {
            return None;
        }
        Some(Self::on(contact_plane(a, b, &planes), a, b))
    }

    /// For any two solids, however far apart.
    pub fn between(a: &Solid, b: &Solid) -> Option<Self> {
        match (a.form, b.form) {
            (Form::Sphere, Form::Sphere) => {
                Self::of_spheres([a.centre, b.centre], [a.radius, b.radius], f64::INFINITY)
            }
            _ => Self::of_solids(a, b, f64::INFINITY),
        }
    }

    /// As [`Self::of_solids`] for two bodies that are let overlap a little, as those of a pile are.
    /// Sharp corners that overlap by less than `play` do not touch, so that a box can slide along
    /// a row of others. But corners within `blunt` of each other meet head on, as the tips of two
    /// leaning cards do.
    #[inline]
    pub fn with_play(a: &Solid, b: &Solid, play: f64, blunt: f64) -> (f64, Option<Self>) {
        let planes = Planes::between(a, b);
        // A later plane must be clearly better, or the choice would flicker between two faces.
        let better = |best: &'_ Plane, next: &Plane| next.gap > best.gap + 0.1 * play;
        let mut best = &planes.0[0];
        for plane in &planes.0[1..] {
            best = if better(best, plane) { plane } else { best };
        }
        let is_askew = |plane: &&Plane| plane.normal.dot(best.normal) < SMOOTH_SEAM;
        let sharp = a.outline.rounding + b.outline.rounding == 0.0;
        let mut askew = planes.0[..4].iter().filter(|_| sharp).filter(is_askew);
        if blunt > 0.0 {
            let rival = askew
                .find(|plane| plane.gap > best.gap - blunt && plane.normal.dot(best.normal) > 0.5);
            let mean =
                |rival: &Plane| Plane::fixed((best.normal + rival.normal).normalize(), best.gap);
            return (best.gap, Some(Self::on(rival.map_or(*best, mean), a, b)));
        }
        let touches = !askew.any(|plane| plane.gap > -play);
        (best.gap, touches.then(|| Self::on(*best, a, b)))
    }

    /// How far apart two solids are at least; or if negative, by how much they overlap.
    pub fn gap(a: &Solid, b: &Solid) -> f64 {
        Planes::between(a, b).gap()
    }

    #[inline(always)]
    fn on(plane: Plane, a: &Solid, b: &Solid) -> Self {
        let point = |(position, gap): (DVec3, f64)| {
            let arm = |solid: &Solid| match solid.form {
                Form::Prism => {
                    (position - solid.centre).truncate().perp_dot(plane.normal.truncate())
                }
                Form::Sphere | Form::Wall => 0.0,
            };
            Point { position, gap, arms: [arm(a), arm(b)] }
        };
        let mut patch_radius = 0.0;
        let position = match (a.form, b.form, plane.face) {
            (Form::Sphere, ..) => a.centre - plane.normal * a.radius,
            (_, Form::Sphere, _) => b.centre + plane.normal * b.radius,
            (.., Some(face)) => {
                let [first, second] = clip(a, b, &plane, face.into());
                return Manifold {
                    plane,
                    points: [point(first), point(second)],
                    count: 2,
                    patch_radius,
                };
            }
            _ if plane.normal.z != 0.0 => {
                let patch = Patch::between(a, b);
                patch_radius = patch.radius;
                patch.centre.extend(a.centre.z - plane.normal.z * a.top)
            }
            _ => {
                let toward = -plane.normal.truncate();
                a.centre + (a.leading_side(toward).0 + toward * a.outline.rounding).extend(0.0)
            }
        };
        Manifold { plane, points: [point((position, plane.gap)); 2], count: 1, patch_radius }
    }

    /// The face that it lies on, if any.
    pub fn face(&self) -> Option<ContactFace> {
        Some(ContactFace { of_partner: self.plane.owner == Owner::B, index: self.plane.face? })
    }

    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count.into()]
    }

    /// A lower bound on the second derivative of the gap, good for `span`.
    pub fn curve(&self, a: &Solid, b: &Solid, span: f64) -> f64 {
        let mut least: f64 = 0.0;
        self.plane.gauges(a, b, span, |gauge| {
            // A corner too far off to close the gap is no concern.
            let clearance = gauge.gap - self.plane.gap + gauge.rate.min(0.0) * span;
            least = least.min(gauge.curve + 2.0 * clearance.max(0.0) / (span * span));
        });
        least
    }
}

/// The plane of contact.
///
/// At a corner several planes touch at once. The solids collide only if all of those are closing,
/// which is what lets a box slide over the seam of two walls.
fn contact_plane(a: &Solid, b: &Solid, planes: &Planes) -> Plane {
    let (gap, slack) = (planes.gap(), a.slack.max(b.slack));
    let least = if gap <= slack { gap.min(0.0) } else { gap } - slack;
    let mut touching = planes.0.iter().filter(|plane| plane.gap >= least);
    let first = *touching.next().unwrap_or(&planes.0[0]);
    if touching.clone().next().is_none() || gap < -slack || !is_closing(&first, a, b) {
        return first;
    }
    if let Some(open) = touching.clone().find(|plane| !is_closing(plane, a, b)) {
        return *open;
    }
    let prisms = a.form == Form::Prism && b.form == Form::Prism;
    let askew = |plane: &Plane| plane.normal.dot(first.normal) < SMOOTH_SEAM;
    if prisms && touching.clone().any(askew) && touching.clone().all(|plane| plane.normal.z == 0.0)
    {
        // No one face has a better claim than the others, so symmetry calls for their mean.
        let sum = touching.fold(first.normal, |sum, plane| sum + plane.normal);
        return Plane::fixed(sum.normalize_or(first.normal), gap);
    }
    first
}

fn is_closing(plane: &Plane, a: &Solid, b: &Solid) -> bool {
    let slack = a.slack.max(b.slack);
    let still = STILL * (a.velocity.abs() + b.velocity.abs()).element_sum();
    let mut closing = false;
    plane.gauges(a, b, 0.0, |gauge| {
        let pressed = gauge.rate <= REST_SPEED && gauge.curve < -REST_SPEED;
        closing |= gauge.gap <= plane.gap + slack && (gauge.rate < -still || pressed);
    });
    closing
}

/// The ends of the guest's nearest side, cut down to the width of the host's face, with their gaps.
/// They are in order along the face, whichever solid is the host.
#[inline(always)]
fn clip(a: &Solid, b: &Solid, plane: &Plane, face: usize) -> [(DVec3, f64); 2] {
    let (host, guest, outward) = plane.host_and_guest(a, b);
    let (outward, sideways) = (outward.truncate(), plane.normal.truncate().perp());
    let (corner, side) = guest.leading_side(-outward);
    let start = guest.centre.truncate() + corner - outward * guest.outline.rounding;
    let (from, run) = (sideways.dot(start - host.centre.truncate()), sideways.dot(side));

    let along_face = host.local(sideways);
    let [one, other] =
        [host.outline.corner(face).dot(along_face), host.outline.corner(face + 1).dot(along_face)];
    let (low, high) = if one < other { (one, other) } else { (other, one) };
    let share = |end: f64| {
        if run.abs() <= guest.slack { 0.0 } else { ((end - from) / run).clamp(0.0, 1.0) }
    };
    let (first, second) = (share(low), share(high));
    let nearest = if first < second { first } else { second };
    let height = if b.form == Form::Wall { a.centre.z } else { 0.5 * (a.centre.z + b.centre.z) };
    let rise = outward.dot(side).max(0.0);
    let end =
        |share: f64| ((start + side * share).extend(height), plane.gap + (share - nearest) * rise);
    [end(first), end(second)]
}
