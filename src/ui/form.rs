//! The parts that panels are made of. Drawing a control also records what a click on it does.

use glam::DVec2;

use super::action::Action;
use crate::draw::Color;
use crate::draw::{Align, TextStyle};
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::render::palette::{ACCENT, INK, MUTED, PANEL, WHITE};

pub const TITLE: TextStyle = TextStyle::new(16.0).bold();
pub const BODY: TextStyle = TextStyle::new(13.0);
pub const SMALL: TextStyle = TextStyle::new(11.5);
pub const HEADING: TextStyle = TextStyle::new(11.5).bold();
pub const CODE: TextStyle = TextStyle::new(13.0).mono();

// In logical pixels.
pub const MARGIN: f64 = 16.0;
pub const LINE: f64 = 19.0;
pub const BUTTON_HEIGHT: f64 = 26.0;
const CARD_CORNER: f64 = 10.0;
const CONTROL_CORNER: f64 = 6.0;

/// The background of a control, and the line round a card.
pub const FAINT: Color = WHITE.with_alpha(0.08);
const HOVERED: Color = WHITE.with_alpha(0.16);

/// A part of the window that answers a click. Later ones lie on top.
#[derive(Clone, Debug)]
pub struct Hotspot {
    pub bounds: Bounds,
    pub action: Action,
}

/// What a click at `cursor` would do, if it is on a panel.
pub fn action_at(hotspots: &[Hotspot], cursor: DVec2) -> Option<Action> {
    let topmost = hotspots.iter().rfind(|hotspot| hotspot.bounds.contains(cursor));
    topmost.map(|hotspot| hotspot.action.clone())
}

/// Splits a parameter's full name into its script and its own name.
pub fn parts(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

pub struct Form<'a> {
    pub canvas: &'a mut Canvas,
    pub hotspots: &'a mut Vec<Hotspot>,
    pub cursor: Option<DVec2>,
}

impl Form<'_> {
    /// Makes the part of `bounds` that shows answer clicks, and says whether the cursor is on it.
    pub fn hotspot(&mut self, bounds: Bounds, action: Action) -> bool {
        let open = self.canvas.open_part();
        let bounds = Bounds { min: bounds.min.max(open.min), max: bounds.max.min(open.max) };
        self.hotspots.push(Hotspot { bounds, action });
        self.hovers(bounds)
    }

    pub fn hovers(&self, bounds: Bounds) -> bool {
        self.cursor.is_some_and(|at| bounds.contains(at) && self.canvas.open_part().contains(at))
    }

    pub fn clipped<T>(&mut self, bounds: Bounds, draw: impl FnOnce(&mut Form) -> T) -> T {
        let (hotspots, cursor) = (&mut *self.hotspots, self.cursor);
        self.canvas.clipped(bounds, |canvas| draw(&mut Form { canvas, hotspots, cursor }))
    }

    /// A floating panel, which keeps clicks from the game behind it.
    pub fn card(&mut self, bounds: Bounds) {
        self.backdrop(bounds, FAINT);
        self.hotspot(bounds, Action::Nothing);
    }

    pub fn backdrop(&mut self, bounds: Bounds, border: Color) {
        let bounds = Bounds { min: bounds.min.round(), max: bounds.max.round() };
        self.canvas.rect(bounds, CARD_CORNER, PANEL.with_alpha(0.94));
        self.canvas.fill(border, |outline| outline.frame(bounds, CARD_CORNER, 1.0));
    }

    /// One line of text, halfway down `bounds` and cut short to fit it.
    pub fn label(&mut self, bounds: Bounds, text: &str, style: TextStyle, color: Color) {
        let x = match style.align {
            Align::Left => bounds.min.x,
            Align::Center => bounds.centre().x,
            Align::Right => bounds.max.x,
        };
        let (at, room) = (DVec2::new(x, bounds.centre().y), bounds.size().x);
        if self.fitting(text, style, room + 0.5) == text.len() {
            self.canvas.text(at, text, style, color);
        } else {
            let kept = self.fitting(text, style, room - self.canvas.text_width("…", style));
            self.canvas.text(at, &format!("{}…", &text[..kept]), style, color);
        }
    }

    /// A caption on the left of a row and its value on the right.
    pub fn entry(&mut self, row: Bounds, caption: &str, value: &str) {
        let (left, right) = split_right(row, self.canvas.text_width(value, BODY));
        self.label(left, caption, BODY, MUTED);
        self.label(right, value, BODY.align(Align::Right), INK);
    }

    pub fn button(&mut self, bounds: Bounds, text: &str, action: Action, lit: bool) {
        let hovered = self.hotspot(bounds, action);
        let background = match (lit, hovered) {
            (true, _) => ACCENT,
            (false, true) => HOVERED,
            (false, false) => FAINT,
        };
        self.canvas.rect(bounds, CONTROL_CORNER, background);
        let style = if lit { BODY.bold() } else { BODY }.align(Align::Center);
        self.label(bounds.grown(-3.0), text, style, if lit { PANEL } else { INK });
    }

    /// A quiet button, which is only its words.
    pub fn link(&mut self, bounds: Bounds, text: &str, action: Action) {
        let color = if self.hotspot(bounds, action) { INK } else { MUTED };
        self.label(bounds, text, SMALL.align(Align::Center), color);
    }

    /// A key's name on a cap, at the left of `row`.
    pub fn keycap(&mut self, row: Bounds, key: &str) {
        let width = (self.canvas.text_width(key, HEADING) + 12.0).max(20.0);
        let cap = split_left(row, width).0;
        let cap = Bounds::centred(cap.centre(), DVec2::new(cap.size().x, 19.0));
        self.canvas.rect(cap, 4.0, HOVERED);
        self.label(cap, key, HEADING.align(Align::Center), INK);
    }

    /// A groove that is filled up to `share`, with a knob there.
    pub fn slider(&mut self, groove: Bounds, share: f64, color: Color) {
        let knob = DVec2::new(groove.min.x + groove.size().x * share, groove.centre().y);
        let groove = Bounds::centred(groove.centre(), DVec2::new(groove.size().x, 4.0));
        self.canvas.rect(groove, 2.0, HOVERED);
        self.canvas.rect(split_left(groove, knob.x - groove.min.x).0, 2.0, color);
        self.canvas.circle(knob, 6.0, INK);
    }

    /// `text` in lines no wider than `width`, broken at spaces where there are any.
    pub fn wrap<'t>(
        &self,
        text: &'t str,
        style: TextStyle,
        width: f64,
        most: usize,
    ) -> Vec<&'t str> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while lines.len() < most {
                let least = rest.chars().next().map_or(0, char::len_utf8);
                let fits = self.fitting(rest, style, width).max(least);
                let indent = rest.len() - rest.trim_start().len();
                let space = rest[..fits].rfind(' ').filter(|&at| at > indent && fits < rest.len());
                let (line, next) = rest.split_at(space.map_or(fits, |at| at + 1));
                lines.push(line);
                rest = next;
                if rest.is_empty() {
                    break;
                }
            }
        }
        lines
    }

    /// How many bytes from the start of `text` fit on a line of `width`.
    fn fitting(&self, text: &str, style: TextStyle, mut width: f64) -> usize {
        let overflows = |&(at, letter): &(usize, char)| {
            width -= self.canvas.text_width(&text[at..at + letter.len_utf8()], style);
            width < 0.0 || letter == '\n'
        };
        text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
    }
}

