//! Telling from its text that a function does nothing with an argument but read a few keys.
//!
//! Such a function cannot tell a handle, or its `self`, from a plain table with those keys,
//! and the table is several times quicker. Whatever this does not understand counts as another use,
//! which costs only speed.

use crate::source::tokens;
use std::collections::BTreeSet;

/// What a body's table may have, in the order that `prelude.field_batch` reads them.
pub const BODY_NUMBERS: [&str; 8] = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius"];

/// The same for a hit's, as `prelude.formula` takes them.
pub const HIT_NUMBERS: [&str; 2] = ["speed", "mass"];

/// Which of a hook's arguments may be replaced by plain tables, which are quicker to read.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The table of its parameters will do for `self`.
    pub only_params: bool,
    /// A table of numbers will do for the handle that comes next. There is a bit for each it reads.
    pub only_numbers: Option<u8>,
}

impl Needs {
    /// For the function that starts at `line` of `text`.
    pub fn of(text: &str, line: u32, params: &[&str], numbers: &[&str]) -> Option<Self> {
        let function = FunctionText::at(text, line)?;
        let bits = |read: BTreeSet<usize>| read.iter().map(|place| 1 << place).sum();
        let only_params = function.reads(0, params).is_some();
        Some(Self { only_params, only_numbers: function.reads(1, numbers).map(bits) })
    }
}

/// The tokens of one function.
struct FunctionText<'a> {
    parameters: Vec<&'a str>,
    body: Vec<&'a str>,
}

impl<'a> FunctionText<'a> {
    /// The function that starts at `line` of `text`, if no other does and its header is plain.
    fn at(text: &'a str, line: u32) -> Option<Self> {
        let tokens = tokens::split(text);
        let mut starts = (0..tokens.len())
            .filter(|&at| (tokens[at].line, tokens[at].text) == (line, "function"));
        let start = starts.next().filter(|_| starts.next().is_none())?;
        let mut words = tokens[start + 1..].iter().map(|token| token.text);

        let title: Vec<&str> = words.by_ref().take_while(|word| *word != "(").collect();
        let list = words.by_ref().take_while(|word| *word != ")");
        let parameters: Vec<&str> = list.filter(|word| *word != ",").collect();
        let is_name = |word: &&str| word.starts_with(|c: char| c.is_alphabetic() || c == '_');
        // An `if` that is an expression has no `end`, which only makes this read too far.
        let mut depth = 1;
        let body = words.take_while(|word| {
            depth += i32::from(["function", "if", "do", "repeat"].contains(word));
            depth -= i32::from(["end", "until"].contains(word));
            depth > 0
        });
        let plain = !title.contains(&":") && parameters.iter().all(is_name);
        plain.then(|| Self { parameters, body: body.collect() })
    }

    /// Which of `keys` it reads from its argument at `place`, if it does nothing else with that.
    fn reads(&self, place: usize, keys: &[&str]) -> Option<BTreeSet<usize>> {
        let uses =
            (0..self.body.len()).filter(|&at| self.body.get(at) == self.parameters.get(place));
        uses.map(|at| match self.body.split_at(at) {
            ([.., "function"], _) => None,
            (_, [_, ".", key, rest @ ..]) if !is_assigned(rest) => {
                keys.iter().position(|k| k == key)
            }
            _ => None,
        })
        .collect()
    }
}

/// Whether what comes before `rest` may be the target of an assignment.
fn is_assigned(rest: &[&str]) -> bool {
    match rest {
        ["=", "=", ..] => false,
        ["=", ..] | ["+" | "-" | "*" | "/" | "%" | "^", "=", ..] => true,
        ["/", "/", "=", ..] | [".", ".", "=", ..] => true,
        [",", list @ ..] => {
            let mut depth = 0;
            let mut unbracketed = list.iter().filter(|word| {
                depth += i32::from(["(", "[", "{"].contains(word));
                depth -= i32::from([")", "]", "}"].contains(word));
                depth <= 0
            });
            let ends_list = ["=", "local", "return", "end", "else", "elseif", "then", "do"];
            unbracketed.find(|word| ends_list.contains(word)) == Some(&"=")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(header: &str, code: &str) -> Option<Vec<&'static str>> {
        let text =
            format!("local f = {{}}\n{header}\n{code}\nend\nfunction f.draw(b) b:remove() end");
        let read = FunctionText::at(&text, 2)?.reads(1, &BODY_NUMBERS)?;
        Some(read.into_iter().map(|place| BODY_NUMBERS[place]).collect())
    }

    #[test]
    fn only_plain_reads_qualify() {
        let header = "function f.at(self, b, dt)";
        for (code, keys) in [
            ("return -b.vy, b.vx", &["vx", "vy"][..]),
            ("-- b is fast\nif b.x >= b.radius then return 1 end", &["x", "radius"]),
            ("local p, q = b.z, b.y\nlocal r = p return 'b'", &["y", "z"]),
            ("return `{b.mass}` == 'b'", &["mass"]),
            ("return 1", &[]),
        ] {
            assert_eq!(judge(header, code).as_deref(), Some(keys), "{code}");
        }
        for code in [
            "return b.data.pull",
            "return b.xx",
            "return b['x']",
            "self.seen[b] = true",
            "return helper(b)",
            "return b == self.target and 1",
            "return `{b}`",
            "b.x = 1",
            "b.x += 1",
            "b.x,\nself.seen[f(function() return 1 end)] = 1, 2",
            "function b.x() end",
            "b:remove()",
            "--[[\n--]] return helper(b)",
            "if dt then for _ = 1, 2 do end end repeat until dt return helper(b)",
        ] {
            assert_eq!(judge(header, code), None, "{code}");
        }
        for header in
            ["function f:at(b, dt)", "function f.at(...)", "g(function() end, function(_, b)"]
        {
            assert_eq!(judge(header, "return 1"), None, "{header}");
        }
    }
}
