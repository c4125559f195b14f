//! The side panel: every key of what is selected, or with nothing selected the level's own.

use glam::DVec2;

use super::key_help::Help;
use super::picker::ANOTHER_LEVEL;
use super::state::LevelTools;
use crate::draw::{Align, Color};
use crate::editor::level::{Level, List, Owner, Property};
use crate::editor::{Editor, Literal, Table};
use crate::geometry::Bounds;
use crate::render::palette::{INK, MUTED, of_body};
use crate::source::{Param, ParamInfo};
use crate::text::shorten;
use crate::tilemap;
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::form::{
    BODY, BUTTON_HEIGHT, Column, FAINT, Form, SMALL, cells, split_left, split_right,
};
use crate::ui::panels::tuning::Tuning;

const ROW_HEIGHT: f64 = 22.0;
/// The keys that get a whole row, at the top and at the bottom. The others get half.
const FIRST: [&str; 5] = ["name", "kind", "about", "scene", "color"];
const LAST: [&str; 7] =
    ["ground_friction", "follow", "ignores", "data", "points", "shapes", "maps"];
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
        let scripts = keys.into_iter().flat_map(|key| Property::new(owner, key).attached(table));
        scripts
            .flat_map(|(property, reference)| property.params(&reference, editor.game()))
            .collect()
    }
}

pub struct Panel<'a> {
    pub tools: &'a LevelTools,
    pub editor: &'a Editor<Level>,
    pub controls: &'a mut Tuning,
    pub column: &'a mut Column,
}

