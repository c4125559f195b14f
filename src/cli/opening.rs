//! What `carom X` and `carom run X` mean by X: a scene's name, a scene's file, or a whole game.

use super::args::ModArgs;
use super::output;
use crate::error::Error;
use crate::game::Manifest;
use crate::source::{Content, LEVELS, ScriptKind, tokens};
use crate::ui::Branding;
use crate::watch::{Format, Layers, MANIFEST, Root};
use std::path::Path;

pub const DEFAULT_SCENE: &str = "race";

/// What a command is to start.
pub struct Opening {
    pub layers: Layers,
    /// A name, or the path of a file.
    pub scene: String,
    pub branding: Branding,
    /// The game that was named, if one was.
    pub game: Option<Root>,
}

impl Opening {
    /// Finds what was `asked` for, and names the folders in use on stderr.
    pub fn find(asked: Option<&str>, mods: &ModArgs) -> Result<Self, Error> {
        let mut opening = Self {
            layers: mods.open_quietly()?,
            scene: DEFAULT_SCENE.to_owned(),
            branding: Branding::default(),
            game: None,
        };
        if let Some(program) = &mods.packed_in {
            let game = Root::open(program).map_err(|_| {
                format!(
                    "{} has lost the game that was packed on its end. Pack it again, and do not \
                     strip or compress it afterwards",
                    program.display()
                )
            })?;
            opening.start_game(game)?;
        }
        match asked {
            Some(asked) if !has_scene(&opening.layers, asked) && is_game(asked.as_ref()) => {
                opening.start_game(Root::open(asked.as_ref())?)?;
            }
            Some(asked) if has_scene(&opening.layers, asked) => {
                asked.clone_into(&mut opening.scene)
            }
            Some(asked) => opening.start_file(asked),
            None => {}
        }
        opening.layers.check_links()?;
        output::note(&opening.layers.describe());
        Ok(opening)
    }

    fn start_file(&mut self, asked: &str) {
        let path = Path::new(asked);
        if is_level(path) && self.layers.add_mod_around(path, LEVELS) {
            self.scene = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        } else {
            self.layers.add_mod_around(path, ScriptKind::Scene.folder());
            asked.clone_into(&mut self.scene);
        }
    }

    fn start_game(&mut self, root: Root) -> Result<(), Error> {
        self.layers.add_game(root.clone());
        let Manifest { title, scene, presentation, .. } = manifest_of(&root, &self.layers)?;
        self.scene = scene;
        self.branding =
            Branding { title: Some(title), packed: root.zipped().is_some(), presentation };
        self.game = Some(root);
        Ok(())
    }
}

pub fn has_scene(layers: &Layers, name: &str) -> bool {
    layers.sources().scene(name).is_some()
}

/// Judged by the text, since a scene's file can be in any folder, even one called `levels`.
fn is_level(path: &Path) -> bool {
    let content = path.is_file().then(|| Format::Script.read(path));
    let Some(Ok(Content::Text(text))) = content else { return false };
    let tokens = tokens::split(&text);
    let has = |word| tokens.iter().any(|token| token.text == word);
    has("version") && !has("setup")
}

fn is_game(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The manifest of `root`, which is one of `layers`.
pub fn manifest_of(root: &Root, layers: &Layers) -> Result<Manifest, Error> {
    layers.check_links()?;
    let path = root.path().display();
    let file = root.manifest().ok_or_else(|| {
        format!(
            "{path} has no {MANIFEST}, which makes a mod a game. Write one that says\n  \
             return {{ version = 1, title = \"My game\", scene = \"SCENE\" }}\n\
             or play a scene with `carom SCENE --mod {path}`"
        )
    })?;
    Ok(Manifest::read(file, layers.sources())?)
}
