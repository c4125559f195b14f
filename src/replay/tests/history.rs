//! Going back to any step gives the state that was there, within the memory allowed.

use super::*;
use crate::source::Param;

/// Plays `events` for `steps`, and gives the hash that the game had at each.
fn live_through(
    history: &mut History,
    game: &mut Game,
    events: &[(u64, Event)],
    steps: u64,
) -> Vec<u64> {
    let give = |history: &mut History, game: &mut Game, step, play| {
        for (_, event) in events.iter().filter(|(at, event)| (*at, event.is_play()) == (step, play))
        {
            game.apply(event);
            history.log(game, vec![event.clone()]);
        }
    };
    let hash_at = |step| {
        give(history, game, step, false);
        let hash = game.hash();
        give(history, game, step, true);
        history.tick(game);
        hash
    };
    (0..steps).map(hash_at).collect()
}

fn hash_at(history: &mut History, game: &mut Game, step: u64) -> u64 {
    history.approach(game, step, false).unwrap();
    while history.now() < step {
        history.advance(game).unwrap();
    }
    game.hash()
}

#[test]
fn every_step_can_be_reached_in_any_order() {
    let mut game = Game::new(hop()).unwrap();
    let mut history = History::new(&game, History::BYTES, None);
    let hashes = live_through(&mut history, &mut game, &eventful(), 401);
    let (mut recorded, mut its_game) =
        History::of(parse(&record(&hop(), &eventful(), 401).0).unwrap(), None).unwrap();
    // 401 is prime, so these strides visit every step.
    for step in (0..401).map(|turn| turn * 283 % 401) {
        assert_eq!(hash_at(&mut history, &mut game, step), hashes[step as usize], "{step}");
        assert_eq!(hash_at(&mut recorded, &mut its_game, step), hashes[step as usize], "{step}");
    }
}

#[test]
fn history_reaches_back_two_minutes_and_then_stops_growing() {
    const MINUTE: u64 = 3600;
    let mut game = Game::new(hop()).unwrap();
    let mut history = History::new(&game, History::BYTES, None);
    let hashes = live_through(&mut history, &mut game, &eventful(), 3 * MINUTE);
    let start = history.start();
    assert!((MINUTE - 120..=MINUTE).contains(&start), "{start}");
    assert_eq!(history.marks(), []);
    assert_eq!(hash_at(&mut history, &mut game, start), hashes[start as usize]);
}

#[test]
fn a_big_scene_keeps_fewer_snapshots_and_the_same_reach() {
    let mut setup = shipped("gas");
    setup.values.push(("gas.count".into(), Param::Number(50.0)));
    let mut game = Game::new(setup).unwrap();
    let cap = 6 * game.snapshot().weight(None);
    let mut history = History::new(&game, cap, None);
    let hashes = live_through(&mut history, &mut game, &[], 2400);
    for step in [2399, 0, 1234, 1233] {
        assert!(history.weight() <= cap);
        assert_eq!(hash_at(&mut history, &mut game, step), hashes[step as usize]);
    }
}

#[test]
fn saves_without_end_cannot_fill_memory_even_while_paused() {
    const CAP: usize = 1 << 20;
    let mut game = Game::new(hop()).unwrap();
    let mut history = History::new(&game, CAP, None);
    for version in 0..100 {
        let save = reload(BREEZE, &(breeze(version.into()) + &" ".repeat(CAP / 20)));
        game.apply(&save);
        history.log(&game, vec![save]);
        assert!(history.weight() <= CAP);
    }
    let hashes = live_through(&mut history, &mut game, &[], 10);
    assert_eq!(hash_at(&mut history, &mut game, 0), hashes[0]);
}

#[test]
fn a_frozen_table_is_held_once_for_as_long_as_it_is_the_same_one() {
    const NUMBERS: usize = 50_000;
    let weight = |remade: bool| {
        let make =
            format!("world.data.line = table.freeze(table.create({NUMBERS}, math.random()))");
        // Whatever the clock says, there is a snapshot in every 120 steps.
        let steps = (0..if remade { 600 } else { 1 }).step_by(120);
        let events: Vec<_> = steps.map(|step| (step, Event::Console(make.clone()))).collect();
        let mut game = Game::new(hop()).unwrap();
        let mut history = History::new(&game, History::BYTES, None);
        live_through(&mut history, &mut game, &events, 600);
        history.weight() / (NUMBERS * size_of::<crate::data::Value>())
    };
    assert_eq!([weight(false), weight(true)], [1, 5]);
}
