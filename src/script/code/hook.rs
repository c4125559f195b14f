//! The hooks, and the kinds of script that have each.

use crate::source::ScriptKind;

/// A function that the host calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Init,
    Reloaded,
    Draw,
    Setup,
    Tick,
    Key,
    Text,
    Uniform,
    At,
    Update,
    Drive,
    Move,
    Enter,
    Stay,
    Leave,
    Impulse,
    React,
    Act,
    Observe,
    Reward,
    /// Any function that a timer names.
    Timer,
    /// A prediction's `before` or `after`.
    Predict,
}

impl Hook {
    pub(super) const NAMES: [&str; 22] = [
        "init", "reloaded", "draw", "setup", "tick", "key", "text", "uniform", "at", "update",
        "drive", "move", "enter", "stay", "leave", "impulse", "react", "act", "observe", "reward",
        "timer", "predict",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The hooks that a script of `kind` may have.
    pub(super) fn of(kind: ScriptKind) -> Vec<Self> {
        let own: &[Self] = match kind {
            ScriptKind::Scene => &[Self::Setup, Self::Tick, Self::Key, Self::Text],
            ScriptKind::Rule => &[Self::Tick, Self::Key, Self::Text],
            ScriptKind::Field => &[Self::Uniform, Self::At],
            ScriptKind::Controller => &[Self::Update, Self::Drive],
            ScriptKind::Vehicle => &[Self::Move],
            ScriptKind::Pad => &[Self::Enter, Self::Stay, Self::Leave],
            ScriptKind::Response => &[Self::Impulse, Self::React],
            ScriptKind::Task => {
                &[Self::Act, Self::Observe, Self::Reward, Self::Tick, Self::Key, Self::Text]
            }
            ScriptKind::Lib => return Vec::new(),
        };
        [own, &[Self::Init, Self::Reloaded, Self::Draw]].concat()
    }
}
