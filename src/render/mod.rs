//! A game and its draw list, turned into pixels. Needs no window.
//!
//! [`Canvas`] knows shapes and text. [`Renderer`] knows what a game looks like.

mod animation;
mod ball;
mod bodies;
mod boxes;
mod camera;
mod canvas;
mod capture;
mod circuit;
mod commands;
mod fixtures;
mod ground;
mod minimap;
mod outline;
pub mod palette;
mod picture;
mod pixel;
mod raster;
mod renderer;
mod sprites;
#[cfg(test)]
mod tests;
mod text;
mod trees;

use glam::DVec2;

pub use animation::GifWriter;
pub use bodies::{color_of, looming, shadow_of};
pub use camera::Projection;
pub use canvas::Canvas;
pub use capture::{Clip, VIEW_SIZE, screenshot};
pub use renderer::Renderer;
pub use sprites::check_sprite;

/// The direction of the sun on the screen: up and to the left.
const SUNWARD: DVec2 = DVec2::new(-0.6, -0.8);
