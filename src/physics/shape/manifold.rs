//! Where two shapes touch, or are about to.

use glam::{DVec2, DVec3};

use super::plane::{Plane, Planes};
use super::solid::{Form, Solid};
use crate::physics::tolerances::{REST_SPEED, SMOOTH_JOINT, STILL};

/// One point of contact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub point: DVec3,
    pub gap: f64,
    /// The moment about each centre of a unit force along the normal.
    pub arms: [f64; 2],
}

/// One point, or the two ends of the stretch where two faces meet.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// Its normal is zero for two spheres with one centre.
    pub plane: Plane,
    spots: [Spot; 2],
    count: u8,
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
        let spot =
            Spot { point: centres[0] - normal * (radii[0] + 0.5 * gap), gap, arms: [0.0; 2] };
        Some(Manifold { plane: Plane::fixed(normal, gap), spots: [spot; 2], count: 1 })
    }

    /// One solid is not a sphere; only `b` may be a wall. `None` if the gap is more than `reach`.
    pub fn of_solids(a: &Solid, b: &Solid, reach: f64) -> Option<Self> {
        let planes = Planes::between(a, b);
        if planes.gap() > reach {
            return None;
        }
        let (plane, corners_meet) = contact_plane(a, b, &planes);
        let spot = |(point, gap): (DVec3, f64)| {
            let arm = |solid: &Solid| match solid.form {
                Form::Box => (point - solid.centre).truncate().perp_dot(plane.normal.truncate()),
                Form::Sphere | Form::Wall => 0.0,
            };
            Spot { point, gap, arms: [arm(a), arm(b)] }
        };
        let point = match (a.form, b.form) {
            (Form::Sphere, _) => a.centre - plane.normal * a.radius,
            (_, Form::Sphere) => b.centre + plane.normal * b.radius,
            _ if plane.normal.z != 0.0 => under(a, b, plane.normal.z),
            _ if corners_meet => a.centre + nearest_corner(a, plane.normal.truncate()).extend(0.0),
            _ => return Some(Manifold { plane, spots: clip(a, b, &plane).map(spot), count: 2 }),
        };
        Some(Manifold { plane, spots: [spot((point, plane.gap)); 2], count: 1 })
    }

    #[inline]
    pub fn spots(&self) -> &[Spot] {
        &self.spots[..self.count.into()]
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

/// The plane of contact, and whether it was made up for two corners that meet.
///
/// At a corner several planes touch at once. The solids collide only if all of those are closing,
/// which is what lets a box slide over the joint of two walls.
fn contact_plane(a: &Solid, b: &Solid, planes: &Planes) -> (Plane, bool) {
    let (gap, slack) = (planes.gap(), a.slack.max(b.slack));
    let least = if gap <= slack { gap.min(0.0) } else { gap } - slack;
    let mut touching = planes.0.iter().filter(|plane| plane.gap >= least);
    let first = *touching.next().unwrap_or(&planes.0[0]);
    if touching.clone().next().is_none() || gap < -slack || !is_closing(&first, a, b) {
        return (first, false);
    }
    if let Some(open) = touching.clone().find(|plane| !is_closing(plane, a, b)) {
        return (*open, false);
    }
    let boxes = a.form == Form::Box && b.form == Form::Box;
    let askew = |plane: &Plane| plane.normal.dot(first.normal) < SMOOTH_JOINT;
    if boxes && touching.clone().any(askew) && touching.clone().all(|plane| plane.normal.z == 0.0) {
        // No one face has a better claim than the others, so symmetry calls for their mean.
        let sum = touching.fold(first.normal, |sum, plane| sum + plane.normal);
        return (Plane::fixed(sum.normalize_or(first.normal), gap), true);
    }
    (first, false)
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

/// From the centre of a box to the corner that lies furthest against `direction`.
fn nearest_corner(solid: &Solid, direction: DVec2) -> DVec2 {
    solid.axis.rotate(solid.half.truncate().copysign(-solid.local(direction)))
}

/// A point where one solid lies on the top of the other.
fn under(a: &Solid, b: &Solid, upward: f64) -> DVec3 {
    let half = b.half.truncate();
    let nearest = b.local((a.centre - b.centre).truncate()).clamp(-half, half);
    (b.centre.truncate() + b.axis.rotate(nearest)).extend(a.centre.z - upward * a.half.z)
}

/// The ends of the guest's nearest side, cut down to the width of the host's face, with their gaps.
/// They are in order along the face, whichever solid is the host.
fn clip(a: &Solid, b: &Solid, plane: &Plane) -> [(DVec3, f64); 2] {
    let (host, guest, outward) = plane.host_and_guest(a, b);
    let (outward, sideways) = (outward.truncate(), plane.normal.truncate().perp());
    let corner = nearest_corner(guest, outward);
    let slope = guest.local(outward).abs();
    let side =
        if guest.form == Form::Wall || slope.x <= slope.y { guest.axis } else { guest.axis.perp() };
    let edge = -2.0 * side * side.dot(corner);

    let start = guest.centre.truncate() + corner;
    let (from, run) = (sideways.dot(start - host.centre.truncate()), sideways.dot(edge));
    let width = host.extent(sideways);
    let mut shares = [-width, width].map(|end| ((end - from) / run).clamp(0.0, 1.0));
    if run.abs() <= guest.slack {
        shares = [0.0; 2];
    }
    let nearest = shares[0].min(shares[1]);
    let height = if b.form == Form::Wall { a.centre.z } else { 0.5 * (a.centre.z + b.centre.z) };
    shares.map(|share| {
        (
            (start + edge * share).extend(height),
            plane.gap + (share - nearest) * outward.dot(edge).max(0.0),
        )
    })
}
