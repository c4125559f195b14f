//! `carom run` and `carom bench`: their reports, their files and their exit statuses.

use crate::support::{Scratch, assert_near, body, number};
use serde_json::json;
use std::fs;

const FALLING: &str =
    "world.add_field('gravity') world.spawn({ name = '=ball', z = 100, vx = 3, mass = 2 })";

#[test]
fn the_report_has_the_state_after_the_ticks_asked_for() {
    let scratch =
        Scratch::scene(&format!("{FALLING} world.data.list = {{ 1, 'two' }} print('hello')"), &[]);
    let ran = scratch.run_with(30, &["--hz", "15", "--set", "gravity.strength=4"]);
    let report = ran.json(0);
    assert!(ran.stderr.contains("hello"));
    assert_eq!((&report["ticks"], &report["time"]), (&json!(30), &json!(2.0)));
    assert_eq!(report["data"], json!({ "list": [1, "two"] }));
    assert_near(number(&body(&report, "=ball")["z"]), 100.0 - 4.0 * 2.0 * 2.0 / 2.0);
    assert_near(number(&report["energy"]), 3.0 * 3.0 + 8.0 * 8.0);
    assert_near(number(&report["momentum"][2]), 2.0 * -8.0);
}

#[test]
fn the_trace_has_a_row_a_tick_and_names_stay_text() {
    let scratch = Scratch::scene(FALLING, &[]);
    scratch.run_with(60, &["--trace", "out.csv"]).json(0);
    let rows = scratch.rows("out.csv");
    assert_eq!((rows.len(), rows[60]["name"].as_str()), (61, "'=ball"));
    assert_near(rows[60]["vz"].parse().unwrap(), -9.81);
    assert_near(rows[60]["field_z"].parse().unwrap(), -9.81 / 60.0);
}

#[test]
fn an_input_comes_before_the_tick_after_its_number() {
    let rule = "return { scenes = '*', key = function(_, name) world.data[name] = world.tick end }";
    let scratch = Scratch::scene("", &[("rules/log.lua", rule)]);
    scratch.write("inputs", "\u{feff}0 key a\r\n\r\n30 key +\r\n");
    assert_eq!(
        scratch.run_with(31, &["--inputs", "inputs"]).json(0)["data"],
        json!({ "a": 0, "+": 30 })
    );
}

#[test]
fn an_error_that_stands_has_status_1_and_is_listed() {
    let wind =
        "return {\n  uniform = function()\n    assert(world.tick < 12, '\\27[2Jgale')\n  end }";
    let ran =
        Scratch::scene("world.add_field('wind')", &[("fields/wind.lua", wind)]).run_with(20, &[]);
    let report = ran.json(1);
    let error = json!({ "file": "fields/wind.lua", "line": 3, "message": "\x1b[2Jgale", "tick": 12, "locals": {} });
    assert_eq!((&report["errors"], &report["ticks"]), (&json!([error]), &json!(20)));
    assert!(ran.stderr.contains("wind.lua:3: ") && !ran.stderr.contains('\x1b'), "{}", ran.stderr);
}

#[test]
fn bad_input_has_status_2_and_names_the_place_and_the_cause() {
    let scratch = Scratch::scene("world.spawn({ raduis = 2 })", &[]);
    scratch.write("broken.lua", "return {\n  setup = }");
    scratch.write("track.csv", "0,0,5,5\n90,0,5,five\n0,90,5,5");
    scratch.write("inputs", "1 key a\n2 kye b");
    for (line, words) in [
        ("run sandbx", &["did you mean 'sandbox'"][..]),
        ("run missing.lua", &["missing.lua"]),
        ("run broken.lua", &["broken.lua:2", "setup = }"]),
        ("run test --mod mod", &["test.lua:2", "did you mean 'radius'"]),
        ("run gas --mod nowhere", &["nowhere"]),
        ("run race --track harbor", &["did you mean 'harbour'"]),
        ("run race --track track.csv", &["track.csv:2", "five"]),
        ("run gas --inputs inputs", &["inputs:2", "did you mean 'key'"]),
        ("run gas --set gas.count", &["name=value"]),
        ("run gas --set gas.count=-1", &["at least 0"]),
        ("run gas --set gas.hull=cube", &["one of sphere, box"]),
        ("run gas --hz 0", &["ticks a second"]),
        ("run gas --ticks many", &["--ticks"]),
        ("run gas --trace nowhere/out.csv", &["cannot write nowhere/out.csv"]),
        ("bench gas-2k", &["did you mean 'gas-1k'"]),
    ] {
        scratch.typed(line).refused(words);
    }
}

