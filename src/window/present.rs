//! The choice of how frames reach the screen.

/// Which presenter to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Present {
    /// pixels on a real GPU, and otherwise softbuffer
    #[default]
    Auto,
    /// Through the GPU, even an emulated one
    Pixels,
    /// Straight to the window system
    Softbuffer,
}
