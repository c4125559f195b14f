//! The profile: what a frame and each script cost, and a plot of the total energy.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::DVec2;

use crate::draw::Align;
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::palette::{COOL, GOOD, MUTED};
use crate::script::ScriptCost;
use crate::ui::form::{BODY, Column, FAINT, Form, LINE, SMALL, brief, split_left};

/// Costs are means over this many seconds, so that they can be read.
const PERIOD: f64 = 0.5;
/// Seconds of game time that the plot shows.
const PLOTTED: f64 = 10.0;
const MOST_LINES: usize = 5;
const PLOT_HEIGHT: f64 = 96.0;
/// The plot is never magnified past this share of the energy, so rounding is drawn flat.
const FINEST: f64 = 0.01;

#[derive(Default)]
pub struct Profile {
    pub running: Totals,
    /// The totals of the last whole period.
    shown: Totals,
    scripts: Vec<ScriptCost>,
    /// The hottest lines of script, each with its steps, the most first.
    lines: Vec<(String, u64)>,
    /// Game time, and the energy then.
    pub energies: VecDeque<DVec2>,
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub seconds: f64,
    pub frames: u32,
    pub simulating: Duration,
    pub drawing: Duration,
}

impl Profile {
    /// Call once a frame.
    pub fn sample(&mut self, game: &mut Game) {
        let now = game.time();
        self.energies.retain(|sample| (now - PLOTTED..now).contains(&sample.x));
        self.energies.push_back(DVec2::new(now, game.view().world().energy()));
        if self.running.seconds >= PERIOD {
            self.shown = std::mem::take(&mut self.running);
            self.scripts = game.take_profile();
            self.scripts.retain(|script| script.calls > 0);
            self.scripts.sort_by_key(|script| std::cmp::Reverse(script.time));
            let mut lines = BTreeMap::<String, u64>::new();
            for (stack, steps) in game.take_samples() {
                *lines.entry(format!("{}:{}", stack[0].chunk, stack[0].line)).or_default() += steps;
            }
            self.lines = lines.into_iter().collect();
            self.lines.sort_by_key(|&(_, steps)| std::cmp::Reverse(steps));
            self.lines.truncate(MOST_LINES);
        }
    }

    pub fn paint(&self, form: &mut Form, column: &mut Column, game: &Game) {
        column.heading(form, "kinetic energy");
        self.paint_plot(form, column);

        let frames = f64::from(self.shown.frames.max(1));
        let a_frame = |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3 / frames);
        column.heading(form, "each frame");
        let rate = f64::from(self.shown.frames) / self.shown.seconds.max(PERIOD);
        form.entry(column.row(LINE), "frames a second", &format!("{rate:.0}"));
        form.entry(column.row(LINE), "simulating", &a_frame(self.shown.simulating));
        form.entry(column.row(LINE), "drawing", &a_frame(self.shown.drawing));
        form.entry(column.row(LINE), "bodies", &game.view().world().bodies().len().to_string());

        if !self.lines.is_empty() {
            column.heading(form, "hottest lines, in steps");
        }
        for (line, steps) in &self.lines {
            form.entry(column.row(LINE), line, &brief((*steps as f64 / frames).round()));
        }

        column.heading(form, "scripts");
        let whole = (self.shown.simulating + self.shown.drawing).as_secs_f64();
        for script in &self.scripts {
            form.entry(column.row(LINE), &script.path, &a_frame(script.time));
            let work = [script.calls, script.steps]
                .map(|count| brief((count as f64 / frames * 10.0).round() / 10.0));
            let (bar, words) = split_left(column.row(LINE), 110.0);
            let bar = Bounds::centred(bar.centre(), bar.size().with_y(4.0));
            form.canvas.rect(bar, 2.0, FAINT);
            form.canvas.rect(
                split_left(bar, bar.size().x * script.time.as_secs_f64() / whole).0,
                2.0,
                COOL,
            );
            form.label(
                words,
                &format!("{} calls, {} steps", work[0], work[1]),
                SMALL.align(Align::Right),
                MUTED,
            );
        }
        if self.scripts.is_empty() {
            column.paragraph(form, "None has run of late.", BODY, MUTED);
        }
    }

    fn paint_plot(&self, form: &mut Form, column: &mut Column) {
        let (Some(range), Some(last)) =
            (Bounds::around(self.energies.iter().copied()), self.energies.back())
        else {
            return;
        };
        let frame = column.row(PLOT_HEIGHT);
        form.canvas.rect(frame, 6.0, FAINT);
        let inside = frame.grown(-8.0);
        let height = range.size().y.max(range.max.y * FINEST).max(f64::MIN_POSITIVE);
        let place = |sample: &DVec2| {
            let share = DVec2::new(
                0.5 + (sample.x - last.x) / PLOTTED,
                (range.centre().y - sample.y) / height,
            );
            inside.centre() + share * inside.size()
        };
        form.canvas.path(self.energies.iter().map(place), 1.5, GOOD);
        form.canvas.circle(place(last), 2.5, GOOD);
        column.row(4.0);
        form.entry(column.row(LINE), "now", &format!("{} J", brief(last.y)));
        let spread = format!("{} to {} J", brief(range.min.y), brief(range.max.y));
        form.entry(column.row(LINE), &format!("last {PLOTTED} s"), &spread);
    }
}
