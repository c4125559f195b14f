//! Pointing at the file-level local in which a script has been seen to keep state.

use super::finding::Finding;
use crate::source::Source;
use std::collections::BTreeSet;

/// The host knows only that some local changed. Which one is a guess from the text.
pub fn blame(file: &Source) -> Finding {
    let (line, local) = match changed_local(file.text().unwrap_or_default()) {
        Some((line, name)) => (line, format!("the file-level local '{name}'")),
        None => (1, "a file-level local".to_owned()),
    };
    let cure = "keep it in self or world.data";
    let why = format!("{local} changes as the game runs, so this script cannot be rewound; {cure}");
    Finding::error(file, line, why)
}

/// The first line inside a function that writes to a name declared at the left margin.
fn changed_local(text: &str) -> Option<(u32, &str)> {
    let mut declared = BTreeSet::new();
    let mut in_function = false;
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(rest) = line.strip_prefix("local ") {
            declared
                .extend(rest.split('=').take(1).flat_map(|names| names.split(',')).map(str::trim));
        }
        if line.starts_with(|c: char| !c.is_whitespace()) {
            in_function = false;
        }
        in_function |= line.contains("function");
        if let Some(name) = written(line).filter(|name| in_function && declared.contains(name)) {
            return Some((number, name));
        }
    }
    None
}

/// The name at the root of what a line assigns to, inserts into or removes from.
fn written(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let list = ["table.insert(", "table.remove("].iter().find_map(|call| line.strip_prefix(call));
    let target =
        list.or_else(|| Some(line.split_once('=')?.0).filter(|left| !left.contains('(')))?;
    target.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_write_inside_a_function_is_found() {
        let start = "local a, seen = 0, {}\nseen.x = 1\nfunction f.at()\n  local b = a\n";
        for write in ["seen = nil", "seen.n += 1", "seen[b] = true", "table.insert(seen, b)"] {
            assert_eq!(changed_local(&format!("{start}  {write}\nend")), Some((5, "seen")));
        }
        assert_eq!(changed_local(start), None);
    }
}
