//! Numbers as spreadsheets write them, in any country.

use super::{Row, TableError};

/// Thousands separators in any table. Whichever of `.` and `,` is not the decimal mark is one too.
const GROUPING: [char; 6] = ['\'', '’', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// The decimal mark of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
    /// The table does not show one, so a lone `.` or `,` never sets thousands apart.
    Either,
}

/// Parses a finite number with no table to give its decimal mark, which may be a comma.
pub fn parse_number(text: &str) -> Option<f64> {
    Decimal::Either.parse(text)
}

impl Decimal {
    /// The mark that `rows` show: `2,5` and `1.000.000` can only have a decimal comma, while `1,200`
    /// could have either. It is an error if they show both, and there is such a number to read.
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<Self, TableError> {
        // The first line and cell of each sort.
        let (mut point, mut comma, mut doubtful) = (None, None, None);
        let mut by_thousands = None;
        for row in rows {
            for cell in row.cells.iter().filter(|cell| cell.contains(['.', ','])) {
                let first = match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
                    (Some(_), Some(_)) => &mut doubtful,
                    (Some(_), None) if cell.contains('.') => &mut point,
                    (None, Some(_)) if cell.contains(',') => &mut comma,
                    (None, None) => continue,
                    // It has only thousands separators, so may be a list or an IP address: any
                    // fraction outweighs it.
                    (with_point, _) => {
                        by_thousands.get_or_insert(with_point.map_or(Self::Comma, |_| Self::Point));
                        continue;
                    }
                };
                first.get_or_insert_with(|| (row.line, cell.clone()));
            }
        }
        match (point, comma, doubtful) {
            (None, None, _) => Ok(by_thousands.unwrap_or(Self::Either)),
            (Some(_), None, _) => Ok(Self::Point),
            (None, Some(_), _) => Ok(Self::Comma),
            (Some(_), Some(_), None) => Ok(Self::Either),
            (Some((point_line, point)), Some((comma_line, comma)), Some((line, cell))) => {
                let message = format!(
                    "'{cell}' could be a fraction or thousands, since line {point_line} has \
                     '{point}' and line {comma_line} has '{comma}'; use one decimal mark throughout"
                );
                Err(TableError { line, message })
            }
        }
    }

    /// The finite number in `cell`.
    pub fn parse(self, cell: &str) -> Option<f64> {
        // A spreadsheet marks a number that was typed as text with a quote.
        let cell = cell.trim_matches(['"', '\'', ' ']);
        let has_comma = match self {
            Self::Either => cell.rfind(',') > cell.rfind('.'),
            mark => mark == Self::Comma,
        };
        let (mark, other) = if has_comma { (',', '.') } else { ('.', ',') };
        let plain = if has_comma && cell.contains('.') { None } else { cell.parse::<f64>().ok() };
        let number = plain.or_else(|| plain_digits(cell, mark, other)?.parse().ok());
        number.filter(|number| number.is_finite())
    }
}

/// `cell` as Rust writes a number, unless its thousands are not in threes.
fn plain_digits(cell: &str, mark: char, other: char) -> Option<String> {
    if cell.starts_with(char::is_alphabetic) {
        return None;
    }
    let cell: String = cell.chars().map(plain_sign).collect();
    let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
    let is_grouping = |c: char| c == other || GROUPING.contains(&c);
    let mut groups = whole.trim_start_matches(['-', '+']).split(is_grouping);
    let first = groups.next()?;
    let can_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let is_three = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
    let in_threes = groups.all(|group| can_lead && is_three(group));
    let point = if whole.len() < cell.len() { "." } else { "" };
    in_threes.then(|| whole.replace(is_grouping, "") + point + fraction)
}

/// Converts a Unicode minus, or a full-width digit or sign, to ASCII.
fn plain_sign(sign: char) -> char {
    match sign {
        '−' => '-',
        '＋'..='９' => char::from(b'+' + (u32::from(sign) - u32::from('＋')) as u8),
        _ => sign,
    }
}
