//! Curves, wheels, gears, merged bodies and limits, built by mouse.

use super::level::open;
use super::*;
use crate::physics::Frame;
use std::f64::consts::TAU;

#[test]
fn a_curve_through_points_of_a_circle_keeps_to_the_circle() {
    let (_folder, mut screen) = open("");
    screen.tap(&["g", "c"]);
    for step in 0..=12 {
        let at = 8.0 * DVec2::from_angle(TAU * f64::from(step) / 12.0);
        screen.click(at.x, at.y);
    }
    screen.has("curved = true");
    let view = screen.edit_mode.editor.game().view();
    let segments = view.world().walls();
    assert!(segments.len() > 24);
    // Straight sides would cut in by 8 (1 - cos 15°), which is 0.27 m.
    assert!(segments.iter().all(|it| (it.a.midpoint(it.b).length() - 8.0).abs() < 0.05));
}

#[test]
fn wheels_and_gears_join_two_bodies_and_never_the_ground() {
    let (_folder, mut screen) = open("");
    screen.tap(&["x"]);
    screen.pull((-3.0, 1.0), (3.0, 2.0));
    screen.tap(&["b"]);
    [-2.0, 2.0].into_iter().for_each(|x| screen.click(x, 0.0));
    screen.tap(&["u"]);
    screen.pull((-2.0, 0.0), (-2.0, -5.0));
    assert!(!screen.text().contains("joints") && screen.take_news().len() == 1);
    screen.pull((-2.0, 0.0), (-2.0, 1.5));
    screen.tap(&["k"]);
    screen.pull((-2.0, 0.0), (2.0, 0.0));
    screen.has(r#"{ kind = "wheel", a = "ball", b = "block" }"#);
    screen.has(r#"{ kind = "gear", a = "ball", b = "ball 2" }"#);
    assert_eq!(screen.edit_mode.editor.game().faults(), []);
}

#[test]
fn merged_bodies_keep_their_places_and_their_mass_and_split_again() {
    let bodies = "{ x = 1, radius = 1, mass = 3 }, { x = 5, y = 2, length = 2, width = 1 }";
    let (_folder, mut screen) = open(&format!("return {{ version = 1, bodies = {{ {bodies} }} }}"));
    let masses = |screen: &EditorScreen<LevelTools>| -> Vec<f64> {
        screen.edit_mode.editor.game().view().world().bodies().iter().map(|it| it.mass).collect()
    };
    screen.tap(&["ctrl+a", "m"]);
    assert_eq!(masses(&screen), [4.0]);
    screen.tap(&["m"]);
    assert_eq!(masses(&screen), [2.0, 2.0]);
    screen.has("x = 1, y = 0, radius = 1");
    screen.has("x = 5, y = 2, length = 2, width = 1");
}

#[test]
fn a_sliders_limit_is_pulled_along_it_and_goes_when_it_is_put_on_the_pivot() {
    let (_folder, mut screen) = open(
        "return { version = 1, bodies = { { name = 'a' } }, walls = { { points = { -9, 9, 9, -9 } } },
           joints = { { kind = 'slider', a = 'a', x = 0, y = 0, min = -2, max = 2 } } }",
    );
    screen.press(Command::Select(crate::editor::level::List::Joints, 0));
    screen.pull((2.0, 0.0), (5.0, 1.0));
    screen.has("min = -2, max = 5 }");
    screen.pull((-2.0, 0.0), (0.0, 0.0));
    screen.has("y = 0, max = 5 }");
}

#[test]
fn merging_keeps_the_first_name_and_moves_no_joint_or_pad() {
    let (_folder, mut screen) = open(
        "return { version = 1, bodies = { { name = 'ball', x = 1 }, { name = 'ball', x = 7 }, { name = 'b', y = 4 } },
           joints = { { kind = 'hinge', a = 'b' }, { kind = 'rod', a = 'b', bx = 0, by = 9 } },
           pads = { { script = 'jump', follow = 'b' } } }",
    );
    screen.tap(&["ctrl+a", "m"]);
    screen.has(r#"name = "ball""#);
    let view = screen.edit_mode.editor.game().view();
    let (world, spot) = (view.world(), DVec2::new(0.0, 4.0));
    let body = &world.bodies()[0];
    assert_eq!((world.bodies().len(), world.joints().len()), (1, 2));
    let frames = [Frame::new(body.position.truncate(), body.angle), Frame::WORLD];
    assert!(world.joints().iter().all(|joint| joint.ends(frames)[0].distance(spot) < 1e-9));
    assert!(world.pads()[0].centre.distance(spot) < 1e-9);
}
