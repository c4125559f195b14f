//! Many canvases as a GIF.

use std::io::{self, Write};

use super::{Canvas, pixel};

/// Colours in a frame's palette. One more index means "as in the frame before".
const COLORS: usize = 255;
const UNCHANGED: u8 = COLORS as u8;
/// A frame's colours are first grouped by this many leading bits of each channel.
const BITS: u32 = 6;
/// A pixel is left as it was while no channel is further than this from what it should be.
const TOLERANCE: u8 = 5;

/// A looping GIF. Each frame has its own palette, and stores only the pixels that changed.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    width: u16,
    /// What a viewer is showing, as it was before the palette rounded it.
    shown: Vec<u32>,
}

impl<W: Write> GifWriter<W> {
    /// Every frame must have the size of `like`.
    pub fn new(sink: W, like: &Canvas) -> io::Result<Self> {
        let side = |pixels| u16::try_from(pixels).map_err(io::Error::other);
        let size = (side(like.width())?, side(like.height())?);
        let mut encoder = gif::Encoder::new(sink, size.0, size.1, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, width: size.0, shown: Vec::new() })
    }

    /// Adds a frame that is shown for `delay` hundredths of a second.
    pub fn add(&mut self, canvas: &Canvas, delay: u16) -> io::Result<()> {
        let changed: Vec<Option<u32>> = (canvas.pixels().iter().enumerate())
            .map(|(at, &new)| self.shown.get(at).is_none_or(|&old| differ(old, new)).then_some(new))
            .collect();
        self.shown.resize(changed.len(), 0);
        for (shown, new) in self.shown.iter_mut().zip(&changed) {
            *shown = new.unwrap_or(*shown);
        }
        let palette = Palette::of(changed.iter().flatten().copied());
        let rows = || changed.chunks(self.width.into()).map(|row| row.iter().any(Option::is_some));
        let top = rows().position(|changed| changed).unwrap_or(0);
        let height = rows().rposition(|changed| changed).unwrap_or(0) + 1 - top;
        let band = changed.chunks(self.width.into()).skip(top).take(height).flatten();
        let indices = band.map(|new| new.map_or(UNCHANGED, |new| palette.index(new)));
        let frame = gif::Frame {
            delay,
            width: self.width,
            top: top as u16,
            height: height as u16,
            transparent: Some(UNCHANGED),
            buffer: indices.collect(),
            palette: Some(palette.colors),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

fn differ(a: u32, b: u32) -> bool {
    let mut pairs = pixel::channels(a).into_iter().zip(pixel::channels(b));
    pairs.any(|(a, b)| a.abs_diff(b) > TOLERANCE)
}

/// The pixels of a frame that share their leading bits.
#[derive(Clone, Copy, Default)]
struct Group {
    key: usize,
    count: u64,
    sum: [u64; 3],
}

impl Group {
    fn key_of(pixel: u32) -> usize {
        let leading = pixel::channels(pixel).map(|channel| usize::from(channel >> (8 - BITS)));
        leading.into_iter().fold(0, |key, channel| key << BITS | channel)
    }

    fn mean(&self, channel: usize) -> u64 {
        self.sum[channel] / self.count.max(1)
    }
}

/// Colours chosen by halving the widest range of them, again and again. Unlike a palette learnt
/// from a sample, this keeps the few bright pixels of a small car on a large dull ground.
struct Palette {
    colors: Vec<u8>,
    index_of_key: Vec<u8>,
}

impl Palette {
    fn of(pixels: impl Iterator<Item = u32>) -> Self {
        let mut groups = vec![Group::default(); 1 << (3 * BITS)];
        for pixel in pixels {
            let key = Group::key_of(pixel);
            let Group { count, sum, .. } = groups[key];
            let channels = pixel::channels(pixel);
            let sum = std::array::from_fn(|channel| sum[channel] + u64::from(channels[channel]));
            groups[key] = Group { key, count: count + 1, sum };
        }
        let mut palette = Self { colors: Vec::new(), index_of_key: vec![0; groups.len()] };
        groups.retain(|group| group.count > 0);
        for (index, part) in divide(&mut groups).into_iter().enumerate() {
            let count = part.iter().map(|group| group.count).sum::<u64>().max(1);
            let total = |channel: usize| part.iter().map(|group| group.sum[channel]).sum::<u64>();
            palette.colors.extend([0, 1, 2].map(|channel| (total(channel) / count) as u8));
            part.iter().for_each(|group| palette.index_of_key[group.key] = index as u8);
        }
        palette.colors.resize(3 * (COLORS + 1), 0);
        palette
    }

    fn index(&self, pixel: u32) -> u8 {
        self.index_of_key[Group::key_of(pixel)]
    }
}

/// Splits `groups` into at most `COLORS` parts of like colour.
fn divide(groups: &mut [Group]) -> Vec<&mut [Group]> {
    let mut parts = vec![(widest(groups), groups)];
    while parts.len() < COLORS {
        let splittable = (0..parts.len()).filter(|&at| parts[at].1.len() > 1);
        let Some(at) = splittable.max_by_key(|&at| parts[at].0) else { break };
        let ((range, channel, least), part) = parts.swap_remove(at);
        part.sort_unstable_by_key(|group| (group.mean(channel), group.key));
        let middle = part.partition_point(|group| group.mean(channel) <= least + range / 2);
        let (low, high) = part.split_at_mut(middle);
        parts.extend([low, high].map(|half| (widest(half), half)));
    }
    parts.into_iter().map(|(_, part)| part).collect()
}

/// The greatest range of any channel, that channel, and its least value.
fn widest(groups: &[Group]) -> (u64, usize, u64) {
    let range = |channel| {
        let means = || groups.iter().map(|group| group.mean(channel));
        let least = means().min().unwrap_or(0);
        (means().max().unwrap_or(0) - least, channel, least)
    };
    range(0).max(range(1)).max(range(2))
}
