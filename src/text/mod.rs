//! Text as people save and type it.

use std::borrow::Cow;

/// The text of a file however it was saved: UTF-8 or UTF-16, with or without a byte order mark,
/// or else Latin-1. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            let latin1 = |_| bytes.iter().copied().map(char::from).collect();
            str::from_utf8(bytes).map_or_else(latin1, str::to_owned)
        }
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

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

/// The one of `known` that `word` is most likely a slip for.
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
    fn every_way_of_saving_gives_the_same_text() {
        let text = "-- café\nreturn {}\n";
        let windows = text.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        for bytes in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.chars().map(|c| c as u8).collect(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), text);
        }
    }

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
