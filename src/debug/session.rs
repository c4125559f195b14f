//! Deciding at each line whether to stop.

use super::breakpoints::Breakpoints;
use super::gate::Gate;
use super::timeline::Timeline;
use super::{Input, Launch, client};
use crate::interrupt;
use crate::script::Cause;
use crate::script::debugging::Stop;
use serde_json::json;
use std::sync::{Arc, mpsc};

/// One line, or error, of the whole run. Running an entry again gives the same ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub entry: usize,
    pub count: u64,
}

/// Where to stop, besides at breakpoints and errors.
#[derive(Clone)]
pub enum Wanted {
    Nothing,
    Anything,
    /// A line of the named thread, at no more than this call depth.
    Step(String, usize),
}

impl Wanted {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Nothing => "breakpoint",
            Self::Anything => "pause",
            Self::Step(..) => "step",
        }
    }

    fn is_met(&self, stop: &Stop) -> bool {
        match self {
            Self::Nothing => false,
            Self::Anything => true,
            Self::Step(thread, depth) => {
                stop.thread() == *thread && stop.frames().nth(*depth).is_none()
            }
        }
    }
}

#[derive(Clone)]
pub enum Mode {
    Forward(Wanted),
    /// Finish the current entry without stopping, and then search back from this position.
    Back(Wanted, Position),
    /// Run again without stopping, and note the last wanted position before the given one.
    Search(Wanted, Position, Option<Position>),
    /// Run to this position, and stop with this reason.
    Seek(Position, &'static str),
    Gone,
}

pub struct Session {
    inbox: mpsc::Receiver<Input>,
    pub gate: Arc<Gate>,
    pub timeline: Timeline,
    pub now: Position,
    pub mode: Mode,
    pub breakpoints: Breakpoints,
    pub stops_at_errors: bool,
    /// The threads that the client has been told of. A thread's id is its index plus 1.
    pub threads: Vec<String>,
    /// The `launch` request, and whether `configurationDone` has come. The game starts on both.
    pub launch: (Option<Launch>, bool),
    pub launcher: mpsc::Sender<Launch>,
}

impl Session {
    pub(super) fn new(
        inbox: mpsc::Receiver<Input>,
        gate: Arc<Gate>,
        launcher: mpsc::Sender<Launch>,
    ) -> Self {
        let (timeline, now, breakpoints, launch) = Default::default();
        let (mode, threads) = (Mode::Forward(Wanted::Nothing), vec!["game".to_owned()]);
        let stops_at_errors = true;
        Self {
            inbox,
            gate,
            timeline,
            now,
            mode,
            breakpoints,
            stops_at_errors,
            threads,
            launch,
            launcher,
        }
    }

    /// Serves the client until the entry `next` has come, or the twin is not to go on to it.
    pub fn wait_for(&mut self, next: usize) -> Mode {
        loop {
            let goes_on = matches!(self.mode, Mode::Forward(_) | Mode::Seek(..));
            let input = match self.inbox.try_recv() {
                Ok(input) => input,
                Err(_) if !goes_on || next < self.timeline.end() => return self.mode.clone(),
                Err(_) => {
                    if let Mode::Seek(..) = self.mode {
                        self.mode = Mode::Forward(Wanted::Anything);
                    }
                    self.timeline.forget_oldest();
                    self.gate.update(|twin| (twin.done, twin.is_stopped) = (next, false));
                    self.inbox.recv().unwrap_or(Input::ClientGone)
                }
            };
            self.take(input, None);
        }
    }

    /// Says whether the twin is to leave its stop.
    fn take(&mut self, input: Input, stop: Option<&Stop>) -> bool {
        let mode = match input {
            Input::Entry(entry) => {
                self.timeline.push(entry);
                None
            }
            Input::Request(request) => self.serve(&request, stop),
            Input::ClientGone => {
                interrupt::request();
                Some(Mode::Gone)
            }
        };
        let Some(mode) = mode else { return false };
        self.gate.update(|twin| twin.is_stopped = matches!(mode, Mode::Back(..)));
        if !matches!(self.mode, Mode::Gone) {
            self.mode = mode;
        }
        true
    }

    /// To be called at each line and each error.
    pub fn reach(&mut self, stop: &Stop) {
        self.now.count += 1;
        let is_error = matches!(stop.cause, Cause::Error(_)) && self.stops_at_errors;
        let reason = match &mut self.mode {
            Mode::Forward(_) if is_error => "exception",
            Mode::Forward(_) if self.breakpoints.hit(stop) => "breakpoint",
            Mode::Forward(wanted) if wanted.is_met(stop) => wanted.reason(),
            Mode::Seek(target, _) if self.now >= *target && is_error => "exception",
            Mode::Seek(target, reason) if self.now >= *target => reason,
            Mode::Search(wanted, before, found) if self.now < *before => {
                if is_error || self.breakpoints.would_stop(stop) || wanted.is_met(stop) {
                    *found = Some(self.now);
                }
                return;
            }
            _ => return,
        };
        self.stay(stop, reason);
    }

    fn stay(&mut self, stop: &Stop, reason: &str) {
        self.gate.update(|twin| twin.is_stopped = true);
        let thread = self.thread_number(stop.thread());
        let mut body = json!({ "reason": reason, "threadId": thread, "allThreadsStopped": true });
        if let Cause::Error(message) = stop.cause {
            body["text"] = message.into();
        }
        client::send_event("stopped", body);
        while !self.take(self.inbox.recv().unwrap_or(Input::ClientGone), Some(stop)) {}
    }

    pub fn thread_number(&mut self, name: String) -> usize {
        if !self.threads.contains(&name) {
            self.threads.push(name.clone());
        }
        1 + self.threads.iter().position(|known| *known == name).unwrap_or(0)
    }
}

/// However the twin ends, the real game must not wait for it.
impl Drop for Session {
    fn drop(&mut self) {
        self.gate.update(|twin| twin.is_gone = true);
    }
}
