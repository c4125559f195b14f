//! What the scene says of a race, and the result made from that.

use crate::draw::Color;
use crate::error::Error;
use crate::game::Game;
use crate::track::Track;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::sync::Arc;

/// The race as it stands in `world.data`.
pub struct RaceData {
    pub track: Arc<Track>,
    /// The time of the start signal.
    pub start: f64,
    pub laps: u32,
    /// The size of the cars, as a share of full size, if the scene says.
    pub scale: Option<f64>,
    /// The name of the cars' vehicle, if they have one.
    pub vehicle: Option<String>,
    /// In race order.
    pub cars: Vec<Racer>,
}

#[derive(Deserialize)]
struct Data {
    start: f64,
    laps: u32,
    #[serde(default)]
    scale: Value,
    #[serde(default)]
    vehicle: Value,
    cars: Vec<Racer>,
}

/// The `Racer` of `rules/laps.lua`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Racer {
    pub name: String,
    pub entry: usize,
    pub progress: f64,
    #[serde(deserialize_with = "list")]
    pub laps: Vec<f64>,
    /// The id of its body.
    pub id: u32,
    pub penalty: f64,
    pub incidents: Value,
    pub controller: String,
    pub grid: usize,
    pub color: Value,
    pub finished: Option<f64>,
    pub retired: Option<String>,
    pub wall_hits: u64,
    pub car_hits: u64,
    pub damage: f64,
}

/// Reads a list of numbers, which arrives as an object if it is empty.
fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<f64>, D::Error> {
    let value = Value::deserialize(from)?;
    Ok(value.as_array().into_iter().flatten().filter_map(Value::as_f64).collect())
}

impl RaceData {
    pub fn read(game: &Game) -> Result<Self, Error> {
        let track = game.view().track().cloned().ok_or("the scene 'race' uses no track")?;
        let Data { start, laps, scale, vehicle, cars } = serde_json::from_value(game.data_json())
            .map_err(|error| {
            format!("the scene 'race' keeps no results in world.data: {error}")
        })?;
        let vehicle = vehicle.as_str().map(str::to_owned);
        Ok(Self { track, start, laps, scale: scale.as_f64(), vehicle, cars })
    }
}

/// The outcome of one race. What is serialised is `--json`.
#[derive(Serialize)]
pub struct Race {
    pub track: TrackInfo,
    pub laps: u32,
    pub scale: Option<f64>,
    pub vehicle: Option<String>,
    pub mods: Vec<String>,
    /// Whether each entry had the road to itself.
    pub solo: bool,
    pub run: u32,
    pub seed: u64,
    /// In finishing order.
    pub results: Vec<Placing>,
    /// In game seconds, the countdown included.
    #[serde(skip)]
    pub duration: f64,
    #[serde(skip)]
    pub faulty: bool,
    /// Whether Ctrl-C cut it short.
    #[serde(skip)]
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct TrackInfo {
    pub name: String,
    pub length: f64,
}

#[derive(Serialize)]
pub struct Placing {
    pub position: usize,
    pub controller: String,
    pub name: String,
    /// Its place on the command line, from 1.
    pub entry: usize,
    pub grid: usize,
    pub finished: bool,
    pub time: Option<f64>,
    /// Behind the winner.
    pub gap: Option<f64>,
    /// The stewards' seconds, which `time` includes and `laps` do not.
    pub penalty: f64,
    /// What each penalty was given for.
    pub incidents: Vec<Value>,
    /// The most steps that its controller took in a tick.
    pub budget: Option<u64>,
    pub laps: Vec<f64>,
    pub wall_hits: u64,
    pub car_hits: u64,
    pub damage: f64,
    /// Why it did not finish.
    pub error: Option<String>,
    #[serde(skip)]
    pub color: Option<Color>,
    /// In metres past the start line.
    #[serde(skip)]
    pub progress: f64,
}

impl Placing {
    /// The number of the quickest lap, from 0, and its time.
    pub fn best_lap(&self) -> Option<(usize, f64)> {
        self.laps.iter().copied().enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Race {
    /// Adds the results of `other`, which was run apart on the same track, and ranks them all.
    pub fn merge(&mut self, other: Self) {
        self.results.extend(other.results);
        self.duration += other.duration;
        self.faulty |= other.faulty;
        self.interrupted |= other.interrupted;
        let time = |placing: &Placing| placing.time.unwrap_or(f64::INFINITY);
        self.results
            .sort_by(|a, b| time(a).total_cmp(&time(b)).then(b.progress.total_cmp(&a.progress)));
        let best = self.results.first().and_then(|winner| winner.time);
        for (placing, position) in self.results.iter_mut().zip(1..) {
            placing.position = position;
            placing.gap = placing.time.zip(best).map(|(own, best)| own - best);
        }
    }
}
