//! The one way in to a running game.

use crate::source::{Change, Param};

/// Something that changes a running game, between two ticks.
///
/// *Play* (keys, the mouse, gamepads) waits for the next tick. An *edit* acts at once, paused or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key was typed, such as `+` or `shift+p`: it goes to the `key` hooks of the scene and the
    /// rules.
    Key(String),
    /// Text was typed: it goes to the `text` hooks of the scene and the rules.
    Text(String),
    /// A key or a mouse button, such as `left` or `mouse1`, is now held.
    Down(String),
    /// A key or a mouse button was released.
    Up(String),
    /// The mouse moved.
    Mouse {
        /// Rightward from the window's centre, in half window heights.
        x: f64,
        /// Upward from the window's centre, in half window heights.
        y: f64,
        /// The point of the world under it, if known.
        world: Option<[f64; 2]>,
    },
    /// A gamepad's stick or trigger moved.
    Axis {
        /// Such as `pad1_leftx`.
        name: String,
        /// From -1 to 1.
        value: f64,
    },
    /// These files changed together.
    Reload(Vec<Change>),
    /// A parameter was tuned.
    Set {
        /// Such as `gravity.strength`.
        name: String,
        /// `None` drops the live value.
        value: Option<Param>,
    },
    /// A line of Lua, run with a scene's rights.
    Console(String),
    /// A body was dragged or thrown.
    Place {
        /// Its id.
        body: u32,
        /// Where it goes on the ground plan.
        position: Option<[f64; 2]>,
        /// Its new velocity over the ground.
        velocity: Option<[f64; 2]>,
    },
    /// The agents of a task act. The first such event attaches the task.
    Act {
        /// The task's name.
        task: String,
        /// One for each agent, or none.
        actions: Vec<Vec<f64>>,
        /// Whether each action is one number, rather than a list of them.
        is_choice: bool,
    },
    /// The task works out its agents' rewards and observations.
    Sense,
    /// Empties the world and sets up a scene, keeping the live parameters.
    Restart {
        /// `None` for the present one.
        scene: Option<String>,
    },
}

impl Event {
    /// Whether this is play, as against an edit.
    pub fn is_play(&self) -> bool {
        matches!(
            self,
            Self::Key(_)
                | Self::Down(_)
                | Self::Up(_)
                | Self::Text(_)
                | Self::Mouse { .. }
                | Self::Axis { .. }
        )
    }
}
