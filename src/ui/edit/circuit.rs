//! The tools for a circuit: its handles and widths, with `optimove`'s lap drawn on it.

use glam::DVec2;

use super::cursor::{Click, Cursor};
use super::marks::{self, KNOB};
use super::tools::{Tool, Tools};
use crate::draw::TextStyle;
use crate::editor::circuit::{Circuit, Lap};
use crate::editor::{Editor, Literal};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, BAD, COOL, GOOD, INK, MUTED, PANEL};
use crate::render::{Canvas, Projection};
use crate::source::{Param, ParamInfo, ParamSpec};
use crate::track::Point;
use crate::ui::command::Command;
use crate::ui::form::{BODY, BUTTON_HEIGHT, Column, Form, LINE, SMALL, brief, cells};
use crate::ui::panels::tuning::Tuning;

static TOOLS: [Tool; 2] = [
    Tool {
        name: "Shape",
        key: "v",
        hint: "Drag a point to bend the road, or the road for a new point. Blue knobs are its edges.",
    },
    Tool {
        name: "Draw",
        key: "d",
        hint: "Click round a new circuit from its start line, and then on the first point again.",
    },
];
const LAP_TIME: TextStyle = TextStyle::new(30.0).bold();
const DRAW: usize = 1;
/// The knobs of the edges stand this many logical pixels off the road, clear of the handle.
const EDGE_GAP: f64 = 12.0;

/// What a drag is moving.
#[derive(Clone, Copy)]
enum Gesture {
    Handle(Point),
    /// A handle that is not in the circuit until it has moved.
    New(usize, Point),
    /// An edge of the road: 1 for the left, and -1 for the right.
    Edge(f64),
}

#[derive(Default)]
pub struct CircuitTools {
    tool: usize,
    selected: Option<usize>,
    gesture: Option<Gesture>,
}

impl CircuitTools {
    /// Each side of the selected handle, and where its knob is.
    fn edges(&self, circuit: &Circuit, view: &Projection) -> Vec<(f64, DVec2)> {
        let Some(handle) = self.selected else { return Vec::new() };
        let Point { centre, left, right } = circuit.handles()[handle];
        let knob = |(side, width): (f64, f64)| {
            (side, centre + circuit.normal(handle) * side * (width + EDGE_GAP / view.scale))
        };
        [(1.0, left), (-1.0, right)].map(knob).to_vec()
    }

    fn take_tool(&mut self, tool: usize, editor: &mut Editor<Circuit>) {
        editor.drop_corners();
        *self = Self { tool, ..Self::default() };
    }

    fn finish_drawing(&mut self, editor: &mut Editor<Circuit>) {
        let centres = editor.corners().to_vec();
        if centres.len() > 2 {
            editor.try_out(|circuit| circuit.redraw(&centres));
            if editor.commit_drawing() {
                *self = Self::default();
            }
        }
    }

    fn params(&self, circuit: &Circuit) -> Vec<ParamInfo> {
        let length = |(name, metres): (&str, f64)| {
            let value = Param::Number(metres);
            let spec = ParamSpec { unit: Some("m".into()), ..ParamSpec::plain(value.clone()) };
            ParamInfo { name: format!("circuit.{name}"), spec, value, live: false }
        };
        let handle = self.selected.map(|handle| circuit.handles()[handle]);
        let own = handle.into_iter().flat_map(|Point { centre, left, right }| {
            [("x", centre.x), ("y", centre.y), ("left", left), ("right", right)]
        });
        [("mean_width", circuit.mean_width())].into_iter().chain(own).map(length).collect()
    }
}

impl Tools for CircuitTools {
    type Model = Circuit;
    const GRID: (f64, bool) = (8.0, false);
    const HAS_SCRIPTS: bool = false;

