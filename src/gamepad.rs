//! The names by which scripts know the buttons and the axes of gamepads. They go by place, as on an
//! Xbox pad: `a` is the lowest of the four face buttons, whatever is written on it.

use crate::text::suggest;

pub const PADS: usize = 4;
/// An axis closer to 0 than this reads as 0, since no stick centres exactly.
pub const DEAD_ZONE: f64 = 0.15;

#[rustfmt::skip]
pub const BUTTONS: [&str; 15] = [
    "a", "b", "x", "y", "up", "down", "left", "right", "leftshoulder", "rightshoulder", "leftstick",
    "rightstick", "back", "guide", "start",
];
pub const AXES: [&str; 6] = ["leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"];

/// The full name of a button or an axis, such as `pad1_a`. `pad` counts from 0.
pub fn name(pad: usize, control: &str) -> String {
    format!("pad{}_{control}", pad + 1)
}

/// What follows the pad's number in a name such as `pad2_start`.
pub fn control(name: &str) -> Option<&str> {
    let (number, control) = name.strip_prefix("pad")?.split_at_checked(1)?;
    control.strip_prefix('_').filter(|_| (1..=PADS).contains(&number.parse().unwrap_or(0)))
}

pub fn check_axis(given: &str) -> Result<(), String> {
    check(given, "axis", &AXES)
}

pub fn check_button(given: &str) -> Result<(), String> {
    check(given, "button", &BUTTONS)
}

fn check(given: &str, noun: &str, known: &[&str]) -> Result<(), String> {
    if control(given).is_some_and(|control| known.contains(&control)) {
        return Ok(());
    }
    let pad = (0..PADS).find(|&pad| given.starts_with(&name(pad, ""))).unwrap_or(0);
    let hint = suggest(given, known.iter().map(|control| name(pad, control)));
    Err(format!("pad1 to pad{PADS} have no {noun} '{given}'{hint}"))
}
