//! `carom race`, on circuits that are made here.

use crate::support::{Ran, Scratch, assert_near, number, repo};
use serde_json::Value;
use std::f64::consts::TAU;
use std::fs;

/// A circuit through `count` points of a closed curve.
pub fn circuit(count: u32, half_width: f64, point: impl Fn(f64) -> (f64, f64)) -> String {
    let points = (0..count).map(|i| point(TAU * f64::from(i) / f64::from(count)));
    points.map(|(x, y)| format!("{x},{y},{half_width},{half_width}\n")).collect()
}

pub fn ring(radius: f64) -> String {
    circuit(240, 6.0, |t| (radius * t.cos(), radius * t.sin()))
}

/// A working folder with the circuit `ring.csv`, 50 m in radius.
pub fn with_ring() -> Scratch {
    let scratch = Scratch::new(&[]);
    scratch.write("ring.csv", ring(50.0));
    scratch
}

pub fn race(scratch: &Scratch, args: &str) -> Ran {
    scratch.typed(&format!("race {args}"))
}

pub fn results(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

pub fn driver(update: &str) -> String {
    format!("return {{ update = function(self, body)\n{update}\nend }}")
}

#[test]
fn optimove_laps_a_ring_on_the_inside_at_the_limit_of_grip() {
    for (settings, grip) in [("", 12.0_f64), ("--set race.grip=20 --hz 30", 20.0)] {
        let report =
            race(&with_ring(), &format!("--track ring.csv --laps 2 --json {settings}")).json(0);
        assert_near(number(&report["track"]["length"]), 480.0 * 50.0 * (TAU / 480.0).sin());
        let result = &results(&report)[0];
        assert_eq!((&result["controller"], &result["wall_hits"]), (&"optimove".into(), &0.into()));
        let fastest_possible = TAU * ((50.0 - 6.0 + 1.9 / 2.0) / grip).sqrt();
        let ratio = number(&result["laps"][1]) / fastest_possible;
        assert!((1.0..1.015).contains(&ratio), "{ratio}");
    }
}

#[test]
fn every_shipped_driver_laps_every_shipped_circuit_cleanly() {
    for driver in ["optimove", "follower", "rays"] {
        let tracks = "--track harbour --track summit --track knot";
        let report =
            race(&with_ring(), &format!("{tracks} --controller {driver} --laps 1 --json")).json(0);
        let standing = &report["standings"][0];
        assert_eq!(
            (&standing["finishes"], &standing["wall_hits"]),
            (&3.into(), &0.into()),
            "{driver}"
        );
    }
}

#[test]
fn optimove_laps_circuits_it_has_never_seen_at_either_scale_and_in_either_direction() {
    let scratch = Scratch::new(&[]);
    for (lobes, scale, hand) in
        [(3.0, 1.0, 1.0), (5.0, 1.0, -1.0), (4.0, 0.1, -1.0), (7.0, 0.1, 1.0)]
    {
        let text = circuit(300, if scale < 1.0 { 1.1 } else { 4.5 }, |t| {
            let radius = scale * (130.0 + 40.0 * (lobes * t).sin() + 15.0 * (2.0 * t).cos());
            (radius * t.cos(), hand * radius * t.sin())
        });
        scratch.write(&format!("set/{lobes}.csv"), text);
    }
    let report = race(&scratch, "--track set --laps 1 --json").json(0);
    let standing = &report["standings"][0];
    assert_eq!((&standing["finishes"], &standing["wall_hits"]), (&4.into(), &0.into()));
}

#[test]
fn the_manuals_first_driver_laps_its_example_circuit() {
    let manual = fs::read_to_string(repo("docs/racing.md")).unwrap();
    let block =
        |start: &str| manual.split("```").find_map(|text| text.strip_prefix(start)).unwrap();
    let scratch = Scratch::new(&[]);
    scratch.write("mine.lua", block("lua\n"));
    scratch.write("mine.csv", block("\n# "));
    let report = race(&scratch, "--track mine.csv --controller mine.lua --laps 1 --json").json(0);
    assert_eq!(number(&report["track"]["length"]), 640.0);
    assert_eq!(results(&report)[0]["finished"], true);
}

#[test]
fn the_quickest_car_wins_from_the_back() {
    let slower = "--controller optimove:skill=0.8 ".repeat(4);
    let report =
        race(&with_ring(), &format!("{slower} --controller optimove --laps 1 --json")).json(0);
    let [winner, rest @ ..] = results(&report) else { panic!() };
    assert_eq!((&winner["controller"], &winner["grid"]), (&"optimove".into(), &5.into()));
    for result in rest {
        let gap = number(&result["time"]) - number(&winner["time"]);
        assert!(gap > 0.0 && number(&result["gap"]) == gap);
    }
}

#[test]
fn entries_that_fail_cheat_or_stall_retire_and_the_race_goes_on() {
    let entries = [
        ("fails", "if world.time > 5 then error('engine') end", "engine"),
        ("loops", "while true do end", "budget"),
        ("shoves", "world.bodies()[1]:impulse(1e4, 0, 0)", "impulse"),
        ("forges", "body.data.progress = 1e9", "forges.lua:2"),
        ("meddles", "world.data.cars[1].laps[1] = 0", "meddles.lua:2"),
        ("tunes", "world.set('race.grip', 99)", "world.set"),
        ("broken", "return return", "broken.lua:2"),
        ("stalls", "return 0, 0", "stuck"),
    ];
    let scratch = with_ring();
    let mut args = "--track ring.csv --laps 2 --json --controller optimove".to_owned();
    for (name, update, _) in entries {
        scratch.write(&format!("{name}.lua"), driver(update));
        args += &format!(" --controller {name}.lua");
    }
    let report = race(&scratch, &args).json(1);
    let results = results(&report);
    assert_eq!((&results[0]["finished"], &results[0]["error"]), (&true.into(), &Value::Null));
    for (name, _, cause) in entries {
        let result = results.iter().find(|r| r["controller"] == format!("{name}.lua")).unwrap();
        assert!(
            result["finished"] == false && result["error"].as_str().unwrap().contains(cause),
            "{result}"
        );
    }
}

#[test]
fn a_championship_rotates_its_grids_and_is_the_same_on_any_number_of_threads() {
    let scratch = with_ring();
    scratch.write("wide.csv", ring(60.0));
    let args = "--track ring.csv --track wide.csv --runs 2 --laps 1 --json --set race.balls=3 \
        --controller optimove:skill=0.2 --controller optimove --threads";
    let report = race(&scratch, &format!("{args} 1")).json(0);
    assert_eq!(report, race(&scratch, &format!("{args} 4")).json(0));
    let races = report["races"].as_array().unwrap();
    let winners_grid: Vec<_> = races.iter().map(|race| number(&results(race)[0]["grid"])).collect();
    assert_eq!(winners_grid, [2.0, 1.0, 2.0, 1.0]);
    let points = |place: usize| number(&report["standings"][place]["points"]);
    assert_eq!((&report["standings"][0]["entry"], points(0), points(1)), (&2.into(), 8.0, 4.0));
}

#[test]
fn telemetry_agrees_with_the_result_and_the_plot_is_drawn() {
    let scratch = with_ring();
    scratch.write("=mine.lua", "return table.clone(require('controllers/follower'))");
    let args = "--track ring.csv --laps 2 --controller =mine.lua --telemetry t.csv --plot p.png";
    let report = race(&scratch, &format!("{args} --json")).json(0);
    let rows = scratch.rows("t.csv");
    let second_lap: Vec<_> = rows.iter().filter(|row| row["lap"] == "2").collect();
    let column =
        |name: &'static str| second_lap.iter().map(move |row| row[name].parse::<f64>().unwrap());
    let first = |name| column(name).next().unwrap();
    let mean = |name| column(name).sum::<f64>() / second_lap.len() as f64;
    assert!((0.0..1.0 / 60.0).contains(&(first("time") - number(&results(&report)[0]["laps"][0]))));
    assert!((first("offset") - (50.0 - first("x").hypot(first("y")))).abs() < 0.01);
    assert!((mean("accel_across") - mean("speed").powi(2) / (50.0 - mean("offset"))).abs() < 0.1);
    assert_eq!(second_lap[0]["name"], "'=mine.lua");

    let file = std::io::Cursor::new(fs::read(scratch.path("p.png")).unwrap());
    let mut png = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let channels = png.next_frame(&mut pixels).unwrap().color_type.samples();
    let bright = pixels.chunks(channels).filter(|p| p[0] > 220 && p[2] < 170).count();
    assert!(bright > 5000, "a line round the ring is missing: {bright} pixels");
}

#[test]
fn absurd_results_from_a_mods_rules_are_still_printed_and_plotted() {
    let scratch = with_ring();
    let rule = "return { scenes = '*', tick = function()
        if world.time < 10 then return end
        local car = world.data.cars[1]
        car.name, car.laps = string.rep('x', 70000), { 6, -5 }
        world.finish()
    end }";
    scratch.write("mod/rules/absurd.lua", rule);
    let ran = race(&scratch, "--track ring.csv --mod mod --plot p.png");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(ran.stdout.contains(&"x".repeat(70_000)) && scratch.path("p.png").is_file());
}

