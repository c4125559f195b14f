//! Finding where two runs of a game diverge.

use crate::game::{Game, Snapshot};
use crate::physics::Body;
use crate::text::printable;
use std::fmt;
use xxhash_rust::xxh3::Xxh3;

/// The numbers by which bodies are compared, under the names that scripts know.
const QUANTITIES: [&str; 10] = ["x", "y", "z", "vx", "vy", "vz", "angle", "spin", "mass", "radius"];

fn quantities(body: &Body) -> [f64; QUANTITIES.len()] {
    let ([x, y, z], [vx, vy, vz]) = (body.position.to_array(), body.velocity.to_array());
    [x, y, z, vx, vy, vz, body.angle, body.spin, body.mass, body.hull.radius()]
}

/// A short hash of where the bodies are and how they move, cheap enough to record every tick.
/// It is part of the file format, so unlike the state hash it must not change between releases.
pub fn motion_digest(game: &Game) -> u32 {
    let mut hasher = Xxh3::new();
    for body in game.view().world().bodies() {
        hasher.update(quantities(body).map(f64::to_le_bytes).as_flattened());
    }
    hasher.digest() as u32
}

/// A game as it was at one moment.
pub struct Observation {
    snapshot: Snapshot,
    data: serde_json::Value,
    finished: Option<String>,
}

/// The first thing in which a replay is unlike the recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub tick: u64,
    /// The id and name of the body, unless all bodies agree.
    pub body: Option<(u32, Option<String>)>,
    pub what: String,
}

impl Difference {
    pub fn observe(game: &Game) -> Observation {
        Observation { snapshot: game.snapshot(), data: game.data_json(), finished: game.finished() }
    }

    /// How `seen` differs from `recorded`, if it does in any way that shows.
    pub(super) fn between(seen: &Observation, recorded: &Game) -> Option<Self> {
        let name = |body: &Body| (body.id.0, body.name.as_deref().map(str::to_owned));
        let unlike = first_unlike(seen.snapshot.world.bodies(), recorded.view().world().bodies())
            .map(|(body, what)| (Some(name(body)), what));
        let (body, what) = match unlike {
            Some(unlike) => unlike,
            None if seen.data != recorded.data_json() => (None, "world.data differs".to_owned()),
            None if seen.finished != recorded.finished() => {
                (None, "the game ends differently".to_owned())
            }
            None => return None,
        };
        Some(Self { tick: recorded.ticks(), body, what })
    }

    /// As [`Self::between`], but it also looks at all that scripts have stored.
    pub fn in_state(seen: &Observation, recorded: &Game) -> Option<Self> {
        let shown = Self::between(seen, recorded);
        if shown.as_ref().is_some_and(|shown| shown.body.is_some()) {
            return shown;
        }
        let stored = seen.snapshot.entities.first_difference(&recorded.snapshot().entities);
        stored.map(|what| Self { tick: recorded.ticks(), body: None, what }).or(shown)
    }

    /// The same, for two states whose hashes are known to differ.
    pub(super) fn of_state(seen: &Observation, recorded: &Game) -> Self {
        Self::in_state(seen, recorded).unwrap_or_else(|| Self {
            tick: recorded.ticks(),
            body: None,
            what: "the bodies and the scripts' values agree, but something else does not"
                .to_owned(),
        })
    }
}

/// Both lists are in order of id.
fn first_unlike<'a>(seen: &'a [Body], recorded: &'a [Body]) -> Option<(&'a Body, String)> {
    let extra = |body| (body, "is there, and was not".to_owned());
    let missing = |body| (body, "is missing".to_owned());
    let unlike = |(now, then): (&'a Body, &'a Body)| {
        if now.id != then.id {
            return Some(if now.id < then.id { extra(now) } else { missing(then) });
        }
        let mut pairs = QUANTITIES.into_iter().zip(quantities(now)).zip(quantities(then));
        let ((name, is), was) = pairs.find(|((_, is), was)| is != was)?;
        Some((now, format!("has {name} = {is}, and had {was}")))
    };
    (seen.iter().zip(recorded).find_map(unlike))
        .or_else(|| seen.get(recorded.len()).map(extra))
        .or_else(|| recorded.get(seen.len()).map(missing))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at tick {}, ", self.tick)?;
        match &self.body {
            Some((id, Some(name))) => write!(f, "body {id} ({}) ", printable(name))?,
            Some((id, None)) => write!(f, "body {id} ")?,
            None => {}
        }
        f.write_str(&self.what)
    }
}
