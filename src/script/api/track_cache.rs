//! Reading a track's file once.

use crate::message::Fault;
use crate::script::code::fault_at;
use crate::source::Source;
use crate::track::Track;
use std::cell::RefCell;
use std::sync::Arc;

/// The last track that was read, since a restart or a rewind nearly always wants it again.
#[derive(Default)]
pub struct TrackCache(RefCell<Option<(Arc<Source>, Arc<Track>)>>);

impl TrackCache {
    pub fn read(&self, source: &Arc<Source>) -> Result<Arc<Track>, Fault> {
        if let Some((known, track)) = &*self.0.borrow()
            && known == source
        {
            return Ok(track.clone());
        }
        let text = source.text().map_err(|why| fault_at(source, 1, why.to_owned()))?;
        let name = source.path.trim_start_matches("tracks/").trim_end_matches(".csv");
        let track = Track::parse(name, text)
            .map_err(|error| fault_at(source, error.line.unwrap_or(1), error.message))?;
        let track = Arc::new(track);
        self.0.replace(Some((source.clone(), track.clone())));
        Ok(track)
    }
}
