//! Running the real binary on scratch mods.

mod desktop;
mod watching;

pub use desktop::Desktop;
pub use watching::Watching;

use serde_json::Value;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The binary that was built with these tests.
pub const BUILT: &str = env!("CARGO_BIN_EXE_carom");

/// Far longer than anything takes, even on a busy machine that emulates its GPU. Only a failing
/// test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const GLANCE: Duration = Duration::from_millis(20);

/// Looks again and again until `look` finds something. `None` if it never does.
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let is_last = Instant::now() > deadline;
        let found = look();
        if found.is_some() || is_last {
            return found;
        }
        std::thread::sleep(GLANCE);
    }
}

/// A process that ends with the test, however that ends.
pub struct Process(pub Child);

impl Process {
    fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The binary to test. `CAROM_BINARY` may name another than ours, such as an installed one.
pub fn binary() -> PathBuf {
    std::env::var_os("CAROM_BINARY").unwrap_or(BUILT.into()).into()
}

/// The binary, with no display, in `folder`: so it uses its built-in scripts.
pub fn carom(folder: &Path) -> Command {
    program(&binary(), folder)
}

/// The program at `path`, with no display, in `folder`.
pub fn program(path: &Path, folder: &Path) -> Command {
    let mut command = Command::new(path);
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    #[cfg(unix)]
    reset_sighup(&mut command);
    command
}

/// Tests that are run under `nohup` would pass on its ignoring of SIGHUP to what they start.
#[cfg(unix)]
#[allow(unsafe_code)]
fn reset_sighup(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    /// Its stdout as JSON, having checked its status.
    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        serde_json::from_str(&self.stdout).expect("stdout holds one JSON object")
    }

    /// Checks that it was refused, with all of `words` in the message.
    #[track_caller]
    pub fn refused(&self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no '{word}' in: {}", self.stderr);
        }
    }
}

/// An empty working folder, with a mod in `mod/`.
pub struct Scratch(TempDir);

impl Scratch {
    /// `files` are paths inside the mod, with their texts.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        fs::create_dir(scratch.path("mod")).unwrap();
        files.iter().for_each(|(path, text)| scratch.write(&format!("mod/{path}"), text));
        scratch
    }

    /// A mod whose scene `test` has `setup` as the body of its `setup`, on line 2.
    pub fn scene(setup: &str, files: &[(&str, &str)]) -> Self {
        let scene = format!("return {{ setup = function(self)\n{setup}\nend }}");
        Self::new(&[files, &[("scenes/test.lua", &scene)]].concat())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// The address of the only sound server that a game in a window looks for.
    pub fn sound_server(&self) -> String {
        format!("unix:{}", self.path("pulse.socket").display())
    }

    /// `path` is inside the working folder.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The rows of a CSV file, each by its headings.
    pub fn rows(&self, path: &str) -> Vec<HashMap<String, String>> {
        let mut table = csv::Reader::from_path(self.path(path)).unwrap();
        table.deserialize().map(Result::unwrap).collect()
    }

    pub fn command(&self) -> Command {
        carom(self.0.path())
    }

    pub fn carom(&self, args: &[&str]) -> Ran {
        self.command().args(args).output().unwrap().into()
    }

    /// `carom` with `line`, which is split at spaces.
    pub fn typed(&self, line: &str) -> Ran {
        self.carom(&line.split_whitespace().collect::<Vec<_>>())
    }

    /// `carom run test --mod mod --json --ticks N`, with `more` arguments.
    pub fn run_with(&self, ticks: u64, more: &[&str]) -> Ran {
        let ticks = ticks.to_string();
        self.carom(&[&["run", "test", "--mod", "mod", "--json", "--ticks", &ticks], more].concat())
    }

    /// The report of a run that must have no errors.
    #[track_caller]
    pub fn run(&self, ticks: u64) -> Value {
        self.run_with(ticks, &[]).json(0)
    }
}

/// The body called `name` in a report.
#[track_caller]
pub fn body<'a>(report: &'a Value, name: &str) -> &'a Value {
    let bodies = report["bodies"].as_array().unwrap();
    bodies.iter().find(|body| body["name"] == name).unwrap_or_else(|| panic!("no body '{name}'"))
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Checks `got` against `want` to a billionth: of `want`, or of 1 if that is more.
#[track_caller]
pub fn assert_near(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-9 * want.abs().max(1.0), "got {got}, want {want}");
}
