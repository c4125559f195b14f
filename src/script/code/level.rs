//! What a level file returns, and where in its text each thing is written.

use super::bundle::Bundle;
use super::module::ScriptInfo;
use super::versioned::versioned;
use crate::limits;
use crate::message::Fault;
use crate::script::values::describe;
use crate::source::tokens::Token;
use crate::text::{shorten, suggest};
use mlua::Value;

const VERSION: u32 = 1;
const KEYS: [&str; 10] =
    ["version", "about", "scene", "fields", "maps", "walls", "bodies", "pads", "joints", "rules"];
/// A level's lists, in the order in which they are built.
pub const LISTS: &[&str] = KEYS.split_at(3).1;
const SHAPE: &str = "a level returns { version = 1, walls = {…}, bodies = {…} }";

/// Checks a level's own keys. The things in its lists are checked only as they are built.
pub fn check(bundle: &Bundle, level: &Value) -> Result<ScriptInfo, Fault> {
    let table = versioned(bundle, level, VERSION, SHAPE)?;
    let mut entries: Vec<(Value, Value)> = table.pairs().flatten().collect();
    entries.sort_by_cached_key(|(key, _)| describe(key));
    let mut info = ScriptInfo::default();
    for (key, value) in entries {
        let key = key.as_string().map_or_else(|| describe(&key), |key| key.to_string_lossy());
        let why = match (key.as_str(), &value) {
            ("version", _) => continue,
            ("about" | "scene", Value::String(text)) => {
                let place = if key == "about" { &mut info.about } else { &mut info.played_in };
                *place = Some(text.to_string_lossy());
                continue;
            }
            ("about" | "scene", _) => format!("{key} must be a string, not {}", describe(&value)),
            (key, _) if !LISTS.contains(&key) => {
                let shown = shorten(key, limits::NAME_BYTES);
                format!("a level has no key '{shown}'{}", suggest(&shown, KEYS))
            }
            (_, Value::Table(list)) if list.pairs::<Value, Value>().count() == list.raw_len() => {
                continue;
            }
            _ => format!("{key} must be a list with no gaps, such as {key} = {{ {{…}}, {{…}} }}"),
        };
        let line = find(&bundle.tokens(), &key).map(|value| value[0].line);
        return Err(bundle.fault(line.or(bundle.line_with(&[&key])).unwrap_or(1), why));
    }
    Ok(info)
}

/// A fault in the thing at `place`, from 1, of the `count` that are in `list`.
pub fn fault_in(bundle: &Bundle, list: &str, place: usize, count: usize, cause: &str) -> Fault {
    let tokens = bundle.tokens();
    let written = find(&tokens, list);
    // If code has made some of the things, places in the text say nothing.
    let things = written.map(items).filter(|things| things.len() == count);
    let line = match things {
        Some(things) => Some(culprit(things[place - 1], cause).line),
        None => written.map(|value| value[0].line).or(bundle.line_with(&[list])),
    };
    bundle.fault(line.unwrap_or(1), format!("{list}[{place}]: {cause}"))
}

/// By how much a token changes the number of open brackets.
fn opens(token: &Token) -> i32 {
    i32::from(["{", "(", "["].contains(&token.text))
        - i32::from(["}", ")", "]"].contains(&token.text))
}

/// The tokens from the value of the level's own `key` on. There is at least one.
fn find<'a, 'b>(tokens: &'b [Token<'a>], key: &str) -> Option<&'b [Token<'a>]> {
    let mut depth = 0;
    let at = tokens.windows(3).position(|run| {
        depth += opens(&run[0]);
        depth == 1 && run[0].text == key && run[1].text == "="
    })?;
    Some(&tokens[at + 2..])
}

/// The tokens of each item of the table that `tokens` start with.
fn items<'a, 'b>(tokens: &'b [Token<'a>]) -> Vec<&'b [Token<'a>]> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += opens(token);
        if depth <= 0 || (depth == 1 && [",", ";"].contains(&token.text)) {
            items.extend(tokens.get(start..at).filter(|item| !item.is_empty()));
            start = at + 1;
        }
        if depth <= 0 {
            break;
        }
    }
    items
}

/// The token of `thing` that `cause` quotes, or else the first key that it names, or its start.
fn culprit<'a>(thing: &[Token<'a>], cause: &str) -> Token<'a> {
    let quoted = cause.split('\'').nth(1);
    let is_quoted = |token: &&Token| Some(token.string().unwrap_or(token.text)) == quoted;
    let key = |word: &str| thing.windows(2).find(|run| (run[0].text, run[1].text) == (word, "="));
    let named = || cause.split(|c: char| !c.is_alphanumeric() && c != '_').take(3).find_map(key);
    *thing.iter().find(is_quoted).or_else(|| named()?.first()).unwrap_or(&thing[0])
}
