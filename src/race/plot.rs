//! `--plot`: each car's best lap on a map, coloured by speed, above its speed against distance.

use super::report;
use super::results::{Placing, Race};
use super::telemetry::{DrivenLine, Sample};
use crate::draw::Color;
use crate::draw::{Align, TextStyle};
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::render::palette::{self, ASPHALT, INK, MUTED, PANEL};
use crate::text::shorten;
use crate::track::Track;
use glam::{DVec2, dvec2};

const WIDTH: u32 = 1600;
const MAP: Bounds = Bounds { min: dvec2(60.0, 110.0), max: dvec2(1540.0, 940.0) };
const CHART: Bounds = Bounds { min: dvec2(80.0, 1010.0), max: dvec2(1550.0, 1290.0) };
const SCALE: Bounds = Bounds { min: dvec2(1250.0, 40.0), max: dvec2(1550.0, 52.0) };
const LEGEND_TOP: f64 = 1360.0;
const LEGEND_CELL: DVec2 = dvec2(370.0, 26.0);
const LEGEND_COLUMNS: usize = 4;
const LONGEST_NAME: usize = 30;
const LABEL: TextStyle = TextStyle::new(14.0);
/// From slow to fast, growing lighter, so that it reads without colour too.
const RAMP: [Color; 5] = [
    Color::rgb(0x6a5cff),
    Color::rgb(0xd050d0),
    Color::rgb(0xff6b6b),
    Color::rgb(0xffb347),
    Color::rgb(0xfdf88c),
];

/// What is drawn of one car.
struct Lap<'a> {
    placing: &'a Placing,
    points: &'a [Sample],
    color: Color,
}

pub fn draw(race: &Race, track: &Track, lines: &[DrivenLine]) -> Canvas {
    let laps: Vec<Lap> = race.results.iter().filter_map(|p| best_lap(p, lines)).collect();
    let fastest = laps.iter().flat_map(|lap| lap.points).map(|p| p.speed).fold(1.0, f64::max);
    let top = (fastest / round_step(fastest, 6.0) - 1e-6).ceil() * round_step(fastest, 6.0);
    let legend = LEGEND_CELL.y * laps.len().div_ceil(LEGEND_COLUMNS) as f64;
    let mut canvas = Canvas::new(WIDTH, (LEGEND_TOP + legend + 10.0) as u32);
    canvas.clear(PANEL);
    canvas.text(dvec2(50.0, 46.0), &report::title(race), TextStyle::new(26.0).bold(), INK);
    canvas.text(dvec2(50.0, 76.0), "The best lap of each car", LABEL, MUTED);
    draw_scale(&mut canvas, top);
    draw_map(&mut canvas, track, &laps, top);
    draw_chart(&mut canvas, track, &laps, top);
    draw_legend(&mut canvas, &laps);
    canvas
}

/// The car's quickest lap, or all that it drove if that was less than a lap.
fn best_lap<'a>(placing: &'a Placing, lines: &'a [DrivenLine]) -> Option<Lap<'a>> {
    let mut points = &lines.iter().find(|line| line.entry == placing.entry)?.points[..];
    if let Some((lap, time)) = placing.best_lap() {
        let began: f64 = placing.laps[..lap].iter().sum();
        let at = |time| points.partition_point(|point| point.time < time);
        // The times are a script's, so they may even be negative.
        points = points.get(at(began)..at(began + time))?;
    }
    Some(Lap { placing, points, color: placing.color.unwrap_or(palette::ACCENT) })
}

fn speed_color(share: f64) -> Color {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    RAMP[below].mix(RAMP[below + 1], place - below as f64)
}

/// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`.
fn round_step(span: f64, parts: f64) -> f64 {
    let power = libm::exp10(libm::log10(span / parts).floor());
    [1.0, 2.0, 5.0]
        .map(|m| m * power)
        .into_iter()
        .find(|s| span / s <= parts)
        .unwrap_or(10.0 * power)
}

/// The round values from zero up to `span`, with their labels.
fn marks(span: f64, parts: f64) -> impl Iterator<Item = (f64, String)> {
    let step = round_step(span, parts);
    let decimals = (-libm::log10(step).floor()).max(0.0) as usize;
    (0..=(span / step + 1e-6) as u32).map(move |count| {
        let value = f64::from(count) * step;
        (value, format!("{value:.decimals$}"))
    })
}

