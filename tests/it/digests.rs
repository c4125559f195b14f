//! The motion of every shipped scene, to the bit, against the digests in `tests/digests.txt`.
//!
//! A digest covers each body's state after the last tick and the number of hits. It leaves out the
//! state hash, so that it changes only when motion does.

use crate::support::{Scratch, number, repo};
use rayon::prelude::*;
use std::fs;
use xxhash_rust::xxh3::Xxh3;

const FILE: &str = "tests/digests.txt";
const REMAKE: &str = "CAROM_REMAKE=1 cargo test --test it digests";
/// Steering, a new ball, a new pad, and a stroke of snooker's cue.
const INPUTS: &str = "0 mouse 0.5 0.1 2 0.1\n5 key +\n9 key p\n\
    20 down mouse1\n20 key mouse1\n70 up mouse1\n200 mouse -0.3 0.4 -1 0.3";
const MOTION: [&str; 9] = ["id", "x", "y", "z", "vx", "vy", "vz", "angle", "spin"];

/// The digest of `carom run ARGUMENTS`.
fn digest(arguments: &str) -> String {
    let scratch = Scratch::new(&[]);
    scratch.write("inputs", INPUTS);
    let report = scratch.typed(&format!("run {arguments} --inputs inputs --json")).json(0);
    let bodies = report["bodies"].as_array().unwrap();
    let motion = bodies.iter().flat_map(|body| MOTION.map(|key| &body[key]));
    let mut hasher = Xxh3::new();
    for value in motion.chain([&report["hits"]]) {
        hasher.update(&number(value).to_le_bytes());
    }
    format!("{:016x}", hasher.digest())
}

/// The arguments of each line of `stored`, then each shipped scene that has no line.
fn cases(stored: &str) -> Vec<String> {
    let lines = stored.lines().filter(|line| !line.starts_with('#'));
    let mut cases: Vec<String> =
        lines.filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect();
    for file in fs::read_dir(repo("scripts/scenes")).unwrap() {
        let scene = file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        if !cases.iter().any(|case| case.split(' ').next() == Some(&scene)) {
            cases.push(scene);
        }
    }
    cases.sort();
    cases
}

#[test]
fn every_shipped_scene_moves_as_it_did() {
    let stored = fs::read_to_string(repo(FILE)).unwrap();
    let lines: String =
        cases(&stored).par_iter().map(|case| format!("{} {case}\n", digest(case))).collect();
    let found = format!(
        "# A digest of motion, then the arguments of `carom run` that give it.\n\
         # When motion is meant to change, remake this file: {REMAKE}\n{lines}"
    );
    if std::env::var_os("CAROM_REMAKE").is_some() {
        fs::write(repo(FILE), &found).unwrap();
    } else {
        let changed: Vec<&str> = found.lines().filter(|line| !stored.contains(line)).collect();
        assert!(changed.is_empty(), "motion has changed: {changed:#?}\nIf it should: {REMAKE}");
    }
}
