//! Output from a game: prints, faults and warnings.

use super::Fault;

/// News from a game for the terminal or the window. Notes are no part of its state.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// A line from `print`.
    Print(String),
    /// These files were reloaded.
    Reloaded(Vec<String>),
    /// A script failed. Each mistake is reported once.
    Fault(Fault),
    /// Something is not as it should be, though no script has failed.
    Warning(String),
    /// What a console line gave, or why it failed.
    Console(Result<String, String>),
    /// An event could not be applied, such as a `Set` that names no parameter.
    Refused(String),
    /// A script has asked for the editor, on the level of this name.
    Edit(String),
}
