//! A hull or a wall seen from above, in its own frame.

use glam::DVec2;

use crate::physics::Polygon;

/// Every point within `rounding` of a convex core. A disc's core is a point, and a wall's a segment.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    core: Core<'a>,
    pub rounding: f64,
}

/// A rectangle is a special case, because its queries need no search of the corners.
#[derive(Clone, Copy, Debug)]
enum Core<'a> {
    /// Half its length and width.
    Rectangle(DVec2),
    Polygon(&'a Polygon),
}

/// A side of an outline.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// It runs from this corner to the next.
    pub index: u8,
    pub normal: DVec2,
    /// From the centre, rounding included.
    pub distance: f64,
}

const RECTANGLE: [DVec2; 4] =
    [DVec2::new(1.0, -1.0), DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0)];

const RECTANGLE_NORMALS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

impl<'a> Outline<'a> {
    pub fn disc(radius: f64) -> Self {
        Outline { core: Core::Rectangle(DVec2::ZERO), rounding: radius }
    }

    pub fn rectangle(half: DVec2) -> Self {
        Outline { core: Core::Rectangle(half), rounding: 0.0 }
    }

    pub fn polygon(polygon: &'a Polygon) -> Self {
        Outline { core: Core::Polygon(polygon), rounding: polygon.rounding() }
    }

    /// A point well inside it. Only that of a part of a compound is not the origin.
    pub fn inner_point(&self) -> DVec2 {
        if let Core::Polygon(polygon) = self.core { polygon.circle().0 } else { DVec2::ZERO }
    }

    #[inline]
    pub fn corner_count(&self) -> usize {
        match self.core {
            Core::Rectangle(_) => RECTANGLE.len(),
            Core::Polygon(polygon) => polygon.corners().len(),
        }
    }

    /// A corner of the core. Indices wrap round.
    #[inline]
    pub fn corner(&self, index: usize) -> DVec2 {
        match self.core {
            Core::Rectangle(half) => half * RECTANGLE[index % RECTANGLE.len()],
            Core::Polygon(polygon) => polygon.corners()[index % polygon.corners().len()],
        }
    }

    /// The face from a corner to the next, if there is such a corner.
    #[inline(always)]
    pub fn face(&self, index: usize) -> Option<(DVec2, [DVec2; 2])> {
        match self.core {
            Core::Rectangle(half) => {
                let ends = [
                    half * *RECTANGLE.get(index)?,
                    half * RECTANGLE[(index + 1) % RECTANGLE.len()],
                ];
                Some((RECTANGLE_NORMALS[index], ends))
            }
            Core::Polygon(polygon) => {
                Some((*polygon.normals().get(index)?, [self.corner(index), self.corner(index + 1)]))
            }
        }
    }