#[test]
fn bad_usage_is_refused_with_its_cause() {
    let scratch = with_ring();
    scratch.write("line.csv", "# x_m,y_m\n0,0\n9,0\n9,9\n");
    scratch.write("typo.csv", "0,0,5,5\n90,0,5,5\n90,9O,5,5\n");
    let too_many = "--controller follower ".repeat(33);
    for (args, words) in [
        ("--track line.csv", &["line.csv:1", "racing line"][..]),
        ("--track ring.csv --track typo.csv", &["typo.csv:3", "'9O'"]),
        ("--track harbor", &["'harbour'"]),
        ("--track mod", &["no .csv file"]),
        ("--controller optimov", &["'optimove'"]),
        ("--controller optimove:skil=1", &["'skill'"]),
        ("--controller optimove:skill=2", &["optimove.skill"]),
        ("--controller gone.lua", &["gone.lua"]),
        ("--laps 0", &["--laps"]),
        ("--runs 2 --record r.carom", &["one race"]),
        ("--telemetry no/folder.csv", &["no/folder.csv"]),
        (&too_many, &["32"]),
    ] {
        race(&scratch, args).refused(words);
    }
}

#[test]
fn with_no_display_the_default_race_runs_itself() {
    let ran = with_ring().carom(&["--set", "race.laps=1", "--json"]);
    assert!(ran.stderr.contains("no display"));
    let report = ran.json(0);
    assert_eq!(results(&report).len(), 6);
    assert!(
        results(&report).iter().all(|r| r["controller"] == "optimove" && r["finished"] == true)
    );
}

