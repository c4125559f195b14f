//! Recordings made by one process and played by another.

use crate::support::{BUILT, Ran, Scratch, Watching, assert_near, body, eventually, number};
use serde_json::Value;
use std::fs;

/// A ball thrown up at 5 m/s, and one that rolls.
const THROW: &str = r#"
world.add_field("gravity")
world.spawn({ name = "roller", radius = 0.5, mass = 1, y = 5, vx = 1 })
world.spawn({ name = "ball", radius = 0.5, mass = 1, vz = 5 })"#;

fn replay(scratch: &Scratch, more: &[&str]) -> Ran {
    scratch.carom(&[&["replay", "game.carom", "--json"], more].concat())
}

/// A report without the one figure that comes from a clock.
fn timeless(mut report: Value) -> Value {
    report["ms_per_tick"].take();
    report
}

fn throw(ticks: u64) -> Scratch {
    let scratch = Scratch::scene(THROW, &[]);
    scratch.run_with(ticks, &["--record", "game.carom"]).json(0);
    scratch
}

#[test]
fn every_shipped_scene_replays_with_its_keys_slider_console_and_reload_once_the_mod_is_gone() {
    // The saved version ends the game, so the save cannot come too late.
    let rule = |version| {
        format!(
            "return {{ scenes = '*', params = {{ knob = 1 }}, tick = function(self)
               world.data.mark = {version} * self.knob
               if {version} == 2 and world.tick >= 90 then world.finish() end
             end }}"
        )
    };
    let listing = Scratch::new(&[]).carom(&["list", "--json"]).json(0);
    let files = listing["files"].as_array().unwrap().iter();
    let scenes = files.filter(|file| file["path"].as_str().unwrap().starts_with("scenes/"));
    let scenes: Vec<&str> = scenes.map(|file| file["name"].as_str().unwrap()).collect();
    assert!(scenes.contains(&"race"));
    for scene in scenes {
        let scratch = Scratch::new(&[("rules/mark.lua", &rule(1))]);
        scratch.write(
            "inputs.txt",
            "1 key +\n2 key p\n3 mouse 0.2 0.3 1 1\n4 down mouse1\n9 up mouse1\n\
             10 set mark.knob=3\n11 console world.data.typed = math.random()\n",
        );
        let args = [scene, "--inputs", "inputs.txt", "--record", "game.carom"];
        let mut game = Watching::start(&scratch, &args);
        game.wait_for("scripts: ");
        scratch.write("mod/rules/mark.lua", rule(2));
        let played = game.finish().json(0);
        assert_eq!(
            (&played["reloads"], &played["data"]["mark"]),
            (&1.into(), &6.into()),
            "{scene}"
        );
        assert!(played["data"]["typed"].is_number(), "{scene}");

        fs::remove_dir_all(scratch.path("mod")).unwrap();
        assert_eq!(timeless(replay(&scratch, &[]).json(0)), timeless(played), "{scene}");
    }
}

#[test]
fn a_changed_value_or_script_is_followed_to_the_first_body_that_it_moves() {
    let scratch = throw(30);
    let moon = replay(&scratch, &["--set", "gravity.strength=2"]).json(0);
    assert_near(number(&body(&moon, "ball")["z"]), 5.0 * 0.5 - 2.0 * 0.25 / 2.0);
    assert_eq!(
        (&moon["difference"]["tick"], &moon["difference"]["name"]),
        (&1.into(), &"ball".into())
    );

    let late = "return { uniform = function() return world.tick >= 20 and 1 or 0, 0, -9.81 end }";
    scratch.write("other/fields/gravity.lua", late);
    let ran = replay(&scratch, &["--mod", "other"]);
    assert!(ran.stderr.contains("at tick 21, body 1 (roller)"), "{}", ran.stderr);

    let same = replay(&scratch, &["--mod", "mod", "--set", "gravity.strength=9.81"]).json(0);
    assert_eq!(same.get("difference"), Some(&Value::Null));
    replay(&scratch, &["--set", "gravity.strenght=2"]).refused(&["strength"]);
}

#[test]
fn a_killed_game_leaves_a_recording_that_plays() {
    let scratch = Scratch::scene(THROW, &[]);
    // So slow that no snapshot or full buffer, but only the timer, can bring a tick to the disk.
    let slow = ["--hz", "4"];
    let game =
        Watching::start(&scratch, &[&["test", "--record", "game.carom"], &slow[..]].concat());
    let has_a_tick = || {
        let report: Value = serde_json::from_str(&replay(&scratch, &[]).stdout).ok()?;
        (report["ticks"] != 0).then_some(())
    };
    eventually(has_a_tick).expect("no tick reached the disk");
    drop(game);
    let ran = replay(&scratch, &[]);
    assert!(ran.stderr.contains("cut short"), "{}", ran.stderr);
    let report = ran.json(0);
    let ticks = report["ticks"].as_u64().unwrap();
    assert!(ticks > 0);
    assert_eq!(report["hash"], scratch.run_with(ticks, &slow).json(0)["hash"]);
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_reported_and_loses_neither_the_start_nor_an_old_file() {
    let scratch = throw(0);
    let start = fs::read(scratch.path("game.carom")).unwrap();
    let record_within = |bytes: usize| -> Ran {
        let blocks = bytes / 512;
        let script = format!(
            "trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" run test --mod mod --ticks 30000 --record game.carom"
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, BUILT]).current_dir(scratch.path(""));
        shell.env("POSIXLY_CORRECT", "1").output().unwrap().into()
    };
    record_within(start.len() / 2).refused(&["game.carom", "cannot record"]);
    assert_eq!(fs::read(scratch.path("game.carom")).unwrap(), start);
    record_within(start.len() + 20_000).refused(&["game.carom", "stopped early"]);
    assert!((300..30_000).contains(&replay(&scratch, &[]).json(0)["ticks"].as_u64().unwrap()));
}

#[test]
fn damage_is_named_and_what_came_before_it_plays() {
    let scratch = throw(700);
    let mut file = fs::read(scratch.path("game.carom")).unwrap();
    *file.last_mut().unwrap() ^= 1;
    scratch.write("game.carom", &file);
    let ran = replay(&scratch, &[]);
    assert!(ran.stderr.contains("damaged at byte"), "{}", ran.stderr);
    assert_eq!(ran.json(1)["ticks"], 700);
    scratch.write("game.carom", "return {}");
    replay(&scratch, &[]).refused(&["game.carom", "not a Carom recording"]);
    scratch.carom(&["replay", "missing.carom"]).refused(&["missing.carom"]);
}

#[test]
fn a_stretch_of_a_recording_can_be_exported() {
    let scratch = throw(120);
    let args = ["--from", "30", "--ticks", "90", "--gif", "clip.gif", "--trace", "clip.csv"];
    assert_eq!(replay(&scratch, &args).json(0)["ticks"], 90);
    let trace = fs::read_to_string(scratch.path("clip.csv")).unwrap();
    assert_eq!(trace.lines().count(), 1 + 2 * 61);
    let mut gif = gif::Decoder::new(fs::File::open(scratch.path("clip.gif")).unwrap()).unwrap();
    let hundredths: u16 = std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.delay)).sum();
    assert!((96..=108).contains(&hundredths), "{hundredths}");
}
