//! The chart: the last few seconds of each signal that scripts give to `plot`.

use std::collections::BTreeMap;

use glam::{DVec2, dvec2};

use crate::draw::{Align, Color};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::live::Live;
use crate::message::{Plotter, Whose, is_hit};
use crate::physics::BodyId;
use crate::render::palette::{self, ACCENT, COOL, INK, MUTED};
use crate::ui::form::{
    BODY, CODE, Column, FAINT, Form, HEADING, LINE, SMALL, brief, split_left, split_right,
};

/// The game time that a chart spans.
const SECONDS: f64 = 10.0;
const HEIGHT: f64 = 76.0;
/// The most lines in one chart. If a body is selected, other bodies' lines are left out.
const MOST_LINES: usize = 8;
const MOST_CHARTS: usize = 32;
/// A chart is never magnified past this share of its values, so rounding is drawn flat.
const FINEST: f64 = 1e-3;

/// Points are seconds before now, as negative numbers, and values.
type Lines<'a> = BTreeMap<&'a Plotter, Vec<DVec2>>;

/// What there is to draw.
#[derive(Default)]
pub struct Charts<'a> {
    pub by_name: BTreeMap<&'a str, Lines<'a>>,
    pub hits: Vec<(Whose, f64)>,
}

impl<'a> Charts<'a> {
    pub fn of(live: &'a Live, selected: Option<BodyId>) -> Self {
        let (dt, mut charts) = (live.game().dt(), Self::default());
        for (ago, plotter, name, value) in live.signals((SECONDS / dt) as u64) {
            let time = -(ago as f64) * dt;
            if matches!((plotter.whose, selected), (Whose::Body(id), Some(only)) if id != only.0) {
                continue;
            } else if is_hit(name) {
                charts.hits.extend((value != 0.0).then_some((plotter.whose, time)));
            } else if charts.by_name.len() < MOST_CHARTS || charts.by_name.contains_key(name) {
                let lines = charts.by_name.entry(name).or_default();
                if lines.len() < MOST_LINES || lines.contains_key(plotter) {
                    lines.entry(plotter).or_default().push(dvec2(time, value.clamp(-1e30, 1e30)));
                }
            }
        }
        charts
    }

    pub fn paint(&self, form: &mut Form, column: &mut Column, game: &Game) {
        column.row(8.0);
        if self.by_name.is_empty() {
            column.paragraph(
                form,
                "Nothing has been plotted of late. In any hook but draw, try",
                BODY,
                MUTED,
            );
            column.paragraph(form, "plot(\"speed\", body.vx)", CODE, INK);
            return;
        }
        let about = format!(
            "The last {SECONDS} s. Upright lines are hits. Select a body under Inspect to see it alone."
        );
        column.paragraph(form, &about, SMALL, MUTED);
        for (name, lines) in &self.by_name {
            let Some(range) = Bounds::around(lines.values().flatten().copied()) else { continue };
            let span = format!("{} to {}", brief(range.min.y), brief(range.max.y));
            column.row(8.0);
            let (title, rest) = split_right(column.row(22.0), form.canvas.text_width(&span, SMALL));
            form.label(title, name, HEADING, ACCENT);
            form.label(rest, &span, SMALL.align(Align::Right), MUTED);
            self.paint_lines(form, column.row(HEIGHT), lines, range, game);
            column.row(4.0);
            for (plotter, points) in lines {
                let (label, color) = describe(plotter, game);
                let (dot, row) = split_left(column.row(LINE), 14.0);
                let now = points.last().filter(|point| point.x == 0.0);
                form.canvas.circle(dot.centre() - DVec2::X * 3.0, 3.5, color);
                form.entry(row, &label, &now.map(|point| brief(point.y)).unwrap_or_default());
            }
        }
    }

    fn paint_lines(
        &self,
        form: &mut Form,
        frame: Bounds,
        lines: &Lines,
        range: Bounds,
        game: &Game,
    ) {
        let (low, high, inside) = (range.min.y, range.max.y, frame.grown(-6.0));
        let span = (high - low).max(high.abs() * FINEST).max(f64::MIN_POSITIVE);
        let place = |point: &DVec2| {
            let share = dvec2(0.5 + point.x / SECONDS, (range.centre().y - point.y) / span);
            inside.centre() + share * inside.size()
        };
        form.canvas.rect(frame, 6.0, FAINT);
        if low < 0.0 && high > 0.0 {
            form.canvas.line(place(&dvec2(-SECONDS, 0.0)), place(&DVec2::ZERO), 1.0, FAINT);
        }
        let is_shown = |whose| lines.keys().any(|p| p.whose == whose || p.whose == Whose::World);
        for &(_, time) in self.hits.iter().filter(|(whose, _)| is_shown(*whose)) {
            let x = place(&dvec2(time, low)).x;
            form.canvas.line(frame.min.with_x(x), frame.max.with_x(x), 1.0, INK.with_alpha(0.6));
        }
        for (plotter, points) in lines {
            let color = describe(plotter, game).1;
            // A signal may be plotted only now and then, so a short gap is bridged.
            for run in points.chunk_by(|a, b| b.x - a.x < SECONDS / 20.0) {
                form.canvas.path(run.iter().map(place), 1.5, color);
                run.last().inspect(|last| form.canvas.circle(place(last), 2.0, color));
            }
        }
    }
}

/// What a line is called, and its colour, which is its body's.
fn describe(Plotter { whose, script }: &Plotter, game: &Game) -> (String, Color) {
    let view = game.view();
    match *whose {
        Whose::World => (script.clone(), COOL),
        Whose::Pad(id) => (format!("{script} of pad {id}"), palette::of_body(id)),
        Whose::Body(id) => {
            let index = view.world().index_of(BodyId(id));
            let name = index.and_then(|index| view.world().bodies()[index].name.as_deref());
            let color = index.and_then(|index| view.body_look(index).color);
            let label = name.map_or_else(|| format!("{script} of body {id}"), str::to_owned);
            (label, color.unwrap_or(palette::of_body(id)))
        }
    }
}
