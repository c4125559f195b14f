//! Sorting contacts and joints by the island that they belong to.

use crate::physics::ids::MoverId;
use crate::physics::step::tick::Tick;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Islands {
    /// For each contact and then each joint: its movers, or `NONE` for one that passes nothing on.
    links: Vec<[u32; 2]>,
    /// The same as the last tick had them, and how many of those were contacts.
    earlier: (Vec<[u32; 2]>, usize),
    /// By mover: a forest with one tree to an island, and the number of each root's island.
    parents: Vec<u32>,
    numbers: Vec<u32>,
    /// Beside `links`: first a mover of each, and later its bucket. An island has one bucket for its
    /// contacts, and the next for its joints.
    keys: Vec<u32>,
    /// Where each bucket ends in `places`.
    ends: Vec<u32>,
    places: Vec<u32>,
    /// By island: how many movable bodies it has.
    sizes: Vec<u32>,
}

impl Islands {
    /// An immovable body passes nothing on, so like a wall it joins no two islands.
    pub fn find(&mut self, tick: &Tick) {
        let (contacts, joints) = (&tick.contacts, &tick.joints.list);
        let movable = |id: MoverId| if tick.movers[id].immovable() { NONE } else { id.0 };
        self.links.clear();
        self.links.extend(contacts.list.iter().zip(&contacts.pairs).map(|(contact, pair)| {
            if contact.passing { [NONE; 2] } else { [movable(pair.a), movable(pair.b)] }
        }));
        self.links.extend(joints.iter().map(|joint| joint.ids.map(movable)));
        // What lies still has the same islands from tick to tick.
        if self.earlier.1 == contacts.list.len() && self.earlier.0 == self.links {
            return;
        }
        self.parents.clear();
        self.keys.clear();
        self.ends.clear();
        self.parents.extend(0..tick.movers.len() as u32);
        (0..self.links.len()).for_each(|item| self.link(self.links[item]));
        self.sort(contacts.list.len());
        std::mem::swap(&mut self.earlier.0, &mut self.links);
        self.earlier.1 = contacts.list.len();
    }

    #[inline(always)]
    fn link(&mut self, [a, b]: [u32; 2]) {
        if a != NONE && b != NONE && self.parents[a as usize] != self.parents[b as usize] {
            let (a, b) = (self.root(a), self.root(b));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        self.keys.push(a.min(b));
    }

    #[inline(always)]
    fn root(&mut self, mut id: u32) -> u32 {
        while self.parents[id as usize] != id {
            let above = self.parents[self.parents[id as usize] as usize];
            self.parents[id as usize] = above;
            id = above;
        }
        id
    }

    /// A counting sort, which keeps the order of the lists within each island.
    fn sort(&mut self, contacts: usize) {
        // A parent comes before its children, so one pass points every mover at its root.
        for id in 0..self.parents.len() {
            self.parents[id] = self.parents[self.parents[id] as usize];
        }
        self.numbers.clear();
        self.numbers.resize(self.parents.len(), NONE);
        for item in 0..self.keys.len() {
            if self.keys[item] != NONE {
                let root = self.parents[self.keys[item] as usize] as usize;
                if self.numbers[root] == NONE {
                    self.numbers[root] = self.ends.len() as u32;
                    self.ends.extend([0, 0]);
                }
                self.keys[item] = self.numbers[root] + u32::from(item >= contacts);
                self.ends[self.keys[item] as usize] += 1;
            }
        }
        self.sizes.clear();
        self.sizes.resize(self.ends.len() / 2, 0);
        for &root in &self.parents {
            if let Some(size) = self.sizes.get_mut(self.numbers[root as usize] as usize / 2) {
                *size += 1;
            }
        }
        let mut total = 0;
        for end in &mut self.ends {
            (*end, total) = (total, total + *end);
        }
        self.places.resize(total as usize, 0);
        for (item, &key) in self.keys.iter().enumerate().filter(|(_, key)| **key != NONE) {
            let end = &mut self.ends[key as usize];
            self.places[*end as usize] = item.checked_sub(contacts).unwrap_or(item) as u32;
            *end += 1;
        }
    }

    /// The places of each island's contacts and of its joints, and how many movable bodies it has.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], &[u32], usize)> {
        let mut start = 0;
        self.ends.as_chunks().0.iter().zip(&self.sizes).map(move |(&[middle, end], &size)| {
            let first = std::mem::replace(&mut start, end);
            let places = &self.places[first as usize..end as usize];
            let (contacts, joints) = places.split_at((middle - first) as usize);
            (contacts, joints, size as usize)
        })
    }
}
