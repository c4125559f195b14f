//! Why there is no window.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("{0}")]
    Failed(String),
}
