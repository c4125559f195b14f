//! A game and its draw list, turned into pixels. Needs no window.

mod canvas;
mod export;
mod outline;
pub mod palette;
mod pixel;
mod raster;
mod text;

pub use canvas::Canvas;
pub use export::GifWriter;
pub use text::LINE_HEIGHT;
