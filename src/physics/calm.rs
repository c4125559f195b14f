//! The bodies that a tick can pass over.
//!
//! A body is *calm* if nothing but the uniform field acted on it in the last tick, and nothing has
//! touched it since. It will do the same again, with the same contributions. So a calm body that
//! glides need only be moved on, and one at rest is not looked at at all. This is only a cache: a
//! copy of a world starts with no calm bodies, and runs on the same.

use std::sync::Arc;

const WORD: usize = u64::BITS as usize;

/// A bit for each of 64 bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    gliding: u64,
    resting: u64,
}

#[derive(Debug, Default)]
pub struct Calm {
    /// The bodies past the end are not calm.
    blocks: Vec<Block>,
    /// A tick has begun and its step is not over, so calm bodies hold the last tick's contributions.
    pub mid_tick: bool,
    /// No body's calm has been ended since the last step.
    pub intact: bool,
    /// Shared with the stepper that has the calm bodies on file.
    keeper: Arc<()>,
}

impl Clone for Calm {
    fn clone(&self) -> Self {
        Calm::default()
    }
}

/// The indices of the bodies whose bits are set in a block.
#[inline]
fn members(block: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| block * WORD + bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl Calm {
    pub fn holds(&self, index: usize) -> bool {
        let block = self.blocks.get(index / WORD).copied().unwrap_or_default();
        (block.gliding | block.resting) >> (index % WORD) & 1 != 0
    }

    #[inline]
    pub fn glides(&self, index: usize) -> bool {
        self.blocks.get(index / WORD).is_some_and(|block| block.gliding >> (index % WORD) & 1 != 0)
    }

    /// Ends a body's calm, and says whether it had any.
    #[inline]
    pub fn disturb(&mut self, index: usize) -> bool {
        let Some(block) = self.blocks.get_mut(index / WORD) else { return false };
        let bit = 1 << (index % WORD);
        let was_calm = (block.gliding | block.resting) & bit != 0;
        self.intact &= !was_calm;
        block.gliding &= !bit;
        block.resting &= !bit;
        was_calm
    }

    /// Ends every body's calm, and visits those that had any.
    pub fn disturb_all(&mut self, mut visit: impl FnMut(usize)) {
        self.intact = false;
        for (place, block) in self.blocks.drain(..).enumerate() {
            members(place, block.gliding | block.resting).for_each(&mut visit);
        }
    }

    #[inline]
    pub fn add_gliding(&mut self, index: usize) {
        self.block_of(index).gliding |= 1 << (index % WORD);
    }

    pub fn add_resting(&mut self, index: usize) {
        self.block_of(index).resting |= 1 << (index % WORD);
    }

    #[inline]
    fn block_of(&mut self, index: usize) -> &mut Block {
        if self.blocks.len() <= index / WORD {
            self.blocks.resize(index / WORD + 1, Block::default());
        }
        &mut self.blocks[index / WORD]
    }

    #[inline(always)]
    pub fn for_each_gliding(&self, mut visit: impl FnMut(usize)) {
        for (place, block) in self.blocks.iter().enumerate() {
            for index in members(place, block.gliding) {
                visit(index);
            }
        }
    }

    /// Visits those of the first `count` bodies that are not calm.
    #[inline(always)]
    pub fn for_each_other(&self, count: usize, mut visit: impl FnMut(usize)) {
        for place in 0..count.div_ceil(WORD) {
            let block = self.blocks.get(place).copied().unwrap_or_default();
            let present = u64::MAX >> ((place + 1) * WORD).saturating_sub(count);
            for index in members(place, present & !(block.gliding | block.resting)) {
                visit(index);
            }
        }
    }

    pub fn list_others(&self, count: usize, list: &mut Vec<u32>) {
        list.clear();
        self.for_each_other(count, |index| list.push(index as u32));
    }

    /// Says whether this world and the stepper that holds `token` took their last step together,
    /// and pairs them for the next.
    pub fn is_kept_by(&mut self, token: &mut Arc<()>) -> bool {
        let kept = Arc::ptr_eq(&self.keeper, token);
        if !kept {
            *token = Arc::default();
            self.keeper = token.clone();
        }
        kept
    }
}
