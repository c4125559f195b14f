//! Gamepads as Linux's event devices.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode as Key};

use super::{Change, Report};

const FOLDER: &str = "/dev/input";
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Sony and Nintendo. Their drivers name the face buttons by place; others by the Xbox's letters.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// Looks for new devices for ever, and gives each gamepad a thread.
pub fn watch(report: &Report) {
    let mut opened = BTreeSet::new();
    loop {
        let entries = std::fs::read_dir(FOLDER).into_iter().flatten().flatten();
        let entries =
            entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"));
        let present: BTreeSet<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.ino(), entry.path())))
            .collect();
        opened.retain(|device| present.contains(device));
        for found in present {
            // One that cannot be opened is tried again: its owner is set a moment after it appears.
            if !opened.contains(&found)
                && let Ok(device) = Device::open(&found.1)
            {
                let (report, number) = (report.clone(), found.0 as usize);
                if device.supported_keys().is_some_and(|keys| keys.contains(Key::BTN_SOUTH)) {
                    _ = std::thread::Builder::new().spawn(move || follow(device, number, &report));
                }
                opened.insert(found);
            }
        }
        std::thread::sleep(LOOK_EVERY);
    }
}

fn follow(mut device: Device, number: usize, report: &Report) {
    let axes = device.get_absinfo().into_iter().flatten();
    let layout = Layout {
        ranges: axes.map(|(axis, info)| (axis.0, info.minimum()..=info.maximum())).collect(),
        by_place: VENDORS_BY_PLACE.contains(&device.input_id().vendor()),
    };
    report(number, Change::Came);
    while let Ok(events) = device.fetch_events() {
        let moves = events.flat_map(|event| match event.destructure() {
            EventSummary::Key(_, key, value) => Vec::from_iter(layout.key(key, value)),
            EventSummary::AbsoluteAxis(_, axis, value) => layout.axis(axis, value),
            _ => Vec::new(),
        });
        moves.for_each(|(control, value)| report(number, Change::Moved(control, value)));
    }
    report(number, Change::Went);
}

/// What the codes of one device mean.
struct Layout {
    ranges: BTreeMap<u16, RangeInclusive<i32>>,
    by_place: bool,
}

impl Layout {
    fn has(&self, axis: Axis) -> bool {
        self.ranges.contains_key(&axis.0)
    }

    fn key(&self, key: Key, value: i32) -> Option<(&'static str, f64)> {
        let has_triggers =
            self.has(Axis::ABS_GAS) || self.has(Axis::ABS_RX) && self.has(Axis::ABS_Z);
        let control = match key {
            Key::BTN_SOUTH => "a",
            Key::BTN_EAST => "b",
            Key::BTN_WEST | Key::BTN_NORTH if (key == Key::BTN_WEST) == self.by_place => "x",
            Key::BTN_WEST | Key::BTN_NORTH => "y",
            Key::BTN_DPAD_UP => "up",
            Key::BTN_DPAD_DOWN => "down",
            Key::BTN_DPAD_LEFT => "left",
            Key::BTN_DPAD_RIGHT => "right",
            Key::BTN_TL => "leftshoulder",
            Key::BTN_TR => "rightshoulder",
            Key::BTN_TL2 if !has_triggers => "lefttrigger",
            Key::BTN_TR2 if !has_triggers => "righttrigger",
            Key::BTN_THUMBL => "leftstick",
            Key::BTN_THUMBR => "rightstick",
            Key::BTN_SELECT => "back",
            Key::BTN_MODE => "guide",
            Key::BTN_START => "start",
            _ => return None,
        };
        Some((control, f64::from(value != 0)))
    }

    fn axis(&self, axis: Axis, value: i32) -> Vec<(&'static str, f64)> {
        let Some(range) = self.ranges.get(&axis.0) else { return Vec::new() };
        let [least, most, value] = [*range.start(), *range.end(), value].map(f64::from);
        let pulled = (value - least) / (most - least).max(1.0);
        let pushed = 2.0 * pulled - 1.0;
        let hat =
            |low, high| vec![(low, f64::from(pushed < -0.5)), (high, f64::from(pushed > 0.5))];
        match axis {
            Axis::ABS_X => vec![("leftx", pushed)],
            Axis::ABS_Y => vec![("lefty", -pushed)],
            Axis::ABS_RX => vec![("rightx", pushed)],
            Axis::ABS_RY => vec![("righty", -pushed)],
            // Many pads have their right stick here, among them the Xbox's over Bluetooth.
            Axis::ABS_Z if !self.has(Axis::ABS_RX) => vec![("rightx", pushed)],
            Axis::ABS_RZ if !self.has(Axis::ABS_RX) => vec![("righty", -pushed)],
            Axis::ABS_Z | Axis::ABS_BRAKE => vec![("lefttrigger", pulled)],
            Axis::ABS_RZ | Axis::ABS_GAS => vec![("righttrigger", pulled)],
            Axis::ABS_HAT0X => hat("left", "right"),
            Axis::ABS_HAT0Y => hat("up", "down"),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_scaled_by_their_own_ranges_with_y_up() {
        let ranges =
            [(Axis::ABS_Y, -32768..=32767), (Axis::ABS_Z, 0..=255), (Axis::ABS_HAT0Y, -1..=1)];
        let mut layout =
            Layout { ranges: ranges.map(|(axis, range)| (axis.0, range)).into(), by_place: false };
        assert_eq!(layout.axis(Axis::ABS_Y, -32768), [("lefty", 1.0)]);
        assert_eq!(layout.axis(Axis::ABS_HAT0Y, -1), [("up", 1.0), ("down", 0.0)]);
        assert_eq!(layout.axis(Axis::ABS_Z, 0), [("rightx", -1.0)]);
        assert_eq!(layout.key(Key::BTN_NORTH, 1), Some(("x", 1.0)));
        layout.ranges.insert(Axis::ABS_RX.0, 0..=255);
        layout.by_place = true;
        assert_eq!(layout.axis(Axis::ABS_Z, 51), [("lefttrigger", 0.2)]);
        assert_eq!(layout.key(Key::BTN_NORTH, 0), Some(("y", 0.0)));
    }
}
