//! Which blocks of a factor can be other than zero.
//!
//! Two bodies are coupled only by a row that they share. Taking first the body with the fewest
//! neighbours keeps the factor sparse: a chain or a tree of any size gains no block at all.

use std::collections::VecDeque;

/// Stands for a body that is not in the factor.
pub const NO_BODY: u32 = u32::MAX;

/// The bodies are its *nodes*, numbered in the order that they are eliminated.
#[derive(Default)]
pub struct Pattern {
    /// The pairs of bodies that it was found for. It depends on nothing else, so it can be kept.
    edges: Vec<[u32; 2]>,
    /// By node its body, and by body its node.
    pub bodies: Vec<u32>,
    nodes: Vec<u32>,
    /// Where the column of each node begins and ends among the blocks.
    pub columns: Vec<(u32, u32)>,
    /// By block: the later node that it couples its column with. They rise within a column.
    pub later: Vec<u32>,
    /// For each two blocks of a column in turn, the block that their product is taken from.
    pub updates: Vec<u32>,
    affordable: bool,
    /// By body, during elimination: its neighbours, and how many of them are left.
    neighbours: Vec<Vec<u32>>,
    degrees: Vec<u32>,
    /// By degree: the bodies that have had it.
    queues: Vec<VecDeque<u32>>,
}

impl Pattern {
    /// Each edge is two of `count` bodies, or one and [`NO_BODY`]. False if the factor would take
    /// more than `most` updates.
    pub fn find(&mut self, edges: &mut Vec<[u32; 2]>, count: usize, most: usize) -> bool {
        if *edges != self.edges || count != self.nodes.len() {
            std::mem::swap(&mut self.edges, edges);
            self.link(count);
            self.affordable = self.eliminate(most);
            if self.affordable {
                self.number_blocks();
            }
        }
        self.affordable
    }

    /// A body that is not in the factor has the spare node, which comes after the last.
    #[inline(always)]
    pub fn node(&self, body: u32) -> u32 {
        self.nodes[body as usize].min(self.bodies.len() as u32)
    }

    /// The block that couples two nodes, or else the spare one after the last.
    #[inline(always)]
    pub fn block(&self, earlier: u32, later: u32) -> u32 {
        let (from, to) = self.columns.get(earlier as usize).copied().unwrap_or_default();
        let found = (from..to).find(|&block| self.later[block as usize] == later);
        found.unwrap_or(self.later.len() as u32)
    }

    fn link(&mut self, count: usize) {
        self.neighbours.resize_with(count.max(self.neighbours.len()), Vec::new);
        self.neighbours[..count].iter_mut().for_each(Vec::clear);
        self.degrees.clear();
        self.degrees.resize(count, NO_BODY);
        for edge in 0..self.edges.len() {
            let [a, b] = self.edges[edge];
            for body in [a, b] {
                if let Some(degree @ &mut NO_BODY) = self.degrees.get_mut(body as usize) {
                    *degree = 0;
                }
            }
            if a != NO_BODY && b != NO_BODY {
                self.couple(a, b);
            }
        }
    }

    fn couple(&mut self, a: u32, b: u32) {
        let (of_a, of_b) = (&self.neighbours[a as usize], &self.neighbours[b as usize]);
        let coupled = if of_a.len() < of_b.len() { of_a.contains(&b) } else { of_b.contains(&a) };
        if !coupled {
            for (body, other) in [(a as usize, b), (b as usize, a)] {
                self.neighbours[body].push(other);
                self.degrees[body] += 1;
            }
        }
    }

    /// Returns its degree.
    fn enqueue(&mut self, body: u32) -> usize {
        let degree = self.degrees[body as usize] as usize;
        self.queues.resize_with(self.queues.len().max(degree + 1), VecDeque::new);
        self.queues[degree].push_back(body);
        degree
    }

    /// Orders the bodies by minimum degree. `later` is left holding bodies, which
    /// [`Self::number_blocks`] turns into nodes.
    fn eliminate(&mut self, most: usize) -> bool {
        self.queues.iter_mut().for_each(VecDeque::clear);
        for body in 0..self.degrees.len() as u32 {
            if self.degrees[body as usize] != NO_BODY {
                self.enqueue(body);
            }
        }
        self.nodes.clear();
        self.nodes.resize(self.degrees.len(), NO_BODY);
        self.bodies.clear();
        self.columns.clear();
        self.later.clear();
        let (mut least, mut updates) = (0, 0);
        while let Some(queue) = self.queues.get_mut(least) {
            let Some(body) = queue.pop_front() else {
                least += 1;
                continue;
            };
            if self.degrees[body as usize] as usize != least {
                continue;
            }
            updates += least * least.saturating_sub(1) / 2;
            if updates > most {
                return false;
            }
            self.degrees[body as usize] = NO_BODY;
            self.nodes[body as usize] = self.bodies.len() as u32;
            self.bodies.push(body);
            let (first, all) = (self.later.len(), self.neighbours[body as usize].iter());
            self.later.extend(all.filter(|&&other| self.nodes[other as usize] == NO_BODY));
            self.columns.push((first as u32, self.later.len() as u32));
            for block in first..self.later.len() {
                for other in block + 1..self.later.len() {
                    self.couple(self.later[block], self.later[other]);
                }
                self.degrees[self.later[block] as usize] -= 1;
                least = least.min(self.enqueue(self.later[block]));
            }
        }
        true
    }

    fn number_blocks(&mut self) {
        self.later.iter_mut().for_each(|body| *body = self.nodes[*body as usize]);
        for &(from, to) in &self.columns {
            self.later[from as usize..to as usize].sort_unstable();
        }
        self.updates.clear();
        for &(from, to) in &self.columns {
            let column = &self.later[from as usize..to as usize];
            for (place, &node) in column.iter().enumerate() {
                let mut block = self.columns[node as usize].0;
                for &other in &column[place + 1..] {
                    while self.later[block as usize] != other {
                        block += 1;
                    }
                    self.updates.push(block);
                }
            }
        }
    }
}
