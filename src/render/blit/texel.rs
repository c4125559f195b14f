//! Arithmetic on texels. One is `0xAARRGGBB`, with its colour already multiplied by its alpha, so no
//! channel is ever greater than the alpha. Two channels are worked on at once, each in 16 bits.

/// Blue and red.
const EVEN: u32 = 0x00ff_00ff;
/// Leaves out the alpha, which the canvas does not have.
const COLOR: u32 = 0x00ff_ffff;

/// Puts channels together again that have been multiplied by shares of 256.
#[inline(always)]
fn join(even: u32, odd: u32) -> u32 {
    even >> 8 & EVEN | odd & !EVEN
}

/// Turns products with shares of 255 into ones with shares of 256, rounded.
#[inline(always)]
fn of_255(products: u32) -> u32 {
    products + (products >> 8 & EVEN) + 0x0080_0080
}

/// From `a` toward `b`, by a `share` of 256.
#[inline(always)]
pub fn mix(a: u32, b: u32, share: u32) -> u32 {
    let mixed = |a: u32, b: u32| (a << 8).wrapping_add(b.wrapping_sub(a).wrapping_mul(share));
    join(mixed(a & EVEN, b & EVEN), mixed(a >> 8 & EVEN, b >> 8 & EVEN))
}

/// Times a `share` of 256.
#[inline(always)]
pub fn fade(texel: u32, share: u32) -> u32 {
    join((texel & EVEN) * share, (texel >> 8 & EVEN) * share)
}

#[inline(always)]
pub fn multiply(texel: u32, tint: u32) -> u32 {
    let pair = |shift: u32| {
        let (texel, tint) = (texel >> shift, tint >> shift);
        of_255((texel & 0xff) * (tint & 0xff) + (texel & 0x00ff_0000) * (tint >> 16 & 0xff))
    };
    join(pair(0), pair(8))
}

#[inline(always)]
pub fn over(under: u32, texel: u32) -> u32 {
    let showing = !texel >> 24;
    join(of_255((under & EVEN) * showing), of_255((under >> 8 & EVEN) * showing)) + solid(texel)
}

/// What [`over`] gives for an opaque texel.
#[inline(always)]
pub fn solid(texel: u32) -> u32 {
    texel & COLOR
}
