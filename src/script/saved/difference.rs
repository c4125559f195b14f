//! Naming the first stored value in which two snapshots differ.

use super::SavedEntities;
use crate::data::{Heap, Kind, Object, Value};
use crate::text::shorten;

const LONGEST_PATH: usize = 80;

impl SavedEntities {
    /// Such as `self.list[2] of rules/laps.lua is 4, and was 3`.
    pub fn first_difference(&self, earlier: &Self) -> Option<String> {
        // Compact heaps agree, place by place, as far as the first object that differs.
        let (now, then) = (self.compact(), earlier.compact());
        let (place, (is, was)) = (0..)
            .zip(now.heap.objects().zip(then.heap.objects()))
            .find(|(_, (is, was))| !are_alike(is, was))?;
        let find = |object: &Object, key: &Value| {
            object.pairs().find(|(own, _)| own == key).map(|(_, value)| value.clone())
        };
        let changed = is.pairs().zip(was.pairs()).find(|(is, was)| !is_same_pair(is, was));
        let changed = changed.map(|(is, was)| std::cmp::min_by(is.0, was.0, Value::order));
        let shared = is.pairs().count().min(was.pairs().count());
        let key = changed.or_else(|| Some(is.pairs().nth(shared).or(was.pairs().nth(shared))?.0));

        let (root, owner, mut path) = now.way_to(place);
        let what = key.map_or("differs".to_owned(), |key| {
            path += &step(is, &key);
            format!("is {}, and was {}", show(find(is, &key)), show(find(was, &key)))
        });
        Some(format!("{root}{}{owner} {what}", shorten(&path, LONGEST_PATH)))
    }

    /// The root that leads to `place` in a compact heap, whose it is, and the steps from there.
    fn way_to(&self, mut place: u32) -> (String, String, String) {
        let mut path = String::new();
        loop {
            if let Some((root, owner)) = self.name_of_root(place) {
                return (root, owner, path);
            }
            let Some((holder, step)) = first_holder(&self.heap, place) else {
                return ("a stored table".to_owned(), String::new(), path);
            };
            (place, path) = (holder, step + &path);
        }
    }

    fn name_of_root(&self, place: u32) -> Option<(String, String)> {
        let named = |root: &str, owner: String| Some((root.to_owned(), owner));
        for (index, entity) in self.entities.iter().enumerate() {
            if entity.data == Some(place) {
                let is_world = index + 1 == self.entities.len();
                return named(if is_world { "world.data" } else { "data" }, String::new());
            }
            if let Some(script) = entity.scripts.iter().find(|s| s.self_table == Some(place)) {
                let path = &self.bindings.get(script.binding as usize)?.path;
                return named("self", format!(" of {path}"));
            }
        }
        if self.carried.storage == Some(place) {
            return named("storage", String::new());
        }
        let [changed, _] = self.changes[0].iter().find(|[_, twin]| *twin == place)?;
        let name = self.heap.get(*changed)?.name()?;
        named(&name.path.concat().replacen("variable ", "local ", 1), format!(" of {}", name.file))
    }
}

fn first_holder(heap: &Heap, place: u32) -> Option<(u32, String)> {
    let (at, holder) =
        (0..place).zip(heap.objects()).find(|(_, o)| o.held().any(|p| p == place))?;
    let key = holder.pairs().find(|(_, value)| value.place() == Some(place)).map(|(key, _)| key);
    Some((at, key.map(|key| step(holder, &key)).unwrap_or_default()))
}

fn step(holder: &Object, key: &Value) -> String {
    match holder.kind {
        Kind::Upvalue => String::new(),
        Kind::Function(_) => format!(" (upvalue {key})"),
        _ => key.as_step(),
    }
}

fn are_alike(a: &Object, b: &Object) -> bool {
    (&a.kind, a.metatable, a.frozen) == (&b.kind, b.metatable, b.frozen)
        && a.pairs().count() == b.pairs().count()
        && a.pairs().zip(b.pairs()).all(|(a, b)| is_same_pair(&a, &b))
}

/// Unlike in Lua, a NaN is itself.
fn is_same_pair(a: &(Value, &Value), b: &(Value, &Value)) -> bool {
    a.0 == b.0 && a.1.order(b.1).is_eq()
}

fn show(value: Option<Value>) -> String {
    match value {
        None => "nil".to_owned(),
        Some(Value::Object(_)) => "an object".to_owned(),
        Some(text @ Value::String(_)) => format!("{:?}", shorten(&text.to_string(), LONGEST_PATH)),
        Some(value) => value.to_string(),
    }
}
