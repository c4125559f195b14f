//! Searching any script's parameters for the best value in a scene's `world.data`.

use super::axis::Axis;
use super::search::{Best, search};
use crate::error::Error;
use crate::game::{Game, Setup};
use crate::source::Param;
use crate::{interrupt, threads};
use rayon::prelude::*;

pub struct SceneSearch<'a> {
    /// Its seed is the first of `seeds` in a row.
    pub setup: &'a Setup,
    pub axes: &'a [Axis],
    pub key: &'a str,
    pub maximize: bool,
    pub ticks: u64,
    pub seeds: usize,
    /// The most to run, over all seeds.
    pub runs: usize,
    pub threads: Option<usize>,
}

/// One set of values, run with every seed.
#[derive(Clone)]
pub struct Score {
    pub values: Vec<Param>,
    /// The mean, or why a run gave no number.
    pub mean: Result<f64, String>,
}

impl SceneSearch<'_> {
    /// `ran` hears of each run, and `improved` of each new best.
    pub fn run(
        &self,
        ran: impl Fn() + Sync,
        improved: impl Fn(&Score),
    ) -> Result<Best<Score>, Error> {
        let pool = threads::pool(self.threads)?;
        let score = |values: Vec<Param>| {
            let runs =
                (0..self.seeds).into_par_iter().map(|turn| self.run_one(&values, turn as u64));
            let results: Vec<_> = runs.inspect(|_| ran()).collect();
            let mean =
                results.into_iter().sum::<Result<f64, _>>().map(|sum| sum / self.seeds as f64);
            (!interrupt::requested()).then_some(Score { values, mean })
        };
        let cost = |score: &Score| match score.mean {
            Ok(mean) => {
                if self.maximize {
                    -mean
                } else {
                    mean
                }
            }
            Err(_) => f64::INFINITY,
        };
        let try_each = |sets: Vec<_>, _: Option<&Score>| {
            Ok(pool.install(|| sets.into_par_iter().map(score).collect()))
        };
        let order = |a: &Score, b: &Score| cost(a).total_cmp(&cost(b));
        search(self.axes, self.setup.seed, self.runs / self.seeds, try_each, order, improved)
    }

    fn run_one(&self, values: &[Param], turn: u64) -> Result<f64, String> {
        let mut setup = Setup { seed: self.setup.seed.wrapping_add(turn), ..self.setup.clone() };
        setup.values.extend(self.axes.iter().map(|axis| axis.name.clone()).zip(values.to_vec()));
        let mut game = Game::new(setup).map_err(|why| why.to_string())?;
        for _ in 0..self.ticks {
            if game.finished().is_some() || !game.errors().is_empty() || interrupt::requested() {
                break;
            }
            game.tick();
            game.discard_output();
        }
        match game.errors().first() {
            Some(fault) => Err(fault.to_string()),
            None => game.data_json()[self.key]
                .as_f64()
                .ok_or(format!("world.data.{} is no finite number", self.key)),
        }
    }
}
