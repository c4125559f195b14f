//! The interface worked as a player works it, with no window.

mod desktop;
mod fields;
mod own_window;
mod panels;
mod pictures;
mod play;
mod sliders;
pub(super) mod user;

use super::action::{Action, Tab};
use super::*;
use crate::game::Setup;
use crate::geometry::Bounds;
use crate::live::Live;
use crate::live::Options;
use crate::render::{Canvas, Renderer, VIEW_SIZE};
use crate::replay::fixture;
use crate::source::{Param, Source};
use glam::DVec2;
use std::collections::BTreeSet;
use user::*;

const GRAVITY: &str = "fields/gravity.strength";

/// Two bodies at rest, a parameter of every kind, and a log of the keys heard. A metre is 20 pixels.
const BENCH: &str = r#"
local bench = {
  about = "A test bench",
  params = { lit = false, hull = { default = "box", choices = { "box", "sphere" } }, title = "x" },
}
function bench.setup(self)
  world.add_field("gravity")
  world.data.keys = {}
  world.spawn({ name = "rock", radius = 1, x = -20, y = -10 })
  world.spawn({ name = "ball", radius = 1, x = 5, y = 2, data = { score = 7 } })
end
function bench.key(self, name) table.insert(world.data.keys, name) end
function bench.draw(self) draw.camera({ span = 36 }) end
return bench
"#;

fn bench() -> GameScreen {
    let mut setup = fixture::shipped("bench");
    setup.sources.stack(Source::new("scenes/bench.lua", "bench.lua", BENCH));
    open(setup)
}

fn open(setup: Setup) -> GameScreen {
    let mut ui =
        GameScreen::new(Live::new(setup, Options::default()).unwrap(), Branding::default());
    assert_eq!(ui.live.game().faults(), []);
    ui.paint();
    ui
}

impl GameScreen {
    /// Where the control is whose action `is_it`.
    #[track_caller]
    fn find(&mut self, is_it: impl Fn(&Action) -> bool) -> Bounds {
        self.paint();
        let hotspot = self
            .panels
            .hotspots
            .iter()
            .find(|hotspot| is_it(&hotspot.action))
            .expect("no such control");
        match hotspot.action {
            Action::Slide { groove, .. } | Action::Seek { groove, .. } => groove,
            _ => hotspot.bounds,
        }
    }

    #[track_caller]
    pub(super) fn click(&mut self, action: &Action) {
        let control = self.find(|other| other == action);
        self.click_at(control.centre());
    }

    fn value(&self, name: &str) -> Param {
        self.live.game().params().into_iter().find(|param| param.name == name).unwrap().value
    }

    fn keys_heard(&mut self) -> serde_json::Value {
        self.frames(2);
        self.live.game().data_json()["keys"].clone()
    }
}

fn along(groove: Bounds, share: f64) -> DVec2 {
    groove.centre().with_x(groove.min.x + groove.size().x * share)
}

fn is_gravity(action: &Action) -> bool {
    matches!(action, Action::Slide { name, .. } if name == GRAVITY)
}
