//! The tuning panel: every parameter of the scripts in use, as a slider, a switch or a choice.

use std::collections::HashMap;

use glam::DVec2;

use crate::draw::Align;
use crate::geometry::Bounds;
use crate::live::Live;
use crate::message::Event;
use crate::render::palette::{ACCENT, COOL, INK, MUTED};
use crate::source::{Param, ParamInfo, ScriptKind};
use crate::ui::action::Action;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, Column, FAINT, Form, SMALL, brief, cells, parts, split_right,
};
use crate::ui::input::Keystroke;
use crate::ui::scale::Scale;
use crate::ui::text_field::TextField;

// In logical pixels.
const CAPTION_HEIGHT: f64 = 22.0;
const SLIDER_HEIGHT: f64 = 18.0;
const VALUE_WIDTH: f64 = 120.0;
const RESET_WIDTH: f64 = 44.0;
pub const FOOTER_HEIGHT: f64 = 84.0;
const CHOICES_IN_A_ROW: usize = 3;
const ADVICE: &str =
    "Click a value to type it. What a scene reads in its setup waits for a restart.";

#[derive(Default)]
pub struct Tuning {
    /// A parameter, and the value that is being typed for it.
    pub typing: Option<(String, TextField)>,
    pub hides_fields: bool,
    /// What the parameter under the cursor is for.
    pub about: Option<String>,
    /// The value that each open-ended slider is laid out around. It holds still during a drag.
    anchors: HashMap<String, f64>,
}

impl Tuning {
    pub fn key(&mut self, key: &Keystroke, live: &mut Live) {
        match (key.name.as_str(), self.typing.take()) {
            ("enter", Some((name, line))) if !line.text().trim().is_empty() => {
                live.send(Event::Set { name, value: Some(Param::parse(line.text().trim())) });
            }
            ("enter" | "escape", _) | (_, None) => {}
            (_, Some((name, mut line))) => {
                line.edit(key);
                self.typing = Some((name, line));
            }
        }
    }

    pub fn paint(&mut self, form: &mut Form, column: &mut Column, mut params: Vec<ParamInfo>) {
        self.about = None;
        params.retain(|param| !param.spec.hidden);
        // Fields act at once and on everything, so they are what a player reaches for first.
        params.sort_by_key(|param| !param.name.starts_with(ScriptKind::Field.folder()));
        if params.is_empty() {
            column.row(8.0);
            column.paragraph(form, "No script in use declares any params.", BODY, MUTED);
        }
        let top = column.row(0.0).min;
        for group in params.chunk_by(|a, b| parts(&a.name).0 == parts(&b.name).0) {
            column.heading(form, parts(&group[0].name).0);
            self.paint_params(form, column, group);
        }
        let first_heading = Bounds::new(top + DVec2::Y * 8.0, column.row(0.0).size().with_y(22.0));
        let text = if self.hides_fields { "show arrows" } else { "hide arrows" };
        form.link(split_right(first_heading, 76.0).1, text, Action::ToggleFields);
    }

    pub fn paint_params(&mut self, form: &mut Form, column: &mut Column, params: &[ParamInfo]) {
        for param in params {
            let top = column.row(0.0);
            self.paint_param(form, column, param);
            if form.hovers(Bounds { max: column.row(3.0).max, ..top }) {
                self.about.clone_from(&param.spec.about);
            }
        }
    }

    pub fn paint_footer(&self, form: &mut Form, footer: Bounds) {
        let mut column = Column::new(footer);
        column.row(6.0);
        let words = column.row(footer.size().y - BUTTON_HEIGHT - 6.0);
        let about = self.about.as_deref().unwrap_or(ADVICE);
        form.clipped(words, |form| Column::new(words).paragraph(form, about, SMALL, MUTED));
        let buttons =
            [("Reset all", Action::ResetAll), ("Keep", Action::Keep), ("Restart", Action::Restart)];
        for (cell, (text, action)) in cells(column.row(BUTTON_HEIGHT), buttons.len()).zip(buttons) {
            form.button(cell, text, action, false);
        }
    }

    fn paint_param(&mut self, form: &mut Form, column: &mut Column, param: &ParamInfo) {
        let set = |value| Action::Set { name: param.name.clone(), value };
        let (caption, field) = split_right(column.row(CAPTION_HEIGHT), VALUE_WIDTH);
        let (caption, reset) = split_right(caption, if param.live { RESET_WIDTH } else { 0.0 });
        form.label(caption, &parts(&param.name).1.replace('_', " "), BODY, INK);
        if param.live {
            form.link(reset, "reset", set(None));
        }
        let color = if param.live { ACCENT } else { COOL };
        match param.value {
            _ if !param.spec.choices.is_empty() => {
                for choices in param.spec.choices.chunks(CHOICES_IN_A_ROW) {
                    let row = cells(
                        column.row(BUTTON_HEIGHT),
                        param.spec.choices.len().min(CHOICES_IN_A_ROW),
                    );
                    for (cell, choice) in row.zip(choices) {
                        form.button(
                            cell,
                            &choice.to_string(),
                            set(Some(choice.clone())),
                            *choice == param.value,
                        );
                    }
                    column.row(4.0);
                }
            }
            Param::Switch(on) => {
                form.hotspot(field, set(Some(Param::Switch(!on))));
                let groove =
                    Bounds::centred(split_right(field, 32.0).1.centre(), DVec2::new(32.0, 18.0));
                form.canvas.rect(groove, 9.0, if on { color } else { MUTED.with_alpha(0.35) });
                form.canvas.circle(
                    groove.centre() + DVec2::X * if on { 7.0 } else { -7.0 },
                    7.0,
                    INK,
                );
            }
            Param::Number(number) => {
                self.paint_value(form, field, param, &brief(number));
                let (groove, scale) = (column.row(SLIDER_HEIGHT), self.scale(param, number));
                form.hotspot(
                    groove.grown(2.0),
                    Action::Slide { name: param.name.clone(), scale, groove },
                );
                form.slider(groove, scale.share(number), color);
            }
            ref text => self.paint_value(form, field, param, &text.to_string()),
        }
    }

    fn scale(&mut self, param: &ParamInfo, value: f64) -> Scale {
        let anchor = self.anchors.entry(param.name.clone()).or_insert(value);
        if !Scale::of(&param.spec, *anchor).holds(value) {
            *anchor = value;
        }
        Scale::of(&param.spec, *anchor)
    }

    fn paint_value(&self, form: &mut Form, field: Bounds, param: &ParamInfo, shown: &str) {
        let hovered = form.hotspot(field, Action::Type { name: param.name.clone() });
        let typing = self.typing.as_ref().filter(|(name, _)| *name == param.name);
        if hovered || typing.is_some() {
            form.canvas.rect(Bounds { max: field.max + DVec2::X * 4.0, ..field }, 4.0, FAINT);
        }
        if let Some((_, line)) = typing {
            return line.paint(form, Bounds { min: field.min + DVec2::X * 6.0, ..field });
        }
        let shown =
            param.spec.unit.as_ref().map_or(shown.to_owned(), |unit| format!("{shown} {unit}"));
        form.label(
            field,
            &shown,
            BODY.align(Align::Right),
            if param.live { ACCENT } else { MUTED },
        );
    }
}
