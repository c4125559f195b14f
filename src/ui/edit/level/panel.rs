//! The side panel: every key of what is selected, or with nothing selected the level's own.

use std::sync::Arc;

use glam::DVec2;

use super::state::LevelTools;
use crate::draw::{Align, Color};
use crate::editor::level::{Level, List, Owner, Property, references};
use crate::editor::{Editor, Literal, Table};
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, INK, MUTED, of_body};
use crate::source::{Param, ParamInfo, Source};
use crate::text::shorten;
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, Column, FAINT, Form, LINE, SMALL, cells, split_left, split_right,
};
use crate::ui::panels::tuning::Tuning;

const ROW_HEIGHT: f64 = 22.0;
/// The keys that get a whole row, at the top and at the bottom. The others get half.
const FIRST: [&str; 5] = ["name", "kind", "about", "scene", "color"];
const LAST: [&str; 4] = ["follow", "ignores", "data", "points"];
/// The colours on offer, beside those that bodies are given by default.
const SWATCHES: [u32; 4] = [0xffffff, 0xe6cf94, 0x3d8fd6, 0x07090c];
/// More bytes than a row has room for.
const LONGEST_SHOWN: usize = 120;

impl LevelTools {
    /// The value in a property, as it would be typed.
    pub(super) fn shown_in(&self, property: &Property, editor: &Editor<Level>) -> Option<String> {
        if property.param.is_some() {
            let (params, name) = (self.params_of(property.owner, editor), property.to_string());
            return Some(params.into_iter().find(|param| param.name == name)?.value.to_string());
        }
        Some(
            match editor.model().keys_of(property.owner, &self.selection).0.get(&property.key)? {
                Literal::Text(words) if property.takes_words() => words.clone(),
                value => value.to_string(),
            },
        )
    }

    /// The parameters of every script that `owner` has, each under the name of its property.
    pub(super) fn params_of(&self, owner: Owner, editor: &Editor<Level>) -> Vec<ParamInfo> {
        if owner == Owner::Selection && self.selection.is_empty() {
            return Vec::new();
        }
        let (table, keys) = editor.model().keys_of(owner, &self.selection);
        let scripts = keys.into_iter().flat_map(|key| attached(table, &Property::new(owner, key)));
        scripts
            .flat_map(|(property, reference)| property.params(&reference, editor.game()))
            .collect()
    }
}

/// Each script at a key, with its own property.
fn attached(table: &Table, key: &Property) -> Vec<(Property, Table)> {
    let scripts = key.script_kind().map(|_| references(table, &key.key)).unwrap_or_default();
    let with_property = |(place, reference): (usize, Table)| {
        let name = reference.list[0].text().unwrap_or_default().to_owned();
        (Property { script: Some((place, name)), ..key.clone() }, reference)
    };
    scripts.into_iter().enumerate().map(with_property).collect()
}

pub struct Panel<'a> {
    pub tools: &'a LevelTools,
    pub editor: &'a Editor<Level>,
    pub controls: &'a mut Tuning,
    pub column: &'a mut Column,
}

