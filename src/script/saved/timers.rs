//! The timers that are waiting, as plain data.

use super::objects::{Capture, Restored};
use crate::script::state::{Attachment, Schedule, State, Timer, Timers};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct SavedTimers {
    pub waiting: Vec<SavedTimer>,
    pub last_id: u32,
}

#[derive(Clone, Debug)]
pub struct SavedTimer {
    pub id: u32,
    /// A place among the attachments of all entities, in order.
    pub attachment: u32,
    pub function: String,
    /// A place in the heap.
    pub arguments: u32,
    pub schedule: Schedule,
}

impl SavedTimers {
    pub(super) fn of(state: &State, capture: &Capture) -> Self {
        let timed = (0..).zip(state.attachments()).filter(|(_, a)| !a.timed.borrow().is_empty());
        let places: HashMap<*const Attachment, u32> =
            timed.map(|(place, attachment)| (Rc::as_ptr(attachment), place)).collect();
        let mut waiting = Vec::new();
        for (&id, timer) in &state.timers.waiting {
            if let Some(&attachment) = places.get(&timer.attachment.as_ptr()) {
                let (function, schedule) = (timer.function.clone(), timer.schedule);
                let arguments = capture.root(&timer.arguments);
                waiting.push(SavedTimer { id, attachment, function, arguments, schedule });
            }
        }
        Self { waiting, last_id: state.timers.last_id }
    }

    /// `state` has all its entities.
    pub(super) fn restore(&self, state: &State, heap: &Restored) -> mlua::Result<Timers> {
        let attachments: Vec<_> = state.attachments().collect();
        let timer = |saved: &SavedTimer| {
            let attachment = attachments.get(saved.attachment as usize);
            let timer = Timer {
                attachment: attachment.copied().map(Rc::downgrade).unwrap_or_default(),
                function: saved.function.clone(),
                arguments: heap.root(saved.arguments)?,
                schedule: saved.schedule,
            };
            Ok((saved.id, timer))
        };
        let waiting = self.waiting.iter().map(timer).collect::<mlua::Result<_>>()?;
        Ok(Timers { waiting, last_id: self.last_id })
    }
}
