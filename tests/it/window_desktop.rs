//! Other people's keyboards and desktops, in a real window. These need what `window.rs` needs,
//! and setxkbmap and xclip.

use crate::support::{Desktop, Ran, Scratch, program};
use serde_json::json;

// X11's codes for the places of keys, by what a US keyboard has there.
const BACKQUOTE: u8 = 49;
const TWO: u8 = 11;
const THREE: u8 = 12;
const W: u8 = 25;
const E: u8 = 26;
const Y: u8 = 29;
const LEFT_BRACKET: u8 = 34;
const LEFT_SHIFT: u8 = 50;
const RIGHT_SHIFT: u8 = 62;
const LEFT_CTRL: u8 = 37;
const RIGHT_CTRL: u8 = 105;
const Q: u8 = 24;

/// Says after each tick which names are held, and which keys have been typed.
const KEYS: &str = r#"
local NAMES = { "w", "y", "z", "@w", "@y", "@[", "shift", "lshift", "rshift", "ctrl", "lctrl", "rctrl" }
local keys = {}
function keys.setup(self) self.typed = {} end
function keys.key(self, name) table.insert(self.typed, name) end
function keys.tick(self)
  local held = {}
  for _, name in ipairs(NAMES) do
    if input.down(name) then table.insert(held, name) end
  end
  print(string.format('{"held": "%s", "typed": "%s"}', table.concat(held, " "), table.concat(self.typed, " ")))
end
return keys
"#;

fn scratch() -> Scratch {
    Scratch::new(&[("scenes/keys.lua", KEYS)])
}

fn open<'a>(scratch: &'a Scratch, layout: &str) -> Desktop<'a> {
    let mut game = scratch.command();
    game.args(["keys", "--mod", "mod"]);
    Desktop::start(scratch, game, layout)
}

#[track_caller]
fn expect_held(desktop: &mut Desktop, commands: &str, names: &str) {
    desktop.act(commands);
    desktop.until(&format!("'{names}' to be held"), |state| state["held"] == names);
}

/// Presses enter in the console, and waits for `answer`.
#[track_caller]
fn expect_answer(desktop: &mut Desktop, answer: &str) {
    desktop.act("key Return");
    desktop.hear(answer, |line| (line == answer).then_some(()));
}

#[test]
#[ignore = "needs a window"]
fn a_place_has_one_name_on_every_layout_and_a_letter_its_own() {
    for (layout, at_w, at_y) in
        [("us", "w", "y"), ("de", "w", "z"), ("fr", "z", "y"), ("ru", "w", "y")]
    {
        let scratch = scratch();
        let mut desktop = open(&scratch, layout);
        expect_held(&mut desktop, &format!("keydown {W}"), &format!("{at_w} @w"));
        expect_held(&mut desktop, &format!("keyup {W} keydown {Y}"), &format!("{at_y} @y"));
        desktop.act(&format!("keyup {Y}"));
        let last = desktop.until("the release", |state| state["held"] == "");
        assert_eq!(last["typed"], json!(format!("{at_w} {at_y}")), "{layout}");
    }
}

#[test]
#[ignore = "needs a window"]
fn each_shift_and_ctrl_has_a_name_of_its_own() {
    let scratch = scratch();
    let mut desktop = open(&scratch, "de");
    for (name, left, right) in [("shift", LEFT_SHIFT, RIGHT_SHIFT), ("ctrl", LEFT_CTRL, RIGHT_CTRL)]
    {
        expect_held(&mut desktop, &format!("keydown {left}"), &format!("{name} l{name}"));
        expect_held(&mut desktop, &format!("keydown {right}"), &format!("{name} l{name} r{name}"));
        expect_held(&mut desktop, &format!("keyup {left}"), &format!("{name} r{name}"));
        expect_held(&mut desktop, &format!("keyup {right}"), "");
    }
}

#[test]
#[ignore = "needs a window"]
fn the_german_dead_key_opens_the_console_and_then_types_a_power() {
    let scratch = scratch();
    let mut desktop = open(&scratch, "de");
    desktop.act(&format!("key {BACKQUOTE}"));
    desktop.type_in("world.dt > 0");
    expect_answer(&mut desktop, "true");
    desktop.act(&format!("key {TWO} {BACKQUOTE} {THREE}"));
    expect_answer(&mut desktop, "8");
    desktop.quit(0);
}

