use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n\
    0,0,4.5,5\n1200.5,0,4,5.25\n1200.5,80,4,5\n-10.25,80,3,6\n";

fn track_of(points: impl IntoIterator<Item = DVec2>, half_width: f64) -> Track {
    Track::parse("test", &text_of(points, half_width)).unwrap()
}

fn text_of(points: impl IntoIterator<Item = DVec2>, half_width: f64) -> String {
    points.into_iter().fold(String::new(), |mut text, DVec2 { x, y }| {
        writeln!(text, "{x},{y},{half_width},{half_width}").unwrap();
        text
    })
}

fn curve(count: usize, point: impl Fn(f64) -> DVec2) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |i| point(TAU * i as f64 / count as f64))
}

fn circle(radius: f64, count: usize) -> impl Iterator<Item = DVec2> {
    curve(count, move |angle| DVec2::from_angle(angle) * radius)
}

fn figure_of_eight() -> Track {
    track_of(curve(300, |t| DVec2::new(200.0 * t.cos(), 80.0 * (2.0 * t).sin())), 6.0)
}

/// Two straights 100 m long and `apart` m apart, joined by half circles.
fn paperclip(apart: f64, half_width: f64) -> Track {
    let end = |centre: f64, start: f64| {
        (0..=12).map(move |i| {
            DVec2::X * centre + DVec2::from_angle(start + PI * f64::from(i) / 12.0) * apart / 2.0
        })
    };
    track_of(end(100.0, -PI / 2.0).chain(end(0.0, PI / 2.0)), half_width)
}

fn clearance(track: &Track, point: DVec2) -> f64 {
    let to_wall = |&[a, b]: &[DVec2; 2]| point.distance(a.lerp(b, foot(a, b, point)));
    track.walls().iter().map(to_wall).fold(f64::INFINITY, f64::min)
}

fn narrowest(track: &Track) -> f64 {
    track.stations().iter().map(|s| clearance(track, s.centre)).fold(f64::INFINITY, f64::min)
}

/// Every wall ends where another begins, so nothing can leave the road.
fn is_watertight(track: &Track) -> bool {
    let joined = |end: DVec2| track.walls().iter().any(|[a, _]| a.distance(end) < 0.01);
    track.walls().iter().all(|&[_, end]| joined(end))
}

