//! The list of keys, and the line in the corner that says how to see it.

use glam::DVec2;

use crate::draw::Align;
use crate::geometry::Bounds;
use crate::keys::{is_function_key, offered};
use crate::live::Live;
use crate::render::palette::{ACCENT, BAD, INK, MUTED, PANEL};
use crate::ui::bindings::Binding;
use crate::ui::form::{BODY, Column, Form, HEADING, MARGIN, SMALL, cells, split_left};

// In logical pixels.
const WIDEST: f64 = 780.0;
const ROW_HEIGHT: f64 = 25.0;
const KEY_WIDTH: f64 = 112.0;

/// The window's controls that are not among the bindings.
const OTHERS: [(&str, &str); 3] =
    [("f11", "fullscreen (also alt+enter)"), ("wheel", "zoom"), ("right drag", "pan")];

pub fn paint(
    form: &mut Form,
    scene: &str,
    scene_keys: &[(String, String)],
    bindings: impl Iterator<Item = &'static Binding>,
    claims: &[String],
) {
    let keys = bindings.map(|key| (offered(key.keys[0], claims), key.purpose));
    let keys: Vec<_> = keys.collect();
    let ours = keys.iter().map(|(key, purpose)| (key.as_str(), *purpose)).chain(OTHERS);
    let ours =
        ours.filter(|&(key, _)| key != "right drag" || !claims.iter().any(|key| key == "mouse2"));
    let theirs = scene_keys.iter().map(|(key, purpose)| (key.as_str(), purpose.as_str()));
    paint_lists(form, [(scene, theirs.collect()), ("everywhere", ours.collect())]);
}

/// Two lists side by side, each a title and then keys with their purposes.
pub fn paint_lists(form: &mut Form, lists: [(&str, Vec<(&str, &str)>); 2]) {
    let view = form.canvas.size();
    let width = WIDEST.min(view.x - MARGIN);
    let room = width / 2.0 - KEY_WIDTH - 2.0 * MARGIN;
    let lists = lists.map(|(title, keys)| (title, rows(form, keys.into_iter(), room)));
    let count = lists.iter().map(|(_, rows)| rows.len() + 1).max().unwrap_or(1) as f64;
    let size = DVec2::new(width, (count * ROW_HEIGHT + 2.0 * MARGIN).min(view.y - MARGIN));
    let card = Bounds::centred(view / 2.0, size);
    form.card(card);
    let height = (size.y - 2.0 * MARGIN) / count;
    for (half, (title, rows)) in cells(card.grown(-MARGIN), 2).zip(lists) {
        let mut column = Column::new(half);
        form.label(column.row(height), &title.to_uppercase(), HEADING, ACCENT);
        if rows.is_empty() {
            form.label(column.row(height), "This scene lists no keys.", BODY, MUTED);
        }
        for (key, words) in rows {
            let (cap, rest) = split_left(column.row(height), KEY_WIDTH);
            if let Some(key) = key {
                form.keycap(cap, &label_of(key));
            }
            form.label(rest, words, BODY, INK);
        }
    }
}

/// Each key beside the first line of its purpose, and any further lines by themselves.
fn rows<'a>(
    form: &Form,
    keys: impl Iterator<Item = (&'a str, &'a str)>,
    room: f64,
) -> Vec<(Option<&'a str>, &'a str)> {
    const MOST_LINES: usize = 3;
    let lines = |(key, purpose)| {
        let lines = form.wrap(purpose, BODY, room, MOST_LINES).into_iter().enumerate();
        lines.map(move |(number, line)| ((number == 0).then_some(key), line))
    };
    keys.flat_map(lines).collect()
}

/// Function keys have a capital on every keyboard.
fn label_of(key: &str) -> String {
    if is_function_key(key) { key.to_uppercase() } else { key.to_owned() }
}

/// What to call the window's `key` in a hint, given the keys that scripts have claimed.
pub fn hint_for(key: &str, claims: &[String]) -> String {
    label_of(&offered(key, claims))
}

/// All that a packed game shows of the host, and only while it is paused.
pub fn paint_paused(form: &mut Form, view: DVec2, claims: &[String]) {
    let card = Bounds::centred(view / 2.0, DVec2::new(320.0, 34.0));
    form.card(card);
    let [pause, list] = ["space", "f1"].map(|key| hint_for(key, claims));
    form.label(
        card,
        &format!("Paused: {pause} goes on; {list} lists the keys."),
        BODY.align(Align::Center),
        INK,
    );
}

/// In the bottom left corner: the main keys, and whether slow motion or recording is on.
pub fn paint_hint(form: &mut Form, view: DVec2, live: &Live) {
    let claims = live.game().claims();
    let [keys, tune, scenes, pause] =
        [("f1", "keys"), ("f2", "tune"), ("tab", "scenes"), ("space", "pause")]
            .map(|(key, purpose)| format!("{} {purpose}", hint_for(key, &claims)));
    let parts = [
        (keys.as_str(), INK.with_alpha(0.85), true),
        (&tune, INK.with_alpha(0.85), true),
        (&scenes, INK.with_alpha(0.85), true),
        (&pause, INK.with_alpha(0.85), claims.iter().any(|key| key == "space")),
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
