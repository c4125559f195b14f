//! Finding the mistakes in a mod without playing it.

mod arguments;
mod finding;
mod given_data;
mod key_names;
mod level;
mod rewinding;
mod trial;

pub use arguments::DEFINITIONS;
pub use finding::{Finding, Severity};

use crate::data::Heap;
use crate::game::{Game, Manifest, Setup, StartError};
use crate::interrupt;
use crate::render::{check_font, check_sprite};
use crate::sound::Clip;
use crate::source::{ScriptKind, Source, level_name, tokens};
use crate::text::did_you_mean;
use crate::tilemap::{self, TileMap};
use crate::track::Track;
use crate::watch::{Layers, Root};
use rayon::prelude::*;
use std::sync::Arc;

pub struct Report {
    /// The paths of the files that were checked: all of them, unless Ctrl-C came first.
    pub files: Vec<String>,
    /// In order of file and line.
    pub findings: Vec<Finding>,
}

/// Checks the top mod of `layers`, whose files are `files`. Each trial starts with `storage`.
pub fn examine(layers: &Layers, files: &[Source], storage: &Heap) -> Report {
    let root = layers.mods().last();
    let mut findings = root.map(misplaced).unwrap_or_default();
    let manifest = root.and_then(Root::manifest);
    let manifest_path = manifest.as_ref().map(|file| file.path.clone());
    findings.extend(
        manifest.and_then(|file| Manifest::read(file, layers.sources()).err()).map(Finding::from),
    );
    findings.extend(layers.kept_values().err().map(|why| Finding::general(&why)));
    let begun = files.par_iter().filter(|_| !interrupt::requested());
    let (mut files, of_files): (Vec<_>, Vec<_>) =
        begun.map(|file| (file.path.clone(), check(file, layers, files, storage))).unzip();
    files.extend(manifest_path);
    findings.extend(of_files.into_iter().flatten());
    // One broken lib is met by every script that requires it.
    findings.sort_by(|a, b| (a.key(), a.is_from_rig).cmp(&(b.key(), b.is_from_rig)));
    findings.dedup_by(|a, b| a.key() == b.key());
    for finding in findings.iter_mut().filter(|finding| finding.is_from_rig) {
        finding.fault.message += " (when tried on the check's own rig of bodies)";
    }
    Report { files, findings }
}

fn misplaced(root: &Root) -> Vec<Finding> {
    let warn = |(path, advice): (String, String)| {
        let file = Source::new(&path, &root.path().join(&path).display().to_string(), "");
        Finding::warning(&file, 0, advice)
    };
    root.strays().into_iter().map(warn).collect()
}

fn check(file: &Source, layers: &Layers, mod_files: &[Source], storage: &Heap) -> Vec<Finding> {
    let error = |line, why: String| vec![Finding::error(file, line, why)];
    if file.path.ends_with(".png") {
        return check_sprite(file).map_or_else(|why| error(0, why), |()| Vec::new());
    }
    if tilemap::name(&file.path).is_some() {
        let map = TileMap::read(&file.clone().into(), &layers.sources());
        return map.err().map(Finding::from).into_iter().collect();
    }
    // A tile set or a template is checked with the maps that use it.
    if [".tsx", ".tx", ".xml"].iter().any(|ending| file.path.ends_with(ending)) {
        return Vec::new();
    }
    if file.path.starts_with("fonts/") {
        return check_font(file).map_or_else(|why| error(0, why), |()| Vec::new());
    }
    if file.path.starts_with("sounds/") {
        return Clip::load(file, &layers.sources()).err().map(Finding::from).into_iter().collect();
    }
    match file.text() {
        Err(why) => error(1, why.to_owned()),
        Ok(text) if text.trim().is_empty() => {
            vec![Finding::warning(file, 1, "this file is empty, so the game passes over it")]
        }
        Ok(text) if file.path.starts_with("tracks/") => match Track::parse(&file.path, text) {
            Ok(track) => Vec::from_iter(track.warning().map(|why| Finding::warning(file, 0, why))),
            Err(why) => error(why.line.unwrap_or(0), why.message),
        },
        Ok(_) if let Some(name) = level_name(&file.path) => {
            level::check(name, layers.sources(), storage)
                .unwrap_or_else(|why| vec![Finding::general(&why)])
        }
        Ok(text) => check_script(file, text, layers, mod_files, storage)
            .unwrap_or_else(|why| vec![Finding::general(&why)]),
    }
}

fn check_script(
    file: &Source,
    text: &str,
    layers: &Layers,
    mod_files: &[Source],
    storage: &Heap,
) -> Result<Vec<Finding>, StartError> {
    let game = Game::new(Setup::new(layers.sources(), ""))?;
    if file.path.starts_with("data/") {
        return Ok(game.check_script(&file.path).err().map(Finding::from).into_iter().collect());
    }
    let Some((kind, name)) = ScriptKind::split(&file.path) else {
        return Ok(game.test_names(&file.path).err().map(Finding::from).into_iter().collect());
    };
    let info = match game.check_script(&file.path) {
        Ok(info) => info,
        Err(fault) => return Ok(vec![fault.into()]),
    };
    let tokens = tokens::split(text);
    let warnings = key_names::warnings(&tokens, &claims(&game, layers, text)).into_iter();
    let warnings = warnings.chain(arguments::warnings(&tokens));
    let mut findings: Vec<_> =
        warnings.map(|(line, why)| Finding::warning(file, line, why)).collect();
    let sources = layers.sources();
    let is_missing = |scene: &&String| *scene != "*" && sources.scene(scene).is_none();
    for scene in info.scenes.iter().filter(is_missing) {
        let hint = did_you_mean(scene, sources.scene_names());
        let why = format!("there is no scene '{scene}' to join{hint}");
        findings.push(Finding::warning(file, tokens::line_of(&tokens, scene), why));
    }
    if kind == ScriptKind::Task {
        let tried = crate::serve::try_task(name, Setup::new(sources, ""));
        findings.extend(tried.err().map(|why| Finding::general(&why)));
    } else if kind != ScriptKind::Lib {
        if info.hooks.is_empty() {
            let (noun, folder) = (kind.noun(), kind.folder());
            let why =
                format!("this has none of a {noun}'s functions; does it belong in {folder}/?");
            findings.push(Finding::warning(file, 1, why));
        }
        let trial = trial::Trial::new(sources, kind, name, &tokens, storage);
        findings.extend(trial.run(mod_files)?);
    }
    Ok(findings)
}

/// The window's keys that any script claims for itself. Empty if `text` reads no keys.
fn claims(game: &Game, layers: &Layers, text: &str) -> Vec<String> {
    let sources = layers.sources();
    // The script itself may have a `text` hook, which claims keys too.
    let has_claims = |other: &str| other.contains("claims") || other == text;
    let may_claim = |file: &&Arc<Source>| file.text().is_ok_and(has_claims);
    let reads_keys = text.contains("input") || text.contains("key");
    let claimants = sources.iter().filter(|_| reads_keys).filter(may_claim);
    claimants.filter_map(|file| game.check_script(&file.path).ok()).flat_map(|s| s.claims).collect()
}
