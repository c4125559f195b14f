//! A three-way merge of what two running copies of a game have each done to their `storage`.
//!
//! Tables are merged key by key, at any depth. Where both have changed one value, ours wins. A frozen
//! table is one value, and so is a list whose items may have moved.

use crate::data::{Heap, Object, Value};
use std::collections::{HashMap, HashSet, VecDeque};

/// `theirs`, with the changes that turned `base` into `ours`.
pub fn merge(base: &Heap, ours: &Heap, theirs: &Heap) -> Heap {
    let mut merger = Merger::default();
    let [base, ours, theirs] = [base, ours, theirs].map(|heap| merger.take_in(heap));
    merger.pair(Some(base), ours, theirs);
    // Nothing recurses, since a chain of tables may be of any length.
    let mut merged = HashMap::new();
    while let Some((base, ours, theirs)) = merger.queue.pop_front() {
        merged.insert(ours, merger.merge_tables(base, ours, theirs));
    }
    for (place, table) in merged {
        merger.tables[place as usize] = table;
    }
    merger.reachable_from(ours)
}

#[derive(Default)]
struct Merger {
    /// The tables of all three versions, in one numbering.
    tables: Vec<Object>,
    /// For each table that takes part in a merge, the one of ours that will hold the result.
    homes: HashMap<u32, u32>,
    /// The tables that have yet to be merged: the base's, ours and theirs.
    queue: VecDeque<(Option<u32>, u32, u32)>,
}

impl Merger {
    /// Adds the tables of `heap`, and gives the place of the first.
    fn take_in(&mut self, heap: &Heap) -> u32 {
        let first = self.tables.len() as u32;
        self.tables.extend(heap.objects().map(|table| renumbered(table, |at| first + at)));
        if heap.is_empty() {
            self.tables.push(Object::default());
        }
        first
    }

    fn table(&self, place: u32) -> &Object {
        &self.tables[place as usize]
    }

    /// Queues `theirs` to be merged into `ours`, unless `ours` has been reached already by another
    /// path.
    fn pair(&mut self, base: Option<u32>, ours: u32, theirs: u32) {
        if self.homes.insert(ours, ours).is_none() {
            self.homes.entry(theirs).or_insert(ours);
            self.queue.push_back((base, ours, theirs));
        }
    }

    fn merge_tables(&mut self, base: Option<u32>, ours: u32, theirs: u32) -> Object {
        let base = base.map(|base| self.table(base).clone()).unwrap_or_default();
        let [ours, theirs] = [ours, theirs].map(|place| self.table(place).clone());
        let our_list_wins = self.lists_clash(&base.list, &ours.list, &theirs.list);
        let longest = base.list.len().max(ours.list.len()).max(theirs.list.len());

        let mut pairs: Vec<_> = [&base, &ours, &theirs]
            .into_iter()
            .enumerate()
            .flat_map(|(side, table)| table.pairs().map(move |(key, value)| (key, side, value)))
            .collect();
        pairs.sort_by(|a, b| a.0.order(&b.0));
        let mut merged = Object::default();
        for versions in pairs.chunk_by(|a, b| a.0.order(&b.0).is_eq()) {
            let key = &versions[0].0;
            let of = |side| versions.iter().find(|it| it.1 == side).map(|it| it.2);
            let index = list_index(key);
            let value = if our_list_wins && index.is_some_and(|index| index < longest) {
                of(1).cloned()
            } else {
                self.merge_values(of(0), of(1), of(2))
            };
            match value {
                Some(value) if index == Some(merged.list.len()) => merged.list.push(value),
                Some(value) => merged.entries.push((key.clone(), value)),
                None => {}
            }
        }
        merged
    }

    /// Whether both have changed a list in ways that may have moved its items: one has shortened
    /// it, or both have lengthened it.
    fn lists_clash(&self, base: &[Value], ours: &[Value], theirs: &[Value]) -> bool {
        let may_have_moved = ours.len().min(theirs.len()) != base.len();
        let is_unchanged =
            || base.len() == ours.len() && base.iter().zip(ours).all(|(a, b)| self.are_equal(a, b));
        may_have_moved && !is_unchanged()
    }

    fn merge_values(
        &mut self,
        base: Option<&Value>,
        ours: Option<&Value>,
        theirs: Option<&Value>,
    ) -> Option<Value> {
        if let (Some(&Value::Object(own)), Some(&Value::Object(other))) = (ours, theirs)
            && !self.table(own).frozen
        {
            let base = if let Some(&Value::Object(base)) = base { Some(base) } else { None };
            self.pair(base, own, other);
            return ours.cloned();
        }
        let is_unchanged = match (base, ours) {
            (Some(base), Some(ours)) => self.are_equal(base, ours),
            (base, ours) => base.is_none() && ours.is_none(),
        };
        if is_unchanged { theirs.cloned() } else { ours.cloned() }
    }

    /// Compares tables by what they hold. Unlike in Lua, a NaN is equal to itself.
    fn are_equal(&self, a: &Value, b: &Value) -> bool {
        let (mut waiting, mut seen) = (vec![(a, b)], HashSet::new());
        while let Some(pair) = waiting.pop() {
            match pair {
                (&Value::Object(a), &Value::Object(b)) if seen.insert((a, b)) => {
                    let (a, b) = (self.table(a), self.table(b));
                    if (a.list.len(), a.entries.len()) != (b.list.len(), b.entries.len()) {
                        return false;
                    }
                    waiting.extend(a.parts().zip(b.parts()));
                }
                (Value::Object(_), Value::Object(_)) => {}
                (Value::Number(a), Value::Number(b)) if a.is_nan() && b.is_nan() => {}
                (a, b) if a == b => {}
                _ => return false,
            }
        }
        true
    }

    /// The tables that `root` leads to, numbered in the order that they are met.
    fn reachable_from(&self, root: u32) -> Heap {
        let (mut order, mut numbers) = (vec![root], HashMap::from([(root, 0)]));
        let mut tables = Vec::new();
        while let Some(&place) = order.get(tables.len()) {
            let number_of = |inner| {
                let home = self.homes.get(&inner).copied().unwrap_or(inner);
                *numbers.entry(home).or_insert_with(|| {
                    order.push(home);
                    order.len() as u32 - 1
                })
            };
            tables.push(renumbered(self.table(place), number_of));
        }
        tables.into_iter().collect()
    }
}

/// The place in a list, from 0, that `key` stands for.
fn list_index(key: &Value) -> Option<usize> {
    match *key {
        Value::Number(number) if number >= 1.0 && number.fract() == 0.0 => {
            Some(number as usize - 1)
        }
        _ => None,
    }
}

fn renumbered(table: &Object, number_of: impl FnMut(u32) -> u32) -> Object {
    let mut copy = table.clone();
    copy.move_places(number_of);
    copy
}
