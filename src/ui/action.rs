//! Everything that a host key or a click on a control can do.

use super::command::Command;
use super::handle::Handle;
use super::scale::Scale;
use crate::geometry::Bounds;
use crate::source::Param;

/// A page of the sidebar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Tuning,
    Inspector,
    Profile,
    Chart,
}

/// What the interface wants of the desktop's clipboard.
#[derive(Clone, Debug, PartialEq)]
pub enum ClipboardRequest {
    Copy(String),
    Paste,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Only keeps a click or a key from the game, as the background of a panel does.
    Nothing,
    /// The console's background, over which the wheel scrolls its log.
    Console,
    ToggleTab(Tab),
    ToggleKeyList,
    /// In a packed game, makes the panels and the keys for them available.
    UnlockTools,
    ToggleConsole,
    ToggleMenu,
    FoldErrors,
    TogglePause,
    ToggleSlowMotion,
    StepBack,
    StepForward,
    /// Rewinds until the key is released.
    Rewind,
    /// Seeks to the step under the cursor, for as long as it is dragged.
    Seek {
        groove: Bounds,
        start: u64,
        end: u64,
    },
    TakeOver,
    QuickSave,
    QuickLoad,
    Restart,
    Start(String),
    Set {
        name: String,
        value: Option<Param>,
    },
    /// Sets a parameter to the value under the cursor, for as long as it is dragged.
    Slide {
        name: String,
        scale: Scale,
        groove: Bounds,
    },
    /// Moves a point's or a vector's handle to the cursor, for as long as it is dragged.
    Pull(Box<Handle>),
    ToggleFields,
    Type {
        name: String,
    },
    ResetAll,
    Keep,
    Recentre,
    Clipboard(ClipboardRequest),
    Screenshot,
    Quit,
    /// Only the editor has these.
    Edit(Command),
}

impl Action {
    pub fn is_dragged(&self) -> bool {
        matches!(self, Self::Seek { .. } | Self::Slide { .. } | Self::Pull(_))
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Edit(command)
    }
}
