//! Colours, and how a thing looks.

use super::Sprite;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// An sRGB colour whose alpha is not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    /// The opaque colour `0xrrggbb`.
    pub const fn rgb(hex: u32) -> Self {
        let [_, r, g, b] = hex.to_be_bytes();
        Self { r, g, b, a: u8::MAX }
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.as_bytes();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut channels = [u8::MAX; 4];
        for (channel, pair) in channels.iter_mut().zip(digits.chunks(width)) {
            let digit = |byte: u8| char::from(byte).to_digit(16);
            *channel = (digit(pair[0])? * 16 + digit(pair[width - 1])?) as u8;
        }
        let [r, g, b, a] = channels;
        Some(Self { r, g, b, a })
    }

    /// From channels between 0 and 1; others are clamped.
    pub fn from_unit(channels: [f64; 4]) -> Self {
        let [r, g, b, a] = channels.map(|channel| (channel * 255.0).round() as u8);
        Self { r, g, b, a }
    }

    /// Channel by channel, as a tint acts.
    #[inline]
    pub fn times(self, other: Self) -> Self {
        let times = |a: u8, b: u8| ((u32::from(a) * u32::from(b) + 127) / 255) as u8;
        let (r, g, b) = (times(self.r, other.r), times(self.g, other.g), times(self.b, other.b));
        Self { r, g, b, a: times(self.a, other.a) }
    }

    /// As `0xAARRGGBB`, with the colour multiplied by the alpha.
    #[inline]
    pub fn premultiplied(self) -> u32 {
        let Self { r, g, b, a } = self.times(Self { r: self.a, g: self.a, b: self.a, a: u8::MAX });
        u32::from_be_bytes([a, r, g, b])
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a == u8::MAX { Ok(()) } else { write!(f, "{:02x}", self.a) }
    }
}

/// What a script said of the appearance of a body, a pad or a wall. The renderer chooses the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub color: Option<Color>,
    pub sprite: Option<Arc<Sprite>>,
    pub style: Option<Style>,
}

impl Look {
    /// Takes the parts of `given` that are not `None`.
    pub fn update(&mut self, given: Self) {
        self.color = given.color.or(self.color);
        self.sprite = given.sprite.or(self.sprite.take());
        self.style = given.style.or(self.style);
    }
}

/// What scripts call `look`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Car,
    Crate,
    /// One flat colour.
    Plain,
    /// Not drawn.
    None,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Car, Self::Crate, Self::Plain, Self::None];

    pub fn name(self) -> &'static str {
        ["car", "crate", "plain", "none"][self as usize]
    }
}
