//! The mouse, as the tools see it.

use glam::DVec2;

use crate::render::Projection;

/// How near the cursor must come to a line or a grip, in logical pixels.
const REACH: f64 = 7.0;

#[derive(Clone, Copy)]
pub struct Cursor {
    pub view: Projection,
    pub pixel: DVec2,
    /// Where the button went down, in the world.
    pub start: DVec2,
    /// Whether it has moved far enough from there to count as a drag.
    pub has_dragged: bool,
    /// Whether it is over the world, and not over a panel.
    pub is_free: bool,
    pub shift: bool,
    /// The step of the grid, while things snap to it.
    pub grid: Option<f64>,
}

impl Cursor {
    pub fn point(&self) -> DVec2 {
        self.view.world(self.pixel)
    }

    /// As [`Self::point`], but the middle of the view while the cursor is over a panel.
    pub fn point_in_view(&self) -> DVec2 {
        if self.is_free { self.point() } else { self.view.centre }
    }

    /// How near the cursor must come to a line or a grip, in metres.
    pub fn reach(&self) -> f64 {
        REACH / self.view.scale
    }

    pub fn touches(&self, point: DVec2) -> bool {
        self.point().distance(point) <= self.reach()
    }

    /// The step of the grid, or else a round length that is no more than a pixel.
    pub fn step(&self) -> f64 {
        self.grid.unwrap_or_else(|| 10_f64.powf(-self.view.scale.log10().ceil()))
    }

    pub fn snap(&self, point: DVec2) -> DVec2 {
        (point / self.step()).round() * self.step()
    }

    pub fn snapped(&self) -> DVec2 {
        self.snap(self.point())
    }

    /// Where something goes that was at `point` when the button went down.
    pub fn carry(&self, point: DVec2) -> DVec2 {
        self.snap(point + self.point() - self.start)
    }

    /// What a click does while `corners` are being drawn.
    pub fn click_among(&self, corners: &[DVec2]) -> Click {
        let is_on = |corner: &DVec2| self.touches(*corner) || self.snapped() == *corner;
        match corners {
            [first, _, _, ..] if is_on(first) => Click::End { closed: true },
            [_, .., last] if is_on(last) => Click::End { closed: false },
            [only] if is_on(only) => Click::Corners(corners.to_vec()),
            _ => Click::Corners([corners, &[self.snapped()]].concat()),
        }
    }
}

pub enum Click {
    /// The drawing goes on, with these corners.
    Corners(Vec<DVec2>),
    /// It was on the first corner, which closes the thing, or on the last.
    End { closed: bool },
}
