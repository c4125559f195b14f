//! The small numbers by which a step names movers, pairs and places in its lists.

/// Names a mover within one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The immovable stand-in for every wall.
    pub const FIXED: Slot = Slot(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place in a list, or none, in half the room of an `Option`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    pub const NONE: Link = Link(0);

    #[inline]
    pub fn to(place: usize) -> Self {
        Link(place as u32 + 1)
    }

    #[inline]
    pub fn place(self) -> Option<usize> {
        Some(self.0.checked_sub(1)? as usize)
    }
}

/// Two movers, or a mover and a wall. Normals point toward `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub a: Slot,
    /// [`Slot::FIXED`] for a wall.
    pub b: Slot,
    wall: u32,
}

impl Pair {
    pub fn bodies(a: Slot, b: Slot) -> Self {
        Pair { a, b, wall: 0 }
    }

    pub fn with_wall(a: Slot, wall: usize) -> Self {
        Pair { a, b: Slot::FIXED, wall: wall as u32 }
    }

    pub fn wall(self) -> Option<usize> {
        (self.b == Slot::FIXED).then_some(self.wall as usize)
    }

    /// The same for a pair either way round, and different for any other.
    pub fn key(self) -> u64 {
        let (low, high) = match self.wall() {
            Some(_) => (self.a.0, !self.wall),
            None => (self.a.0.min(self.b.0), self.a.0.max(self.b.0)),
        };
        u64::from(low) << 32 | u64::from(high)
    }
}
