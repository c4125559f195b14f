//! What the window has to say: errors that stand until they are mended, and notes that pass.

use glam::DVec2;

use crate::draw::Align;
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::message::Fault;
use crate::render::palette::{BAD, INK, MUTED};
use crate::ui::action::Action;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, CODE, Column, FAINT, Form, LINE, MARGIN, SMALL, TITLE, split_left,
    split_right,
};

/// Seconds that a note stays, and that bad news does.
const BRIEFLY: f64 = 2.5;
const LONGER: f64 = 7.0;
const MOST_NOTES: usize = 4;
const MOST_FAULTS: usize = 2;
const MOST_MESSAGE_LINES: usize = 5;
const MOST_CALLERS: usize = 6;
const MOST_LOCALS: usize = 8;
// In logical pixels.
const WIDEST: f64 = 760.0;
const GAP: f64 = 8.0;
const PILL_HEIGHT: f64 = 34.0;

#[derive(Default)]
pub struct Notices {
    pub notes: Vec<Notice>,
    /// Errors are shrunk to one line, until there is a new one.
    pub folded: bool,
}

pub struct Notice {
    pub text: String,
    color: Color,
    seconds_left: f64,
}

impl Notices {
    pub fn add(&mut self, text: String, color: Color) {
        self.notes.retain(|note| note.text != text);
        if self.notes.len() == MOST_NOTES {
            self.notes.remove(0);
        }
        let seconds_left = if color == BAD { LONGER } else { BRIEFLY };
        self.notes.push(Notice { text, color, seconds_left });
    }

    /// Counts the notes' time down. True if any has expired.
    pub fn age(&mut self, seconds: f64) -> bool {
        let before = self.notes.len();
        self.notes.iter_mut().for_each(|note| note.seconds_left -= seconds);
        self.notes.retain(|note| note.seconds_left > 0.0);
        self.notes.len() < before
    }

    /// Stacks everything down the middle of `view`, from `top`.
    pub fn paint(
        &self,
        form: &mut Form,
        view: DVec2,
        top: f64,
        faults: &[Fault],
        offer_restart: bool,
    ) {
        let width = WIDEST.min(view.x - 2.0 * MARGIN);
        let mut column = Column::new(Bounds::new(
            DVec2::new((view.x - width) / 2.0, top + MARGIN),
            DVec2::X * width,
        ));
        let unfolded = if self.folded { 0 } else { MOST_FAULTS };
        for fault in faults.iter().take(unfolded) {
            paint_fault(form, &mut column, fault);
        }
        if let Some(fault) = faults.get(unfolded) {
            let others = faults.len() - unfolded - 1;
            let more = if others == 0 { String::new() } else { format!(", and {others} more") };
            let pill = pill(
                form,
                &mut column,
                &format!("Error in {}:{}{more}", fault.origin, fault.line),
                BAD,
                0.0,
            );
            form.hotspot(pill, Action::FoldErrors);
        }
        if offer_restart {
            const BUTTON_WIDTH: f64 = 104.0;
            let pill = pill(
                form,
                &mut column,
                "The scene has changed since it was set up.",
                MUTED,
                BUTTON_WIDTH,
            );
            let button =
                split_right(pill.grown((BUTTON_HEIGHT - PILL_HEIGHT) / 2.0), BUTTON_WIDTH).1;
            form.button(button, "Restart (F8)", Action::Restart, true);
        }
        for note in &self.notes {
            pill(form, &mut column, &note.text, note.color, 0.0);
        }
    }
}

/// A small card with a coloured dot, some words, and `spare` room at its right.
fn pill(form: &mut Form, column: &mut Column, text: &str, color: Color, spare: f64) -> Bounds {
    const DOT_ROOM: f64 = 30.0;
    let trimmings = DOT_ROOM + MARGIN + spare;
    let lines = form.wrap(text, BODY, column.row(0.0).size().x - trimmings, MOST_MESSAGE_LINES);
    let width = lines.iter().map(|line| form.canvas.text_width(line, BODY)).fold(0.0, f64::max);
    let row = column.row(PILL_HEIGHT + LINE * lines.len().saturating_sub(1) as f64);
    let pill = Bounds::centred(row.centre(), row.size().with_x(width + trimmings));
    column.row(GAP);
    form.backdrop(pill, FAINT);
    let first = pill.min + PILL_HEIGHT / 2.0;
    form.canvas.circle(first, 4.0, color);
    for (number, line) in lines.into_iter().enumerate() {
        form.canvas.text(
            DVec2::new(pill.min.x + DOT_ROOM, first.y + LINE * number as f64),
            line,
            BODY,
            INK,
        );
    }
    pill
}

fn paint_fault(form: &mut Form, column: &mut Column, fault: &Fault) {
    const TITLE_HEIGHT: f64 = 26.0;
    const SOURCE_HEIGHT: f64 = 30.0;
    let message = form.wrap(
        &fault.message,
        BODY,
        column.row(0.0).size().x - 2.0 * MARGIN,
        MOST_MESSAGE_LINES,
    );
    let locals = fault.locals.iter().rev().take(MOST_LOCALS).rev();
    let locals = locals.map(|(name, value)| format!("{name} = {value}"));
    let callers = fault.traceback.iter().take(MOST_CALLERS).map(|caller| format!("at {caller}"));
    let details: Vec<String> = locals.chain(callers).collect();
    let source_height = if fault.source_line.is_empty() { 0.0 } else { SOURCE_HEIGHT + 2.0 * GAP };
    let card = column.row(
        2.0 * MARGIN + TITLE_HEIGHT + source_height + LINE * (message.len() + details.len()) as f64,
    );
    column.row(GAP);
    form.backdrop(card, BAD);
    form.hotspot(card, Action::FoldErrors);

    let mut inside = Column::new(card.grown(-MARGIN));
    let (place, advice) = split_right(inside.row(TITLE_HEIGHT), 190.0);
    // A long path loses its start, never the file's name or the line.
    let whole = format!("{}:{}", fault.origin, fault.line);
    let fits = form.canvas.text_width(&whole, TITLE) <= place.size().x;
    form.label(
        place,
        &if fits { whole } else { format!("…/{}:{}", fault.file, fault.line) },
        TITLE,
        BAD,
    );
    form.label(advice, "save a fix, or click to fold this", SMALL.align(Align::Right), MUTED);
    for line in message {
        form.label(inside.row(LINE), line.trim_end(), BODY, INK);
    }
    if source_height > 0.0 {
        let row = inside.row(source_height);
        let row = Bounds::centred(row.centre(), row.size().with_y(SOURCE_HEIGHT));
        form.canvas.rect(row, 5.0, BAD.with_alpha(0.13));
        let (number, source) = split_left(row, 48.0);
        form.label(number, &fault.line.to_string(), CODE.align(Align::Center), MUTED);
        form.label(source, fault.source_line.trim(), CODE, INK);
    }
    for line in details {
        form.label(inside.row(LINE), &line, CODE, MUTED);
    }
}
