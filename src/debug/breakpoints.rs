//! Breakpoints. Each is set in one version of its file, and follows its line through edits.

use super::client;
use crate::script::Cause;
use crate::script::debugging::Stop;
use crate::source::{Source, Sources};
use crate::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    line: u32,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
    #[serde(skip)]
    hits: u64,
}

#[derive(Default)]
pub struct Breakpoints {
    /// The files as the twin now has them.
    pub sources: Sources,
    /// By the client's name for their file, with its text as it was then.
    set: BTreeMap<PathBuf, (Option<String>, Vec<Breakpoint>)>,
    /// For each: its line in `sources`, its script's path, and its key and index in `set`.
    placed: Vec<(u32, String, PathBuf, usize)>,
}

impl Breakpoint {
    /// Moves it down to a line that has code on it, and gives that line.
    pub fn settle(&mut self, text: Option<&str>) -> Result<u32, String> {
        self.count_is_met(1).ok_or("a hit count is such as 5, == 5, > 5, >= 5 or % 5")?;
        let has_code = |line: &str| !["", "end", "else"].contains(&line) && !line.starts_with("--");
        let lines = (1..).zip(text.unwrap_or_default().lines().map(str::trim));
        let found = lines.skip(self.line.saturating_sub(1) as usize).find(|line| has_code(line.1));
        self.line = found.map_or(self.line, |(number, _)| number);
        Ok(self.line)
    }

    /// `None` if its hit count makes no sense.
    fn count_is_met(&self, hits: u64) -> Option<bool> {
        let Some(test) = self.hit_condition.as_deref().filter(|test| !test.is_empty()) else {
            return Some(true);
        };
        let (sign, count) = test.split_at(test.find(|c: char| c.is_ascii_digit())?);
        let count: u64 = count.trim().parse().ok()?;
        match sign.trim() {
            "" | "=" | "==" => Some(hits == count),
            ">" => Some(hits > count),
            ">=" => Some(hits >= count),
            "%" => Some(hits.checked_rem(count)? == 0),
            _ => None,
        }
    }

    /// Counts a hit, logs it, and says whether to stop.
    fn hit(&mut self, stop: &Stop) -> bool {
        match self.holds(stop) {
            Ok(true) => self.hits += 1,
            Ok(false) => return false,
            Err(why) => {
                client::output("console", &format!("The breakpoint's condition failed: {why}\n"));
                return true;
            }
        }
        let is_due = self.count_is_met(self.hits) == Some(true);
        if let Some(message) = self.log_message.as_ref().filter(|_| is_due) {
            client::output("console", &(filled_in(message, stop) + "\n"));
        }
        is_due && self.log_message.is_none()
    }

    /// An error says why the condition could not be worked out.
    fn holds(&self, stop: &Stop) -> Result<bool, String> {
        match (self.condition.as_deref().filter(|text| !text.is_empty()), stop.frames().next()) {
            (Some(condition), Some(frame)) => Ok(stop.evaluate(&frame, condition)?.is_true),
            _ => Ok(true),
        }
    }
}

impl Breakpoints {
    /// The text of the file that the client knows as `path`.
    pub fn text_of(&self, path: &Path) -> Option<String> {
        let on_disk = std::fs::read(path).ok().and_then(|bytes| text::decode(&bytes).ok());
        on_disk.or_else(|| Some(find(&self.sources, path)?.text().ok()?.to_owned()))
    }

    pub fn set(&mut self, path: PathBuf, text: Option<String>, breakpoints: Vec<Breakpoint>) {
        self.set.insert(path, (text, breakpoints));
        self.follow(self.sources.clone());
    }

    pub fn follow(&mut self, sources: Sources) {
        self.placed.clear();
        for (path, (then, breakpoints)) in &self.set {
            let Some(file) = find(&sources, path) else { continue };
            let now = file.text().unwrap_or_default();
            for (place, breakpoint) in breakpoints.iter().enumerate() {
                let line = moved(breakpoint.line, then.as_deref().unwrap_or(now), now);
                self.placed.push((line, file.path.clone(), path.clone(), place));
            }
        }
        self.sources = sources;
    }

    /// Asks each breakpoint on the line of `stop`, and says whether any wants to stop.
    fn any_at(&mut self, stop: &Stop, stops: impl Fn(&mut Breakpoint) -> bool) -> bool {
        let Cause::Line(line) = stop.cause else { return false };
        let mut on_line = self.placed.iter().filter(|placed| placed.0 == line).peekable();
        let Some(frame) = on_line.peek().and_then(|_| stop.frames().next()) else { return false };
        let mut any = false;
        for (_, _, path, place) in on_line.filter(|placed| placed.1 == frame.chunk) {
            any |= self.set.get_mut(path).and_then(|set| set.1.get_mut(*place)).is_some_and(&stops);
        }
        any
    }

    /// Going forwards: says whether to stop.
    pub fn hit(&mut self, stop: &Stop) -> bool {
        self.any_at(stop, |breakpoint| breakpoint.hit(stop))
    }

    /// Going backwards: says whether to stop. Hit counts are ignored.
    pub fn would_stop(&mut self, stop: &Stop) -> bool {
        self.any_at(stop, |it| it.log_message.is_none() && it.holds(stop) == Ok(true))
    }
}

/// The script that was read from `path`, or else the one whose own path is the longest end of it.
fn find<'a>(sources: &'a Sources, path: &Path) -> Option<&'a Arc<Source>> {
    let namesakes =
        || sources.iter().filter(|file| path.file_name() == Path::new(&file.origin).file_name());
    let real = path.canonicalize().ok();
    namesakes()
        .find(|file| real.is_some() && Path::new(&file.origin).canonicalize().ok() == real)
        .or_else(|| {
            namesakes().filter(|file| path.ends_with(&file.path)).max_by_key(|file| file.path.len())
        })
}

/// The number in `now` of `line` in `then`. A rewritten line keeps its offset within its hunk.
fn moved(line: u32, then: &str, now: &str) -> u32 {
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(then, now);
    let mut moved = line as usize;
    for hunk in patch.hunks() {
        let (old, new) = (hunk.old_range(), hunk.new_range());
        // An empty range is numbered by the line before it.
        let first = old.start() + usize::from(old.is_empty());
        if line as usize >= first + old.len() {
            moved = (moved + new.len()).saturating_sub(old.len());
        } else if line as usize >= first {
            moved = new.start() + (line as usize - first).min(new.len().saturating_sub(1));
        }
    }
    moved as u32
}

/// `message`, with the value of each expression in braces.
fn filled_in(message: &str, stop: &Stop) -> String {
    let mut parts = message.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (expression, rest) = part.split_once('}').unwrap_or((part, ""));
        let value = stop.frames().next().map(|frame| stop.evaluate(&frame, expression));
        filled += &value
            .map(|value| value.map_or_else(|why| why, |value| value.text))
            .unwrap_or_default();
        filled += rest;
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::moved;

    #[test]
    fn a_line_is_followed_through_any_edit() {
        let then = "a\nb\nc\nd\n";
        for (now, want) in [
            ("x\ny\na\nb\nc\nd\n", 5),
            ("a\nb\nx\nc\nd\n", 4),
            ("a\nb\nc\nx\nd\n", 3),
            ("c\nd\n", 1),
            ("x\na\nb\nC\nd\n", 4),
        ] {
            assert_eq!(moved(3, then, now), want, "{now}");
        }
    }
}
