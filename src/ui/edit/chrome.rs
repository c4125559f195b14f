//! The editor's buttons, its line of advice and its side panel.

use glam::DVec2;

use super::bindings::PLAY_KEY;
use super::tools::Tools;
use crate::draw::Align;
use crate::editor::{Document, Model};
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, BAD, INK, MUTED, PANEL};
use crate::ui::command::Command;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, Column, FAINT, Form, MARGIN, SMALL, TITLE, cells, split_left, split_right,
};

// In logical pixels.
pub const GAP: f64 = 6.0;
pub const BAR_HEIGHT: f64 = BUTTON_HEIGHT + 2.0 * GAP;
const BUTTON_WIDTH: f64 = 76.0;
const TOOL_BOX_WIDTH: f64 = 100.0;
const LEAST_PITCH: f64 = 17.0;
pub const FOOTER_HEIGHT: f64 = 52.0;

/// The part of a view that no button covers.
pub fn clear_part(view: DVec2) -> Bounds {
    let min = DVec2::new(TOOL_BOX_WIDTH, BAR_HEIGHT) + 2.0 * GAP;
    Bounds { min, max: (view - DVec2::Y * BAR_HEIGHT).max(min + 1.0) }
}

/// In a narrow view the buttons shrink, and keep only their first words.
pub fn paint_bar(form: &mut Form, view: DVec2, buttons: Vec<(&str, Command, bool)>) {
    let (wanted, room) = (buttons.len() as f64 * (BUTTON_WIDTH + GAP) + GAP, view.x - 2.0 * GAP);
    let card = Bounds::new(DVec2::splat(GAP), DVec2::new(wanted.min(room), BAR_HEIGHT));
    form.card(card);
    for (cell, (text, command, lit)) in cells(card.grown(-GAP), buttons.len()).zip(buttons) {
        let text = text.split_once(' ').filter(|_| wanted > room).map_or(text, |(first, _)| first);
        form.button(cell, text, command.into(), lit);
    }
}

/// The tools down the left, and along the bottom how to use the one that is `chosen`.
pub fn paint_tool_box<T: Tools>(form: &mut Form, view: DVec2, chosen: usize) {
    let (count, room) = (T::tools().count() as f64, view.y - 2.0 * BAR_HEIGHT - 4.0 * GAP);
    let pitch = (room / count).clamp(LEAST_PITCH, BUTTON_HEIGHT + 4.0).floor();
    let between = if pitch > BUTTON_HEIGHT { 4.0 } else { 1.0 };
    let size = DVec2::new(TOOL_BOX_WIDTH, count * pitch + 2.0 * GAP - between);
    let card = Bounds::new(DVec2::new(GAP, BAR_HEIGHT + 2.0 * GAP), size);
    form.card(card);
    let mut column = Column::new(card.grown(-GAP));
    for (place, tool) in T::tools().enumerate() {
        let (row, lit) = (column.row(pitch - between), place == chosen);
        form.button(row, "", Command::Tool(place).into(), lit);
        form.label(row.grown(-8.0), tool.name, BODY, if lit { PANEL } else { INK });
        let key = SMALL.align(Align::Right);
        form.label(row.grown(-8.0), &tool.key.to_uppercase(), key, if lit { PANEL } else { MUTED });
        column.row(between);
    }
    let hint = T::tools().nth(chosen).map_or("", |tool| tool.hint);
    let width = (form.canvas.text_width(hint, BODY) + 21.0).min(view.x - 2.0 * GAP);
    let row = Bounds::new(
        DVec2::new(GAP, view.y - GAP - BUTTON_HEIGHT),
        DVec2::new(width, BUTTON_HEIGHT),
    );
    form.canvas.rect(row, 6.0, PANEL.with_alpha(0.8));
    form.label(row.grown(-10.0), hint, BODY, INK);
}

/// The file's name, and whatever stands in the way of saving it.
pub fn paint_heading<M: Model>(form: &mut Form, column: &mut Column, document: &Document<M>) {
    let name = document.place().file.file_name().unwrap_or_default().to_string_lossy();
    let (title, state) = split_right(column.row(BUTTON_HEIGHT), 60.0);
    form.label(title, &name, TITLE, INK);
    let (text, color) = if document.is_unsaved() { ("unsaved", ACCENT) } else { ("saved", MUTED) };
    form.label(state, text, SMALL.align(Align::Right), color);
    if let Some(obstacle) = document.obstacle() {
        let first_line = obstacle.lines().next().unwrap_or_default();
        column.paragraph(form, &format!("It will not be replaced: it {first_line}."), SMALL, BAD);
        column.row(GAP);
        form.button(column.row(BUTTON_HEIGHT), "Save a copy", Command::SaveCopy.into(), true);
    }
    column.row(GAP);
}

/// The foot of the side panel: what the control under the cursor is `about`, or else some advice.
pub fn paint_footer(form: &mut Form, panel: Bounds, about: Option<&str>) {
    let top = panel.max.y - FOOTER_HEIGHT;
    form.canvas.line(panel.min.with_y(top), panel.max.with_y(top), 1.0, FAINT);
    let words = Bounds { min: panel.min.with_y(top - 10.0), ..panel }.grown(-MARGIN);
    let advice = "Click a value to type it: Lua will do.\nErase it for the default.";
    Column::new(words).paragraph(form, about.unwrap_or(advice), SMALL, MUTED);
}

/// Over a game that is played from the editor.
pub fn paint_way_back(form: &mut Form, view: DVec2) {
    let row = Bounds::centred(DVec2::new(view.x / 2.0, 16.0), DVec2::new(142.0, 25.0));
    form.canvas.rect(row, 6.0, PANEL.with_alpha(0.7));
    let (cap, words) = split_left(row.grown(-4.0), 34.0);
    form.keycap(cap, &PLAY_KEY.to_uppercase());
    form.label(words, "back to the editor", SMALL, INK);
}
