use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::f64::consts::TAU;

const WIDTH: f64 = 10.0;

/// A circuit with three lobes, after so many `laps`.
fn clover(laps: f64) -> DVec2 {
    DVec2::from_angle(TAU * laps) * (200.0 + 50.0 * (3.0 * TAU * laps).sin())
}

fn lap_of(shape: impl Fn(f64) -> DVec2, count: u32) -> Vec<DVec2> {
    (0..=count).map(|at| shape(f64::from(at) / f64::from(count))).collect()
}

fn log_of(points: &[DVec2]) -> String {
    let rows = points.iter().zip(0..).map(|(p, time)| format!("{time},{:.3},{:.3},4\n", p.x, p.y));
    format!("time,x,y,speed\n{}", rows.collect::<String>())
}

/// Repeatable errors that are near enough normal, with a deviation of 1.
fn errors() -> impl FnMut() -> DVec2 {
    let mut drawn = 0_u64;
    move || {
        let mut uniform = || {
            drawn += 1;
            xxhash_rust::xxh3::xxh3_64(&drawn.to_le_bytes()) as f64 / u64::MAX as f64 - 0.5
        };
        (0..12).map(|_| DVec2::new(uniform(), uniform())).sum()
    }
}

/// Checks that the circuit is `truth`, to `within` metres and 1% of its length.
#[track_caller]
fn assert_follows(imported: &Imported, truth: &[DVec2], within: f64) -> Track {
    let (track, want) = (Track::parse("", &imported.csv).unwrap(), line::length(truth));
    assert!((track.length() / want - 1.0).abs() < 0.01, "{} m, not {want}", track.length());
    let worst = truth.iter().map(|&p| track.locate(p, None).offset.abs()).fold(0.0, f64::max);
    assert!(worst < within, "it strays by {worst} m");
    track
}

/// Where `metres` east and north of 50° N on the date line is, by the lengths of a degree there.
fn degrees(metres: DVec2) -> Value {
    let longitude = 180.0 + metres.x / 71_696.0;
    json!([longitude - if longitude > 180.0 { 360.0 } else { 0.0 }, 50.0 + metres.y / 111_229.0, 7])
}

#[test]
fn every_form_of_geojson_gives_the_circuit_in_metres() {
    let truth = lap_of(|laps| clover(laps) - clover(0.0), 120);
    let all: Vec<Value> = truth.iter().copied().map(degrees).collect();
    let backward: Vec<&Value> = all[40..=80].iter().rev().collect();
    let line = |points: &[Value]| json!({ "type": "LineString", "coordinates": points });
    let feature = |geometry: Value| json!({ "type": "Feature", "geometry": geometry });
    let marker = json!({ "type": "Point", "coordinates": all[9] });
    let pits = line(&[degrees(DVec2::new(-200.0, 0.0)), degrees(DVec2::new(-200.0, 60.0))]);
    let features = [marker, line(&all), pits, Value::Null].map(feature);
    for (form, warnings) in [
        (line(&all), 0),
        (feature(line(&all[..120])), 0),
        (json!({ "type": "Polygon", "coordinates": [all] }), 0),
        (json!({ "type": "MultiLineString", "coordinates": [all[..=40], all[80..], backward] }), 0),
        (json!({ "type": "FeatureCollection", "features": features }), 1),
    ] {
        let imported = import(&form.to_string(), WIDTH).unwrap();
        let start = assert_follows(&imported, &truth, 0.7).sample(0.0);
        assert!(start.centre.length() < 1.0 && start.direction().y > 0.5, "{start:?}");
        assert!((start.left + start.right - WIDTH).abs() < 1e-9);
        assert_eq!(imported.warnings.len(), warnings);
    }
}

