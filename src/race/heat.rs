//! Running one race without a window.

use super::entries::{self, Entry};
use super::files::Files;
use super::plot;
use super::results::{Placing, Race, RaceData, Racer, TrackInfo};
use super::telemetry::Telemetry;
use crate::draw::Color;
use crate::error::Error;
use crate::files::writing;
use crate::game::{Game, Setup};
use crate::interrupt;
use crate::message::Note;
use crate::physics::BodyId;
use crate::replay::Recorder;
use crate::source::Param;
use crate::storage::StorageFile;

/// The scene retires stuck cars. In case a mod has broken that, a race is abandoned when no lap has
/// ended for this many seconds, and this many more for each metre of the lap.
const TIMEOUT: f64 = 3600.0;
const TIMEOUT_A_METRE: f64 = 2.0;

/// A race that has yet to be run.
#[derive(Clone)]
pub struct Heat<'a> {
    pub setup: Setup,
    /// Empty if the scene chooses the cars.
    pub entries: &'a [Entry],
    /// Which of the races on its track it is, from 1.
    pub run: u32,
    pub files: Files,
    /// The names of the mods that were loaded.
    pub mods: Vec<String>,
    /// Whether each entry has the road to itself.
    pub solo: bool,
    /// The game time at which it is abandoned.
    pub time_limit: f64,
}

impl<'a> Heat<'a> {
    /// The first run of `entries`, all together, which writes no files.
    pub fn new(setup: Setup, entries: &'a [Entry]) -> Self {
        let (files, mods) = Default::default();
        Self { setup, entries, run: 1, files, mods, solo: false, time_limit: f64::INFINITY }
    }

    /// The scene's own race, with `optimove` driving every car.
    pub fn exhibition(mut setup: Setup, files: Files) -> Self {
        setup.values.push(("scenes/race.player".to_owned(), Param::parse("optimove")));
        Self { files, ..Self::new(setup, &[]) }
    }

    /// The result of this race as it stands in `game`.
    pub fn result(&self, game: &Game) -> Result<Race, Error> {
        let &Self { ref setup, entries, run, solo, .. } = self;
        let RaceData { track, laps, scale, vehicle, cars, .. } = RaceData::read(game)?;
        let winning_time = cars.first().and_then(|winner| winner.finished);
        let placing = |(racer, position): (Racer, usize)| {
            let entry = entries.get(racer.entry.wrapping_sub(1));
            let unfinished = || racer.retired.unwrap_or("the race ended first".to_owned());
            Placing {
                position,
                controller: entry.map_or(racer.controller, |entry| entry.controller.clone()),
                name: entries::reported_name(entries, &racer.name).to_owned(),
                entry: racer.entry,
                grid: racer.grid,
                finished: racer.finished.is_some(),
                time: racer.finished,
                gap: racer.finished.zip(winning_time).map(|(own, best)| own - best),
                penalty: racer.penalty,
                incidents: racer.incidents.as_array().cloned().unwrap_or_default(),
                budget: game.most_steps(BodyId(racer.id)),
                progress: racer.progress,
                laps: racer.laps,
                wall_hits: racer.wall_hits,
                car_hits: racer.car_hits,
                damage: racer.damage,
                error: racer.finished.is_none().then(unfinished),
                color: racer.color.as_str().and_then(Color::parse),
            }
        };
        // A retired car loses its controller, which clears its fault, so past errors count too.
        // In a window they do not, since the script may have been fixed and reloaded.
        let watched = setup.data["live"] == true;
        Ok(Race {
            track: TrackInfo { name: track.name().to_owned(), length: track.length() },
            laps,
            scale,
            vehicle,
            mods: self.mods.clone(),
            solo,
            run,
            seed: setup.seed,
            results: cars.into_iter().zip(1..).map(placing).collect(),
            duration: game.time(),
            interrupted: game.finished().is_none() && interrupt::requested(),
            faulty: !game.faults().is_empty() || !(watched || game.errors().is_empty()),
        })
    }

    /// The game, with its cars on the grid.
    pub fn start(&self) -> Result<Game, Error> {
        let game = Game::new(self.setup.clone())?;
        if !game.started() {
            let faults: Vec<String> = game.faults().iter().map(ToString::to_string).collect();
            return Err(faults.join("\n").into());
        }
        Ok(game)
    }

    pub fn run(
        &self,
        mut storage: Option<StorageFile>,
        mut tell: impl FnMut(Vec<Note>),
    ) -> Result<Race, Error> {
        let mut telemetry = Telemetry::new(&self.files)?;
        let mut games = self.games().into_iter();
        let mut drive = |heat: Self| heat.drive(&mut telemetry, storage.take(), &mut tell);
        let (mut race, game) = drive(games.next().ok_or("a race needs an entry")?)?;
        for heat in games {
            race.merge(drive(heat)?.0);
        }
        let lines = telemetry.finish()?;
        if let Some(path) = &self.files.plot {
            writing(path, plot::draw(&race, &game.view(), &lines).save_png(path))?;
        }
        Ok(race)
    }

    /// One heat for each entry if they race solo; otherwise just this one.
    fn games(&self) -> Vec<Self> {
        let alone = |index| {
            let setup = Setup { data: entries::alone(self.entries, index), ..self.setup.clone() };
            Self { setup, ..self.clone() }
        };
        if self.solo { (0..self.entries.len()).map(alone).collect() } else { vec![self.clone()] }
    }

    fn drive(
        &self,
        telemetry: &mut Telemetry,
        storage: Option<StorageFile>,
        mut tell: impl FnMut(Vec<Note>),
    ) -> Result<(Race, Game), Error> {
        let mut game = self.start()?;
        let data = RaceData::read(&game)?;
        let mut timeout = LapTimeout::new(data.track.length());
        telemetry.follow(&game, &data, self.entries);
        let record = self.files.record.as_deref();
        let mut recorder =
            record.map(|path| Recorder::create(path, Some(&self.setup), &game)).transpose()?;

        while game.finished().is_none()
            && game.elapsed() < self.time_limit
            && !interrupt::requested()
            && !timeout.has_expired(&game)?
        {
            game.tick();
            telemetry.add(&game)?;
            if let Some(recorder) = &mut recorder {
                recorder.ticked(&game);
            }
            let notes = game.take_notes();
            if !notes.is_empty() {
                tell(notes);
            }
        }

        recorder.map(|recorder| recorder.finish(&game)).transpose()?;
        storage.map(|mut file| file.leave(&game)).transpose()?;
        Ok((self.result(&game)?, game))
    }
}

struct LapTimeout {
    seconds: f64,
    next_check: f64,
    laps_seen: usize,
}

impl LapTimeout {
    fn new(lap_length: f64) -> Self {
        let seconds = TIMEOUT + TIMEOUT_A_METRE * lap_length;
        Self { seconds, next_check: seconds, laps_seen: 0 }
    }

    fn has_expired(&mut self, game: &Game) -> Result<bool, Error> {
        if game.time() < self.next_check {
            return Ok(false);
        }
        self.next_check += self.seconds;
        let laps = RaceData::read(game)?.cars.iter().map(|car| car.laps.len()).sum();
        Ok(std::mem::replace(&mut self.laps_seen, laps) == laps)
    }
}
