//! `carom list`: every script, level, track and sprite, and which file wins.

use super::args::ModArgs;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::game::{Game, Setup};
use crate::source::{Content, Param, ParamSpec, ScriptKind, Source, level_name};
use crate::watch::{BUILT_IN, Root};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    mods: ModArgs,
    /// Print the list as one JSON object, with each script's parameters
    #[arg(long)]
    json: bool,
}

/// The file that wins at one path.
struct Entry<'a> {
    source: &'a Source,
    folder: &'a str,
    name: &'a str,
    about: Option<String>,
    params: Vec<(String, ParamSpec)>,
    /// Why it cannot be used.
    error: Option<String>,
}

pub fn list(args: &ListArgs) -> Outcome {
    let layers = args.mods.open()?;
    let sources = layers.sources();
    let game = Game::new(Setup::new(sources.clone(), ""))?;
    let listed = sources.iter().filter(|source| !source.path.starts_with("tests/"));
    let mut entries: Vec<Entry> = listed.map(|source| Entry::new(source, &game)).collect();
    let rank = |folder| ScriptKind::ALL.iter().position(|kind| kind.folder() == folder);
    entries.sort_by_key(|entry| rank(entry.folder).unwrap_or(ScriptKind::ALL.len()));
    if args.json {
        let files: Vec<Value> = entries.iter().map(Entry::json).collect();
        output::json(&json!({ "folders": layers.places(), "files": files }));
    } else {
        print_table(&entries);
    }
    layers.mods().iter().for_each(warn_of_strays);
    Ok(Verdict::Good)
}

fn print_table(entries: &[Entry]) {
    let width = |cell: fn(&Entry) -> String| {
        entries.iter().map(|entry| cell(entry).chars().count()).max().unwrap_or(0)
    };
    let (names, places) = (width(|entry| entry.name.to_owned()), width(|entry| entry.place()));
    for group in entries.chunk_by(|a, b| a.folder == b.folder) {
        output::line(&format_args!("{}/", group[0].folder));
        for entry in group {
            let row =
                format!("  {:names$}  {:places$}  {}", entry.name, entry.place(), entry.remark());
            output::line(&row.trim_end());
        }
    }
}

pub fn warn_of_strays(root: &Root) {
    for (path, advice) in root.strays() {
        output::note(&format_args!("warning: {}: {advice}", root.path().join(path).display()));
    }
}

impl<'a> Entry<'a> {
    fn new(source: &'a Source, game: &Game) -> Self {
        let (folder, file) = source.path.split_once('/').unwrap_or_default();
        let name = file.rsplit_once('.').map_or(file, |(name, _)| name);
        let mut entry = Self { source, folder, name, about: None, params: Vec::new(), error: None };
        match (ScriptKind::split(&source.path), &source.content) {
            (_, Content::Unreadable(why)) => entry.error = Some(why.clone()),
            (None, _) if level_name(&source.path).is_none() => {}
            _ => match game.check_script(&source.path) {
                Ok(info) => (entry.about, entry.params) = (info.about, Vec::from_iter(info.params)),
                Err(fault) => {
                    entry.error =
                        Some(format!("{}:{}: {}", fault.origin, fault.line, fault.message));
                }
            },
        }
        entry
    }

    /// The folder that the winning file is in.
    fn place(&self) -> String {
        place(self.source)
    }

    fn replaced(&self) -> impl Iterator<Item = &Source> {
        self.source.layers().skip(1)
    }

    fn remark(&self) -> String {
        // A checkout's `scripts/` repeats the built-in files, which is not worth saying of each.
        let is_copy = |other: &&Source| {
            other.origin.starts_with(BUILT_IN) && other.content == self.source.content
        };
        let replaced: Vec<String> = self.replaced().filter(|o| !is_copy(o)).map(place).collect();
        let replaces =
            (!replaced.is_empty()).then(|| format!("[replaces {}]", replaced.join(", ")));
        let error = self.error.as_ref().map(|error| format!("error: {error}"));
        let remarks: Vec<String> =
            replaces.into_iter().chain(error.or(self.about.clone())).collect();
        remarks.join(" ").replace('\n', " ")
    }

    fn json(&self) -> Value {
        let params = self.params.iter().map(|(name, spec)| (name.clone(), spec_json(spec)));
        json!({
            "path": self.source.path,
            "name": self.name,
            "from": self.source.origin,
            "replaces": self.replaced().map(|source| &source.origin).collect::<Vec<_>>(),
            "about": self.about,
            "params": params.collect::<Map<_, _>>(),
            "error": self.error,
        })
    }
}

fn place(source: &Source) -> String {
    let depth = source.path.split('/').count();
    let folder = std::path::Path::new(&source.origin).ancestors().nth(depth);
    folder.map_or_else(|| source.origin.clone(), |folder| folder.display().to_string())
}

fn spec_json(spec: &ParamSpec) -> Value {
    let choices: Vec<Value> = spec.choices.iter().map(Param::to_json).collect();
    json!({
        "default": spec.default.to_json(),
        "min": spec.min,
        "max": spec.max,
        "unit": spec.unit,
        "choices": choices,
        "about": spec.about,
    })
}
