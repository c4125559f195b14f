//! The canvas, against geometry and against another rasteriser.

use std::f64::consts::PI;

use glam::DVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::ball::{Orb, Stamps};
use super::super::palette::{BLACK, WHITE};
use super::super::{Canvas, pixel};
use crate::draw::Color;
use crate::draw::{Align, TextStyle};
use crate::geometry::Bounds;

const SIDE: u32 = 96;

fn at(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

fn drawn(draw: impl FnOnce(&mut Canvas)) -> Canvas {
    let mut canvas = Canvas::new(SIDE, SIDE);
    draw(&mut canvas);
    canvas
}

/// The middle of each pixel, and how white it is from 0 to 1.
fn ink(canvas: &Canvas) -> impl Iterator<Item = (DVec2, f64)> {
    let width = canvas.width() as usize;
    canvas.pixels().iter().enumerate().map(move |(index, &pixel)| {
        let middle = at((index % width) as f64, (index / width) as f64) + 0.5;
        (middle, f64::from(pixel::channels(pixel)[1]) / 255.0)
    })
}

fn area(canvas: &Canvas) -> f64 {
    ink(canvas).map(|(_, white)| white).sum()
}

fn inked_part(canvas: &Canvas) -> Bounds {
    Bounds::around(ink(canvas).filter(|&(_, white)| white > 0.0).map(|(middle, _)| middle)).unwrap()
}

#[track_caller]
fn assert_near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "got {got}, want {want}");
}

#[test]
fn shapes_cover_the_area_that_geometry_gives() {
    let centre = at(47.3, 48.6);
    for size in [1.5, 4.0, 11.7, 30.0] {
        let tolerance = 0.05 * size + 0.05;
        let covers = |want: f64, draw: &dyn Fn(&mut Canvas)| {
            assert_near(area(&drawn(draw)), want, tolerance)
        };
        covers(PI * size * size, &|canvas| canvas.circle(centre, size, WHITE));
        covers(2.0 * PI * size * 2.0, &|canvas| canvas.ring(centre, size, 2.0, WHITE));
        covers(size * 3.0, &|canvas| canvas.line(centre, centre + at(0.6, 0.8) * size, 3.0, WHITE));
        covers(2.0 * size * size, &|canvas| {
            canvas.rect(Bounds::centred(centre, at(2.0, 1.0) * size), 0.0, WHITE)
        });
    }
    let rounded = drawn(|canvas| canvas.rect(Bounds::centred(centre, at(60.0, 40.0)), 10.0, WHITE));
    assert_near(area(&rounded), 2400.0 - (4.0 - PI) * 100.0, 6.0);
}

#[test]
fn a_denser_canvas_draws_the_same_shape_with_more_pixels() {
    let mut canvas = Canvas::new(1, 1);
    canvas.resize(2 * SIDE, 2 * SIDE, 2.0);
    canvas.circle(at(48.0, 48.0), 20.0, WHITE);
    assert_near(area(&canvas), 4.0 * PI * 400.0, 3.0);
    assert_eq!(inked_part(&canvas).centre(), at(96.0, 96.0));
}

#[test]
fn a_translucent_path_is_even_through_its_joints() {
    let zigzag = [at(8.0, 20.0), at(30.0, 22.0), at(60.0, 30.0), at(20.0, 60.0), at(80.0, 80.0)];
    let canvas = drawn(|canvas| canvas.path(zigzag, 9.0, WHITE.with_alpha(0.5)));
    for (middle, white) in ink(&canvas) {
        let on_a_joint = zigzag[1..4].iter().any(|joint| joint.distance(middle) < 3.5);
        assert!(white < 0.51 && (white > 0.49 || !on_a_joint), "{white} at {middle}");
    }
}

#[test]
fn an_edge_from_far_away_still_falls_on_its_pixel() {
    let canvas =
        drawn(|canvas| canvas.polygon([at(-1e12, -1e12), at(1e12, 1e12), at(-1e12, 1e12)], WHITE));
    assert_near(area(&canvas), f64::from(SIDE * SIDE) / 2.0, 1.0);
}

#[test]
fn an_allowance_stops_a_flood_of_shapes_and_then_ends() {
    let all = Bounds::new(DVec2::ZERO, DVec2::splat(SIDE.into()));
    let mut canvas = drawn(|canvas| {
        canvas.with_overdraw_limit(2, |canvas| {
            // A small canvas is allowed as much as a window of 1280 by 720.
            (0..=2 * 1280 * 720 / (SIDE * SIDE)).for_each(|_| canvas.rect(all, 0.0, BLACK));
            canvas.rect(all, 0.0, WHITE);
        });
    });
    assert_eq!(area(&canvas), 0.0);
    canvas.rect(all, 0.0, WHITE);
    assert_eq!(area(&canvas), f64::from(SIDE * SIDE));
}

#[test]
fn text_lies_where_its_alignment_and_width_say() {
    for style in [TextStyle::new(14.0), TextStyle::new(16.0).bold(), TextStyle::new(12.0).mono()] {
        for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
            let canvas =
                drawn(|canvas| canvas.text(at(48.0, 40.0), "HΞИ", style.align(align), WHITE));
            let (inked, width) = (inked_part(&canvas), canvas.text_width("HΞИ", style));
            assert_near(inked.centre().x, 48.0 + (0.5 - share) * width, 1.5);
            assert_near(inked.size().x, width, 4.0);
            assert_near(inked.centre().y, 40.0, 1.0);
        }
    }
}

