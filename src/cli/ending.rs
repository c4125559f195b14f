//! What `run` and `replay` say of a game at its end.

use super::output;
use super::verdict::{Outcome, Verdict};
use crate::game::Game;
use serde_json::{Map, Value};

/// Prints how `game` stands, with `more` keys in the JSON, and judges it.
pub fn conclude(
    game: &mut Game,
    ms_per_tick: f64,
    json: bool,
    more: Map<String, Value>,
) -> Outcome {
    output::notes(game.take_notes(), json);
    if json {
        let mut report = game.report(game.hash(), ms_per_tick);
        more.into_iter().for_each(|(key, value)| report[key] = value);
        output::json(&report);
    }
    if !game.started() {
        return Err(format!("the scene '{}' could not start", game.scene()).into());
    }
    if !json {
        output::line(&summary(game, ms_per_tick));
    }
    Ok(Verdict::good_if(game.faults().is_empty()))
}

fn summary(game: &Game, ms_per_tick: f64) -> String {
    let (scene, ticks, time, hash) = (game.scene(), game.ticks(), game.time(), game.hash());
    let ending = game.finished().map(|reason| format!(", finished: {reason}")).unwrap_or_default();
    let view = game.view();
    let world = view.world();
    let (bodies, hits, energy) = (world.bodies().len(), world.hits(), world.energy());
    format!(
        "{scene}: {ticks} ticks, {time:.2} s{ending}\n\
         {bodies} bodies, {hits} hits, energy {energy:.6} J\n\
         {ms_per_tick:.3} ms a tick, hash {hash:016x}"
    )
}
