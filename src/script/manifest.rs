//! `mod.lua`: what a mod says of itself as a game.

use super::code::{Loader, versioned};
use super::values::{describe, keys_of};
use crate::limits;
use crate::message::Fault;
use crate::text::{shorten, suggest};
use mlua::Value;

const VERSION: u32 = 1;
const KEYS: [&str; 11] = [
    "version",
    "title",
    "scene",
    "id",
    "about",
    "author",
    "size",
    "fullscreen",
    "icon",
    "pixel_art",
    "tools",
];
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
    pub presentation: Presentation,
}

/// How a game wants to be shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presentation {
    /// Of the window, in logical pixels.
    pub size: Option<(u32, u32)>,
    pub fullscreen: bool,
    /// The path of a sprite, which exists.
    pub icon: Option<String>,
    pub pixel_art: bool,
    /// Whether the tools stay locked for good, once it is packed.
    pub hides_tools: bool,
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
        let switch = |key: &str| match get(key) {
            Value::Nil => Ok(None),
            Value::Boolean(on) => Ok(Some(on)),
            other => {
                Err(fault(key, format!("{key} must be true or false, not {}", describe(&other))))
            }
        };
        let icon = name("icon")?;
        let path_of = |icon: &String| format!("sprites/{icon}.png");
        if let Some(icon) = icon.as_ref().filter(|icon| sources.get(&path_of(icon)).is_none()) {
            let hint = suggest(icon, sources.names("sprites"));
            return Err(fault("icon", format!("there is no {}{hint}", path_of(icon))));
        }
        let presentation = Presentation {
            size: size(&get("size")).map_err(|why| fault("size", why))?,
            fullscreen: switch("fullscreen")?.unwrap_or(false),
            icon: icon.as_ref().map(path_of),
            pixel_art: switch("pixel_art")?.unwrap_or(false),
            hides_tools: switch("tools")? == Some(false),
        };
        Ok(Self { title, scene, id, about: text("about")?, author: text("author")?, presentation })
    }
}

fn size(given: &Value) -> Result<Option<(u32, u32)>, String> {
    let side = |place: usize| {
        let side: f64 = given.as_table().filter(|list| list.raw_len() == 2)?.raw_get(place).ok()?;
        Some(side as u32)
            .filter(|whole| f64::from(*whole) == side && limits::WINDOW_SIDES.contains(whole))
    };
    let (size, (least, most)) = (side(1).zip(side(2)), limits::WINDOW_SIDES.into_inner());
    if size.is_none() && !given.is_nil() {
        return Err(format!(
            "size must be {{ width, height }}, each a whole number from {least} to {most}"
        ));
    }
    Ok(size)
}

fn is_name(text: &str) -> bool {
    !text.trim().is_empty() && text.len() <= limits::NAME_BYTES && !text.contains(char::is_control)
}

fn is_id(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c))
}
