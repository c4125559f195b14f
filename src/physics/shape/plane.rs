//! Separating axes: the planes that may lie between two solids, of which one is not a sphere.

use glam::{DVec2, DVec3};

use super::gauge::Gauge;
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
}

/// The planes of a pair, those that make the better contact first. Unused ones have no gap at all.
#[derive(Clone, Copy, Debug)]
pub struct Planes(pub [Plane; 5]);

impl Planes {
    /// Only `b` may be a wall.
    #[inline]
    pub fn between(a: &Solid, b: &Solid) -> Self {
        let [across, along] = Plane::faces(b, a, Owner::B);
        let [a_across, a_along] = Plane::faces(a, b, Owner::A);
        let top = Plane::level(a, b);
        let mut planes = match (a.form, b.form) {
            (Form::Sphere, _) => [across, along, top, Plane::edge(b, a, Owner::B), Plane::NONE],
            (_, Form::Sphere) => [a_across, a_along, top, Plane::edge(a, b, Owner::A), Plane::NONE],
            (_, Form::Wall) => [across, a_across, a_along, top, Plane::NONE],
            _ => [across, along, a_across, a_along, top],
        };
        if (-a.sunk..0.0).contains(&planes[0].gap) {
            planes[0].gap = 0.0;
        }
        Planes(planes)
    }

    /// Negative if they overlap, by the shortest way out.
    #[inline]
    pub fn gap(&self) -> f64 {
        self.0.iter().fold(f64::NEG_INFINITY, |most, p| if p.gap > most { p.gap } else { most })
    }
}

impl Plane {
    const NONE: Plane = Plane::fixed(DVec3::X, f64::NEG_INFINITY);

    pub const fn fixed(normal: DVec3, gap: f64) -> Self {
        Plane { normal, gap, owner: Owner::Neither }
    }

    #[inline]
    fn out_of(owner: Owner, outward: DVec3, gap: f64) -> Self {
        Plane { normal: if owner == Owner::A { -outward } else { outward }, gap, owner }
    }

    /// The side and the end of `host` that face `guest`.
    #[inline(always)]
    fn faces(host: &Solid, guest: &Solid, owner: Owner) -> [Plane; 2] {
        let offset = (guest.centre - host.centre).truncate();
        let face = |axis: DVec2, half: f64| {
            let distance = axis.dot(offset);
            let outward = if distance < 0.0 { -axis } else { axis };
            Plane::out_of(owner, outward.extend(0.0), distance.abs() - half - guest.extent(axis))
        };
        [face(host.axis.perp(), host.half.y), face(host.axis, host.half.x)]
    }

    /// The top of the lower solid. Solids at one height have none: they meet in the plane.
    #[inline]
    fn level(a: &Solid, b: &Solid) -> Self {
        let rise = a.centre.z - b.centre.z;
        match b.form {
            Form::Wall if rise > 0.0 || b.half.z < 0.0 => Plane::fixed(DVec3::Z, rise - b.half.z),
            Form::Wall => Plane::NONE,
            _ if rise == 0.0 => Plane::NONE,
            _ => Plane::fixed(DVec3::Z * rise.signum(), rise.abs() - a.half.z - b.half.z),
        }
    }

    /// Through the edge or corner of `host` that is nearest a sphere, if no face is nearer.
    fn edge(host: &Solid, sphere: &Solid, owner: Owner) -> Self {
        let offset = sphere.centre - host.centre;
        let rise = if host.form == Form::Wall { 0.0 } else { offset.z };
        let local = host.local(offset.truncate()).extend(rise);
        let beyond = (local.abs() - host.half.abs()).max(DVec3::ZERO);
        let distance = beyond.length();
        if distance <= beyond.max_element() {
            return Plane::NONE;
        }
        let outward = beyond.copysign(local) / distance;
        let outward = host.axis.rotate(outward.truncate()).extend(outward.z);
        Plane::out_of(owner, outward, distance - sphere.radius)
    }

    /// A plane that no contact lies in, but that can prove a miss at once. If either solid turns,
    /// it lies between the circles that hold them; if not, along the path of one past the other.
    pub fn shortcut(a: &Solid, b: &Solid) -> Self {
        let offset = (a.centre - b.centre).truncate();
        let turns = a.spin != 0.0 || b.spin != 0.0;
        let direction = match (turns, b.form) {
            (true, Form::Wall) => offset - b.axis * b.axis.dot(offset).clamp(-b.half.x, b.half.x),
            (true, _) => offset,
            (false, _) => (a.velocity - b.velocity).truncate().perp(),
        };
        let Some(normal) = direction.try_normalize() else { return Plane::NONE };
        let reach =
            |solid: &Solid| if solid.spin == 0.0 { solid.extent(normal) } else { solid.radius };
        let distance = normal.dot(offset);
        Plane::fixed((normal * distance.signum()).extend(0.0), distance.abs() - reach(a) - reach(b))
    }

    /// The solid that the plane is fixed to, the other, and the normal from the one to the other.
    #[inline]
    pub fn host_and_guest<'a>(&self, a: &'a Solid, b: &'a Solid) -> (&'a Solid, &'a Solid, DVec3) {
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
        let (extent, swing) = (guest.extent(outward), guest.radius * spin.abs() * span);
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
