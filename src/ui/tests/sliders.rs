//! The numbers that sliders give, and how numbers are shown.

use super::super::form::brief;
use super::super::scale::Scale;
use crate::source::{Param, ParamSpec};

fn scale(usual: f64, min: Option<f64>, max: Option<f64>, step: Option<f64>) -> Scale {
    Scale::of(&ParamSpec { min, max, step, ..ParamSpec::plain(Param::Number(usual)) }, usual)
}

#[test]
fn a_slider_gives_round_numbers_on_its_steps() {
    assert_eq!(scale(0.5, Some(0.0), Some(1.0), Some(0.1)).value(0.31), 0.3);
    assert_eq!(scale(3.0, Some(1.0), Some(9.0), Some(2.0)).value(0.55), 5.0);
    assert_eq!(scale(9.81, Some(0.0), Some(50.0), None).value(1.0 / 3.0), 16.7);
}

#[test]
fn a_wide_range_is_spread_by_ratio() {
    let count = scale(1000.0, Some(1.0), Some(1e6), Some(1.0));
    assert_eq!([1.0 / 6.0, 0.5].map(|share| count.value(share)), [10.0, 1000.0]);
    assert!((count.share(1e4) - 4.0 / 6.0).abs() < 1e-12);
}

#[test]
fn any_declaration_gives_a_slider_that_rises_and_stays_in_its_range() {
    let ends = [
        None,
        Some(-1e308),
        Some(-5.0),
        Some(0.0),
        Some(1e-300),
        Some(2.0),
        Some(1e308),
        Some(f64::INFINITY),
    ];
    for (min, max) in ends.into_iter().flat_map(|min| ends.map(|max| (min, max))) {
        let (least, most) = (min.unwrap_or(f64::MIN), max.unwrap_or(f64::INFINITY));
        if least > most || least.is_infinite() {
            continue;
        }
        for usual in [-24.0, 0.0, 3.0, f64::INFINITY] {
            let scale = scale(f64::clamp(usual, least, most), min, max, None);
            let values = [0.0, 0.2, 0.5, 0.9, 1.0].map(|share| scale.value(share));
            let fit = |value: &f64| value.is_finite() && (least..=most).contains(value);
            assert!(values.is_sorted() && values.iter().all(fit), "{scale:?}: {values:?}");
            assert!(values.iter().all(|&value| (0.0..=1.0).contains(&scale.share(value))));
        }
    }
}

#[test]
fn numbers_are_shown_to_four_figures() {
    let numbers = [9.81, 1500.0, -0.123456, 99.996, -0.0, 2.5e-7, f64::INFINITY];
    assert_eq!(numbers.map(brief), ["9.81", "1500", "-0.1235", "100", "0", "2.50e-7", "inf"]);
}