#[test]
fn every_digit_is_as_wide_as_the_others() {
    let (canvas, style) = (Canvas::new(1, 1), TextStyle::new(20.0).bold());
    assert_near(canvas.text_width("1111", style), canvas.text_width("4080", style), 0.1);
}

#[test]
fn a_ball_hides_a_disc_of_its_radius_whether_stamped_or_not() {
    let mut stamps = Stamps::default();
    for (radius, centre) in [
        (1.8, at(40.3, 41.9)),
        (7.4, at(50.6, 30.1)),
        (19.9, at(47.0, 47.5)),
        (31.0, at(48.2, 47.7)),
    ] {
        let [on_black, on_white] = [BLACK, WHITE].map(|ground| {
            drawn(|canvas| {
                canvas.clear(ground);
                stamps.paint(canvas, Orb::Ball, centre, radius, Color::rgb(0x3080c0));
            })
        });
        let hidden = || {
            ink(&on_black)
                .zip(ink(&on_white))
                .map(|((middle, dark), (_, light))| (middle, 1.0 - light + dark))
        };
        let area: f64 = hidden().map(|(_, share)| share).sum();
        assert_near((area / PI).sqrt(), radius, 0.1);
        let middle = hidden().map(|(middle, share)| middle * share).sum::<DVec2>() / area;
        assert_near(middle.distance(centre), 0.0, 0.2);
    }
}

/// tiny-skia samples four by four in each pixel, so it is given a canvas this many times finer.
const FINER: u32 = 4;

fn coverage_by_tiny_skia(corners: &[DVec2]) -> Vec<f64> {
    let mut path = tiny_skia::PathBuilder::new();
    path.move_to(corners[0].x as f32, corners[0].y as f32);
    corners[1..].iter().for_each(|corner| path.line_to(corner.x as f32, corner.y as f32));
    let mut mask = tiny_skia::Mask::new(SIDE * FINER, SIDE * FINER).unwrap();
    let finer = tiny_skia::Transform::from_scale(FINER as f32, FINER as f32);
    mask.fill_path(&path.finish().unwrap(), tiny_skia::FillRule::Winding, true, finer);
    let mut coverage = vec![0.0; (SIDE * SIDE) as usize];
    for (index, &sample) in (0..).zip(mask.data()) {
        let (x, y) = (index % (SIDE * FINER) / FINER, index / (SIDE * FINER) / FINER);
        coverage[(y * SIDE + x) as usize] += f64::from(sample) / 255.0 / f64::from(FINER * FINER);
    }
    coverage
}

fn any_number() -> impl Strategy<Value = f64> {
    let odd = [0.0, 96.0, 20.0, 70.0, 1e-300, -1e9, 1e9, 3e18, f64::MAX, f64::MIN];
    prop_oneof![4 => -50.0..150.0, 1 => prop::sample::select(odd.to_vec())]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn polygons_match_another_rasteriser(
        spokes in prop::collection::vec(2.0..90.0, 3..24),
        (x, y, turn) in (-20.0..116.0, -20.0..116.0, 0.0..PI),
    ) {
        let step = 2.0 * PI / spokes.len() as f64;
        let corners: Vec<DVec2> = (0..).zip(&spokes)
            .map(|(spoke, length): (u32, &f64)| at(x, y) + DVec2::from_angle(turn + step * f64::from(spoke)) * *length)
            .collect();
        let canvas = drawn(|canvas| canvas.polygon(corners.iter().copied(), WHITE));
        for ((middle, ours), theirs) in ink(&canvas).zip(coverage_by_tiny_skia(&corners)) {
            prop_assert!((ours - theirs).abs() < 0.2, "{ours} against {theirs} at {middle}");
        }
    }

    #[test]
    fn nothing_at_any_place_or_size_gets_past_the_clip(numbers in prop::array::uniform7(any_number())) {
        let [a, b, c] = [0, 2, 4].map(|first| at(numbers[first], numbers[first + 1]));
        let (size, open) = (numbers[6], Bounds::between(at(20.0, 20.0), at(70.0, 70.0)));
        let canvas = drawn(|canvas| canvas.clipped(open, |canvas| {
            canvas.polygon([a, b, c], WHITE);
            canvas.path([a, b, c, a], size, WHITE);
            canvas.arrow(a, c, size, WHITE);
            canvas.ring(b, size, c.x, WHITE);
            canvas.rect(Bounds::between(a, b), size, WHITE);
            canvas.text(c, "two\nlines", TextStyle::new(size as f32), WHITE);
            Stamps::default().paint(canvas, Orb::Ball, a, size, WHITE);
        }));
        prop_assert!(ink(&canvas).all(|(middle, white)| white == 0.0 || open.contains(middle)));
    }
}

#[test]
fn a_block_covers_just_its_pixels_however_narrow() {
    let mut canvas = Canvas::new(4, 2);
    canvas.block(Bounds::new(DVec2::X, DVec2::new(1.0, 5.0)), Color::rgb(0xffffff));
    assert_eq!(canvas.pixels(), [0, 0xffffff, 0, 0].repeat(2));
}
