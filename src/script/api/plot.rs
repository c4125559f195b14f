//! `plot`. It only records a value, so it costs the same steps whether or not a chart is open.

use super::context::Api;
use crate::limits;
use crate::message::{Plotter, Whose};
use crate::script::runtime::Rights;
use crate::script::values::{self, mismatch};
use crate::script::vm::{Failure, Handle};
use mlua::Value;

pub fn plot(api: &Api, (name, value): (Value, Value)) -> mlua::Result<()> {
    let caller = &api.runtime.caller;
    caller.must(!matches!(caller.rights.get(), Rights::Load | Rights::Draw), "plot")?;
    // A fault would change the game, so a mistake is only shown.
    if let Err(error) = note(api, &name, &value) {
        api.report_at_caller(Box::<Failure>::from(error).message);
    }
    Ok(())
}

fn note(api: &Api, name: &Value, value: &Value) -> mlua::Result<()> {
    let name = values::name(name, "plot: name")?;
    let value = match *value {
        Value::Nil => return Ok(()),
        Value::Boolean(on) => f64::from(on),
        Value::Integer(number) => number as f64,
        Value::Number(number) => number,
        _ => return mismatch("plot: value", "a number or a boolean", value),
    };
    let Some(plotter) = plotter(api).filter(|_| value.is_finite()) else { return Ok(()) };
    let mut signals = api.signals.borrow_mut();
    let own = signals.entry(plotter).or_default();
    if own.len() >= limits::SIGNALS && !own.contains_key(&name) {
        return values::refuse(format!("a script has a limit of {} signals", limits::SIGNALS));
    }
    own.insert(name, value);
    Ok(())
}

/// The attachment that is running, unless it is none or has just been removed.
fn plotter(api: &Api) -> Option<Plotter> {
    let (caller, state) = (&api.runtime.caller, api.state.borrow());
    let (_, attachment) = state.find_attachment(caller.owner.get(), caller.attachment.get()?)?;
    let whose = match attachment.owner {
        Some(Handle::Body(id)) => Whose::Body(id.0),
        Some(Handle::Pad(id)) => Whose::Pad(id.0),
        _ => Whose::World,
    };
    let script = attachment.binding.reference.alias.as_deref().unwrap_or(attachment.name());
    Some(Plotter { whose, script: script.to_owned() })
}
