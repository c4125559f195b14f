//! Running one race without a window.

use super::entries::Entry;
use super::plot;
use super::results::{Race, Sheet};
use super::telemetry::Telemetry;
use crate::cli::Error;
use crate::cli::files::writing;
use crate::game::{Game, Setup};
use crate::message::Note;
use crate::replay::Recorder;
use std::path::PathBuf;
/// The scene retires stuck cars. Should it be broken, a race is abandoned when no lap has ended
/// for this many seconds, and this many more for each metre of the lap.
const PATIENCE: f64 = 3600.0;
const PATIENCE_A_METRE: f64 = 2.0;

/// A race that has yet to be run.
pub struct Heat<'a> {
    pub setup: Setup,
    /// Empty if the scene chooses the cars.
    pub entries: &'a [Entry],
    /// Which of the races on its track it is, from 1.
    pub run: u32,
    pub files: Files,
}

/// What a race writes.
#[derive(Clone, Default)]
pub struct Files {
    pub telemetry: Option<PathBuf>,
    pub plot: Option<PathBuf>,
    pub record: Option<PathBuf>,
}

impl Files {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.telemetry, &self.plot, &self.record].into_iter().flatten()
    }

    /// In a championship each race has files of its own: `laps.csv` becomes `laps-Spa-2.csv`.
    pub fn for_race(&self, track: Option<&str>, run: u32) -> Self {
        let rename = |path: &PathBuf| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(track.map_or(format!("-{run}"), |track| format!("-{track}-{run}")));
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
        };
        let renamed = |path: &Option<PathBuf>| path.as_ref().map(rename);
        Self { telemetry: renamed(&self.telemetry), plot: renamed(&self.plot), record: None }
    }
}

impl Heat<'_> {
    /// The game, with its cars on the grid.
    pub fn start(&self) -> Result<Game, Error> {
        let game = Game::new(self.setup.clone())?;
        if !game.started() {
            let faults: Vec<String> = game.faults().iter().map(ToString::to_string).collect();
            return Err(faults.join("\n").into());
        }
        Ok(game)
    }

    pub fn run(&self, mut tell: impl FnMut(Vec<Note>)) -> Result<Race, Error> {
        let mut game = self.start()?;
        let sheet = Sheet::read(&game)?;
        let mut watchdog = Watchdog::new(sheet.track.length());
        let mut telemetry = Telemetry::new(&game, &sheet, &self.files)?;
        let record = self.files.record.as_deref();
        let mut recorder =
            record.map(|path| Recorder::create(path, Some(&self.setup), &game)).transpose()?;

        while game.finished().is_none() && !watchdog.gives_up(&game)? {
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
        let race = Race::of(&game, self)?;
        let trails = telemetry.finish()?;
        if let Some(path) = &self.files.plot {
            writing(path, plot::draw(&race, &sheet.track, &trails).save_png(path))?;
        }
        Ok(race)
    }
}

struct Watchdog {
    patience: f64,
    next_look: f64,
    laps_seen: usize,
}

impl Watchdog {
    fn new(lap_length: f64) -> Self {
        let patience = PATIENCE + PATIENCE_A_METRE * lap_length;
        Self { patience, next_look: patience, laps_seen: 0 }
    }

    fn gives_up(&mut self, game: &Game) -> Result<bool, Error> {
        if game.time() < self.next_look {
            return Ok(false);
        }
        self.next_look += self.patience;
        let laps = Sheet::read(game)?.cars.iter().map(|car| car.laps.len()).sum();
        Ok(std::mem::replace(&mut self.laps_seen, laps) == laps)
    }
}
