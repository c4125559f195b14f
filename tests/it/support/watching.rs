//! A command left running, while files are saved or signals sent.

use super::{PATIENCE, Process, Ran, Scratch};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

/// The game is killed when this is dropped.
pub struct Watching {
    game: Process,
    lines: Receiver<String>,
    /// All of stderr that has been waited through.
    said: String,
}

impl Watching {
    /// `carom run --mod mod --watch --json`, with `args`.
    pub fn start(scratch: &Scratch, args: &[&str]) -> Self {
        let mut command = scratch.command();
        command.args(["run", "--mod", "mod", "--watch", "--json"]).args(args);
        Self::spawn(command)
    }

    /// `carom` with `line`, which is split at spaces.
    pub fn command(scratch: &Scratch, line: &str) -> Self {
        let mut command = scratch.command();
        command.args(line.split(' '));
        Self::spawn(command)
    }

    /// `INT` is Ctrl-C.
    pub fn signal(&self, name: &str) {
        self.game.signal(name);
    }

    pub fn has_ended(&mut self) -> bool {
        self.game.0.try_wait().unwrap().is_some()
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { game: Process(child), lines, said: String::new() }
    }

    /// Waits for a line on stderr that holds `words`, and gives it.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.next_line(deadline) {
                Ok(line) if line.contains(words) => return line,
                Ok(_) => {}
                Err(_) => self.give_up(&format!("said '{words}'")),
            }
        }
    }

    /// The memory that the game has in use, in KiB.
    #[cfg(target_os = "linux")]
    pub fn resident(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.game.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// Waits for the game to end by itself.
    #[track_caller]
    pub fn finish(mut self) -> Ran {
        let pipe = self.game.0.stdout.take().unwrap();
        let stdout = std::thread::spawn(|| std::io::read_to_string(pipe).unwrap());
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.next_line(deadline) {
                Ok(_) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => self.give_up("ended"),
            }
        }
        let status = self.game.0.wait().unwrap().code();
        Ran { status, stdout: stdout.join().unwrap(), stderr: self.said }
    }

    fn next_line(&mut self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        let left = deadline.checked_duration_since(Instant::now());
        let line = self.lines.recv_timeout(left.ok_or(RecvTimeoutError::Timeout)?)?;
        self.said += &format!("{line}\n");
        Ok(line)
    }

    #[track_caller]
    fn give_up(&self, never: &str) -> ! {
        let last: Vec<&str> = self.said.lines().rev().take(20).collect();
        panic!("the game never {never}; last first, it said:\n{}", last.join("\n"));
    }
}
