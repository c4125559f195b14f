//! Following the cars tick by tick, for `--telemetry` and `--plot`.

use super::entries::{Entry, reported_name};
use super::files::Files;
use super::results::RaceData;
use crate::error::Error;
use crate::game::Game;
use crate::physics::{Body, BodyId};
use crate::table::{CsvFile, inert_cell};
use crate::track::Track;
use glam::DVec2;
use std::sync::Arc;

const COLUMNS: &str =
    "time entry name lap distance offset x y z vx vy speed angle spin accel_along accel_across";
/// The plot keeps a point each time a car has moved this many road widths.
const PLOT_SPACING: f64 = 0.2;

/// One car, and where it has been.
pub struct DrivenLine {
    pub entry: usize,
    pub points: Vec<Sample>,
    body: BodyId,
    /// What reports call its car.
    name: String,
    /// Past the start line, over all laps.
    progress: f64,
}

pub struct Sample {
    /// Since the start signal.
    pub time: f64,
    pub position: DVec2,
    pub speed: f64,
    /// Along the lap.
    pub distance: f64,
}

pub struct Telemetry<'a> {
    track: Arc<Track>,
    start: f64,
    /// Empty when nothing has been asked for.
    lines: Vec<DrivenLine>,
    plotting: bool,
    csv: Option<CsvFile<'a>>,
}

impl<'a> Telemetry<'a> {
    pub fn new(
        game: &Game,
        data: &RaceData,
        entries: &[Entry],
        files: &'a Files,
    ) -> Result<Self, Error> {
        let view = game.view();
        let wanted = files.telemetry.is_some() || files.plot.is_some();
        let lines = data.cars.iter().filter(|_| wanted).filter_map(|car| {
            let mut bodies = view.world().bodies().iter();
            let body = bodies.find(|body| body.name.as_deref() == Some(&car.name))?.id;
            let name = reported_name(entries, &car.name).to_owned();
            Some(DrivenLine {
                name,
                entry: car.entry,
                points: Vec::new(),
                body,
                progress: car.progress,
            })
        });
        let csv = files.telemetry.as_deref().map(|path| CsvFile::create(path, COLUMNS));
        Ok(Self {
            track: data.track.clone(),
            start: data.start,
            lines: lines.collect(),
            plotting: files.plot.is_some(),
            csv: csv.transpose()?,
        })
    }

    pub fn add(&mut self, game: &Game) -> Result<(), Error> {
        let (time, dt, view) = (game.time() - self.start, game.dt(), game.view());
        for line in self.lines.iter_mut().filter(|_| time > -dt / 2.0) {
            let Some(index) = view.world().index_of(line.body) else { continue };
            let body = &view.world().bodies()[index];
            let (position, speed) = (body.position.truncate(), body.velocity.truncate().length());
            let place = self.track.locate(position, Some(line.progress));
            line.progress += self.track.gap(line.progress, place.distance);

            let spacing = PLOT_SPACING * self.track.width();
            let moved = line.points.last().is_none_or(|p| p.position.distance(position) > spacing);
            if self.plotting && moved {
                line.points.push(Sample { time, position, speed, distance: place.distance });
            }
            if let Some(csv) = &mut self.csv {
                let name = inert_cell(&line.name);
                let lap = (line.progress / self.track.length()).max(0.0) as u32 + 1;
                let (at, moving) = (body.position.to_array(), body.velocity.truncate().to_array());
                let motion = (at, moving, speed, body.angle, body.spin, acceleration(body, dt));
                let row = (time, line.entry, name, lap, place.distance, place.offset, motion);
                csv.add(row)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<DrivenLine>, Error> {
        self.csv.map_or(Ok(()), CsvFile::finish)?;
        Ok(self.lines)
    }
}

/// The controller's share of the acceleration: along the line of travel, and to the left of it.
fn acceleration(body: &Body, dt: f64) -> [f64; 2] {
    let along = body.velocity.truncate().normalize_or(crate::physics::heading(body.angle));
    let push = body.contributions.controller.truncate() / dt;
    [along.dot(push), along.perp_dot(push)]
}
