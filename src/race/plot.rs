//! `--plot`: each car's best lap on a map, coloured by speed, above its speed and its
//! signals against distance.

use super::chart::{Chart, LABEL, marks, round_step};
use super::report;
use super::results::{Placing, Race};
use super::telemetry::{DrivenLine, Sample};
use crate::draw::Color;
use crate::draw::{Align, TextStyle};
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::render::palette::{self, ASPHALT, BAD, INK, MUTED, PANEL};
use crate::script::WorldView;
use crate::text::shorten;
use crate::track::Track;
use glam::{DVec2, dvec2};
use std::collections::BTreeSet;
use std::ops::Range;

const WIDTH: u32 = 1600;
const MAP: Bounds = Bounds { min: dvec2(60.0, 110.0), max: dvec2(1540.0, 940.0) };
const CHART: Bounds = Bounds { min: dvec2(80.0, 1010.0), max: dvec2(1550.0, 1290.0) };
const SCALE: Bounds = Bounds { min: dvec2(1250.0, 40.0), max: dvec2(1550.0, 52.0) };
/// The height of a signal's chart, and the space above it.
const ROW: (f64, f64) = (140.0, 70.0);
const MOST_ROWS: usize = 12;
/// From the foot of the last chart.
const LEGEND_GAP: f64 = 70.0;
const LEGEND_CELL: DVec2 = dvec2(370.0, 26.0);
const LEGEND_COLUMNS: usize = 4;
const LONGEST_NAME: usize = 30;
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
    line: &'a DrivenLine,
    /// When it was driven.
    times: Range<f64>,
    points: &'a [Sample],
    color: Color,
}

pub fn draw(race: &Race, world: &WorldView, lines: &[DrivenLine]) -> Canvas {
    let laps: Vec<Lap> = race.results.iter().filter_map(|p| best_lap(p, lines)).collect();
    let fastest = laps.iter().flat_map(|lap| lap.points).map(|p| p.speed).fold(1.0, f64::max);
    let top = (fastest / round_step(fastest, 6.0) - 1e-6).ceil() * round_step(fastest, 6.0);
    let legend = LEGEND_CELL.y * laps.len().div_ceil(LEGEND_COLUMNS) as f64;
    let names: BTreeSet<&String> = laps.iter().flat_map(|lap| lap.line.signals.keys()).collect();
    let foot = |row: usize| CHART.max.y + (ROW.0 + ROW.1) * row as f64;
    let bottom = foot(names.len().min(MOST_ROWS));
    let mut canvas = Canvas::new(WIDTH, (bottom + LEGEND_GAP + legend + 10.0) as u32);
    canvas.clear(PANEL);
    canvas.text(dvec2(50.0, 46.0), &report::title(race), TextStyle::new(26.0).bold(), INK);
    let hit = laps.iter().any(|lap| !lap.line.hits.is_empty());
    let hits = if hit { "; a cross is a hit, and is faint if it was on another lap" } else { "" };
    canvas.text(dvec2(50.0, 76.0), &format!("The best lap of each car{hits}"), LABEL, MUTED);
    draw_scale(&mut canvas, top);
    let Some(track) = world.track() else { return canvas };
    draw_map(&mut canvas, world, track, &laps, top);
    let speeds = Chart { frame: CHART, lap_length: track.length(), low: 0.0, high: top };
    let speed = |lap: &Lap| lap.points.iter().map(|p| dvec2(p.distance, p.speed)).collect();
    draw_chart(&mut canvas, &speeds, "speed, m/s", &laps, speed);
    for (name, row) in names.into_iter().zip(1..=MOST_ROWS) {
        let frame =
            Bounds { min: CHART.min.with_y(foot(row) - ROW.0), max: CHART.max.with_y(foot(row)) };
        let values = laps.iter().flat_map(|lap| lap.signal(name)).map(|point| point.y);
        let chart = Chart::fitting(frame, track.length(), values);
        draw_chart(&mut canvas, &chart, name, &laps, |lap| lap.signal(name));
    }
    canvas.text(dvec2(CHART.max.x, bottom + 38.0), "distance, m", LABEL.align(Align::Right), INK);
    draw_legend(&mut canvas, &laps, bottom + LEGEND_GAP);
    canvas
}

