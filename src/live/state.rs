//! The state of a live game, in three parts: whether time runs, who plays, and where in its
//! history the game is.

use crate::message::Event;
use crate::replay::RecordedPlay;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Running,
    Paused,
    /// For as long as the key is held.
    Rewinding {
        then_paused: bool,
    },
}

impl Clock {
    /// Whether the game is paused, or will be once the rewinding ends.
    pub fn is_paused(self) -> bool {
        matches!(self, Self::Paused | Self::Rewinding { then_paused: true })
    }

    pub fn is_rewinding(self) -> bool {
        matches!(self, Self::Rewinding { .. })
    }

    pub fn with_paused(self, paused: bool) -> Self {
        match self {
            Self::Rewinding { .. } => Self::Rewinding { then_paused: paused },
            _ if paused => Self::Paused,
            _ => Self::Running,
        }
    }

    pub fn with_rewinding(self, rewinding: bool) -> Self {
        let clock = if rewinding { Self::Rewinding { then_paused: false } } else { Self::Running };
        clock.with_paused(self.is_paused())
    }
}

/// Where the keys and the mouse of the next tick come from.
pub enum Control {
    /// The game is at the end of its history, and holds the keys that the player holds.
    Player,
    /// The player's earlier inputs: those in the history, and then these. Control passes back to
    /// the player when they run out, or when the player acts.
    Earlier(RecordedPlay),
    /// The history is a recording, which has not been taken over.
    Recording,
}

impl Control {
    pub fn is_player(&self) -> bool {
        matches!(self, Self::Player)
    }

    pub fn is_recording(&self) -> bool {
        matches!(self, Self::Recording)
    }

    /// The inputs that lie beyond the end of the history.
    pub fn recorded_play(&self) -> Option<&RecordedPlay> {
        if let Self::Earlier(play) = self { Some(play) } else { None }
    }
}

pub enum Position {
    /// At the history's present step. At the end of a history being played, there are no edits.
    At(Edits),
    /// On the way to another step, which may take several frames.
    Seeking {
        target: u64,
        /// Whether the game still has edits that the history lacks, and so must be restored from
        /// a snapshot before it can go on.
        is_edited: bool,
        /// As [`Edits::carried`]. They are applied on arrival.
        carried: Vec<Event>,
    },
}

/// What has been done to a game in the past, on top of its history.
#[derive(Default)]
pub struct Edits {
    /// The present code and values, and whatever the player has changed at this step. They join
    /// the history if play resumes from here.
    pub unlogged: Vec<Event>,
    /// The reloads and tunings made in the past, which come along to any other step.
    pub carried: Vec<Event>,
    /// Whether the player has made an edit at this step.
    pub by_player: bool,
}

impl Default for Position {
    fn default() -> Self {
        Self::At(Edits::default())
    }
}

impl Position {
    pub fn target(&self) -> Option<u64> {
        if let Self::Seeking { target, .. } = self { Some(*target) } else { None }
    }

    pub fn is_seeking(&self) -> bool {
        self.target().is_some()
    }

    /// Whether the game has edits that the history lacks.
    pub fn is_edited(&self) -> bool {
        match self {
            Self::At(edits) => !edits.unlogged.is_empty(),
            Self::Seeking { is_edited, .. } => *is_edited,
        }
    }

    /// Starts a seek, or redirects the one under way.
    pub fn seek(&mut self, target: u64) {
        let is_edited = self.is_edited();
        *self = Self::Seeking { target, is_edited, carried: std::mem::take(self.carried()) };
    }

    /// Notes that a seek has put the game back on its history.
    pub fn restored(&mut self) {
        if let Self::Seeking { is_edited, .. } = self {
            *is_edited = false;
        }
    }

    /// Ends a seek. Gives the edits to apply there: `later`, which the history has after this
    /// step, and then those carried.
    pub fn arrive(&mut self, later: Vec<Event>) -> Vec<Event> {
        let carried = std::mem::take(self.carried());
        let unlogged: Vec<Event> = later.into_iter().chain(carried.iter().cloned()).collect();
        *self = Self::At(Edits { unlogged: unlogged.clone(), carried, by_player: false });
        unlogged
    }

    /// Notes an edit that the player has made at this step.
    pub fn add_edit(&mut self, edit: Event) {
        if let Self::At(edits) = self {
            edits.by_player = true;
            edits.unlogged.push(edit);
        }
    }

    /// Takes `edit` along to every other step.
    pub fn carry(&mut self, edit: Event) {
        let carried = self.carried();
        // Of a slider's drag, only where it ended matters.
        if let Event::Set { name, .. } = &edit {
            carried.pop_if(|last| matches!(last, Event::Set { name: old, .. } if old == name));
        }
        carried.push(edit);
    }

    /// Makes this step the present, and gives the edits that must now join the history.
    pub fn take_unlogged(&mut self) -> Vec<Event> {
        match std::mem::take(self) {
            Self::At(edits) => edits.unlogged,
            Self::Seeking { .. } => Vec::new(),
        }
    }

    fn carried(&mut self) -> &mut Vec<Event> {
        match self {
            Self::At(Edits { carried, .. }) | Self::Seeking { carried, .. } => carried,
        }
    }
}
