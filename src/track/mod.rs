//! Circuits: a closed centre line with a width to each side, its walls, and places along it.
//!
//! A [`Track`] is a pure function of its file's text, so a snapshot need only keep the text.
//! Distances run along the centre line from the file's first point, which is the start line.
//! Offsets are measured from the centre line, positive to the driver's left.

mod divide;
mod extras;
mod file;
mod import;
mod locate;
mod outline;
mod room;
pub mod ros;
mod search;
mod stations;
#[cfg(test)]
mod tests;
mod written_walls;

use glam::DVec2;

use crate::geometry::{Bounds, BoundsTree};
pub use extras::Extras;
pub use file::{COLUMNS, Point, is_bare_line, read as read_points};
pub use import::{Imported, import};
pub use stations::Station;

/// The most points a circuit file may hold.
pub const MAX_POINTS: usize = 500_000;

/// Why a circuit file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TrackError {
    /// The line at fault, from 1, unless the fault is in the file as a whole.
    pub line: Option<u32>,
    pub message: String,
}

impl TrackError {
    fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    fn whole(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

/// The road at one distance along the lap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub centre: DVec2,
    /// The unit vector to the driver's left.
    pub normal: DVec2,
    /// One over the radius of the centre line; positive in a left turn.
    pub curvature: f64,
    /// The distance from the centre line to the left edge.
    pub left: f64,
    pub right: f64,
}

impl Sample {
    /// The unit vector in the direction of travel.
    pub fn direction(&self) -> DVec2 {
        -self.normal.perp()
    }

    pub fn heading(&self) -> f64 {
        let direction = self.direction();
        libm::atan2(direction.y, direction.x)
    }

    /// The point `offset` metres to the left of the centre line.
    pub fn point(&self, offset: f64) -> DVec2 {
        self.centre + self.normal * offset
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    name: String,
    id: u64,
    stations: Vec<Station>,
    length: f64,
    width: f64,
    /// How far apart the ends of the file's line are, if it does not look meant to close.
    open_by: Option<f64>,
    walls: Vec<[DVec2; 2]>,
    /// Over the centre line's segments.
    tree: BoundsTree,
    wall_tree: BoundsTree,
}

impl Track {
    /// Reads a circuit from the decoded text of a CSV file.
    pub fn parse(name: &str, text: &str) -> Result<Self, TrackError> {
        let points = file::read(text)?;
        let mut walls = written_walls::read(text)?;
        let id = hash(&points, &walls);
        let width = stations::typical_width(&points);
        let (mut stations, length) = stations::lay_out(&points, width)?;
        let tree = BoundsTree::in_order(
            (0..stations.len())
                .map(|i| Bounds::around_or_empty(ends(&stations, i).map(|end| end.centre))),
        );
        if walls.is_empty() {
            divide::share_overlaps(&mut stations, length, &tree)?;
            walls = outline::walls(&stations, width)?;
        }
        let wall_tree = BoundsTree::in_order(walls.iter().copied().map(Bounds::around_or_empty));
        let open_by = open_by(&Vec::from_iter(points.iter().map(|point| point.centre)), width);
        Ok(Self {
            name: name.to_owned(),
            id,
            stations,
            length,
            width,
            open_by,
            walls,
            tree,
            wall_tree,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is doubtful about a file that can be raced on all the same.
    pub fn warning(&self) -> Option<String> {
        self.open_by.map(open_warning)
    }

    /// A hash of the file's points, and of any walls that it gives.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The length of a lap along the centre line.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The median width of the road, edge to edge.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Cross-sections of the road in driving order; the last joins the first.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    /// The outline of the road, with the road on each segment's left. An edge has no wall where
    /// it lies on other road: inside a corner tighter than the road is wide, or at a crossing.
    pub fn walls(&self) -> &[[DVec2; 2]] {
        &self.walls
    }

    /// The lowest and highest corners of the box around the walls.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        let bounds = Bounds::around_or_empty(self.walls.iter().flatten().copied());
        (bounds.min, bounds.max)
    }

    /// The road at any finite distance, which wraps round the lap.
    pub fn sample(&self, distance: f64) -> Sample {
        let distance = self.wrap(distance);
        let segment = self.segment_at(distance);
        let along = distance - self.stations[segment].distance;
        self.sample_segment(segment, along / self.span(segment))
    }

    /// The same place, as a distance from zero up to but excluding the length.
    pub fn wrap(&self, distance: f64) -> f64 {
        if (0.0..self.length).contains(&distance) {
            return distance;
        }
        let wrapped = distance.rem_euclid(self.length);
        if wrapped < self.length { wrapped } else { 0.0 }
    }

    /// How far `to` is ahead of `from` by the shorter way round; negative if it is behind.
    pub fn gap(&self, from: f64, to: f64) -> f64 {
        let ahead = self.wrap(to - from);
        if ahead > self.length / 2.0 { ahead - self.length } else { ahead }
    }

    fn segment_at(&self, wrapped: f64) -> usize {
        self.stations.partition_point(|station| station.distance <= wrapped).saturating_sub(1)
    }

    fn span(&self, segment: usize) -> f64 {
        let end = self.stations.get(segment + 1).map_or(self.length, |next| next.distance);
        end - self.stations[segment].distance
    }

    fn sample_segment(&self, segment: usize, t: f64) -> Sample {
        let [a, b] = ends(&self.stations, segment);
        let normal = a.normal.lerp(b.normal, t).normalize_or(a.normal);
        // Walls are straight between stations, so in a bend they are nearer than the widths say.
        let reach = |from: f64, to: f64| (a.normal * from).lerp(b.normal * to, t).dot(normal);
        Sample {
            centre: a.centre.lerp(b.centre, t),
            normal,
            curvature: a.curvature + (b.curvature - a.curvature) * t,
            left: reach(a.left, b.left),
            right: reach(a.right, b.right),
        }
    }
}

/// The gap between the ends of a line, if it is too wide to be one more step of a closed one.
fn open_by(points: &[DVec2], width: f64) -> Option<f64> {
    /// A gap is a step if it is within this many of the longest step, or of the road's width...
    const STEPS: f64 = 3.0;
    /// ...unless it is this share of the whole line, which then only runs out and back.
    const OUT_AND_BACK: f64 = 0.95;
    let gap = points.first()?.distance(*points.last()?);
    let steps = || points.windows(2).map(|pair| pair[0].distance(pair[1]));
    let (longest, length) = (steps().fold(width, f64::max), steps().sum::<f64>());
    (gap > STEPS * longest || gap > OUT_AND_BACK * length).then_some(gap)
}

fn open_warning(gap: f64) -> String {
    format!("the line is open: its ends are {gap:.1} m apart, and a straight road joins them")
}

fn hash(points: &[file::Point], walls: &[[DVec2; 2]]) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let points = points.iter().flat_map(|p| [p.centre.x, p.centre.y, p.right, p.left]);
    for number in points.chain(walls.iter().flat_map(|[from, _]| from.to_array())) {
        hasher.update(&number.to_le_bytes());
    }
    hasher.digest()
}

/// The stations at the two ends of a segment.
fn ends(stations: &[Station], segment: usize) -> [&Station; 2] {
    [&stations[segment], stations.get(segment + 1).unwrap_or(&stations[0])]
}

/// How far along the segment from `a` to `b`, from 0 to 1, its nearest point to `point` is.
fn foot(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)
}
