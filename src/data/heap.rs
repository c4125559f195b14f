//! Stored tables, and all of them together.

use super::{Definition, Value};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// One stored table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The values at 1, 2, 3 and so on, as far as the first gap.
    pub list: Vec<Value>,
    /// The others, in the order of their keys.
    pub entries: Vec<(Value, Value)>,
    pub frozen: bool,
    pub metatable: Option<Arc<Definition>>,
}

impl Table {
    /// Its keys and values, but for the list's keys.
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        self.list.iter().chain(self.entries.iter().flat_map(|(key, value)| [key, value]))
    }

    /// The code that it needs.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        let held = self.parts().filter_map(|value| match value {
            Value::Definition(name) => Some(name),
            _ => None,
        });
        held.chain(&self.metatable)
    }

    /// Each key with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, &Value)> {
        let listed = (1u32..).map(|key| Value::Number(key.into())).zip(&self.list);
        listed.chain(self.entries.iter().map(|(key, value)| (key.clone(), value)))
    }

    fn get(&self, key: &Value) -> Option<&Value> {
        let found = self.entries.binary_search_by(|(other, _)| other.order(key));
        match (found, key) {
            (Ok(index), _) => Some(&self.entries[index].1),
            (_, Value::Number(key)) => self.list.get((*key as usize).checked_sub(1)?),
            _ => None,
        }
    }

    /// Roughly the bytes that it takes.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.parts().map(Value::weight).sum::<usize>()
    }
}

/// All the tables stored at one moment. A large frozen one is shared with other moments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heap {
    pub tables: Vec<Arc<Table>>,
}

impl Heap {
    pub fn digest(&self, hasher: &mut Xxh3) {
        for table in &self.tables {
            let shape = [table.list.len(), table.entries.len(), usize::from(table.frozen)];
            shape.iter().for_each(|&count| hasher.update(&(count as u64).to_le_bytes()));
            table.parts().for_each(|value| value.digest(hasher));
            table.metatable.iter().for_each(|name| hasher.update(&name.digest().to_le_bytes()));
        }
    }

    pub fn weight(&self) -> usize {
        self.tables.iter().map(|table| table.weight()).sum()
    }

    /// The versions of files whose code it needs.
    pub fn versions(&self) -> BTreeSet<u64> {
        self.tables.iter().flat_map(|table| table.definitions()).map(|name| name.version).collect()
    }

    /// Makes the table at `root`, or a new one, a copy of the first table of `other`, and gives its
    /// place. Inner tables keep their places where their keys match, so whatever else holds one of
    /// them sees the copy too.
    pub fn graft(&mut self, root: Option<u32>, other: &Self) -> u32 {
        let old = self.clone();
        let (mut places, mut taken) = (HashMap::new(), HashSet::new());
        let mut place_for = |heap: &mut Self, theirs: u32, ours: Option<u32>| {
            *places.entry(theirs).or_insert_with(|| {
                let free = ours.filter(|&at| (at as usize) < old.tables.len() && taken.insert(at));
                free.unwrap_or_else(|| {
                    heap.tables.push(Arc::default());
                    heap.tables.len() as u32 - 1
                })
            })
        };
        let root = place_for(self, 0, root);
        self.tables[root as usize] = Arc::default();
        for (theirs, table) in (0..).zip(&other.tables) {
            let place = place_for(self, theirs, None) as usize;
            let mut copy = Table::clone(table);
            let values = copy.list.iter_mut().chain(copy.entries.iter_mut().map(|(_, v)| v));
            for ((key, _), value) in table.pairs().zip(values) {
                if let Value::Table(inner) = value {
                    let before = old.tables.get(place).and_then(|table| table.get(&key));
                    let ours = if let Some(&Value::Table(at)) = before { Some(at) } else { None };
                    *inner = place_for(self, *inner, ours);
                }
            }
            self.tables[place] = Arc::new(copy);
        }
        root
    }
}
