//! Numbers as spreadsheets write them, in any country.

use std::borrow::Cow;

/// The finite number in `cell`, with a decimal point or a decimal comma.
pub fn parse_number(cell: &str) -> Option<f64> {
    // A spreadsheet marks a number that was typed as text with a quote.
    let cell = cell.trim_matches(['"', '\'', ' ']);
    let parsed = cell.parse().or_else(|_| plain_digits(cell).parse::<f64>());
    parsed.ok().filter(|value| value.is_finite())
}

/// Rewrites a number with a decimal comma, grouped thousands or a typeset minus sign.
fn plain_digits(cell: &str) -> Cow<'_, str> {
    let decimal = cell.rfind([',', '.']).unwrap_or(cell.len());
    let (whole, fraction) = cell.split_at(decimal);
    let mut groups = whole.split([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']).skip(1);
    let mark_repeats = fraction.get(..1).is_some_and(|mark| whole.contains(mark));
    if mark_repeats || groups.any(|group| group.len() != 3) {
        return cell.into();
    }
    let whole = whole.replace([',', '.', '\'', ' ', '\u{a0}', '\u{202f}'], "");
    (whole + &fraction.replace(',', ".")).replace('\u{2212}', "-").into()
}
