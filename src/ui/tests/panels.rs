//! The tuning panel, the console, the inspector, the profile and the notices.

use glam::DVec3;

use super::super::panels::LineKind;
use super::*;
use crate::physics::BodyId;

fn set(name: &str, value: Option<Param>) -> Action {
    Action::Set { name: name.to_owned(), value }
}

#[test]
fn a_slider_acts_while_it_is_dragged_and_can_be_reset() {
    let mut ui = bench();
    ui.tap(&["f2"]);
    let groove = ui.find(is_gravity);
    ui.input(Input::Move(along(groove, 0.75)));
    ui.input(Input::Press(Button::Left));
    assert_eq!(ui.value(GRAVITY), Param::Number(25.0));
    for (share, strength) in [(0.53, 3.0), (-2.0, -50.0), (1.3, 50.0)] {
        ui.input(Input::Move(along(groove, share) + DVec2::Y * 90.0));
        ui.frames(1);
        assert_eq!(ui.value(GRAVITY), Param::Number(strength));
    }
    ui.input(Input::Release(Button::Left));
    ui.click(&set(GRAVITY, None));
    assert_eq!(ui.value(GRAVITY), Param::Number(9.81));
}

#[test]
fn switches_choices_and_typed_values_are_set_and_all_reset_together() {
    let mut ui = bench();
    ui.tap(&["f2"]);
    let wanted = [
        ("scenes/bench.lit", Param::Switch(true)),
        ("scenes/bench.hull", Param::Text("sphere".to_owned())),
        ("scenes/bench.title", Param::Text("a b.".to_owned())),
        (GRAVITY, Param::Number(1.62)),
    ];
    wanted[..2].iter().for_each(|(name, value)| ui.click(&set(name, Some(value.clone()))));
    for (name, text) in [(wanted[2].0, "a b."), (GRAVITY, "1.620"), (GRAVITY, "51")] {
        ui.click(&Action::Type { name: name.to_owned() });
        ui.type_in(text);
        ui.tap(&["enter"]);
    }
    ui.frames(1);
    assert!(ui.panels.notices.notes[0].text.contains("at most 50"));
    wanted.iter().for_each(|(name, value)| assert_eq!(ui.value(name), *value));
    assert!(!ui.live.paused());
    ui.click(&Action::ResetAll);
    assert!(ui.live.game().live_values().is_empty());
}

fn ask(ui: &mut GameScreen, line: &str) -> (LineKind, String) {
    ui.type_in(line);
    ui.tap(&["enter"]);
    ui.frames(1);
    ui.panels.console.log.back().unwrap().clone()
}

#[test]
fn the_console_answers_acts_and_keeps_its_keys_from_the_game() {
    let mut ui = bench();
    ui.tap(&["`"]);
    assert_eq!(ask(&mut ui, "world.find('ball').x * 2"), (LineKind::Answer, "10".to_owned()));
    assert_eq!(ask(&mut ui, "nonsense(").0, LineKind::Error);
    ask(&mut ui, "world.set('gravity.strength', 2)");
    assert_eq!(ui.value(GRAVITY), Param::Number(2.0));
    ui.tap(&["escape", "k"]);
    assert_eq!(ui.keys_heard(), serde_json::json!(["k"]));
}

#[test]
fn the_console_takes_the_keys_from_a_value_that_was_being_typed() {
    let mut ui = bench();
    ui.tap(&["f2"]);
    ui.click(&Action::Type { name: GRAVITY.to_owned() });
    ui.tap(&["`"]);
    assert_eq!(ask(&mut ui, "7"), (LineKind::Answer, "7".to_owned()));
    assert_eq!(ui.value(GRAVITY), Param::Number(9.81));
}

#[test]
fn the_console_recalls_edits_and_completes() {
    let mut ui = bench();
    ui.tap(&["`"]);
    ["1", "2", "1"].into_iter().for_each(|line| drop(ask(&mut ui, line)));
    ui.type_in("né€");
    let mut after = |keys: &[&str], text: &str| {
        ui.tap(keys);
        ui.type_in(text);
        ui.panels.console.line.text()
    };
    assert_eq!(after(&["up"], ""), "1");
    assert_eq!(after(&["up", "up", "up"], ""), "2");
    assert_eq!(after(&["down", "down", "down"], ""), "né€");
    assert_eq!(after(&["left", "backspace", "home", "delete", "right"], "!"), "€!");
    assert_eq!(after(&["ctrl+u"], "x = wor"), "x = wor");
    assert_eq!(after(&["tab"], ".ad"), "x = world.ad");
    assert_eq!(after(&["tab", "tab"], ""), "x = world.add_");
    assert_eq!(
        ui.panels.console.log.back().unwrap().1,
        "add_field  add_joint  add_level  add_map  add_pad  add_rule  add_wall"
    );
}

/// Opens the inspector and presses on the ball, a little off its centre.
fn grab(ui: &mut GameScreen) -> DVec2 {
    ui.tap(&["f3"]);
    let at = ui.projection().screen(DVec2::new(5.5, 2.0));
    ui.input(Input::Move(at));
    ui.input(Input::Press(Button::Left));
    at
}

#[test]
fn a_click_selects_a_body_without_moving_it() {
    let mut ui = bench();
    let at = grab(&mut ui);
    ui.input(Input::Move(at + 1.0));
    ui.frames(3);
    ui.input(Input::Release(Button::Left));
    assert_eq!(ui.panels.sidebar.inspector.selected, Some(BodyId(2)));
    assert_eq!(fixture::ball(ui.live.game()).0, DVec3::new(5.0, 2.0, 0.0));
    ui.click_at(at + 100.0);
    assert_eq!(ui.panels.sidebar.inspector.selected, None);
}

