//! The list of keys, and the line in the corner that says how to see it.

use glam::DVec2;

use super::form::{BODY, Column, Form, HEADING, MARGIN, SMALL, cells, split_left};
use super::keyboard::BINDINGS;
use crate::live::Live;
use crate::render::palette::{ACCENT, BAD, INK, MUTED, PANEL};
use crate::world::draw::Bounds;

// In logical pixels.
const WIDEST: f64 = 720.0;
const ROW_HEIGHT: f64 = 25.0;
const KEY_WIDTH: f64 = 104.0;

const MOUSE: [(&str, &str); 2] = [("wheel", "zoom"), ("right drag", "pan")];

pub fn paint(form: &mut Form, view: DVec2, scene: &str, scene_keys: &[(String, String)]) {
    let ours =
        BINDINGS.iter().map(|binding| (binding.keys[0], binding.purpose)).chain(MOUSE).collect();
    let theirs = scene_keys.iter().map(|(key, purpose)| (key.as_str(), purpose.as_str())).collect();
    let lists: [(&str, Vec<_>); 2] = [(scene, theirs), ("everywhere", ours)];
    let rows = lists.iter().map(|(_, keys)| keys.len() + 1).max().unwrap_or(1) as f64;
    let size = DVec2::new(WIDEST, rows * ROW_HEIGHT + 2.0 * MARGIN).min(view - MARGIN);
    let card = Bounds::centred(view / 2.0, size);
    form.card(card);
    let height = (size.y - 2.0 * MARGIN) / rows;
    for (half, (title, keys)) in cells(card.grown(-MARGIN), 2).zip(lists) {
        let mut column = Column::new(half);
        form.label(column.row(height), &title.to_uppercase(), HEADING, ACCENT);
        if keys.is_empty() {
            form.label(column.row(height), "This scene lists no keys.", BODY, MUTED);
        }
        for (key, purpose) in keys {
            let row = column.row(height);
            let used = form.keycap(row, &label_of(key)).min.x - row.min.x;
            form.label(split_left(row, used.max(KEY_WIDTH)).1, purpose, BODY, INK);
        }
    }
}

/// Function keys have a capital on every keyboard.
fn label_of(key: &str) -> String {
    let is_function = key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    if is_function { key.to_uppercase() } else { key.to_owned() }
}

/// Always in the bottom left corner: the way in to everything else, and any lasting mode.
pub fn paint_hint(form: &mut Form, view: DVec2, live: &Live) {
    let parts = [
        ("F1 keys", INK.with_alpha(0.85), true),
        ("F2 tune", INK.with_alpha(0.85), true),
        ("tab scenes", INK.with_alpha(0.85), true),
        ("slow motion", ACCENT, live.slow_motion()),
        ("● recording", BAD, live.is_recording()),
    ];
    let parts = parts.into_iter().filter(|&(.., shown)| shown);
    let pitch = |form: &Form, text| form.canvas.text_width(text, SMALL) + MARGIN;
    let width: f64 = parts.clone().map(|(text, ..)| pitch(form, text)).sum();
    let mut row =
        Bounds::new(DVec2::new(MARGIN / 2.0, view.y - 30.0), DVec2::new(width + 4.0, 22.0));
    form.canvas.rect(row, 6.0, PANEL.with_alpha(0.6));
    row = split_left(row, 10.0).1;
    for (text, color, _) in parts {
        form.label(row, text, SMALL, color);
        row = split_left(row, pitch(form, text)).1;
    }
}
