//! What the physics asks of scripts, and what it tells them.

use glam::DVec3;

use super::World;

/// What a body has hit, by its index in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Other {
    Body(usize),
    Wall(usize),
    Ground,
}

/// One impact of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The index of the body that the normal points toward.
    pub body: usize,
    pub other: Other,
    /// The index of the shape of each that was hit.
    pub shapes: [u8; 2],
    /// The closing speed: positive.
    pub speed: f64,
    /// The pair's effective mass along the normal.
    pub mass: f64,
    pub normal: DVec3,
    pub point: DVec3,
    pub time: f64,
    /// The impulse along the normal; zero until the bounce has been solved.
    pub impulse: f64,
}

/// The law of one bounce.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Law {
    /// The impulse along the normal if the pair were alone. Less than a dead stop counts as one.
    pub impulse: f64,
    pub friction: f64,
}

/// The law that two sides agree on, or `None` if they pass through each other.
pub type Answer = Option<Law>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Enter,
    /// The body has been on the pad for this many seconds of the step. It is sent as the body
    /// leaves, or else at the end of the step.
    Stay(f64),
    Leave,
}

/// The scripts of a game, as a step sees them.
///
/// During a call the bodies it names are up to date in `world`, and all others are as at the start
/// of the tick. `react` and `pad` may change or remove the bodies they name, and remove pads. Any
/// other change must wait until the step is over.
pub trait Scripts {
    /// Nothing passes through the ground: there `None` is a dead stop. A pair that meets too
    /// gently to hit is asked too, for its friction and whether it passes.
    fn law(&mut self, world: &mut World, hit: &Hit) -> Answer;

    /// What [`Self::law`] would answer, if that can be had without the world. It is asked first.
    fn formula(&mut self, _hit: &Hit) -> Option<Answer> {
        None
    }

    /// Called once for a pair, after the bounce, if either body [`reacts`](super::Body::reacts) or
    /// the wall [does](super::Wall::reacts).
    fn react(&mut self, world: &mut World, hit: &Hit);

    /// `pad` and `body` are indices into the world's lists.
    fn pad(&mut self, world: &mut World, pad: usize, body: usize, event: PadEvent, time: f64);
}
