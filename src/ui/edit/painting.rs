//! Painting the editor: the world with its marks, and then the panels.

use glam::DVec2;

use super::bindings::LISTED;
use super::chrome::{self, BAR_HEIGHT, FOOTER_HEIGHT, GAP};
use super::edit_mode::EditMode;
use super::marks;
use super::tools::Tools;
use crate::geometry::Bounds;
use crate::ui::command::Command;
use crate::ui::fields;
use crate::ui::form::{Column, Form, MARGIN};
use crate::ui::panels::{key_list, sidebar};

impl<T: Tools> EditMode<T> {
    pub(super) fn paint_world(&mut self) {
        let (cursor, editor) = (self.cursor(), &mut self.editor);
        let hotspots = &mut self.hotspots;
        let is_behind = editor.is_behind();
        self.viewport.paint(editor.game_mut(), is_behind);
        hotspots.clear();
        self.viewport.canvas.clipped(Bounds::new(DVec2::ZERO, cursor.view.size), |canvas| {
            marks::grid(canvas, &cursor);
            fields::paint_arrows(canvas, &cursor.view, editor.field_map.pulls());
            self.tools.paint_marks(canvas, &cursor, editor);
            if self.shows_fields {
                let form = &mut Form { canvas, hotspots, cursor: self.mouse.position };
                let params = self.tools.handles(editor);
                fields::paint_handles(form, &cursor.view, &params, GAP);
            }
        });
    }

    pub(super) fn paint_panels(&mut self) {
        let view = self.cursor().view.size;
        let (canvas, hotspots) = (&mut self.viewport.canvas, &mut self.hotspots);
        let form = &mut Form { canvas, hotspots, cursor: self.mouse.position };
        let grid = format!("Grid {}", self.grid);
        let mut buttons = vec![
            ("Play  F7", Command::Play, true),
            ("Save", Command::Save, self.editor.document().is_unsaved()),
            ("Undo", Command::Undo, false),
            ("Redo", Command::Redo, false),
            (&grid, Command::ToggleGrid, self.snaps),
            ("Fields", Command::ToggleFields, self.shows_fields),
            ("Keys  F1", Command::ToggleKeyList, self.key_list),
        ];
        buttons.retain(|(_, command, _)| T::HAS_SCRIPTS || *command != Command::ToggleFields);
        chrome::paint_bar(form, view, buttons);
        chrome::paint_tool_box::<T>(form, view, self.tools.tool());
        self.notices.paint(form, view, BAR_HEIGHT, &self.editor.game().faults(), false);

        let panel = sidebar::paint_face(form);
        let mut heading = Column::new(panel.grown(-MARGIN));
        chrome::paint_heading(form, &mut heading, self.editor.document());
        let footer = panel.max.y - FOOTER_HEIGHT;
        let room =
            Bounds { min: panel.min.with_y(heading.bottom()), max: panel.max.with_y(footer) };
        self.controls.about = None;
        self.scroll.paint(form, room, |form, column| {
            self.tools.paint_panel(form, column, &mut self.controls, &self.editor);
        });
        chrome::paint_footer(form, panel, self.controls.about.as_deref());
        if self.key_list {
            key_list::paint_lists(form, LISTED.map(|(title, keys)| (title, keys.to_vec())));
        }
    }
}
