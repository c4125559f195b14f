//! Joints, hulls, lasting contact and tyres. The cases are Lua tests, in the mod beside this file.

use crate::support::{Scratch, repo};

/// Runs one file of cases.
#[track_caller]
fn assert_passes(file: &str) {
    let cases = repo("tests/it/physics/cases").display().to_string();
    let ran = Scratch::new(&[]).carom(&["test", &cases, "--filter", file]);
    let said = ran.stdout + &ran.stderr;
    assert!(said.contains(file) && said.contains(" passed, 0 failed"), "{said}");
}

#[test]
fn joints_give_the_textbook_answers() {
    assert_passes("joints.lua");
}

#[test]
fn machines_hold_at_any_size() {
    assert_passes("machines.lua");
}

#[test]
fn compounds_belts_wheels_gears_and_winches_give_the_textbook_answers() {
    assert_passes("parts.lua");
}

#[test]
fn polygons_and_capsules_give_the_textbook_answers() {
    assert_passes("hulls.lua");
}

#[test]
fn things_that_rest_stay_put() {
    assert_passes("lasting_contact.lua");
}

#[test]
fn tyres_follow_the_published_equations_and_saturate() {
    assert_passes("tyres.lua");
}