    fn tools() -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter()
    }

    fn tool(&self) -> usize {
        self.tool
    }

    fn extent(circuit: &Circuit) -> Option<Bounds> {
        Some(
            Bounds::around(circuit.rows().map(|row| row.centre))?.grown(2.0 * circuit.mean_width()),
        )
    }

    fn press(&mut self, cursor: &Cursor, editor: &mut Editor<Circuit>) {
        if self.tool == DRAW {
            return;
        }
        let (circuit, handles) = (editor.model(), editor.model().handles());
        let is_on_road = |(_, row): &(usize, Point)| {
            row.centre.distance(cursor.point()) <= row.left.max(row.right).max(cursor.reach())
        };
        let edge =
            self.edges(circuit, &cursor.view).into_iter().find(|(_, at)| cursor.touches(*at));
        self.gesture = edge.map(|(side, _)| Gesture::Edge(side)).or_else(|| {
            let touched = (0..handles.len()).filter(|&place| cursor.touches(handles[place].centre));
            let distance = |place: &usize| handles[*place].centre.distance(cursor.point());
            self.selected = touched.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let on_road = || circuit.nearest(cursor.point()).filter(is_on_road);
            let new = || on_road().map(|(before, row)| Gesture::New(before + 1, row));
            self.selected.map(|handle| Gesture::Handle(handles[handle])).or_else(new)
        });
    }

    fn drag(&mut self, cursor: &Cursor, editor: &mut Editor<Circuit>) {
        let carried = |point: Point| Point { centre: cursor.carry(point.centre), ..point };
        editor.try_out(|circuit| match (self.gesture, self.selected) {
            (Some(Gesture::New(place, row)), _) => circuit.insert(place, carried(row)),
            (Some(Gesture::Handle(was)), Some(handle)) => {
                circuit.change(handle, |it| *it = carried(was))
            }
            (Some(Gesture::Edge(side)), Some(handle)) => {
                let gain = (cursor.point() - cursor.start).dot(circuit.normal(handle)) * side;
                circuit.change(handle, |point| {
                    let width = if side > 0.0 { &mut point.left } else { &mut point.right };
                    *width = cursor.snap(DVec2::splat(*width + gain)).x.max(0.0);
                });
            }
            _ => {}
        });
    }

    fn release(&mut self, cursor: &Cursor, editor: &mut Editor<Circuit>) {
        if self.tool == DRAW {
            match cursor.click_among(editor.corners()) {
                Click::Corners(corners) => editor.set_corners(TOOLS[DRAW].name, corners),
                Click::End { .. } => self.finish_drawing(editor),
            }
        } else if editor.commit()
            && let (Some(Gesture::New(place, _)), true) = (self.gesture, cursor.has_dragged)
        {
            self.selected = Some(place);
        }
    }

    fn command(&mut self, command: Command, cursor: &Cursor, editor: &mut Editor<Circuit>) {
        match (command, self.selected) {
            (Command::Tool(tool), _) => self.take_tool(tool, editor),
            (Command::Escape, _) => self.take_tool(0, editor),
            (Command::Finish, _) => self.finish_drawing(editor),
            (Command::Delete, None) => editor.drop_last_corner(),
            (Command::Nudge(way), Some(handle)) => {
                editor.change(|circuit| {
                    circuit.change(handle, |it| it.centre += way * cursor.step())
                });
            }
            // These renumber the handles.
            (command @ (Command::Reverse | Command::Delete | Command::StartHere), selected) => {
                self.selected = None;
                editor.change(|circuit| match (command, selected) {
                    (Command::Delete, Some(handle)) => circuit.remove(handle),
                    (Command::StartHere, Some(handle)) => circuit.start_at(handle),
                    _ => circuit.reverse(),
                });
            }
            _ => {}
        }
    }

    fn set(
        &mut self,
        circuit: &mut Circuit,
        _: &Game,
        name: &str,
        given: Option<Param>,
    ) -> Result<(), String> {
        let value = given.map(|given| Literal::evaluate(&given.to_string())).transpose()?.flatten();
        let number = value.and_then(|value| value.number()).filter(|number| number.is_finite());
        let number = number.ok_or("that must be a number")?;
        match (name.trim_start_matches("circuit."), self.selected) {
            ("mean_width", _) => circuit.widen(number / circuit.mean_width()),
            (key, handle) => circuit.change(handle.unwrap_or_default(), |point| match key {
                "x" => point.centre.x = number,
                "y" => point.centre.y = number,
                "left" => point.left = number,
                _ => point.right = number,
            }),
        }
        Ok(())
    }

    fn text_of(&self, editor: &Editor<Circuit>, name: &str) -> String {
        let param = self.params(editor.model()).into_iter().find(|param| param.name == name);
        param.map(|param| param.value.to_string()).unwrap_or_default()
    }

    fn review(&mut self, editor: &Editor<Circuit>) {
        if editor.document().sketch().is_some() {
            (self.tool, self.selected) = (DRAW, None);
        }
        self.gesture = None;
        self.selected = self.selected.filter(|&handle| handle < editor.model().handles().len());
    }

    fn paint_marks(&self, canvas: &mut Canvas, cursor: &Cursor, editor: &mut Editor<Circuit>) {
        let (view, circuit) = (&cursor.view, editor.model());
        if self.tool == DRAW {
            canvas.block(Bounds::new(DVec2::ZERO, view.size), PANEL.with_alpha(0.6));
            return marks::sketch(canvas, cursor, editor.corners());
        }
        editor.dry_run.lap.iter().for_each(|lap| paint_line(canvas, view, lap));
        if editor.is_behind() || !editor.is_valid() {
            canvas.path(circuit.rows().map(|row| view.screen(row.centre)), 2.0, ACCENT);
        }
        let edges = self.edges(circuit, view);
        canvas.path(edges.iter().map(|(_, at)| view.screen(*at)), 1.5, COOL);
        edges.into_iter().for_each(|(_, at)| marks::knob(canvas, cursor, at, KNOB, COOL));
        let handles = circuit.handles();
        for (place, handle) in handles.iter().enumerate() {
            // From afar they shrink, so as not to hide the road.
            let gap = handle.centre.distance(handles[(place + 1) % handles.len()].centre);
            let radius = (gap * view.scale / 8.0).clamp(1.0, KNOB);
            let (radius, color) =
                if self.selected == Some(place) { (KNOB, ACCENT) } else { (radius, INK) };
            marks::knob(canvas, cursor, handle.centre, radius, color);
        }
    }

    fn paint_panel(
        &self,
        form: &mut Form,
        column: &mut Column,
        controls: &mut Tuning,
        editor: &Editor<Circuit>,
    ) {
        column.heading(form, "optimove's lap, from the grid");
        let color = if editor.dry_run.is_current() { INK } else { MUTED };
        match editor.dry_run.lap.as_ref().map(|lap| &lap.time) {
            Some(Ok(time)) => {
                form.label(column.row(40.0), &format!("{time:.2} s"), LAP_TIME, color)
            }
            Some(Err(why)) => form.label(column.row(40.0), &format!("No lap: {why}"), BODY, BAD),
            None => form.label(column.row(40.0), "driving…", BODY, MUTED),
        }
        column.paragraph(form, "Its line is red where it slows down.", SMALL, MUTED);
        column.heading(form, "the circuit");
        let length = editor.game().view().track().map_or(0.0, |track| track.length());
        form.entry(column.row(LINE + 3.0), "length", &format!("{} m", brief(length)));
        let params = self.params(editor.model());
        controls.paint_params(form, column, &params[..1]);
        form.button(
            column.row(BUTTON_HEIGHT),
            "Drive it the other way",
            Command::Reverse.into(),
            false,
        );
        let Some(handle) = self.selected else { return };
        column.heading(form, &format!("point {}", handle + 1));
        controls.paint_params(form, column, &params[1..]);
        let buttons = [("Start here", Command::StartHere), ("Delete", Command::Delete)];
        for (cell, (text, command)) in cells(column.row(BUTTON_HEIGHT), 2).zip(buttons) {
            form.button(cell, text, command.into(), false);
        }
    }
}

fn paint_line(canvas: &mut Canvas, view: &Projection, lap: &Lap) {
    /// A smaller loss of speed from one point to the next, as a share, is not braking.
    const WAVER: f64 = 0.004;
    let steps: Vec<_> =
        lap.line.windows(2).map(|two| (two[1].1 < two[0].1 * (1.0 - WAVER), two)).collect();
    for stretch in steps.chunk_by(|a, b| a.0 == b.0) {
        let (is_slowing, first) = stretch[0];
        let points = [first[0].0].into_iter().chain(stretch.iter().map(|(_, two)| two[1].0));
        canvas.path(
            points.map(|point| view.screen(point)),
            2.5,
            if is_slowing { BAD } else { GOOD },
        );
    }
}
