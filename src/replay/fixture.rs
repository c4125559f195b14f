//! A small game with known answers, for the tests of history and of live play.

use crate::game::{Game, Setup};
use crate::message::Event;
use crate::source::{Change, Param, Source};
use crate::watch::Layers;
use glam::DVec3;
use std::sync::Arc;

/// A ball rolls along x at 4 m/s and meets a pad at x = 3, which throws it up at 5 m/s. The key
/// `k` adds 1 m/s along y, and holding `up` adds 1 m/s².
const HOP: &str = r#"
local hop = {}
function hop.setup(self)
  world.add_field("gravity")
  world.add_field("breeze")
  world.add_pad({ script = { "jump", speed = 5 }, x = 4, y = 0, radius = 1 })
  world.spawn({ name = "rock", radius = 0.5, mass = 1, x = -50, y = 0 })
  self.ball = world.spawn({ name = "ball", radius = 0.5, mass = 1, vx = 4 })
end
function hop.key(self, name)
  if name == "k" then self.ball:impulse(0, 1, 0) end
end
function hop.tick(self, dt)
  self.luck = math.random()
  if input.down("up") then self.ball:impulse(0, dt, 0) end
end
return hop
"#;

pub const BREEZE: &str = "fields/breeze.lua";

/// A field that speeds the ball up along x.
pub fn breeze(acceleration: f64) -> String {
    format!(
        "return {{ at = function(_, body) return body.name == 'ball' and {acceleration} or 0, 0, 0 end }}"
    )
}

/// Where the ball comes down under `gravity`.
pub fn landing(gravity: f64) -> f64 {
    3.0 + 4.0 * 2.0 * 5.0 / gravity
}

/// The built-in files and `scene`, with no changes.
pub fn shipped(scene: &str) -> Setup {
    Setup::new(Layers::built_in().sources(), scene)
}

pub fn hop() -> Setup {
    let mut setup = shipped("hop");
    setup.sources.stack(Source::new("scenes/hop.lua", "hop.lua", HOP));
    setup.sources.stack(Source::new(BREEZE, "breeze.lua", &breeze(0.0)));
    setup
}

/// With few of the built-in files, so that most bytes of its recording are state.
pub fn lean_hop() -> Setup {
    let mut setup = hop();
    let used = ["hop", "breeze", "gravity", "jump", "palette", "elastic", "bounce", "constant"];
    let is_used = |path: &str| used.iter().any(|name| path.ends_with(&format!("/{name}.lua")));
    setup.sources = setup.sources.iter().filter(|file| is_used(&file.path)).cloned().collect();
    setup
}

/// Adds some of everything that a snapshot can hold, far from the ball.
pub fn furnish() -> [Event; 2] {
    let line = r##"
        world.use_track("square")
        world.add_wall({ x1 = 0, y1 = -9, x2 = 9, y2 = -9, height = 1, responses = { "bounce" } })
        local car = world.spawn({ length = 4, width = 2, height = 1, mass = 9, x = 120, y = 100,
          vx = 1, color = "#ff0000", controller = { "constant", speed = 2, as = "car" } })
        car.data.line = table.freeze(table.create(300, 0.5))
        car.data.all = { [car] = world.pads()[1], [true] = "text", car.data }
        world.data.typed = "in the console"
    "##;
    let square = "100,100,5,5\n160,100,5,5\n160,160,5,5\n100,160,5,5\n";
    [reload("tracks/square.csv", square), Event::Console(line.to_owned())]
}

pub fn reload(path: &str, text: &str) -> Event {
    let source = Some(Arc::new(Source::new(path, path, text)));
    Event::Reload(vec![Change { path: path.to_owned(), source }])
}

pub fn gravity(strength: f64) -> Event {
    Event::Set { name: "gravity.strength".to_owned(), value: Some(Param::Number(strength)) }
}

pub fn key(name: &str) -> Event {
    Event::Key(name.to_owned())
}

/// The ball's position and velocity.
pub fn ball(game: &Game) -> (DVec3, DVec3) {
    let ball = game.view().world().bodies()[1].clone();
    (ball.position, ball.velocity)
}

#[track_caller]
pub fn assert_near(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-9 * want.abs().max(1.0), "got {got}, want {want}");
}

/// A second game, from the bytes that a file would keep of this one.
pub fn through_a_file(game: &Game) -> Game {
    use super::format::{self, Snapshot};
    let bytes = format::encode(&Snapshot::from(&game.snapshot())).unwrap();
    Game::from_snapshot(&format::decode_snapshot(format::VERSION, &mut &bytes[..]).unwrap())
        .unwrap()
}
