//! Undo and redo, without limit.

pub struct History<M> {
    past: Vec<M>,
    present: M,
    future: Vec<M>,
}

impl<M: PartialEq> History<M> {
    pub fn new(present: M) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    pub fn present(&self) -> &M {
        &self.present
    }

    /// An edit that changes nothing is no step.
    pub fn push(&mut self, next: M) {
        if next != self.present {
            self.past.push(std::mem::replace(&mut self.present, next));
            self.future.clear();
        }
    }

    pub fn undo(&mut self) {
        self.future
            .extend(self.past.pop().map(|model| std::mem::replace(&mut self.present, model)));
    }

    pub fn redo(&mut self) {
        self.past
            .extend(self.future.pop().map(|model| std::mem::replace(&mut self.present, model)));
    }
}
