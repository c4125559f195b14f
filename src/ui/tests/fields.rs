//! The arrows over the floor, and the handles of points and vectors.

use super::*;
use crate::live::Pull;

const MOON: &str = r#"world.add_field({ "attractor", x = -6, y = 4, strength = 8, radius = 2 })"#;

fn drag(ui: &mut GameScreen, from: DVec2, to: DVec2) {
    ui.drag(from, to);
    ui.live.settle();
}

fn handle(ui: &mut GameScreen, is_point: bool) -> Bounds {
    ui.find(|action| matches!(action, Action::Pull(handle) if handle.is_point() == is_point))
}

#[test]
fn dragging_the_dial_tilts_the_table_and_every_arrow_shows_it() {
    let mut ui = bench();
    ui.tap(&["f2"]);
    let dial = handle(&mut ui, false);
    // Half way to the rim is a quarter of the range, and up the screen is +y.
    drag(&mut ui, dial.centre(), dial.centre() - DVec2::Y * dial.size().y / 4.0);
    let tilt = ["x", "y"].map(|axis| ui.value(&format!("fields/gravity.{axis}")));
    assert_eq!(tilt, [0.0, 12.5].map(Param::Number));
    let pulls = ui.live.field_map.pulls();
    assert!(pulls.len() > 50 && pulls.iter().all(|pull| pull.acceleration == DVec2::Y * 12.5));

    ui.click(&Action::ToggleFields);
    assert_eq!(ui.live.field_map.pulls(), []);
}

#[test]
fn an_attractor_is_dragged_by_its_centre_and_its_arrows_follow_the_inverse_square() {
    let mut ui = bench();
    ui.live.send(crate::message::Event::Console(MOON.into()));
    ui.tap(&["f2", "space"]);
    let (from, view) = (handle(&mut ui, true).centre(), ui.projection());
    assert!(view.world(from).distance(DVec2::new(-6.0, 4.0)) < 1e-9);
    let centre = DVec2::new(3.0, -5.0);
    drag(&mut ui, from, view.screen(centre));

    let hash = ui.live.game().hash();
    ui.live.field_map.outdate();
    ui.live.settle();
    assert_eq!(ui.live.game().hash(), hash);
    assert!(ui.live.field_map.pulls().len() > 50);
    for &Pull { at, acceleration } in ui.live.field_map.pulls() {
        let expected = (centre - at) * 8.0 * 4.0 / at.distance(centre).max(2.0).powi(3);
        assert!(acceleration.distance(expected) < 1e-9, "{acceleration} at {at}");
    }
}

#[test]
fn a_pair_that_is_not_two_numbers_is_a_fault() {
    for params in
        ["x = { default = 0, point = 'y' }", "x = { default = 0, vector = 'y' }, y = true"]
    {
        let mut ui = bench();
        ui.live.send(fixture::reload(
            "fields/gravity.lua",
            &format!("return {{ params = {{ {params} }} }}"),
        ));
        assert!(ui.live.game().faults()[0].message.contains("'x' is paired with 'y'"), "{params}");
    }
}
