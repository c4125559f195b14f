//! Names of keys that a script waits for, and that no keyboard can send.

use crate::keys::{is_host_key, never_held, never_typed};
use crate::source::tokens::Token;

/// The line of each such name, and what to say of it.
pub fn warnings(tokens: &[Token], claims: &[String]) -> Vec<(u32, String)> {
    let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    // Inside a `key` hook, its parameter and how many blocks are open.
    let mut hook: Option<(&str, usize)> = None;
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        hook = match (token.text, hook) {
            ("function", _) => key_parameter(&words[..at], &words[at + 1..])
                .map(|name| (name, 1))
                .or(hook.map(|(name, depth)| (name, depth + 1))),
            ("if" | "do", Some((name, depth))) => Some((name, depth + 1)),
            ("end", Some((name, depth))) => (depth > 1).then_some((name, depth - 1)),
            _ => hook,
        };
        let Some(name) = token.string().filter(|name| !name.contains('\\')) else { continue };
        let why = match (&words[..at], &words[at + 1..]) {
            _ if claims.iter().any(|claim| claim == name) && is_host_key(name) => None,
            // It is only the start of a name.
            (_, [".", ".", ..]) => None,
            ([.., "input", ".", "down" | "pressed" | "released", "("], _) => never_held(name),
            ([.., before, left, "=" | "~", "="], _)
                if *before != "." && hook.is_some_and(|(parameter, _)| parameter == *left) =>
            {
                never_typed(name)
            }
            _ => None,
        };
        found.extend(why.map(|why| (token.line, format!("the key '{name}' cannot occur: {why}"))));
    }
    found
}

/// If a `function` between these words is a `key` hook, the parameter that has the key's name.
fn key_parameter<'a>(before: &[&str], after: &[&'a str]) -> Option<&'a str> {
    match (before, after) {
        (_, [_, ".", "key", "(", _, ",", name, ..] | [_, ":", "key", "(", name, ..])
        | ([.., "key", "="], ["(", _, ",", name, ..]) => Some(name),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens::split;

    #[test]
    fn a_name_is_judged_where_it_is_asked_about_or_compared_in_a_key_hook() {
        for script in [
            "\nif input.down('Left') then end",
            "function s.key(self, k) if a then end\nif k == 'return' then end end",
            "function s:key(k) pcall(function() end)\nreturn k == 'esc' end",
            "function s:key(k)\nreturn k ~= '@w' end",
            "return { key = function(_, name)\nif name == 'shift+1' then end end }",
        ] {
            let lines: Vec<u32> =
                warnings(&split(script), &[]).iter().map(|found| found.0).collect();
            assert_eq!(lines, [2], "{script}");
        }
    }

    #[test]
    fn other_strings_are_left_alone() {
        for script in [
            "input.down('left') input.pressed('@w') input.down('mouse' .. n) input.down('\\\\')",
            "function s.key(self, name) if body.name == 'ball' then end end x = name == 'ball'",
            "function s.tick(self, name) return name == 'ball' end",
        ] {
            assert_eq!(warnings(&split(script), &[]), [], "{script}");
        }
    }
}
