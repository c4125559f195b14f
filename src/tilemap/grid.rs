//! The tiles of one layer. They lie in chunks, so an empty stretch takes no room, and a copy shares
//! all that has not changed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A column and a row.
pub type Cell = [i32; 2];
pub type Chunk = Arc<[Tile; Grid::SIDE as usize * Grid::SIDE as usize]>;

/// A tile's number among all the tile sets of a map, from 1. The top bits are flip flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile(pub u32);

impl Tile {
    pub const NONE: Self = Self(0);
    pub const GREATEST: u32 = (1 << 28) - 1;

    pub fn number(self) -> u32 {
        self.0 & Self::GREATEST
    }

    /// Whether it is mirrored left to right, top to bottom, and, before those, about its diagonal.
    pub fn flips(self) -> [bool; 3] {
        [31, 30, 29].map(|bit| self.0 >> bit & 1 == 1)
    }

    pub fn renumbered(self, number: u32) -> Self {
        Self(self.0 & !Self::GREATEST | number & Self::GREATEST)
    }
}

#[derive(Clone, Default)]
pub struct Grid(FxHashMap<Cell, Chunk>);

impl Grid {
    /// A chunk's side, in cells. It matches Tiled, which rounds infinite maps out to whole chunks.
    pub const SIDE: i32 = 16;

    #[inline]
    fn locate([column, row]: Cell) -> (Cell, usize) {
        let within = row.rem_euclid(Self::SIDE) * Self::SIDE + column.rem_euclid(Self::SIDE);
        ([column.div_euclid(Self::SIDE), row.div_euclid(Self::SIDE)], within as usize)
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Tile {
        let (key, within) = Self::locate(cell);
        self.0.get(&key).map_or(Tile::NONE, |chunk| chunk[within])
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        let (key, within) = Self::locate(cell);
        if tile != Tile::NONE || self.0.contains_key(&key) {
            let chunk = self.0.entry(key).or_insert_with(|| Arc::new([Tile::NONE; _]));
            Arc::make_mut(chunk)[within] = tile;
        }
    }

    /// The places of its chunks, counted in chunks, in no order.
    pub fn keys(&self) -> impl Iterator<Item = Cell> {
        self.0.keys().copied()
    }

    /// The cells that have a tile, in no order.
    pub fn filled(&self) -> impl Iterator<Item = Cell> {
        let cells = self.0.iter().flat_map(|(&key, chunk)| Self::cells(key).zip(chunk.iter()));
        cells.filter(|(_, tile)| **tile != Tile::NONE).map(|(cell, _)| cell)
    }

    /// The cells of the chunk at `key`, row by row.
    pub fn cells(key: Cell) -> impl Iterator<Item = Cell> {
        let [left, top] = key.map(|place| place * Self::SIDE);
        (0..Self::SIDE * Self::SIDE).map(move |i| [left + i % Self::SIDE, top + i / Self::SIDE])
    }

    /// The chunks that differ from those of the `original` that it was copied from, in order.
    pub fn changes_from(&self, original: &Self) -> Vec<(Cell, Chunk)> {
        let differs = |(key, chunk): &(&Cell, &Chunk)| match original.0.get(*key) {
            Some(old) => old != *chunk,
            None => chunk.iter().any(|&tile| tile != Tile::NONE),
        };
        let mut changes: Vec<_> =
            self.0.iter().filter(differs).map(|(key, chunk)| (*key, chunk.clone())).collect();
        changes.sort_unstable_by_key(|(key, _)| *key);
        changes
    }

    pub fn put_chunk(&mut self, key: Cell, chunk: Chunk) {
        self.0.insert(key, chunk);
    }
}
