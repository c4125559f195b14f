//! The scene menu.

use glam::DVec2;

use crate::draw::Align;
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, INK, MUTED};
use crate::source::level_name;
use crate::ui::action::Action;
use crate::ui::form::{BODY, Column, FAINT, Form, MARGIN, SMALL, TITLE, split_left};
use crate::watch::BUILT_IN;

// In logical pixels.
const WIDEST: f64 = 600.0;
const ROW_HEIGHT: f64 = 30.0;
const TITLE_HEIGHT: f64 = 36.0;
const NAME_WIDTH: f64 = 120.0;
/// Each `category` that a scene can give, and its heading. Any other scene is among the first.
const CATEGORIES: [(&str, &str); 4] =
    [("game", "GAMES"), ("level", "LEVELS"), ("demo", "DEMOS"), ("benchmark", "BENCHMARKS")];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// An index into `CATEGORIES`.
    category: usize,
    name: String,
    about: String,
}

impl Entry {
    fn new(game: &Game, name: &str) -> Self {
        let path = game.sources().scene(name).map(|file| file.path.clone()).unwrap_or_default();
        let (about, given) = match game.check_script(&path) {
            Ok(info) => (info.about.unwrap_or_default(), info.category),
            Err(fault) => (format!("has an error at line {}", fault.line), None),
        };
        let given = level_name(&path).map(|_| "level".to_owned()).or(given);
        let category = CATEGORIES.iter().position(|(known, _)| Some(*known) == given.as_deref());
        Self { category: category.unwrap_or(0), name: name.to_owned(), about }
    }
}

enum Row {
    Heading(&'static str),
    /// An index into the menu's scenes.
    Scene(usize),
}

pub struct Menu {
    scenes: Vec<Entry>,
    selected: usize,
    /// The part of a notch that the wheel has turned. A touchpad sends many small parts.
    turned: f64,
}

impl Menu {
    /// In a `packed` game, the built-in scenes are left out.
    pub fn new(game: &Game, packed: bool) -> Self {
        let sources = game.sources();
        let is_built_in =
            |name: &str| sources.scene(name).is_some_and(|file| file.origin.starts_with(BUILT_IN));
        // The built-in levels are parts of games, even where a mod has changed them.
        let is_part = |name: &str| {
            let level = sources.scene(name).filter(|file| level_name(&file.path).is_some());
            level.is_some_and(|file| file.layers().any(|file| file.origin.starts_with(BUILT_IN)))
        };
        let is_listed = |name: &&str| {
            *name == game.scene() || !(is_part(name) || (packed && is_built_in(name)))
        };
        let names = sources.scene_names().filter(is_listed);
        let mut scenes: Vec<Entry> = names.map(|name| Entry::new(game, name)).collect();
        scenes.sort();
        let selected = scenes.iter().position(|entry| entry.name == game.scene()).unwrap_or(0);
        Self { scenes, selected, turned: 0.0 }
    }

    /// Moves the selection, or gives the action that `chord` chooses.
    pub fn key(&mut self, chord: &str) -> Option<Action> {
        match chord {
            "up" => self.step(-1),
            "down" => self.step(1),
            "enter" => return Some(self.choice()),
            letter => self.jump_to(letter),
        }
        None
    }

    pub fn scroll_by(&mut self, notches: f64) {
        self.turned += notches;
        self.step(-self.turned.trunc() as isize);
        self.turned = self.turned.fract();
    }

    fn step(&mut self, rows: isize) {
        let count = self.scenes.len().max(1) as isize;
        self.selected = (self.selected as isize + rows).rem_euclid(count) as usize;
    }

    /// Moves to the next scene whose name starts so.
    fn jump_to(&mut self, start: &str) {
        let count = self.scenes.len();
        let mut onward = (1..=count).map(|rows| (self.selected + rows) % count);
        self.selected =
            onward.find(|&at| self.scenes[at].name.starts_with(start)).unwrap_or(self.selected);
    }

    fn choice(&self) -> Action {
        self.scenes
            .get(self.selected)
            .map_or(Action::ToggleMenu, |entry| Action::Start(entry.name.clone()))
    }

    /// The scenes, under headings unless they are all of one category.
    fn rows(&self) -> Vec<Row> {
        let is_mixed = self.scenes.windows(2).any(|pair| pair[0].category != pair[1].category);
        let mut rows = Vec::new();
        for (at, entry) in self.scenes.iter().enumerate() {
            if is_mixed && (at == 0 || self.scenes[at - 1].category != entry.category) {
                rows.push(Row::Heading(CATEGORIES[entry.category].1));
            }
            rows.push(Row::Scene(at));
        }
        rows
    }

    pub fn paint(&self, form: &mut Form, view: DVec2) {
        form.hotspot(Bounds::new(DVec2::ZERO, view), Action::ToggleMenu);
        let trimmings = TITLE_HEIGHT + 2.0 * MARGIN;
        let all = self.rows();
        let rows =
            (((view.y - trimmings - 2.0 * MARGIN) / ROW_HEIGHT) as usize).max(1).min(all.len());
        let size =
            DVec2::new(WIDEST.min(view.x - 2.0 * MARGIN), trimmings + ROW_HEIGHT * rows as f64);
        let card = Bounds::centred(view / 2.0, size);
        form.card(card);
        let mut column = Column::new(card.grown(-MARGIN));
        let title = column.row(TITLE_HEIGHT).grown(-8.0);
        form.label(title, "Scenes", TITLE, INK);
        form.label(title, "↑ ↓ and enter, or click", SMALL.align(Align::Right), MUTED);

        let is_selected = |row: &Row| matches!(row, Row::Scene(at) if *at == self.selected);
        let selected = all.iter().position(is_selected).unwrap_or(0);
        for shown in &all[selected.saturating_sub(rows / 2).min(all.len() - rows)..][..rows] {
            let row = column.row(ROW_HEIGHT);
            let at = match *shown {
                Row::Scene(at) => at,
                Row::Heading(heading) => {
                    form.label(row.grown(-8.0), heading, SMALL.bold(), MUTED);
                    continue;
                }
            };
            let Entry { name, about, .. } = &self.scenes[at];
            if form.hotspot(row, Action::Start(name.clone())) || at == self.selected {
                form.canvas.rect(row, 6.0, FAINT);
            }
            let (left, right) = split_left(
                row.grown(-8.0),
                NAME_WIDTH.max(form.canvas.text_width(name, BODY.bold()) + MARGIN),
            );
            form.label(left, name, BODY.bold(), if at == self.selected { ACCENT } else { INK });
            form.label(right, about, BODY, MUTED);
        }
    }
}
