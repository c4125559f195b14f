//! Splitting a table into rows and cells.

use super::number::parse_number;

/// The separator is chosen by this many lines.
const SAMPLE_LINES: usize = 200;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(u8);

impl Separator {
    /// In order of precedence: a row with tabs or semicolons may have commas inside its numbers.
    const MARKS: [u8; 4] = *b"\t;|,";
    /// One space or several.
    pub const SPACES: Self = Self(b' ');
    pub const TAB: Self = Self(b'\t');

    /// The one that most lines of `text` have.
    pub fn of_table(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES);
        let votes: Vec<Self> = lines.map(Self::of_line).collect();
        let count = |separator: &Self| votes.iter().filter(|vote| *vote == separator).count();
        let marks = Self::MARKS.into_iter().rev().map(Self);
        [Self::SPACES].into_iter().chain(marks).max_by_key(count).unwrap_or(Self::SPACES)
    }

    pub fn of_line(line: &str) -> Self {
        let unquoted = line.trim_end().split('"').step_by(2);
        let occurs = |mark: &u8| unquoted.clone().any(|part| part.as_bytes().contains(mark));
        Self::MARKS.into_iter().find(occurs).map_or(Self::SPACES, Self)
    }
}

/// A row that is not blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row<'a> {
    /// The line on which it starts, from 1.
    pub line: u32,
    /// As it stands in the file.
    pub text: &'a str,
    /// Without their quotes and padding, and without any empty ones at the end.
    pub cells: Vec<String>,
}

impl Row<'_> {
    /// The cell at `position`, from 0. Those past the end are empty.
    pub fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", String::as_str)
    }

    pub fn number(&self, position: usize) -> Option<f64> {
        parse_number(self.cell(position))
    }

    /// How many of the cells are numbers.
    pub fn count_numbers(&self) -> usize {
        self.cells.iter().filter_map(|cell| parse_number(cell)).count()
    }

    /// In a header, the positions of the columns whose name `matches`.
    pub fn columns(&self, matches: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.cells.len()).filter(|&position| matches(&self.cells[position])).collect()
    }
}

/// A quoted cell that runs on over other lines to the end of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a quote that is opened here is never closed")]
pub struct UnclosedQuote {
    pub line: u32,
}

/// The rows of `text`, but for those with nothing in any cell.
pub fn rows(
    text: &str,
    separator: Separator,
) -> impl Iterator<Item = Result<Row<'_>, UnclosedQuote>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator.0)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut start, mut line) = (0, 1);
    let line_ends = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count() as u32;
    let next = move || {
        // Text in memory, with rows of any length, gives the reader nothing to fail on.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let read = text.get(start..reader.position().byte() as usize)?;
        let own = read.trim_start_matches(['\r', '\n']);
        let first_line = line + line_ends(&read[..read.len() - own.len()]);
        (start, line) = (start + read.len(), line + line_ends(read));
        let own = own.trim_end_matches(['\r', '\n']);
        if start == text.len() && own.contains('\n') && own.matches('"').count() % 2 == 1 {
            return Some(Err(UnclosedQuote { line: first_line }));
        }
        Some(Ok(Row { line: first_line, text: own, cells: cells_of(&record, separator) }))
    };
    std::iter::from_fn(next).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

fn cells_of(record: &csv::StringRecord, separator: Separator) -> Vec<String> {
    let cells = record.iter().map(str::trim);
    let cells = cells.filter(|cell| separator != Separator::SPACES || !cell.is_empty());
    let mut cells: Vec<String> = cells.map(str::to_owned).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Row<'_>>, UnclosedQuote> {
        rows(text, Separator::of_table(text)).collect()
    }

    #[test]
    fn any_separator_and_decimal_mark_give_the_same_table() {
        for text in [
            "name,x\n\"a, b\",1.5\nc,-2000.25\n",
            "name;x\na, b;1,5\n;;\nc;-2.000,25;",
            "name\tx\r\n\r\na, b\t1,5\r\nc\t\"-2,000.25\"\r\n",
            "name   x\n\"a, b\" 1.5\n  c  -2000.25",
        ] {
            let table = read(text).unwrap();
            assert_eq!(table[0].columns(|name| name == "x"), [1], "{text}");
            let values: Vec<_> =
                table[1..].iter().map(|row| (row.cell(0), row.number(1))).collect();
            assert_eq!(values, [("a, b", Some(1.5)), ("c", Some(-2000.25))], "{text}");
        }
    }

    #[test]
    fn rows_know_their_lines_past_blank_ones_and_cells_of_several() {
        let table = read("\n\na,\"two\nlines\"\r\n\r\nb,c\nd,e").unwrap();
        assert_eq!(table.iter().map(|row| row.line).collect::<Vec<_>>(), [3, 6, 7]);
        assert_eq!((table[0].cell(1), table[1].text), ("two\nlines", "b,c"));
    }

    #[test]
    fn an_unclosed_quote_does_not_swallow_rows_in_silence() {
        assert_eq!(read("a,b\nc,\"d\ne,f\n"), Err(UnclosedQuote { line: 2 }));
    }
}
