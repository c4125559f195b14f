//! The level editor's gestures and its panel.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::editor::tests::SAMPLE;
use crate::ui::Button;
use crate::ui::tests::user::stroke;

/// A metre is 30 pixels in an empty level.
const PIXEL: f64 = 1.0 / 30.0;

pub fn open(text: &str) -> (Folder, EditorScreen<LevelTools>) {
    let folder = Folder::new("yard.lua", text);
    let screen = EditorScreen::on(&folder);
    (folder, screen)
}

fn choose(screen: &mut EditorScreen<LevelTools>, property: &str, choice: &str) {
    screen.press(Command::Choose(property.into()));
    screen.press(Action::Set { name: property.into(), value: Some(Param::Text(choice.into())) });
}

#[test]
fn each_tool_draws_its_thing_on_the_grid() {
    let (_folder, mut screen) = open("");
    for (key, from, to) in [
        ("w", (-8.1, 6.1), (-2.9, 6.0)),
        ("b", (-8.0, 0.0), (-7.0, 0.0)),
        ("x", (0.0, 0.0), (4.0, 1.0)),
        ("a", (6.0, -6.0), (8.0, -2.0)),
        ("s", (-8.0, 0.0), (1.0, 0.5)),
        ("l", (3.0, 0.5), (3.0, 4.0)),
        ("o", (-8.0, -5.0), (-8.0, 0.0)),
    ] {
        screen.tap(&[key]);
        screen.pull(from, to);
    }
    screen.tap(&["n"]);
    for (x, y) in [(0.0, -4.0), (2.0, -4.0), (1.0, -2.0), (0.0, -4.0)] {
        screen.click(x, y);
    }
    for line in [
        "{ x1 = -8, y1 = 6, x2 = -3, y2 = 6 }",
        r#"{ name = "ball", x = -8, y = 0, radius = 1 }"#,
        r#"{ name = "block", x = 2, y = 0.5, length = 4, width = 1,"#,
        "x = 7, y = -4, points = { -1, -2, 1, -2, 1, 2, -1, 2 } }",
        r#"{ kind = "spring", a = "ball", b = "block", ax = -8, ay = 0, bx = 1, by = 0.5 }"#,
        r#"{ kind = "slider", a = "block", x = 3, y = 0.5, angle = 1.5708 }"#,
        r#"{ kind = "rope", a = "ball", ax = -8, ay = 0, bx = -8, by = -5 }"#,
        r#"{ name = "block 2", x = 1, y = -3, points = { -1, -1, 1, -1, 0, 1 } }"#,
    ] {
        screen.has(line);
    }
}

#[test]
fn knobs_resize_turn_and_reshape() {
    let (_folder, mut screen) = open("");
    screen.tap(&["x"]);
    screen.pull((0.0, 0.0), (4.0, 2.0));
    screen.tap(&["v"]);
    screen.pull((4.0, 2.0), (6.0, 2.0));
    screen.has("x = 3, y = 1, length = 6, width = 2");
    let corner = DVec2::new(6.0 + 14.0 * PIXEL, -14.0 * PIXEL);
    screen.pull(corner, corner.midpoint(DVec2::new(3.0, 1.0)));
    screen.has("length = 3, width = 1");
    screen.pull((3.0, 1.5 + 34.0 * PIXEL), (-2.0, 1.1));
    screen.has("x = 3, y = 1, angle = 1.5708");

    screen.tap(&["w"]);
    screen.pull((-8.0, -4.0), (-2.0, -4.0));
    screen.tap(&["v"]);
    screen.pull((-5.0, -4.0), (-5.0, -7.0));
    screen.has("{ points = { -8, -4, -5, -7, -2, -4 } }");
    screen.pull((-8.0, -4.0), (-5.0, -7.0));
    screen.has("{ points = { -5, -7, -2, -4 } }");
}

