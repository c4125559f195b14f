//! Keys and the mouse on their way to the game, and the host's own keys.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::super::bindings::BINDINGS;
use super::*;

fn held(ui: &mut GameScreen) -> Vec<String> {
    ui.frames(2);
    ui.live.game().input().held.into_iter().collect()
}

#[test]
fn scripts_hear_every_key_but_the_hosts() {
    let mut ui = bench();
    ui.tap(&["p", "shift+p", "shift++", "f6", "f6", "home", "ctrl+z", "escape", "shift+shift"]);
    assert_eq!(ui.keys_heard(), json!(["p", "shift+p", "+", "ctrl+z", "escape", "shift"]));
}

#[test]
fn only_plus_and_minus_repeat() {
    let mut ui = bench();
    for name in ["+", "p", "-", "space"] {
        ui.input(Input::KeyDown(Keystroke { repeat: true, ..stroke(name) }));
    }
    assert_eq!(ui.keys_heard(), json!(["+", "-"]));
}

#[test]
fn no_key_stays_down_behind_the_console_or_another_window() {
    let mut ui = bench();
    ["left", "up"].into_iter().for_each(|name| ui.input(Input::KeyDown(stroke(name))));
    ui.input(Input::Move(DVec2::splat(100.0)));
    ui.input(Input::Press(Button::Left));
    assert_eq!(held(&mut ui), ["left", "mouse1", "up"]);
    ui.tap(&["`"]);
    ui.input(Input::KeyUp("left".to_owned()));
    assert_eq!(held(&mut ui), ["mouse1", "up"]);
    ui.input(Input::FocusLost);
    assert_eq!(held(&mut ui), [""; 0]);
}

#[test]
fn the_mouse_is_told_in_half_heights_and_metres_at_any_density() {
    for density in [1, 2] {
        let mut ui = bench();
        ui.resize(1280 * density, 720 * density, density.into());
        ui.paint();
        ui.input(Input::Move(DVec2::new(640.0 + 180.0, 360.0 + 90.0)));
        ui.frames(2);
        let input = ui.live.game().input();
        assert_eq!((input.mouse, input.pointed), ([0.5, -0.25], [9.0, -4.5]));
    }
}

#[test]
fn a_click_on_a_panel_never_reaches_the_game() {
    let mut ui = bench();
    ui.tap(&["f2"]);
    ui.click_at(DVec2::new(1270.0, 500.0));
    ui.click_at(DVec2::new(300.0, 500.0));
    assert_eq!(ui.keys_heard(), json!(["mouse1"]));
}

#[test]
fn the_wheel_zooms_a_right_drag_pans_and_home_undoes_both() {
    let mut ui = bench();
    let (home, grip) = (ui.projection(), DVec2::new(900.0, 200.0));
    for input in
        [Input::Move(grip), Input::Wheel(2.0), Input::Press(Button::Right), Input::Move(grip / 2.0)]
    {
        ui.input(input);
    }
    assert!(ui.projection().scale > 1.2 * home.scale);
    assert!(ui.projection().world(grip / 2.0).distance(home.world(grip)) < 1e-9);
    ui.tap(&["home"]);
    assert_eq!(ui.projection(), home);
}

#[test]
fn pausing_steps_both_ways_and_the_timeline_seeks() {
    let mut ui = bench();
    ui.frames(100);
    ui.tap(&["space"]);
    let end = ui.live.game().ticks();
    let tick_after = |ui: &mut GameScreen| {
        ui.frames(3);
        ui.live.settle();
        ui.live.game().ticks()
    };
    ui.tap(&[",", ",", ",", "."]);
    assert_eq!(tick_after(&mut ui), end - 2);
    let groove = ui.find(|action| matches!(action, Action::Seek { .. }));
    ui.click_at(along(groove, 10.0 / end as f64));
    assert_eq!(tick_after(&mut ui), 10);
    ui.click(&Action::StepForward);
    assert_eq!(tick_after(&mut ui), 11);
}

#[test]
fn a_paused_game_comes_to_rest_and_paints_nothing_more() {
    let mut ui = bench();
    ui.frames(5);
    assert!(!ui.is_idle());
    ui.tap(&["space"]);
    ui.live.settle();
    assert!(ui.update(FRAME));
    ui.paint();
    assert!(!ui.update(FRAME) && ui.is_idle());
}