/// Hands out rows, one below the other.
pub struct Column {
    at: DVec2,
    width: f64,
}

impl Column {
    pub fn new(bounds: Bounds) -> Self {
        Self { at: bounds.min, width: bounds.size().x }
    }

    pub fn row(&mut self, height: f64) -> Bounds {
        let row = Bounds::new(self.at, DVec2::new(self.width, height));
        self.at.y += height;
        row
    }

    pub fn bottom(&self) -> f64 {
        self.at.y
    }

    pub fn heading(&mut self, form: &mut Form, text: &str) {
        self.row(8.0);
        form.label(self.row(22.0), text, HEADING, ACCENT);
    }

    pub fn paragraph(&mut self, form: &mut Form, text: &str, style: TextStyle, color: Color) {
        /// More than any window shows or anybody scrolls through.
        const MOST_LINES: usize = 400;
        for line in form.wrap(text, style, self.width, MOST_LINES) {
            form.canvas.text(self.row(LINE).min + DVec2::Y * LINE / 2.0, line, style, color);
        }
    }
}

/// The first `width` of a row, and the rest.
pub fn split_left(row: Bounds, width: f64) -> (Bounds, Bounds) {
    let x = (row.min.x + width.max(0.0)).min(row.max.x);
    (Bounds { max: row.max.with_x(x), ..row }, Bounds { min: row.min.with_x(x), ..row })
}

/// All but the last `width` of a row, and that.
pub fn split_right(row: Bounds, width: f64) -> (Bounds, Bounds) {
    split_left(row, row.size().x - width)
}

/// A row as `count` equal cells with small gaps.
pub fn cells(row: Bounds, count: usize) -> impl Iterator<Item = Bounds> {
    const GAP: f64 = 6.0;
    let pitch = (row.size().x + GAP) / count as f64;
    (0..count).map(move |cell| {
        Bounds::new(row.min + DVec2::X * pitch * cell as f64, row.size().with_x(pitch - GAP))
    })
}

/// How far across `bounds` a point is, from 0 to 1.
pub fn share_across(bounds: Bounds, point: DVec2) -> f64 {
    ((point.x - bounds.min.x) / bounds.size().x.max(1.0)).clamp(0.0, 1.0)
}

/// A number to about four figures, with no more digits than it needs.
pub fn brief(number: f64) -> String {
    let size = number.abs();
    if number == 0.0 {
        "0".to_owned()
    } else if size.is_finite() && !(1e-3..1e7).contains(&size) {
        format!("{number:.2e}")
    } else {
        let decimals = (3.0 - size.log10().floor()).max(0.0) as usize;
        let digits = format!("{number:.decimals$}");
        if decimals == 0 {
            digits
        } else {
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}
