//! Carom on Windows, under Wine. `.ci/ports` runs these: it has `CAROM_BINARY` start the Windows
//! build, `CAROM_PLAYER` name that build's folder, and `CAROM_WINE` name Wine.

use crate::support::{BUILT, Desktop, Ran, Scratch, assert_near, body, number, program};
use serde_json::json;
use std::process::Command;
use std::{env, fs};

/// A ball that hangs until gravity is changed. `j` scores, and the corner of the window is green.
const SCENE: &str = r##"return {
  setup = function(self) world.add_field("gravity") self.ball = world.spawn({ name = "ball", z = 500 }) end,
  key = function(_, name) if name == "j" then storage.score = (storage.score or 0) + 1 end end,
  tick = function(self) print(string.format('{"z": %f, "score": %d}', self.ball.z, storage.score or 0)) end,
  draw = function() draw.screen() draw.rect(0, 0, 90, 90, "#20c040") end,
}"##;

fn gravity(strength: f64) -> String {
    format!("return {{ uniform = function() return 0, 0, -{strength} end }}")
}

fn game(strength: f64) -> Scratch {
    Scratch::new(&[
        ("mod.lua", "return { version = 1, title = 'Drop', scene = 'drop' }"),
        ("scenes/drop.lua", SCENE),
        ("fields/gravity.lua", &gravity(strength)),
    ])
}

fn under_wine(scratch: &Scratch, line: &str) -> Command {
    let mut wine = program(env::var("CAROM_WINE").unwrap().as_ref(), &scratch.path("."));
    wine.args(line.split(' '));
    wine
}

fn window<'a>(scratch: &'a Scratch, line: &str) -> Desktop<'a> {
    // Wine keeps to the display that it was started on.
    assert!(Command::new("wineserver").arg("--wait").status().unwrap().success());
    let mut command = scratch.command();
    command.args(line.split(' '));
    Desktop::start_as_given(scratch, command, "us")
}

#[test]
#[ignore = "needs Wine"]
fn a_game_packed_here_or_there_prints_finds_its_zip_once_signed_and_misses_it_once_stripped() {
    let scratch = game(2.0);
    let mut pack = program(BUILT.as_ref(), &scratch.path("."));
    pack.args(["pack", "mod", "--json", "--windows", "--out", "here.exe", "--player"]);
    Ran::from(pack.arg(env::var("CAROM_PLAYER").unwrap()).output().unwrap()).json(0);
    scratch.typed("pack mod --json --exe --out there.exe").json(0);
    fs::remove_dir_all(scratch.path("mod")).unwrap();
    let typed = |line: &str| Ran::from(under_wine(&scratch, line).output().unwrap());

    let packed = fs::read(scratch.path("here.exe")).unwrap();
    scratch.write("signed.exe", [packed.as_slice(), &[0x30; 9000]].concat());
    for name in ["here", "there", "signed"] {
        let played = typed(&format!("{name}.exe run --ticks 60 --record played --json")).json(0);
        assert_near(number(&body(&played, "ball")["vz"]), -2.0);
        assert_eq!(
            typed(&format!("{name}.exe replay played --json")).json(0)["hash"],
            played["hash"]
        );
        let headers = Command::new("x86_64-w64-mingw32-objdump")
            .args(["-p".into(), scratch.path(&format!("{name}.exe"))])
            .output();
        assert!(Ran::from(headers.unwrap()).stdout.contains("(Windows GUI)"), "{name}");
    }
    let mut strip = Command::new("x86_64-w64-mingw32-strip");
    assert!(strip.arg(scratch.path("here.exe")).status().unwrap().success());
    typed("here.exe run").refused(&["here.exe", "has lost the game"]);
}

#[test]
#[ignore = "needs Wine"]
fn a_game_plays_reloads_records_saves_and_keeps_a_score() {
    let scratch = game(0.0);
    for score in [1, 2] {
        scratch.write("mod/fields/gravity.lua", gravity(0.0));
        let mut desktop = window(&scratch, "mod --record game.carom --json");
        desktop.see(60, 60, [0x20, 0xc0, 0x40]);
        let before = number(&desktop.until("the first tick", |_| true)["score"]);
        desktop.act("key j");
        let after = number(&desktop.until("a score", |state| state["score"] != before)["score"]);
        assert!(after == before + 1.0 && after >= f64::from(score), "{before}, then {after}");
        scratch.write("mod/fields/gravity.lua", gravity(9.0));
        desktop.until("it to fall", |state| state["z"] != 500.0);
        desktop.act("key F5");
        desktop.hear("the save", |line| line.starts_with("Saved").then_some(()));
        let played = desktop.quit(0);
        let replayed = scratch.typed("replay game.carom --json").json(0);
        assert_eq!((&replayed["hash"], &replayed["reloads"]), (&played["hash"], &json!(1)));
    }
}

#[test]
#[ignore = "needs Wine"]
fn the_editor_saves_a_level_twice() {
    let scratch = Scratch::new(&[]);
    let mut desktop = window(&scratch, "edit first --mod mod");
    desktop.act("key b");
    for balls in [1, 2] {
        desktop.act(&format!("mousemove {} 450 click 1 key ctrl+s", 200 + 200 * balls));
        desktop.hear("the save", |line| line.starts_with("saved ").then_some(()));
        let report = scratch.typed("run first --mod mod --ticks 0 --json").json(0);
        assert_eq!(report["bodies"].as_array().unwrap().len(), balls);
    }
    desktop.leave();
}
