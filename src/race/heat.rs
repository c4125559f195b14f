//! Running one race without a window.

use super::entries::Entry;
use super::files::Files;
use super::plot;
use super::results::{Race, RaceData};
use super::telemetry::Telemetry;
use crate::error::Error;
use crate::files::writing;
use crate::game::{Game, Setup};
use crate::interrupt;
use crate::message::Note;
use crate::replay::Recorder;
use crate::source::Param;
use crate::storage::StorageFile;

/// The scene retires stuck cars. In case a mod has broken that, a race is abandoned when no lap has
/// ended for this many seconds, and this many more for each metre of the lap.
const TIMEOUT: f64 = 3600.0;
const TIMEOUT_A_METRE: f64 = 2.0;

/// A race that has yet to be run.
pub struct Heat<'a> {
    pub setup: Setup,
    /// Empty if the scene chooses the cars.
    pub entries: &'a [Entry],
    /// Which of the races on its track it is, from 1.
    pub run: u32,
    pub files: Files,
}

impl Heat<'_> {
    /// The scene's own race, with `optimove` driving every car.
    pub fn exhibition(mut setup: Setup, files: Files) -> Self {
        setup.values.push(("scenes/race.player".to_owned(), Param::parse("optimove")));
        Self { setup, entries: &[], run: 1, files }
    }

    /// The result of this race as it stands in `game`.
    pub fn result(&self, game: &Game) -> Result<Race, Error> {
        Race::of(game, &self.setup, self.entries, self.run)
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
        storage: Option<StorageFile>,
        mut tell: impl FnMut(Vec<Note>),
    ) -> Result<Race, Error> {
        let mut game = self.start()?;
        let data = RaceData::read(&game)?;
        let mut timeout = LapTimeout::new(data.track.length());
        let mut telemetry = Telemetry::new(&game, &data, self.entries, &self.files)?;
        let record = self.files.record.as_deref();
        let mut recorder =
            record.map(|path| Recorder::create(path, Some(&self.setup), &game)).transpose()?;

        while game.finished().is_none() && !interrupt::requested() && !timeout.has_expired(&game)? {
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
        let race = self.result(&game)?;
        let lines = telemetry.finish()?;
        if let Some(path) = &self.files.plot {
            writing(path, plot::draw(&race, &data.track, &lines).save_png(path))?;
        }
        Ok(race)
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
