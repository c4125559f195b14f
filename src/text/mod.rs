//! Text as people save and type it.

mod decode;

pub use decode::decode;

use std::borrow::Cow;

/// `text` with its control characters spelt out, but for tabs and line ends, so that a terminal
/// shows it rather than obeys it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let commands = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(commands) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if commands(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

/// `text`, cut to about `bytes` with an ellipsis if it is longer.
pub fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("{}…", &text[..text.floor_char_boundary(bytes)]))
    }
}

/// Parses a number with a decimal comma, such as `0,7`. `1,000` is ambiguous, and gives `None`.
pub fn with_decimal_comma(typed: &str) -> Option<f64> {
    let (whole, fraction) = typed.trim().split_once(',')?;
    let could_be_grouped = fraction.len() == 3 && whole.parse().is_ok_and(|whole: i64| whole != 0);
    format!("{whole}.{fraction}").parse().ok().filter(|_| !could_be_grouped && !fraction.is_empty())
}

/// The one of `known` that `word` is most likely a typo for.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    const LONGEST_WORD: usize = 100;
    let word = shorten(word, LONGEST_WORD).to_lowercase();
    let slips = |other: &S| strsim::osa_distance(&word, &other.as_ref().to_lowercase());
    let allowed = word.chars().count().div_ceil(3);
    known.into_iter().min_by_key(slips).filter(|best| slips(best) <= allowed)
}

/// `; did you mean 'radius'?`, or nothing if none of `known` is near `word`.
pub fn did_you_mean<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    let hint = |best: S| format!("; did you mean '{}'?", best.as_ref());
    nearest(word, known).map(hint).unwrap_or_default()
}

/// As [`did_you_mean`], but lists `known` when none is near.
pub fn suggest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(S::as_ref).collect();
    match did_you_mean(word, &known) {
        _ if known.is_empty() => "; there are none".to_owned(),
        hint if hint.is_empty() => format!("; the choices are {}", known.join(", ")),
        hint => hint,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_do_not_reach_the_terminal() {
        assert_eq!(printable("a\x1b[2J\u{9b}\tb\n"), "a\\u{1b}[2J\\u{9b}\tb\n");
    }

    #[test]
    fn only_a_near_word_is_suggested() {
        assert_eq!(nearest("raduis", ["mass", "radius"]), Some("radius"));
        assert_eq!(nearest("weight", ["mass", "radius"]), None);
    }
}
