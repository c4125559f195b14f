//! Games of several scenes, and what they remember.

use crate::support::Scratch;
use std::fs;

const FIRST: &str = "local Purse = require('lib/purse')
return {
  setup = function() storage.runs = (storage.runs or 0) + 1 world.after(1, 'leave', Purse.new()) end,
  leave = function(_, purse) world.load('second', { purse = purse }) end,
}";
const SECOND: &str = "return {
  setup = function() world.spawn({ vx = storage.runs }) world.every(0.5, 'pay') end,
  pay = function() world.data.purse:add(storage.runs) end,
}";
const PURSE: &str = "local Purse = {} Purse.__index = Purse
function Purse.new() return setmetatable({ coins = 0 }, Purse) end
function Purse:add(n) self.coins += n end
return Purse";

fn game() -> Scratch {
    Scratch::new(&[
        ("scenes/test.lua", FIRST),
        ("scenes/second.lua", SECOND),
        ("lib/purse.lua", PURSE),
    ])
}

#[test]
fn a_recording_crosses_a_load_with_its_timers_objects_and_storage() {
    let scratch = game();
    scratch.run_with(1, &["--storage", "s.json"]).json(0);
    let played = scratch.run_with(660, &["--storage", "s.json", "--record", "r.carom"]).json(0);
    // Ten seconds in the second scene, at two coins every half second.
    assert_eq!((&played["ticks"], &played["data"]["purse"]["coins"]), (&660.into(), &40.into()));

    let kept = fs::read(scratch.path("s.json")).unwrap();
    fs::remove_dir_all(scratch.path("mod")).unwrap();
    assert_eq!(scratch.typed("replay r.carom --json").json(0)["hash"], played["hash"]);
    assert_eq!(fs::read(scratch.path("s.json")).unwrap(), kept);
}

#[test]
fn a_run_keeps_nothing_unless_asked_and_a_damaged_file_is_set_aside() {
    let scratch = game();
    assert_eq!(scratch.run(90)["hash"], scratch.run(90)["hash"]);
    scratch.write("s.json", "{\"version\":1,\"tab");
    let ran = scratch.run_with(90, &["--storage", "s.json"]);
    assert_eq!(ran.json(0)["data"]["purse"]["coins"], 1);
    assert!(ran.stderr.contains("s.json.damaged-1"), "{}", ran.stderr);
    scratch.run_with(1, &["--storage", "mod/scenes/test.lua"]).refused(&["test.lua"]);
}

#[test]
fn a_recording_of_a_race_holds_no_absolute_path() {
    let scratch = Scratch::new(&[]);
    scratch.write("mine.lua", "return require('controllers/follower')");
    let path = scratch.path("mine.lua").display().to_string();
    let race = ["race", "--laps", "1", "--controller", &path, "--record", "r.carom", "--json"];
    assert!(scratch.carom(&race).json(0).to_string().contains(&format!("\"name\":{path:?}")));
    let replayed = scratch.typed("replay r.carom --json").json(0);
    assert_eq!(replayed["bodies"][0]["name"], "mine.lua");
}
