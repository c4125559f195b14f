//! Ctrl-C, in the middle of each command that takes long.

use crate::support::{Scratch, Watching, eventually};
use std::fs;

const INTERRUPTED: i32 = 130;
/// Joins any scene, and says when it has run for a while.
const TELLER: (&str, &str) = (
    "rules/teller.lua",
    "return { scenes = '*', tick = function() if world.tick == 30 then print('under way') end end }",
);

/// Starts `line`, waits for `words` on stderr, and presses Ctrl-C.
fn interrupted(scratch: &Scratch, line: &str, words: &str) -> serde_json::Value {
    let mut command = Watching::command(scratch, line);
    command.wait_for(words);
    command.interrupt();
    command.finish().json(INTERRUPTED)
}

fn hidden_files(scratch: &Scratch) -> usize {
    let names = fs::read_dir(scratch.path(".")).unwrap().map(|file| file.unwrap().file_name());
    names.filter(|name| name.as_encoded_bytes().starts_with(b".")).count()
}

#[test]
fn a_run_prints_its_report_and_completes_its_files() {
    let scratch = Scratch::scene("world.spawn({ vx = 1 })", &[TELLER]);
    let line = "run test --mod mod --json --ticks 1000000000 --trace out.csv --record game";
    let report = interrupted(&scratch, line, "under way");
    assert_eq!(report["ticks"], scratch.rows("out.csv").len() - 1);
    assert_eq!(hidden_files(&scratch), 0);
    let replayed = scratch.typed("replay game --json");
    assert_eq!(replayed.json(0)["hash"], report["hash"]);
    assert!(!replayed.stderr.contains("warning"), "{}", replayed.stderr);
}

#[test]
fn a_race_reports_how_it_stands_and_a_championship_only_whole_races() {
    let scratch = Scratch::new(&[TELLER]);
    let line = "race --mod mod --json --laps 1000 --telemetry laps.csv";
    assert_eq!(interrupted(&scratch, line, "under way")["results"][0]["finished"], false);
    let report = interrupted(&scratch, &format!("{line} --runs 1000"), "under way");
    assert_eq!(report["races"], serde_json::json!([]));
    assert_eq!(hidden_files(&scratch), 0);
}

#[test]
fn a_benchmark_gives_no_figure_that_was_cut_short() {
    let scratch = Scratch::new(&[]);
    let report = interrupted(&scratch, "bench gas-1k --json --ticks 1000000000", "scripts:");
    assert_eq!(report["workloads"], serde_json::json!([]));
}

#[test]
fn a_second_press_ends_a_command_that_is_stuck_and_leaves_no_hidden_file() {
    // Nobody reads the pipe, so opening it for the animation never returns.
    let scratch = Scratch::scene("", &[]);
    let made = std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap();
    assert!(made.success());
    let mut command = Watching::command(&scratch, "run test --mod mod --trace out.csv --gif pipe");
    eventually(|| (hidden_files(&scratch) == 1).then_some(())).expect("a draft of the trace");
    eventually(|| {
        command.interrupt();
        command.has_ended().then_some(())
    });
    assert_eq!((command.finish().status, hidden_files(&scratch)), (Some(INTERRUPTED), 0));
}
