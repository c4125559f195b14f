//! A rectangle of cells, and what is worked out over one.

use glam::IVec2;
use std::f32::consts::SQRT_2;
use std::ops::{Index, IndexMut};

/// The four that share a side, anticlockwise, and then the four diagonals.
#[rustfmt::skip]
pub const NEIGHBOURS: [IVec2; 8] = [
    IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y,
    IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1),
];
pub const SIDES: &[IVec2] = NEIGHBOURS.split_at(4).0;

/// Row by row, from the bottom.
#[derive(Clone)]
pub struct Grid<T> {
    pub size: IVec2,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn of(size: IVec2, cells: Vec<T>) -> Option<Self> {
        (cells.len() == size.element_product() as usize).then_some(Self { size, cells })
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(change).collect() }
    }

    pub fn get(&self, at: IVec2) -> Option<&T> {
        (at.min_element() >= 0 && at.cmplt(self.size).all()).then(|| &self[at])
    }

    pub fn places(&self) -> impl DoubleEndedIterator<Item = IVec2> + use<T> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }
}

impl Grid<bool> {
    /// Whether a cell is in the grid, and set.
    pub fn has(&self, at: IVec2) -> bool {
        self.get(at) == Some(&true)
    }

    /// Clears the cells that are set and that `steps` join to `from`, and gives them.
    pub fn take_patch(&mut self, from: IVec2, steps: &[IVec2]) -> Vec<IVec2> {
        let mut patch = Vec::new();
        let mut take = |at: IVec2, patch: &mut Vec<IVec2>| {
            if self.has(at) {
                self[at] = false;
                patch.push(at);
            }
        };
        take(from, &mut patch);
        let mut done = 0;
        while let Some(&at) = patch.get(done) {
            steps.iter().for_each(|step| take(at + step, &mut patch));
            done += 1;
        }
        patch
    }

    /// Only the cells that are set and that share sides all the way to `from`.
    pub fn patch_at(mut self, from: IVec2) -> Self {
        let patch = self.take_patch(from, SIDES);
        self.cells.fill(false);
        patch.into_iter().for_each(|at| self[at] = true);
        self
    }

    /// Each group of set cells that touch, if only at corners.
    pub fn patches(mut self) -> impl Iterator<Item = Vec<IVec2>> {
        let patches = self.places().map(move |at| self.take_patch(at, &NEIGHBOURS));
        patches.filter(|patch| !patch.is_empty())
    }

    /// A chamfer distance transform: how far each cell is from one that is not set, by straight and
    /// diagonal steps. `beyond` is the distance given to cells outside the grid.
    pub fn depths(&self, beyond: f32) -> Grid<f32> {
        const EARLIER: [(IVec2, f32); 4] = [
            (IVec2::NEG_X, 1.0),
            (IVec2::NEG_Y, 1.0),
            (IVec2::NEG_ONE, SQRT_2),
            (IVec2::new(1, -1), SQRT_2),
        ];
        let mut depths = self.map(|&set| if set { f32::INFINITY } else { 0.0 });
        let mut relax = |at: IVec2, way: i32| {
            for (step, length) in EARLIER {
                depths[at] =
                    depths[at].min(depths.get(at + step * way).unwrap_or(&beyond) + length);
            }
        };
        self.places().for_each(|at| relax(at, 1));
        self.places().rev().for_each(|at| relax(at, -1));
        depths
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    fn index(&self, at: IVec2) -> &T {
        &self.cells[(at.y * self.size.x + at.x) as usize]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    fn index_mut(&mut self, at: IVec2) -> &mut T {
        &mut self.cells[(at.y * self.size.x + at.x) as usize]
    }
}
