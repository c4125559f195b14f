use super::*;
use crate::track::Track;
use std::f64::consts::{PI, TAU};
use std::fs;

const SIDE: i32 = 400;
const RESOLUTION: f64 = 0.05;
/// A ring of road round this point passes through the origin.
const CENTRE: DVec2 = DVec2::new(0.0, 7.0);
const DESCRIPTION: &str = "image: map.pgm\nresolution: 0.05\norigin: [-10, -3, 0]\nnegate: 0\n\
    occupied_thresh: 0.65\nfree_thresh: 0.25\n";

/// A road 2 m wide between thin walls, with `beyond` on the other side of those.
fn ring(at: DVec2, beyond: u8) -> u8 {
    match (at.distance(CENTRE) - 7.0).abs() {
        ..1.0 => 254,
        ..1.1 => 0,
        _ => beyond,
    }
}

fn pixels(grey: impl Fn(DVec2) -> u8) -> Vec<u8> {
    let cells = (0..SIDE).rev().flat_map(|y| (0..SIDE).map(move |x| glam::ivec2(x, y)));
    cells.map(|at| grey((at.as_dvec2() + 0.5) * RESOLUTION - DVec2::new(10.0, 3.0))).collect()
}

fn pgm(grey: impl Fn(DVec2) -> u8) -> Vec<u8> {
    [format!("P5\n# CREATOR: a test\n{SIDE} {SIDE}\n255\n").into_bytes(), pixels(grey)].concat()
}

fn track_of(description: &str, picture: &[u8], start: Start) -> Result<Track, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.yaml"), description).unwrap();
    fs::write(folder.path().join("map.pgm"), picture).unwrap();
    Ok(Track::parse("map", &read(&folder.path().join("map.yaml"), start)?).unwrap())
}

fn track(grey: impl Fn(DVec2) -> u8) -> Result<Track, String> {
    track_of(DESCRIPTION, &pgm(grey), Start::default())
}

#[track_caller]
fn assert_is_the_ring(track: &Track) {
    assert!((track.length() / (TAU * 7.0) - 1.0).abs() < 0.01, "{}", track.length());
    assert!((track.width() - 2.0).abs() < 0.06, "{}", track.width());
    for end in track.walls().iter().flatten() {
        assert!(((end.distance(CENTRE) - 7.0).abs() - 1.0).abs() < 3.5 * RESOLUTION, "{end}");
    }
}

#[test]
fn a_ring_has_its_length_and_starts_where_it_is_told() {
    for (at, angle) in [(DVec2::ZERO, 0.0), (DVec2::new(0.0, 0.4), PI), (DVec2::new(7.0, 7.0), 1.0)]
    {
        let track = track_of(DESCRIPTION, &pgm(|at| ring(at, 205)), Start { at, angle }).unwrap();
        assert_is_the_ring(&track);
        let first = track.sample(0.0);
        assert!(first.centre.distance(CENTRE + (at - CENTRE).normalize() * 7.0) < 0.1);
        assert!(first.direction().dot(heading(angle)) > 0.8);
        assert!(
            track
                .room(first.centre, first.direction(), 0.5)
                .iter()
                .all(|it| (it - 1.0).abs() < 0.15)
        );
    }
}

#[test]
fn specks_unseen_patches_and_small_gaps_make_no_difference() {
    let flawed = |at: DVec2| {
        let cell = (at / RESOLUTION).floor().as_ivec2();
        let on_the_road = (at.distance(CENTRE) - 7.0).abs() < 0.8;
        let in_a_gap = ((at - CENTRE).to_angle() * 7.0).rem_euclid(4.0) < 0.25;
        match () {
            _ if on_the_road && (cell.x * 31 + cell.y * 17) % 211 == 0 => 0,
            _ if at.distance(DVec2::new(0.0, 14.0)) < 0.3 => 205,
            _ if in_a_gap => 254,
            _ => ring(at, 254),
        }
    };
    assert_is_the_ring(&track(flawed).unwrap());
}

#[test]
fn an_obstacle_has_walls_and_the_line_goes_round_it() {
    let cone = DVec2::new(0.0, 14.1);
    let track = track(|at| if at.distance(cone) < 0.2 { 0 } else { ring(at, 205) }).unwrap();
    assert!(track.walls().iter().filter(|[a, _]| a.distance(cone) < 0.3).count() > 2);
    assert!(track.stations().iter().all(|station| station.centre.distance(cone) > 0.4));
}

#[test]
fn the_picture_may_be_negated_a_png_or_text() {
    let usual = track(|at| ring(at, 205)).unwrap();
    let greys = pixels(|at| ring(at, 205));
    let mut png = Vec::new();
    let encoder = png::Encoder::new(&mut png, SIDE as u32, SIDE as u32);
    encoder.write_header().unwrap().write_image_data(&greys).unwrap();
    let numbers: String = greys.iter().map(|grey| format!("{grey}\r\n")).collect();
    let saved_otherwise = format!("\u{feff}{}", DESCRIPTION.replace('\n', "\r\n"));
    for (description, picture) in [
        (DESCRIPTION.replace("negate: 0", "negate: true"), pgm(|at| 255 - ring(at, 205))),
        (DESCRIPTION.replace("map.pgm", "/home/robot/map.pgm"), png),
        (saved_otherwise, format!("P2 {SIDE} {SIDE} 255\r\n{numbers}").into()),
    ] {
        assert!(
            track_of(&description, &picture, Start::default()).unwrap() == usual,
            "{description}"
        );
    }
}

#[test]
fn a_map_that_cannot_be_raced_is_refused_with_the_cause() {
    let blocked = |at: DVec2| if at.x.abs() < 0.05 && at.y > 7.0 { 0 } else { ring(at, 205) };
    let whole = pgm(|at| ring(at, 205));
    let from = |x, y| Start { at: DVec2::new(x, y), angle: 0.0 };
    for (refusal, cause) in [
        (track(blocked), "no loop"),
        (track(|_| 254), "no loop"),
        (track_of(DESCRIPTION, &whole, from(0.0, 7.0)), "not on free space"),
        (track_of(DESCRIPTION, &whole, from(1e300, 0.0)), "off the map"),
        (track_of(DESCRIPTION, &whole[..9999], from(0.0, 0.0)), "cut short"),
        (track_of(DESCRIPTION, b"P5 99999 99999 255 ", from(0.0, 0.0)), "99999 by"),
        (track_of("image: map.pgm\nresolution: fine", &whole, from(0.0, 0.0)), "line 2"),
    ] {
        assert!(
            refusal.as_ref().is_err_and(|why| why.contains(cause)),
            "{cause}: {:?}",
            refusal.err()
        );
    }
}
