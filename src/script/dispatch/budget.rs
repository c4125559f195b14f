//! How many steps each call of a hook may take.

use crate::script::code::{Health, Hook, LOAD_BUDGET};
use crate::script::state::Attachment;
use std::cell::Cell;

/// The steps that an attachment may take in one tick, over all its calls.
const BUDGET: i64 = 1_000_000;
/// Added for each call, since one field or law may serve very many bodies.
pub const CALL_BUDGET: i64 = 1_000;
/// Added for each body to a scene's or a rule's budget, so that it can visit them all.
const BODY_BUDGET: i64 = 200;
/// `setup` builds a whole world.
pub const SETUP_BUDGET: i64 = 5 * LOAD_BUDGET;
/// When this many attachments of a script have overspent, as every car in a race might, the rest get
/// only `CALL_BUDGET`: or an endless loop in a flock would cost a full budget for each bird.
const MOST_OVERSPENDS: u32 = 32;

/// An attachment has one budget for all its calls in an *epoch*: a tick, an edit, or a typed key.
pub struct Budgets {
    epoch: Cell<u64>,
}

impl Budgets {
    pub fn new() -> Self {
        Self { epoch: Cell::new(1) }
    }

    /// Gives every attachment a full budget again.
    pub fn next_epoch(&self) {
        self.epoch.update(|epoch| epoch + 1);
    }

    pub fn epoch(&self) -> u64 {
        self.epoch.get()
    }

    /// The steps that a call may take. `bodies` counts those in the world.
    #[inline]
    pub fn of(&self, attachment: &Attachment, hook: Hook, bodies: impl FnOnce() -> usize) -> i64 {
        let (epoch, left) = attachment.credit.get();
        let ration = attachment.ration.get().filter(|_| hook != Hook::Draw);
        if let Some(steps) = ration.and_then(|ration| ration.steps) {
            return if epoch == self.epoch.get() { left.max(0) } else { steps.into() };
        }
        let often_over = attachment.binding.script.overspends.get() >= MOST_OVERSPENDS
            && attachment.health.get() == Health::Current;
        CALL_BUDGET
            + match hook {
                Hook::Setup => SETUP_BUDGET,
                _ if often_over => 0,
                _ if epoch == self.epoch.get() && hook != Hook::Draw => left.max(0),
                _ if attachment.owner.is_some() => BUDGET,
                _ => BUDGET + BODY_BUDGET * bodies() as i64,
            }
    }

    /// Keeps what a call has `left` of its `budget` for the attachment's next call in this epoch.
    #[inline]
    pub fn carry_over(&self, attachment: &Attachment, hook: Hook, budget: i64, left: i64) {
        if !matches!(hook, Hook::Draw | Hook::Setup) {
            // A law keeps none of its `CALL_BUDGET`. It would get none as a formula, and the game
            // must not depend on which way it was called.
            let most = if hook == Hook::Impulse { budget - CALL_BUDGET } else { budget };
            attachment.credit.set((self.epoch.get(), left.min(most)));
        }
    }
}
