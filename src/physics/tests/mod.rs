//! The physics on its own, with Rust standing in for the scripts. The cases with textbook answers
//! are played through the real ones, in `tests/it/`.

mod bounded;
mod broad;
mod extremes;
mod ground;
mod hulls;
mod joints;
mod lab;
mod machines;
mod pads;
mod polygon;
mod queries;
mod random;
mod shapes;
mod shortcuts;
mod stacks;
mod support;
mod worlds;
