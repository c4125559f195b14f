//! A circuit's curve, its file and its lap.

use super::*;
use crate::editor::circuit::Circuit;
use crate::track::{Point, Track, read_points};
use std::f64::consts::TAU;

const HARBOUR: &str = include_str!("../../../assets/tracks/harbour.csv");
const SQUARE: &str = include_str!("../../../tests/samples/circuit-v1.csv");

fn ring(radius: f64) -> Vec<DVec2> {
    (0..12).map(|step| DVec2::from_angle(TAU * f64::from(step) / 12.0) * radius).collect()
}

#[test]
fn a_file_of_version_1_has_the_handles_that_it_lists() {
    let Reading { model, left_out } = read::<Circuit>(SQUARE);
    assert_eq!(model.handles()[1], Point { centre: DVec2::Y * 60.0, left: 5.0, right: 6.0 });
    assert_eq!((model.handles().len(), left_out, model.write().as_str()), (4, None, SQUARE));
}

#[test]
fn the_curve_through_points_on_a_circle_is_that_circle() {
    let mut circuit = Circuit::blank();
    circuit.redraw(&ring(80.0));
    assert!(circuit.rows().all(|row| (row.centre.length() - 80.0).abs() < 0.2 && row.left == 7.0));
    let length = Track::parse("", &circuit.write()).unwrap().length();
    assert!((length / (TAU * 80.0) - 1.0).abs() < 2e-3, "{length}");
    assert_eq!(read::<Circuit>(&circuit.write()).model, circuit);
}

#[test]
fn moving_a_point_of_anothers_circuit_leaves_the_rest_of_its_rows_as_they_were() {
    let (rows, Reading { mut model, left_out }) =
        (read_points(HARBOUR).unwrap(), read::<Circuit>(HARBOUR));
    assert_eq!((read_points(&model.write()).unwrap(), left_out), (rows.clone(), None));
    assert!(model.write().starts_with("# Harbour:") && model.handles().len() < rows.len() / 8);

    let near =
        [8, 12].map(|handle| rows.iter().position(|row| *row == model.handles()[handle]).unwrap());
    model.change(10, |point| point.centre.y += 5.0);
    let moved = read_points(&model.write()).unwrap();
    assert!(
        moved != rows && moved.starts_with(&rows[..near[0]]) && moved.ends_with(&rows[near[1]..])
    );
}

#[test]
fn reversing_swaps_the_sides_and_keeps_the_start() {
    let mut circuit = read::<Circuit>(SQUARE).model;
    let mut expected: Vec<_> =
        circuit.rows().map(|row| (row.centre, row.right, row.left)).collect();
    expected[1..].reverse();
    circuit.reverse();
    assert_eq!(
        Vec::from_iter(circuit.rows().map(|row| (row.centre, row.left, row.right))),
        expected
    );
}

#[test]
fn only_a_file_with_more_than_the_four_columns_must_be_copied() {
    let semicolons = SQUARE.replace("# x_m", "X").replace(',', ";").replace(";6;", ";6,0;");
    assert_eq!(read::<Circuit>(&semicolons).left_out, None);
    let more = SQUARE.replace("left_m", "left_m,bank").replace(",5\n", ",5,0\n");
    for text in [
        more,
        SQUARE.replace("-60,0,", "# the hairpin\n-60,0,"),
        SQUARE.replace(",5\n0,60", ",5 # fast\n0,60"),
    ] {
        assert!(read::<Circuit>(&text).left_out.is_some(), "{text}");
    }
}

#[test]
fn the_lap_follows_the_circuit_and_takes_about_as_long_as_grip_allows() {
    let mut editor = Folder::new("yard.csv", "").open::<Circuit>();
    for radius in [30.0, 60.0] {
        editor.change(|circuit| circuit.redraw(&ring(radius)));
        editor.settle();
        let lap = editor.dry_run.lap.clone().unwrap();
        assert!(lap.line.iter().all(|(at, _)| (at.length() - radius).abs() < 7.0));
        // A flying lap of the inner kerb at 12 m/s²; a standing start adds a second or two.
        let least = TAU * ((radius - 7.0) / 12.0).sqrt();
        assert!((least..least + 3.0).contains(&lap.time.clone().unwrap()), "{:?}", lap.time);
    }
}