#[test]
fn a_dragged_body_is_put_down_from_a_still_hand_and_thrown_from_a_moving_one() {
    for (still_frames, speed) in [(10, 0.0), (0, 0.5 / FRAME.as_secs_f64())] {
        let mut ui = bench();
        let at = grab(&mut ui);
        for step in 1..=20 {
            ui.input(Input::Move(at - DVec2::X * 10.0 * f64::from(step)));
            ui.frames(1);
        }
        ui.frames(still_frames);
        ui.input(Input::Release(Button::Left));
        let (position, velocity) = fixture::ball(ui.live.game());
        assert!(position.distance(DVec3::new(-5.0, 2.0, 0.0)) < 1e-9, "{position}");
        assert!(velocity.distance(DVec3::NEG_X * speed) < 1e-6, "{velocity}");
    }
}

#[test]
fn a_flick_between_two_frames_is_a_throw() {
    let mut ui = bench();
    let at = grab(&mut ui);
    ui.input(Input::Move(at - DVec2::X * 10.0));
    ui.frames(1);
    ui.input(Input::Move(at - DVec2::X * 20.0));
    ui.input(Input::Release(Button::Left));
    let (_, velocity) = fixture::ball(ui.live.game());
    assert!(velocity.distance(DVec3::NEG_X * 0.5 * 60.0) < 1e-6, "{velocity}");
}

#[test]
fn the_energy_plot_follows_the_game_back_in_time() {
    let mut ui = open(fixture::hop());
    ui.resize(400, 300, 1.0);
    ui.tap(&["f4"]);
    let mut last_after = |keys: &[&str], frames| {
        ui.tap(keys);
        for _ in 0..frames {
            ui.frames(1);
            ui.live.settle();
            ui.paint();
        }
        let latest = ui.panels.sidebar.profile.energies.iter().max_by(|a, b| a.x.total_cmp(&b.x));
        (*latest.unwrap(), ui.live.game().time())
    };
    let (before, _) = last_after(&[], 20);
    let (after, now) = last_after(&[","; 5], 1);
    assert!(after.x == now && now < before.x);
    assert_eq!(after.y, 0.5 * 4.0 * 4.0);
}

#[test]
fn an_error_shows_until_it_is_mended_and_a_reload_note_passes() {
    let mut ui = open(fixture::hop());
    let error_height = |ui: &mut GameScreen| {
        ui.paint();
        let card = ui.panels.hotspots.iter().find(|hotspot| hotspot.action == Action::FoldErrors);
        card.map_or(0.0, |card| card.bounds.size().y)
    };
    ui.live.send(fixture::reload(fixture::BREEZE, "return {\n  at = = 1 }"));
    ui.frames(600);
    assert!(error_height(&mut ui) > 100.0);
    ui.click(&Action::FoldErrors);
    assert!((1.0..50.0).contains(&error_height(&mut ui)));

    ui.live.send(fixture::reload(fixture::BREEZE, &fixture::breeze(1.0)));
    ui.frames(1);
    assert_eq!(error_height(&mut ui), 0.0);
    assert_eq!(ui.panels.notices.notes[0].text, "reloaded fields/breeze.lua");
    ui.frames(200);
    assert!(ui.panels.notices.notes.is_empty());
}

#[test]
fn saving_the_scene_offers_a_restart() {
    let mut ui = bench();
    ui.live.send(fixture::reload("scenes/bench.lua", &BENCH.replace("x = 5", "x = -7")));
    assert_eq!(fixture::ball(ui.live.game()).0.x, 5.0);
    ui.click(&Action::Restart);
    assert_eq!(fixture::ball(ui.live.game()).0.x, -7.0);
    ui.paint();
    assert!(ui.panels.hotspots.iter().all(|hotspot| hotspot.action != Action::Restart));
}

#[test]
fn the_chart_follows_a_rewind_and_the_new_future_and_starts_again_with_the_scene() {
    let scene = "return { params = { gain = 1 }, tick = function(self)
        plot('wave', self.gain * world.tick) plot('hit', world.tick == 3) end }";
    let mut setup = fixture::shipped("waves");
    setup.sources.stack(Source::new("scenes/waves.lua", "waves.lua", scene));
    let mut ui = open(setup);
    ui.tap(&["f4", "space"]);
    ui.click(&Action::ToggleTab(Tab::Chart));
    let after = |ui: &mut GameScreen, keys: &[&str]| {
        ui.tap(keys);
        ui.live.settle();
        ui.paint();
        let charts = crate::ui::panels::chart::Charts::of(&ui.live, None);
        let points = charts.by_name.values().flat_map(|lines| lines.values().flatten());
        (points.map(|point| point.y).collect::<Vec<_>>(), charts.hits.len())
    };
    assert_eq!(after(&mut ui, &["."; 4]), (vec![1.0, 2.0, 3.0, 4.0], 1));
    assert_eq!(after(&mut ui, &[","; 2]), (vec![1.0, 2.0], 0));
    let value = Some(Param::Number(10.0));
    ui.live.send(crate::message::Event::Set { name: "waves.gain".into(), value });
    assert_eq!(after(&mut ui, &["."]), (vec![1.0, 2.0, 30.0], 1));
    assert_eq!(after(&mut ui, &["f8"]), (vec![], 0));
}
