//! The track in use: its walls in the world, and `world.track`.

use super::context::Api;
use crate::message::{Fault, Note};
use crate::script::code::fault_at;
use crate::script::state::Circuit;
use crate::source::Source;
use crate::text::suggest;
use std::sync::Arc;

const FOLDER: &str = "tracks";

/// The file of the track called `name`, or why there is none.
pub fn find(api: &Api, name: &str) -> Result<Arc<Source>, String> {
    let sources = api.code.sources();
    sources.get(&format!("{FOLDER}/{name}.csv")).cloned().ok_or_else(|| {
        format!("there is no track called '{name}'{}", suggest(name, sources.names(FOLDER)))
    })
}

/// Makes `name` the track in use, in place of any other.
pub fn use_track(api: &Api, name: &str) -> Result<(), Fault> {
    let missing = |why| fault_at(&Source::new(name, name, ""), 1, why);
    use_source(api, &find(api, name).map_err(missing)?)
}

/// Rereads the track's file if it has been saved. A bad save leaves the last good walls.
pub fn reload(api: &Api) {
    let old = api.state.borrow().circuit.as_ref().map(|circuit| circuit.source.clone());
    let saved = old.and_then(|old| {
        api.code.sources().get(&old.path).filter(|new| new.content != old.content).cloned()
    });
    if let Some(Err(fault)) = saved.map(|source| use_source(api, &source)) {
        api.code.report_unowned(fault);
    }
}

fn use_source(api: &Api, source: &Arc<Source>) -> Result<(), Fault> {
    let track = api.tracks.read(source)?;
    if let Some(warning) = track.warning() {
        api.code.log.note(Note::Warning(format!("{}: {warning}", source.origin)));
    }
    let mut state = api.state.borrow_mut();
    let walls = state.replace_track_walls(&track);
    super::track::describe(api, &track);
    state.circuit = Some(Circuit { source: source.clone(), track, walls });
    Ok(())
}