#[test]
fn the_menu_starts_a_scene_by_keys_or_by_a_click() {
    let mut ui = bench();
    ui.tap(&["tab", "c", "enter"]);
    assert_eq!(ui.title(), "Carom: cradle");
    ui.tap(&["tab"]);
    ui.click(&Action::Start("bench".to_owned()));
    assert!(ui.title() == "Carom: bench" && ui.panels.menu.is_none());
}

#[test]
fn the_menu_lists_games_first_and_benchmarks_last() {
    let mut ui = bench();
    // `bench` names no category, so it is a game, and one step up from it is the end of the list.
    ui.tap(&["tab", "up", "enter"]);
    let last = crate::source::ScriptKind::Scene.path(&ui.live.game().scene());
    assert_eq!(ui.live.game().check_script(&last).unwrap().category.unwrap(), "benchmark");
}

#[test]
fn the_wheel_moves_through_the_menu_unless_it_is_pushed_sideways() {
    let mut ui = bench();
    ui.tap(&["tab"]);
    [-1.0, 0.0, 0.0].into_iter().for_each(|notches| ui.input(Input::Wheel(notches)));
    ui.tap(&["up", "enter"]);
    assert_eq!(ui.title(), "Carom: bench");
}

#[test]
fn a_screenshot_never_replaces_a_file() {
    let (mut ui, folder) = (bench(), tempfile::tempdir().unwrap());
    ui.pictures = folder.path().to_owned();
    std::fs::write(folder.path().join("carom-bench-1.png"), "mine").unwrap();
    ui.tap(&["f12"]);
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("carom-bench-1.png"), b"mine");
    assert!(read("carom-bench-2.png").starts_with(b"\x89PNG"));

    ui.pictures = folder.path().join("missing");
    ui.tap(&["f12"]);
    assert!(ui.panels.notices.notes.last().unwrap().text.starts_with("cannot save"));
}

#[test]
fn the_manual_lists_every_host_key() {
    let manual = include_str!("../../../docs/playing.md").to_lowercase();
    for key in BINDINGS.iter().flat_map(|binding| binding.keys) {
        assert!(manual.contains(&format!("<kbd>{key}</kbd>")), "{key}");
    }
}

fn any_input() -> impl Strategy<Value = Input> {
    let keys = "f1 f2 f3 f4 ` tab space , . backspace f8 escape enter up down left right delete home \
        ctrl+w pageup é 1 w";
    let keys: Vec<&str> = keys.split(' ').collect();
    let button = prop::sample::select(vec![Button::Left, Button::Right]);
    prop_oneof![
        4 => prop::sample::select(keys).prop_map(|chord| Input::KeyDown(stroke(chord))),
        3 => (-20.0..420.0, -20.0..320.0).prop_map(|(x, y)| Input::Move(DVec2::new(x, y))),
        2 => button.clone().prop_map(Input::Press),
        1 => button.prop_map(Input::Release),
        1 => (-40.0..40.0).prop_map(Input::Wheel),
        1 => Just(Input::FocusLost),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn flailing_in_a_window_of_any_size_breaks_nothing(
        inputs in prop::collection::vec(any_input(), 60),
        (width, height) in prop_oneof![(1..30_u32, 1..30_u32), (200..400_u32, 100..300_u32)],
        density in 0.7..2.0,
    ) {
        let mut ui = bench();
        ui.resize(width, height, density);
        for input in inputs.into_iter().chain([Input::FocusLost]) {
            ui.input(input);
            ui.frames(1);
            prop_assert!(ui.paint().pixels().iter().all(|pixel| pixel >> 24 == 0));
        }
        prop_assert!(ui.held.is_empty() && ui.live.game().faults().is_empty());
    }
}

#[test]
fn a_claimed_key_goes_to_the_game_and_the_host_offers_another() {
    let mut ui = bench();
    let claiming = BENCH.replace("about =", "claims = { 'space' }, about =");
    ui.live.send(fixture::reload("scenes/bench.lua", &claiming));
    ui.tap(&["space"]);
    assert!(!ui.live.paused());
    ui.tap(&["ctrl+space"]);
    assert!(ui.live.paused());
    ui.live.step_forward();
    assert_eq!(ui.live.game().data_json()["keys"], serde_json::json!(["space"]));
}

#[test]
fn a_fault_takes_back_the_news_of_a_reload() {
    use crate::message::Note;
    let mut ui = bench();
    ui.panels.show(&Note::Reloaded(vec!["scenes/bench.lua".to_owned()]));
    assert_eq!(ui.panels.notices.notes.len(), 1);
    ui.panels.show(&Note::Fault(Default::default()));
    assert_eq!(ui.panels.notices.notes.len(), 0);
}
