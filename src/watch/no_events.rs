//! What stands for `events.rs` in a build without the `watcher` feature, which always polls.

#![allow(dead_code)]

use super::scan::WatchList;
use std::sync::mpsc::Sender;

pub enum Signal {
    Event(()),
    Stop,
}

pub enum FileEvents {}

impl FileEvents {
    pub fn new(_: Sender<Signal>) -> Result<Self, String> {
        Err("this Carom was built without its watcher".to_owned())
    }

    pub fn follow(&mut self, _: WatchList) -> Result<bool, String> {
        match *self {}
    }

    pub fn record(&mut self, (): ()) -> bool {
        match *self {}
    }

    pub fn is_being_written(&mut self) -> bool {
        match *self {}
    }
}
