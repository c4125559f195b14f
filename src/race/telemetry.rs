//! Following the cars tick by tick, for `--telemetry` and `--plot`.

use super::entries::{Entry, reported_name};
use super::files::Files;
use super::results::RaceData;
use crate::error::Error;
use crate::game::Game;
use crate::limits;
use crate::message::{is_hit, signals_for};
use crate::physics::{Body, BodyId};
use crate::table::{CsvFile, inert_cell};
use crate::track::Track;
use glam::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;

const COLUMNS: &str =
    "time entry name lap distance offset x y z vx vy speed angle spin accel_along accel_across";
/// What `responses/tally` plots. These have columns even in a clean race.
const HITS: [&str; 2] = ["wall_hit", "car_hit"];
/// The plot keeps a point each time a car has moved this many road widths.
const PLOT_SPACING: f64 = 0.2;

/// One car, and where it has been.
pub struct DrivenLine {
    pub entry: usize,
    pub points: Vec<Sample>,
    pub signals: BTreeMap<String, Vec<Reading>>,
    pub hits: Vec<Sample>,
    body: BodyId,
    /// What reports call its car.
    name: String,
    /// Past the start line, over all laps.
    progress: f64,
}

/// One value of a signal.
pub struct Reading {
    pub time: f64,
    pub distance: f64,
    pub value: f64,
}

#[derive(Clone, Copy)]
pub struct Sample {
    /// Since the start signal.
    pub time: f64,
    pub position: DVec2,
    pub speed: f64,
    /// Along the lap.
    pub distance: f64,
}

pub struct Telemetry<'a> {
    /// The track and the time of the start signal, once there is a game.
    course: Option<(Arc<Track>, f64)>,
    /// Of the present game. Empty when nothing has been asked for.
    lines: Vec<DrivenLine>,
    earlier: Vec<DrivenLine>,
    plotting: bool,
    csv: Option<CsvFile<'a>>,
}

impl<'a> Telemetry<'a> {
    pub fn new(files: &'a Files) -> Result<Self, Error> {
        let csv = files.telemetry.as_deref().map(|path| CsvFile::create(path, COLUMNS, &HITS));
        let (course, lines, earlier) = Default::default();
        Ok(Self { course, lines, earlier, plotting: files.plot.is_some(), csv: csv.transpose()? })
    }

    /// Follows the cars of `game` from now on.
    pub fn follow(&mut self, game: &Game, data: &RaceData, entries: &[Entry]) {
        let view = game.view();
        let wanted = self.plotting || self.csv.is_some();
        let lines = data.cars.iter().filter(|_| wanted).filter_map(|car| {
            let mut bodies = view.world().bodies().iter();
            let body = bodies.find(|body| body.name.as_deref() == Some(&car.name))?.id;
            let name = reported_name(entries, &car.name).to_owned();
            let (points, signals, hits) = Default::default();
            Some(DrivenLine {
                name,
                entry: car.entry,
                points,
                signals,
                hits,
                body,
                progress: car.progress,
            })
        });
        self.earlier.append(&mut self.lines);
        self.lines = lines.collect();
        self.course = Some((data.track.clone(), data.start));
    }

    pub fn add(&mut self, game: &Game) -> Result<(), Error> {
        let Some((track, start)) = &self.course else { return Ok(()) };
        let (time, dt, view) = (game.time() - start, game.dt(), game.view());
        for line in self.lines.iter_mut().filter(|_| time > -dt / 2.0) {
            let Some(index) = view.world().index_of(line.body) else { continue };
            let body = &view.world().bodies()[index];
            let (position, speed) = (body.position.truncate(), body.velocity.truncate().length());
            let place = track.locate(position, Some(line.progress));
            line.progress += track.gap(line.progress, place.distance);

            let taken = |name: &str| COLUMNS.split(' ').any(|column| column == name);
            let signals = signals_for(&game.signals(), line.body.0, taken);
            if self.plotting {
                let sample = Sample { time, position, speed, distance: place.distance };
                line.add(sample, &signals, PLOT_SPACING * track.width());
            }
            if let Some(csv) = &mut self.csv {
                let name = inert_cell(&line.name);
                let lap = (line.progress / track.length()).max(0.0) as u32 + 1;
                let (at, moving) = (body.position.to_array(), body.velocity.truncate().to_array());
                let motion = (at, moving, speed, body.angle, body.spin, acceleration(body, dt));
                let row = (time, line.entry, name, lap, place.distance, place.offset, motion);
                csv.add(row, &signals)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<DrivenLine>, Error> {
        self.csv.map_or(Ok(()), CsvFile::finish)?;
        Ok(self.earlier.into_iter().chain(self.lines).collect())
    }
}

impl DrivenLine {
    fn add(&mut self, sample: Sample, signals: &[(String, f64)], spacing: f64) {
        let Sample { time, distance, position, .. } = sample;
        let moved = self.points.last().is_none_or(|p| p.position.distance(position) > spacing);
        self.points.extend(moved.then_some(sample));
        for &(ref name, value) in signals {
            if is_hit(name) {
                self.hits.extend((value != 0.0).then_some(sample));
            } else if self.signals.len() < limits::SIGNALS || self.signals.contains_key(name) {
                self.signals.entry(name.clone()).or_default().push(Reading {
                    time,
                    distance,
                    value,
                });
            }
        }
    }
}

/// The controller's share of the acceleration: along the line of travel, and to the left of it.
fn acceleration(body: &Body, dt: f64) -> [f64; 2] {
    let along = body.velocity.truncate().normalize_or(crate::physics::heading(body.angle));
    let push = body.contributions.controller.truncate() / dt;
    [along.dot(push), along.perp_dot(push)]
}