impl Panel<'_> {
    pub fn paint(&mut self, form: &mut Form) {
        if let Some(property) = &self.tools.choosing {
            return self.paint_choices(form, property);
        }
        let owner = if self.tools.selection.is_empty() { Owner::Level } else { Owner::Selection };
        self.paint_title(form);
        let (table, mut keys) = self.editor.model().keys_of(owner, &self.tools.selection);
        // A key that is a mistake is listed too, so that it can be erased.
        let given = table.keys.keys().map(String::as_str).filter(|_| owner == Owner::Selection);
        keys.extend(Vec::from_iter(given.filter(|key| !keys.contains(key))));
        let properties = keys.into_iter().map(|key| Property::new(owner, key));
        let (scripts, plain): (Vec<_>, Vec<_>) =
            properties.partition(|it| it.script_kind().is_some());
        let (first, rest): (Vec<_>, Vec<_>) =
            plain.into_iter().partition(|it| FIRST.contains(&&*it.key));
        let (last, narrow): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| LAST.contains(&&*it.key));
        let (used, unused): (Vec<_>, Vec<_>) =
            scripts.iter().partition(|it| table.get(&it.key).is_some());

        first.iter().for_each(|property| self.paint_wide(form, property));
        used.iter().for_each(|property| self.paint_scripts(form, table, property));
        if !used.is_empty() && !narrow.is_empty() {
            self.column.heading(form, "keys");
        }
        for pair in narrow.chunks(2) {
            let row = cells(self.column.row(ROW_HEIGHT), 2);
            row.zip(pair).for_each(|(cell, property)| self.paint_key(form, cell, property));
        }
        last.iter().for_each(|property| self.paint_wide(form, property));
        unused.iter().for_each(|property| self.paint_scripts(form, table, property));
    }

    fn paint_title(&mut self, form: &mut Form) {
        let selection = &self.tools.selection;
        let Some(first) = selection.first() else { return self.column.heading(form, "the level") };
        let alike = selection.iter().filter(|id| id.list == first.list).count();
        let title = match (alike, selection.len() - alike) {
            (1, 0) => format!("{} {}", first.list.noun(), first.index + 1),
            (_, 0) => format!("{alike} {}", first.list.key()),
            (_, others) => format!("{alike} of {}, {others} more", first.list.key()),
        };
        self.column.heading(form, &title);
        let (rest, delete) = split_right(self.last_row(), 50.0);
        form.link(delete, "delete", Command::Delete.into());
        form.link(split_right(rest, 66.0).1, "duplicate", Command::Duplicate.into());
    }

    /// That of the heading which has just been painted.
    fn last_row(&mut self) -> Bounds {
        let end = self.column.row(0.0);
        Bounds { min: end.min - DVec2::Y * ROW_HEIGHT, ..end }
    }

    fn paint_wide(&mut self, form: &mut Form, property: &Property) {
        let row = self.column.row(ROW_HEIGHT);
        self.paint_key(form, row, property);
        if property.key == "color" {
            let colors = (1..=8).map(of_body).chain(SWATCHES.map(Color::rgb));
            for (cell, color) in cells(self.column.row(ROW_HEIGHT), 12).zip(colors) {
                let lit = form.hotspot(cell, set(property, Some(&color.to_string())));
                form.canvas.circle(cell.centre(), 8.0, if lit { INK } else { FAINT });
                form.canvas.circle(cell.centre(), 7.0, color);
            }
        }
    }

    fn paint_key(&mut self, form: &mut Form, cell: Bounds, property: &Property) {
        let (name, face) = (property.to_string(), cell.grown(-1.0));
        let is_chosen = !self.choices(property).is_empty();
        let action = if is_chosen {
            Command::Choose(name.clone()).into()
        } else {
            Action::Type { name: name.clone() }
        };
        let hovered = form.hotspot(cell, action);
        form.canvas.rect(face, 4.0, FAINT.with_alpha(if hovered { 1.0 } else { 0.4 }));
        let inside = Bounds { min: face.min + DVec2::X * 5.0, max: face.max - DVec2::X * 5.0 };
        let (caption, field) =
            split_left(inside, form.canvas.text_width(&property.key, SMALL) + 6.0);
        form.label(caption, &property.key, SMALL, MUTED);
        match (&self.controls.typing, self.tools.shown_in(property, self.editor)) {
            (Some((typed, line)), _) if *typed == name => line.paint(form, field),
            (_, Some(text)) => {
                form.label(field, &shorten(&text, LONGEST_SHOWN), BODY.align(Align::Right), INK);
            }
            (_, None) => {}
        }
    }

    fn paint_scripts(&mut self, form: &mut Form, table: &Table, key: &Property) {
        let scripts = attached(table, key);
        self.column.heading(form, &key.key);
        let verb = if key.holds_many() || scripts.is_empty() { "+ attach" } else { "change" };
        let link = split_right(self.last_row(), 56.0).1;
        form.link(link, verb, Command::Choose(key.to_string()).into());
        for (property, reference) in scripts {
            let (title, remove) = split_right(self.column.row(ROW_HEIGHT), 56.0);
            let name = reference.text("as").or(reference.list[0].text()).unwrap_or_default();
            form.label(title, name, BODY.bold(), INK);
            form.link(remove, "remove", set(&property, None));
            self.controls.paint_params(
                form,
                self.column,
                &property.params(&reference, self.editor.game()),
            );
        }
    }

    /// The values that a key can have, if they are few. Others are typed.
    fn choices(&self, property: &Property) -> Vec<String> {
        let sources = self.editor.game().sources();
        let is_pad = self.tools.selection.first().is_some_and(|id| id.list == List::Pads);
        let folder = match property.key.as_str() {
            "scene" => Some("scenes"),
            "sprite" => Some("sprites"),
            _ => property.script_kind().map(|kind| kind.folder()),
        };
        let words = match property.key.as_str() {
            "look" if is_pad => "plain none",
            "look" => "car crate plain none",
            "touch" => "centre hull",
            "kind" => "hinge slider weld rod rope spring",
            "closed" | "collide" => "true false",
            _ => "",
        };
        let files = folder.into_iter().flat_map(|folder| sources.names(folder));
        // Only a scene that asks which level to build can play this one.
        let asks = |file: &Arc<Source>| file.text().is_ok_and(|text| text.contains("data.level"));
        let files =
            files.filter(|name| property.key != "scene" || sources.scene(name).is_some_and(asks));
        words.split_whitespace().chain(files).map(str::to_owned).collect()
    }

    fn paint_choices(&mut self, form: &mut Form, property: &Property) {
        self.column.heading(form, &property.key);
        form.link(split_right(self.last_row(), 40.0).1, "back", Command::Escape.into());
        let present = self.tools.shown_in(property, self.editor);
        let none = (!property.holds_many()).then_some(None);
        for choice in self.choices(property).into_iter().map(Some).chain(none) {
            let path =
                property.script_kind().zip(choice.as_ref()).map(|(kind, name)| kind.path(name));
            let about = path.and_then(|path| self.editor.game().check_script(&path).ok()?.about);
            let row = self.column.row(BUTTON_HEIGHT + about.as_ref().map_or(0.0, |_| LINE - 4.0));
            form.button(row, "", set(property, choice.as_deref()), false);
            let mut lines =
                Column::new(Bounds::centred(row.centre(), row.size() - DVec2::X * 16.0));
            let color = if choice == present { ACCENT } else { INK };
            form.label(
                lines.row(BUTTON_HEIGHT),
                choice.as_deref().unwrap_or("(the default)"),
                BODY,
                color,
            );
            form.label(lines.row(LINE - 12.0), &about.unwrap_or_default(), SMALL, MUTED);
            self.column.row(4.0);
        }
    }
}

fn set(property: &Property, text: Option<&str>) -> Action {
    Action::Set { name: property.to_string(), value: text.map(|text| Param::Text(text.to_owned())) }
}
