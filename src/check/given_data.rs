//! What a mod's files put in `data`, as far as their text shows. A game may do that long after it
//! starts, or only for a key, so a brief trial need not see it happen.

use crate::source::Source;
use crate::source::tokens::{self, Token};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct GivenData {
    /// From `data = { lives = 3 }` and `ball.data.lives = 3`.
    pub for_things: Map<String, Value>,
    /// From `world.data.round = 1`.
    pub for_world: Map<String, Value>,
    /// The keys that are assigned something other than a literal.
    computed: BTreeSet<String>,
}

impl GivenData {
    pub fn among<'a>(files: impl Iterator<Item = &'a Source>) -> Self {
        let mut given = Self::default();
        let scripts = files.filter(|file| file.path.ends_with(".lua"));
        for script in scripts.filter(|file| !file.path.starts_with("tests/")) {
            let tokens = tokens::split(script.text().unwrap_or_default());
            for at in (0..tokens.len()).filter(|&at| tokens[at].text == "data") {
                let is_worlds = at >= 2 && tokens[at - 2].text == "world";
                match &tokens[at + 1..] {
                    [dot, rest @ ..] if dot.text == "." => given.note(rest, is_worlds),
                    [equals, open, rest @ ..] if (equals.text, open.text) == ("=", "{") => {
                        entries(rest).for_each(|entry| given.note(entry, is_worlds));
                    }
                    _ => {}
                }
            }
        }
        given
    }

    pub fn is_empty(&self) -> bool {
        self.for_things.is_empty() && self.for_world.is_empty()
    }

    /// Whether `line` reads a key that the mod gives, but of whose value nothing is known.
    pub fn cannot_give(&self, line: &str) -> bool {
        let is_known = |key| self.for_things.contains_key(key) || self.for_world.contains_key(key);
        let is_lacking = |key| self.computed.contains(key) && !is_known(key);
        tokens::split(line).iter().any(|token| is_lacking(token.text))
    }

    /// If `tokens` start with `key = value`, records it.
    fn note(&mut self, tokens: &[Token], is_worlds: bool) {
        let [key, equals, value @ ..] = tokens else { return };
        if equals.text != "=" || value.first().is_none_or(|first| first.text == "=") {
            return;
        }
        let known = if is_worlds { &mut self.for_world } else { &mut self.for_things };
        if let Some(value) = literal(value) {
            known.entry(key.text).or_insert(value);
        } else {
            self.computed.insert(key.text.to_owned());
        }
    }
}

/// The tokens from the start of each entry of a table, given those after its opening brace.
fn entries<'a, 'b>(tokens: &'b [Token<'a>]) -> impl Iterator<Item = &'b [Token<'a>]> {
    /// In tokens. With no limit, a file of unclosed tables would take quadratic time.
    const LONGEST_TABLE: usize = 2000;
    let (mut starts, mut depth) = (vec![tokens], 0);
    for (at, token) in tokens.iter().enumerate().take(LONGEST_TABLE) {
        match token.text {
            "{" | "(" => depth += 1,
            "}" | ")" if depth == 0 => break,
            "}" | ")" => depth -= 1,
            "," | ";" if depth == 0 => starts.push(&tokens[at + 1..]),
            _ => {}
        }
    }
    starts.into_iter()
}

/// The number, string, boolean or empty table that `tokens` start with. An expression that starts
/// with one is mostly of its type, which is all that a trial needs.
fn literal(tokens: &[Token]) -> Option<Value> {
    let texts: Vec<&str> = tokens.iter().take(4).map(|token| token.text).collect();
    let number = |text: String| text.parse::<f64>().ok().filter(|n| n.is_finite()).map(Value::from);
    match texts[..] {
        ["true", ..] => Some(true.into()),
        ["false", ..] => Some(false.into()),
        ["{", "}", ..] => Some(Map::new().into()),
        _ if let Some(text) = tokens[0].string() => Some(text.into()),
        _ => (1..=texts.len()).rev().find_map(|length| number(texts[..length].concat())),
    }
}
