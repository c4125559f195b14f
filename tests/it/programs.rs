//! Small random Lua programs reach the same state with and without a save and a load.

use crate::support::Scratch;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

/// In each of these, `T` stands for some table, `K` for a key, `V` for a value and `N` for a small number.
const TABLES: [&str; 9] = [
    "self.a",
    "self.b",
    "world.data.shared",
    "pool",
    "MODES.chase",
    "Class.shared",
    "lib.shelf",
    "inner(self.a, N)",
    "inner(pool, N + world.tick)",
];
const KEYS: [&str; 12] = [
    "N",
    "N + world.tick % 9",
    "world.tick * N % 40",
    "-N",
    "N + 0.5",
    "'k' .. (world.tick * N % 23)",
    "true",
    "T",
    "MODES.flee",
    "math.sin",
    "{}",
    "function() return N end",
];
const VALUES: [&str; 16] = [
    "nil",
    "nil",
    "math.random(99)",
    "('s'):rep(N * 9)",
    "false",
    "T",
    "T[K]",
    "{ N, nil, N, nil, nil, T }",
    "counter(N)",
    "(select(2, counter(N)))",
    "function() total += N return total end",
    "function() return size(T) + (self.n or 0) end",
    "setmetatable({ n = N }, Class)",
    "setmetatable({}, { __index = { n = N }, __call = function(t) t.n += 1 return t.n end })",
    "('a b c d e f g h'):gmatch('%a')",
    "self.ball",
];
const STATEMENTS: [&str; 16] = [
    "T[K] = V",
    "T[K] = V",
    "T[K] = V",
    "T[K] = V",
    "table.insert(T, V or 0)",
    "table.remove(T)",
    "for i = 1, N * 5 do T[i] = i % N ~= 0 and i or nil end",
    "note(#T)",
    "for k, v in T do note(k) note(v) end",
    "for k, v in pairs(T) do note(k) note(v) end",
    "do local t = T local k = next(t) note(k) if k ~= nil then t[k] = nil end end",
    "note(T == T) note(rawequal(T[K], MODES.flee))",
    "total += N note(total)",
    "current = V note(current)",
    "do local v = V world.after(N / 20, function() note(v) end) end",
    "self.n = lib.count(N)",
];

const LIB: &str =
    "local n = 0 return { shelf = {}, count = function(more) n += more return n end }";
/// `note` folds what a value does into `world.data.sum`, so a difference shows even if it is passing.
const PRELUDE: &str = "local lib = require('lib/counting')
local MODES, Class, pool, total, current = { chase = {}, flee = {} }, {}, {}, 0, nil
local methods = { step = function(self) self.n += 1 return self.n end }
Class.__index, Class.shared = methods, {}
local function size(t) local n = 0 for _ in t do n += 1 end return n end
local function counter(step)
  local n = 0
  return function() n += step return n end, function() return n end
end
local function inner(t, n)
  local found = {}
  for _, v in pairs(t) do
    if type(v) == 'table' and not getmetatable(v) and v ~= methods then table.insert(found, v) end
  end
  return found[n % (#found + 1)] or t
end
local function note(v)
  local meta = type(v) == 'table' and getmetatable(v)
  if type(v) == 'function' then v = v ~= math.sin and v()
  elseif meta then v = meta == Class and v:step() or v()
  elseif type(v) == 'table' then v = size(v) end
  for _, byte in { tostring(v):byte(1, 12) } do world.data.sum = (world.data.sum * 31 + byte) % 1000003 end
end";

/// One of `forms`, with each of its placeholders filled in.
fn expand(forms: &[&str], choose: &mut impl FnMut(usize) -> usize) -> String {
    let form = forms[choose(forms.len())];
    let words = form.split_inclusive(|c: char| !c.is_alphanumeric());
    let filled = words.map(|word| {
        let (name, rest) =
            word.split_at(word.find(|c: char| !c.is_alphanumeric()).unwrap_or(word.len()));
        let name = match name {
            "T" => expand(&TABLES, choose),
            "K" => expand(&KEYS, choose),
            "V" => expand(&VALUES, choose),
            "N" => (1 + choose(7)).to_string(),
            _ => name.to_owned(),
        };
        name + rest
    });
    filled.collect()
}

fn program(choices: &[usize]) -> String {
    let mut choices = choices.iter().cycle();
    let mut choose = |count: usize| choices.next().unwrap() % count;
    let mut line = || {
        let period = 1 + choose(4);
        format!("if world.tick % {period} == 0 then {} end\n", expand(&STATEMENTS, &mut choose))
    };
    let tick: String = (0..40).map(|_| line()).collect();
    format!(
        "{PRELUDE}
        return {{ setup = function(self)
          self.a, self.b, self.ball = {{}}, {{}}, world.spawn({{ vx = 1 }})
          world.data.shared, world.data.sum = self.b, 0
        end, tick = function(self)\n{tick}end }}"
    )
}

fn state(scratch: &Scratch, ticks: u64, more: &[&str]) -> [Value; 4] {
    let report = scratch.run_with(ticks, more).json(0);
    ["ticks", "hash", "bodies", "data"].map(|key| report[key].clone())
}

#[test]
fn a_save_and_a_load_in_a_fresh_process_change_nothing() {
    let config = Config {
        cases: 24,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..Config::default()
    };
    let cases = (prop::collection::vec(0..5040usize, 400), 1..40u64);
    let outcome = TestRunner::new(config).run(&cases, |(choices, cut)| {
        let text = program(&choices);
        let scratch = Scratch::new(&[("scenes/test.lua", &text), ("lib/counting.lua", LIB)]);
        let straight = state(&scratch, 48, &[]);
        prop_assert_ne!(&straight[3]["sum"], &Value::from(0));
        state(&scratch, cut, &["--save", "half.carom"]);
        let loaded = state(&scratch, 48 - cut, &["--load", "half.carom"]);
        prop_assert_eq!(&straight[3]["sum"], &loaded[3]["sum"], "{}", text);
        prop_assert_eq!(straight, loaded, "{}", text);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn check_finds_no_difference_with_a_restore_at_every_tick() {
    let choices: Vec<usize> = (0..400).map(|i| i * i * 7919 % 5039).collect();
    let text = program(&choices);
    let scratch = Scratch::new(&[("scenes/test.lua", &text), ("lib/counting.lua", LIB)]);
    let checked = scratch.typed("check mod");
    assert_eq!(checked.status, Some(0), "{}{}", checked.stdout, checked.stderr);
    assert!(!(checked.stdout + &checked.stderr).contains("warning:"));
}
