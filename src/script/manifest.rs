//! `mod.lua`: what a mod says of itself as a game.

use super::code::{Loader, versioned};
use super::values::keys_of;
use crate::limits;
use crate::message::Fault;
use crate::text::{shorten, suggest};
use mlua::Value;

const VERSION: u32 = 1;
const KEYS: [&str; 6] = ["version", "title", "scene", "id", "about", "author"];
const SHAPE: &str = r#"a manifest returns { version = 1, title = "…", scene = "…" }"#;

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub title: String,
    /// Where the game starts. It exists.
    pub scene: String,
    /// What tells this game from others. It can be used as a file's name.
    pub id: Option<String>,
    pub about: Option<String>,
    pub author: Option<String>,
}

impl Manifest {
    /// Runs the file at `path` in the sandbox, and checks what it returns.
    pub fn load(loader: &Loader, path: &str) -> Result<Self, Fault> {
        let module = loader.load_path(path)?;
        let fault = |key: &str, message: String| module.bundle.fault_near(key, message);
        let shapeless = || fault("return", SHAPE.to_owned());
        let table = versioned(&module.bundle, &module.value, VERSION, SHAPE)?;
        let get = |key: &str| table.raw_get(key).unwrap_or(Value::Nil);
        let missing = |key: &str| fault("return", format!("there is no {key}; {SHAPE}"));

        let keys = keys_of(table).map_err(|_| shapeless())?;
        if let Some(key) = keys.iter().find(|key| !KEYS.contains(&key.as_str())) {
            let shown = shorten(key, limits::NAME_BYTES);
            return Err(fault(
                key,
                format!("a manifest has no key '{shown}'{}", suggest(key, KEYS)),
            ));
        }

        let text = |key: &str| match get(key) {
            Value::Nil => Ok(None),
            Value::String(text) => Ok(Some(text.to_string_lossy())),
            other => {
                Err(fault(key, format!("{key} must be a string, not a {}", other.type_name())))
            }
        };
        let name = |key: &str| match text(key)? {
            Some(name) if !is_name(&name) => Err(fault(
                key,
                format!("{key} must be one line of 1 to {} bytes", limits::NAME_BYTES),
            )),
            name => Ok(name),
        };
        let title = name("title")?.ok_or_else(|| missing("title"))?;
        let scene = name("scene")?.ok_or_else(|| missing("scene"))?;
        let sources = loader.sources();
        if sources.scene(&scene).is_none() {
            let hint = suggest(&scene, sources.scene_names());
            return Err(fault("scene", format!("there is no scene '{scene}'{hint}")));
        }
        let id = name("id")?;
        if !id.as_deref().is_none_or(is_id) {
            let why =
                "id must start with a letter or a digit, and go on with those, spaces or - _ .";
            return Err(fault("id", why.to_owned()));
        }
        Ok(Self { title, scene, id, about: text("about")?, author: text("author")? })
    }
}

fn is_name(text: &str) -> bool {
    !text.trim().is_empty() && text.len() <= limits::NAME_BYTES && !text.contains(char::is_control)
}

fn is_id(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c))
}
