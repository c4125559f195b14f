//! A picture, or a part of one, and how it is to be shown.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Color;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// `bird` for `sprites/bird.png`.
    pub name: Arc<str>,
    pub crop: Crop,
    pub flip_x: bool,
    pub flip_y: bool,
    /// Each pixel is multiplied by it.
    pub color: Option<Color>,
    /// `None` leaves it to the game's manifest.
    pub smooth: Option<bool>,
}

impl Sprite {
    /// The whole picture, as it is.
    pub fn plain(name: Arc<str>) -> Self {
        Self { name, crop: Crop::Whole, flip_x: false, flip_y: false, color: None, smooth: None }
    }
}

/// Which part of a picture is meant, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Crop {
    Whole,
    /// Left, top, width and height.
    Rect([u32; 4]),
    /// One cell of a grid, counted from 1, row by row.
    Cell {
        size: [u32; 2],
        frame: u32,
    },
}

impl Crop {
    /// The rectangle that it stands for in a picture of this size, or why there is none.
    pub fn within(self, [width, height]: [u32; 2]) -> Result<[u32; 4], String> {
        let picture = || format!("the picture is {width} by {height} pixels");
        match self {
            Self::Whole => Ok([0, 0, width, height]),
            Self::Rect(rect @ [x, y, w, h]) => {
                let fits = x.saturating_add(w) <= width && y.saturating_add(h) <= height;
                if fits && w > 0 && h > 0 {
                    return Ok(rect);
                }
                Err(format!("{}, so rect = {{ {x}, {y}, {w}, {h} }} does not fit in it", picture()))
            }
            Self::Cell { size: [w, h], frame } => {
                let columns = width.checked_div(w).unwrap_or(0);
                let frames = columns * height.checked_div(h).unwrap_or(0);
                if (1..=frames).contains(&frame) {
                    return Ok([(frame - 1) % columns * w, (frame - 1) / columns * h, w, h]);
                }
                let cells = format!("{frames} cells of {w} by {h}");
                Err(format!("{}, so it has {cells}, and no frame {frame}", picture()))
            }
        }
    }
}
