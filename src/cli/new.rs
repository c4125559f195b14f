//! `carom new`: a mod to start from. It only ever adds files.

use super::output;
use super::verdict::{Outcome, Verdict};
use crate::check;
use crate::editor::new_manifest;
use crate::error::Error;
use crate::files::writing;
use crate::source::{Content, Source, Sources};
use crate::text::did_you_mean;
use crate::watch::{Layers, MANIFEST};
use include_dir::{Dir, include_dir};
use serde_json::json;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/template");

const EDITOR_SETTINGS: [&str; 2] = [".luarc.json", ".vscode/launch.json"];
/// Where the editor settings look for what the game provides. The game itself never reads it.
const EDITOR_LIBRARY: &str = ".carom";
const EDITOR_NOTICE: &str = "-- A copy for your editor. The game does not read it.\n";
/// The template's test that holds for any mod.
const GENERAL_TEST: &str = "tests/sandbox_runs.lua";
const TEMPLATE_SCENE: &str = "playground";
/// Where a mod with no scene of its own is played.
const PLAIN_SCENE: &str = "sandbox";

#[derive(clap::Args)]
pub struct NewArgs {
    /// The mod's folder, which may exist already
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start from a copy of a built-in script or track, such as fields/gravity
    #[arg(long, value_name = "SCRIPT")]
    from: Vec<String>,
    /// Write only what an editor needs, for a mod that has none of it
    #[arg(long, conflicts_with = "from")]
    editor: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// A path inside the mod, and what goes there.
type File = (String, Vec<u8>);

pub fn new(args: &NewArgs) -> Outcome {
    let built_in = Layers::built_in().sources();
    let exists = |path: &str| args.folder.join(path).symlink_metadata().is_ok();
    let (mut extras, mut wanted): (Vec<File>, Vec<File>) =
        files_of(&TEMPLATE).into_iter().partition(|(path, _)| EDITOR_SETTINGS.contains(&&**path));
    if args.editor {
        wanted.clear();
    } else if args.from.is_empty() {
        wanted.retain(|(path, _)| path != GENERAL_TEST);
    } else {
        extras
            .extend(wanted.drain(..).filter(|(path, _)| path == GENERAL_TEST && !exists("tests")));
        for name in &args.from {
            wanted.push(copy_of(find(&built_in, name)?));
        }
    }
    if let Some((path, _)) = wanted.iter().find(|(path, _)| exists(path)) {
        let path = args.folder.join(path);
        return Err(format!("{} exists already, so nothing was written", path.display()).into());
    }

    // A mod that has scenes of its own is left to say for itself which comes first.
    if !args.editor && (args.from.is_empty() || !exists("scenes")) {
        let scene = first_scene(wanted.iter().map(|(path, _)| path)).unwrap_or(PLAIN_SCENE);
        extras.push((MANIFEST.to_owned(), new_manifest(&args.folder, scene).into()));
    }

    let mut written = Vec::new();
    for (path, contents) in wanted.into_iter().chain(extras).chain(editor_library(&built_in)) {
        if !exists(&path) {
            let place = args.folder.join(&path);
            writing(&place, create(&place, &contents))?;
            written.push(path);
        }
    }
    report(args, &written);
    Ok(Verdict::Good)
}

fn first_scene<'a>(mut paths: impl Iterator<Item = &'a String>) -> Option<&'a str> {
    paths.find_map(|path| path.strip_prefix("scenes/")?.strip_suffix(".lua"))
}

fn files_of(dir: &Dir) -> Vec<File> {
    let own =
        dir.files().map(|file| (file.path().to_string_lossy().into(), file.contents().into()));
    own.chain(dir.dirs().flat_map(files_of)).collect()
}

fn copy_of(source: &Source) -> File {
    let contents = match &source.content {
        Content::Bytes(bytes) => bytes.to_vec(),
        _ => source.text().unwrap_or_default().into(),
    };
    (source.path.clone(), contents)
}

/// The API's definitions and the built-in libs, so that an editor can complete both.
fn editor_library(built_in: &Sources) -> Vec<File> {
    let definitions = files_of(&check::DEFINITIONS).into_iter();
    let definitions = definitions.map(|(path, text)| (format!("api/{path}"), text));
    let libs = built_in.iter().filter(|source| source.path.starts_with("lib/"));
    let shelve = |(path, text): File| {
        (format!("{EDITOR_LIBRARY}/{path}"), [EDITOR_NOTICE.as_bytes(), &text].concat())
    };
    definitions.chain(libs.map(|source| copy_of(source))).map(shelve).collect()
}

/// The built-in file that `name` means: `fields/gravity`, with or without its folder or ending.
fn find<'a>(built_in: &'a Sources, name: &str) -> Result<&'a Source, Error> {
    fn stem(path: &str) -> &str {
        path.rsplit_once('.').map_or(path, |(stem, _)| stem)
    }
    let name = name.replace('\\', "/");
    let name = name.trim_start_matches("./").trim_start_matches("scripts/");
    if let Some(exact) = built_in.get(name) {
        return Ok(exact);
    }
    let name = stem(name);
    let is_meant = |path: &str| match path.split_once('/') {
        Some((folder, rest)) => path == name || (rest == name && folder != "tests"),
        None => false,
    };
    let found: Vec<_> = built_in.iter().filter(|source| is_meant(stem(&source.path))).collect();
    let paths: Vec<&str> = found.iter().map(|source| source.path.as_str()).collect();
    match found[..] {
        [only] => Ok(only),
        [] => {
            let all = built_in.iter().map(|source| stem(&source.path));
            let hint = did_you_mean(
                name,
                all.flat_map(|path| [path, path.rsplit('/').next().unwrap_or(path)]),
            );
            let hint = if hint.is_empty() { "; `carom list` names them all" } else { &hint };
            Err(format!("there is no built-in script '{name}'{hint}").into())
        }
        _ => Err(format!("'{name}' could be {}", paths.join(" or ")).into()),
    }
}

/// Makes a file appear whole, unless one has appeared there meanwhile.
fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    crate::files::write_new(path, contents)
}

fn report(args: &NewArgs, written: &[String]) {
    let folder = args.folder.display().to_string();
    if args.json {
        return output::json(&json!({ "folder": folder, "files": written }));
    }
    for path in written.iter().filter(|path| !path.starts_with(&format!("{EDITOR_LIBRARY}/"))) {
        output::line(&format_args!("wrote {}", args.folder.join(path).display()));
    }
    let plain = folder.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let folder = if plain { folder } else { format!("\"{folder}\"") };
    let has_template = args.folder.join(format!("scenes/{TEMPLATE_SCENE}.lua")).exists();
    let scene = first_scene(written.iter())
        .or(has_template.then_some(TEMPLATE_SCENE))
        .unwrap_or(PLAIN_SCENE);
    output::line(&format_args!("\nPlay it, and edit it as it runs:  carom {scene} --mod {folder}"));
    if args.folder.join("tests").is_dir() {
        output::line(&format_args!("Run its tests:                    carom test {folder}"));
    }
    if written.iter().any(|path| path == MANIFEST) {
        output::line(&format_args!(
            "Pack it for a friend:             carom pack {folder} --out game.zip"
        ));
    }
}
