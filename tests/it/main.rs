//! The tests that run the real binary. They are one program, so that it links once.

mod circuits;
mod command_line;
mod cookbook;
mod digests;
mod fair_races;
mod files;
mod import;
#[cfg(unix)]
mod interrupt;
mod levels;
mod links;
mod maps;
mod mod_libs;
#[cfg(unix)]
mod mod_links;
mod other_builds;
mod physics;
mod programs;
mod race;
mod replay;
mod saving;
mod scenes;
mod shipping;
mod soak;
mod sound;
mod support;
mod tools;
mod tune;
mod tutorial;
mod window;
mod window_desktop;
mod window_editor;
mod window_stored;
mod wine;
