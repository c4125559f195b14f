//! Work that goes from one place to another: by the clipboard, from play, and into the manifest.

use super::level::open;
use super::*;
use crate::ui::action::ClipboardRequest;

const PENDULUM: &str = "return { version = 1, bodies = { { name = 'bob', x = 2, y = 0 } },
  joints = { { kind = 'hinge', a = 'bob', x = 0, y = 0 } } }";

#[test]
fn what_is_cut_from_one_level_is_pasted_at_the_cursor_in_another_with_its_joints() {
    let (_folder, mut first) = open(PENDULUM);
    first.click(2.0, 0.0);
    first.tap(&["ctrl+x"]);
    assert!(!first.text().contains("bob"));
    let Some(ClipboardRequest::Copy(clipping)) = first.take_clipboard_request() else { panic!() };

    let (_folder, mut second) = open(PENDULUM);
    second.input(Input::Move(second.pixel_of(DVec2::new(1.1, -0.9))));
    second.input(Input::Text(clipping));
    second.has(r#"{ name = "bob 2", x = 1, y = -1 }"#);
    second.has(r#"{ kind = "hinge", a = "bob 2", x = -1, y = -1 }"#);

    let before = second.text();
    for nonsense in ["hello", "{ bodies = 7 }", "(function() while true do end end)()"] {
        second.input(Input::Text(nonsense.into()));
        assert_eq!((second.text(), second.take_news().len()), (before.clone(), 1), "{nonsense}");
    }
}

#[test]
fn a_script_is_found_by_typing_and_a_decimal_comma_is_a_point() {
    let (_folder, mut screen) = open("");
    screen.tap(&["p"]);
    screen.click(0.0, 0.0);
    screen.press(Command::Choose("selection/script.".into()));
    screen.type_in("BOO");
    screen.tap(&["enter"]);
    screen.enter("selection/radius.", "0,7");
    screen.has(r#"{ script = "boost", x = 0, y = 0, radius = 0.7 }"#);
}

#[test]
fn values_that_were_tuned_in_play_are_kept_in_the_level() {
    let (_folder, mut screen) = open("return { version = 1, fields = { 'gravity' } }");
    screen.tap(&["f7"]);
    screen.tap(&["f2"]);
    let playing = screen.playing.as_mut().unwrap();
    playing.click(&Action::Type { name: "fields/gravity.strength".into() });
    playing.tap(&["backspace"]);
    playing.type_in("3");
    playing.tap(&["enter"]);
    playing.click(&Action::Keep);
    screen.frames(2);
    screen.tap(&["f7"]);
    screen.has(r#"{ "gravity", strength = 3 }"#);
}
