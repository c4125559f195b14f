//! A frame of a game, turned into pixels. Needs no window.
//!
//! [`Canvas`] knows shapes and text. [`Renderer`] knows what a game looks like.

mod animation;
mod ball;
mod belts;
mod blit;
mod bodies;
mod boxes;
mod canvas;
mod circuit;
mod commands;
mod fixtures;
mod font;
mod fonts;
mod grain;
mod ground;
mod joints;
mod maps;
mod minimap;
mod outline;
pub mod palette;
mod part;
mod picture;
mod pixel;
mod png_file;
mod prisms;
mod raster;
mod renderer;
mod sprites;
#[cfg(test)]
mod tests;
mod text;
mod trees;

use glam::DVec2;

use crate::draw::camera;

pub use animation::GifWriter;
pub use bodies::{color_of, shadow_of, size_at_height};
pub use camera::{Camera, Projection};
pub use canvas::Canvas;
pub use fonts::check_font;
pub use renderer::Renderer;
pub use sprites::{Icon, check_sprite, sprite_size};

/// In logical pixels, of a screenshot, a clip and a new window.
pub const VIEW_SIZE: (u32, u32) = (1280, 720);
/// The direction of the sun on the screen: up and to the left.
const SUNWARD: DVec2 = DVec2::new(-0.6, -0.8);
