//! A world's pads, and the visits of bodies to them.

use super::World;
use crate::physics::{Pad, PadId};

impl World {
    /// In creation order. Removed pads stay until [`World::drop_removed`].
    pub fn pads(&self) -> &[Pad] {
        &self.0.pads
    }

    pub fn pad_index_of(&self, id: PadId) -> Option<usize> {
        self.0.pads.binary_search_by_key(&id, |pad| pad.id).ok()
    }

    /// A pad added during a step takes part from the next.
    pub fn add_pad(&mut self, pad: Pad) -> PadId {
        self.0.last_pad += 1;
        let id = PadId(self.0.last_pad);
        self.0.pads.push(Pad { id, ..pad });
        id
    }

    /// Between steps, for anything but its id. During one a pad may only be removed.
    pub fn pad_mut(&mut self, index: usize) -> &mut Pad {
        &mut self.0.pads[index]
    }

    pub fn remove_pad(&mut self, index: usize) {
        self.0.pads[index].removed = true;
    }

    /// Ends the visits to pads of which the body or the pad has been removed. Returns the indices of
    /// the pad and the body of those that were entered, for each of which a `leave` is due. Scripts
    /// may remove more as they hear of it, so call this until it gives none.
    pub fn end_visits(&mut self) -> Vec<(usize, usize)> {
        self.carry_pads();
        let mut due = Vec::new();
        let mut visits = std::mem::take(&mut self.0.memory.visits);
        visits.retain(|visit| {
            let (Some(pad), Some(body)) = (self.pad_index_of(visit.pad), self.index_of(visit.body))
            else {
                return false;
            };
            let ended = self.0.pads[pad].removed || self.0.bodies[body].removed;
            due.extend((ended && visit.entered).then_some((pad, body)));
            !ended
        });
        self.0.memory.visits = visits;
        due
    }

    /// Moves each riding pad to its body, or removes the pad if the body has been removed.
    pub(in crate::physics) fn carry_pads(&mut self) {
        for index in 0..self.0.pads.len() {
            let Some(mount) = self.0.pads[index].mount else { continue };
            let carrier = self.index_of(mount.body).map(|body| &self.0.bodies[body]);
            let pose = carrier.filter(|body| !body.removed).map(|body| mount.pose(&body.frame()));
            let pad = &mut self.0.pads[index];
            pad.removed |= pose.is_none();
            (pad.centre, pad.angle) = pose.unwrap_or((pad.centre, pad.angle));
        }
    }
}
