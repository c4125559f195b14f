use glam::DVec2;

use super::super::camera::Camera;
use crate::draw::CameraRequest;
use crate::geometry::Bounds;

const SIZE: DVec2 = DVec2::new(800.0, 400.0);

fn aimed(request: CameraRequest) -> Camera {
    let mut camera = Camera::default();
    camera.update(request, SIZE, 0.0);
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
        (0..frames).for_each(|_| camera.update(moving, SIZE, seconds / f64::from(frames)));
        (camera.projection(SIZE).centre.x, camera.is_easing())
    };
    let ((slow, easing), (fast, _)) = (after(0.5, 15), after(0.5, 120));
    assert!(easing && 0.0 < slow && slow < 10.0 && (slow - fast).abs() < 1e-9);
    assert_eq!(after(5.0, 300), (10.0, false));
}
