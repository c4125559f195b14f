//! Answering the client.

use super::breakpoints::Breakpoint;
use super::session::{Mode, Position, Session, Wanted};
use super::{Launch, client};
use crate::interrupt;
use crate::script::Frame;
use crate::script::debugging::{Stop, Variable};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MOST_THREADS: usize = 200;
const MOST_FRAMES: usize = 200;

fn argument<T: DeserializeOwned>(request: &Value, name: &str) -> Result<T, String> {
    T::deserialize(&request["arguments"][name]).map_err(|why| format!("{name}: {why}"))
}

impl Session {
    /// Gives the mode to go on in, if the request asks for one.
    pub(super) fn serve(&mut self, request: &Value, stop: Option<&Stop>) -> Option<Mode> {
        let Some(command) = request["command"].as_str() else {
            client::output("console", "A message that is no request was passed over.\n");
            return None;
        };
        if let Some(mode) = self.mode_for(command, stop) {
            client::respond(request, Ok(json!({ "allThreadsContinued": true })));
            if matches!(mode, Mode::Gone) && request["arguments"]["terminateDebuggee"] != false {
                interrupt::request();
            }
            return Some(mode);
        }
        client::respond(request, self.answer(command, request, stop));
        if command == "initialize" {
            client::send_event("initialized", json!({}));
        }
        if let Some(launch) = self.launch.0.take_if(|_| self.launch.1) {
            let _ = self.launcher.send(launch);
        }
        None
    }

    fn mode_for(&self, command: &str, stop: Option<&Stop>) -> Option<Mode> {
        let step = |depth: fn(usize) -> usize| {
            stop.map(|stop| Wanted::Step(stop.thread(), depth(stop.frames().count())))
        };
        let end = Position { entry: self.timeline.end().saturating_sub(1), count: u64::MAX };
        Some(match command {
            "continue" => Mode::Forward(Wanted::Nothing),
            "stepIn" => Mode::Forward(step(|_| usize::MAX)?),
            "next" => Mode::Forward(step(|depth| depth.max(1))?),
            "stepOut" => Mode::Forward(step(|depth| depth.max(2) - 1)?),
            "stepBack" => Mode::Back(step(|depth| depth.max(1))?, self.now),
            "reverseContinue" => Mode::Back(Wanted::Nothing, stop.map_or(end, |_| self.now)),
            // The game may be standing still, so this goes to the last line that it ran.
            "pause" if stop.is_none() => Mode::Back(Wanted::Anything, end),
            "disconnect" | "terminate" => Mode::Gone,
            _ => return None,
        })
    }

