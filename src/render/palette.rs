//! The colours of everything that a script has not coloured.

use crate::draw::Color;

pub const WHITE: Color = Color::rgb(0xffffff);
pub const BLACK: Color = Color::rgb(0x000000);

/// Text.
pub const INK: Color = Color::rgb(0xeef2f8);
/// Text of less weight.
pub const MUTED: Color = Color::rgb(0x93a0b4);
pub const PANEL: Color = Color::rgb(0x10141c);
pub const ACCENT: Color = Color::rgb(0xffc247);
pub const GOOD: Color = Color::rgb(0x5fd6a0);
pub const BAD: Color = Color::rgb(0xff6b6b);
pub const COOL: Color = Color::rgb(0x62c4f5);

pub const FLOOR: Color = Color::rgb(0x1f2733);
pub const GRASS: Color = Color::rgb(0x3d6b45);
pub const FOLIAGE: Color = Color::rgb(0x2b573a);
pub const SUNLIT_FOLIAGE: Color = Color::rgb(0x4a8250);
pub const ASPHALT: Color = Color::rgb(0x3b3f48);
pub const GRAVEL: Color = Color::rgb(0xa39672);
pub const PAINT: Color = Color::rgb(0xe9e9e4);
pub const KERB: Color = Color::rgb(0xd8433b);
pub const BARRIER: Color = Color::rgb(0xc3ccd9);
pub const GLASS: Color = Color::rgb(0x16202e);
pub const TYRE: Color = Color::rgb(0x14161a);
pub const SHADOW: Color = Color::rgb(0x05080f);

const BODIES: [u32; 8] =
    [0xf2695c, 0xf7b449, 0x4fc8a8, 0x54aef0, 0xb48cf2, 0xf58fb8, 0xb5d95c, 0xe8e3d6];

/// The colour of the body with this id.
pub fn of_body(id: u32) -> Color {
    Color::rgb(BODIES[id.wrapping_sub(1) as usize % BODIES.len()])
}

impl Color {
    /// This colour with its opacity multiplied by `alpha`.
    pub(crate) const fn with_alpha(self, alpha: f64) -> Self {
        Self { a: (self.a as f64 * alpha + 0.5) as u8, ..self }
    }

    /// This colour moved `share` of the way to `other`, with its opacity kept.
    pub(crate) fn mix(self, other: Self, share: f64) -> Self {
        let mix = |a: u8, b: u8| (f64::from(a) * (1.0 - share) + f64::from(b) * share + 0.5) as u8;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: self.a,
        }
    }
}
