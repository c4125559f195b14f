//! Telling from its text that a function does nothing with an argument but read a few keys.
//!
//! Such a function cannot tell a body's handle, or its `self`, from a plain table with those keys,
//! and the table is several times quicker. Whatever this does not understand counts as another use,
//! which costs only speed.

/// What a body's table has, in the order that `prelude.sweep` reads them.
pub const PLAIN_NUMBERS: [&str; 8] = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius"];

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether the function that starts at `line` of `text` only reads `keys` from its argument at
/// `place`. All the rest of the file is looked at, so it does not matter where the function ends.
pub fn only_reads(text: &str, line: u32, place: usize, keys: &[&str]) -> bool {
    let mut lines = text.lines().skip(line.saturating_sub(1) as usize);
    let Some((name, rest)) = lines.next().and_then(|header| parameter(header, place)) else {
        return false;
    };
    // A `]` may close a long comment or string, with code after it.
    let is_comment = |line: &&str| line.trim_start().starts_with("--") && !line.contains(']');
    [rest].into_iter().chain(lines.filter(|line| !is_comment(line))).all(|line| {
        let uses = line.match_indices(name).map(|(at, _)| (&line[..at], &line[at + name.len()..]));
        uses.filter(|(before, after)| !before.ends_with(in_word) && !after.starts_with(in_word))
            .all(|(_, after)| is_a_read(after, keys))
    })
}

/// From `function field.at(self, body)`: the name at `place`, and what follows the list.
fn parameter(header: &str, place: usize) -> Option<(&str, &str)> {
    let (before, after) = header.split_once("function")?;
    let (title, after) = after.split_once('(')?;
    let (list, rest) = after.split_once(')')?;
    let name = list.split(',').nth(place)?.trim();
    let plain = |part: &str, also: &str| part.chars().all(|c| in_word(c) || also.contains(c));
    let understood = plain(before, " .={")
        && plain(title, " .")
        && plain(list, " ,")
        && !name.is_empty()
        && !rest.contains("function");
    understood.then_some((name, rest))
}

/// Whether `after` goes on from a name as `.vx` does, with no assignment later in the line.
fn is_a_read(after: &str, keys: &[&str]) -> bool {
    let Some(member) = after.strip_prefix('.') else { return false };
    let (key, rest) = member.split_at(member.find(|c| !in_word(c)).unwrap_or(member.len()));
    let rest = ["==", "<=", ">=", "~="].iter().fold(rest.to_owned(), |s, op| s.replace(op, ""));
    keys.contains(&key) && !rest.contains('=')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(header: &str, code: &str) -> bool {
        only_reads(&format!("local f = {{}}\n{header}\n{code}\nend"), 2, 1, &PLAIN_NUMBERS)
    }

    #[test]
    fn only_plain_reads_qualify() {
        let header = "function f.at(self, b, dt)";
        for code in ["return -b.vy, b.vx", "-- b is fast\nif b.x >= b.radius then return 1 end"] {
            assert!(judge(header, code), "{code}");
        }
        for code in [
            "return b.data.pull",
            "return b.xx",
            "return b['x']",
            "self.seen[b] = true",
            "return helper(b)",
            "return b == self.target and 1",
            "b.x = 1",
            "b.x += 1",
            "b:remove()",
            "--[[\n--]] return helper(b)",
        ] {
            assert!(!judge(header, code), "{code}");
        }
        for header in ["function f:at(b, dt)", "function f.at(...)", "function f.at(self,"] {
            assert!(!judge(header, "return 1"), "{header}");
        }
    }
}
