//! The release build, named by `CAROM_BINARY`, against the debug build of these tests.

use crate::support::{BUILT, Ran, Scratch};
use std::process::Command;

#[test]
#[ignore = "needs a release build"]
fn debug_and_release_give_the_same_bits() {
    std::env::var_os("CAROM_BINARY").expect("CAROM_BINARY names a release build");
    let scratch = Scratch::new(&[]);
    scratch.write("inputs", "0 mouse 0.5 0.1\n5 key +\n9 key p\n20 down mouse1\n50 up mouse1");
    for scene in [
        "race",
        "sandbox",
        "snooker",
        "cradle",
        "gas --set gas.swirl=true",
        "gas --set gas.hull=box --set gas.count=200",
        "heap --set heap.count=200",
    ] {
        let line = format!("run {scene} --ticks 600 --inputs inputs --json");
        let args: Vec<&str> = line.split(' ').collect();
        let debug = Command::new(BUILT).current_dir(scratch.path(".")).args(&args).output();
        let (debug, release) = (Ran::from(debug.unwrap()).json(0), scratch.carom(&args).json(0));
        assert_eq!(debug["hash"], release["hash"], "{scene}");
    }
}
