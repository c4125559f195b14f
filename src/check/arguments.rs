//! Calls that give one of the API's functions more arguments than it takes.

use crate::source::tokens::Token;
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The API's definitions for editors, in which each function has a line of its own.
pub static DEFINITIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/api");

/// The parameters of each function that takes a fixed number, by its full name.
static PARAMETERS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let lines = DEFINITIONS.files().filter_map(|file| file.contents_utf8()).flat_map(str::lines);
    lines
        .filter_map(|line| line.strip_prefix("function ")?.strip_suffix(") end")?.split_once('('))
        .filter(|(_, list)| !list.ends_with("..."))
        .map(|(name, list)| (name, list.split_terminator(", ").collect()))
        .collect()
});

const TABLES: [&str; 4] = ["world", "draw", "input", "sound"];

/// The line of each such call, and what to say of it.
pub fn warnings(tokens: &[Token]) -> Vec<(u32, String)> {
    let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    let ours: Vec<&str> = TABLES.into_iter().filter(|name| !is_shadowed(name, &words)).collect();
    let mut found = Vec::new();
    // What is open, outermost first: where it opened, and the commas directly inside it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let is_block = |(start, _): &mut (usize, usize)| !matches!(words[*start], "(" | "{" | "[");
    for (at, word) in words.iter().enumerate() {
        match (*word, &words[at + 1..]) {
            ("(" | "{" | "[" | "function" | "do" | "then", _) => open.push((at, 0)),
            (",", ["nil", ")", ..]) => {}
            (",", _) => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            ("end" | "elseif", _) => drop(open.pop_if(is_block)),
            (")" | "}" | "]", _) => {
                // An `if` that is an expression has no `end`.
                while open.pop_if(is_block).is_some() {}
                let Some((start, commas)) = open.pop() else { continue };
                let (table, name) = match words[..=start] {
                    [.., "." | ":" | "function", _, ".", _, "("] => continue,
                    [.., table, ".", name, "("] if ours.contains(&table) => (table, name),
                    _ => continue,
                };
                let given = commas + usize::from(at > start + 1);
                let call = format!("{table}.{name}");
                if let Some(taken) = PARAMETERS.get(&*call).filter(|taken| given > taken.len()) {
                    let why = format!("an argument too many for {call}({})", taken.join(", "));
                    found.push((tokens[start].line, why));
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether the script may have a variable of its own called `name`.
fn is_shadowed(name: &str, words: &[&str]) -> bool {
    words.windows(4).any(|words| match words {
        ["." | ":", ..] | [_, _, ".", _] | ["{" | ",", _, "=", "function" | "{"] => false,
        _ => words[1] == name,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens::split;

    #[test]
    fn an_argument_too_many_is_named_with_what_the_function_takes() {
        let script = "f(\ndraw.circle(x, y, g(1, 2), { 1, 0, 0 }, 3), draw.size(1))";
        let said = |call| (2, format!("an argument too many for {call}"));
        let wanted = [said("draw.circle(x, y, radius, color)"), said("draw.size()")];
        assert_eq!(warnings(&split(script)), wanted);
    }

    #[test]
    fn commas_further_in_and_tables_of_the_scripts_own_are_left_alone() {
        for script in [
            "world.spawn({ x = 1, y = 2 }) world.find(t[f(1, 2)], nil) world.after(1, f, 2, 3, 4)",
            "world.get(function() if a then b, c = 1, 2 elseif d then for k, v in t do end end return 1, 2 end)",
            "f(world.find(if a then 1 else 2), 3)",
            "local sound = require('lib/mine') sound.play(1, 2, 3)",
            "function step(world) world.find(1, 2) end",
            "self.world.find(1, 2) world.unknown(1, 2) )) end",
        ] {
            assert_eq!(warnings(&split(script)), [], "{script}");
        }
    }
}
