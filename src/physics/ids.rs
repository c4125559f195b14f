//! The small numbers by which a step names movers, pairs and places in its lists.

/// Names a mover within one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoverId(pub u32);

impl MoverId {
    /// The immovable stand-in for every wall.
    pub const FIXED: MoverId = MoverId(0);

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
    pub a: MoverId,
    /// [`MoverId::FIXED`] for a wall.
    pub b: MoverId,
    wall: u32,
    /// The part of the hull of each.
    pub parts: [u16; 2],
}

impl Pair {
    pub fn bodies(a: MoverId, b: MoverId) -> Self {
        Pair { a, b, wall: 0, parts: [0; 2] }
    }

    pub fn with_wall(a: MoverId, wall: usize) -> Self {
        Pair { a, b: MoverId::FIXED, wall: wall as u32, parts: [0; 2] }
    }

    pub fn wall(self) -> Option<usize> {
        (self.b == MoverId::FIXED).then_some(self.wall as usize)
    }

    pub fn with_parts(self, parts: [u16; 2]) -> Self {
        Pair { parts, ..self }
    }

    /// For two movers.
    pub fn flipped(self) -> Self {
        Pair::bodies(self.b, self.a).with_parts([self.parts[1], self.parts[0]])
    }

    /// The same for a pair either way round, and different for any other.
    #[inline(always)]
    pub fn key(self) -> (u64, u32) {
        let second = if self.b == MoverId::FIXED { !self.wall } else { self.b.0 };
        let parts = u32::from(self.parts[0]) << 16 | u32::from(self.parts[1]);
        // Either way round is as likely as the other, so this has no branch on it.
        let turn = u32::from(second < self.a.0);
        let movers = u64::from(self.a.0) << 32 | u64::from(second);
        (movers.rotate_left(32 * turn), parts.rotate_left(16 * turn))
    }
}
