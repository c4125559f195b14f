//! Trying a script briefly, so that each of its hooks is called.
//!
//! A scene is simply run. Any other script is attached to the *rig*: test bodies that
//! `assets/trial.lua` adds to a scene.

use super::finding::{Finding, Severity};
use super::given_data::GivenData;
use super::rewinding::Twin;
use crate::data::Heap;
use crate::draw::{Crop, DrawContext, Layer, Shape};
use crate::game::{Game, Setup, StartError};
use crate::message::Event;
use crate::render::sprite_size;
use crate::source::tokens::{self, Token};
use crate::source::{Change, Content, ScriptKind, Source, Sources};
use crate::text::did_you_mean;
use serde_json::json;
use std::collections::BTreeSet;
use std::sync::Arc;

const RIG: &str = include_str!("../../assets/trial.lua");
const DRIVER: &str = "return { drive = function() return 0.1, 2 end }";
/// The name of the rule that builds the rig, of an empty scene for it to join, and of its driver.
const RIG_NAME: &str = "(trial)";
/// Where a script that needs a track and laps can be expected to work.
const RACE: &str = "race";

const TICKS: usize = 120;
/// A trial is meant to be brief, so it ends early in a world this full.
const MOST_BODIES: usize = 20_000;
const DRAW_EVERY: usize = 10;
/// Keys are pressed after the rig has done its work, two ticks to a key.
const FIRST_KEY_TICK: usize = 40;
const USUAL_KEYS: [&str; 2] = ["mouse1", "x"];
const LONGEST_KEY: usize = 16;

pub struct Trial<'a> {
    sources: Sources,
    kind: ScriptKind,
    name: &'a str,
    storage: &'a Heap,
    /// The strings in the script, among which are the keys and the scenes that it knows.
    strings: BTreeSet<&'a str>,
    /// Whether a controller is to be tried in a vehicle too.
    drives: bool,
}

/// How a script fared in one scene.
struct Attempt {
    findings: Vec<Finding>,
    ticks: u64,
    /// It ran out of budget or memory, which is slow to repeat and which no scene excuses.
    hit_limit: bool,
}

