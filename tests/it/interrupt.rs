//! Ctrl-C and its like, in the middle of each command that takes long.

use crate::support::{Scratch, Watching, eventually, program};
use std::fs;

const INTERRUPTED: i32 = 130;
const ENDLESS: &str = "run test --mod mod --ticks 1000000000 --trace out.csv --record game";
/// Joins any scene, and says when it has run for a while.
const TELLER: (&str, &str) = (
    "rules/teller.lua",
    "return { scenes = '*', tick = function() if world.tick == 30 then print('under way') end end }",
);

/// Starts `line`, waits for `words` on stderr, and presses Ctrl-C.
fn interrupted(scratch: &Scratch, line: &str, words: &str) -> serde_json::Value {
    let mut command = Watching::command(scratch, line);
    command.wait_for(words);
    command.signal("INT");
    command.finish().json(INTERRUPTED)
}

fn hidden_files(scratch: &Scratch) -> usize {
    let names = fs::read_dir(scratch.path(".")).unwrap().map(|file| file.unwrap().file_name());
    names.filter(|name| name.as_encoded_bytes().starts_with(b".")).count()
}

#[test]
fn a_run_prints_its_report_and_completes_its_files() {
    for signal in ["INT", "TERM", "HUP"] {
        let scratch = Scratch::scene("world.spawn({ vx = 1 })", &[TELLER]);
        let mut command = Watching::command(&scratch, &format!("{ENDLESS} --json"));
        command.wait_for("under way");
        command.signal(signal);
        let report = command.finish().json(INTERRUPTED);
        assert_eq!(check_files(&scratch)["hash"], report["hash"]);
    }
}

/// Checks that the files of [`ENDLESS`] are whole, and gives the report of its replay.
fn check_files(scratch: &Scratch) -> serde_json::Value {
    assert_eq!(hidden_files(scratch), 0);
    let replayed = scratch.typed("replay game --json");
    assert!(!replayed.stderr.contains("warning"), "{}", replayed.stderr);
    assert_eq!(replayed.json(0)["ticks"], scratch.rows("out.csv").len() - 1);
    replayed.json(0)
}

/// Starts `line` in a terminal of its own, closes that once it has shown `words` so many times, and
/// waits for the file `last`. The terminal is util-linux's `script`.
#[cfg(target_os = "linux")]
fn close_the_terminal(scratch: &Scratch, line: &str, (words, times): (&str, usize), last: &str) {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let mut script = program("script".as_ref(), &scratch.path(""));
    script.args(["--quiet", "--command", &format!("exec \"$CAROM\" {line}"), "/dev/null"]);
    script
        .env("CAROM", scratch.command().get_program())
        .env("SHELL", "/bin/sh")
        .env("TERM", "xterm");
    script.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut terminal = crate::support::Process(script.spawn().expect("this test needs script"));
    let shown =
        BufReader::new(terminal.0.stdout.as_mut().unwrap()).split(b'\r').map(Result::unwrap);
    shown.filter(|line| String::from_utf8_lossy(line).contains(words)).nth(times - 1).unwrap();
    drop(terminal);
    eventually(|| scratch.path(last).exists().then_some(())).expect(last);
}

#[test]
#[cfg(target_os = "linux")]
fn closing_the_terminal_loses_neither_a_runs_files_nor_the_result_of_a_search() {
    let scratch = Scratch::scene("world.spawn({ vx = 1 })", &[TELLER]);
    close_the_terminal(&scratch, ENDLESS, ("under way", 1), "out.csv");
    assert!(check_files(&scratch)["ticks"].as_u64() >= Some(30));

    let quick = "--mod mod --laps 1 --hz 20 --threads 1 --controller follower --json";
    close_the_terminal(
        &scratch,
        &format!("race {quick} --runs 10000"),
        ("under way", 2),
        "carom-race-1.json",
    );
    let result = |name| -> serde_json::Value {
        serde_json::from_slice(&fs::read(scratch.path(name)).unwrap()).unwrap()
    };
    assert_eq!(result("carom-race-1.json")["races"][0]["results"][0]["finished"], true);
    close_the_terminal(
        &scratch,
        &format!("tune {quick} --races 1000000"),
        ("; best", 1),
        "carom-tune-1.json",
    );
    assert!(result("carom-tune-1.json")["time"].is_number());
    assert_eq!(hidden_files(&scratch), 0);
}

#[test]
fn under_nohup_a_run_outlives_its_terminal() {
    let scratch = Scratch::scene("", &[TELLER]);
    let mut nohup = program("nohup".as_ref(), &scratch.path(""));
    nohup.arg(scratch.command().get_program());
    nohup.args("run test --mod mod --watch --ticks 90 --json".split(' '));
    let mut command = Watching::spawn(nohup);
    command.wait_for("under way");
    command.signal("HUP");
    assert_eq!(command.finish().json(0)["ticks"], 90);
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
    eventually(|| (hidden_files(&scratch) == 1).then_some(())).expect("the unfinished trace");
    eventually(|| {
        command.signal("INT");
        command.has_ended().then_some(())
    });
    assert_eq!((command.finish().status, hidden_files(&scratch)), (Some(INTERRUPTED), 0));
}
