//! Just enough of a Lua lexer to tell code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// A word, a string with its quotes, or one other character.
    pub text: &'a str,
    pub line: u32,
}

impl<'a> Token<'a> {
    /// What stands between the quotes, if this is a quoted string.
    pub fn string(&self) -> Option<&'a str> {
        self.text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
    }
}

pub fn split(mut rest: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    while let Some(first) = rest.chars().next() {
        let comment = rest.strip_prefix("--");
        let length = match (comment, first) {
            (Some(body), _) => {
                2 + long_bracket(body).unwrap_or_else(|| body.find('\n').unwrap_or(body.len()))
            }
            (_, '"' | '\'' | '`') => quoted(rest, first),
            (_, '[') => long_bracket(rest).unwrap_or(1),
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let text;
        (text, rest) = rest.split_at(length);
        if comment.is_none() && !first.is_whitespace() {
            tokens.push(Token { text, line });
        }
        line += text.matches('\n').count() as u32;
    }
    tokens
}

/// The line on which `string` is first quoted, or 0.
pub fn line_of(tokens: &[Token], string: &str) -> u32 {
    tokens.iter().find(|token| token.string() == Some(string)).map_or(0, |token| token.line)
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length of the `[==[ ... ]==]` that `text` starts with, if it does.
fn long_bracket(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = inside.len() - inside.trim_start_matches('=').len();
    inside[level..].starts_with('[').then(|| {
        let close = format!("]{}]", &inside[..level]);
        text.find(&close).map_or(text.len(), |at| at + close.len())
    })
}

/// The length of the string that `text` starts with.
fn quoted(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if !escaped && (c == quote || c == '\n') {
            return at + 1;
        }
        escaped = !escaped && c == '\\';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_vanish_and_strings_stay_whole() {
        let script = "a --[=[ ]] \n ]=] 'b\\'--' -- c\né[[\n]]d[1] \"open";
        let found: Vec<_> = split(script).iter().map(|token| (token.line, token.text)).collect();
        let tail = [(4, "d"), (4, "["), (4, "1"), (4, "]"), (4, "\"open")];
        assert_eq!(found[..4], [(1, "a"), (2, "'b\\'--'"), (3, "é"), (3, "[[\n]]")]);
        assert_eq!(found[4..], tail);
    }
}