#[test]
fn optimove_passes_a_train_of_cars_that_ignore_it() {
    let train = "--controller follower:daring=0.5 ".repeat(5);
    let report =
        race(&with_ring(), &format!("{train} --controller optimove --laps 1 --json")).json(0);
    let lap = |result: &Value| number(&result["laps"][0]);
    let [winner, rest @ ..] = results(&report) else { panic!() };
    assert!(winner["grid"] == 6 && rest.iter().all(|other| lap(other) > lap(winner)), "{report}");
    assert_eq!(winner["car_hits"], 0);
}

#[test]
fn a_pack_of_equal_cars_touches_nothing() {
    let pack = "--controller optimove ".repeat(8);
    let report = race(&with_ring(), &format!("{pack} --track knot --laps 1 --json")).json(0);
    assert!(results(&report).iter().all(|r| r["car_hits"] == 0 && r["wall_hits"] == 0), "{report}");
}

#[test]
fn follower_keeps_off_a_wall_that_the_centre_line_runs_close_to() {
    let scratch = Scratch::new(&[]);
    for widths in ["0.5,9", "9,0.5"] {
        let row = |step| {
            let (y, x) = (f64::from(step) * std::f64::consts::TAU / 40.0).sin_cos();
            format!("{},{},{widths}\n", 30.0 * x, 30.0 * y)
        };
        scratch.write("ring.csv", (0..40).map(row).collect::<String>());
        let args =
            ["race", "--json", "--laps", "1", "--track", "ring.csv", "--controller", "follower"];
        let result = &scratch.carom(&args).json(0)["results"][0];
        assert!(result["finished"] == true && result["wall_hits"] == 0, "{result}");
    }
}
