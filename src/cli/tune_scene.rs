//! `carom tune --scene`: the values that give a scene its best score.

use super::output;
use super::progress::{progress_bar, say_best};
use super::tune::{USUAL_TRIALS, values_json};
use super::verdict::{Outcome, Verdict};
use crate::game::{Game, Setup};
use crate::tune::{self, SceneSearch, Score};
use serde_json::json;

#[derive(clap::Args)]
#[group(requires = "scene")]
pub struct SceneArgs {
    /// Search for the greatest world.data[KEY]
    #[arg(long, value_name = "KEY", conflicts_with = "minimize")]
    maximize: Option<String>,
    /// Search for the least
    #[arg(long, value_name = "KEY")]
    minimize: Option<String>,
    /// The length of each run [default: 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// How many seeds a score is the mean of [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    seeds: Option<u16>,
    /// The most runs, over all seeds [default: 60 for each parameter and seed]
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
}

pub fn tune(
    args: &SceneArgs,
    setup: &Setup,
    vary: &[String],
    threads: Option<usize>,
    as_json: bool,
) -> Outcome {
    let key = args.maximize.as_ref().or(args.minimize.as_ref());
    let key = key.ok_or("say what to search for, by --maximize KEY or --minimize KEY")?;
    if vary.is_empty() {
        return Err("name a parameter to search, as in --vary gravity.strength".into());
    }
    let (game, mut params) = (Game::new(setup.clone())?, Vec::new());
    for name in vary.iter().filter_map(|typed| typed.split('=').next()).map(str::trim) {
        let (spec, value) = game.param(name)?;
        params.push((name.to_owned(), spec, value));
    }
    let (axes, seeds) = (&tune::axes(vary, &params)?, args.seeds.map_or(1, usize::from));
    let runs = args.runs.unwrap_or(USUAL_TRIALS * axes.len() * seeds);
    if runs < seeds {
        return Err(format!("--runs counts every seed, so give at least {seeds}").into());
    }
    let (maximize, ticks) = (args.maximize.is_some(), args.ticks.unwrap_or(600));
    let (bar, mean) =
        (progress_bar((runs - runs % seeds) as u64)?, |score: &Score| score.mean.clone().ok());
    let search = SceneSearch { setup, axes, key, maximize, ticks, seeds, runs, threads };
    let found = search
        .run(|| bar.inc(1), |best| mean(best).into_iter().for_each(|mean| say_best(&bar, &mean)));
    bar.finish_and_clear();
    let found = found?;

    let [start, score] = [&found.start, &found.best].map(|trial| trial.as_ref().and_then(mean));
    let (best, runs) = (found.best.as_ref().filter(|_| score.is_some()), found.tried * seeds);
    if let Some(Score { mean: Err(why), .. }) = &found.start {
        output::error(&format_args!("with the values as they are: {why}"));
    }
    if as_json {
        let best = best.map(|best| values_json(axes, &best.values));
        output::print_or_save(
            "tune",
            &json!({ "best": best, "score": score, "start_score": start, "runs": runs }),
            true,
        );
    } else if let Some((best, score)) = best.zip(score) {
        let flags = axes
            .iter()
            .zip(&best.values)
            .map(|(axis, value)| format!("--set {}={value}", axis.name));
        let start = start.map_or("nothing".to_owned(), |start| start.to_string());
        let text = format!(
            "After {runs} runs, {key} is {score}, from {start}\n{}",
            Vec::from_iter(flags).join(" ")
        );
        output::print_or_save("tune", &text, false);
    }
    Ok(Verdict::good_if(score.is_some()))
}
