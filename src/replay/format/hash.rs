//! The state hash. It is computed from the stored types, so a field that is stored is hashed too.

use super::predictions::Predictions;
use super::{Snapshot, encode};
use crate::game;
use crate::message::Fault;
use crate::script::Bundle;
use crate::source::{Source, Sources};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

impl game::Snapshot {
    /// Covers all that bears on the future, and nothing of where files were found.
    pub fn hash(&self) -> u64 {
        hash(&self.essence())
    }

    /// Leaves out what the contact solver remembers, which another release need not share.
    pub fn hash_without_solver(&self) -> u64 {
        let mut stored = self.essence();
        stored.world.solver = None;
        hash(&stored)
    }

    /// As it is stored, but a script counts by its fingerprint, a fault by its place, a track by its
    /// walls, and a map by its digest.
    fn essence(&self) -> Snapshot {
        let mut snapshot = self.clone();
        let game::Snapshot { code, entities, predictions, .. } = &mut snapshot;
        let predictions = Predictions::of(&std::mem::take(predictions), Self::essence);
        (code.sources, code.unowned_faults, code.summary, entities.versions) = Default::default();
        for script in Arc::make_mut(&mut code.scripts) {
            let versions = script.current.iter_mut().chain(&mut script.fallback);
            versions.for_each(|bundle: &mut Bundle| bundle.files = Sources::default());
            for fault in script.load_fault.iter_mut().chain(&mut script.faults) {
                *fault = Fault { file: fault.file.clone(), line: fault.line, ..Fault::default() };
            }
        }
        entities.track.iter_mut().for_each(|(file, _)| *file = Source::new("", "", "").into());
        entities.maps.iter_mut().for_each(|map| map.files = Sources::default());
        let mut stored = Snapshot::from(&snapshot);
        stored.predictions = predictions;
        stored
    }
}

fn hash(stored: &Snapshot) -> u64 {
    xxh3_64(&encode(stored).expect("stored types are CBOR"))
}

impl game::Game {
    /// The hash of a snapshot taken now.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }
}
