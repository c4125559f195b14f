//! The tests that run the real binary. They are one program, so that it links once.

mod support;
mod tools;
mod tutorial;
