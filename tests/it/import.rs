//! `carom import`, and what a race says of a file that is not quite a circuit.

use crate::support::{Scratch, number};
use std::f64::consts::TAU;

/// `count` rows, a hundredth of a turn apart on a circle of radius 20 m, each ending in `rest`.
fn arc(count: u32, rest: &str) -> String {
    let angles = (0..count).map(|at| TAU * f64::from(at) / 100.0);
    angles.map(|angle| format!("{},{},{rest}\n", 20.0 * angle.cos(), 20.0 * angle.sin())).collect()
}

#[test]
fn a_log_is_refused_as_a_track_and_raced_once_imported() {
    let scratch = Scratch::new(&[]);
    scratch.write("log.csv", arc(250, "4"));
    scratch.typed("race --track log.csv").refused(&["log.csv:1", "no widths", "carom import"]);
    let made = scratch.typed("import log.csv --width 3 --out ring.csv --json").json(0);
    assert!((number(&made["length"]) / (20.0 * TAU) - 1.0).abs() < 0.005 && made["laps"] == 2);

    let race = scratch.typed("race --track ring.csv --laps 1 --json").json(0);
    assert!(race["results"][0]["finished"] == true && race["scale"] == 0.1, "{race}");
    assert_eq!(race["track"]["length"], made["length"]);
    assert!(scratch.typed("race --track ring.csv --laps 1").stdout.contains("cars at 1:10"));
}

#[test]
fn a_failed_import_leaves_both_files_as_they_were() {
    let scratch = Scratch::new(&[]);
    scratch.write("log.csv", "x,y\n0,0\n1,two\n");
    scratch.write("old.csv", "old");
    scratch.typed("import log.csv --width 3 --out old.csv").refused(&["log.csv:3", "'two'"]);
    scratch.typed("import old.csv --width 3 --out ./old.csv").refused(&["is being read"]);
    scratch.typed("import log.csv --width -3 --out old.csv").refused(&["from 0.05"]);
    assert_eq!(std::fs::read_to_string(scratch.path("old.csv")).unwrap(), "old");
}

#[test]
fn import_with_only_the_flags_of_play_means_a_scene_of_that_name() {
    let scratch = Scratch::new(&[("scenes/import.lua", "return {}")]);
    scratch.typed("import --mod mod").refused(&["`carom run import` needs no window"]);
    scratch.typed("import").refused(&["--out"]);
}

#[test]
fn an_open_track_is_raced_and_checked_with_a_warning() {
    let scratch = Scratch::new(&[("tracks/open.csv", &arc(76, "1,1"))]);
    let ran = scratch.typed("run --mod mod --track open --ticks 1");
    assert!(ran.status == Some(0) && ran.stderr.contains("open: its ends are 28.3 m"), "{ran:?}");
    let report = scratch.typed("check mod --json").json(0);
    assert_eq!(report["warnings"][0]["file"], "tracks/open.csv");
}

#[test]
fn the_sample_with_written_walls_has_those_and_no_others() {
    let scratch =
        Scratch::scene("for _, wall in world.walls() do print(wall.x1, wall.y1) end", &[]);
    let sample = crate::support::repo("tests/samples/circuit-walls-v1.csv");
    let ran = scratch.run_with(0, &["--track", sample.to_str().unwrap()]);
    let corners: Vec<&str> = ran.stderr.lines().filter(|line| line.contains('\t')).collect();
    assert_eq!((corners.len(), corners[0], corners[10]), (4 + 4 + 3, "-20\t-20", "-1\t18"));
}
