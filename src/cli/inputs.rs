//! An inputs file: one event a line, after the number of ticks that come before it.

use crate::gamepad;
use crate::keys::HeldKeys;
use crate::message::Event;
use crate::source::Param;
use crate::table::{Table, parse_number};
use crate::text::{decode, shorten, suggest};
use std::path::Path;

const VERBS: [&str; 8] = ["key", "text", "down", "up", "mouse", "axis", "set", "console"];
const LONGEST_QUOTE: usize = 80;

pub struct Input {
    pub tick: u64,
    pub event: Event,
    /// Its file and line.
    pub place: String,
}

/// The events of the file at `path`, in order of tick.
pub fn read(path: &Path) -> Result<Vec<Input>, String> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| format!("{name}: {error}"))?;
    parse(&name, &decode(&bytes).map_err(|why| format!("{name}: {why}"))?)
}

fn parse(name: &str, text: &str) -> Result<Vec<Input>, String> {
    let mut inputs = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim_start)) {
        let blank = line.chars().all(|c| c.is_whitespace() || ",;".contains(c));
        if !blank && !line.starts_with('#') {
            let place = format!("{name}:{number}");
            let (tick, event) =
                parse_line(&unquoted(line)).map_err(|why| format!("{place}: {why}"))?;
            inputs.push(Input { tick, event, place });
        }
    }
    inputs.sort_by_key(|input| input.tick);
    Ok(with_aliases(inputs))
}

/// Holds each key under all the names that it has on a US keyboard, as a window would.
fn with_aliases(inputs: Vec<Input>) -> Vec<Input> {
    let mut held = HeldKeys::default();
    let expand = |Input { tick, event, place }| {
        let events = held.with_aliases(event);
        events.into_iter().map(move |event| Input { tick, event, place: place.clone() })
    };
    inputs.into_iter().flat_map(expand).collect()
}

/// A program that writes CSV may put every word in quotes.
fn unquoted(line: &str) -> String {
    let is_quoted = line.chars().find(|&c| c == '"' || c.is_alphabetic()) == Some('"');
    let cells = || Some(Table::read(line).ok()?.rows().next()?.cells.join(" "));
    is_quoted.then(cells).flatten().unwrap_or_else(|| line.to_owned())
}

