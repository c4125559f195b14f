//! The protocol's messages: JSON, each after a header that gives its length.

use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: usize = 16 << 20;

static SENT: AtomicU64 = AtomicU64::new(0);

/// The next request, or null if its body is not JSON. `None` at the end of input or a bad header.
pub fn read(input: &mut impl BufRead) -> Option<Value> {
    let mut length = None;
    loop {
        let mut line = String::new();
        input.take(LONGEST_HEADER).read_line(&mut line).ok()?;
        if line.strip_suffix('\n')?.trim().is_empty() {
            break;
        }
        let (name, value) = line.split_once(':')?;
        if name.eq_ignore_ascii_case("content-length") {
            length = value.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE);
        }
    }
    let mut body = vec![0; length?];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap_or_default())
}

/// Write errors are ignored: the reading thread notices when the client has gone.
fn send(mut message: Value) {
    let mut out = io::stdout().lock();
    message["seq"] = (SENT.fetch_add(1, Ordering::Relaxed) + 1).into();
    let text = message.to_string();
    let _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}

pub fn respond(request: &Value, outcome: Result<Value, String>) {
    let mut response = json!({
        "type": "response", "request_seq": request["seq"], "command": request["command"],
        "success": outcome.is_ok(),
    });
    match outcome {
        Ok(body) => response["body"] = body,
        Err(why) => response["message"] = why.into(),
    }
    send(response);
}

pub fn send_event(event: &str, body: Value) {
    send(json!({ "type": "event", "event": event, "body": body }));
}

/// `category` is `stdout`, `stderr`, or `console` for the debugger's own words.
pub fn output(category: &str, text: &str) {
    send_event("output", json!({ "category": category, "output": text }));
}
