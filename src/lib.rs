//! Carom: a top-down physics game that is changed while it runs.
//!
//! The modules are layers. Each imports only those listed after it; see `docs/architecture.md`.

mod physics;
mod render;
mod watch;
mod world;
mod track;
