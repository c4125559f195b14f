//! A sparse symmetric matrix with a block for each body and each coupled pair, and its LDL factor.
//!
//! The matrix is the identity plus a stiffness along each row, in units in which every mass is one.
//! So no pivot is less than one, however redundant the rows are. A body has `D` ways to move: 3 in
//! the plane, and 4 with height.

use super::pattern::Pattern;

type Block<const D: usize> = [[f64; D]; D];

/// A row as the factor sees it: its nodes, the earlier first, and its direction at each.
#[derive(Clone, Copy)]
pub struct Line<const D: usize> {
    pub nodes: [u32; 2],
    pub block: u32,
    pub directions: [[f64; D]; 2],
}

impl<const D: usize> Line<D> {
    #[inline(always)]
    pub fn dot(&self, vector: &[[f64; D]]) -> f64 {
        let [a, b] = self.nodes;
        dot(&self.directions[0], &vector[a as usize])
            + dot(&self.directions[1], &vector[b as usize])
    }

    #[inline(always)]
    pub fn add_to(&self, vector: &mut [[f64; D]], amount: f64) {
        add(&mut vector[self.nodes[0] as usize], &self.directions[0], amount);
        add(&mut vector[self.nodes[1] as usize], &self.directions[1], amount);
    }
}

/// Each list ends with a spare, which takes what belongs to immovable bodies.
#[derive(Default)]
pub struct Factor<const D: usize> {
    /// By node. Once factorised, each holds L below the diagonal and the inverse of D on it.
    diagonal: Vec<Block<D>>,
    /// Each has a column for each way that its earlier node can move.
    blocks: Vec<Block<D>>,
}

impl<const D: usize> Factor<D> {
    pub fn set_identity(&mut self, pattern: &Pattern) {
        let identity = std::array::from_fn(|i| std::array::from_fn(|j| f64::from(i == j)));
        self.diagonal.clear();
        self.diagonal.resize(pattern.bodies.len() + 1, identity);
        self.blocks.clear();
        self.blocks.resize(pattern.later.len() + 1, [[0.0; D]; D]);
    }

    #[inline(always)]
    pub fn stiffen(&mut self, line: &Line<D>, stiffness: f64) {
        let [a, b] = &line.directions;
        add_outer(&mut self.diagonal[line.nodes[0] as usize], a, a, stiffness);
        add_outer(&mut self.diagonal[line.nodes[1] as usize], b, b, stiffness);
        add_outer(&mut self.blocks[line.block as usize], a, b, stiffness);
    }

    #[inline(always)]
    pub fn factorise(&mut self, pattern: &Pattern) {
        let mut updates = pattern.updates.iter();
        for (node, &(from, to)) in pattern.columns.iter().enumerate() {
            let own = factorise_block(self.diagonal[node]);
            self.diagonal[node] = own;
            let (from, to) = (from as usize, to as usize);
            for block in &mut self.blocks[from..to] {
                for j in 0..D {
                    for earlier in 0..j {
                        let column = block[earlier];
                        add(&mut block[j], &column, -own[earlier][j]);
                    }
                }
            }
            for place in from..to {
                let block = self.blocks[place];
                subtract(&mut self.diagonal[pattern.later[place] as usize], &block, &block, &own);
                for (other, &update) in (place + 1..to).zip(&mut updates) {
                    let other = self.blocks[other];
                    subtract(&mut self.blocks[update as usize], &block, &other, &own);
                }
            }
        }
    }

    /// Multiplies a vector, which has an entry for each node, by the inverse of the matrix.
    #[inline(always)]
    pub fn solve(&self, pattern: &Pattern, vector: &mut [[f64; D]]) {
        let columns = pattern.columns.iter().zip(&self.diagonal).enumerate();
        for (node, (&(from, to), own)) in columns.clone() {
            let mut x = vector[node];
            for j in 0..D {
                for i in j + 1..D {
                    x[i] -= own[j][i] * x[j];
                }
                x[j] *= own[j][j];
            }
            vector[node] = x;
            for place in from as usize..to as usize {
                let later = &mut vector[pattern.later[place] as usize];
                for (column, x) in self.blocks[place].iter().zip(x) {
                    add(later, column, -x);
                }
            }
        }
        for (node, (&(from, to), own)) in columns.rev() {
            let mut x = vector[node];
            for place in from as usize..to as usize {
                let later = &vector[pattern.later[place] as usize];
                for (j, column) in self.blocks[place].iter().enumerate() {
                    x[j] -= own[j][j] * dot(column, later);
                }
            }
            for j in (0..D).rev() {
                for i in j + 1..D {
                    x[j] -= own[j][i] * x[i];
                }
            }
            vector[node] = x;
        }
    }
}

#[inline(always)]
fn factorise_block<const D: usize>(mut block: Block<D>) -> Block<D> {
    for j in 0..D {
        let column = block[j];
        let inverse = if column[j] > 1.0 { column[j].recip() } else { 1.0 };
        block[j][j] = inverse;
        for i in j + 1..D {
            block[j][i] = column[i] * inverse;
            for k in i..D {
                block[i][k] -= block[j][i] * column[k];
            }
        }
    }
    block
}

/// Takes away what two nodes owe to an eliminated one, whose factorised block is `own`.
#[inline(always)]
fn subtract<const D: usize>(from: &mut Block<D>, a: &Block<D>, b: &Block<D>, own: &Block<D>) {
    for j in 0..D {
        add_outer(from, &a[j], &b[j], -own[j][j]);
    }
}

#[inline(always)]
fn add_outer<const D: usize>(block: &mut Block<D>, a: &[f64; D], b: &[f64; D], factor: f64) {
    for (column, a) in block.iter_mut().zip(a) {
        add(column, b, a * factor);
    }
}

#[inline(always)]
fn add<const D: usize>(sum: &mut [f64; D], vector: &[f64; D], factor: f64) {
    for (sum, part) in sum.iter_mut().zip(vector) {
        *sum += part * factor;
    }
}

#[inline(always)]
fn dot<const D: usize>(a: &[f64; D], b: &[f64; D]) -> f64 {
    (1..D).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}