fn parse_line(line: &str) -> Result<(u64, Event), String> {
    // Whatever follows the tick is this line's separator, so that `,` can still be a key.
    let (tick, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
    let separator = rest.chars().next().filter(|c| ",;".contains(*c));
    let separates = |c: char| c.is_whitespace() || Some(c) == separator;
    let Some(tick) = tick.parse().ok().filter(|_| rest.starts_with(separates)) else {
        let line = shorten(line, LONGEST_QUOTE);
        return Err(format!("'{line}' is not of the form '30 key +'; a comment starts with #"));
    };
    // Text is the very rest of its line, with any space at either end.
    if let Some((verb, text)) = rest.trim_start_matches(separates).split_once(separates)
        && verb.eq_ignore_ascii_case("text")
        && !text.is_empty()
    {
        return Ok((tick, Event::Text(text.to_owned())));
    }
    let rest = rest.trim_matches(separates);
    let (verb, rest) = rest.split_once(separates).unwrap_or((rest, ""));
    let words: Vec<&str> = rest.split(separates).filter(|word| !word.is_empty()).collect();
    let words = match words.iter().skip(1).position(|word| word.starts_with('#')) {
        Some(comment) => &words[..=comment],
        None => &words,
    };

    let event = match (verb.to_lowercase().as_str(), words) {
        ("key", [name]) => Event::Key(name.to_lowercase()),
        ("down", [name]) => Event::Down(name.to_lowercase()),
        ("up", [name]) => Event::Up(name.to_lowercase()),
        ("key" | "down" | "up", _) => return Err(format!("{verb} takes the name of one key")),
        ("text", _) => return Err("text takes what is typed, which is the rest of the line".into()),
        ("axis", [name, value]) => axis(&name.to_lowercase(), value)?,
        ("axis", _) => return Err("axis takes a name and a number: 'axis pad1_leftx 0.5'".into()),
        ("mouse", _) => mouse(words)?,
        ("set", _) => {
            let (name, value) = Param::parse_setting(without_comment(rest, separates))?;
            Event::Set { name, value: Some(value) }
        }
        // In Lua a `#` is an operator, so this line takes only a Lua comment.
        ("console", _) => Event::Console(rest.to_owned()),
        (other, _) => return Err(format!("there is no event '{other}'{}", suggest(other, VERBS))),
    };
    Ok((tick, event))
}

/// A `name=value` without the comment after it. The value itself may start with `#`, as a colour does.
fn without_comment(setting: &str, separates: impl Fn(char) -> bool + Copy) -> &str {
    let Some((_, value)) = setting.split_once('=') else { return setting };
    let start = setting.len() - value.trim_start().len();
    let mut heads = setting.match_indices('#').map(|(at, _)| &setting[..at]);
    let head = heads.find(|head| head.len() > start && head.ends_with(separates));
    head.unwrap_or(setting).trim_end_matches(separates)
}

fn axis(name: &str, value: &str) -> Result<Event, String> {
    gamepad::check_axis(name)?;
    match parse_number(value).filter(|value| value.abs() <= 1.0) {
        Some(value) => Ok(Event::Axis { name: name.to_owned(), value }),
        None => Err(format!("'{value}' is not a number from -1 to 1")),
    }
}

fn mouse(words: &[&str]) -> Result<Event, String> {
    let number =
        |word: &&str| parse_number(word).ok_or_else(|| format!("'{word}' is not a number"));
    match words.iter().map(number).collect::<Result<Vec<f64>, _>>()?[..] {
        [x, y] => Ok(Event::Mouse { x, y, world: None }),
        [x, y, world_x, world_y] => Ok(Event::Mouse { x, y, world: Some([world_x, world_y]) }),
        _ => Err("mouse takes two numbers, or four with the point of the world".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<(u64, Event)>, String> {
        Ok(super::parse("file", text)?.into_iter().map(|input| (input.tick, input.event)).collect())
    }

    #[test]
    fn any_separator_case_or_order_gives_the_same_events() {
        let mouse = Event::Mouse { x: 0.5, y: -0.25, world: None };
        let want = vec![(0, mouse), (45, Event::Key("shift+p".into()))];
        for text in [
            "0 mouse 0.5 -0.25\n45 key shift+p",
            "# a title\n\n45\tKEY\tShift+P  # deletes the pads\n0\tMouse\t0.5\t-0.25\n",
            "0,mouse,0.5,-0.25\n,,,\n45, key, shift+p,",
            "\"0\",\"mouse\",\"0.5\",\"−0.25\"\n45,\"key\",\"shift+p\",\"\"",
            "0;mouse;0,5;-0,25\n45;key;shift+p;",
        ] {
            assert_eq!(parse(text), Ok(want.clone()), "{text}");
        }
    }

    #[test]
    fn a_held_key_also_holds_its_place_and_a_side_its_modifier() {
        let (down, up) =
            (|name: &str| Event::Down(name.into()), |name: &str| Event::Up(name.into()));
        let want = [
            (1, down("w")),
            (1, down("@w")),
            (2, down("lshift")),
            (2, down("shift")),
            (3, up("w")),
            (3, up("@w")),
        ];
        assert_eq!(parse("1 down w\n2 down lshift\n3 up w"), Ok(want.into()));
    }

    #[test]
    fn text_is_the_rest_of_its_line_and_an_axis_has_a_value() {
        let axis = Event::Axis { name: "pad2_lefty".into(), value: -0.5 };
        let want = vec![(1, Event::Text(" Zoë, #1 ".into())), (2, axis)];
        assert_eq!(parse("1 text  Zoë, #1 \r\n2 axis Pad2_LeftY -0.5 "), Ok(want));
    }

    #[test]
    fn punctuation_can_be_a_key() {
        for key in [",", ";", "#", "-"] {
            assert_eq!(parse(&format!("3 key {key}")), Ok(vec![(3, Event::Key(key.into()))]));
        }
    }

    #[test]
    fn a_comment_or_an_empty_cell_is_no_part_of_a_value() {
        let text = |text: &str| Param::Text(text.into());
        for (line, value) in [
            ("1 set a.b=3  # the moon", Param::Number(3.0)),
            ("1,set,a.b=3,,", Param::Number(3.0)),
            ("1;set;a.b=3;# the moon", Param::Number(3.0)),
            ("1 set a.b = #ff0000 # red", text("#ff0000")),
            ("1 set a.b=in C# major", text("in C# major")),
        ] {
            let event = Event::Set { name: "a.b".into(), value: Some(value) };
            assert_eq!(parse(line), Ok(vec![(1, event)]), "{line}");
        }
        assert_eq!(parse("1,console,f(1, #t),,"), Ok(vec![(1, Event::Console("f(1, #t)".into()))]));
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("1.5 key a", "not of the form"),
            ("-1 key a", "not of the form"),
            ("1 kye a", "did you mean 'key'"),
            ("1 key", "one key"),
            ("1 axis pad1_lefx 1", "'pad1_leftx'"),
            ("1 axis pad1_leftx 2", "from -1 to 1"),
            ("1 mouse 1 2 3", "two numbers"),
            ("1 mouse nan 0", "not a number"),
        ] {
            let why = parse(&format!("0 key a\n\n{line}")).unwrap_err();
            assert!(why.starts_with("file:3: ") && why.contains(cause), "{line}: {why}");
        }
    }
}
