//! The panel at the right of the window. The game's view shrinks to make room for it.

use glam::DVec2;

use super::chart::Charts;
use super::inspector::Inspector;
use super::profile::Profile;
use super::tuning::{FOOTER_HEIGHT, Tuning};
use crate::geometry::Bounds;
use crate::live::Live;
use crate::render::palette::PANEL;
use crate::ui::action::{Action, Tab};
use crate::ui::form::{BUTTON_HEIGHT, Column, FAINT, Form, MARGIN, cells};
use crate::ui::scroll::Scroll;

/// In logical pixels, but never over this share of the window.
const WIDTH: f64 = 320.0;
const WIDEST_SHARE: f64 = 0.42;

const TABS: [(Tab, &str); 4] = [
    (Tab::Tuning, "Tune"),
    (Tab::Inspector, "Inspect"),
    (Tab::Profile, "Profile"),
    (Tab::Chart, "Chart"),
];

#[derive(Default)]
pub struct Sidebar {
    pub tab: Option<Tab>,
    pub tuning: Tuning,
    pub inspector: Inspector,
    pub profile: Profile,
    pub scroll: Scroll,
}

impl Sidebar {
    pub fn toggle(&mut self, tab: Tab) {
        self.tab = (self.tab != Some(tab)).then_some(tab);
        self.tuning.typing = None;
        self.profile = Profile::default();
        self.scroll = Scroll::default();
    }

    pub fn width(&self, window: DVec2) -> f64 {
        if self.tab.is_some() { width_in(window) } else { 0.0 }
    }

    pub fn paint(&mut self, form: &mut Form, live: &mut Live) {
        let Some(open) = self.tab else { return };
        let panel = paint_face(form);
        let inside = panel.grown(-MARGIN);
        let tabs = Column::new(inside).row(BUTTON_HEIGHT);
        for (cell, (tab, title)) in cells(tabs, TABS.len()).zip(TABS) {
            form.button(cell, title, Action::ToggleTab(tab), tab == open);
        }
        let footer = inside.max.y - if open == Tab::Tuning { FOOTER_HEIGHT } else { 0.0 };
        let room =
            Bounds { min: panel.min.with_y(tabs.max.y + 6.0), max: panel.max.with_y(footer) };
        self.scroll.paint(form, room, |form, column| match open {
            Tab::Tuning => self.tuning.paint(form, column, live.game().params()),
            Tab::Inspector => self.inspector.paint(form, column, live.game()),
            Tab::Profile => {
                self.profile.sample(live.game_mut());
                self.profile.paint(form, column, live.game());
            }
            Tab::Chart => {
                Charts::of(live, self.inspector.selected).paint(form, column, live.game())
            }
        });
        if open == Tab::Tuning {
            form.canvas.line(room.max.with_x(room.min.x), room.max, 1.0, FAINT);
            self.tuning.paint_footer(form, Bounds { min: inside.min.with_y(footer), ..inside });
        }
    }
}

pub fn width_in(window: DVec2) -> f64 {
    WIDTH.min((window.x * WIDEST_SHARE).floor())
}

/// Paints an empty panel, and says where.
pub fn paint_face(form: &mut Form) -> Bounds {
    let window = form.canvas.size();
    let panel = Bounds { min: DVec2::X * (window.x - width_in(window)), max: window };
    form.canvas.rect(panel.grown(1.0), 0.0, PANEL);
    form.canvas.line(panel.min, panel.min.with_y(window.y), 2.0, FAINT);
    form.hotspot(panel, Action::Nothing);
    panel
}
