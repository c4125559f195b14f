//! The level editor's gestures and its panel.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::editor::tests::SAMPLE;
use crate::ui::Button;
use crate::ui::tests::hands::stroke;

/// A metre is 30 pixels in an empty level.
const PIXEL: f64 = 1.0 / 30.0;

fn open(text: &str) -> (Folder, Editor<LevelTools>) {
    let folder = Folder::new("yard.lua", text);
    let editor = Editor::on(&folder);
    (folder, editor)
}

fn choose(editor: &mut Editor<LevelTools>, slot: &str, choice: &str) {
    editor.press(Command::Choose(slot.into()));
    editor.press(Action::Set { name: slot.into(), value: Some(Param::Text(choice.into())) });
}

#[test]
fn each_tool_draws_its_thing_on_the_grid() {
    let (_folder, mut editor) = open("");
    for (key, from, to) in [
        ("w", (-8.1, 6.1), (-2.9, 6.0)),
        ("b", (-8.0, 0.0), (-7.0, 0.0)),
        ("x", (0.0, 0.0), (4.0, 1.0)),
        ("a", (6.0, -6.0), (8.0, -2.0)),
        ("s", (-8.0, 0.0), (1.0, 0.5)),
        ("l", (3.0, 0.5), (3.0, 4.0)),
        ("o", (-8.0, -5.0), (-8.0, 0.0)),
    ] {
        editor.tap(&[key]);
        editor.pull(from, to);
    }
    editor.tap(&["n"]);
    for (x, y) in [(0.0, -4.0), (2.0, -4.0), (1.0, -2.0), (0.0, -4.0)] {
        editor.click(x, y);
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
        editor.has(line);
    }
}

#[test]
fn knobs_resize_turn_and_reshape() {
    let (_folder, mut editor) = open("");
    editor.tap(&["x"]);
    editor.pull((0.0, 0.0), (4.0, 2.0));
    editor.pull((4.0, 2.0), (6.0, 2.0));
    editor.has("x = 3, y = 1, length = 6, width = 2");
    let corner = DVec2::new(6.0 + 14.0 * PIXEL, -14.0 * PIXEL);
    editor.pull(corner, corner.midpoint(DVec2::new(3.0, 1.0)));
    editor.has("length = 3, width = 1");
    editor.pull((3.0, 1.5 + 34.0 * PIXEL), (-2.0, 1.1));
    editor.has("x = 3, y = 1, angle = 1.5708");

    editor.tap(&["w"]);
    editor.pull((-8.0, -4.0), (-2.0, -4.0));
    editor.pull((-5.0, -4.0), (-5.0, -7.0));
    editor.has("{ points = { -8, -4, -5, -7, -2, -4 } }");
    editor.pull((-8.0, -4.0), (-5.0, -7.0));
    editor.has("{ points = { -5, -7, -2, -4 } }");
}

