//! Just enough of a Lua lexer to tell code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// A word, a string with its quotes, or one other character. A string in backticks comes in
    /// pieces that end in `{` or start with `}`, with the tokens of its code between them.
    pub text: &'a str,
    pub line: u32,
}

impl<'a> Token<'a> {
    /// What stands between the quotes, if this is a quoted string.
    pub fn string(&self) -> Option<&'a str> {
        self.text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
    }
}

/// The tokens of a script, without its comments. Any text will do, whether it compiles or not.
pub fn split(mut rest: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    // For each brace that is open, whether a string in backticks goes on after it.
    let mut braces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let comment = rest.strip_prefix("--");
        let in_backticks = first == '`' || (first == '}' && braces.pop() == Some(true));
        let length = match (comment, first) {
            (Some(body), _) => {
                2 + long_bracket(body).unwrap_or_else(|| body.find('\n').unwrap_or(body.len()))
            }
            _ if in_backticks => quoted(rest, &['`', '{']),
            (_, '"' | '\'') => quoted(rest, &[first]),
            (_, '[') => long_bracket(rest).unwrap_or(1),
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            _ if first.is_whitespace() => rest.len() - rest.trim_start().len(),
            _ => first.len_utf8(),
        };
        let text;
        (text, rest) = rest.split_at(length);
        if text == "{" || (in_backticks && text.ends_with('{')) {
            braces.push(in_backticks);
        }
        if comment.is_none() && !first.is_whitespace() {
            tokens.push(Token { text, line });
        }
        line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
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

/// The length of the string that `text` starts with, as far as one of `ends` or the line's end.
fn quoted(text: &str, ends: &[char]) -> usize {
    // `\z` skips the white space after it, line ends included.
    let (mut escaped, mut skipping) = (false, false);
    for (at, c) in text.char_indices().skip(1) {
        if !escaped && (ends.contains(&c) || (c == '\n' && !skipping)) {
            return at + 1;
        }
        skipping = (escaped && c == 'z') || (skipping && c.is_whitespace());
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

    #[test]
    fn code_in_backticks_is_code_and_a_string_may_span_lines() {
        let texts = |script| split(script).iter().map(|token| token.text).collect::<Vec<_>>();
        let pieces = ["`a \\{ {", "f", "{", "`{", "b", "}`", "}", "} -- {", "c", "}`", "d"];
        assert_eq!(texts("`a \\{ {f{ `{b}` }} -- {c}` d"), pieces);
        assert_eq!(texts("'a\\z \n b' c"), ["'a\\z \n b'", "c"]);
    }
}