impl<'a> Trial<'a> {
    pub fn new(
        mut sources: Sources,
        kind: ScriptKind,
        name: &'a str,
        tokens: &[Token<'a>],
        storage: &'a Heap,
    ) -> Self {
        if kind != ScriptKind::Scene {
            sources.stack(Source::new(&ScriptKind::Rule.path(RIG_NAME), RIG_NAME, RIG));
            sources.stack(Source::new(&ScriptKind::Scene.path(RIG_NAME), RIG_NAME, "return {}"));
            sources.stack(Source::new(&ScriptKind::Controller.path(RIG_NAME), RIG_NAME, DRIVER));
        }
        Self {
            sources,
            kind,
            name,
            storage,
            drives: leaves_drive_to_the_host(tokens),
            strings: tokens.iter().filter_map(Token::string).collect(),
        }
    }

    /// A script may depend on its own scene, so it is at fault only if it fails in an empty scene
    /// and in every scene that it might be meant for. The failure reported is the one in its own
    /// scene, or else one that did not occur in the empty scene.
    ///
    /// A scene may set `data` only after a trial has ended. So an error about nil is tried again,
    /// with the `data` that the mod's other files assign.
    pub fn run(&self, mod_files: &[Source]) -> Result<Vec<Finding>, StartError> {
        if self.kind == ScriptKind::Scene {
            return Ok(self.run_in(self.name, &GivenData::default())?.findings);
        }
        let others = mod_files.iter().filter(|file| file.path != self.path());
        let given = GivenData::among(others);
        let mut best = self.best_attempt(mod_files, &GivenData::default())?;
        if !best.hit_limit && best.findings.iter().any(Finding::is_about_nil) && !given.is_empty() {
            best = self.best_attempt(mod_files, &given)?;
        }
        let on_the_rig = |finding: Finding| {
            let lacks_data =
                finding.is_about_nil() && given.cannot_give(&finding.fault.source_line);
            let severity = if lacks_data { Severity::Warning } else { finding.severity };
            Finding { severity, is_from_rig: true, ..finding }
        };
        Ok(best.findings.into_iter().map(on_the_rig).collect())
    }

    fn best_attempt(&self, mod_files: &[Source], given: &GivenData) -> Result<Attempt, StartError> {
        let mut best = self.run_in(RIG_NAME, given)?;
        let on_the_rig = best.findings.clone();
        let is_new = |finding: &Finding| {
            !on_the_rig.iter().any(|earlier| earlier.fault.repeats(&finding.fault))
        };
        let mut best_is_at_home = false;
        for scene in self.likely_scenes(mod_files) {
            let Some(first) = best.findings.first().filter(|_| !best.hit_limit) else { break };
            let there = self.run_in(scene, given)?;
            // A scene that ends before the fault would have come proves nothing.
            let works = there.findings.is_empty() && there.ticks > first.fault.tick;
            let own = || there.findings.iter().filter(|finding| self.is_about_script(finding));
            let at_home = own().count() > 0 && self.belongs_in(scene);
            let got_further = own().count() > 0 && own().all(is_new);
            if works || at_home || (got_further && !best_is_at_home) {
                (best, best_is_at_home) = (there, at_home);
            }
        }
        Ok(best)
    }

    /// The script's file, or that of the level which plays as the scene.
    fn path(&self) -> String {
        let scene = self.sources.scene(self.name).filter(|_| self.kind == ScriptKind::Scene);
        scene.map_or_else(|| self.kind.path(self.name), |file| file.path.clone())
    }

    /// Whether the fault arose in the script, or in something that it called.
    fn is_about_script(&self, finding: &Finding) -> bool {
        let (fault, path) = (&finding.fault, self.path());
        fault.file == path || fault.traceback.iter().any(|call| call.contains(&path))
    }

    fn likely_scenes(&self, mod_files: &[Source]) -> impl Iterator<Item = &str> {
        self.sources.scene_names().filter(move |&scene| {
            let path = self.sources.scene(scene).map(|file| &file.path);
            let in_mod = mod_files.iter().any(|file| Some(&file.path) == path);
            in_mod || scene == RACE || self.belongs_in(scene)
        })
    }

    /// Whether the scene or the script names the other.
    fn belongs_in(&self, scene: &str) -> bool {
        let file = self.sources.scene(scene);
        let tokens = tokens::split(file.and_then(|file| file.text().ok()).unwrap_or_default());
        self.strings.contains(scene) || tokens.iter().any(|token| token.string() == Some(self.name))
    }

    fn run_in(&self, scene: &str, given: &GivenData) -> Result<Attempt, StartError> {
        let mut setup =
            Setup { storage: self.storage.clone(), ..Setup::new(self.sources.clone(), scene) };
        if self.kind != ScriptKind::Scene {
            setup.data = json!({ "trial": {
                "kind": self.kind.noun(), "name": self.name, "drives": self.drives,
                "for_things": given.for_things, "for_world": given.for_world,
            } });
        }
        let is_scene = self.kind == ScriptKind::Scene;
        let mut twin = is_scene.then(|| Twin::new(setup.clone())).transpose()?;
        let mut game = Game::new(setup)?;
        let (mut sprites, mut difference) = (BTreeSet::new(), None);
        let mut keys = self.key_events();
        for tick in 0..TICKS {
            let events = if tick < FIRST_KEY_TICK { None } else { keys.next() }.unwrap_or_default();
            events.iter().for_each(|event| game.apply(event));
            game.tick();
            if game.hit_limit() || game.view().world().bodies().len() > MOST_BODIES {
                break;
            }
            if let (Some(twin), None) = (&mut twin, &difference) {
                difference = twin.follow(&game, &events)?;
            }
            if tick % DRAW_EVERY == 0 {
                sprites.extend(draw(&mut game));
            }
        }
        let (ticks, hit_limit) = (game.ticks(), game.hit_limit());
        game.apply(&self.saving());
        game.tick();

        let mut findings: Vec<Finding> = game.errors().iter().cloned().map(Finding::from).collect();
        if let (Some(difference), Some(file)) = (difference, self.sources.get(&self.path())) {
            findings.push(Finding::error(file, 0, format!("after a rewind, {difference}")));
        }
        findings.extend(sprites.iter().filter_map(|(name, crop)| self.missing_sprite(name, *crop)));
        Ok(Attempt { findings, ticks, hit_limit })
    }

    /// A press in one tick and a release in the next, of anything that might be a key of the script's.
    fn key_events(&self) -> impl Iterator<Item = Vec<Event>> {
        let named = self.strings.iter().copied();
        let mut keys: Vec<&str> =
            named.filter(|key| (1..=LONGEST_KEY).contains(&key.len())).collect();
        keys.sort_by_key(|key| key.len());
        USUAL_KEYS.into_iter().chain(keys).flat_map(|key| {
            let mouse = Event::Mouse { x: 0.2, y: 0.1, world: Some([2.0, 1.0]) };
            [
                vec![mouse, Event::Down(key.into()), Event::Key(key.into())],
                vec![Event::Up(key.into()), Event::Text("a".into())],
            ]
        })
    }

    /// A reload of the script with a blank line added, to check that it survives one.
    fn saving(&self) -> Event {
        let path = self.path();
        let source = self.sources.get(&path).map(|source| {
            let content = Content::Text(format!("{}\n", source.text().unwrap_or_default()));
            Arc::new(Source { content, ..Source::clone(source) })
        });
        Event::Reload(vec![Change { path, source }])
    }

    fn missing_sprite(&self, name: &str, crop: Crop) -> Option<Finding> {
        let path = format!("sprites/{name}.png");
        let why = match self.sources.get(&path) {
            Some(picture) => format!("{path}: {}", crop.within(sprite_size(picture)?).err()?),
            None => {
                format!("there is no {path}{}", did_you_mean(name, self.sources.names("sprites")))
            }
        };
        let file = self.sources.get(&self.path())?;
        let tokens = tokens::split(file.text().ok()?);
        let line = tokens::line_of(&tokens, name);
        Some(Finding::error(file, line, why))
    }
}

/// Whether a script has a `drive` that it does not call itself, as it would a helper of that name.
fn leaves_drive_to_the_host(tokens: &[Token]) -> bool {
    let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
    let is_own_call = |words: &[&str]| matches!(words, [before, owner, "." | ":", "drive", "("] if *before != "function" && *owner != "car");
    let is_definition =
        |words: &[&str]| matches!(words, ["function", _, _, "drive"] | [_, _, "drive", "="]);
    words.windows(4).any(is_definition) && !words.windows(5).any(is_own_call)
}

/// Runs the `draw` hooks, and gives the parts of pictures that the frame would need.
fn draw(game: &mut Game) -> BTreeSet<(Arc<str>, Crop)> {
    let list = game.draw(DrawContext::default());
    let commands =
        [Layer::Ground, Layer::OnPads, Layer::World, Layer::Screen].map(|layer| list.layer(layer));
    let drawn = commands.into_iter().flatten().filter_map(|command| match &command.shape {
        Shape::Sprite { sprite, .. } => Some(sprite.clone()),
        _ => None,
    });
    let view = game.view();
    let worn = (0..view.world().bodies().len()).filter_map(|i| view.body_look(i).sprite.clone());
    drawn.chain(worn).map(|sprite| (sprite.name.clone(), sprite.crop)).collect()
}
