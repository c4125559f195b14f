//! Carom's names for keys, from those of the W3C, which winit and browsers both use.

use crate::keys::name_of_typed;
use crate::ui::Keystroke;

/// A dead key, which puts an accent on the next letter.
pub const DEAD: &str = "Dead";

/// A press of the key that means `key`, such as `é` or `ArrowLeft`, at the place `code`, such as
/// `Digit2`. It has no text and no modifiers yet.
pub fn named(key: &str, code: &str, typing: bool) -> Keystroke {
    Keystroke {
        name: name_of(key, code, typing),
        alias: alias_of(key, code),
        ..Keystroke::default()
    }
}

/// Whether `key` is a word, and not what the key types.
pub fn is_word(key: &str) -> bool {
    key.len() > 1 && key.is_ascii()
}

/// The name that scripts know a key by: what it types, or a word such as `left`. It may have none.
fn name_of(key: &str, code: &str, typing: bool) -> String {
    match key {
        // On many layouts the console's key is an accent, or a sign such as `²`.
        _ if code == "Backquote" && !typing && (key == DEAD || !key.is_ascii()) => "`".to_owned(),
        DEAD | "Unidentified" => String::new(),
        " " => "space".to_owned(),
        _ if is_word(key) => key.to_lowercase().replace("arrow", "").replace("control", "ctrl"),
        _ => name_of_typed(key, place_of(code)),
    }
}

/// A key's place, such as `@w`, or a modifier's side, such as `lshift`.
fn alias_of(key: &str, code: &str) -> Option<String> {
    let side = if code.ends_with("Right") { 'r' } else { 'l' };
    match key {
        "Shift" => Some(format!("{side}shift")),
        "Control" => Some(format!("{side}ctrl")),
        _ => place_of(code).map(|place| format!("@{place}")),
    }
}

/// What the key in this place types on a US keyboard.
fn place_of(code: &str) -> Option<char> {
    Some(match code {
        "Backquote" => '`',
        "Minus" => '-',
        "Equal" => '=',
        "BracketLeft" => '[',
        "BracketRight" => ']',
        "Backslash" => '\\',
        "Semicolon" => ';',
        "Quote" => '\'',
        "Comma" => ',',
        "Period" => '.',
        "Slash" => '/',
        _ => {
            code.strip_prefix("Key").or(code.strip_prefix("Digit"))?.to_lowercase().parse().ok()?
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_named_by_what_they_type_and_where_they_are() {
        let cases = [
            ("P", "KeyP", "p", Some("@p")),
            ("=", "Equal", "+", Some("@=")),
            ("+", "NumpadAdd", "+", None),
            ("z", "KeyW", "z", Some("@w")),
            ("é", "Digit2", "é", Some("@2")),
            ("€", "KeyE", "€", Some("@e")),
            ("Ц", "KeyW", "w", Some("@w")),
            ("ς", "KeyW", "w", Some("@w")),
            ("²", "Backquote", "`", Some("@`")),
            (DEAD, "Backquote", "`", Some("@`")),
            (DEAD, "BracketLeft", "", Some("@[")),
            (" ", "Space", "space", None),
            ("ArrowLeft", "ArrowLeft", "left", None),
            ("Control", "ControlLeft", "ctrl", Some("lctrl")),
            ("Shift", "ShiftRight", "shift", Some("rshift")),
            ("PageUp", "PageUp", "pageup", None),
            ("F12", "F12", "f12", None),
        ];
        for (key, code, name, alias) in cases {
            let stroke = named(key, code, false);
            assert_eq!((stroke.name.as_str(), stroke.alias.as_deref()), (name, alias));
        }
    }
}
