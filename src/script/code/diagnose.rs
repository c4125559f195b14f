//! From Luau's errors to faults that say what happened, where, and what to do.

use super::bundle::Bundle;
use crate::message::Fault;
use crate::script::vm::{Failure, Frame};
use crate::source::Source;
use crate::source::tokens::{self, Token};
use crate::text::shorten;

const LONGEST_SOURCE_LINE: usize = 200;

/// The tokens that other Luas have and Luau lacks, with the Luau spelling.
const SPELLINGS: [(&[&str], &str); 10] = [
    (&["goto"], "Luau has no goto: use continue or break, or return from a function"),
    (&[":", ":"], "Luau has no goto or labels: use continue or break"),
    (&["<", "const", ">"], "Luau has no <const>: write a plain local"),
    (&["<", "close", ">"], "Luau has no <close>: write a plain local"),
    (&["<", "<"], "Luau has no <<: write bit32.lshift(a, n)"),
    (&[">", ">"], "Luau has no >>: write bit32.rshift(a, n)"),
    (&["&"], "Luau has no &: write bit32.band(a, b), or 'and' for a condition"),
    (&["|"], "Luau has no |: write bit32.bor(a, b), or 'or' for a condition"),
    (&["!", "="], "Luau writes 'not equal' as ~="),
    (&["~"], "Luau has no ~: write bit32.bxor(a, b) or bit32.bnot(a)"),
];

/// A fault at `line` of `source`, with no callers.
pub fn fault_at(source: &Source, line: u32, message: String) -> Fault {
    let text = source.text().unwrap_or_default();
    // An error at the end of the file is given the line after the last.
    let line = line.min(text.lines().count() as u32).max(1);
    let source_line = text.lines().nth(line as usize - 1).unwrap_or_default();
    Fault {
        file: source.path.clone(),
        origin: source.origin.clone(),
        line,
        message,
        source_line: shorten(source_line.trim_end(), LONGEST_SOURCE_LINE).into_owned(),
        ..Fault::default()
    }
}

/// Takes Luau's `chunk:line: ` off the front of a message.
pub fn split_place(message: &str) -> Option<(&str, u32, &str)> {
    let (place, rest) = message.split_once(": ")?;
    let (chunk, line) = place.rsplit_once(':')?;
    Some((chunk, line.parse().ok()?, rest))
}

/// The chunk and the line at which a script's function was written.
pub fn definition(function: &mlua::Function) -> Option<(String, u32)> {
    let info = function.info();
    Some((info.source?.strip_prefix('@')?.to_owned(), info.line_defined? as u32))
}

impl Bundle {
    /// A fault in this bundle's own file.
    pub fn fault(&self, line: u32, message: String) -> Fault {
        match self.source() {
            Some(source) => fault_at(source, line, message),
            None => fault_at(&Source::new(&self.path, &self.path, ""), line, message),
        }
    }

    /// A fault in the file that Luau knows as `chunk`.
    pub fn fault_in(&self, chunk: &str, line: u32, message: String) -> Fault {
        match self.source_of(chunk) {
            Some(source) => fault_at(source, line, message),
            None => self.fault(1, message),
        }
    }

    /// A fault at the first line that has `word` on it: for a mistake in a declaration.
    pub fn fault_near(&self, word: &str, message: String) -> Fault {
        self.fault(self.line_with(&[word]).unwrap_or(1), message)
    }

    /// The first line whose code has all of `words`, as names or as strings.
    pub fn line_with(&self, words: &[&str]) -> Option<u32> {
        let has = |line: &[Token], word: &str| {
            line.iter().any(|token| token.string().unwrap_or(token.text) == word)
        };
        let tokens = self.tokens();
        let mut lines = tokens.chunk_by(|a, b| a.line == b.line);
        lines.find(|line| words.iter().all(|word| has(line, word))).map(|line| line[0].line)
    }

    /// Places `failure`, which came from running this bundle's code.
    pub fn diagnose(&self, failure: Failure) -> Fault {
        let Failure { message, frames, locals, cause, .. } = failure;
        if let Some(fault) = cause {
            return fault;
        }
        let (place, message) = match split_place(&message) {
            Some((chunk, line, rest)) if self.source_of(chunk).is_some() => {
                (Some((chunk, line)), rest)
            }
            Some(("carom", _, rest)) => (None, rest),
            _ => (None, message.as_str()),
        };
        let callers = frames.iter().map(|frame| (frame.chunk.as_str(), frame.line));
        let mut places = place.into_iter().chain(callers);
        let mut fault = match places.find_map(|(chunk, line)| Some((self.source_of(chunk)?, line)))
        {
            Some((source, line)) => fault_at(source, line, message.to_owned()),
            None => self.fault(1, message.to_owned()),
        };
        if message.contains("stack overflow") {
            fault.message += ": is this endless recursion?";
        }
        fault.locals = locals;
        fault.traceback = frames.iter().map(describe).collect();
        fault.traceback.dedup();
        fault
    }

    /// As [`Self::diagnose`], for a file that did not compile.
    pub fn diagnose_syntax(&self, failure: Failure) -> Fault {
        let mut fault = self.diagnose(failure);
        let on_the_line = self.tokens().into_iter().filter(|token| token.line == fault.line);
        let mut code: Vec<&str> = Vec::new();
        for Token { text, .. } in on_the_line {
            // `~=` is Luau's own.
            code.pop_if(|last| (*last, text) == ("~", "="));
            code.push(text);
        }
        let uses = |foreign: &[&str]| code.windows(foreign.len()).any(|run| run == foreign);
        if let Some((_, advice)) = SPELLINGS.iter().find(|(foreign, _)| uses(foreign)) {
            fault.message = format!("{}; {advice}", fault.message.trim_end_matches('.'));
        }
        fault
    }

    /// The line of the `return` of the function that starts at `line`, if it has just the one.
    pub fn sole_return(&self, line: u32) -> Option<u32> {
        let tokens = self.tokens();
        let start =
            tokens.iter().position(|token| (token.line, token.text) == (line, "function"))?;
        // The words that opened the blocks that are open inside it.
        let (mut blocks, mut returns) = (Vec::new(), Vec::new());
        for (before, token) in tokens[start..].iter().zip(&tokens[start + 1..]) {
            match token.text {
                "if" if wants_a_value(before.text) => {}
                "function" | "do" | "if" => blocks.push(token.text),
                "end" if blocks.pop().is_none() => break,
                "return" if !blocks.contains(&"function") => returns.push(token.line),
                _ => {}
            }
        }
        if let [only] = returns[..] { Some(only) } else { None }
    }

    pub(super) fn tokens(&self) -> Vec<Token<'_>> {
        tokens::split(self.source().and_then(|source| source.text().ok()).unwrap_or_default())
    }
}

/// Whether an `if` after `token` is an expression, which has no `end`.
fn wants_a_value(token: &str) -> bool {
    matches!(token, "return" | "and" | "or" | "not")
        || (token.len() == 1 && "=,([{+-*/%^<>".contains(token))
}

fn describe(frame: &Frame) -> String {
    let function = frame.function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    format!("{}:{}{function}", frame.chunk, frame.line)
}
