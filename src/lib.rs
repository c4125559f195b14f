//! Carom: a top-down physics game that is changed while it runs.
//!
//! The way to use Carom is through its command line and its Lua API. This library is the program
//! itself, and offers only [`run`].
//!
//! The modules are layers, which `docs/architecture.md` describes.

#![deny(unsafe_code)]
// Much of the interface is reached only from the window.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod bench;
mod capture;
mod check;
mod cli;
mod data;
mod debug;
mod decoded;
mod draw;
mod editor;
mod error;
mod files;
mod game;
mod gamepad;
mod geometry;
mod interrupt;
mod keys;
mod limits;
mod live;
mod message;
mod pack;
mod physics;
mod race;
mod render;
mod replay;
mod script;
mod serve;
mod sound;
mod source;
mod storage;
mod table;
mod text;
mod threads;
mod tilemap;
mod track;
mod tune;
mod ui;
mod watch;
#[cfg_attr(target_os = "emscripten", path = "window/browser.rs")]
#[cfg_attr(not(any(feature = "window", target_os = "emscripten")), path = "window/absent.rs")]
mod window;

pub use cli::run;