fn draw_scale(canvas: &mut Canvas, top: f64) {
    let size = SCALE.size();
    for column in 0..size.x as u32 {
        let x = f64::from(column);
        let stripe = Bounds::new(SCALE.min + DVec2::X * x, dvec2(1.0, size.y));
        canvas.rect(stripe, 0.0, speed_color(x / size.x));
    }
    for (speed, label) in marks(top, 8.0) {
        let at = dvec2(SCALE.min.x + size.x * speed / top, SCALE.max.y + 16.0);
        canvas.text(at, &label, LABEL.align(Align::Center), MUTED);
    }
    canvas.text(SCALE.min + dvec2(-12.0, size.y / 2.0), "m/s", LABEL.align(Align::Right), MUTED);
}

fn draw_map(canvas: &mut Canvas, track: &Track, laps: &[Lap], top: f64) {
    let (low, high) = track.bounds();
    // A circuit that is taller than it is wide is laid on its side, to fill the picture.
    let turn = |v: DVec2| if high.y - low.y > high.x - low.x { v.perp() } else { v };
    let zoom = (MAP.size() / turn(high - low).abs()).min_element();
    let pixel = |at: DVec2| MAP.centre() + turn(at - (low + high) / 2.0) * dvec2(zoom, -zoom);

    canvas.fill(ASPHALT.mix(PANEL, 0.3), |road| {
        track.walls().iter().for_each(|&[a, b]| road.edge(pixel(a), pixel(b)));
    });
    for &[a, b] in track.walls() {
        canvas.line(pixel(a), pixel(b), 0.8, MUTED);
    }
    for (distance, label) in marks(track.length(), 12.0) {
        let road = track.sample(distance);
        let beside = |pixels: f64| pixel(road.point(road.left + pixels / zoom));
        let start = if distance == 0.0 { pixel(road.point(-road.right)) } else { beside(0.0) };
        canvas.line(start, beside(9.0), 1.5, INK);
        canvas.text(beside(28.0), &label, LABEL.align(Align::Center), MUTED);
    }
    let width = if laps.len() == 1 { 3.0 } else { 1.6 };
    for pair in laps.iter().rev().flat_map(|lap| lap.points.windows(2)) {
        let color = speed_color(pair[0].speed / top);
        canvas.line(pixel(pair[0].position), pixel(pair[1].position), width, color);
    }
}

fn draw_chart(canvas: &mut Canvas, track: &Track, laps: &[Lap], top: f64) {
    let length = track.length();
    let pixel = |distance: f64, speed: f64| {
        CHART.min + CHART.size() * dvec2(distance / length, 1.0 - speed / top)
    };
    let rule = PANEL.mix(MUTED, 0.2);
    for (speed, label) in marks(top, 8.0) {
        canvas.line(pixel(0.0, speed), pixel(length, speed), 1.0, rule);
        canvas.text(pixel(0.0, speed) - DVec2::X * 10.0, &label, LABEL.align(Align::Right), MUTED);
    }
    for (distance, label) in marks(length, 12.0) {
        canvas.line(pixel(distance, 0.0), pixel(distance, top), 1.0, rule);
        let below = pixel(distance, 0.0) + DVec2::Y * 16.0;
        canvas.text(below, &label, LABEL.align(Align::Center), MUTED);
    }
    canvas.text(CHART.min - dvec2(30.0, 26.0), "speed, m/s", LABEL, INK);
    canvas.text(CHART.max + DVec2::Y * 38.0, "distance, m", LABEL.align(Align::Right), INK);
    for lap in laps.iter().rev() {
        for run in lap.points.chunk_by(|a, b| (b.distance - a.distance).abs() < length / 2.0) {
            canvas.path(run.iter().map(|p| pixel(p.distance, p.speed)), 1.8, lap.color);
        }
    }
}

fn draw_legend(canvas: &mut Canvas, laps: &[Lap]) {
    for (index, Lap { placing, color, .. }) in laps.iter().enumerate() {
        let cell = dvec2((index % LEGEND_COLUMNS) as f64, (index / LEGEND_COLUMNS) as f64);
        let at = dvec2(CHART.min.x, LEGEND_TOP) + cell * LEGEND_CELL;
        let time = placing.best_lap().map_or("no lap".to_owned(), |(_, time)| report::clock(time));
        let text = format!("{}  {time}", shorten(&placing.name, LONGEST_NAME));
        canvas.line(at, at + DVec2::X * 22.0, 4.0, *color);
        canvas.text(at + DVec2::X * 32.0, &text, LABEL, INK);
    }
}
