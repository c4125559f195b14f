//! A game as a program: Carom with a zip after it, and a stamp inside it that says so. The stamp
//! outlasts a signature, which comes after the zip, and `strip`, which drops the zip.

use super::{MARK, zip_after};
use crate::watch::Contents;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

/// Its last byte becomes [`PACKED`] in a copy that has a game.
static STAMP: &str = concat!("Carom release ", env!("CAROM_RELEASE"), " plain");
const PACKED: u8 = b'!';

/// In a Windows program: the offset of `e_lfanew`, which locates the PE header; the offset of
/// `Subsystem` in that header; and its value for a program with no console.
const HEADER_PLACE: usize = 0x3c;
const SUBSYSTEM: usize = 92;
const WITHOUT_CONSOLE: u8 = 2;

/// Packing patches the stamp in the executable, so the compiler must not fold it to a constant.
fn stamp() -> &'static [u8] {
    std::hint::black_box(STAMP).as_bytes()
}

/// This program's own path, if it is a packed game.
pub fn own_game() -> Option<PathBuf> {
    let path = std::env::current_exe().ok()?;
    let has_zip = || {
        let (mut file, mut end) = (File::open(&path)?, [0; MARK.len()]);
        file.seek(SeekFrom::End(-(MARK.len() as i64)))?;
        file.read_exact(&mut end).map(|()| end == MARK.as_bytes())
    };
    (stamp().ends_with(&[PACKED]) || has_zip().unwrap_or(false)).then_some(path)
}

fn place_of_stamp(program: &[u8]) -> Option<usize> {
    program.windows(stamp().len()).position(|bytes| bytes == stamp())
}

pub(super) fn is_this_release(program: &[u8]) -> bool {
    place_of_stamp(program).is_some()
}

fn windows_header(program: &[u8]) -> Option<usize> {
    let place = u32::from_le_bytes(*program.get(HEADER_PLACE..)?.first_chunk()?) as usize;
    let header = program.get(place..)?;
    (program.starts_with(b"MZ") && header.starts_with(b"PE\0\0") && header.len() > SUBSYSTEM)
        .then_some(place)
}

pub(super) fn is_for_windows(program: &[u8]) -> bool {
    windows_header(program).is_some()
}

/// `program`, made to play the game that has these `contents`.
pub fn program_with(mut program: Vec<u8>, contents: &Contents) -> io::Result<Vec<u8>> {
    let header = windows_header(&program);
    // macOS will not run a program of which a byte has changed.
    let may_change = header.is_some() || !cfg!(target_os = "macos");
    if let Some(place) = place_of_stamp(&program).filter(|_| may_change) {
        program[place + stamp().len() - 1] = PACKED;
    }
    if let Some(header) = header {
        program[header + SUBSYSTEM] = WITHOUT_CONSOLE;
    }
    zip_after(program, contents)
}
