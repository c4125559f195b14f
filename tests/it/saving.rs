//! Files saved on a real disk while a real game runs, and how they are found at its start.

use crate::support::{Ran, Scratch, Watching, assert_near, body, carom, number};
use serde_json::json;
use std::fs;

const FALL: &str = r#"
world.add_field("gravity")
world.spawn({ name = "ball", radius = 0.5, mass = 1, z = 1e6 })
print("started")"#;
/// Joins any scene and ends it.
const STOP: &str = "return { scenes = '*', tick = function() world.finish('stop') end }";

fn gravity(strength: f64) -> String {
    format!("return {{ uniform = function() return 0, 0, -{strength} end }}")
}

/// Says what pulls on the first body, whenever that changes.
const GAUGE: &str = r#"
return { scenes = "*", tick = function(self, dt)
  local pull = string.format("pull %.2f", -world.bodies()[1]:contributions().field.z / dt)
  if pull ~= self.pull then print(pull) end
  self.pull = pull
end }"#;

#[test]
fn a_ball_in_the_air_feels_a_file_saved_broken_mended_and_deleted() {
    for poll in [&["test"][..], &["test", "--poll"]] {
        let scratch = Scratch::scene(FALL, &[("rules/gauge.lua", GAUGE)]);
        let mut game = Watching::start(&scratch, poll);
        game.wait_for("pull 9.81");
        scratch.write("mod/fields/gravity.lua", gravity(2.0));
        game.wait_for("pull 2.00");
        scratch.write("mod/fields/gravity.lua", "\nreturn { oops oops }");
        game.wait_for("mod/fields/gravity.lua:2:");
        scratch.write("mod/fields/gravity.lua", " ".repeat(5 << 20));
        game.wait_for("4 MiB");
        scratch.write("mod/fields/gravity.lua", gravity(3.0));
        assert_eq!(game.wait_for("pull"), "pull 3.00");
        fs::remove_dir_all(scratch.path("mod/fields")).unwrap();
        assert_eq!(game.wait_for("pull"), "pull 9.81");
        scratch.write("mod/rules/stop.lua", STOP);
        assert_eq!(game.finish().json(0)["bodies"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_scene_named_by_path_that_starts_broken_starts_when_it_is_mended() {
    let scratch = Scratch::new(&[]);
    scratch.write("elsewhere/my scène.lua", "return { setup = function( }");
    let mut game = Watching::start(&scratch, &["elsewhere/my scène.lua"]);
    game.wait_for("elsewhere/my scène.lua:1:");
    scratch.write("elsewhere/my scène.lua", format!("return {{ setup = function() {FALL}\nend }}"));
    game.wait_for("started");
}

#[test]
fn a_track_is_laid_again_when_it_is_saved() {
    let square = |side: u32| format!("0,0,2,2\n{side},0,2,2\n{side},{side},2,2\n0,{side},2,2\n");
    let measure = "return { scenes = '*', tick = function(self)\n\
        if self.length ~= world.track.length then print('length ' .. world.track.length) end\n\
        self.length = world.track.length end }";
    let scratch =
        Scratch::scene("", &[("tracks/square.csv", &square(50)), ("rules/measure.lua", measure)]);
    let mut game = Watching::start(&scratch, &["test", "--track", "square"]);
    let mut length = || game.wait_for("length ")["length ".len()..].parse::<f64>().unwrap();
    let before = length();
    scratch.write("mod/tracks/square.csv", square(100));
    assert!((length() / before - 2.0).abs() < 0.05);
}

#[test]
#[cfg(unix)]
fn a_mod_gives_the_same_result_through_a_link_an_odd_path_or_from_another_folder() {
    let scratch = Scratch::scene(FALL, &[("fields/gravity.lua", &gravity(2.0))]);
    let plain = scratch.run(60);
    assert_near(number(&body(&plain, "ball")["vz"]), -2.0);
    let odd = scratch.path("mön mod 模组");
    fs::rename(scratch.path("mod"), &odd).unwrap();
    std::os::unix::fs::symlink(&odd, scratch.path("mod")).unwrap();
    assert_eq!(scratch.run(60)["hash"], plain["hash"]);
    for (folder, path) in
        [(odd.clone(), "."), (odd.join("fields"), ".."), ("/".into(), odd.to_str().unwrap())]
    {
        let args = ["run", "test", "--ticks", "60", "--json", "--mod", path];
        let ran = Ran::from(carom(&folder).args(args).output().unwrap());
        assert_eq!(ran.json(0)["hash"], plain["hash"], "{path}");
    }
}

#[test]
fn the_list_shows_which_file_wins() {
    let scratch = Scratch::new(&[("fields/gravity.lua", &gravity(1.0)), ("field/lost.lua", "")]);
    scratch.write("top/fields/gravity.lua", "return { about = 'Mine', params = { pull = 2 } }");
    scratch.write("top/fields/broken.lua", "return {{");
    scratch.write("scripts/fields/gravity.lua", gravity(3.0));
    let entry = |path: &str| {
        let list = scratch.carom(&["list", "--mod", "mod", "--mod", "top", "--json"]).json(0);
        list["files"].as_array().unwrap().iter().find(|file| file["path"] == path).unwrap().clone()
    };
    let winner = entry("fields/gravity.lua");
    assert_eq!(
        (&winner["from"], &winner["params"]["pull"]["default"]),
        (&json!("top/fields/gravity.lua"), &json!(2.0))
    );
    assert_eq!(
        winner["replaces"],
        json!(["mod/fields/gravity.lua", "(built in)/fields/gravity.lua"])
    );
    assert!(
        entry("fields/broken.lua")["error"]
            .as_str()
            .unwrap()
            .starts_with("top/fields/broken.lua:1:")
    );

    fs::create_dir(scratch.path("scripts/scenes")).unwrap();
    let ran = scratch.carom(&["list", "--mod", "mod", "--mod", "top"]);
    let row = ran.stdout.lines().find(|row| row.trim().starts_with("gravity ")).unwrap();
    let words: Vec<&str> = row.split_whitespace().collect();
    assert_eq!(words.join(" "), "gravity top [replaces mod, scripts, (built in)] Mine");
    assert!(ran.stderr.contains("scripts: top, then mod, then scripts, then (built in)"));
    assert!(ran.stderr.contains("warning: mod/field/lost.lua: "));
    scratch.carom(&["list", "--mod", "nowhere"]).refused(&["nowhere"]);
}

#[test]
fn kept_values_are_read_at_the_start_and_give_way_to_the_command_line() {
    let kept = "\u{feff}version = 1\r\ngravity.strength = 3\r\ngone.for_good = 1\r\n";
    let scratch = Scratch::scene(FALL, &[("kept.txt", kept)]);
    let fall = |more: &[&str]| -number(&body(&scratch.run_with(60, more).json(0), "ball")["vz"]);
    assert_near(fall(&[]), 3.0);
    assert_near(fall(&["--set", "gravity.strength=4"]), 4.0);
    scratch.write("mod/kept.txt", "\ngravity.strength = 3,5");
    scratch.run_with(1, &[]).refused(&["mod/kept.txt:2:", "3,5"]);
}
