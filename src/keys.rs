//! The names by which scripts know keys and mouse buttons. `docs/playing.md` lists them.

use crate::gamepad;
use crate::message::Event;
use crate::text::did_you_mean;

/// What the keys of a US keyboard type. With `@` before it, each names a place on any layout.
const PLACES: &str = "abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./";
/// A modifier on one side of the keyboard, and its name on either side.
const SIDES: [(&str, &str); 4] =
    [("lshift", "shift"), ("rshift", "shift"), ("lctrl", "ctrl"), ("rctrl", "ctrl")];
/// The keys whose names are words, apart from function keys and those of [`RARE_WORDS`].
const WORDS: &str = "left right up down enter escape space tab backspace delete insert home end \
    pageup pagedown shift ctrl alt altgraph super meta capslock numlock scrolllock pause \
    printscreen contextmenu clear compose mouse1 mouse2 mouse3";
/// The starts of the names of multimedia keys, of which there are many.
const RARE_WORDS: [&str; 4] = ["media", "audio", "browser", "launch"];
/// The keys that the window takes for itself.
pub const HOST_KEYS: &str =
    "f1 f2 f3 f4 f5 f6 f8 f9 f10 f12 ` tab space , . backspace home ctrl+r ctrl+q";
/// Those of them that a line of text needs. A script that has a `text` hook takes them.
pub const TYPING_KEYS: [&str; 4] = ["space", ",", ".", "backspace"];
/// In the order in which a chord has them.
const MODIFIERS: [&str; 3] = ["ctrl+", "alt+", "shift+"];

/// The name of the key that types `text`. `place` is what the key there types on a US keyboard.
pub fn name_of_typed(text: &str, place: Option<char>) -> String {
    let by_place = place.filter(|_| text.starts_with(is_non_latin));
    let name = by_place.map_or_else(|| text.to_lowercase(), String::from);
    if name == "=" { "+".to_owned() } else { name }
}

/// Whether `letter` belongs to another writing system, such as Cyrillic, Greek or Thai.
fn is_non_latin(letter: char) -> bool {
    // Latin has a second block at U+1E00, and signs such as € lie from U+2000.
    matches!(letter, '\u{370}'..='\u{1dff}' | '\u{1f00}'..='\u{1fff}' | '\u{2c80}'..)
}