    /// The corners of the core, anticlockwise.
    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        (0..self.corner_count()).map(|index| self.corner(index))
    }

    /// How far it reaches from its centre along a unit vector.
    #[inline(always)]
    pub fn extent(&self, direction: DVec2) -> f64 {
        let core = match self.core {
            Core::Rectangle(half) => direction.abs().dot(half),
            Core::Polygon(polygon) => {
                polygon.corners()[furthest(polygon, direction)].dot(direction)
            }
        };
        core + self.rounding
    }

    /// The corner that lies furthest along `direction`, and the way from there to the other end of
    /// the side that faces most nearly that way.
    #[inline(always)]
    pub fn leading_side(&self, direction: DVec2) -> (DVec2, DVec2) {
        match self.core {
            Core::Rectangle(half) => {
                let corner = half.copysign(direction);
                let lengthwise = half.y == 0.0 || direction.x.abs() <= direction.y.abs();
                (corner, -2.0 * corner * if lengthwise { DVec2::X } else { DVec2::Y })
            }
            Core::Polygon(polygon) => {
                let (at, normals) = (furthest(polygon, direction), polygon.normals());
                let before = (at + normals.len() - 1) % normals.len();
                let onward = normals[at].dot(direction) >= normals[before].dot(direction);
                let corner = self.corner(at);
                (corner, self.corner(if onward { at + 1 } else { before }) - corner)
            }
        }
    }

    /// The two faces that a convex thing is furthest outside, with the `gap` to each. `toward` is
    /// the middle of the box that holds that thing in this frame.
    #[inline(always)]
    pub fn best_faces(&self, toward: DVec2, gap: impl Fn(&Face) -> f64) -> [(Face, f64); 2] {
        match self.core {
            Core::Rectangle(half) => {
                let distances = half + self.rounding;
                let (x, y) = (1.0_f64.copysign(toward.x), 1.0_f64.copysign(toward.y));
                let side =
                    Face { index: (2.0 - y) as u8, normal: DVec2::Y * y, distance: distances.y };
                let end =
                    Face { index: (1.0 - x) as u8, normal: DVec2::X * x, distance: distances.x };
                [(side, gap(&side)), (end, gap(&end))]
            }
            Core::Polygon(polygon) => {
                let none = Face { index: 0, normal: DVec2::X, distance: 0.0 };
                let mut best = [(none, f64::NEG_INFINITY); 2];
                for (index, (corner, &normal)) in
                    (0..).zip(polygon.corners().iter().zip(polygon.normals()))
                {
                    let face =
                        Face { index, normal, distance: normal.dot(*corner) + self.rounding };
                    let entry = (face, gap(&face));
                    if entry.1 > best[0].1 {
                        best = [entry, best[0]];
                    } else if entry.1 > best[1].1 {
                        best[1] = entry;
                    }
                }
                best
            }
        }
    }

    /// From its centre to the middle of the box that holds it, along axes that are turned by the
    /// unit vector `turn` from its own.
    #[inline(always)]
    pub fn lean(&self, turn: DVec2) -> DVec2 {
        let along = |axis: DVec2| 0.5 * (self.extent(axis) - self.extent(-axis));
        match self.core {
            Core::Rectangle(_) => DVec2::ZERO,
            Core::Polygon(_) => DVec2::new(along(turn), along(turn.perp())),
        }
    }

    /// The corner of the core that is nearest to a point.
    #[inline]
    pub fn nearest_corner(&self, point: DVec2) -> DVec2 {
        match self.core {
            Core::Rectangle(half) => half.copysign(point),
            Core::Polygon(polygon) => {
                let distance = |corner: &DVec2| corner.distance_squared(point);
                let corners = polygon.corners().iter().copied();
                corners.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
            }
        }
    }

    /// How far a point is outside; negative inside.
    pub fn clearance(&self, point: DVec2) -> f64 {
        let faces = self.best_faces(point, |face| face.normal.dot(point) - face.distance);
        let to_face = faces[0].1.max(faces[1].1);
        let outward = (point - self.nearest_corner(point)).try_normalize();
        outward.map_or(to_face, |outward| to_face.max(outward.dot(point) - self.extent(outward)))
    }

    /// Points on the boundary, anticlockwise, with at most `step` radians between those of a curve.
    pub fn boundary(&self, step: f64) -> Vec<DVec2> {
        if self.rounding == 0.0 {
            return self.corners().collect();
        }
        let normal = |index: usize| match self.core {
            Core::Rectangle(_) => RECTANGLE_NORMALS[index],
            Core::Polygon(polygon) => polygon.normals()[index],
        };
        let count = self.corner_count();
        let arc = |index: usize| {
            let (from, to) = (normal((index + count - 1) % count), normal(index));
            let turn = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
            let pieces = (turn / step).ceil();
            (0..=pieces as u32).map(move |piece| {
                let outward =
                    from.rotate(crate::physics::heading(turn * f64::from(piece) / pieces));
                self.corner(index) + outward * self.rounding
            })
        };
        (0..count).flat_map(arc).collect()
    }
}

/// The index of the corner that lies furthest along `direction`.
#[inline]
fn furthest(polygon: &Polygon, direction: DVec2) -> usize {
    let reaches = polygon.corners().iter().map(|corner| corner.dot(direction)).enumerate();
    reaches.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0
}
