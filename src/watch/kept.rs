//! Values kept from the tuning panel: a small text file of `name = value` lines.

use super::Error;
use super::file::Format;
use crate::files::write_atomic;
use crate::source::{Content, Param};
use std::fmt::Write;
use std::path::Path;

const VERSION: u32 = 1;
/// The file's name inside a mod.
pub const IN_A_MOD: &str = "kept.txt";
/// Its name in the working folder, when there is no mod.
pub const WITHOUT_A_MOD: &str = "carom-kept.txt";

pub fn read(file: &Path) -> Result<Vec<(String, Param)>, Error> {
    if !file.is_file() {
        return Ok(Vec::new());
    }
    values_in(file, Format::Script.read(file).map_err(|error| Error::at(file, error))?)
}

/// The values in `content`, which is that of `file`.
pub fn values_in(file: &Path, content: Content) -> Result<Vec<(String, Param)>, Error> {
    match content {
        Content::Text(text) => {
            parse(&text).map_err(|(line, why)| Error(format!("{}:{line}: {why}", file.display())))
        }
        Content::Unreadable(why) => Err(Error::at(file, why)),
        Content::Bytes(_) => Err(Error::at(file, "this is not a text file")),
    }
}

/// Writes `values` to `file`. Of those that it had, it keeps any that is not `replaced`, which may
/// belong to another scene.
pub fn keep_values(
    file: &Path,
    values: &[(String, Param)],
    replaced: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    let others = read(file)?;
    let values = others.iter().filter(|(name, _)| !replaced(name)).chain(values);
    let mut text = format!(
        "# Values kept from Carom's tuning panel, and read when it starts.\nversion = {VERSION}\n\n"
    );
    for (name, value) in values {
        let plain = |c: char| c.is_alphanumeric() || "/._".contains(c);
        let name = if name.chars().all(plain) { name.clone() } else { quote(name) };
        let value = if let Param::Text(text) = value { quote(text) } else { value.to_string() };
        let _ = writeln!(text, "{name} = {value}");
    }
    write_atomic(file, text.as_bytes())
        .map_err(|error| Error::at(file, format!("the values cannot be kept: {error}")))
}

fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The settings in `text`, or the number of a bad line and what is wrong with it.
fn parse(text: &str) -> Result<Vec<(String, Param)>, (usize, String)> {
    let mut values = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if is_comment(line) {
            continue;
        }
        let (name, value) = parse_line(line).map_err(|why| (number, why))?;
        if !name.eq_ignore_ascii_case("version") {
            values.push((name, value));
        } else if value.to_string().trim().parse() != Ok(f64::from(VERSION)) {
            let why = format!("this file is of version {value}, and this Carom reads {VERSION}");
            return Err((number, why));
        }
    }
    Ok(values)
}

fn is_comment(text: &str) -> bool {
    text.is_empty() || ["#", ";", "--", "//"].iter().any(|mark| text.starts_with(mark))
}

fn parse_line(line: &str) -> Result<(String, Param), String> {
    let shapeless = || "expected a line such as 'gravity.strength = 3', or a # comment".to_owned();
    let bare_name = || line.find(['=', ':']).map(|end| (line[..end].trim().into(), &line[end..]));
    let (name, rest) = unquote(line).or_else(bare_name).ok_or_else(shapeless)?;
    let value = rest.strip_prefix(['=', ':']).ok_or_else(shapeless)?.trim();
    if name.is_empty() || value.is_empty() {
        return Err(shapeless());
    }
    match unquote(value) {
        Some((text, rest)) if is_comment(rest) => Ok((name, Param::Text(text))),
        _ if value.starts_with('"') => Err(format!("the quotes in {value} do not pair up")),
        _ => Ok((name, parse_bare(value)?)),
    }
}

/// The quoted text that `text` starts with, and what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let quoted = stream.next()?.ok()?;
    Some((quoted, text[stream.byte_offset()..].trim()))
}

fn parse_bare(value: &str) -> Result<Param, String> {
    let mut gaps = value.match_indices([' ', '\t']).map(|(at, _)| at);
    let comment = gaps.find(|&at| is_comment(&value[at + 1..])).unwrap_or(value.len());
    let value = value[..comment].trim();
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| !number.is_nan());
    if let Some(number) = number(value) {
        return Ok(Param::Number(number));
    }
    if number(&value.replace(',', "")).is_some() {
        return Err(format!("'{value}' is ambiguous; write numbers with a point and no commas"));
    }
    let switch = value.to_lowercase().parse().map(Param::Switch);
    Ok(switch.unwrap_or_else(|_| Param::Text(value.trim_matches('\'').to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample_values() -> Vec<(String, Param)> {
        vec![
            ("fields/gravity.strength".into(), Param::Number(3.5)),
            ("scenes/gas.swirl".into(), Param::Switch(true)),
            ("scenes/race.hull".into(), Param::Text("box".into())),
        ]
    }

    #[test]
    fn the_sample_of_version_1_is_read() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/kept-v1.txt");
        assert_eq!(read(&sample).unwrap(), sample_values());
    }

    #[test]
    fn a_file_typed_by_hand_gives_the_same_values() {
        let typed = "; mine\nVersion: 1\n\n\tfields/gravity.strength=3.50  # low\n\
                     scenes/gas.swirl : TRUE\nscenes/race.hull = 'box' -- or sphere";
        assert_eq!(parse(typed).unwrap(), sample_values());
    }

    #[test]
    fn the_version_may_be_quoted() {
        for version in ["\"1\"", "'1'", "1.0"] {
            assert_eq!(parse(&format!("version = {version}")), Ok(Vec::new()));
        }
        assert!(parse("version = \"2\"").unwrap_err().1.contains("version 2"));
    }

    #[test]
    fn any_name_and_value_come_back_as_they_were_kept() {
        let mut values = sample_values();
        values.push(("# a = \"b\".c".into(), Param::Text("1,5 # \n\"true\"".into())));
        values.push(("a.far".into(), Param::Number(f64::INFINITY)));
        values.push(("a.third".into(), Param::Number(-1.0 / 3.0)));
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(IN_A_MOD);
        keep_values(&file, &values[..4], |_| true).unwrap();
        keep_values(&file, &values[3..], |name| name == values[3].0).unwrap();
        assert_eq!(read(&file).unwrap(), values);
    }

    #[test]
    fn a_doubtful_line_is_named_and_not_guessed_at() {
        for (text, cause) in [
            ("\na.b = 1,500", "ambiguous"),
            ("\nversion = 2", "version 2"),
            ("\nMy values", "expected a line"),
            ("\na.b =", "expected a line"),
            ("\na.b = \"box", "quotes"),
        ] {
            let (line, why) = parse(text).unwrap_err();
            assert!(line == 2 && why.contains(cause), "{text}: {line}: {why}");
        }
    }
}
