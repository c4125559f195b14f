//! `carom tune`.

use crate::race::{race, results, ring, with_ring};
use crate::support::{Ran, Scratch, number};

/// It drives quickest at `a` = 3, `b` = 0.25 and `mode` = "y", and stands still if `a` is under 1.
const DRIVER: &str = "return {
  params = { a = { default = 8, min = 0, max = 10 }, b = 0.9, label = 'car',
    mode = { default = 'x', choices = { 'x', 'y' } }, n = { default = 1, min = 1, max = 9, step = 2 } },
  update = function(self, body)
    local miss = ((self.a - 3) / 5) ^ 2 + (self.b - 0.25) ^ 2 + (self.mode == 'y' and 0 or 0.3)
    local speed = self.a < 1 and 0 or 14 / (1 + miss)
    local x, y = world.track.point(world.track.locate(body) + 6)
    local heading = math.atan2(y - body.y, x - body.x)
    return speed * math.cos(heading), speed * math.sin(heading)
  end }";
const QUICK: &str = "--laps 1 --hz 10 --set race.countdown=0 --set marshals.patience=9";

fn bench() -> Scratch {
    let scratch = with_ring();
    scratch.write("mine.lua", DRIVER);
    scratch.write("small.csv", ring(25.0));
    scratch
}

fn tune(scratch: &Scratch, args: &str) -> Ran {
    scratch.typed(&format!("tune --track small.csv {QUICK} {args}"))
}

#[test]
fn it_finds_the_quickest_values_from_a_start_that_does_not_finish() {
    let args = "--controller mine.lua:a=0.5 --vary a --vary b=0:1 --vary mode --races 130 --json";
    let report = tune(&bench(), args).json(0);
    let best = &report["best"];
    assert!((number(&best["a"]) - 3.0).abs() < 0.4, "{report}");
    assert!((number(&best["b"]) - 0.25).abs() < 0.08 && best["mode"] == "y", "{report}");
    assert!(report["start_time"].is_null() && report["races"] == 130, "{report}");
}

#[test]
fn its_last_line_races_to_its_time_and_threads_make_no_difference() {
    let scratch = bench();
    let args = "--track ring.csv --controller mine.lua:b=0.5 --races 21";
    let report = tune(&scratch, &format!("{args} --json --threads 1")).json(0);
    let text = tune(&scratch, &format!("{args} --threads 3")).stdout;
    let total = |entry: &str| -> f64 {
        let args =
            format!("--track small.csv --track ring.csv {QUICK} --json --controller {entry}");
        let report = race(&scratch, &args).json(0);
        report["races"].as_array().unwrap().iter().map(|r| number(&results(r)[0]["time"])).sum()
    };
    assert_eq!(total(text.lines().last().unwrap()), number(&report["time"]));
    assert_eq!(total("mine.lua:b=0.5"), number(&report["start_time"]));
    assert!(number(&report["time"]) < number(&report["start_time"]));
    assert_eq!((number(&report["best"]["n"]) % 2.0, &report["races"]), (1.0, &20.into()));
}

#[test]
fn what_cannot_be_searched_is_refused_with_its_cause() {
    let scratch = bench();
    for (args, words) in [
        ("--vary mod", "'mode'"),
        ("--vary b", "b=0:10"),
        ("--vary a=5:20", "at most 10"),
        ("--vary a=5:2", "low to high"),
        ("--vary a=5", "two numbers"),
        ("--vary label", "no choices"),
        ("--vary a --vary a", "twice"),
        ("--vary a --set mine.a=2", "being varied"),
        ("--track ring.csv --races 1", "at least 2"),
    ] {
        tune(&scratch, &format!("--controller mine.lua {args}")).refused(&[words]);
    }
}

#[test]
fn any_scene_is_tuned_by_its_mean_over_seeds() {
    // A ball thrown at a fixed speed goes furthest at 45°, whatever each seed adds to the score.
    let scene = "return { params = { angle = { default = 0.2, min = 0, max = 1.5 } },
        setup = function(self) world.data.range = math.sin(2 * self.angle) + math.random() end }";
    let scratch = Scratch::new(&[("scenes/throw.lua", scene)]);
    let line =
        "tune --mod mod --scene throw --vary throw.angle --seeds 2 --ticks 1 --json --maximize";
    let ran = scratch.typed(&format!("{line} range"));
    let found = ran.json(0);
    let [angle, score, start] =
        [&found["best"]["throw.angle"], &found["score"], &found["start_score"]]
            .map(|value| value.as_f64().unwrap());
    assert!((angle - std::f64::consts::FRAC_PI_4).abs() < 0.02, "{found}");
    assert!((score - start - (1.0 - 0.4_f64.sin())).abs() < 1e-3, "{found}");
    assert!(ran.stderr.contains("of 120; best"), "{}", ran.stderr);
    let missing = scratch.typed(&format!("{line} rang --runs 4"));
    assert!(missing.json(1)["best"].is_null() && missing.stderr.contains("world.data.rang is no"));
}