#[test]
fn a_noisy_log_of_several_laps_from_a_standing_start_gives_one_lap() {
    let mut error = errors();
    for (scale, noise, laps, rows_a_lap) in [
        (1.0, 0.0, 1.0, 150.0),
        (1.0, 0.3, 1.02, 3000.0),
        (1.0, 1.0, 3.4, 600.0),
        (1.0, 1.5, 2.2, 6000.0),
        (0.1, 0.5, 5.5, 900.0),
    ] {
        // It stands still, and then its speed swings between a half and one and a half.
        let progress = (-500..=(laps * rows_a_lap) as i32).map(|row| {
            let even = f64::from(row.max(0)) / rows_a_lap;
            even - (5.0 * TAU * even).sin() / (10.0 * TAU)
        });
        let mut log: Vec<DVec2> =
            progress.map(|at| (clover(at) + error() * noise) * scale).collect();
        log[600] += 300.0 * scale;
        let imported = import(&log_of(&log), WIDTH * scale).unwrap();
        let truth = lap_of(|laps| clover(laps) * scale, 2000);
        let track = assert_follows(&imported, &truth, (0.5 + 2.0 * noise) * scale);
        assert_eq!((imported.laps, imported.warnings.len()), (laps as usize, 0));
        assert!(track.sample(0.0).centre.distance(truth[0]) < WIDTH * scale / 2.0);
        // The true line has no bend of a radius under 75 m.
        let sharpest = track.stations().iter().map(|at| at.curvature.abs()).fold(0.0, f64::max);
        assert!(sharpest * scale < 1.0 / 25.0, "a bend of radius {} m", 1.0 / sharpest);
    }
}

#[test]
fn a_crossing_is_not_the_end_of_a_lap_and_the_pit_lane_is_left_out() {
    let eight = |laps: f64| DVec2::new(300.0 * (TAU * laps).sin(), 45.0 * (2.0 * TAU * laps).sin());
    let truth = lap_of(eight, 1000);
    assert_follows(&import(&log_of(&truth), WIDTH).unwrap(), &truth, 0.5);

    let pit_lane = (0..50).map(|metres| clover(0.0) + DVec2::X * f64::from(50 - metres));
    let log: Vec<DVec2> = pit_lane.chain(lap_of(|part| clover(1.3 * part), 900)).collect();
    assert_follows(&import(&log_of(&log), WIDTH).unwrap(), &lap_of(clover, 1000), 1.0);
}

#[test]
fn the_same_circuit_results_however_the_log_was_saved() {
    let clean = log_of(&lap_of(clover, 200));
    let rows = clean.split_once('\n').unwrap().1;
    let twice = rows.lines().map(|row| format!("{row},1\n0,5,5,4,2\n")).collect::<String>();
    let want = import(&clean, WIDTH).unwrap().csv;
    for text in [
        rows.to_owned(),
        format!("# {clean}").replace(',', " "),
        clean.replace(',', ";").replace('.', ",").to_uppercase(),
        format!("Run 3, 2024, 5\n\n{clean}\n201,NaN,,0\nEnd of log\n"),
        format!("t,Position X (m),pose.position.y,vx\n{rows}"),
        clean.replacen('\n', "\n(s),m,m,m/s\n", 1),
        format!("time,x,y,speed,entry\n{twice}"),
    ] {
        assert!(import(&text, WIDTH).unwrap().csv == want, "{}", &text[..80]);
    }
}

#[test]
fn a_log_in_degrees_is_mapped_to_metres() {
    let truth = lap_of(|laps| clover(laps) - clover(0.0), 200);
    let rows = truth.iter().map(|&p| degrees(p)).map(|at| format!("{},{}\n", at[1], at[0]));
    let text = format!("Latitude,Longitude\n0,0\n{}", rows.collect::<String>());
    assert_follows(&import(&text, WIDTH).unwrap(), &truth, 0.5);
}

#[test]
fn every_form_of_gpx_gives_the_circuit_in_metres() {
    let truth = lap_of(|laps| clover(laps) - clover(0.0), 200);
    let tags = |name: &str, points: &[DVec2]| -> String {
        let tag = |at: Value| {
            format!("<{name} lon='{}' lat=\" {}\"><ele>7</ele></{name}>\n", at[0], at[1])
        };
        points.iter().copied().map(degrees).map(tag).collect()
    };
    let segment = |points| format!("<trkseg>{}</trkseg>", tags("trkpt", points));
    let track = |points| format!("<trk><name>R&amp;D</name>{}</trk>", segment(points));
    let route = |points| format!("<rte>{}</rte>", tags("rtept", points));
    let markers = tags("wpt", &[DVec2::splat(900.0), DVec2::X * 900.0, DVec2::Y * 900.0]);
    for form in [
        format!("{markers}<!-- <trkpt lat='1' lon='1'/> -->{}", track(&truth)),
        format!("<trk>{}<trkseg/>{}</trk>", segment(&truth[..90]), segment(&truth[90..])),
        track(&truth[..90]) + &track(&truth[90..]),
        track(&truth).replace("<trk", "<g:trk").replace("</trk", "</g:trk"),
        track(&truth).replace("<trkseg>", "<trkseg><trkpt lat='0' lon='0'/>"),
        route(&truth),
        tags("wpt", &truth),
    ] {
        let text = format!("<?xml version='1.0'?>\n<gpx version='1.1'>{form}</gpx>");
        let imported = import(&text, WIDTH).unwrap();
        assert!(assert_follows(&imported, &truth, 0.5).sample(0.0).direction().y > 0.5);
        assert_eq!(imported.warnings, [""; 0]);
    }
}

