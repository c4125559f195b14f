//! Other keyboards, touchpads and the clipboard; and what a packed game keeps out of sight.

use serde_json::json;

use super::super::bindings::BINDINGS;
use super::*;

#[test]
fn the_keys_that_check_calls_the_hosts_are_those_that_are_bound() {
    let bound: BTreeSet<&str> = BINDINGS.iter().flat_map(|binding| binding.keys).copied().collect();
    assert_eq!(bound, crate::keys::HOST_KEYS.split(' ').collect());
}

#[test]
fn a_key_is_held_under_its_place_too_but_typed_only_once() {
    let mut ui = bench();
    for (name, alias) in [("z", "@w"), ("", "@[")] {
        ui.input(Input::KeyDown(Keystroke { alias: Some(alias.into()), ..stroke(name) }));
    }
    assert_eq!(ui.keys_heard(), json!(["z"]));
    assert_eq!(Vec::from_iter(ui.live.game().input().held), ["@[", "@w", "z"]);
}

#[test]
fn a_touchpads_small_steps_move_the_menu_one_row_for_a_whole_notch() {
    let mut ui = bench();
    ui.tap(&["tab"]);
    (0..11).for_each(|_| ui.input(Input::Wheel(-0.125)));
    ui.tap(&["up", "enter"]);
    assert_eq!(ui.title(), "Carom: bench");
}

#[test]
fn pasted_lines_stay_lines_and_a_copy_takes_the_line_or_the_last_answer() {
    let mut ui = bench();
    ui.tap(&["`", "ctrl+v"]);
    assert_eq!(ui.take_clipboard_request(), Some(ClipboardRequest::Paste));
    ui.input(Input::Text("-- a sum\r\nreturn 40 +\x1b 2\r\n".into()));
    ui.tap(&["ctrl+shift+c"]);
    let copy = |text: &str| Some(ClipboardRequest::Copy(text.into()));
    assert_eq!(ui.take_clipboard_request(), copy("-- a sum\nreturn 40 + 2"));
    ui.tap(&["enter"]);
    ui.frames(1);
    ui.tap(&["ctrl+c"]);
    assert_eq!(ui.take_clipboard_request(), copy("42"));

    ui.input(Input::Text("x".repeat(1 << 20)));
    assert!(
        ui.panels.console.line.text().is_empty()
            && ui.panels.notices.notes[0].text.contains("limit")
    );
}

#[test]
fn opening_using_and_closing_a_panel_does_not_steer() {
    let mut ui = bench();
    let offset_at = |ui: &mut GameScreen, x: f64, y: f64| {
        ui.input(Input::Move(DVec2::new(x, y)));
        ui.frames(2);
        ui.paint();
        ui.live.game().input().mouse
    };
    assert_eq!(offset_at(&mut ui, 640.0, 180.0), [0.0, 0.5]);
    ui.tap(&["f2"]);
    for (x, y) in [(640.0, 180.0), (639.0, 181.0), (800.0, 300.0), (1200.0, 400.0), (1100.0, 100.0)]
    {
        assert_eq!(offset_at(&mut ui, x, y), [0.0, 0.5]);
    }
    ui.tap(&["f2"]);
    ui.paint();
    assert_eq!(offset_at(&mut ui, 1101.0, 100.0), [0.0, 0.5]);
    assert_eq!(offset_at(&mut ui, 820.0, 360.0), [0.5, 0.0]);

    // Turning away from the panel steers again, from the centre of what is left of the view.
    ui.tap(&["f2"]);
    assert_eq!(offset_at(&mut ui, 820.0, 360.0), [0.5, 0.0]);
    assert_eq!(offset_at(&mut ui, 300.0, 360.0), [-0.5, 0.0]);
}

#[test]
fn a_packed_game_shows_nothing_of_the_host_until_the_player_asks() {
    let branding = Branding { title: Some("Rocks".into()), packed: true, ..Branding::default() };
    let mut ui = GameScreen::new(bench().into_live(), branding);
    ui.tap(&["f2", "f3", "tab", "`", "backspace", "f6"]);
    assert_eq!((ui.title().as_str(), ui.keys_heard()), ("Rocks", json!({})));
    let mut bare = Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1);
    crate::capture::paint_game(&mut Renderer::default(), ui.live.game_mut(), &mut bare, 1.0, 0.0);
    assert!(ui.paint().pixels() == bare.pixels());

    ui.tap(&["f10", "escape", "tab"]);
    ui.paint();
    let actions = ui.panels.hotspots.iter().map(|hotspot| &hotspot.action);
    let scenes: Vec<_> = actions.filter(|action| matches!(action, Action::Start(_))).collect();
    assert_eq!(scenes, [&Action::Start("bench".into())]);
}

#[test]
fn a_dropped_script_replaces_its_namesake_and_a_stranger_changes_nothing() {
    let (mut ui, folder) = (bench(), tempfile::tempdir().unwrap());
    let mut drop_file = |name: &str, strength: f64| {
        let text = format!("return {{ params = {{ strength = {strength} }}, uniform = print }}");
        std::fs::write(folder.path().join(name), text).unwrap();
        ui.input(Input::Drop(folder.path().join(name)));
        ui.value(GRAVITY)
    };
    assert_eq!(drop_file("gravity.lua", 2.0), Param::Number(2.0));
    assert_eq!(drop_file("gravity.lua", 3.0), Param::Number(3.0));
    assert_eq!(drop_file("levity.lua", 4.0), Param::Number(3.0));
}

#[test]
fn a_mod_that_is_dropped_again_takes_its_own_place_wherever_that_was() {
    let (mut ui, folder) = (bench(), tempfile::tempdir().unwrap());
    let layers = |ui: &GameScreen| {
        ui.live.game().sources().get("fields/gravity.lua").unwrap().layers().count()
    };
    let before = layers(&ui);
    for name in ["a", "b", "a", "b"] {
        let fields = folder.path().join(name).join("fields");
        std::fs::create_dir_all(&fields).unwrap();
        std::fs::write(fields.join("gravity.lua"), "return require('fields/gravity')").unwrap();
        ui.input(Input::Drop(folder.path().join(name)));
    }
    assert_eq!(layers(&ui), before + 2);
}
