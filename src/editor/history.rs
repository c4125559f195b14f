//! Undo and redo, without limit.

pub struct History<W> {
    past: Vec<W>,
    present: W,
    future: Vec<W>,
}

impl<W: PartialEq> History<W> {
    pub fn new(present: W) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    pub fn present(&self) -> &W {
        &self.present
    }

    /// An edit that changes nothing is no step.
    pub fn push(&mut self, next: W) {
        if next != self.present {
            self.past.push(std::mem::replace(&mut self.present, next));
            self.future.clear();
        }
    }

    pub fn undo(&mut self) {
        self.future.extend(self.past.pop().map(|work| std::mem::replace(&mut self.present, work)));
    }

    pub fn redo(&mut self) {
        self.past.extend(self.future.pop().map(|work| std::mem::replace(&mut self.present, work)));
    }
}