#[test]
#[ignore = "needs a window"]
fn the_french_dead_key_is_a_plain_key_in_play_and_an_accent_in_the_console() {
    let scratch = scratch();
    let mut desktop = open(&scratch, "fr");
    expect_held(&mut desktop, &format!("keydown {LEFT_BRACKET}"), "@[");
    desktop.act(&format!("keyup {LEFT_BRACKET} key {E}"));
    desktop.until("a plain e", |state| state["typed"] == "e");
    // The third place has the quote.
    desktop.act(&format!("key F10 {THREE} {LEFT_BRACKET} {E} {THREE}"));
    expect_answer(&mut desktop, "\"ê\"");
    desktop.quit(0);
}

#[test]
#[ignore = "needs a window"]
fn russian_letters_are_typed_as_such_and_shortcuts_go_by_place() {
    let scratch = scratch();
    let mut desktop = open(&scratch, "ru");
    let quote = format!("keydown {LEFT_SHIFT} key {TWO} keyup {LEFT_SHIFT}");
    desktop.act(&format!("key {BACKQUOTE} {quote} key {W} {BACKQUOTE} {quote}"));
    expect_answer(&mut desktop, "\"цё\"");
    desktop.act(&format!("keydown {LEFT_CTRL} key {Q} keyup {LEFT_CTRL}"));
    desktop.finish(0);
}

#[test]
#[ignore = "needs a window"]
fn the_console_pastes_from_and_copies_to_other_programs() {
    let scratch = scratch();
    let mut desktop = open(&scratch, "us");
    desktop.copy("local word = 'naïve' -- a comment\nreturn #word * 7\n");
    desktop.act("key F10 ctrl+v");
    expect_answer(&mut desktop, "42");
    desktop.act("key ctrl+c");
    desktop.wait_for_clipboard("42");
    desktop.type_in("1 + 2");
    desktop.act("key ctrl+c");
    desktop.wait_for_clipboard("1 + 2");
    desktop.quit(0);
}

#[test]
#[ignore = "needs a window"]
fn a_wayland_display_that_has_gone_gives_way_to_x11() {
    let scratch = scratch();
    let mut game = scratch.command();
    game.args(["keys", "--mod", "mod"]).env("WAYLAND_DISPLAY", "wayland-0");
    game.env("XDG_RUNTIME_DIR", scratch.path("."));
    let mut desktop = Desktop::start(&scratch, game, "us");
    desktop.until("the first tick", |_| true);
    desktop.quit(0);
}

#[test]
#[ignore = "needs the libraries of a window"]
fn a_library_that_cannot_be_loaded_is_named() {
    for library in ["libXcursor.so.1", "libXi.so.6", "libxkbcommon-x11.so.0", "libxkbcommon.so.0"] {
        // An empty file, found first, hides the real library under both of its names.
        let scratch = Scratch::new(&[]);
        for name in [library, &library[..library.len() - 2]] {
            scratch.write(&format!("libraries/{name}"), "");
        }
        let mut game = scratch.command();
        game.arg("cradle").env("LD_LIBRARY_PATH", scratch.path("libraries"));
        // The libraries are tried before the display, so there need be none.
        game.env("DISPLAY", scratch.path("no-display"));
        Ran::from(game.output().unwrap()).refused(&[library, "install lib"]);
    }
}

#[test]
#[ignore = "needs a window"]
fn a_packed_program_opens_under_its_own_title_with_the_tools_locked() {
    let scratch = scratch();
    scratch.write("mod/mod.lua", "return { version = 1, title = 'Key Tester', scene = 'keys' }");
    scratch.typed("pack mod --exe --out game --json").json(0);
    let game = program(&scratch.path("game"), &scratch.path("."));
    let mut desktop = Desktop::start(&scratch, game, "us");
    assert_eq!(desktop.title(), "Key Tester");
    desktop.act("key grave Tab k");
    desktop.until("the game to hear a key", |state| state["typed"] == "k");
    desktop.act("key F10 Escape grave 6 asterisk 7");
    expect_answer(&mut desktop, "42");
    desktop.quit(0);
}

#[test]
#[ignore = "needs a window"]
fn a_window_that_another_program_destroys_ends_the_game_in_good_order() {
    for present in ["softbuffer", "pixels"] {
        let scratch = scratch();
        let mut desktop = Desktop::open(&scratch, &["keys", "--present", present], 1);
        desktop.until("a tick", |_| true);
        desktop.act(&format!("windowclose {}", desktop.window));
        desktop.finish(0);
        let said = std::fs::read_to_string(scratch.path("stderr")).unwrap();
        assert!(!said.contains("panicked"), "{said}");
    }
}
