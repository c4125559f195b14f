//! Gamepads on any system but Linux.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{Change, Report};

/// Reports what gamepads do, for ever.
pub fn watch(report: &Report) {
    let Ok(mut gilrs) = Gilrs::new() else { return };
    gilrs.gamepads().for_each(|(id, _)| report(id.into(), Change::Came));
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else { continue };
        let moved = |control: Option<_>, value: f32| Some(Change::Moved(control?, value.into()));
        let change = match event.event {
            EventType::Connected => Some(Change::Came),
            EventType::Disconnected => Some(Change::Went),
            EventType::ButtonChanged(button, value, _) => moved(button_name(button), value),
            EventType::AxisChanged(axis, value, _) => moved(axis_name(axis), value),
            _ => None,
        };
        if let Some(change) = change {
            report(event.id.into(), change);
        }
    }
}

fn button_name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "a",
        Button::East => "b",
        Button::West => "x",
        Button::North => "y",
        Button::DPadUp => "up",
        Button::DPadDown => "down",
        Button::DPadLeft => "left",
        Button::DPadRight => "right",
        Button::LeftTrigger => "leftshoulder",
        Button::RightTrigger => "rightshoulder",
        Button::LeftTrigger2 => "lefttrigger",
        Button::RightTrigger2 => "righttrigger",
        Button::LeftThumb => "leftstick",
        Button::RightThumb => "rightstick",
        Button::Select => "back",
        Button::Mode => "guide",
        Button::Start => "start",
        _ => return None,
    })
}

fn axis_name(axis: Axis) -> Option<&'static str> {
    Some(match axis {
        Axis::LeftStickX => "leftx",
        Axis::LeftStickY => "lefty",
        Axis::RightStickX => "rightx",
        Axis::RightStickY => "righty",
        _ => return None,
    })
}