pub fn is_function_key(name: &str) -> bool {
    name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The other name that is held when the key called `name` is held on a US keyboard.
fn alias_of(name: &str) -> Option<String> {
    let either_side =
        SIDES.iter().find(|(side, _)| *side == name).map(|(_, both)| both.to_string());
    either_side.or_else(|| is_place(name).then(|| format!("@{name}")))
}

fn is_place(letter: &str) -> bool {
    letter.len() == 1 && PLACES.contains(letter)
}

/// Keys that are down, each under its names. A name is held while any key that has it is.
#[derive(Debug)]
pub struct HeldKeys<Key>(Vec<(Key, Vec<String>)>);

impl<Key> Default for HeldKeys<Key> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: PartialEq> HeldKeys<Key> {
    /// A key that repeats may do so under a new name, if shift has gone down meanwhile.
    pub fn press(&mut self, key: Key, names: Vec<String>) {
        match self.0.iter_mut().find(|(other, _)| *other == key) {
            Some((_, known)) => {
                known.retain(|name| !names.contains(name));
                known.extend(names);
            }
            None => self.0.push((key, names)),
        }
    }

    /// Returns those of the key's names that no other key still holds.
    pub fn release(&mut self, key: &Key) -> Vec<String> {
        let released = self.0.extract_if(.., |(other, _)| other == key);
        let mut names: Vec<String> = released.flat_map(|(_, names)| names).collect();
        names.retain(|name| !self.0.iter().any(|(_, others)| others.contains(name)));
        names
    }
}

impl HeldKeys<String> {
    /// What a window would send for `event`: a key is held under all its names on a US keyboard.
    pub fn with_aliases(&mut self, event: Event) -> Vec<Event> {
        match event {
            Event::Down(name) => {
                let names: Vec<String> =
                    [name.clone()].into_iter().chain(alias_of(&name)).collect();
                self.press(name, names.clone());
                names.into_iter().map(Event::Down).collect()
            }
            Event::Up(name) => self.release(&name).into_iter().map(Event::Up).collect(),
            event => vec![event],
        }
    }
}

/// Why `input.down(name)` can never be true in a window, if it cannot.
pub fn never_held(name: &str) -> Option<String> {
    match name.strip_prefix('@').filter(|place| !place.is_empty()) {
        Some(place) if is_place(place) => None,
        Some(_) => Some(
            "after @ comes what the key in that place types on a US keyboard, as in '@w'".into(),
        ),
        None if SIDES.iter().any(|(side, _)| *side == name) => None,
        None if without_modifiers(name) != name => {
            Some("modifiers are held keys of their own; ask about each key".into())
        }
        None => no_such_key(name).or_else(|| taken_by_host(name)),
    }
}

/// Why a `key` hook can never hear `chord` in a window, if it cannot.
pub fn never_typed(chord: &str) -> Option<String> {
    let name = without_modifiers(chord);
    let is_shifted = chord[..chord.len() - name.len()].ends_with("shift+");
    if (name.starts_with('@') && name != "@") || SIDES.iter().any(|(side, _)| *side == name) {
        Some(format!(
            "only input.down, pressed and released know it; try input.pressed(\"{name}\")"
        ))
    } else if without_modifiers(name) != name {
        Some("modifiers come in the order ctrl+alt+shift+".into())
    } else if is_shifted && !name.starts_with(char::is_alphabetic) {
        Some("shift does not modify a digit or a symbol; use what the key then types".into())
    } else {
        no_such_key(name).or_else(|| taken_by_host(chord))
    }
}

fn without_modifiers(chord: &str) -> &str {
    MODIFIERS.iter().fold(chord, |rest, modifier| rest.strip_prefix(modifier).unwrap_or(rest))
}

pub fn is_host_key(name: &str) -> bool {
    HOST_KEYS.split(' ').any(|key| key == name)
}

/// The chord that does the work of the window's key `chord`, given those that scripts have claimed.
pub fn offered(chord: &str, claims: &[String]) -> String {
    let others =
        ["ctrl+", "alt+"].map(|modifier| format!("{modifier}{}", without_modifiers(chord)));
    let free = [chord.to_owned()].into_iter().chain(others).find(|key| !claims.contains(key));
    // If scripts have claimed all three, the window takes this one regardless.
    free.unwrap_or_else(|| format!("ctrl+alt+{}", without_modifiers(chord)))
}

fn taken_by_host(name: &str) -> Option<String> {
    let why = || format!("the window keeps it for itself; take it with claims = {{ \"{name}\" }}");
    is_host_key(name).then(why)
}

fn no_such_key(name: &str) -> Option<String> {
    let is_word = WORDS.split(' ').any(|word| word == name)
        || is_function_key(name)
        || RARE_WORDS.iter().any(|start| name.starts_with(start));
    let plain = name_of_typed(name, None);
    let why = match name {
        _ if name.starts_with("pad") => return gamepad::check_button(name).err(),
        " " => "its name is 'space'".to_owned(),
        "return" => "its name is 'enter'".to_owned(),
        "esc" => "its name is 'escape'".to_owned(),
        "=" => "its name is '+'".to_owned(),
        _ if name.starts_with(is_non_latin) => {
            "a non-Latin letter has the name of its place, such as 'w'".to_owned()
        }
        _ if plain != name => format!("names are in lower case, as in '{plain}'"),
        _ if is_word || name.chars().count() == 1 => return None,
        _ => {
            let known = WORDS.split(' ').chain(SIDES.map(|(side, _)| side));
            format!("no key has this name{}", did_you_mean(name, known))
        }
    };
    Some(why)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_held_until_the_last_key_that_has_it_comes_up() {
        let mut held = HeldKeys::default();
        held.press(1, vec!["shift".into(), "lshift".into()]);
        held.press(2, vec!["shift".into(), "rshift".into()]);
        assert_eq!(held.release(&1), ["lshift"]);
        assert_eq!(held.release(&2), ["shift", "rshift"]);
        assert_eq!(held.release(&2), [""; 0]);
    }

    #[test]
    fn names_that_can_occur_pass() {
        for name in "a é + @ @w @; lshift rctrl left f7 mouse2 mediaplaypause".split(' ') {
            assert_eq!(never_held(name), None, "{name}");
        }
        for chord in "a + ctrl++ shift+p ctrl+alt+shift+left shift ctrl+space mouse1".split(' ') {
            assert_eq!(never_typed(chord), None, "{chord}");
        }
    }

    #[test]
    fn a_name_that_cannot_occur_gets_its_cause() {
        for (name, cause) in [
            ("W", "'w'"),
            ("lefft", "'left'?"),
            ("return", "'enter'"),
            ("=", "'+'"),
            ("ц", "its place"),
            ("@left", "US keyboard"),
            ("shift+p", "each key"),
            ("tab", "for itself"),
        ] {
            assert!(never_held(name).is_some_and(|why| why.contains(cause)), "{name}");
        }
        for (chord, cause) in [
            ("@w", "input.pressed"),
            ("lshift", "input.pressed"),
            ("shift+ctrl+p", "order"),
            ("shift+1", "symbol"),
            ("ctrl+P", "'p'"),
            ("ctrl+r", "for itself"),
        ] {
            assert!(never_typed(chord).is_some_and(|why| why.contains(cause)), "{chord}");
        }
    }
}
