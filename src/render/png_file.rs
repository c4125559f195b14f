//! A canvas as a PNG file.

use std::io;
use std::path::Path;

use super::{Canvas, pixel};
use crate::files::AtomicFile;

impl Canvas {
    pub fn save_png(&self, path: &Path) -> io::Result<()> {
        let mut file = AtomicFile::create(path)?;
        let mut encoder = png::Encoder::new(&mut file, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.to_rgb())?;
        writer.finish()?;
        file.commit()
    }

    /// Three bytes to a pixel, row by row from the top.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels().iter().copied().flat_map(pixel::channels).collect()
    }
}
