//! Comparing a snapshot that a release wrote with the same one as it is written today.

use ciborium::Value;
use std::collections::BTreeMap;

const RENAMED: [(&str, &str); 7] = [
    ("facts", "status"),
    ("recipe", "options"),
    ("rigs", "entities"),
    ("rigged_walls", "walls_with_entities"),
    ("stray_faults", "unowned_faults"),
    ("state", "self_table"),
    ("bonds", "pairs"),
];
/// Solver memory, what has no meaning between two ticks, and the date of a warning that has gone.
const DROPPED: [&str; 10] = [
    "suspects",
    "patience",
    "press",
    "loads",
    "rubs",
    "turn",
    "removed",
    "removals",
    "previous",
    "reloaded_at",
];
/// These hold places in the heap, whose numbering may change.
const ROOTS: [&str; 6] = ["data", "self_table", "console", "arguments", "storage", "handed"];

/// Places in the old heap, each with its place in the new.
type Pairs = Vec<(usize, usize)>;

/// Checks that all of `old` is in `new`.
pub fn assert_all_kept(old: &Value, new: &Value, name: &str) {
    let mut roots = Pairs::new();
    assert_kept(old, new, name, &mut roots);
    assert!(!roots.is_empty(), "{name}");
    let [old, new] = [old, new].map(|snapshot| member(snapshot, "heap").unwrap());
    match member(old, "tables") {
        Some(_) => assert_heap_kept(old, new, roots),
        None => assert_kept(old, new, name, &mut roots),
    }
}

fn member<'a>(map: &'a Value, name: &str) -> Option<&'a Value> {
    map.as_map()?.iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
}

fn items<'a>(map: &'a Value, name: &str) -> &'a [Value] {
    member(map, name).map_or(&[], |list| list.as_array().unwrap())
}

fn place(value: &Value) -> usize {
    value.as_integer().unwrap().try_into().unwrap()
}

fn assert_kept(old: &Value, new: &Value, path: &str, roots: &mut Pairs) {
    match (old, new) {
        _ if member(old, "tables").is_some() => assert_heap_kept(old, new, vec![(0, 0)]),
        (Value::Map(old), Value::Array(_)) => assert_kept(&old[0].1, new, path, roots),
        (Value::Map(old), Value::Map(_)) => {
            for (key, value) in old.iter().map(|(key, value)| (key.as_text().unwrap(), value)) {
                let name = RENAMED.iter().find(|(was, _)| *was == key).map_or(key, |(_, is)| is);
                match member(new, name) {
                    // The heap's names are found only if their versions have been kept.
                    Some(_) if ["solver", "heap", "versions"].contains(&key) => {}
                    Some(found) if ROOTS.contains(&name) && value.is_integer() => {
                        roots.push((place(value), place(found)));
                    }
                    Some(found) => assert_kept(value, found, &format!("{path}.{key}"), roots),
                    None if key == "memory" => assert_kept(value, new, path, roots),
                    None => assert!(DROPPED.contains(&key), "{path}.{key} is lost"),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "{path}");
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, path, roots));
        }
        _ if old.as_text() == Some("Guest") => assert_eq!(new.as_text(), Some("AutoRule")),
        _ => assert_eq!(old, new, "{path}"),
    }
}

/// `old` is a heap of version 1 or 2.
fn assert_heap_kept(old: &Value, new: &Value, mut waiting: Pairs) {
    let (tables, objects) = (items(old, "tables"), items(new, "objects"));
    let name_at = |at: &Value| member(member(&objects[place(at)], "kind")?, "Named");
    let parts = |table| {
        let entries = items(table, "entries").iter().flat_map(|entry| entry.as_array().unwrap());
        items(table, "list").iter().chain(entries).collect::<Vec<_>>()
    };
    let mut seen = BTreeMap::new();
    while let Some((from, to)) = waiting.pop() {
        if let Some(earlier) = seen.insert(from, to) {
            assert_eq!(earlier, to, "a shared table has become two");
            continue;
        }
        let (table, object) = (&tables[from], &objects[to]);
        let is_frozen = |table| member(table, "frozen") == Some(&Value::Bool(true));
        assert_eq!(
            (is_frozen(table), parts(table).len()),
            (is_frozen(object), parts(object).len())
        );
        if let Some(class) = member(table, "metatable") {
            assert_eq!(Some(class), name_at(member(object, "class").unwrap()));
        }
        for (was, is) in parts(table).into_iter().zip(parts(object)) {
            let is = member(is, "Long").map_or(is, |at| &items(new, "strings")[place(at)]);
            if let Some(inner) = member(was, "Table") {
                waiting.push((place(inner), place(member(is, "Object").unwrap())));
            } else if let Some(object) = member(is, "Object") {
                let name = name_at(object).unwrap();
                assert!(was.as_text() == Some("Track") || member(was, "Definition") == Some(name));
            } else if let Some(text) = member(is, "Text") {
                let bytes: Vec<u8> = member(was, "String").unwrap().deserialized().unwrap();
                assert_eq!(bytes, text.as_text().unwrap().as_bytes());
            } else {
                // As text, so that a NaN is itself.
                assert_eq!(format!("{was:?}"), format!("{is:?}"));
            }
        }
    }
    assert_eq!(seen.len(), tables.len());
}
