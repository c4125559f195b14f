//! Noticing state kept in file-level locals, where no snapshot can reach it.

use super::bundle::Bundle;
use crate::script::store::is_weak;
use crate::script::vm::Vm;
use mlua::Value;
use std::collections::HashSet;
use xxhash_rust::xxh3::Xxh3;

/// How much of a file's constants is looked at.
const MOST_VALUES: usize = 200_000;

/// A digest of everything that the file's own functions can reach from `exports`. It means
/// something only beside another from the same Lua state.
pub fn digest(vm: &Vm, bundle: &Bundle, exports: &Value) -> u64 {
    let own_chunk = format!("@{}", bundle.chunk());
    let mut hasher = Xxh3::new();
    let mut visited = HashSet::new();
    let mut queue = vec![exports.clone()];
    let mut room = MOST_VALUES;
    while let Some(value) = queue.pop() {
        let address = value.to_pointer().addr();
        hasher.update(
            &match value {
                Value::Boolean(on) => u64::from(on) + 1,
                Value::Integer(number) => (number as f64).to_bits(),
                Value::Number(number) => number.to_bits(),
                _ => address as u64,
            }
            .to_le_bytes(),
        );

        let mut reach = |inner: Value| {
            if room > 0 {
                room -= 1;
                queue.push(inner);
            }
        };
        match value {
            Value::Table(table)
                if !(table.is_readonly() && is_weak(&table)) && visited.insert(address) =>
            {
                for (key, inner) in table.pairs().flatten() {
                    reach(key);
                    reach(inner);
                }
            }
            Value::Function(function)
                if function.info().source.as_ref() == Some(&own_chunk)
                    && visited.insert(address) =>
            {
                vm.upvalues(&function).into_iter().flatten().for_each(|(_, local)| reach(local));
            }
            _ => {}
        }
    }
    hasher.digest()
}