#[test]
fn the_flattest_of_y_and_z_is_the_height() {
    let truth = lap_of(clover, 200);
    let want = import(&log_of(&truth), WIDTH).unwrap().csv;
    for (header, row, warns) in [
        ("", "X,0,Y", true),
        ("", "X,H,Y", true),
        ("", "X,Y,H", false),
        ("t,x,y,z", "1,X,H,Y", true),
        ("Position.Z,Position.Y,Position.X", "Y,H,X", true),
        ("x,y,z", "X,Y,H", false),
        ("x,z", "X,Y", false),
    ] {
        let rows = truth.iter().map(|p| {
            let [x, y, hill] = [p.x, p.y, 30.0 * (p.x / 90.0).sin()].map(|n| format!("{n:.3}"));
            row.replace('X', &x).replace('Y', &y).replace('H', &hill) + "\n"
        });
        let imported = import(&format!("{header}\n{}", rows.collect::<String>()), WIDTH).unwrap();
        assert!(imported.csv == want, "{header}: {row}");
        assert_eq!(imported.warnings.iter().any(|text| text.contains("height")), warns);
    }
}

#[test]
fn an_open_line_is_closed_with_a_warning_of_the_gap() {
    let arc = lap_of(|part| DVec2::from_angle(0.75 * TAU * part) * 100.0, 200);
    let imported = import(&log_of(&arc), WIDTH).unwrap();
    assert!(imported.warnings[0].contains("141.4 m"), "{:?}", imported.warnings);
    assert!((imported.length / (75.0 * TAU + 141.4) - 1.0).abs() < 0.01);
}

#[test]
fn what_is_no_circuit_is_refused_with_the_cause() {
    let log = log_of(&lap_of(clover, 50));
    for (text, line, cause) in [
        ("", Some(1), "no positions"),
        ("{\n\"type\": }", Some(2), "not JSON"),
        (r#"{ "type": "Point", "coordinates": [1, 2] }"#, None, "no line"),
        (r#"{ "type": "LineString", "coordinates": [[5e5, 4e6]] }"#, None, "WGS 84"),
        ("x,y\n0,0\n100,1\n200,0\n", None, "round nothing"),
        ("x,y\n0,0\n100,100\n200,200\n90,90\n0,0\n", None, "it is straight"),
        ("<kml></kml>", Some(1), "not GPX"),
        ("<gpx><trk></trk></gpx>", None, "no line"),
        ("<gpx>\n<trk></rte></gpx>", Some(2), "not XML"),
        ("<gpx>\n<wpt lat='1' lon='2'/>", Some(2), "cut short"),
        ("<gpx>\n\n<wpt lat='91' lon='2'/></gpx>", Some(3), "lat and lon"),
        ("7.42,43.73\n7.43,43.73\n7.42,43.74\n", None, "too short"),
        ("x,y\n0,0\n9e7,0\n0,9e7\n", None, "too long"),
        ("cone_type,x,y\nblue,0,0\n", Some(1), "cones"),
        (&log.replace("x,y", "x_ft,y_ft"), Some(1), "no heading is x"),
        (&log.replace("speed", "pos_x"), Some(1), "rename one"),
        (&log.replace("\n7,", "\n7,1.2."), Some(9), "not a number"),
    ] {
        let error = import(text, WIDTH).err().unwrap();
        assert!(error.line == line && error.message.contains(cause), "{text}: {error:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_scribble_gives_a_circuit_that_can_be_read_or_an_error(
        points in prop::collection::vec((0.0..90.0, 0.0..90.0), 0..45),
        width in 1.0..40.0,
    ) {
        let points: Vec<DVec2> = points.into_iter().map(DVec2::from).collect();
        if let Ok(imported) = import(&log_of(&points), width) {
            prop_assert!(Track::parse("", &imported.csv).unwrap().length().is_finite());
        }
    }
}
