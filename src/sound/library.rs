//! The sounds that a game has asked for: each is loaded when first wanted, and again when saved.

use super::clip::Clip;
use crate::decoded;
use crate::message::Fault;
use crate::script::Bundle;
use crate::source::Sources;
use crate::threads;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

#[derive(Default)]
pub struct Library {
    /// Whether sounds are loaded on other threads. If not, the mix is the same in every run.
    pub in_background: bool,
    sources: Sources,
    /// By path.
    entries: BTreeMap<String, Entry>,
}

#[derive(Default)]
pub struct Entry {
    /// Its file, and all that a recipe requires.
    files: Sources,
    /// The last version that could be played.
    pub clip: Option<Arc<Clip>>,
    pub fault: Option<Fault>,
    loading: Option<JoinHandle<Result<Clip, Fault>>>,
}

impl Library {
    pub fn get(&mut self, path: &str) -> &Entry {
        if !self.entries.contains_key(path) {
            if decoded::is_nearly_full() {
                self.entries.retain(|_, entry| !entry.is_idle());
            }
            let mut entry = Entry::default();
            entry.load(path, &self.sources, self.in_background);
            self.entries.insert(path.to_owned(), entry);
        }
        &self.entries[path]
    }

    /// Takes in the sounds that have been saved, and those that have finished loading, for which
    /// it can `wait`. Gives the faults that are to be reported.
    pub fn update(&mut self, sources: Sources, wait: bool) -> Vec<Fault> {
        let has_changed = sources != self.sources;
        if has_changed {
            self.entries.retain(|path, _| sources.get(path).is_some());
        }
        let mut faults = Vec::new();
        for (path, entry) in &mut self.entries {
            if has_changed {
                entry.load(path, &sources, self.in_background);
            }
            let has_loaded = entry.collect(wait);
            // A save clears a game's faults, so those that still stand are told again.
            if has_loaded || has_changed {
                faults.extend(entry.fault.clone());
            }
        }
        self.sources = sources;
        faults
    }
}

impl Entry {
    /// Whether its first version is still loading.
    pub fn is_coming(&self) -> bool {
        self.clip.is_none() && self.loading.is_some()
    }

    /// Whether it takes up room though it is not playing.
    fn is_idle(&self) -> bool {
        self.clip.as_ref().is_some_and(|clip| Arc::strong_count(clip) == 1)
    }

    fn load(&mut self, path: &str, sources: &Sources, in_background: bool) {
        let files = Bundle::gather(sources, path, 0).files;
        let Some(file) = sources.get(path).filter(|_| files != self.files) else { return };
        (self.files, self.fault, self.loading) = (files, None, None);
        if in_background {
            let (file, sources) = (file.clone(), sources.clone());
            let thread = threads::for_game().name("sound".into());
            self.loading = thread.spawn(move || Clip::load(&file, &sources)).ok();
        }
        if self.loading.is_none() {
            self.keep(Clip::load(file, sources));
        }
    }

    /// Says whether a load has ended.
    fn collect(&mut self, wait: bool) -> bool {
        let ended = self.loading.take_if(|thread| wait || thread.is_finished());
        let Some(Ok(loaded)) = ended.map(JoinHandle::join) else { return false };
        self.keep(loaded);
        true
    }

    fn keep(&mut self, loaded: Result<Clip, Fault>) {
        match loaded {
            Ok(clip) => self.clip = Some(clip.into()),
            Err(fault) => self.fault = Some(fault),
        }
    }
}