/// Drives a lap at an offset, and returns the largest error in the distance found.
fn worst_jump(track: &Track, offset: f64) -> f64 {
    let mut near = 0.0;
    let errors = (0..2000).map(|step| {
        let distance = track.length() * f64::from(step) / 2000.0;
        near = track.locate(track.sample(distance).point(offset), Some(near)).distance;
        track.gap(distance, near).abs()
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn the_same_track_results_however_the_file_was_saved() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let semicolons = CLEAN.replace(',', ";");
    let variants = [
        rows.to_owned(),
        CLEAN.replace("# ", ""),
        CLEAN.to_uppercase(),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', "\t"),
        rows.replace(',', "   "),
        CLEAN.replace(',', " "),
        "# y_m, x_m, left, right\n0 0 5 4.5\n0 1200.5 5.25 4\n80 1200.5 5 4\n80 -10.25 6 3".into(),
        CLEAN.replacen('\n', "\n(m),(m),-,-\n", 1),
        format!("sep=;\n{semicolons}"),
        format!("Monza\n{}", rows.replace(',', " ").replace('.', ",")),
        format!("\"Club circuit\n{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace('-', "\u{2212}"),
        semicolons.replace('.', ","),
        semicolons.replace('.', ",").replace("1200", "1.200"),
        CLEAN.replace("1200.5", "\"1,200.5\""),
        semicolons,
        format!("Club circuit, 2024, 3\n\n{CLEAN}# the end\nSurveyed in May\n"),
        format!("Club circuit\n{rows}"),
        format!("X (m),Y (m),Width right,Width left\n{rows}"),
        format!("{CLEAN}0,0,4.5,5\n"),
        CLEAN.replace("1200.5,80,4,5\n", "1200.5,80,4,5\n1200.5,80,4,5 # again\n"),
        "w_tr_left_m,note,y_m,x_m,w_tr_right_m\n5,\"start; pits\",0,0,4.5\n5.25,,0,1200.5,4\n\
         5,,80,1200.5,4\n6,,80,-10.25,3"
            .to_owned(),
    ];
    let clean = Track::parse("club", CLEAN).unwrap();
    let first = clean.stations()[0];
    assert_eq!((first.centre, first.right, first.left), (DVec2::ZERO, 4.5, 5.0));
    for text in variants {
        assert!(Track::parse("club", &text).as_ref() == Ok(&clean), "{text}");
    }
}

#[test]
fn whole_thousands_are_told_from_fractions_by_the_other_rows() {
    for text in ["0;0;4,5;5\n1.200;0;4;5\n1.200;80;4;5", "0,0,4.5,5\n\"1,200\",0,4,5\n1200,80,4,5"]
    {
        assert_eq!(read_points(text).unwrap()[1].centre.x, 1200.0);
    }
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    let cases = [
        ("# x_m,y_m\n0,0\n9,0\n9,9\n".to_owned(), 1, "racing line"),
        ("# s_m; x_m; y_m; psi_rad; vx_mps\n0;0;0;1;8\n".to_owned(), 1, "racing line"),
        ("\n0,0\n9,0\n9,9\n".to_owned(), 2, "racing line"),
        ("0,0,4\n9,0,4\n9,9,4\n".to_owned(), 1, "--width"),
        ("kind,x,y,right,left\nbig,0,0,0,0\nblue,9,0,0,1\nyellow,9,9,1,0".to_owned(), 1, "cones"),
        (r#"{ "type": "LineString", "coordinates": [] }"#.to_owned(), 1, "GeoJSON"),
        ("0,0,1,1\n9,0,1,1\n0,0,1,1\n".to_owned(), 3, "at least 3"),
        ("<?xml version='1.0'?><gpx/>".to_owned(), 1, "GPX"),
        (CLEAN.replace("1200.5,80,4,5", "1200,5\t80\t4\t5"), 4, "another separator"),
        (CLEAN.replacen('\n', "\nft,ft,ft,ft\n", 1), 2, "convert 'ft'"),
        (String::new(), 1, "no points"),
        ("0,zero,1,1\n9,0,1,1\n9,9,1,1\n0,9,1,1\n".to_owned(), 1, "y_m is 'zero'"),
        (CLEAN.replace("5.25", "NaN"), 3, "not a number"),
        (CLEAN.replace("5.25", "5.2.5"), 3, "not a number"),
        (CLEAN.replace("5.25", "\u{1b}[2J"), 3, "'\\u{1b}[2J'"),
        (CLEAN.replace(",5.25", ""), 3, "w_tr_left_m is missing"),
        (CLEAN.replace("-10.25", "#REF!"), 5, "not a number"),
        (CLEAN.replace("3,6", "-3,6"), 5, "cannot be negative"),
        (CLEAN.replace("3,6", "0,0"), 5, "no width"),
        (CLEAN.replace("-10.25", "1e300"), 5, "limit"),
        (CLEAN.replace('.', ","), 2, "found 5"),
        (CLEAN.replace("5.25\n", "5.25\noops\n"), 4, "'oops'"),
        (CLEAN.replace("w_tr_left_m", "height"), 1, "no column w_tr_left_m"),
    ];
    for (text, line, cause) in cases {
        let error = Track::parse("bad", &text).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(cause), "{text}: {error:?}");
    }
}

#[test]
fn only_a_line_that_is_not_meant_to_close_gets_a_warning() {
    let gap = |track: Track| track.open_by.map(f64::round);
    assert_eq!(gap(track_of(circle(100.0, 100).take(51), 5.0)), Some(200.0));
    assert_eq!(gap(track_of([0.0, 50.0, 100.0].map(|y| DVec2::Y * y), 5.0)), Some(100.0));
    assert_eq!(gap(track_of(circle(100.0, 3), 5.0)), None);
    assert_eq!(gap(paperclip(30.0, 5.0)), None);
}

#[test]
fn the_limit_on_points_is_exact() {
    let mut text = text_of(circle(1000.0, MAX_POINTS).map(|p| (p * 1e3).round() / 1e3), 5.0);
    assert!((Track::parse("dense", &text).unwrap().length() - TAU * 1000.0).abs() < 0.01);
    text.push_str("1001,0,5,5\n");
    assert!(Track::parse("dense", &text).unwrap_err().message.contains("500,000"));
}

#[test]
fn a_scribble_is_refused_before_the_work_grows_quadratic() {
    let scribble = (0..20_000).map(|i| DVec2::from_angle(f64::from(i) * 2.4) * 4.0);
    let error = Track::parse("scribble", &text_of(scribble, 5.0)).unwrap_err();
    assert!(error.message.contains("on top of itself"));
}

#[test]
fn a_circle_measures_as_a_circle() {
    let track = track_of(circle(100.0, 360), 5.0);
    assert!((track.length() - 720.0 * 100.0 * (PI / 360.0).sin()).abs() < 1e-9);
    assert_eq!(track.walls().len(), 720);
    let road = track.sample(track.length() * -0.875);
    assert!(road.centre.distance(DVec2::from_angle(PI / 4.0) * 100.0) < 1e-9);
    assert!((road.heading() - 0.75 * PI).abs() < 1e-9);
    assert!((road.curvature - 0.01).abs() < 1e-6);
    let inside = track.locate(DVec2::new(0.0, 97.0), None);
    assert!((inside.distance - track.length() / 4.0).abs() < 1e-9);
    assert!((inside.offset - 3.0).abs() < 1e-9);
}

#[test]
fn a_crossing_is_open_and_progress_goes_straight_over_it() {
    let track = figure_of_eight();
    assert!(narrowest(&track) > 5.9 && is_watertight(&track));
    for offset in [-5.0, 0.0, 5.0] {
        assert!(worst_jump(&track, offset) < 1e-6);
    }
}

#[test]
fn overlapping_sides_of_a_hairpin_get_a_wall_between_them() {
    let track = paperclip(8.0, 5.0);
    assert!(narrowest(&track) > 3.7 && is_watertight(&track));
    assert!(clearance(&track, DVec2::new(50.0, 0.0)) < 0.2);
    assert!(worst_jump(&track, 3.0) < track.width());
}

#[test]
fn a_corner_tighter_than_the_road_is_wide_has_no_loop_of_wall() {
    let corners = [(0.0, 0.0), (100.0, 0.0), (100.0, 100.0), (0.0, 100.0)].map(DVec2::from);
    let sides = (0..400)
        .map(|i| corners[i / 100].lerp(corners[(i / 100 + 1) % 4], (i % 100) as f64 / 100.0));
    let track = track_of(sides, 5.0);
    assert!(narrowest(&track) > 4.4 && is_watertight(&track));
    assert!((clearance(&track, DVec2::new(2.0, 2.0)) - 18.0_f64.sqrt()).abs() < 1e-3);
}

#[test]
fn the_shipped_circuits_are_closed_and_roomy() {
    for text in [
        include_str!("../../assets/tracks/harbour.csv"),
        include_str!("../../assets/tracks/knot.csv"),
        include_str!("../../assets/tracks/summit.csv"),
    ] {
        let track = Track::parse("shipped", text).unwrap();
        assert!(narrowest(&track) > 5.5 && is_watertight(&track));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_polygon_is_walled_in_and_searched_correctly(
        corners in prop::collection::vec((0.0..200.0, 0.0..200.0), 3..9),
        half_width in 2.0..9.0,
        probe in (-50.0..250.0, -50.0..250.0),
    ) {
        let track = track_of(corners.into_iter().map(DVec2::from), half_width);
        prop_assert!(is_watertight(&track));
        let probe = DVec2::from(probe);
        let to_segment = |i| {
            let [a, b] = ends(track.stations(), i).map(|end| end.centre);
            probe.distance(a.lerp(b, foot(a, b, probe)))
        };
        let nearest = (0..track.stations().len()).map(to_segment).fold(f64::INFINITY, f64::min);
        prop_assert_eq!(to_segment(track.tree.nearest(probe, |i| to_segment(i).powi(2))), nearest);
        prop_assert!(track.locate(probe, None).offset.abs() >= nearest - 1e-9);
    }

    #[test]
    fn no_text_causes_a_panic(text in "([-0-9xy#\"é.]{0,4}[,;\t ]){0,5}(\n([-0-9.]{1,3},){3,4}){0,6}") {
        if let Ok(track) = Track::parse("noise", &text) {
            prop_assert!(track.locate(DVec2::ONE, Some(1.0)).offset.is_finite());
        }
    }
}
