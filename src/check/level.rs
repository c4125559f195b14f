//! Checking a level.

use super::finding::Finding;
use super::trial::Trial;
use crate::data::Heap;
use crate::game::{Game, Setup, StartError};
use crate::source::{ScriptKind, Source, Sources, tokens};
use std::sync::Arc;

/// A level that a script builds may count on that script, so it is built but not played.
pub fn check(name: &str, sources: Sources, storage: &Heap) -> Result<Vec<Finding>, StartError> {
    let names_it = |file: &Arc<Source>| {
        let text = file.text().ok().filter(|text| text.contains(name)).unwrap_or_default();
        let is_script = ScriptKind::split(&file.path).is_some();
        is_script && tokens::split(text).iter().any(|token| token.string() == Some(name))
    };
    if sources.get(&ScriptKind::Scene.path(name)).is_none() && !sources.iter().any(names_it) {
        return Trial::new(sources, ScriptKind::Scene, name, &[], storage).run(&[]);
    }
    let game = Game::new(Setup::new(sources, ""))?;
    game.build_level(name);
    Ok(game.faults().into_iter().map(Finding::from).collect())
}
