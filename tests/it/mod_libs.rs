//! A mod's lib that has the path of a built-in one.

use crate::support::{Scratch, repo};
use std::fs;

const GAMES: [&str; 7] = ["start", "race", "pinball", "football", "golf", "snooker", "tanks"];

fn run(scratch: &Scratch, scene: &str) -> serde_json::Value {
    scratch.typed(&format!("run {scene} --mod mod --ticks 5 --json")).json(0)
}

#[test]
fn another_authors_serves_the_mod_and_leaves_the_shipped_games_alone() {
    let theirs = "pcall(require, 'bit')
        return { new = function() return 'theirs' end, easing = {}, _VERSION = '2' }";
    let scratch = Scratch::scene("world.data.made = require('lib/tween').new()", &[]);
    let untouched = GAMES.map(|game| run(&scratch, game)["bodies"].take());
    for name in ["tween", "animation", "grid", "menu", "particles", "path", "events"] {
        assert!(repo(&format!("scripts/lib/{name}.lua")).exists());
        scratch.write(&format!("mod/lib/{name}.lua"), theirs);
    }
    assert_eq!(GAMES.map(|game| run(&scratch, game)["bodies"].take()), untouched);
    assert_eq!(scratch.run(1)["data"]["made"], "theirs");

    scratch.write("over/lib/tween.lua", "return table.clone(require('lib/tween'))");
    scratch.typed("run pinball --mod mod --mod over --ticks 5 --screenshot s.png --json").json(0);
}

#[test]
fn an_edited_copy_or_a_wrapper_reaches_the_shipped_games() {
    let stop = "tween.new = function() error('reached') end return tween";
    let ours = fs::read_to_string(repo("scripts/lib/tween.lua")).unwrap();
    let copy = ours.replace("\nreturn tween", &format!("\n{stop}"));
    let wrapper = format!("local tween = table.clone(require('lib/tween')) {stop}");
    for lib in [copy, wrapper] {
        let scratch = Scratch::new(&[("lib/tween.lua", &lib)]);
        let ran = scratch.typed("run pinball --mod mod --ticks 5");
        assert!(ran.stderr.contains("reached"), "{}", ran.stderr);
    }
}
