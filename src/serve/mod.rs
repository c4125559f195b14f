//! `carom serve`: games that step in lockstep, for a program in any language. `docs/learning.md` gives
//! the protocol.

mod episode;
mod task;
mod workers;

pub use task::Task;

use crate::game::Setup;
use episode::Order;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use workers::Workers;

const VERSION: u32 = 1;
const LONGEST_LINE: u64 = 16 << 20;
const LONGEST_PAYLOAD: usize = 1 << 30;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request {
    Reset { seeds: Vec<u64>, record: Option<PathBuf> },
    Step,
    GetState,
    SetState,
    Render,
}

/// Serves until the input ends, or holds something that cannot be parsed as a request.
pub fn serve(task: Task, setup: Setup, count: usize, threads: usize) -> Result<(), String> {
    let task = Arc::new(task);
    let mut games = Workers::start(&task, &setup, count, threads)?;
    let row = games.carry_out(vec![Order::Reset(0, None)])?.len() / size_of::<f64>();
    let agents = task.agents.len().max(1);
    let mut greeting = task.to_json();
    greeting["version"] = VERSION.into();
    greeting["observations"] = ((row - 2) / agents - 1).into();
    greeting["step_seconds"] = (f64::from(task.ticks) / f64::from(setup.hz)).into();
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut reply = (greeting, Vec::new());
    loop {
        if write(&mut output, reply).is_err() {
            return Ok(());
        }
        let Some((request, payload)) = read(&mut input)? else { return Ok(()) };
        let is_row = |request: &Request| matches!(request, Request::Reset { .. } | Request::Step);
        let answer =
            Request::deserialize(request).map_err(|why| why.to_string()).and_then(|request| {
                let size = is_row(&request).then_some(count * row * size_of::<f64>());
                let answer = games.carry_out(orders(request, payload, &task, count)?)?;
                let is_whole = size.is_none_or(|size| size == answer.len());
                is_whole
                    .then_some(answer)
                    .ok_or("observe must always give as many numbers".to_owned())
            });
        reply = match answer {
            Ok(payload) => (json!({}), payload),
            Err(why) => (json!({ "error": why }), Vec::new()),
        };
    }
}

/// For `carom check`: plays the first steps of a task, with every action at its lowest value.
pub fn try_task(name: &str, mut setup: Setup) -> Result<(), String> {
    const STEPS: usize = 30;
    let task = Arc::new(Task::read(name, &mut setup)?);
    let least = match &task.actions {
        task::Actions::Choices(_) => vec![0.0],
        task::Actions::Ranges(ranges) => ranges.iter().map(|[low, _]| *low).collect(),
    };
    let mut game = episode::Episodes::new(task.clone(), setup)?;
    let steps = (0..STEPS).map(|_| Order::Step(vec![least.clone(); task.agents.len().max(1)]));
    let mut orders = [Order::Reset(0, None)].into_iter().chain(steps);
    orders.try_for_each(|order| game.carry_out(order, &mut Vec::new()))
}

/// A reset or a step gives an order to each game. Other requests go to the first game only.
fn orders(
    request: Request,
    payload: Vec<u8>,
    task: &Task,
    count: usize,
) -> Result<Vec<Order>, String> {
    Ok(match request {
        Request::Reset { seeds, mut record } if seeds.len() == count => {
            seeds.into_iter().map(|seed| Order::Reset(seed, record.take())).collect()
        }
        Request::Reset { .. } => return Err(format!("there must be {count} seeds")),
        Request::Step => task.read_actions(&payload, count)?.into_iter().map(Order::Step).collect(),
        Request::GetState => vec![Order::GetState],
        Request::SetState => vec![Order::SetState(payload)],
        Request::Render => vec![Order::Render],
    })
}

fn read(input: &mut impl BufRead) -> Result<Option<(Value, Vec<u8>)>, String> {
    let mut line = String::new();
    if input.take(LONGEST_LINE).read_line(&mut line).map_err(|why| why.to_string())? == 0 {
        return Ok(None);
    }
    let request: Value =
        serde_json::from_str(&line).map_err(|why| format!("a request is no JSON: {why}"))?;
    let length = request["bytes"].as_u64().unwrap_or(0) as usize;
    if length > LONGEST_PAYLOAD {
        return Err(format!("a request has a limit of {} MiB", LONGEST_PAYLOAD >> 20));
    }
    let mut payload = vec![0; length];
    Ok(input.read_exact(&mut payload).ok().map(|()| (request, payload)))
}

fn write(output: &mut impl Write, (mut reply, payload): (Value, Vec<u8>)) -> io::Result<()> {
    reply["bytes"] = payload.len().into();
    output.write_all(&[format!("{reply}\n").into_bytes(), payload].concat())?;
    output.flush()
}
