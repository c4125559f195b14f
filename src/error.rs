//! The error of the layers that carry out a command. It is only ever shown, never matched.

pub type Error = Box<dyn std::error::Error>;
