//! One PNG, drawn at any size and angle.

use std::io::Cursor;

use glam::{DMat2, DVec2};

use super::Canvas;
use super::pixel::{self, OPAQUE, Point};
use crate::decoded::{NoRoom, Reservation};
use crate::draw::Color;
use crate::source::{Content, Source};

/// The longest side of a sprite, in pixels.
const LARGEST: u32 = 4096;
/// Sampling a pixel costs about as much as filling this many.
const SAMPLE_COST: f64 = 16.0;

/// Where a sprite goes on the screen.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub centre: DVec2,
    /// The length of its longer side.
    pub size: f64,
    /// Anticlockwise.
    pub angle: f64,
}

/// A PNG whose header has been read.
pub(super) struct Png<'a>(png::Reader<Cursor<&'a [u8]>>);

impl<'a> Png<'a> {
    pub fn open(source: &'a Source) -> Result<Self, String> {
        let Content::Bytes(bytes) = &source.content else {
            return Err(source.text().err().unwrap_or("this is text, not a PNG").to_owned());
        };
        let mut decoder = png::Decoder::new(Cursor::new(&bytes[..]));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        if width.max(height) > LARGEST {
            let limit = format!("the limit is {LARGEST} a side");
            return Err(format!("it is {width} by {height} pixels, and {limit}"));
        }
        Ok(Self(reader))
    }

    /// Room for the picture and its halvings, which add a third.
    pub fn reserve(&self) -> Result<Reservation, NoRoom> {
        let (width, height) = self.0.info().size();
        Reservation::new(width as usize * height as usize * size_of::<u32>() * 4 / 3)
    }

    pub fn decode(self) -> Result<Picture, String> {
        let mut reader = self.0;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        let texels =
            samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(|texel| {
                let (color, alpha) = match *texel {
                    [r, g, b, ref alpha @ ..] => ([0, r, g, b], alpha.first()),
                    _ => ([0, texel[0], texel[0], texel[0]], texel.get(1)),
                };
                let alpha = alpha.copied().unwrap_or(u8::MAX);
                u32::from(alpha) << 24
                    | pixel::blend(0, u32::from_be_bytes(color), pixel::opacity(alpha))
            });
        Ok(Picture {
            size: Point::new(frame.width as i32, frame.height as i32),
            texels: texels.collect(),
        })
    }
}

fn unreadable(error: png::DecodingError) -> String {
    format!("this is not a readable PNG: {error}")
}

pub(super) struct Picture {
    size: Point,
    /// `0xAARRGGBB`, with the colour already multiplied by the alpha.
    texels: Vec<u32>,
}

impl Picture {
    pub fn longer_side(&self) -> f64 {
        self.size.as_dvec2().max_element()
    }

    pub fn halved(&self) -> Option<Self> {
        let size = Point::new((self.size.x + 1) / 2, (self.size.y + 1) / 2);
        let ratio = self.size.as_dvec2() / size.as_dvec2();
        let middle = |at: i32| (Point::new(at % size.x, at / size.x).as_dvec2() + 0.5) * ratio;
        let texels = (0..size.x * size.y).map(|at| self.sample(middle(at)));
        (self.size.x.min(self.size.y) > 2).then(|| Self { size, texels: texels.collect() })
    }

    /// The colour at a point, mixed from the four texels nearest it.
    #[inline]
    fn sample(&self, at: DVec2) -> u32 {
        let fine = Point::floor((at - 0.5) * f64::from(OPAQUE));
        let texel = |dx: i32, dy: i32| {
            let x = ((fine.x >> 8) + dx).clamp(0, self.size.x - 1);
            let y = ((fine.y >> 8) + dy).clamp(0, self.size.y - 1);
            self.texels[(y * self.size.x + x) as usize]
        };
        let row = |dy| mix(texel(0, dy), texel(1, dy), fine.x as u32 % OPAQUE);
        mix(row(0), row(1), fine.y as u32 % OPAQUE)
    }

    pub fn paint(&self, canvas: &mut Canvas, at: Placement, color: Color, silhouette: bool) {
        let half = self.size.as_dvec2() / 2.0;
        let onto_screen =
            DMat2::from_scale_angle(DVec2::splat(at.size / self.longer_side()), -at.angle);
        let onto_picture = (onto_screen * canvas.scale()).inverse();
        if !onto_picture.is_finite() {
            return;
        }
        let centre = at.centre * canvas.scale();
        let corners = [half, half * DVec2::new(-1.0, 1.0), -half, half * DVec2::new(1.0, -1.0)];
        let area = (at.size * canvas.scale()).powi(2).min(canvas.pixels().len() as f64);
        canvas.spend((area * SAMPLE_COST) as u64);
        let paint = |run: &mut [u32], first: Point, coverage: &dyn Fn(usize) -> u32| {
            let start = half + onto_picture * (first.as_dvec2() + 0.5 - centre);
            for (step, under) in run.iter_mut().enumerate().filter(|&(step, _)| coverage(step) > 0)
            {
                let texel = self.sample(start + onto_picture.x_axis * step as f64);
                let opacity = coverage(step) * pixel::opacity(color.a) / OPAQUE;
                let hidden = pixel::opacity((texel >> 24) as u8) * opacity / OPAQUE;
                *under = match silhouette {
                    true => pixel::blend(*under, pixel::pack(color), hidden),
                    false => over(*under, hidden, texel, opacity),
                };
            }
        };
        canvas.shade(
            |outline| outline.polygon(corners.map(|corner| at.centre + onto_screen * corner)),
            |block, first, coverage| paint(block, first, &|step| coverage[step]),
            |run, first, coverage| paint(run, first, &|_| coverage),
        );
    }
}

/// Mixes all four channels of two texels.
#[inline]
fn mix(a: u32, b: u32, share: u32) -> u32 {
    const LANES: u32 = 0x00ff_00ff;
    let lanes = |shift: u32| (a >> shift & LANES) * (OPAQUE - share) + (b >> shift & LANES) * share;
    (lanes(0) >> 8 & LANES) | (lanes(8) & !LANES)
}

/// Lays a premultiplied texel over a pixel. Rounding can take the sum past white, so it saturates.
#[inline]
fn over(under: u32, hidden: u32, texel: u32, opacity: u32) -> u32 {
    let [kept, added] =
        [pixel::blend(under, 0, hidden), pixel::blend(0, texel, opacity)].map(u32::to_ne_bytes);
    u32::from_ne_bytes(std::array::from_fn(|channel| kept[channel].saturating_add(added[channel])))
}
