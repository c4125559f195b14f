//! The list from which a property's value is chosen, or another level. Typing searches it.

use std::sync::Arc;

use glam::DVec2;

use super::panel::{Panel, set};
use super::state::LevelTools;
use crate::editor::Editor;
use crate::editor::level::{JOINT_KINDS, Level, List, Property};
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, INK, MUTED};
use crate::source::{LEVELS, Source};
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::form::{BODY, BUTTON_HEIGHT, Column, FAINT, Form, LINE, SMALL, split_right};

/// A made-up property key, under which the picker lists levels to open.
pub const ANOTHER_LEVEL: &str = "level to open or make";

pub(super) struct Choice {
    name: String,
    about: Option<String>,
    pub action: Action,
}

impl LevelTools {
    /// The values that a key can have, if they are few. Others are typed.
    pub(super) fn values_of(&self, property: &Property, editor: &Editor<Level>) -> Vec<String> {
        let sources = editor.game().sources();
        let is_pad = self.selection.first().is_some_and(|id| id.list == List::Pads);
        let folder = match property.key.as_str() {
            "scene" => Some("scenes"),
            "sprite" => Some("sprites"),
            ANOTHER_LEVEL => Some(LEVELS),
            _ => property.script_kind().map(|kind| kind.folder()),
        };
        let words: &[&str] = match property.key.as_str() {
            "look" if is_pad => &["plain", "none"],
            "look" => &["car", "crate", "plain", "none"],
            "touch" => &["centre", "hull"],
            "kind" => &JOINT_KINDS,
            "closed" | "collide" | "curved" | "fixed_angle" => &["true", "false"],
            _ => &[],
        };
        let files = folder.into_iter().flat_map(|folder| sources.names(folder));
        // Only a scene that asks which level to build can play this one.
        let asks = |file: &Arc<Source>| file.text().is_ok_and(|text| text.contains("data.level"));
        let files =
            files.filter(|name| property.key != "scene" || sources.scene(name).is_some_and(asks));
        words.iter().copied().chain(files).map(str::to_owned).collect()
    }

    /// The choices that match what has been typed, the best first.
    pub(super) fn choices(&self, editor: &Editor<Level>) -> Vec<Choice> {
        let Some((property, search)) = &self.choosing else { return Vec::new() };
        let (typed, is_level) = (search.text().trim().to_owned(), property.key == ANOTHER_LEVEL);
        let choice = |name: String| {
            let path = property.script_kind().map(|kind| kind.path(&name));
            let about = path.and_then(|path| editor.game().check_script(&path).ok()?.about);
            let open = || Command::Open(name.clone()).into();
            Choice {
                action: if is_level { open() } else { set(property, Some(&name)) },
                name,
                about,
            }
        };
        let sought = typed.to_lowercase();
        let rank = |Choice { name, about, .. }: &Choice| {
            let (name, about) = (name.to_lowercase(), about.as_deref().unwrap_or_default());
            let fits = [name == sought, name.starts_with(&sought), name.contains(&sought)];
            fits.into_iter().chain([about.to_lowercase().contains(&sought)]).position(|fits| fits)
        };
        let mut choices: Vec<_> =
            self.values_of(property, editor).into_iter().map(choice).collect();
        choices.retain(|choice| rank(choice).is_some());
        choices.sort_by_cached_key(rank);
        if is_level && !typed.is_empty() && choices.first().is_none_or(|best| best.name != typed) {
            choices.insert(0, Choice { about: Some("A new level".into()), ..choice(typed) });
        } else if !is_level && typed.is_empty() && !property.holds_many() {
            let (name, action) = ("(the default)".into(), set(property, None));
            choices.push(Choice { name, about: None, action });
        }
        choices
    }
}

impl Panel<'_> {
    pub(super) fn paint_picker(&mut self, form: &mut Form) {
        let Some((property, search)) = &self.tools.choosing else { return };
        self.column.heading(form, &property.key);
        form.link(split_right(self.last_row(), 40.0).1, "back", Command::Escape.into());
        let field = self.column.row(BUTTON_HEIGHT);
        form.canvas.rect(field, 4.0, FAINT);
        search.paint(form, field.grown(-5.0));
        if search.text().is_empty() {
            form.label(field.grown(-10.0), "Type to search; enter takes the first", SMALL, MUTED);
        }
        let present = self.tools.shown_in(property, self.editor);
        for Choice { name, about, action } in self.tools.choices(self.editor) {
            self.column.row(4.0);
            let row = self.column.row(BUTTON_HEIGHT + about.as_ref().map_or(0.0, |_| LINE - 4.0));
            form.button(row, "", action, false);
            let mut lines =
                Column::new(Bounds::centred(row.centre(), row.size() - DVec2::X * 16.0));
            let color = if Some(&name) == present.as_ref() { ACCENT } else { INK };
            form.label(lines.row(BUTTON_HEIGHT), &name, BODY, color);
            form.label(lines.row(LINE - 12.0), &about.unwrap_or_default(), SMALL, MUTED);
        }
    }
}