    fn answer(
        &mut self,
        command: &str,
        request: &Value,
        stop: Option<&Stop>,
    ) -> Result<Value, String> {
        let stopped = || stop.ok_or_else(|| format!("{command} needs the game to be stopped"));
        let frame = || {
            let number = argument::<Option<usize>>(request, "frameId")?.unwrap_or(1);
            stopped()?
                .frames()
                .nth(number.wrapping_sub(1))
                .ok_or("there is no such frame".to_owned())
        };
        Ok(match command {
            "initialize" => capabilities(),
            "launch" => {
                let args = argument::<Option<_>>(request, "args")?.unwrap_or_default();
                self.launch.0 = Some(Launch { args, folder: argument(request, "cwd")? });
                json!({})
            }
            "configurationDone" => {
                self.launch.1 = true;
                json!({})
            }
            "setBreakpoints" => self.set_breakpoints(request)?,
            "setExceptionBreakpoints" => {
                self.stops_at_errors = !argument::<Vec<String>>(request, "filters")?.is_empty();
                json!({})
            }
            "threads" => self.list_threads(stop),
            "stackTrace" => {
                let (stop, asked) = (stopped()?, argument::<usize>(request, "threadId")?);
                let is_running = self.thread_number(stop.thread()) == asked;
                let frames =
                    (1..).zip(stop.frames().take(if is_running { MOST_FRAMES } else { 0 }));
                let frames = Vec::from_iter(frames.map(|(id, frame)| self.frame_json(id, frame)));
                json!({ "totalFrames": frames.len(), "stackFrames": frames })
            }
            "source" => {
                let name = request["arguments"]["source"]["name"].as_str().unwrap_or_default();
                let number = argument::<usize>(request, "sourceReference")?;
                let files = &self.breakpoints.sources;
                let file = files.get(name).or_else(|| files.iter().nth(number.wrapping_sub(1)));
                json!({ "content": file.ok_or("there is no such file")?.text()? })
            }
            "scopes" => {
                let numbers = stopped()?.scopes(&frame()?).map_err(|why| why.to_string())?;
                let scope = |(name, number)| json!({ "name": name, "variablesReference": number, "expensive": false });
                json!({ "scopes": Vec::from_iter(["Locals", "Upvalues"].into_iter().zip(numbers).map(scope)) })
            }
            "variables" => {
                let children = stopped()?.children(argument(request, "variablesReference")?);
                let children = children.map_err(|why| why.to_string())?.into_iter();
                json!({ "variables": Vec::from_iter(children.map(|child| variable_json(child, "value"))) })
            }
            "evaluate" => {
                let expression: String = argument(request, "expression")?;
                variable_json(stopped()?.evaluate(&frame()?, &expression)?, "result")
            }
            "pause" => json!({}),
            "stepIn" | "next" | "stepOut" | "stepBack" => stopped().map(|_| json!({}))?,
            _ => return Err(format!("Carom has no request '{command}'")),
        })
    }

    fn set_breakpoints(&mut self, request: &Value) -> Result<Value, String> {
        let source = &request["arguments"]["source"];
        let path =
            PathBuf::from(source["path"].as_str().or(source["name"].as_str()).ok_or("no source")?);
        let text = self.breakpoints.text_of(&path);
        let mut breakpoints: Vec<Breakpoint> =
            argument::<Option<_>>(request, "breakpoints")?.unwrap_or_default();
        let verdicts = breakpoints.iter_mut().map(|it| match it.settle(text.as_deref()) {
            Ok(line) => json!({ "verified": true, "line": line }),
            Err(why) => json!({ "verified": false, "message": why }),
        });
        let verdicts = Vec::from_iter(verdicts);
        self.breakpoints.set(path, text, breakpoints);
        Ok(json!({ "breakpoints": verdicts }))
    }

    fn list_threads(&mut self, stop: Option<&Stop>) -> Value {
        let mut names =
            stop.map_or(vec![self.threads[0].clone()], |stop| stop.threads(MOST_THREADS));
        names.extend(stop.map(Stop::thread).filter(|running| !names.contains(running)));
        let threads =
            names.into_iter().map(|name| json!({ "name": name, "id": self.thread_number(name) }));
        json!({ "threads": Vec::from_iter(threads) })
    }

    /// A file whose text is not the one on disk, as one that is built in, is sent on request.
    fn frame_json(&self, id: usize, Frame { chunk, line, function, .. }: Frame) -> Value {
        let mut source = json!({ "name": chunk });
        let mut files = (1..).zip(self.breakpoints.sources.iter());
        if let Some((number, file)) = files.find(|(_, file)| file.path == chunk) {
            let path = std::path::absolute(Path::new(&file.origin)).ok().filter(|path| {
                path.is_file() && self.breakpoints.text_of(path).as_deref() == file.text().ok()
            });
            match path {
                Some(path) => source["path"] = path.to_string_lossy().into(),
                None => source["sourceReference"] = json!(number),
            }
        }
        let name = function.unwrap_or_else(|| "function".to_owned());
        json!({ "id": id, "name": name, "source": source, "line": line, "column": 1 })
    }
}

fn variable_json(Variable { name, text, number, .. }: Variable, key: &str) -> Value {
    json!({ "name": name, key: text, "variablesReference": number })
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsStepBack": true,
        "supportsTerminateRequest": true,
        "supportTerminateDebuggee": true,
        "exceptionBreakpointFilters": [{ "filter": "errors", "label": "Script errors", "default": true }],
    })
}
