//! The panel at the right of the window. The game's view shrinks to make room for it.

use glam::DVec2;

use super::inspector::Inspector;
use super::profile::Profile;
use super::tuning::{FOOTER_HEIGHT, Tuning};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::palette::{MUTED, PANEL};
use crate::ui::action::{Action, Tab};
use crate::ui::form::{BUTTON_HEIGHT, Column, FAINT, Form, MARGIN, cells};

/// In logical pixels; but never over half the window.
const WIDTH: f64 = 320.0;

const TABS: [(Tab, &str); 3] =
    [(Tab::Tuning, "Tune"), (Tab::Inspector, "Inspect"), (Tab::Profile, "Profile")];

#[derive(Default)]
pub struct Sidebar {
    pub tab: Option<Tab>,
    pub tuning: Tuning,
    pub inspector: Inspector,
    pub profile: Profile,
    scroll: f64,
    /// How much taller the contents were than the room for them, when last drawn.
    overflow: f64,
}

impl Sidebar {
    pub fn toggle(&mut self, tab: Tab) {
        self.tab = (self.tab != Some(tab)).then_some(tab);
        self.tuning.typing = None;
        self.profile = Profile::default();
        self.scroll = 0.0;
    }

    pub fn width(&self, window: DVec2) -> f64 {
        if self.tab.is_some() { WIDTH.min((window.x / 2.0).floor()) } else { 0.0 }
    }

    pub fn scroll_by(&mut self, pixels: f64) {
        self.scroll = (self.scroll + pixels).clamp(0.0, self.overflow);
    }

    pub fn paint(&mut self, form: &mut Form, game: &mut Game) {
        let Some(open) = self.tab else { return };
        let window = form.canvas.size();
        let panel = Bounds { min: DVec2::X * (window.x - self.width(window)), max: window };
        form.canvas.rect(panel.grown(1.0), 0.0, PANEL);
        form.canvas.line(panel.min, panel.min.with_y(window.y), 2.0, FAINT);
        form.hotspot(panel, Action::Nothing);

        let inside = panel.grown(-MARGIN);
        let tabs = Column::new(inside).row(BUTTON_HEIGHT);
        for (cell, (tab, title)) in cells(tabs, TABS.len()).zip(TABS) {
            form.button(cell, title, Action::ToggleTab(tab), tab == open);
        }
        let footer = inside.max.y - if open == Tab::Tuning { FOOTER_HEIGHT } else { 0.0 };
        let room =
            Bounds { min: panel.min.with_y(tabs.max.y + 6.0), max: panel.max.with_y(footer) };
        let top = room.min.y - self.scroll;
        let mut column = Column::new(Bounds { min: inside.min.with_y(top), ..inside });
        form.clipped(room, |form| match open {
            Tab::Tuning => self.tuning.paint(form, &mut column, game.params()),
            Tab::Inspector => self.inspector.paint(form, &mut column, game),
            Tab::Profile => {
                self.profile.sample(game);
                self.profile.paint(form, &mut column, game);
            }
        });
        self.overflow = (column.bottom() - top - room.size().y).max(0.0);
        self.scroll_by(0.0);
        self.paint_scroll_bar(form, room);
        if open == Tab::Tuning {
            form.canvas.line(room.max.with_x(room.min.x), room.max, 1.0, FAINT);
            self.tuning.paint_footer(form, Bounds { min: inside.min.with_y(footer), ..inside });
        }
    }

    fn paint_scroll_bar(&self, form: &mut Form, room: Bounds) {
        let height = room.size().y;
        if self.overflow > 0.0 && height > 0.0 {
            let shrink = height / (height + self.overflow);
            let corner = DVec2::new(room.max.x - 6.0, room.min.y + self.scroll * shrink);
            form.canvas.rect(
                Bounds::new(corner, DVec2::new(3.0, height * shrink)),
                1.5,
                MUTED.with_alpha(0.5),
            );
        }
    }
}
