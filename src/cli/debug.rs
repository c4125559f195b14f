//! `carom debug`: a game under the debugger, and the extension that tells VS Code of it.

use super::command::Command;
use super::output;
use super::verdict::{Outcome, Verdict};
use crate::error::Error;
use crate::{debug, files};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::{SimpleFileOptions, ZipWriter};

const MANIFEST: &str = include_str!("../../assets/vscode/package.json");

#[derive(clap::Args)]
pub struct DebugArgs {
    /// Instead, write the extension for `code --install-extension`
    #[arg(long, value_name = "FILE.vsix")]
    extension: Option<PathBuf>,
}

/// `play` carries out a command, and gives its exit status.
pub fn debug(args: &DebugArgs, play: impl FnOnce(Result<Command, Error>) -> u8) -> Outcome {
    if let Some(path) = &args.extension {
        files::writing(path, extension().and_then(|bytes| files::write_atomic(path, &bytes)))?;
        return Ok(Verdict::Good);
    }
    let Some(launch) = debug::start().map_err(|why| why.to_string())? else {
        return Ok(Verdict::Good);
    };
    output::divert(debug::output);
    let status = play(command_of(&launch.args, launch.folder.as_deref()));
    debug::send_event("exited", json!({ "exitCode": status }));
    debug::send_event("terminated", json!({}));
    debug::wait_for_client();
    Ok(Verdict::Good)
}

fn command_of(args: &[String], folder: Option<&Path>) -> Result<Command, Error> {
    if let Some(folder) = folder {
        std::env::set_current_dir(folder).map_err(|why| format!("{}: {why}", folder.display()))?;
    }
    let words =
        Vec::from_iter(["carom"].into_iter().chain(args.iter().map(|w| &**w)).map(OsString::from));
    match Command::parse(&words).map_err(|why| why.to_string())? {
        game @ (Command::Play(_) | Command::Run(_) | Command::Race(_) | Command::Replay(_)) => {
            Ok(game)
        }
        _ => Err("only a game in a window, run, race and replay can be debugged".to_owned().into()),
    }
}

/// The `.vsix` file, which names this program's path as the debug adapter.
fn extension() -> std::io::Result<Vec<u8>> {
    let mut manifest: Value = serde_json::from_str(MANIFEST)?;
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    manifest["contributes"]["debuggers"][0]["program"] =
        std::env::current_exe()?.to_string_lossy().into();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("extension/package.json", SimpleFileOptions::default())?;
    zip.write_all(format!("{manifest:#}").as_bytes())?;
    Ok(zip.finish()?.into_inner())
}
