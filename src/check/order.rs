//! Loops whose order can differ between two runs. Only `pairs` has a fixed order.

use crate::source::tokens::Token;
use std::collections::BTreeSet;

const BARE_FOR: &str = "a bare 'for ... in t' may visit keys in another order after a rewind or \
                        in a replay; write pairs(t) or ipairs(t)";
const NEXT: &str =
    "'next' may give keys in another order after a rewind or in a replay; use pairs(t)";

/// No expression worth a warning is longer, and the limit keeps the scan linear.
const LONGEST_EXPRESSION: usize = 64;

/// The line of each doubtful loop, and what to say of it.
pub fn warnings(tokens: &[Token]) -> Vec<(u32, &'static str)> {
    let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    let own_next = words.windows(2).any(|pair| matches!(pair, ["local" | "function", "next"]));
    let uses = Uses::of(&words);
    let warning = |at: usize| {
        let before = at.checked_sub(1).map_or("", |at| words[at]);
        let after = &words[at + 1..words.len().min(at + LONGEST_EXPRESSION)];
        match words[at] {
            "in" if loops_over_a_table(after, &uses) => Some(BARE_FOR),
            "next" if !own_next && takes_a_key(before, after) => Some(NEXT),
            _ => None,
        }
    };
    (0..words.len()).filter_map(|at| Some((tokens[at].line, warning(at)?))).collect()
}

/// What a script's text shows of the values of its names, wherever they are declared.
#[derive(Default)]
struct Uses<'a> {
    tables: BTreeSet<&'a str>,
    functions: BTreeSet<&'a str>,
}

impl<'a> Uses<'a> {
    fn of(words: &[&'a str]) -> Self {
        let mut uses = Self::default();
        for at in 0..words.len() {
            match words[at..] {
                [name, "=", "function", ..] | [name, "(", ..] => uses.functions.insert(name),
                [name, "=", "{", ..] | [name, "[" | ".", ..] | ["#", name, ..] => {
                    uses.tables.insert(name)
                }
                _ => false,
            };
            if let ["pairs" | "ipairs" | "insert", "(", name, ..] = words[at..] {
                uses.tables.insert(name);
            }
        }
        uses
    }
}

/// Whether what follows an `in` is plainly a table. It might also be an iterator, which is a
/// function, and nothing is said where the text leaves that open.
fn loops_over_a_table(after: &[&str], uses: &Uses) -> bool {
    let Some(end) = after.iter().position(|&word| word == "do") else { return false };
    let looped = &after[..end];
    let is_call = |word: &&str| word.starts_with(['(', '{', ':']);
    match looped {
        _ if looped.contains(&",") || looped.iter().any(is_call) => false,
        [".", ".", "."] => false,
        [.., name] if uses.functions.contains(name) => false,
        [.., "]"] | ["self", ".", _] | [.., "data"] | [.., "data", ".", _] => true,
        [.., name] => uses.tables.contains(name),
        [] => false,
    }
}

/// Whether a `next` is the global one, used for more than asking if a table is empty.
fn takes_a_key(before: &str, after: &[&str]) -> bool {
    match (before, after) {
        ("in", _) => true,
        ("." | ":" | "not", _) => false,
        (_, ["(", call @ ..]) => {
            let rest = call.splitn(2, |&word| word == ")").nth(1).unwrap_or_default();
            !matches!(rest, ["=" | "~", "=", "nil", ..] | ["then" | "do", ..])
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens::split;

    #[test]
    fn loops_that_bypass_pairs_are_found() {
        for (script, message) in [
            ("\nfor k, v in self.seen do end", BARE_FOR),
            ("\nfor k in lists[1] do end", BARE_FOR),
            ("local t = {}\nfor k in t do end", BARE_FOR),
            ("function f(t) t[1] = 0\nfor k in t do end end", BARE_FOR),
            ("\nfor k in next, t do end", NEXT),
            ("\nlocal first = next(t)", NEXT),
        ] {
            assert_eq!(warnings(&split(script)), [(2, message)], "{script}");
        }
    }

    #[test]
    fn harmless_code_is_left_alone() {
        for script in [
            "for k in pairs(t) do end for i = 1, 2 do end",
            "-- for k in t do\nprint('next(t)')",
            "if next(t) == nil or not next(u) or next(v) ~= nil then end if next(t) then end",
            "queue.next(1) queue:next() local t = { next = 1 }",
            "local function next(i) end next(1)",
            "local words = text:gmatch('%a+') for word in words do end",
            "for word in text:gmatch'%a+' do end for word in split'a b' do end",
            "local function step() end for n in step do end",
            "function collect(iterator, ...) for x in iterator do end for x in ... do end end",
            "function queue.pop() end for job in queue.pop do end",
            "for k in",
            "next",
        ] {
            assert_eq!(warnings(&split(script)), [], "{script}");
        }
    }
}
