//! Separating axes: the planes that may lie between two solids, of which one is not a sphere.

use glam::{DVec2, DVec3};

use super::gauge::Gauge;
use super::outline::Face;
use super::solid::{Form, Solid};

/// What a plane is fixed to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    A,
    B,
    /// It does not turn, and no turning changes its gap.
    Neither,
}

/// Two solids are apart exactly when one of their planes has a positive gap.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Toward `a`.
    pub normal: DVec3,
    pub gap: f64,
    pub owner: Owner,
    /// The face of its owner that it lies in, if any.
    pub face: Option<u8>,
}

/// The candidate planes of a pair, in order of preference. An unused one has a gap of minus
/// infinity.
#[derive(Clone, Copy, Debug)]
pub struct Planes(pub [Plane; 6]);

impl Planes {
    /// Only `b` may be a wall.
    #[inline]
    pub fn between(a: &Solid, b: &Solid) -> Self {
        let [b_first, mut b_second] = Plane::faces(b, a, Owner::B);
        let [a_first, a_second] = Plane::faces(a, b, Owner::A);
        if (a.form, b.form) == (Form::Prism, Form::Wall) {
            // The end of a wall has no width, and a prism that slides over it must not catch.
            b_second = Plane::NONE;
        }
        let mut planes =
            Planes([b_first, b_second, a_first, a_second, Plane::level(a, b), Plane::NONE]);
        if a.outline.rounding + b.outline.rounding > 0.0 {
            planes.0[5] = match b.form {
                Form::Sphere => planes.round_the_edge(a, b, Owner::A),
                _ => planes.round_the_edge(b, a, Owner::B),
            };
        }
        if (-a.sunk..0.0).contains(&planes.0[0].gap) {
            planes.0[0].gap = 0.0;
        }
        planes
    }

    /// The plane through an edge or a corner of `host`, where a rounded pair is further apart than
    /// any face shows.
    fn round_the_edge(&self, host: &Solid, guest: &Solid, owner: Owner) -> Plane {
        let face = self.0[..4]
            .iter()
            .fold(Plane::NONE, |best, p| if p.gap > best.gap { *p } else { best });
        let corner = Plane::between_corners(host, guest, owner);
        let upright = if corner.gap > face.gap { corner } else { face };
        let rise = guest.centre.z - host.centre.z;
        let (aside, above) = (upright.gap + guest.radius, rise.abs() - host.top);
        if guest.form == Form::Sphere && host.form == Form::Prism && aside > 0.0 && above > 0.0 {
            let distance = (aside * aside + above * above).sqrt();
            let up = if owner == Owner::A { -above } else { above } * rise.signum();
            let normal = (upright.normal * aside).with_z(up) / distance;
            return Plane { normal, gap: distance - guest.radius, owner, face: None };
        }
        if corner.gap > face.gap { corner } else { Plane::NONE }
    }

    #[inline]
    pub fn widest(&self) -> &Plane {
        self.0[1..].iter().fold(&self.0[0], |best, p| if p.gap > best.gap { p } else { best })
    }

    /// Negative if they overlap, by the shortest way out.
    #[inline]
    pub fn gap(&self) -> f64 {
        self.widest().gap
    }
}

impl Plane {
    const NONE: Plane = Plane::fixed(DVec3::X, f64::NEG_INFINITY);

    pub const fn fixed(normal: DVec3, gap: f64) -> Self {
        Plane { normal, gap, owner: Owner::Neither, face: None }
    }

    #[inline(always)]
    fn out_of(owner: Owner, outward: DVec2, gap: f64, face: Option<u8>) -> Self {
        let normal = if owner == Owner::A { -outward } else { outward };
        Plane { normal: normal.extend(0.0), gap, owner, face }
    }

    /// The two faces of `host` that `guest` is furthest outside.
    #[inline(always)]
    fn faces(host: &Solid, guest: &Solid, owner: Owner) -> [Plane; 2] {
        if host.form == Form::Sphere {
            return [Plane::NONE; 2];
        }
        // All in the frame of the host.
        let offset = host.local((guest.centre - host.centre).truncate());
        let turn = guest.local(host.axis);
        let extent = |direction: DVec2| guest.outline.extent(turn.rotate(direction));
        let toward = offset + guest.outline.lean(turn);
        let gap = |face: &Face| face.normal.dot(offset) - face.distance - extent(-face.normal);
        let [first, second] = host.outline.best_faces(toward, gap);
        let plane = |(face, gap): (Face, f64)| {
            Plane::out_of(owner, host.axis.rotate(face.normal), gap, Some(face.index))
        };
        [plane(first), plane(second)]
    }

