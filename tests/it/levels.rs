//! Level files from the command line: as games, in zips and recordings, and under `check`.

use crate::support::{Scratch, assert_near, body, number};

const SAMPLE: &str = include_str!("../samples/level-v1.lua");
const MANIFEST: &str = "return { version = 1, title = 'Yard', scene = 'yard' }";

#[test]
fn a_game_of_one_level_is_played_packed_and_replayed() {
    let scratch = Scratch::new(&[("mod.lua", MANIFEST), ("levels/yard.lua", SAMPLE)]);
    scratch.typed("pack mod --out game.zip --json").json(0);
    for game in ["yard --mod mod", "mod", "mod/levels/yard.lua", "game.zip --record a.carom"] {
        let report = scratch.typed(&format!("run {game} --ticks 120 --json")).json(0);
        assert_near(number(&body(&report, "ball")["x"]), -13.0);
    }
    scratch.typed("replay a.carom --json").json(0);
}

#[test]
fn check_and_list_know_levels() {
    let scratch = Scratch::new(&[("levels/yard.lua", SAMPLE)]);
    let report = scratch.typed("check mod --json").json(0);
    assert!(report["files"][0] == "levels/yard.lua" && report["warnings"][0].is_null(), "{report}");
    let listed = scratch.typed("list --mod mod").stdout;
    assert!(listed.contains("levels/") && listed.contains("A gate, a pendulum"), "{listed}");

    // No scene builds this one as it starts, nor can it be played alone.
    scratch.write("mod/scenes/yard.lua", "return { setup = function() end }");
    scratch.write("mod/levels/yard.lua", SAMPLE.replace("torque", "torqe"));
    let error = &scratch.typed("check mod --json").json(1)["errors"][0];
    assert!(error["file"] == "levels/yard.lua" && error["line"] == 20, "{error}");
}

#[test]
fn edit_says_what_is_wrong_with_its_arguments_and_makes_no_file() {
    let scratch = Scratch::new(&[]);
    scratch.write("game.zip", "");
    for (line, words) in [
        ("edit first", "carom edit first --mod my-mod"),
        ("edit ../first --mod new", "cannot be called '../first'"),
        ("edit first --mod game.zip", "not a folder"),
        ("edit new/scenes/first.lua", "levels/ folder"),
        ("edit first --mod new", "needs a window"),
        ("edit new/mine.csv", "needs a window"),
    ] {
        scratch.typed(line).refused(&[words]);
    }
    assert!(!scratch.path("new").exists());
}

#[test]
fn a_level_that_names_a_scene_is_played_by_it() {
    let host = "return { setup = function() world.add_level(world.data.level).bodies[1]:set({ y = 2 }) end }";
    let level =
        |scene| format!("return {{ version = 1,\nscene = '{scene}', bodies = {{ {{ x = 1 }} }} }}");
    let scratch = Scratch::new(&[("scenes/host.lua", host), ("levels/test.lua", &level("host"))]);
    let ball = &scratch.run(1)["bodies"][0];
    assert_eq!((ball["x"].as_f64(), ball["y"].as_f64()), (Some(1.0), Some(2.0)));
    scratch.write("mod/levels/test.lua", level("hoist"));
    let said = scratch.run_with(1, &[]).stderr;
    assert!(
        said.contains("test.lua:2: there is no scene called 'hoist'; did you mean 'host'"),
        "{said}"
    );
}
