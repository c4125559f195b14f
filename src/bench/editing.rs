//! The cost of a frame of the editor, while things are dragged in a large level.

use super::{ms, rounds};
use crate::editor::{Editor, Place};
use crate::error::Error;
use crate::game::Setup;
use crate::live::Options;
use crate::ui::edit::{EditorScreen, LevelTools};
use crate::ui::{Button, Input, Keystroke, Screen};
use glam::DVec2;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);

/// 1,000 moving balls, 200 hinged planks and their 200 hinges, 300 walls and 300 jump pads, in a
/// tilted field. The first ball is at the origin.
fn level() -> String {
    let (mut bodies, mut joints, mut walls, mut pads): (String, String, String, String) =
        Default::default();
    for cell in 0..1800 {
        let (x, y) = (cell % 50 * 3, cell / 50 * 3);
        match cell % 18 {
            0..10 => bodies += &format!("{{ x = {x}, y = {y}, vx = {}, vy = 1 }},", cell % 5 - 2),
            10..12 => {
                bodies +=
                    &format!("{{ name = 'p{cell}', x = {x}, y = {y}, length = 2, width = 0.4 }},");
                joints += &format!("{{ kind = 'hinge', a = 'p{cell}' }},");
            }
            12..15 => walls += &format!("{{ x1 = {x}, y1 = {y}, x2 = {x}.5, y2 = {} }},", y + 2),
            _ => pads += &format!("{{ script = 'jump', x = {x}, y = {y} }},"),
        }
    }
    format!(
        "return {{ version = 1, fields = {{ {{ 'gravity', y = -0.5 }} }}, bodies = {{ {bodies} }}, \
         joints = {{ {joints} }}, walls = {{ {walls} }}, pads = {{ {pads} }} }}"
    )
}

/// All that the window does but present a frame, with the trails following on their own thread.
pub fn dragging(setup: &Setup, frames: u64) -> Result<Value, Error> {
    let folder = tempfile::tempdir()?;
    let place = Place::new("crowd", &folder.path().join("crowd.lua"));
    std::fs::write(&place.file, level())?;
    let editor = Editor::open(place, setup.clone(), Arc::new(|| ()))?;
    if let Some(fault) = editor.game().faults().into_iter().next() {
        return Err(fault.into());
    }
    let mut screen = EditorScreen::<LevelTools>::new(editor, Options::default);
    screen.update(FRAME);
    screen.settle();
    let one = drag(&mut screen, frames);
    screen.input(Input::KeyDown(Keystroke {
        name: "a".into(),
        ctrl: true,
        ..Keystroke::default()
    }));
    let all = drag(&mut screen, frames);
    screen.into_editor().close()?.ok_or("the drags moved nothing")?;
    Ok(json!({ "one_thing": one, "all_things": all }))
}

/// Takes the first ball round a circle, and puts it down a little way from where it was.
fn drag(screen: &mut EditorScreen<LevelTools>, frames: u64) -> Value {
    let start = screen.pixel_of(DVec2::ZERO);
    let mut frame = |input| {
        let began = Instant::now();
        screen.input(input);
        screen.update(FRAME);
        screen.paint();
        began.elapsed()
    };
    frame(Input::Move(start));
    frame(Input::Press(Button::Left));
    let round =
        |step: u64| start + (DVec2::from_angle(step as f64 / 10.0) + 1.0) * DVec2::new(40.0, -40.0);
    let mut times: Vec<Duration> =
        rounds(frames).map(|step| frame(Input::Move(round(step)))).collect();
    frame(Input::Move(start + DVec2::X * 3.0));
    let release = frame(Input::Release(Button::Left));
    times.sort();
    json!({
        "ms_per_frame": ms(times.iter().sum()) / times.len() as f64,
        "99th_percentile_ms": ms(times[times.len() * 99 / 100]),
        "letting_go_ms": ms(release),
    })
}