/// The car's quickest lap, or all that it drove if that was less than a lap.
fn best_lap<'a>(placing: &'a Placing, lines: &'a [DrivenLine]) -> Option<Lap<'a>> {
    let line = lines.iter().find(|line| line.entry == placing.entry)?;
    let times = placing.best_lap().map_or(f64::MIN..f64::MAX, |(lap, time)| {
        let began: f64 = placing.laps[..lap].iter().sum();
        began..began + time
    });
    let at = |time| line.points.partition_point(|point| point.time < time);
    // The times are a script's, so they may even be negative.
    let points = line.points.get(at(times.start)..at(times.end))?;
    Some(Lap { placing, line, times, points, color: placing.color.unwrap_or(palette::ACCENT) })
}

impl Lap<'_> {
    /// Its distances and values.
    fn signal(&self, name: &str) -> Vec<DVec2> {
        let readings = self.line.signals.get(name).into_iter().flatten();
        let own = readings.filter(|reading| self.times.contains(&reading.time));
        own.map(|reading| dvec2(reading.distance, reading.value)).collect()
    }

    /// Marks each hit of the whole race with a cross, at its `place`.
    fn draw_hits(&self, canvas: &mut Canvas, color: Color, place: impl Fn(&Sample) -> DVec2) {
        for hit in &self.line.hits {
            let color = color.with_alpha(if self.times.contains(&hit.time) { 1.0 } else { 0.45 });
            for arm in [dvec2(5.0, 5.0), dvec2(5.0, -5.0)] {
                canvas.line(place(hit) - arm, place(hit) + arm, 2.0, color);
            }
        }
    }
}

fn speed_color(share: f64) -> Color {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    RAMP[below].mix(RAMP[below + 1], place - below as f64)
}

fn draw_scale(canvas: &mut Canvas, top: f64) {
    let size = SCALE.size();
    for column in 0..size.x as u32 {
        let x = f64::from(column);
        let stripe = Bounds::new(SCALE.min + DVec2::X * x, dvec2(1.0, size.y));
        canvas.rect(stripe, 0.0, speed_color(x / size.x));
    }
    for (speed, label) in marks(0.0, top, 8.0) {
        let at = dvec2(SCALE.min.x + size.x * speed / top, SCALE.max.y + 16.0);
        canvas.text(at, &label, LABEL.align(Align::Center), MUTED);
    }
    canvas.text(SCALE.min + dvec2(-12.0, size.y / 2.0), "m/s", LABEL.align(Align::Right), MUTED);
}

fn draw_map(canvas: &mut Canvas, world: &WorldView, track: &Track, laps: &[Lap], top: f64) {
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
    for wall in world.loose_walls().into_iter().flatten().map(|at| &world.world().walls()[at]) {
        canvas.line(pixel(wall.a), pixel(wall.b), 1.5, INK);
    }
    for (distance, label) in marks(0.0, track.length(), 12.0) {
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
    laps.iter().for_each(|lap| lap.draw_hits(canvas, BAD, |hit| pixel(hit.position)));
}

fn draw_chart(
    canvas: &mut Canvas,
    chart: &Chart,
    title: &str,
    laps: &[Lap],
    points: impl Fn(&Lap) -> Vec<DVec2>,
) {
    chart.draw_axes(canvas, title);
    for lap in laps.iter().rev() {
        chart.draw_line(canvas, &points(lap), lap.color);
        lap.draw_hits(canvas, lap.color, |hit| chart.pixel(hit.distance, chart.high));
    }
}

fn draw_legend(canvas: &mut Canvas, laps: &[Lap], top: f64) {
    for (index, Lap { placing, color, .. }) in laps.iter().enumerate() {
        let cell = dvec2((index % LEGEND_COLUMNS) as f64, (index / LEGEND_COLUMNS) as f64);
        let at = dvec2(CHART.min.x, top) + cell * LEGEND_CELL;
        let time = placing.best_lap().map_or("no lap".to_owned(), |(_, time)| report::clock(time));
        let text = format!("{}  {time}", shorten(&placing.name, LONGEST_NAME));
        canvas.line(at, at + DVec2::X * 22.0, 4.0, *color);
        canvas.text(at + DVec2::X * 32.0, &text, LABEL, INK);
    }
}
