//! The bar along the bottom that shows where the game is in its history, and moves it there.

use glam::DVec2;

use super::key_list::hint_for;
use crate::draw::{Align, Color};
use crate::geometry::Bounds;
use crate::live::{Live, MarkKind, Mode, Timeline};
use crate::render::palette::{ACCENT, BAD, COOL, GOOD, INK, MUTED};
use crate::ui::action::Action;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, Form, HEADING, MARGIN, SMALL, cells, split_left, split_right,
};

// In logical pixels.
const HEIGHT: f64 = 58.0;
const WIDEST: f64 = 760.0;
const BUTTONS_WIDTH: f64 = 108.0;
const TAKE_OVER_WIDTH: f64 = 90.0;

/// Where the timeline goes, unless the game is running along at the end of its own history.
pub fn place(view: DVec2, live: &Live) -> Option<Bounds> {
    let size = DVec2::new(WIDEST.min(view.x - 2.0 * MARGIN), HEIGHT);
    let wanted = live.mode() != Mode::Playing || live.game().finished().is_some();
    wanted.then(|| Bounds::new(DVec2::new((view.x - size.x) / 2.0, view.y - HEIGHT - MARGIN), size))
}

pub fn paint(form: &mut Form, card: Bounds, live: &Live) {
    form.card(card);
    let row =
        Bounds::centred(card.centre(), DVec2::new(card.size().x - 2.0 * MARGIN, BUTTON_HEIGHT));
    let (buttons, rest) = split_left(row, BUTTONS_WIDTH);
    paint_buttons(form, buttons, live.paused());
    let mut rest = split_left(rest, MARGIN).1;
    if live.is_replay() {
        let (left, button) = split_right(rest, TAKE_OVER_WIDTH);
        form.button(button, "Take over", Action::TakeOver, false);
        rest = split_right(left, MARGIN).0;
    }

    let shifted =
        |down: f64| Bounds { min: rest.min + DVec2::Y * down, max: rest.max + DVec2::Y * down };
    let (words, groove, timeline) = (shifted(-12.0), shifted(10.0), live.timeline());
    let (title, advice) = describe(live);
    let clock = clock(&timeline, live.game().ticks());
    let (left, right) = split_right(words, form.canvas.text_width(&clock, BODY) + MARGIN);
    let (left, middle) = split_left(left, form.canvas.text_width(title, HEADING) + 10.0);
    form.label(left, title, HEADING, ACCENT);
    form.label(middle, &advice, SMALL, MUTED);
    form.label(right, &clock, BODY.align(Align::Right), INK);

    let span = timeline.end.saturating_sub(timeline.start).max(1) as f64;
    let share = |step: u64| (step.saturating_sub(timeline.start) as f64 / span).min(1.0);
    for mark in &timeline.marks {
        let at = DVec2::new(groove.min.x + groove.size().x * share(mark.step), groove.centre().y);
        form.canvas.rect(
            Bounds::centred(at.round(), DVec2::new(2.0, 14.0)),
            0.0,
            color_of(mark.kind),
        );
    }
    form.slider(groove, share(timeline.now), ACCENT);
    form.hotspot(
        groove.grown(6.0),
        Action::Seek { groove, start: timeline.start, end: timeline.end },
    );
}

fn paint_buttons(form: &mut Form, row: Bounds, paused: bool) {
    let actions = [Action::StepBack, Action::TogglePause, Action::StepForward];
    for (cell, action) in cells(row, actions.len()).zip(actions) {
        form.button(cell, "", action.clone(), false);
        let at = |x: f64, y: f64| cell.centre().round() + DVec2::new(x, y);
        let wedge = |base: f64, tip: f64| [at(base, -5.0), at(tip, 0.0), at(base, 5.0)];
        let bar = |x: f64| Bounds::between(at(x - 1.0, -5.0), at(x + 1.0, 5.0));
        let (wedge, bars) = match action {
            Action::StepBack => (Some(wedge(5.0, -3.0)), vec![bar(-4.0)]),
            Action::StepForward => (Some(wedge(-5.0, 3.0)), vec![bar(4.0)]),
            _ if paused => (Some(wedge(-4.0, 6.0)), vec![]),
            _ => (None, vec![bar(-3.0), bar(3.0)]),
        };
        form.canvas.polygon(wedge.into_iter().flatten(), INK);
        bars.into_iter().for_each(|bar| form.canvas.rect(bar, 0.0, INK));
    }
}

fn describe(live: &Live) -> (&'static str, String) {
    let key = |key| hint_for(key, &live.game().claims());
    match live.mode() {
        Mode::Rewinding => ("REWINDING", String::new()),
        Mode::Replaying => ("REPLAY", format!("{} takes over", key("enter"))),
        _ if live.game().finished().is_some() => {
            ("FINISHED", format!("{} restarts, {} rewinds", key("f8"), key("backspace")))
        }
        Mode::Following => ("YOUR EARLIER INPUTS", "move or press a key to take over".to_owned()),
        Mode::Paused | Mode::Playing => {
            ("PAUSED", format!("save a script or tune it ({}) to see the future change", key("f2")))
        }
    }
}

/// The tick, and how far it lies from the end of history.
fn clock(timeline: &Timeline, tick: u64) -> String {
    match timeline.end.saturating_sub(timeline.now) {
        0 => format!("tick {tick}"),
        behind => format!("−{:.2} s   tick {tick}", behind as f64 * timeline.dt),
    }
}

fn color_of(mark: MarkKind) -> Color {
    match mark {
        MarkKind::Reload => GOOD,
        MarkKind::Set | MarkKind::Console => COOL,
        MarkKind::Restart | MarkKind::Load => INK,
        MarkKind::Differs => BAD,
    }
}
