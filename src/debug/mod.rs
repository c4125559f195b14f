//! The debugger, which speaks the Debug Adapter Protocol.
//!
//! It never touches the real game. The game reports each event and tick as an `Entry` (`gate.rs`),
//! and a *twin*, a copy on another thread, repeats them and stops at lines. So the result cannot
//! change, the window goes on drawing, and to go back the twin need only run again from a snapshot.

mod breakpoints;
mod client;
mod gate;
mod requests;
mod session;
mod timeline;
mod twin;

pub use client::{output, send_event};

use crate::game::{Entry, tap_this_thread};
use crate::threads;
use gate::Gate;
use serde_json::Value;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

/// What the client has asked to be run.
pub struct Launch {
    /// The words that would follow `carom`.
    pub args: Vec<String>,
    pub folder: Option<PathBuf>,
}

/// What the twin's thread is told.
enum Input {
    Request(Value),
    Entry(Entry),
    ClientGone,
}

/// How long to wait for the client to disconnect, once the game has ended.
const FAREWELL: Duration = Duration::from_secs(2);

pub fn wait_for_client() {
    let deadline = Instant::now() + FAREWELL;
    while !crate::interrupt::requested() && Instant::now() < deadline {
        thread::sleep(FAREWELL / 100);
    }
}

/// Serves a client on stdin and stdout, and debugs the games of this thread from now on. It returns
/// once the client has set its breakpoints, or has gone.
pub fn start() -> io::Result<Option<Launch>> {
    let ((send, inbox), (launch, launched)) = (mpsc::channel(), mpsc::channel());
    let (gate, requests) = (Arc::new(Gate::default()), send.clone());
    thread::Builder::new().spawn(move || {
        while let Some(request) = client::read(&mut io::stdin().lock()) {
            let _ = requests.send(Input::Request(request));
        }
        requests.send(Input::ClientGone)
    })?;
    tap_this_thread(gate::Link::new(gate.clone(), send));
    let twin = threads::for_game();
    twin.spawn(move || twin::run(session::Session::new(inbox, gate, launch)))?;
    Ok(launched.recv().ok())
}
