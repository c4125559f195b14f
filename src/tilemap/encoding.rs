//! The tiles of a layer or of a chunk, in each of the ways that Tiled can write them.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::Tile;
use super::xml::Element;
use crate::message::Fault;
use crate::text::shorten;

/// The `count` tiles in `holder`, which is the layer's `data` or a chunk of it.
pub fn tiles(data: &Element, holder: &Element, count: usize) -> Result<Vec<Tile>, Fault> {
    let tiles = match data.get("encoding") {
        None => {
            let tile = |tile: &Element| Ok(Tile(tile.whole("gid")?.unwrap_or(0)));
            Ok(holder.all("tile").map(tile).collect::<Result<_, Fault>>()?)
        }
        Some("csv") => csv(&holder.text),
        Some("base64") => binary(&holder.text, data.get("compression").unwrap_or(""), count),
        Some(other) => Err(format!("the encoding '{other}' is not supported")),
    };
    let tiles = tiles.map_err(|why| holder.fault(why))?;
    if tiles.len() != count {
        let more_or_fewer = if tiles.len() > count { "more" } else { "fewer" };
        return Err(holder.fault(format!("this has {more_or_fewer} tiles than its {count} cells")));
    }
    Ok(tiles)
}

fn csv(text: &str) -> Result<Vec<Tile>, String> {
    let words = text.split(|c: char| c == ',' || c.is_ascii_whitespace());
    let tile = |word: &str| {
        word.parse()
            .map(Tile)
            .map_err(|_| format!("'{}' is not a tile's number", shorten(word, 20)))
    };
    words.filter(|word| !word.is_empty()).map(tile).collect()
}

/// It unpacks just enough to tell if there are more than `count`.
fn binary(text: &str, compression: &str, count: usize) -> Result<Vec<Tile>, String> {
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = STANDARD.decode(letters).map_err(|why| format!("this is not Base64: {why}"))?;
    let damaged = |why: &dyn std::fmt::Display| format!("the {compression} data is damaged: {why}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|why| damaged(&why))?),
        other => return Err(format!("the compression '{other}' is not supported")),
    };
    let (mut bytes, most) = (Vec::new(), (count + 1) * size_of::<u32>());
    reader.take(most as u64).read_to_end(&mut bytes).map_err(|why| damaged(&why))?;
    Ok(bytes.as_chunks().0.iter().map(|&tile| Tile(u32::from_le_bytes(tile))).collect())
}
