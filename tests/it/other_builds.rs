//! The build that `CAROM_BINARY` names, against the debug build of these tests. It is the release
//! build, or a script that starts the player of another machine.

use crate::support::{BUILT, Ran, Scratch, program};
use rayon::prelude::*;

const SCENES: [&str; 8] = [
    "race",
    "sandbox",
    "snooker",
    "machines",
    "tanks",
    "gas --set gas.swirl=true",
    "gas --set gas.hull=box --set gas.count=200",
    "heap --set heap.count=200",
];

#[test]
#[ignore = "needs another build"]
fn a_recording_made_by_either_replays_on_the_other_with_the_same_bits() {
    std::env::var_os("CAROM_BINARY").expect("CAROM_BINARY names another build");
    SCENES.par_iter().for_each(|scene| {
        let scratch = Scratch::new(&[]);
        scratch.write("inputs", "0 mouse 0.5 0.1\n5 key +\n9 key p\n20 down mouse1\n50 up mouse1");
        let here = |line: &str| -> Ran {
            let mut debug = program(BUILT.as_ref(), &scratch.path("."));
            debug.args(line.split(' ')).output().unwrap().into()
        };
        let run = format!("run {scene} --ticks 300 --inputs inputs --json --record");
        let ours = here(&format!("{run} ours")).json(0);
        let theirs = scratch.typed(&format!("{run} theirs")).json(0);
        assert_eq!(theirs["hash"], ours["hash"], "{scene}");
        for replayed in [here("replay theirs --json"), scratch.typed("replay ours --json")] {
            assert_eq!(replayed.json(0)["hash"], ours["hash"], "{scene}");
        }
    });
}
