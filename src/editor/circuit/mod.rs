//! A circuit as the editor holds it: the rows of its file, some of which are handles.
//!
//! The rows between handles lie on a smooth curve through them. Only those near a handle that has
//! changed are worked out again, so the rest of someone else's circuit stays just as it was.

mod curve;
mod lap;
mod text;

pub use lap::Lap;

use super::model::{Model, Reading, tidy};
use crate::game::{Game, Setup};
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::track::Point;
use crate::watch::Format;
use glam::DVec2;
use std::sync::Arc;

const FEWEST_HANDLES: usize = 3;
/// A circuit of more rows than this is not laid out again until a drag ends.
const LARGE: usize = 1500;

#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    /// The comments at the top of the file.
    notes: Arc<str>,
    /// In driving order, each handle and then the rows up to the next.
    spans: Vec<Arc<[Point]>>,
}

impl Circuit {
    pub fn rows(&self) -> impl Iterator<Item = &Point> {
        self.spans.iter().flat_map(|span| span.iter())
    }

    pub fn handles(&self) -> Vec<Point> {
        self.spans.iter().map(|span| span[0]).collect()
    }

    pub fn mean_width(&self) -> f64 {
        tidy(self.rows().map(|row| row.left + row.right).sum::<f64>() / self.rows().count() as f64)
    }

    /// The unit vector to the driver's left at a handle.
    pub fn normal(&self, handle: usize) -> DVec2 {
        let count = self.spans.len();
        let [before, own, next] =
            [count - 1, 0, 1].map(|step| &self.spans[(handle + step) % count]);
        let ahead = own.get(1).unwrap_or(&next[0]).centre - before[before.len() - 1].centre;
        ahead.normalize_or(DVec2::X).perp()
    }

    /// The row nearest to `point`, and the handle before it.
    pub fn nearest(&self, point: DVec2) -> Option<(usize, Point)> {
        let spans = self.spans.iter().enumerate();
        let rows = spans.flat_map(|(handle, span)| span.iter().map(move |row| (handle, *row)));
        let distance = |(_, row): &(usize, Point)| row.centre.distance_squared(point);
        rows.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// A new road through `centres`, of the mean width that this one has.
    pub fn redraw(&mut self, centres: &[DVec2]) {
        let half = self.mean_width() / 2.0;
        let handles = centres.iter().map(|&centre| Point { centre, left: half, right: half });
        if centres.len() >= FEWEST_HANDLES {
            self.bend_through(&Vec::from_iter(handles));
        }
    }

    pub fn change(&mut self, handle: usize, change: impl FnOnce(&mut Point)) {
        let mut handles = self.handles();
        handles.get_mut(handle).map(change);
        self.bend_through(&handles);
    }

    pub fn insert(&mut self, handle: usize, point: Point) {
        let mut handles = self.handles();
        handles.insert(handle.min(handles.len()), point);
        self.bend_through(&handles);
    }

    pub fn remove(&mut self, handle: usize) {
        let mut handles = self.handles();
        if handle < handles.len() && handles.len() > FEWEST_HANDLES {
            handles.remove(handle);
            self.bend_through(&handles);
        }
    }

    /// Multiplies every width.
    pub fn widen(&mut self, factor: f64) {
        let wider =
            |row: &Point| Point { left: row.left * factor, right: row.right * factor, ..*row };
        self.spans
            .iter_mut()
            .for_each(|span| *span = span.iter().map(wider).map(curve::tidied).collect());
    }

    pub fn start_at(&mut self, handle: usize) {
        let count = self.spans.len();
        self.spans.rotate_left(handle % count);
    }

    /// The same road and start line, driven the other way.
    pub fn reverse(&mut self) {
        let turned = |row: &Point| Point { left: row.right, right: row.left, ..*row };
        let next_handles = self.spans.iter().cycle().skip(1).map(|span| &span[0]);
        let back = |(span, next): (&Arc<[Point]>, &Point)| {
            [next].into_iter().chain(span[1..].iter().rev()).map(turned).collect()
        };
        self.spans = self.spans.iter().zip(next_handles).map(back).collect();
        self.spans.reverse();
    }

    /// Replaces the handles. A span keeps its rows if the four handles that shape it are unchanged.
    fn bend_through(&mut self, handles: &[Point]) {
        let old = self.handles();
        let span = |index| {
            let shaping = curve::around(handles, index);
            let same = (0..old.len()).find(|&other| curve::around(&old, other) == shaping);
            same.map_or_else(|| curve::rows(shaping).into(), |same| self.spans[same].clone())
        };
        self.spans = (0..handles.len()).map(span).collect();
    }
}

impl Model for Circuit {
    const FORMAT: Format = Format::Track;

    fn blank() -> Self {
        let oval =
            [(0, -66), (92, -48), (130, 0), (92, 48), (0, 66), (-92, 48), (-130, 0), (-92, -48)];
        let handle = |(x, y): (i32, i32)| Point {
            centre: DVec2::new(x.into(), y.into()),
            left: 7.0,
            right: 7.0,
        };
        let mut circuit = Self { notes: "".into(), spans: Vec::new() };
        circuit.bend_through(&oval.map(handle));
        circuit
    }

    fn path(name: &str) -> String {
        format!("tracks/{name}.csv")
    }

    fn read(file: Source, _: &Sources) -> Result<Reading<Self>, String> {
        text::read(file.text()?)
            .map_err(|why| format!("{}:{}: {why}", file.origin, why.line.unwrap_or(1)))
    }

    fn write(&self) -> String {
        text::write(self)
    }

    fn is_large(&self) -> bool {
        self.rows().count() > LARGE
    }

    fn lay_out(game: &mut Game, name: &str) -> Result<(), Fault> {
        game.lay_track(name)
    }

    fn played(base: Setup, name: &str) -> Setup {
        Setup { scene: "race".to_owned(), track: Some(name.to_owned()), ..base }
    }
}
