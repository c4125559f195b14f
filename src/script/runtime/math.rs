//! The parts of `math` that Carom replaces. `vm/c_math.rs` sees to the bits of the rest.

use super::caller::Caller;
use crate::script::values::refuse;
use crate::script::vm::Vm;
use mlua::Table;
use std::cell::Cell;
use std::rc::Rc;

/// The functions that the compiler must not replace with its own.
pub const REPLACED: [&str; 2] = ["math.atan", "math.lerp"];

pub fn install(vm: &Vm, caller: &Rc<Caller>, math: &Table) -> mlua::Result<()> {
    // With a second argument, as in Lua 5.3: Luau's own would quietly ignore it.
    let atan = |[y, x]: [Option<f64>; 2]| libm::atan2(y.unwrap_or_default(), x.unwrap_or(1.0));
    math.raw_set("atan", vm.arithmetic(1, atan)?)?;

    // Luau's native code fuses its own into one multiply-add, on the processors that have one.
    let lerp = |args: [Option<f64>; 3]| {
        let [from, to, share] = args.map(Option::unwrap_or_default);
        if share == 1.0 { to } else { from + (to - from) * share }
    };
    math.raw_set("lerp", vm.arithmetic(3, lerp)?)?;

    math.raw_set("random", caller.function(&vm.lua, random)?)?;
    let seed = caller.function(&vm.lua, |caller, seed: f64| {
        caller.random.set(seed.to_bits());
        Ok(())
    })?;
    math.raw_set("randomseed", seed)
}

fn random(caller: &Caller, range: (Option<f64>, Option<f64>)) -> mlua::Result<f64> {
    let bits = next_random(&caller.random) >> (u64::BITS - f64::MANTISSA_DIGITS);
    let fraction = bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64;
    let (low, high) = match range {
        (None, _) => return Ok(fraction),
        (Some(high), None) => (1.0, high.floor()),
        (Some(low), Some(high)) => (low.floor(), high.floor()),
    };
    if low <= high && (high - low).is_finite() {
        Ok(low + (fraction * (high - low + 1.0)).floor())
    } else {
        refuse(format!("math.random cannot choose a whole number from {low} to {high}"))
    }
}

/// The SplitMix64 generator of Steele, Lea and Flood. Its whole state is one number, so each
/// attachment can afford a stream, and a snapshot can hold them all.
pub fn next_random(state: &Cell<u64>) -> u64 {
    state.set(state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
    let stir = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let stirred = stir(stir(state.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
    stir(stirred, 31, 1)
}