impl Panel<'_> {
    pub fn paint(&mut self, form: &mut Form) {
        if self.tools.choosing.is_some() {
            return self.paint_picker(form);
        }
        let owner = if self.tools.selection.is_empty() { Owner::Level } else { Owner::Selection };
        self.paint_title(form);
        let (table, mut keys) = self.editor.model().keys_of(owner, &self.tools.selection);
        // A key that is a mistake is listed too, so that it can be erased.
        let given = table.keys.keys().map(String::as_str).filter(|_| owner == Owner::Selection);
        keys.extend(Vec::from_iter(given.filter(|key| !keys.contains(key))));
        let is_folded = |key: &mut &str| {
            table.get(key).is_none() && self.help(key).is_some_and(|it| it.is_rare)
        };
        let rare: Vec<&str> = keys.extract_if(.., is_folded).collect();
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
        if owner == Owner::Level {
            self.paint_maps(form, table);
            self.paint_things(form);
        } else if !rare.is_empty() {
            self.paint_rare(form, table, &rare);
        }
    }

    fn help(&self, key: &str) -> Option<&'static Help> {
        Help::find(self.tools.selection.first().map(|id| id.list), key)
    }

    fn paint_rare(&mut self, form: &mut Form, table: &Table, keys: &[&str]) {
        let verb = if self.tools.shows_rare_keys { "hide" } else { "show" };
        let text = format!("{verb} {} more keys", keys.len());
        self.column.row(8.0);
        form.link(self.column.row(ROW_HEIGHT), &text, Command::ToggleRareKeys.into());
        for key in keys.iter().filter(|_| self.tools.shows_rare_keys) {
            match Property::new(Owner::Selection, key) {
                scripts if scripts.script_kind().is_some() => {
                    self.paint_scripts(form, table, &scripts)
                }
                plain => self.paint_wide(form, &plain),
            }
        }
    }

    /// A link for each of the mod's maps, which adds it to those of the level.
    fn paint_maps(&mut self, form: &mut Form, level: &Table) {
        let (property, sources) =
            (Property::new(Owner::Level, "maps"), self.editor.game().sources());
        for name in sources.iter().filter_map(|file| tilemap::name(&file.path)) {
            let mut maps = level.get("maps").map_or(Table::empty(), Literal::table).clone();
            maps.list.push(Table::of([name]).into());
            let action = set(&property, Some(&maps.to_string()));
            form.link(self.column.row(ROW_HEIGHT), &format!("+ the map {name}"), action);
        }
    }

    fn paint_things(&mut self, form: &mut Form) {
        let level = self.editor.model();
        for list in List::ALL.into_iter().filter(|&list| !level.things(list).is_empty()) {
            self.column.heading(form, list.key());
            for id in level.ids_in(list) {
                let row = self.column.row(ROW_HEIGHT);
                if !row.overlaps(form.canvas.open_part()) {
                    continue;
                }
                let (thing, select) = (level.thing(id), Command::Select(list, id.index));
                let script = Property::new(Owner::Selection, "script").attached(thing).pop();
                let script = script.and_then(|(property, _)| Some(property.script?.1));
                let words = [thing.text("name"), thing.text("kind"), script.as_deref()];
                if form.hotspot(row, select.into()) {
                    form.canvas.rect(row, 4.0, FAINT);
                }
                let words = Vec::from_iter(words.into_iter().flatten()).join(", ");
                let (caption, words) =
                    (format!("{} {}", list.noun(), id.index + 1), shorten(&words, 30));
                form.entry(row.grown(-4.0), &caption, &words);
            }
        }
    }

    fn paint_title(&mut self, form: &mut Form) {
        let selection = &self.tools.selection;
        let Some(first) = selection.first() else {
            let open = Command::Choose(Property::new(Owner::Level, ANOTHER_LEVEL).to_string());
            let buttons = [("Open or new", open), ("Start game here", Command::StartGameHere)];
            for (cell, (text, command)) in cells(self.column.row(BUTTON_HEIGHT), 2).zip(buttons) {
                form.button(cell, text, command.into(), false);
            }
            return self.column.heading(form, "the level");
        };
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

    /// The row of the heading that has just been painted.
    pub(super) fn last_row(&mut self) -> Bounds {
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
        let is_chosen = !self.tools.values_of(property, self.editor).is_empty();
        let action = if is_chosen {
            Command::Choose(name.clone()).into()
        } else {
            Action::Type { name: name.clone() }
        };
        let hovered = form.hotspot(cell, action);
        let (default, unit) =
            self.explain(property, hovered).map_or(("", ""), |it| (it.default, it.unit));
        form.canvas.rect(face, 4.0, FAINT.with_alpha(if hovered { 1.0 } else { 0.4 }));
        let inside = Bounds { min: face.min + DVec2::X * 5.0, max: face.max - DVec2::X * 5.0 };
        let (caption, field) =
            split_left(inside, form.canvas.text_width(&property.key, SMALL) + 6.0);
        form.label(caption, &property.key, SMALL, MUTED);
        match (&self.controls.typing, self.tools.shown_in(property, self.editor)) {
            (Some((typed, line)), _) if *typed == name => line.paint(form, field),
            (_, given) => {
                let width =
                    if unit.is_empty() { 0.0 } else { form.canvas.text_width(unit, SMALL) + 4.0 };
                let is_number = given.as_deref().unwrap_or(default).parse::<f64>().is_ok();
                let (field, after) = split_right(field, if is_number { width } else { 0.0 });
                match given {
                    Some(text) => form.label(
                        field,
                        &shorten(&text, LONGEST_SHOWN),
                        BODY.align(Align::Right),
                        INK,
                    ),
                    None => {
                        form.label(field, default, SMALL.align(Align::Right), MUTED.with_alpha(0.6))
                    }
                }
                if is_number {
                    form.label(after, unit, SMALL.align(Align::Right), MUTED.with_alpha(0.6));
                }
            }
        }
    }

    /// The help for a property, which goes to the foot of the panel while it `is_hovered`.
    fn explain(&mut self, property: &Property, is_hovered: bool) -> Option<&'static Help> {
        let help = self.help(&property.key)?;
        if is_hovered {
            self.controls.about = Some(help.about.to_owned());
        }
        Some(help)
    }

    fn paint_scripts(&mut self, form: &mut Form, table: &Table, key: &Property) {
        let scripts = key.attached(table);
        self.column.heading(form, &key.key);
        let verb = if key.holds_many() || scripts.is_empty() { "+ attach" } else { "change" };
        let heading = self.last_row();
        self.explain(key, form.hovers(heading));
        let link = split_right(heading, 56.0).1;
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
}

pub(super) fn set(property: &Property, text: Option<&str>) -> Action {
    Action::Set { name: property.to_string(), value: text.map(|text| Param::Text(text.to_owned())) }
}
