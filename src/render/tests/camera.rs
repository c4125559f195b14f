use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::super::camera::Camera;
use super::super::{Renderer, pixel};
use super::{difference, frame, game};
use crate::draw::CameraRequest;
use crate::geometry::Bounds;

const SIZE: DVec2 = DVec2::new(800.0, 400.0);

fn aimed(request: CameraRequest) -> Camera {
    let mut camera = Camera::default();
    camera.update(request, 0.0, SIZE, 0.0);
    camera
}

fn following(centre: DVec2, velocity: DVec2) -> CameraRequest {
    CameraRequest::Follow { centre, velocity, span: 100.0 }
}

#[test]
fn a_span_is_the_height_of_the_view_and_y_is_up() {
    let view =
        aimed(CameraRequest::At { centre: DVec2::new(3.0, 4.0), span: 20.0 }).projection(SIZE);
    assert_eq!(view.screen(DVec2::new(3.0, 14.0)), DVec2::new(400.0, 0.0));
    assert_eq!(view.world(SIZE), DVec2::new(23.0, -6.0));
}

#[test]
fn a_fit_shows_all_of_a_wide_or_a_tall_rectangle() {
    for (size, shown) in [((40.0, 2.0), (40.0, 20.0)), ((2.0, 40.0), (80.0, 40.0))] {
        let camera = aimed(CameraRequest::Fit(Bounds::centred(DVec2::ONE, size.into())));
        assert_eq!(camera.projection(SIZE).visible(), Bounds::centred(DVec2::ONE, shown.into()));
    }
}

#[test]
fn zooming_keeps_the_point_under_the_cursor_and_panning_carries_it() {
    let mut camera = aimed(CameraRequest::At { centre: DVec2::ZERO, span: 20.0 });
    let (home, cursor, drag) =
        (camera.projection(SIZE), DVec2::new(700.0, 50.0), DVec2::new(-30.0, 12.0));
    camera.zoom(4.0, cursor, SIZE);
    camera.pan(drag, SIZE);
    assert_eq!(camera.projection(SIZE).scale, 4.0 * home.scale);
    assert!(camera.projection(SIZE).world(cursor + drag).distance(home.world(cursor)) < 1e-12);
    camera.recentre();
    assert_eq!(camera.projection(SIZE), home);
}

#[test]
fn a_following_camera_eases_ahead_alike_at_any_frame_rate_and_comes_to_rest() {
    let moving = following(DVec2::ZERO, DVec2::new(20.0, 0.0));
    let after = |seconds: f64, frames: u32| {
        let mut camera = aimed(following(DVec2::ZERO, DVec2::ZERO));
        (0..frames).for_each(|_| camera.update(moving, 0.0, SIZE, seconds / f64::from(frames)));
        (camera.projection(SIZE).centre.x, camera.is_easing())
    };
    let ((slow, easing), (fast, _)) = (after(0.5, 15), after(0.5, 120));
    assert!(easing && 0.0 < slow && slow < 10.0 && (slow - fast).abs() < 1e-9);
    assert_eq!(after(5.0, 300), (10.0, false));
}

#[test]
fn a_turned_camera_fits_points_and_pans_along_the_screen() {
    let mut camera = Camera::default();
    let tall = Bounds::centred(DVec2::ZERO, DVec2::new(2.0, 80.0));
    camera.update(CameraRequest::Fit(tall), FRAC_PI_2, SIZE, 0.0);
    let (top, right_edge) = (DVec2::new(0.0, 40.0), DVec2::new(800.0, 200.0));
    assert!(camera.projection(SIZE).screen(top).distance(right_edge) < 1e-9);
    let drag = DVec2::new(-30.0, 12.0);
    camera.pan(drag, SIZE);
    assert!(camera.projection(SIZE).world(right_edge + drag).distance(top) < 1e-9);
}

#[test]
fn a_following_camera_turns_the_shorter_way() {
    let (mut camera, still) = (Camera::default(), following(DVec2::ZERO, DVec2::ZERO));
    camera.update(still, 3.0, SIZE, 0.0);
    camera.update(still, -3.0, SIZE, 0.3);
    assert!(camera.is_easing() && camera.projection(SIZE).right.x < 3.0_f64.cos());
}

#[test]
fn a_quarter_turn_of_the_camera_turns_the_whole_picture() {
    let picture = |angle: f64| {
        let setup = "world.spawn({ x = 4, length = 8, width = 1, color = '#ff0000' })";
        let draw = format!(
            "draw.rect(-9, 2, 8, 3, '#ff0000', 1.5) draw.camera({{ span = 20, angle = {angle} }})"
        );
        frame(&mut Renderer::smooth(), &mut game(setup, &draw, []))
    };
    let (plain, turned) = (picture(0.0), picture(FRAC_PI_2));
    let pairs = (0..200)
        .flat_map(|x| (0..200).map(move |y| (x, y)))
        .map(|(x, y)| (plain.pixels()[y * 300 + 50 + x], turned.pixels()[x * 300 + 249 - y]));
    // The light stays where it is on the screen, so the box's 800 pixels are shaded otherwise.
    let unlike: Vec<u8> = pairs.map(|(a, b)| difference(a, &pixel::channels(b))).collect();
    assert!(unlike.iter().filter(|&&by| by > 0).count() < 1600);
    assert!(unlike.iter().filter(|&&by| by > 150).count() < 20);
}

#[test]
fn a_script_can_hide_the_minimap() {
    let picture = |setup, draw| frame(&mut Renderer::default(), &mut game(setup, draw, []));
    let far_wall = "world.add_wall({ x1 = 100, y1 = 0, x2 = 200, y2 = 90 })";
    assert!(picture(far_wall, "draw.minimap(false)").pixels() == picture("", "").pixels());
    assert!(picture(far_wall, "draw.minimap(true)").pixels() != picture("", "").pixels());
}
