//! The parts of `math` that must give the same bits on every machine.

use super::caller::Caller;
use crate::script::values::refuse;
use crate::script::vm::Vm;
use mlua::Table;
use std::cell::Cell;
use std::rc::Rc;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 10] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];
const BINARY: [(&str, Binary); 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

/// The functions that the compiler must not replace with its own.
pub fn replaced() -> impl Iterator<Item = String> {
    let names = UNARY.iter().map(|(name, _)| name).chain(BINARY.iter().map(|(name, _)| name));
    names.chain(&["atan", "log", "lerp"]).map(|name| format!("math.{name}"))
}

pub fn install(vm: &Vm, caller: &Rc<Caller>, math: &Table) -> mlua::Result<()> {
    for (name, f) in UNARY {
        math.raw_set(name, vm.arithmetic(1, move |[x]| f(x.unwrap_or_default()))?)?;
    }
    for (name, f) in BINARY {
        let apply = move |args: [Option<f64>; 2]| {
            let [a, b] = args.map(Option::unwrap_or_default);
            f(a, b)
        };
        math.raw_set(name, vm.arithmetic(2, apply)?)?;
    }
    // With a second argument, as in Lua 5.3: Luau's own would quietly ignore it.
    let atan = |[y, x]: [Option<f64>; 2]| libm::atan2(y.unwrap_or_default(), x.unwrap_or(1.0));
    math.raw_set("atan", vm.arithmetic(1, atan)?)?;
    math.raw_set("log", vm.arithmetic(1, |[x, base]| log(x.unwrap_or_default(), base))?)?;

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

fn log(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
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
