//! A level's file: one line for each thing, inside whatever was written round the table.

use super::Level;
use crate::editor::literal::Literal;
use crate::editor::model::Reading;
use crate::source::tokens::{self, Token};
use crate::source::{Source, Sources};
use std::fmt::Write;
use std::sync::Arc;

const ORDER: [&str; 10] =
    ["version", "about", "scene", "maps", "walls", "pads", "bodies", "joints", "fields", "rules"];

pub fn plain_frame() -> Arc<[String; 2]> {
    Arc::new(["return ".to_owned(), "\n".to_owned()])
}

pub fn write(level: &Level) -> String {
    let mut text = format!("{}{{\n", level.frame[0]);
    let mut keys: Vec<_> = level.table.keys.iter().collect();
    keys.sort_by_key(|(key, _)| ORDER.iter().take_while(|known| *known != key).count());
    for (key, value) in keys {
        let _ = match value {
            Literal::Table(things) if things.keys.is_empty() => writeln!(text, "  {key} = {{")
                .and(things.list.iter().try_for_each(|thing| writeln!(text, "    {thing},")))
                .and(writeln!(text, "  }},")),
            value => writeln!(text, "  {key} = {value},"),
        };
    }
    text + "}" + &level.frame[1]
}

/// Runs the file for its table. Its text is scanned for code or comments that a save would lose.
pub fn read(file: Source, sources: &Sources) -> Result<Reading<Level>, String> {
    let text = file.text()?.to_owned();
    let mut table = Literal::returned_by(file, sources)?.table().clone();
    table
        .keys
        .retain(|_, value| !matches!(value, Literal::Table(table) if *table == Default::default()));

    let tokens = tokens::split(&text);
    let Some(inside) = sole_table(&tokens).filter(|inside| is_data(inside)) else {
        return Ok(Reading {
            model: Level { table, frame: plain_frame() },
            left_out: Some("code"),
        });
    };
    let start = |token: &Token| token.text.as_ptr().addr() - text.as_ptr().addr();
    let end = |token: &Token| start(token) + token.text.len();
    let frame = [&text[..start(&inside[0])], &text[end(&inside[inside.len() - 1])..]];
    let mut gaps = inside.windows(2).map(|pair| &text[end(&pair[0])..start(&pair[1])]);
    let left_out = gaps.any(|gap| !gap.trim().is_empty()).then_some("comments");
    Ok(Reading { model: Level { table, frame: Arc::new(frame.map(str::to_owned)) }, left_out })
}

/// The table's tokens, if the file is `return {…}` or `local level = {…} return level`.
fn sole_table<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<&'b [Token<'a>]> {
    let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    match texts[..] {
        ["return", "{", .., "}"] => Some(&tokens[1..]),
        ["local", name, "=", "{", .., "}", "return", same] if name == same => {
            Some(&tokens[3..tokens.len() - 2])
        }
        _ => None,
    }
}

/// Whether every token between the outer braces is part of a key or of a value written out.
fn is_data(tokens: &[Token]) -> bool {
    let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let is_string = |text: &str| text.len() > 1 && text.starts_with(['"', '\'', '[']);
    tokens.windows(3).all(|run| {
        let [before, token, after] = [run[0].text, run[1].text, run[2].text];
        let opens_value = ["{", ",", ";", "="].contains(&before);
        let is_exponent = is_number(before) && before.ends_with(['e', 'E']);
        match token {
            "{" | "}" | "," | ";" | "true" | "false" | "math" | "huge" => true,
            "=" => !opens_value,
            "-" | "+" => opens_value || is_exponent,
            "." => before != "." && after != ".",
            "[" => opens_value && is_string(after),
            "]" => after == "=",
            _ => is_number(token) || is_string(token) || (opens_value && after == "="),
        }
    })
}
