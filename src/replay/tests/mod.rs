mod compatibility;
mod damage;
mod history;
mod playback;
mod samples;

use super::fixture::*;
use super::*;
use crate::game::{Game, Setup};
use crate::message::Event;

/// Some of every sort of event, each with the step at which it comes.
fn eventful() -> Vec<(u64, Event)> {
    let [track, furniture] = furnish();
    vec![
        (5, key("k")),
        (10, Event::Down("up".into())),
        (12, Event::Mouse { x: 0.5, y: -0.25, world: Some([1.0, 2.0]) }),
        (20, Event::Up("up".into())),
        (50, gravity(3.0)),
        (70, track),
        (70, furniture),
        (90, reload(BREEZE, &breeze(0.5))),
        (100, Event::Place { body: 1, position: Some([-9.0, 3.0]), velocity: Some([0.0, 1.0]) }),
        (320, Event::Restart { scene: None }),
    ]
}

/// Plays `events` for `steps`, and gives the file that it made and the game at the end.
fn record(setup: &Setup, events: &[(u64, Event)], steps: u64) -> (Vec<u8>, Game) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.carom");
    let mut game = Game::new(setup.clone()).unwrap();
    let mut recorder = Recorder::create(&path, Some(setup), &game).unwrap();
    for step in 0..steps {
        for (_, event) in events.iter().filter(|(at, _)| *at == step) {
            game.apply(event);
            recorder.applied(event, &game);
        }
        game.tick();
        recorder.ticked(&game);
    }
    recorder.finish(&game).unwrap();
    (std::fs::read(path).unwrap(), game)
}

fn parse(file: &[u8]) -> Result<Recording, Error> {
    Recording::parse(Path::new("game.carom"), file.to_vec())
}

fn play(file: &[u8], variant: Option<&Variant>) -> Result<(Game, Findings), Error> {
    let mut playback = Playback::new(parse(file)?, variant)?;
    while playback.advance()? {}
    Ok(playback.finish())
}

/// `file` with the content of each part put through `change`, and its checksums made good.
fn repack(file: &[u8], mut change: impl FnMut(u8, &mut Vec<u8>)) -> Vec<u8> {
    let mut repacked = parts::header();
    for part in parts::split(file).0 {
        let mut content = parts::unpack(&file[part.packed], usize::MAX).unwrap().unwrap();
        change(part.kind, &mut content);
        repacked.extend(parts::pack(part.kind, &content));
    }
    repacked
}

/// `file` with its log put through `change`, a part at a time.
fn rewrite_log(file: &[u8], mut change: impl FnMut(&mut Vec<format::Item>)) -> Vec<u8> {
    repack(file, |kind, content| {
        if kind == parts::LOG {
            let mut items = format::decode(&mut content.as_slice()).unwrap();
            change(&mut items);
            *content = format::encode(&items).unwrap();
        }
    })
}
