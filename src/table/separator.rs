//! What stands between the cells of a table.

use super::parse_number;

/// In order of precedence: a row with tabs or semicolons may have commas inside its cells.
pub const MARKS: [char; 4] = ['\t', ';', '|', ','];
/// One space or several.
pub const SPACES: char = ' ';
/// A table of one column has no separator, so it is given one that is not found in text.
const NONE: char = '\0';
/// The separator is chosen by the lines in this many bytes.
const SAMPLE_BYTES: usize = 64 << 10;

/// The separator that a first line such as `sep=;` names, for Excel.
pub fn declared(text: &str) -> Option<char> {
    let named = text.lines().next()?.trim_matches('"').strip_prefix("sep=")?;
    named.chars().next().filter(|mark| MARKS.contains(mark))
}

/// The separator that most lines of `text` could have.
pub fn of(text: &str) -> char {
    let sample = without_quoted(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let counts = |line: &&str| !line.is_empty() && !line.starts_with("# ");
    let lines: Vec<&str> = sample.lines().map(str::trim).filter(counts).collect();
    let votes = |mark: &char| lines.iter().filter(|line| could_have(line, *mark)).count();
    // On a tie, `max_by_key` takes the last.
    let choices = [SPACES].into_iter().chain(MARKS.into_iter().rev());
    let best = choices.max_by_key(votes).unwrap_or(SPACES);
    if is_one_column(&lines, best) { NONE } else { best }
}

/// `text` with a letter for each quoted stretch, which may hold marks and line ends of its own.
fn without_quoted(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, quoted)) = rest.split_once('"')
        && let Some((_, after)) = quoted.split_once('"')
    {
        plain.extend([before, "q"]);
        rest = after;
    }
    plain + rest
}

fn could_have(line: &str, mark: char) -> bool {
    match mark {
        SPACES => !line.contains(MARKS) || is_spaced_numbers(line),
        ',' if is_spaced_numbers(line) => false,
        // Beside another mark, a comma between digits is part of a number.
        ',' if line.contains(&MARKS[..3]) => line.as_bytes().windows(3).any(|around| {
            around[1] == b',' && !(around[0].is_ascii_digit() && around[2].is_ascii_digit())
        }),
        _ => line.contains(mark),
    }
}

fn is_spaced_numbers(line: &str) -> bool {
    let is_number = |word: &str| word.trim_matches(',') == word && parse_number(word).is_some();
    line.contains(' ') && line.split(' ').filter(|word| !word.is_empty()).all(is_number)
}

/// Under a header of one word, spaces and decimal commas are part of the one column. Above rows of
/// several numbers, that word is a title.
fn is_one_column(lines: &[&str], best: char) -> bool {
    let [first, rest @ ..] = lines else { return false };
    let is_word = first.chars().all(|c| c.is_alphanumeric() || c == '_');
    let has_several = |line: &&&str| line.split(' ').filter_map(parse_number).count() > 1;
    let is_text = best == SPACES && 2 * rest.iter().filter(has_several).count() <= rest.len();
    is_word && (is_text || rest.iter().all(|line| parse_number(line).is_some()))
}