    /// Square to the line between the nearest two corners.
    fn between_corners(host: &Solid, guest: &Solid, owner: Owner) -> Self {
        let offset = (guest.centre - host.centre).truncate();
        let from_host = |arm: DVec2| {
            let corner = host.local(offset + arm);
            corner - host.outline.nearest_corner(corner)
        };
        let arms = guest.corners().take(if guest.form == Form::Sphere { 1 } else { usize::MAX });
        let shortest =
            arms.map(from_host).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let Some(outward) = shortest.and_then(DVec2::try_normalize) else { return Plane::NONE };
        let outward = host.axis.rotate(outward);
        let gap = outward.dot(offset) - host.extent(outward) - guest.extent(-outward);
        Plane::out_of(owner, outward, gap, None)
    }

    /// The top of the lower solid. Solids at one height have none: they meet in the plane.
    #[inline]
    fn level(a: &Solid, b: &Solid) -> Self {
        let rise = a.centre.z - b.centre.z;
        match b.form {
            Form::Wall if rise > 0.0 || b.top < 0.0 => Plane::fixed(DVec3::Z, rise - b.top),
            Form::Wall => Plane::NONE,
            _ if rise == 0.0 => Plane::NONE,
            _ => Plane::fixed(DVec3::Z * rise.signum(), rise.abs() - a.top - b.top),
        }
    }

    /// A plane that no contact lies in, but that can prove a miss at once. If either solid turns,
    /// it lies between the circles that hold them; if not, along the path of one past the other.
    pub fn shortcut(a: &Solid, b: &Solid) -> Self {
        let offset = (a.centre - b.centre).truncate();
        let turns = a.spin != 0.0 || b.spin != 0.0;
        let direction = match (turns, b.form) {
            (true, Form::Wall) => offset - b.axis * b.axis.dot(offset).clamp(-b.radius, b.radius),
            (true, _) => offset,
            (false, _) => (a.velocity - b.velocity).truncate().perp(),
        };
        let Some(normal) = direction.try_normalize() else { return Plane::NONE };
        let normal = normal * normal.dot(offset).signum();
        let reach =
            |solid: &Solid, way| if solid.spin == 0.0 { solid.extent(way) } else { solid.radius };
        Plane::fixed(normal.extend(0.0), normal.dot(offset) - reach(a, -normal) - reach(b, normal))
    }

    /// The solid that the plane is fixed to, the other, and the normal from the one to the other.
    #[inline]
    pub fn host_and_guest<'a>(
        &self,
        a: &'a Solid<'a>,
        b: &'a Solid<'a>,
    ) -> (&'a Solid<'a>, &'a Solid<'a>, DVec3) {
        if self.owner == Owner::A { (a, b, -self.normal) } else { (b, a, self.normal) }
    }

    /// Visits a gauge, good for `span`, for each point of the guest that could cross the plane.
    #[inline]
    pub fn gauges(&self, a: &Solid, b: &Solid, span: f64, mut visit: impl FnMut(Gauge)) {
        let (host, guest, outward) = self.host_and_guest(a, b);
        let mut centre = Gauge {
            gap: self.gap,
            rate: outward.dot(guest.velocity - host.velocity),
            curve: outward.dot(guest.acceleration - host.acceleration),
        };
        if self.owner == Owner::Neither {
            return visit(centre);
        }
        let outward = outward.truncate();
        if host.spin != 0.0 {
            centre.rate += host.spin * outward.perp_dot((guest.centre - host.centre).truncate());
            centre.curve += curve_from_turning(host, guest, outward, span);
        }
        let spin = guest.spin - host.spin;
        if guest.form == Form::Sphere || spin == 0.0 {
            return visit(centre);
        }
        let extent = guest.extent(-outward) - guest.outline.rounding;
        let swing = guest.radius * spin.abs() * span;
        for arm in guest.corners() {
            let height = outward.dot(arm);
            visit(Gauge {
                gap: centre.gap + (height + extent),
                rate: centre.rate + spin * arm.perp_dot(outward),
                curve: centre.curve - spin * spin * (height + swing),
            });
        }
    }
}

/// A lower bound, good for `span`, on what a plane's turning adds to the second derivative of its
/// distance from the guest's centre: the centrifugal and Coriolis terms as they are now, less all
/// that they and the acceleration's share could change by.
fn curve_from_turning(host: &Solid, guest: &Solid, outward: DVec2, span: f64) -> f64 {
    let offset = (guest.centre - host.centre).truncate();
    let velocity = (guest.velocity - host.velocity).truncate();
    let acceleration = (guest.acceleration - host.acceleration).truncate().abs().element_sum();
    let (spin, turn) = (host.spin, host.spin.abs() * span);
    let speed = velocity.abs().element_sum() + acceleration * span;
    let distance = offset.abs().element_sum() + speed * span;
    let now = 2.0 * spin * outward.perp_dot(velocity) - spin * spin * outward.dot(offset);
    now - turn * (spin * spin * distance + 3.0 * spin.abs() * speed + 3.0 * acceleration)
}
