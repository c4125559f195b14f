//! Undo and redo that forget nothing.
//!
//! An edit after an undo does not clear what was undone. Those steps stay in the list, and further
//! undos pass through them, so every state that there has been can be reached again.

use super::lines::{Lines, Runs};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A thing that is being drawn click by click, and is not in the model yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// The name of the tool that draws it.
    pub tool: String,
    pub corners: Vec<DVec2>,
}

/// One state of the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The model, as its file would be written.
    pub text: Runs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
}

/// What has changed since a history was last stored: one line of its file.
#[derive(Serialize, Deserialize)]
pub struct Change {
    /// The lines that are new.
    lines: Vec<Arc<str>>,
    /// How many of the steps stay. `steps` follow them.
    keep: usize,
    steps: Vec<Step>,
    at: usize,
}

/// How much of a history has been stored.
#[derive(Default, PartialEq)]
struct Extent {
    lines: usize,
    steps: usize,
    at: usize,
}

#[derive(Default)]
pub struct History {
    lines: Lines,
    steps: Vec<Step>,
    /// The index of the present step.
    at: usize,
    stored: Extent,
}

impl History {
    /// `None` until the first step.
    pub fn present(&self) -> Option<&Step> {
        self.steps.get(self.at)
    }

    pub fn text_of(&self, step: &Step) -> String {
        self.lines.text(&step.text)
    }

    pub fn can_redo(&self) -> bool {
        self.at + 1 < self.steps.len()
    }

    /// Whether any step has this text.
    pub fn has(&mut self, text: &str) -> bool {
        let text = self.lines.store(text);
        self.steps.iter().any(|step| step.text == text)
    }

    /// Makes a step of `text`, with the sketch as it is.
    pub fn push_text(&mut self, text: &str) -> Runs {
        let text = self.lines.store(text);
        let sketch = self.present().and_then(|step| step.sketch.clone());
        self.push(Step { text: text.clone(), sketch });
        text
    }

    /// Makes a step of `sketch`, with the text as it is.
    pub fn push_sketch(&mut self, sketch: Option<Sketch>) {
        if let Some(step) = self.present() {
            self.push(Step { text: step.text.clone(), sketch });
        }
    }

    /// The sketch is about to become part of the text. This removes the steps of its clicks,
    /// so that one undo takes away the whole thing.
    pub fn finish_sketch(&mut self) {
        let Some(Step { text, sketch: Some(whole) }) = self.present().cloned() else { return };
        let is_a_click = |step: &Step| {
            let is_a_start = |part: &Sketch| whole.corners.starts_with(&part.corners);
            step.text == text && step.sketch.as_ref().is_some_and(is_a_start)
        };
        while self.at > 0 && !self.can_redo() && self.steps.pop_if(|it| is_a_click(it)).is_some() {
            self.at -= 1;
        }
        self.stored.steps = self.stored.steps.min(self.steps.len());
        self.push(Step { text, sketch: None });
    }

    /// Does nothing if `step` equals the present one.
    fn push(&mut self, step: Step) {
        if self.present() == Some(&step) {
            return;
        }
        if self.can_redo() {
            // The first undo must come back here, and not to the last of the undone steps.
            self.steps.push(self.steps[self.at].clone());
        }
        self.steps.push(step);
        self.at = self.steps.len() - 1;
    }

    /// Goes to the nearest earlier step that is `usable`, if there is one.
    pub fn undo(&mut self, mut usable: impl FnMut(&Self, &Step) -> bool) {
        let earlier = (0..self.at).rfind(|&place| usable(self, &self.steps[place]));
        self.at = earlier.unwrap_or(self.at);
    }

    /// Goes to the nearest later step that is `usable`, if there is one.
    pub fn redo(&mut self, mut usable: impl FnMut(&Self, &Step) -> bool) {
        let later = (self.at + 1..self.steps.len()).find(|&place| usable(self, &self.steps[place]));
        self.at = later.unwrap_or(self.at);
    }

    /// Appends the steps of `other`, whose present step becomes the present one here.
    pub fn append(&mut self, other: &Self) {
        self.at = self.steps.len() + other.at;
        for step in &other.steps {
            let text = self.lines.store(&other.text_of(step));
            self.steps.push(Step { text, sketch: step.sketch.clone() });
        }
    }

    /// A history without the older half of the steps before the present.
    pub fn newer_half(mut self) -> Self {
        self.steps.drain(..self.at / 2);
        self.at -= self.at / 2;
        let mut half = Self::default();
        half.append(&self);
        half
    }

    /// What has changed since [`Self::mark_stored`], if anything has.
    pub fn unstored(&self) -> Option<Change> {
        (self.stored != self.extent()).then(|| Change {
            lines: self.lines.all()[self.stored.lines..].to_vec(),
            keep: self.stored.steps,
            steps: self.steps[self.stored.steps..].to_vec(),
            at: self.at,
        })
    }

    pub fn mark_stored(&mut self) {
        self.stored = self.extent();
    }

    /// Takes in a change that was stored. False if it does not fit, and then no step is changed.
    pub fn apply(&mut self, change: Change) -> bool {
        let Change { lines, keep, steps, at } = change;
        for line in lines {
            self.lines.add(&line);
        }
        let fits = keep <= self.steps.len()
            && at < keep + steps.len()
            && steps.iter().all(|step| self.lines.has(&step.text));
        if fits {
            self.steps.splice(keep.., steps);
            self.at = at;
            self.mark_stored();
        }
        fits
    }

    fn extent(&self) -> Extent {
        Extent { lines: self.lines.all().len(), steps: self.steps.len(), at: self.at }
    }
}