#[test]
fn many_things_are_selected_by_a_band_or_with_shift_and_changed_together() {
    let (_folder, mut editor) = open("");
    for x in [0.0, 2.0, 4.0] {
        editor.tap(&["b"]);
        editor.click(x, 0.0);
    }
    editor.pull((-2.0, 3.0), (3.0, -3.0));
    editor.enter("selection/mass.", "2 * 3");
    editor.input(Input::KeyDown(stroke("shift")));
    editor.click(0.0, 0.0);
    editor.click(4.0, 0.0);
    editor.input(Input::KeyUp("shift".into()));
    editor.pull((4.1, 0.1), (4.0, 3.0));
    editor.has("x = 0, y = 0, radius = 0.5, mass = 6 }");
    editor.has("x = 2, y = 3, radius = 0.5, mass = 6 }");
    editor.has("x = 4, y = 3, radius = 0.5 }");

    editor.tap(&["ctrl+d", "up"]);
    editor.has(r#"{ name = "ball 3", x = 5, y = 4.5,"#);
    editor.tap(&["ctrl+a", "delete"]);
    assert!(!editor.text().contains("bodies"));
}

#[test]
fn a_second_click_reaches_the_thing_underneath() {
    let (_folder, mut editor) = open("return { version = 1, pads = { {} }, bodies = { {} } }");
    editor.click(0.0, 0.0);
    editor.click(0.0, 0.0);
    editor.pull((0.0, 0.0), (2.0, 0.0));
    editor.has("pads = {\n    { x = 2, y = 0 },\n  },\n  bodies = {\n    {},");
}

#[test]
fn a_concave_body_is_refused_and_its_corners_are_left_to_mend() {
    let (_folder, mut editor) = open("");
    editor.tap(&["n"]);
    for (x, y) in [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (3.0, 1.0), (0.0, 0.0)] {
        editor.click(x, y);
    }
    assert!(!editor.text().contains("bodies") && editor.take_news().len() == 1);
    editor.tap(&["backspace", "enter"]);
    editor.has("points = { -2, -2, 2, -2, 2, 2 }");
}

#[test]
fn the_panel_attaches_scripts_and_sets_their_parameters() {
    let (_folder, mut editor) = open("");
    choose(&mut editor, "level/fields.", "attractor");
    editor.pull((0.0, 0.0), (3.1, -2.0));
    editor.has(r#"{ "attractor", x = 3, y = -2 },"#);

    editor.tap(&["b"]);
    editor.click(-5.0, 0.0);
    choose(&mut editor, "selection/responses.", "bounce");
    editor.enter("selection/responses/0/bounce.restitution", "1 / 4");
    editor.has(r#"responses = { { "bounce", restitution = 0.25 } }"#);
    editor.enter("selection/name.", "a \"b\"");
    editor.enter("selection/data.", "{ par = 3 }");
    editor.enter("selection/radius.", "");
    editor.has(r#"{ name = "a \"b\"", x = -5, y = 0, responses"#);
    editor.has("data = { par = 3 } }");
}

#[test]
fn the_landing_spot_follows_a_jump_pad_while_it_is_dragged() {
    let (_folder, mut editor) = open(
        "return { version = 1, fields = { { 'gravity', strength = 10 } }, bodies = { { vx = 4 } },
           pads = { { x = 3, script = { 'jump', speed = 5 } } } }",
    );
    editor.input(Input::Move(editor.pixel_of(DVec2::X * 3.0)));
    editor.input(Input::Press(Button::Left));
    for x in [4.0, 2.5] {
        editor.input(Input::Move(editor.pixel_of(DVec2::X * x)));
        editor.frames(1);
        editor.settle();
        let landings = &editor.desk.shop.forecast.preview().new[0].landings;
        // It takes off at the rim, and flies for 2 × 5 / 10 seconds.
        assert!(landings[0].distance(DVec2::X * (x - 1.0 + 4.0)) < 1e-6, "{landings:?}");
    }
    editor.tap(&["escape"]);
    editor.input(Input::Release(Button::Left));
    assert!(!editor.desk.shop.document().is_unsaved());
}

#[test]
fn one_key_plays_the_unsaved_level_and_comes_back_to_it_as_it_was() {
    let (_folder, mut editor) = open(SAMPLE);
    editor.pull((-15.0, -7.0), (-15.0, -3.0));
    let (before, view) = (editor.text(), editor.desk.hand().view);
    editor.tap(&["f7"]);
    editor.frames(60);
    let ball = editor.playing.as_ref().unwrap().live.game().view().world().bodies()[0].position;
    assert!((ball.x + 14.0).abs() < 0.05 && ball.y == -3.0, "{ball}");
    editor.tap(&["f7"]);
    assert_eq!((editor.text(), editor.desk.hand().view), (before, view));
    editor.tap(&["right"]);
    editor.has("x = -14.5, y = -3");
}

#[test]
fn a_level_that_names_golf_is_played_as_one_hole_of_it() {
    let (_folder, mut editor) = open("");
    choose(&mut editor, "level/scene.", "golf");
    assert!(editor.desk.shop.game().faults()[0].message.contains("needs a body called ball"));
    editor.tap(&["b"]);
    editor.click(0.0, 0.0);
    editor.tap(&["f7"]);
    editor.click_at(DVec2::new(700.0, 300.0));
    editor.frames(2);
    editor.paint();
    let game = editor.playing.as_ref().unwrap().live.game();
    assert_eq!((game.faults(), &game.data_json()["strokes"]), (vec![], &1.into()));
    assert!(game.view().world().bodies()[0].ground_friction > 0.0, "it would roll for ever");
}

#[test]
fn a_large_level_is_laid_out_again_only_when_the_drag_ends() {
    let bodies: String =
        (0..300).map(|at| format!("{{ x = {}, y = {} }},", at % 20 * 2, at / 20 * 2)).collect();
    let (_folder, mut editor) = open(&format!("return {{ version = 1, bodies = {{ {bodies} }} }}"));
    let x =
        |editor: &Editor<LevelTools>| editor.desk.shop.game().view().world().bodies()[0].position.x;
    editor.input(Input::Move(editor.pixel_of(DVec2::ZERO)));
    editor.input(Input::Press(Button::Left));
    editor.input(Input::Move(editor.pixel_of(DVec2::NEG_X)));
    editor.frames(1);
    assert_eq!(x(&editor), 0.0);
    // The second picture is painted over the one of the world that the first has kept.
    let first = editor.paint().pixels().to_vec();
    assert!(editor.paint().pixels() == first);
    editor.input(Input::Release(Button::Left));
    assert_eq!(x(&editor), -1.0);
}

/// A key, or a drag between two points given as shares of the window.
fn any_act() -> impl Strategy<Value = Result<&'static str, [DVec2; 2]>> {
    let keys = "v w b x n p a h l e r o s 7 - enter escape delete left g [ ctrl+a ctrl+d ctrl+z";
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
        let (_folder, mut editor) = open(SAMPLE);
        editor.resize(size.0, size.1, 0.25);
        let window = editor.desk.viewport.canvas.size();
        for act in &acts {
            match *act {
                Ok(key) => editor.tap(&[key]),
                Err([from, to]) => editor.drag(from * window, to * window),
            }
            editor.paint();
        }
        editor.tap(&["escape"]);
        editor.tap(&vec!["ctrl+z"; acts.len()]);
        prop_assert!(!editor.desk.shop.document().is_unsaved());
    }
}