#[test]
fn many_things_are_selected_by_a_band_or_with_shift_and_changed_together() {
    let (_folder, mut screen) = open("");
    screen.tap(&["b"]);
    [0.0, 2.0, 4.0].into_iter().for_each(|x| screen.click(x, 0.0));
    screen.tap(&["v"]);
    screen.pull((-2.0, 3.0), (3.0, -3.0));
    screen.enter("selection/mass.", "2 * 3");
    screen.input(Input::KeyDown(stroke("shift")));
    screen.click(0.0, 0.0);
    screen.click(4.0, 0.0);
    screen.input(Input::KeyUp("shift".into()));
    screen.pull((4.1, 0.1), (4.0, 3.0));
    screen.has("x = 0, y = 0, radius = 0.5, mass = 6 }");
    screen.has("x = 2, y = 3, radius = 0.5, mass = 6 }");
    screen.has("x = 4, y = 3, radius = 0.5 }");

    screen.tap(&["ctrl+d", "up"]);
    screen.has(r#"{ name = "ball 3", x = 5, y = 4.5,"#);
    screen.tap(&["ctrl+a", "delete"]);
    assert!(!screen.text().contains("bodies"));
}

#[test]
fn a_second_click_reaches_the_thing_underneath() {
    let (_folder, mut screen) = open("return { version = 1, pads = { {} }, bodies = { {} } }");
    screen.click(0.0, 0.0);
    screen.click(0.0, 0.0);
    screen.pull((0.0, 0.0), (2.0, 0.0));
    screen.has("pads = {\n    { x = 2, y = 0 },\n  },\n  bodies = {\n    {},");
}

#[test]
fn a_body_that_crosses_itself_is_refused_and_its_corners_are_left_to_mend() {
    let (_folder, mut screen) = open("");
    screen.tap(&["n"]);
    for (x, y) in [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (5.0, 1.0), (0.0, 0.0)] {
        screen.click(x, y);
    }
    assert!(!screen.text().contains("bodies") && screen.take_news().len() == 1);
    screen.tap(&["backspace", "enter"]);
    screen.has("points = { -2, -2, 2, -2, 2, 2 }");
}

#[test]
fn the_panel_attaches_scripts_and_sets_their_parameters() {
    let (_folder, mut screen) = open("");
    choose(&mut screen, "level/fields.", "attractor");
    screen.pull((0.0, 0.0), (3.1, -2.0));
    screen.has(r#"{ "attractor", x = 3, y = -2 },"#);

    screen.tap(&["b"]);
    screen.click(-5.0, 0.0);
    choose(&mut screen, "selection/responses.", "bounce");
    screen.enter("selection/responses/0/bounce.restitution", "1 / 4");
    screen.has(r#"responses = { { "bounce", restitution = 0.25 } }"#);
    screen.enter("selection/name.", "a \"b\"");
    screen.enter("selection/radius.", "");
    screen.press(Command::ToggleRareKeys);
    screen.paint();
    screen.input(Input::Wheel(-50.0));
    screen.enter("selection/data.", "{ par = 3 }");
    screen.has(r#"{ name = "a \"b\"", x = -5, y = 0, responses"#);
    screen.has("data = { par = 3 } }");
}

#[test]
fn the_landing_spot_follows_a_jump_pad_while_it_is_dragged() {
    let (_folder, mut screen) = open(
        "return { version = 1, fields = { { 'gravity', strength = 10 } }, bodies = { { vx = 4 } },
           pads = { { x = 3, script = { 'jump', speed = 5 } } } }",
    );
    screen.input(Input::Move(screen.pixel_of(DVec2::X * 3.0)));
    screen.input(Input::Press(Button::Left));
    for x in [4.0, 2.5] {
        screen.input(Input::Move(screen.pixel_of(DVec2::X * x)));
        screen.frames(1);
        screen.settle();
        let landings = &screen.edit_mode.editor.dry_run.preview().new[0].landings;
        // It takes off at the rim, and flies for 2 × 5 / 10 seconds.
        assert!(landings[0].distance(DVec2::X * (x - 1.0 + 4.0)) < 1e-6, "{landings:?}");
    }
    screen.tap(&["escape"]);
    screen.input(Input::Release(Button::Left));
    assert!(!screen.edit_mode.editor.document().is_unsaved());
}

#[test]
fn one_key_plays_the_unsaved_level_and_comes_back_to_it_as_it_was() {
    let (_folder, mut screen) = open(SAMPLE);
    screen.pull((-15.0, -7.0), (-15.0, -3.0));
    let (before, view) = (screen.text(), screen.edit_mode.cursor().view);
    screen.tap(&["f7"]);
    screen.frames(60);
    let ball = screen.playing.as_ref().unwrap().live.game().view().world().bodies()[0].position;
    assert!((ball.x + 14.0).abs() < 0.05 && ball.y == -3.0, "{ball}");
    screen.tap(&["f7"]);
    assert_eq!((screen.text(), screen.edit_mode.cursor().view), (before, view));
    screen.tap(&["right"]);
    screen.has("x = -14.5, y = -3");
}

#[test]
fn a_level_that_names_golf_is_played_as_one_hole_of_it() {
    let (_folder, mut screen) = open("");
    choose(&mut screen, "level/scene.", "golf");
    assert!(
        screen.edit_mode.editor.game().faults()[0].message.contains("needs a body called ball")
    );
    screen.tap(&["b"]);
    screen.click(0.0, 0.0);
    screen.tap(&["f7"]);
    screen.click_at(DVec2::new(700.0, 300.0));
    screen.frames(2);
    screen.paint();
    let game = screen.playing.as_ref().unwrap().live.game();
    assert_eq!((game.faults(), &game.data_json()["strokes"]), (vec![], &1.into()));
    assert!(game.view().world().bodies()[0].ground_friction > 0.0, "it would roll for ever");
}

#[test]
fn a_large_level_is_laid_out_again_only_when_the_drag_ends() {
    let bodies: String =
        (0..300).map(|at| format!("{{ x = {}, y = {} }},", at % 20 * 2, at / 20 * 2)).collect();
    let (_folder, mut screen) = open(&format!("return {{ version = 1, bodies = {{ {bodies} }} }}"));
    let x = |screen: &EditorScreen<LevelTools>| {
        screen.edit_mode.editor.game().view().world().bodies()[0].position.x
    };
    screen.input(Input::Move(screen.pixel_of(DVec2::ZERO)));
    screen.input(Input::Press(Button::Left));
    screen.input(Input::Move(screen.pixel_of(DVec2::NEG_X)));
    screen.frames(1);
    assert_eq!(x(&screen), 0.0);
    // The second picture is painted over the one of the world that the first has kept.
    let first = screen.paint().pixels().to_vec();
    assert!(screen.paint().pixels() == first);
    screen.input(Input::Release(Button::Left));
    assert_eq!(x(&screen), -1.0);
}

/// A key, or a drag between two points given as shares of the window.
fn any_act() -> impl Strategy<Value = Result<&'static str, [DVec2; 2]>> {
    let keys = "v w c b x n p a h l u k e r o s m 7 - enter escape delete left g [ \
        ctrl+a ctrl+d ctrl+x ctrl+z";
    let point = || (0.1..1.0, 0.1..1.0).prop_map(DVec2::from);
    prop_oneof![
        prop::sample::select(Vec::from_iter(keys.split(' '))).prop_map(Ok),
        [point(), point()].prop_map(Err),
        point().prop_map(|at| Err([at, at])),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn flailing_in_a_window_of_any_size_can_be_undone(
        acts in prop::collection::vec(any_act(), 30),
        size in prop_oneof![1 => (1..30_u32, 1..30_u32), 4 => (250..350_u32, 150..200_u32)],
    ) {
        let (_folder, mut screen) = open(SAMPLE);
        screen.resize(size.0, size.1, 0.25);
        let window = screen.edit_mode.viewport.canvas.size();
        for act in &acts {
            match *act {
                Ok(key) => screen.tap(&[key]),
                Err([from, to]) => screen.drag(from * window, to * window),
            }
            screen.paint();
        }
        screen.tap(&["escape"]);
        screen.tap(&vec!["ctrl+z"; acts.len()]);
        prop_assert!(!screen.edit_mode.editor.document().is_unsaved());
    }
}