#[test]
fn a_scene_that_cannot_start_leaves_the_old_trace() {
    let scratch = Scratch::scene("error('no')", &[]);
    scratch.write("out.csv", "earlier");
    scratch.run_with(1, &["--trace", "out.csv"]).refused(&["could not start"]);
    assert_eq!(fs::read_to_string(scratch.path("out.csv")).unwrap(), "earlier");
}

#[test]
fn editing_elastic_changes_the_benchmark() {
    let drift = |scratch: Scratch| {
        let report =
            scratch.carom(&["bench", "gas-1k", "--ticks", "60", "--json", "--mod", "mod"]).json(0);
        number(&report["workloads"][0]["energy_drift"])
    };
    let soft = "return { impulse = function(_, hit) return 1.5 * hit.mass * hit.speed end }";
    assert!(drift(Scratch::new(&[])).abs() < 1e-9);
    assert!(drift(Scratch::new(&[("responses/elastic.lua", soft)])) < -0.1);
}

#[test]
fn an_input_that_cannot_be_applied_is_named_and_has_status_1() {
    let scratch = Scratch::scene("", &[]);
    scratch.write("inputs", "1 key a\n2 set nothing.speed=1\n3 console error('no')");
    let ran = scratch.run_with(5, &["--inputs", "inputs"]);
    assert_eq!(ran.json(1)["ticks"], 5);
    assert!(ran.stderr.contains("inputs:2: there is no") && ran.stderr.contains("inputs:3: no"));
}

#[test]
fn a_file_being_read_is_not_written_over() {
    let scratch = Scratch::scene("", &[]);
    scratch.run_with(5, &["--record", "game"]).json(0);
    scratch.write("inputs", "1 key a");
    scratch.write("track.csv", "0,0,5,5\n90,0,5,5\n0,90,5,5");
    for (line, file) in [
        ("replay game --trace", "game"),
        ("run gas --inputs inputs --record", "inputs"),
        ("run race --track track.csv --trace", "track.csv"),
        ("race --track track.csv --telemetry", "track.csv"),
        ("sandbox --mod mod --record", "mod/scenes/test.lua"),
    ] {
        let before = fs::read(scratch.path(file)).unwrap();
        scratch.typed(&format!("{line} ./{file}")).refused(&["being read"]);
        assert_eq!(fs::read(scratch.path(file)).unwrap(), before, "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_has_status_2() {
    let scratch = Scratch::scene("", &[("tests/t.lua", "return { passes = function() end }")]);
    for line in [
        "run cradle --ticks 1 --json",
        "run cradle --ticks 1",
        "list --json",
        "check mod",
        "test mod --json",
        "--help",
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = scratch.command().args(line.split(' ')).stdout(full).output().unwrap();
        crate::support::Ran::from(ran).refused(&["cannot write the report"]);
    }
}

#[test]
fn a_profile_shares_the_steps_out_by_line() {
    let rule = "local function few()\nfor _ = 1, 1000 do end end
        local function many()\nfor _ = 1, 3000 do end end
        return { tick = function() few() many() end }";
    let scratch = Scratch::scene("world.add_rule('r')", &[("rules/r.lua", rule)]);
    scratch.run_with(100, &["--profile", "p.txt"]).json(0);
    let profile = std::fs::read_to_string(scratch.path("p.txt")).unwrap();
    for (stack, want) in [("few (rules/r.lua:2) ", 1e5), ("many (rules/r.lua:4) ", 3e5)] {
        let stack = format!("tick (rules/r.lua:5);{stack}");
        let steps = profile.lines().find_map(|line| line.strip_prefix(&stack)).expect(&profile);
        assert!((steps.parse::<f64>().unwrap() / want - 1.0).abs() < 0.03, "{profile}");
    }
}
