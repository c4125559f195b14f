//! A sound written in Lua.

use super::code::{LOAD_BUDGET, Loader};
use super::values::{Range, Spec, mismatch, number_text};
use super::vm::{Failure, Scalar};
use crate::message::Fault;
use mlua::{RegistryKey, Value};

const LONGEST_SECONDS: f64 = 30.0;
/// In steps. What one sample leaves, the next may use.
const SAMPLE_BUDGET: i64 = 500;

/// The samples of the recipe at `path`, at `rate` a second. Its `sample` is called for each in turn.
pub fn render(loader: &Loader, path: &str, rate: u32) -> Result<Vec<f32>, Fault> {
    let module = loader.load_path(path)?;
    let (bundle, vm) = (&module.bundle, &loader.runtime.vm);
    let (seconds, sample) = read(&vm.lua, &module.value).map_err(|error| {
        let message = Box::<Failure>::from(error).message;
        bundle.fault_near(
            if message.contains("seconds must") { "seconds" } else { "return" },
            message,
        )
    })?;
    let mut fuel = LOAD_BUDGET;
    let sample_at = |number: u32| {
        let t = f64::from(number) / f64::from(rate);
        fuel += SAMPLE_BUDGET;
        let results = vm.call(&sample, &[Scalar::number(t)], &mut fuel);
        let given = match results.map_err(|failure| bundle.diagnose(*failure))?[0].as_number() {
            Some(level) if level.is_finite() => return Ok(level.clamp(-1.0, 1.0) as f32),
            Some(level) => number_text(level),
            _ => "no number".to_owned(),
        };
        let why = format!("sample({t:.4}) returned {given}, and must return from -1 to 1");
        Err(bundle.fault_near("sample", why))
    };
    (0..(seconds * f64::from(rate)).round() as u32).map(sample_at).collect()
}

fn read(lua: &mlua::Lua, recipe: &Value) -> mlua::Result<(f64, RegistryKey)> {
    let spec = Spec::unmetered("a sound", recipe, &["seconds", "sample", "about"])?;
    let seconds = spec.required("seconds", Range::POSITIVE)?;
    if seconds > LONGEST_SECONDS {
        let wanted = format_args!("at most {LONGEST_SECONDS}");
        return mismatch("a sound: seconds", wanted, spec.get("seconds"));
    }
    match spec.get("sample") {
        Value::Function(sample) => Ok((seconds, lua.create_registry_value(sample)?)),
        other => mismatch("a sound: sample", "a function of the time", other),
    }
}
