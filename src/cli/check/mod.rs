//! `carom check`: the mistakes in a mod that can be found without playing it.

mod finding;
mod locals;
mod order;
mod trial;

use super::args::SubjectArgs;
use super::{Outcome, Verdict, output};
use crate::game::{Game, Setup, StartError};
use crate::render::check_sprite;
use crate::source::{ScriptKind, Source, tokens};
use crate::text::did_you_mean;
use crate::track::Track;
use crate::watch::{Layers, strays};
use finding::{Finding, Severity};
use rayon::prelude::*;
use serde_json::json;
use std::path::Path;

pub fn run(args: &SubjectArgs) -> Outcome {
    let (layers, files) = args.open()?;
    let mut findings = misplaced(&args.folder);
    if files.is_empty() {
        findings.iter().for_each(output::note);
        let (folder, layout) = (args.folder.display(), "scenes/, fields/ or the like");
        return Err(format!("{folder}: there is nothing to check in {layout}").into());
    }
    findings.extend(layers.kept_values().err().map(|why| Finding::general(&why)));
    let of_files: Vec<_> = files.par_iter().map(|file| check(file, &layers, &files)).collect();
    findings.extend(of_files.into_iter().flatten());
    // One broken lib is met by every script that requires it.
    findings.sort_by(|a, b| a.key().cmp(&b.key()));
    findings.dedup_by(|a, b| a.key() == b.key());

    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.severity == Severity::Error);
    if args.json {
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let list = |found: &[&Finding]| found.iter().map(|f| f.json()).collect::<Vec<_>>();
        output::json(
            &json!({ "files": paths, "errors": list(&errors), "warnings": list(&warnings) }),
        );
    } else {
        findings.iter().for_each(output::line);
        let (files, errors, warnings) = (
            count(files.len(), "file"),
            count(errors.len(), "error"),
            count(warnings.len(), "warning"),
        );
        output::line(&format_args!("{files} checked: {errors}, {warnings}"));
    }
    Ok(Verdict::good_if(errors.is_empty()))
}

fn misplaced(folder: &Path) -> Vec<Finding> {
    let warn = |(path, advice): (String, String)| {
        let file = Source::new(&path, &folder.join(&path).display().to_string(), "");
        Finding::warning(&file, 0, advice)
    };
    strays(folder).into_iter().map(warn).collect()
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `fellows` are all the files of the mod.
fn check(file: &Source, layers: &Layers, fellows: &[Source]) -> Vec<Finding> {
    let error = |line, why: String| vec![Finding::error(file, line, why)];
    if file.path.starts_with("sprites/") {
        return check_sprite(file).map_or_else(|why| error(0, why), |()| Vec::new());
    }
    match file.text() {
        Err(why) => error(1, why.to_owned()),
        Ok(text) if text.trim().is_empty() => {
            vec![Finding::warning(file, 1, "this file is empty, so the game passes over it")]
        }
        Ok(text) if file.path.starts_with("tracks/") => match Track::parse(&file.path, text) {
            Ok(_) => Vec::new(),
            Err(why) => error(why.line.unwrap_or(0), why.message),
        },
        Ok(text) => check_script(file, text, layers, fellows)
            .unwrap_or_else(|why| vec![Finding::general(&why)]),
    }
}

fn check_script(
    file: &Source,
    text: &str,
    layers: &Layers,
    fellows: &[Source],
) -> Result<Vec<Finding>, StartError> {
    let game = Game::new(Setup::new(layers.sources(), ""))?;
    let Some((kind, name)) = ScriptKind::split(&file.path) else {
        return Ok(game.test_names(&file.path).err().map(Finding::from).into_iter().collect());
    };
    let info = match game.check_script(&file.path) {
        Ok(info) => info,
        Err(fault) => return Ok(vec![fault.into()]),
    };
    let tokens = tokens::split(text);
    let doubts = order::doubts(&tokens).into_iter();
    let mut findings: Vec<_> =
        doubts.map(|(line, why)| Finding::warning(file, line, why)).collect();
    let sources = layers.sources();
    let is_missing =
        |scene: &&String| *scene != "*" && sources.get(&ScriptKind::Scene.path(scene)).is_none();
    for scene in info.scenes.iter().filter(is_missing) {
        let hint = did_you_mean(scene, sources.names(ScriptKind::Scene.folder()));
        let why = format!("there is no scene '{scene}' to join{hint}");
        findings.push(Finding::warning(file, tokens::line_of(&tokens, scene), why));
    }
    if kind != ScriptKind::Lib {
        if info.hooks.is_empty() {
            let (noun, folder) = (kind.noun(), kind.folder());
            let why =
                format!("this has none of a {noun}'s functions; does it belong in {folder}/?");
            findings.push(Finding::warning(file, 1, why));
        }
        let trial = trial::Trial::new(sources, kind, name, &tokens);
        findings.extend(trial.run(fellows)?);
    }
    Ok(findings)
}
