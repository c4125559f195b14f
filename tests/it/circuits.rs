//! The drivers on real circuits, which are not ours to ship. `CAROM_CIRCUITS` names a folder that
//! holds them in `tum/`, `f1tenth/` and `geojson/`; see `docs/racing.md`. Use a release build.

use crate::support::{Scratch, number};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Each circuit's length, and the flying lap of a point mass on the racing line published with it.
const PUBLISHED: [(&str, f64, f64); 5] = [
    ("Monza", 5790.2, 112.0),
    ("Norisring", 2295.8, 51.3),
    ("Spa", 7000.1, 147.8),
    ("Suzuka", 5802.9, 131.0),
    ("Zandvoort", 4316.5, 107.2),
];

/// The least time in which a point mass can lap each of those, found by an optimiser.
const OPTIMUM: [f64; 5] = [111.00, 50.24, 146.52, 128.76, 105.77];

fn circuits(path: &str) -> PathBuf {
    let folder = std::env::var_os("CAROM_CIRCUITS").expect("CAROM_CIRCUITS names a folder");
    std::path::absolute(folder).unwrap().join(path)
}

fn race(track: &Path, laps: &str, controllers: &[&str]) -> Value {
    race_with(track, laps, controllers, &[])
}

fn race_with(track: &Path, laps: &str, controllers: &[&str], flags: &[&str]) -> Value {
    let mut args = vec!["race", "--json", "--laps", laps, "--track", track.to_str().unwrap()];
    args.extend(flags);
    args.extend(controllers.iter().flat_map(|controller| ["--controller", controller]));
    Scratch::new(&[]).carom(&args).json(0)
}

/// The results of each race on a folder of circuits.
fn each_result(report: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let races = report["races"].as_array().unwrap();
    assert!(races.len() >= 2);
    races.iter().flat_map(|race| {
        race["results"].as_array().unwrap().iter().map(move |r| (&race["track"], r))
    })
}

fn clean_second_lap(track: &Path) -> (f64, f64) {
    let report = race(track, "2", &["optimove"]);
    let result = &report["results"][0];
    assert!(result["finished"] == true && result["wall_hits"] == 0, "{report}");
    (number(&report["track"]["length"]), number(&result["laps"][1]))
}

#[test]
#[ignore = "needs the real circuits"]
fn alone_optimove_is_as_quick_as_the_published_line_and_touches_no_wall() {
    for (name, published_length, published_lap) in PUBLISHED {
        let (length, lap) = clean_second_lap(&circuits(&format!("tum/{name}.csv")));
        assert!((length - published_length).abs() < 0.051, "{name} is {length} m");
        assert!(lap < 1.005 * published_lap, "{name} took {lap} s");
    }
}

/// For a point mass the reference lap is the same either way round, and in a mirror.
#[test]
#[ignore = "needs the real circuits"]
fn it_is_as_quick_on_the_same_circuits_reversed_and_mirrored() {
    let scratch = Scratch::new(&[]);
    for (name, _, published_lap) in PUBLISHED {
        let text = std::fs::read_to_string(circuits(&format!("tum/{name}.csv"))).unwrap();
        let rows = text.lines().skip(1).collect::<Vec<_>>();
        let backwards = rows.iter().rev().copied().collect::<Vec<_>>();
        for (header, rows) in [("x,y,left,right", backwards), ("y,x,left,right", rows)] {
            scratch.write("changed.csv", format!("{header}\n{}", rows.join("\n")));
            let (_, lap) = clean_second_lap(&scratch.path("changed.csv"));
            assert!(lap < 1.01 * published_lap, "{name} as {header} took {lap} s");
        }
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn the_small_circuits_are_lapped_cleanly() {
    for (track, result) in each_result(&race(&circuits("f1tenth"), "3", &["optimove"])) {
        assert!(result["finished"] == true && result["wall_hits"] == 0, "{track}: {result}");
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn their_maps_are_as_long_as_their_centre_lines_and_are_lapped_cleanly() {
    for (name, centre_line) in [("Montreal", 285.0), ("Spielberg", 343.3)] {
        let (length, _) = clean_second_lap(&circuits(&format!("f1tenth/{name}_map.yaml")));
        assert!((length / centre_line - 1.0).abs() < 0.03, "{name} is {length} m");
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn twenty_equal_cars_all_finish_and_seldom_touch() {
    let report = race(&circuits("tum"), "2", &["optimove"; 20]);
    assert!(each_result(&report).all(|(_, result)| result["finished"] == true), "{report}");
    let total = |key| each_result(&report).map(|(_, result)| number(&result[key])).sum::<f64>();
    let (cars, walls) = (total("car_hits"), total("wall_hits"));
    assert!(cars <= 96.0 && walls <= 5.0, "{cars} hits on cars, and {walls} on walls");
}

#[test]
#[ignore = "needs the real circuits"]
fn eight_equal_cars_all_finish_three_laps_of_the_small_circuits() {
    for (track, result) in each_result(&race(&circuits("f1tenth"), "3", &["optimove"; 8])) {
        assert!(result["finished"] == true, "{track}: {result}");
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn a_car_that_starts_last_among_slower_ones_wins() {
    let mut entries = ["optimove:skill=0.85"; 8];
    entries[7] = "optimove";
    let small = ["Montreal", "Spielberg"].map(|name| format!("f1tenth/{name}_centerline.csv"));
    for file in PUBLISHED.map(|(name, ..)| format!("tum/{name}.csv")).iter().chain(&small) {
        let report = race(&circuits(file), "3", &entries);
        let results = report["results"].as_array().unwrap();
        assert!(
            results[0]["grid"] == 8 && results.iter().all(|r| r["finished"] == true),
            "{report}"
        );
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn imported_circuits_have_their_stated_lengths_and_are_lapped_cleanly() {
    let scratch = Scratch::new(&[]);
    for (name, stated) in [("mc-1929", 3337.0), ("it-1953", 4909.0)] {
        let map = circuits(&format!("geojson/{name}.geojson"));
        let import = ["import", map.to_str().unwrap(), "--width", "10", "--out", "made.csv"];
        assert_eq!(scratch.carom(&import).status, Some(0));
        let (length, _) = clean_second_lap(&scratch.path("made.csv"));
        assert!((length / stated - 1.0).abs() < 0.02, "{name} is {length} m");
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn on_tyres_optimove_is_near_the_optimum_of_a_point_mass_and_touches_no_wall() {
    for ((name, ..), optimum) in PUBLISHED.into_iter().zip(OPTIMUM) {
        let track = circuits(&format!("tum/{name}.csv"));
        let report = race_with(&track, "2", &["optimove"], &["--set", "race.vehicle=car"]);
        let result = &report["results"][0];
        let lap = number(&result["laps"][1]);
        assert!(result["wall_hits"] == 0 && lap > optimum && lap < 1.031 * optimum, "{report}");
    }
}

#[test]
#[ignore = "needs the real circuits"]
fn each_driver_laps_the_small_circuits_cleanly_in_the_f1tenth_car() {
    let (drivers, flags) =
        (["optimove", "pursuit", "gap", "follower"], ["--solo", "--set", "race.vehicle=f1tenth"]);
    for (track, result) in each_result(&race_with(&circuits("f1tenth"), "2", &drivers, &flags)) {
        assert!(result["finished"] == true && result["wall_hits"] == 0, "{track}: {result}");
    }
}
