//! Which device is `pad1`, `pad2` and so on. Each takes the first free slot, and keeps it while
//! it is plugged in.

use std::collections::BTreeMap;

use crate::gamepad::{self, DEAD_ZONE, PADS};
use crate::ui::Input;

/// An axis moves in steps of one in this many, so that a trembling stick does not fill a recording.
const STEPS: f64 = 128.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Came,
    /// A button is now at 0 or 1, or an axis between -1 and 1.
    Moved(&'static str, f64),
    Went,
}

#[derive(Default)]
pub struct Places([Option<Pad>; PADS]);

struct Pad {
    device: usize,
    /// Where each control was last said to be.
    controls: BTreeMap<&'static str, f64>,
}

impl Places {
    pub fn hear(&mut self, device: usize, change: Change) -> Vec<Input> {
        let own =
            self.0.iter().position(|pad| pad.as_ref().is_some_and(|pad| pad.device == device));
        let Some(place) = own.or_else(|| self.0.iter().position(Option::is_none)) else {
            return Vec::new();
        };
        let pad = self.0[place].get_or_insert(Pad { device, controls: BTreeMap::new() });
        let mut moves = match change {
            Change::Came => Vec::new(),
            Change::Moved(control, value) if value.abs() < DEAD_ZONE => vec![(control, 0.0)],
            Change::Moved(control, value) => vec![(control, (value * STEPS).round() / STEPS)],
            Change::Went => pad.controls.keys().map(|&control| (control, 0.0)).collect(),
        };
        moves.retain(|&(control, value)| {
            pad.controls.insert(control, value).unwrap_or(0.0) != value
        });
        if change == Change::Went {
            self.0[place] = None;
        }
        let input = |(control, value): (&str, f64)| match gamepad::name(place, control) {
            name if gamepad::AXES.contains(&control) => Input::Axis(name, value),
            name if value > 0.0 => Input::PadButton(name),
            name => Input::KeyUp(name),
        };
        moves.into_iter().map(input).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_that_is_unplugged_lets_go_and_gives_up_only_its_own_place() {
        let mut places = Places::default();
        for device in [7, 9] {
            assert_eq!(places.hear(device, Change::Came), []);
        }
        assert_eq!(places.hear(7, Change::Moved("a", 1.0)), [Input::PadButton("pad1_a".into())]);
        assert_eq!(places.hear(7, Change::Moved("lefty", 0.1)), []);
        let axis = |value| Input::Axis("pad1_lefty".into(), value);
        assert_eq!(places.hear(7, Change::Moved("lefty", -0.5)), [axis(-0.5)]);
        assert_eq!(places.hear(7, Change::Moved("lefty", -0.501)), []);
        assert_eq!(places.hear(7, Change::Went), [Input::KeyUp("pad1_a".into()), axis(0.0)]);
        assert_eq!(places.hear(9, Change::Moved("b", 1.0)), [Input::PadButton("pad2_b".into())]);
        assert_eq!(places.hear(3, Change::Moved("b", 1.0)), [Input::PadButton("pad1_b".into())]);
    }
}
