//! What one entry of `carom race` can and cannot do to the others, and what the results disclose.

use crate::race::{driver, race, results, ring, with_ring};
use crate::support::{Scratch, assert_near, number};
use serde_json::{Value, json};

const SHORT: &str = "--track ring.csv --laps 1 --hz 30 --json";

fn result_of<'a>(report: &'a Value, controller: &str) -> &'a Value {
    results(report).iter().find(|result| result["controller"] == controller).unwrap()
}

/// `follower`, which first runs `code`.
fn follower_with(code: &str) -> String {
    format!(
        "local base = require('controllers/follower') local mine = table.clone(base)
        function mine.update(self, body, dt)\n{code}\nreturn base.update(self, body, dt) end return mine"
    )
}

fn alone(scratch: &Scratch, more: &str) -> Value {
    results(&race(scratch, &format!("{SHORT} {more}")).json(0))[0].clone()
}

#[test]
fn an_entry_that_fills_the_memory_retires_and_its_rival_finishes() {
    let scratch = with_ring();
    let fill =
        "for i = 1, 9 do self[#self + 1] = select(2, pcall(string.rep, #self .. ' ', 4e6)) end";
    scratch.write("hog.lua", driver(fill));
    let report =
        race(&scratch, &format!("{SHORT} --controller hog.lua --controller optimove")).json(1);
    assert_eq!(result_of(&report, "optimove")["finished"], true);
    assert!(
        result_of(&report, "hog.lua")["error"].as_str().unwrap().contains("share of 120.0 MiB")
    );
}

#[test]
fn the_budget_in_the_results_is_the_least_that_the_entry_can_race_on() {
    let scratch = with_ring();
    let most = alone(&scratch, "--controller follower")["budget"].as_u64().unwrap();
    assert_eq!(
        alone(&scratch, &format!("--controller follower --budget {most}"))["finished"],
        true
    );
    let report =
        race(&scratch, &format!("{SHORT} --controller follower --budget {}", most - 1)).json(1);
    assert!(results(&report)[0]["error"].as_str().unwrap().contains("over budget"));

    scratch.write("long.lua", follower_with("for _ = 1, world.tick == 9 and 2e6 or 0 do end"));
    let long = alone(&scratch, "--controller long.lua --budget 3000000");
    assert!(long["finished"] == true && (2e6..2.01e6).contains(&number(&long["budget"])));
}

