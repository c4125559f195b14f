//! A quick manifold for two prisms, on the face that they touched on in the last tick.
//!
//! Finding the face takes most of the time of a manifold, and in a pile it seldom changes.

use glam::DVec2;

use super::outline::{Face, Outline};

/// An outline, with its centre and the heading of its angle.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub outline: Outline<'a>,
    pub centre: DVec2,
    pub axis: DVec2,
}

impl Placed<'_> {
    /// Whether a face of this outline has all of `other` more than `distance` outside it.
    #[inline(always)]
    pub fn is_clear_of(&self, other: &Placed, distance: f64) -> bool {
        let flip = DVec2::new(1.0, -1.0);
        let offset = (self.axis * flip).rotate(other.centre - self.centre);
        let turn = (other.axis * flip).rotate(self.axis);
        let gap = |face: &Face| {
            face.normal.dot(offset)
                - face.distance
                - other.outline.extent(turn.rotate(-face.normal))
        };
        let [first, second] = self.outline.best_faces(offset, gap);
        (first.1 > distance) | (second.1 > distance)
    }
}

/// The two ends of the stretch of a host's face that a guest lies over, in order along that face.
pub struct Footing {
    /// From the host to the guest.
    pub outward: DVec2,
    /// From the host's centre.
    pub points: [DVec2; 2],
    pub gaps: [f64; 2],
}

impl Footing {
    /// `None` if another plane could be better than this face by more than `play`: if the guest is deep
    /// in it, lies over hardly any of it, or dips beyond its end.
    #[inline(always)]
    pub fn on(host: &Placed, face: usize, guest: &Placed, play: f64) -> Option<Self> {
        let (normal, [from, to]) = host.outline.face(face)?;
        let (outward, along) = (host.axis.rotate(normal), normal.perp());
        let (low, high, level) =
            (along.dot(from), along.dot(to), normal.dot(from) + host.outline.rounding);

        // The guest's axes and leading side, as so much out of the face and so much along it.
        let flip = DVec2::new(1.0, -1.0);
        let turn = (outward * flip).rotate(guest.axis);
        let (corner, side) = guest.outline.leading_side(-turn * flip);
        let centre = (outward * flip).rotate(guest.centre - host.centre);
        let start = centre + turn.rotate(corner) - DVec2::X * guest.outline.rounding;
        let side = turn.rotate(side);

        let within = |value: f64| {
            let value = if value < low { low } else { value };
            if value > high { high } else { value }
        };
        let (near, far) = (within(start.y), within(start.y + side.y));
        let slope = side.x / side.y;
        let gap_at = |place: f64| start.x + (place - start.y) * slope - level;
        let (least, [first, second]) =
            (start.x - level, if near < far { [near, far] } else { [far, near] });
        let holds = (second - first > 2.0 * play)
            & (least > -4.0 * play)
            & (gap_at(near) - least < 0.25 * play);
        let point = |place: f64| outward.rotate(DVec2::new(gap_at(place) + level, place));
        holds.then(|| Footing {
            outward,
            points: [point(first), point(second)],
            gaps: [gap_at(first), gap_at(second)],
        })
    }
}
