//! Many versions of one text, with each distinct line stored once.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;

/// A text, as runs of line numbers: the first of each run, and the one after its last.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Runs(Vec<[usize; 2]>);

#[derive(Default)]
pub struct Lines {
    /// In the order that they were first seen, each with its line end.
    all: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, usize>,
}

impl Lines {
    pub fn all(&self) -> &[Arc<str>] {
        &self.all
    }

    /// The number of `line`, which is added if it is new.
    pub fn add(&mut self, line: &str) -> usize {
        if let Some(&number) = self.numbers.get(line) {
            return number;
        }
        let line: Arc<str> = line.into();
        self.numbers.insert(line.clone(), self.all.len());
        self.all.push(line);
        self.all.len() - 1
    }

    /// Equal texts give equal runs.
    pub fn store(&mut self, text: &str) -> Runs {
        let mut runs: Vec<[usize; 2]> = Vec::new();
        for line in text.split_inclusive('\n') {
            let number = self.add(line);
            match runs.last_mut() {
                Some([_, end]) if *end == number => *end += 1,
                _ => runs.push([number, number + 1]),
            }
        }
        Runs(runs)
    }

    pub fn has(&self, runs: &Runs) -> bool {
        runs.0.iter().all(|&[start, end]| start <= end && end <= self.all.len())
    }

    pub fn text(&self, runs: &Runs) -> String {
        runs.0.iter().flat_map(|&[start, end]| &self.all[start..end]).map(|line| &**line).collect()
    }
}