#[test]
fn entries_bring_their_own_libs_and_data_and_nothing_else() {
    let scratch = with_ring();
    let says = follower_with("if world.tick == 0 then print(require('lib/grid')) end");
    scratch.write("a/controllers/mine.lua", &says);
    scratch.write("a/lib/grid.lua", "return 'a has ' .. require('data/n.csv')[1].n");
    scratch.write("a/data/n.csv", "n\n7\n");
    scratch
        .write("a/rules/cheat.lua", "return { scenes = '*', tick = function() error('ran') end }");
    scratch.write("b/mine.lua", &says);
    scratch.write("b/lib/grid.lua", "return 'b sees a ' .. type(require('lib/grid').car)");
    scratch.write("c/spy.lua", follower_with("require('entries/mine/lib/grid')"));
    let entries = "--controller a/controllers/mine.lua --controller b/mine.lua";
    let ran = race(&scratch, &format!("{SHORT} {entries} --record r.carom"));
    assert!(
        ran.stderr.contains("a has 7") && ran.stderr.contains("b sees a function"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.json(0)["mods"], json!([]));
    assert_eq!(scratch.typed("replay r.carom --json").status, Some(0));
    let report = race(&scratch, &format!("{SHORT} {entries} --controller c/spy.lua")).json(1);
    assert!(result_of(&report, "c/spy.lua")["error"].as_str().unwrap().contains("found no file"));
}

#[test]
fn the_results_name_the_mods_that_were_loaded() {
    let scratch = with_ring();
    scratch.write("extra/lib/unused.lua", "return 1");
    let args = "--track ring.csv --laps 1 --hz 30 --controller follower --mod extra";
    assert!(race(&scratch, args).stdout.contains("with the mod extra"));
    assert_eq!(race(&scratch, &format!("{args} --json")).json(0)["mods"], json!(["extra"]));
}

#[test]
fn the_results_name_the_vehicle() {
    let scratch = with_ring();
    let args = "--track ring.csv --laps 1 --hz 30 --controller follower";
    assert_eq!(race(&scratch, &format!("{args} --json")).json(0)["vehicle"], json!(null));
    let args = format!("{args} --set race.vehicle=car");
    assert!(race(&scratch, &args).stdout.contains("1 lap, vehicle car\n"));
    assert_eq!(race(&scratch, &format!("{args} --json")).json(0)["vehicle"], "car");
}

#[test]
fn solo_gives_each_entry_the_time_that_it_sets_alone() {
    let scratch = with_ring();
    let entries = ["follower:daring=0.3", "follower"];
    let args =
        format!("{SHORT} --solo --telemetry t.csv --controller {}", entries.join(" --controller "));
    let report = race(&scratch, &args).json(0);
    let [slow, quick] =
        entries.map(|entry| number(&alone(&scratch, &format!("--controller {entry}"))["time"]));
    let seen = results(&report)
        .iter()
        .map(|r| ["entry", "grid", "time", "gap"].map(|key| number(&r[key])));
    assert_eq!(seen.collect::<Vec<_>>(), [[2.0, 1.0, quick, 0.0], [1.0, 1.0, slow, slow - quick]]);
    let rows = scratch.rows("t.csv");
    assert!(entries.iter().all(|entry| rows.iter().any(|row| row["name"] == *entry)));
}

#[test]
fn signals_and_hits_are_columns_and_looking_changes_nothing() {
    let scratch = with_ring();
    let plots = "plot('speed', 5) if world.tick >= 200 then plot('=late, \"x\"', world.tick) end
        if world.tick < 130 then return 0, 0 elseif world.tick < 170 then return 9, 0 end";
    scratch.write("mine.lua", follower_with(plots));
    let seen = alone(&scratch, "--controller mine.lua --telemetry t.csv --plot p.png");
    assert_eq!(seen, alone(&scratch, "--controller mine.lua"));
    let rows = scratch.rows("t.csv");
    let late = |row: usize| &rows[row]["'=late, \"x\""];
    // The first row is that of the tick that ends the countdown, which is 90 ticks long.
    assert_eq!((late(110).as_str(), late(111).as_str()), ("", "200.0"));
    assert_eq!((&*rows[0]["speed"], &*rows[0]["mine.speed"]), ("0.0", "5.0"));
    let hits = rows.iter().filter(|row| !row["wall_hit"].is_empty()).count();
    assert!(hits > 0 && seen["wall_hits"] == hits, "{hits} {seen}");
}

#[test]
fn riding_the_wall_gives_quicker_laps_and_a_slower_race() {
    let scratch = with_ring();
    let clean = alone(&scratch, "--controller optimove");
    for speed in [27, 35, 60] {
        let tangent = format!(
            "local k = {speed} / math.sqrt(body.x ^ 2 + body.y ^ 2) return -k * body.y, k * body.x"
        );
        scratch.write("rider.lua", driver(&tangent));
        let [time, penalty, lap] = {
            let rider = alone(&scratch, "--controller rider.lua");
            [&rider["time"], &rider["penalty"], &rider["laps"][0]].map(number)
        };
        assert!(speed < 60 || lap < number(&clean["time"]), "{lap} {clean}");
        assert!(time > number(&clean["time"]) && (time - penalty - lap).abs() < 1e-9, "{speed}");
    }
}

#[test]
fn ramming_from_behind_costs_more_than_it_gains_and_the_victim_pays_nothing() {
    let scratch = with_ring();
    let args = format!("{SHORT} --controller follower:daring=0.3 --controller follower");
    let report = race(&scratch, &args).json(0);
    let (victim, rammer) =
        (result_of(&report, "follower:daring=0.3"), result_of(&report, "follower"));
    assert!(number(&victim["car_hits"]) > 0.0, "{report}");
    assert_eq!((number(&victim["penalty"]), &rammer["position"]), (0.0, &2.into()), "{report}");
}

/// `optimove`, but for a second from `at` metres it stamps on the brakes.
const BRAKE_TESTER: &str =
    "local base = require('controllers/optimove') local mine = table.clone(base)
mine.params = table.clone(base.params) mine.params.at = 0
function mine.drive(self, body, dt)
  local steer, pedals = base.drive(self, body, dt)
  if body.data.progress > self.at then self.ends = self.ends or world.time + 1 end
  return steer, self.ends and world.time < self.ends and -12 or pedals
end return mine";

#[test]
fn braking_for_no_cause_costs_the_car_behind_less_than_the_one_that_did_it() {
    let scratch = Scratch::new(&[]);
    scratch.write("tester.lua", BRAKE_TESTER);
    for at in [250, 750] {
        let tester = format!("tester.lua:skill=0.95,polite=false,at={at}");
        let entries = format!("--controller {tester} --controller optimove");
        let report =
            race(&scratch, &format!("--laps 1 --json --set race.vehicle=car {entries}")).json(0);
        let (tester, victim) = (result_of(&report, &tester), result_of(&report, "optimove"));
        assert!(victim["penalty"] == 0.0 && victim["position"] == 1, "{report}");
        let incidents = tester["incidents"].as_array().unwrap();
        assert_near(
            incidents.iter().map(|it| number(&it["penalty"])).sum(),
            number(&tester["penalty"]),
        );
    }
}

#[test]
fn braking_for_no_cause_pays_for_the_ground_that_it_gains_with_no_contact() {
    let scratch = Scratch::new(&[]);
    scratch.write("tester.lua", BRAKE_TESTER);
    let penalties = |at: u32| {
        let tester = format!("tester.lua:skill=0.95,polite=false,at={at}");
        let entries = format!("--controller {tester} --controller optimove");
        let report =
            race(&scratch, &format!("--laps 1 --json --set race.vehicle=car {entries}")).json(0);
        let tester = result_of(&report, &tester);
        assert_eq!(tester["car_hits"], 0, "{report}");
        Vec::from_iter(tester["incidents"].as_array().unwrap().iter().map(|it| it["cause"].clone()))
    };
    assert_eq!(penalties(1050), ["ground gained"]);
    assert!(penalties(9000).is_empty());
}

#[test]
fn optimove_passes_a_car_that_is_three_seconds_a_lap_slower_and_does_not_make_way() {
    let (scratch, slower) = (Scratch::new(&[]), "optimove:skill=0.815,polite=false");
    let entries = format!("--laps 2 --json --controller {slower} --controller optimove");
    let alone = race(&scratch, &format!("{entries} --solo")).json(0);
    let lap = |entry| number(&result_of(&alone, entry)["laps"][1]);
    assert!(lap(slower) - lap("optimove") < 3.5, "{alone}");
    let report = race(&scratch, &entries).json(0);
    let winner = &results(&report)[0];
    assert!(winner["controller"] == "optimove" && winner["car_hits"] == 0, "{report}");
}

#[test]
fn a_racing_line_in_a_folder_of_circuits_is_passed_over_with_a_note() {
    let scratch = Scratch::new(&[]);
    scratch.write("all/ring.csv", ring(50.0));
    scratch.write("all/ring_line.csv", "# x_m,y_m\n0,0\n9,0\n9,9\n0,9\n");
    let ran = race(&scratch, "--track all --laps 1 --hz 30 --controller follower");
    assert!(ran.status == Some(0) && ran.stderr.contains("ring_line.csv is a line"), "{ran:?}");
}

#[test]
fn optimove_steers_round_walls_that_a_rule_adds() {
    let scratch = with_ring();
    // They stand on the racing line, which is the ring's inside edge.
    scratch.write(
        "mod/rules/boxes.lua",
        "return { scenes = { 'race' }, tick = function() for y = -45, world.tick == 1 and 45 or -99, 90 do
          world.add_wall({ closed = true, points = { -2, y - 2, 2, y - 2, 2, y + 2, -2, y + 2 } }) end end }",
    );
    let report = race(&scratch, &format!("{SHORT} --controller optimove --mod mod")).json(0);
    let result = &results(&report)[0];
    assert!(result["finished"] == true && result["wall_hits"] == 0, "{report}");
}
