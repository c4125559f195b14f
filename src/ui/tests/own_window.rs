//! What a game may make of the window: typing, gamepads, the mouse, quitting, and locked tools.

use super::*;
use crate::game::Presentation;
use crate::message::{Event, Note};
use crate::ui::{Button, Input, Keystroke};
use serde_json::json;

const SCENE: &str = "local scene = { claims = { 'mouse2' } }
    function scene.setup() world.data.keys = {} end
    function scene.key(_, name) if name == 'q' then world.quit() end end
    function scene.text(_, typed) table.insert(world.data.keys, typed) end
    function scene.tick()
      world.data.x = (world.data.x or 0) + input.axis('pad1_leftx') + (input.down('pad1_a') and 8 or 0)
    end
    function scene.draw() draw.cameras({ { span = 36, locked = true }, { x = 100, span = 72 } }) end
    return scene";

fn window(branding: Branding) -> GameScreen {
    let mut setup = fixture::shipped("own");
    setup.sources.stack(Source::new("scenes/own.lua", "own.lua", SCENE));
    let mut ui = GameScreen::new(Live::new(setup, Options::default()).unwrap(), branding);
    ui.paint();
    ui
}

#[test]
fn a_text_hook_hears_spaces_capitals_and_repeats_but_not_the_console() {
    let mut ui = window(Branding::default());
    for (name, text, repeat) in
        [("a", "A", false), ("a", "A", true), ("space", " ", false), ("enter", "\r", false)]
    {
        ui.input(Input::KeyDown(Keystroke { text: text.into(), repeat, ..stroke(name) }));
    }
    ui.tap(&["f10"]);
    ui.type_in("x");
    assert_eq!((ui.keys_heard(), ui.live.paused()), (json!(["A", "A", " "]), false));
}

#[test]
fn a_gamepad_enters_as_events_that_a_rewind_plays_again() {
    let mut ui = window(Branding::default());
    ui.frames(3);
    ui.input(Input::Axis("pad1_leftx".into(), 0.5));
    ui.input(Input::PadButton("pad1_a".into()));
    ui.frames(10);
    let (end, hash, x) =
        (ui.live.game().ticks(), ui.live.game().hash(), ui.live.game().data_json()["x"].clone());
    assert!(x.as_f64().is_some_and(|x| x > 0.0 && x % 8.5 == 0.0));
    for step in [0, end] {
        ui.live.seek(step);
        ui.live.finish_seeking();
    }
    assert_eq!(ui.live.game().hash(), hash);
}

#[test]
fn the_mouse_acts_through_the_camera_that_it_is_over_unless_that_is_locked() {
    let mut ui = window(Branding::default());
    for (x, pointed, scale) in [(320.0, 0.0, 20.0), (960.0, 100.0, 11.5)] {
        ui.input(Input::Move(DVec2::new(x, 360.0)));
        ui.input(Input::Wheel(1.0));
        // This button is claimed, so it does not pan.
        ui.input(Input::Press(Button::Right));
        ui.input(Input::Move(DVec2::new(x, 300.0)));
        ui.input(Input::Release(Button::Right));
        ui.frames(2);
        let want = DVec2::new(pointed, 60.0 / scale);
        assert!(want.distance(ui.live.game().input().pointed.into()) < 1e-9);
    }
}

#[test]
fn quitting_closes_a_packed_game_and_only_pauses_one_with_tools() {
    for packed in [true, false] {
        let mut ui = window(Branding { packed, ..Branding::default() });
        ui.tap(&["q"]);
        ui.frames(3);
        assert_eq!((ui.wants_to_quit(), ui.live.paused()), (packed, true));
        assert_eq!(ui.panels.notices.notes.len(), usize::from(!packed));
        ui.live.set_paused(false);
        ui.frames(3);
        assert!(!ui.live.paused());
    }
}

#[test]
fn a_packed_game_can_keep_its_tools_locked_and_shows_no_notice_of_ours() {
    let presentation = Presentation { hides_tools: true, ..Presentation::default() };
    let mut ui = window(Branding { packed: true, presentation, ..Branding::default() });
    ui.tap(&["f10", "f2"]);
    ui.panels.show(&Note::Warning("the game is too slow".into()));
    ui.live.send(Event::Restart { scene: Some("none such".into()) });
    ui.frames(2);
    assert!(
        ui.panels.locked && ui.panels.sidebar.tab.is_none() && ui.panels.notices.notes.is_empty()
    );
}
