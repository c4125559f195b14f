//! The twin's thread: forwards through the entries, and back by running them again.

use super::client;
use super::session::{Mode, Position, Session, Wanted};
use crate::game::{Entry, Game};
use crate::message::Event;
use crate::script::debugging::debug_this_thread;
use std::cell::RefCell;
use std::rc::Rc;

struct Twin {
    /// No borrow is held while the game runs, since each of its lines needs one.
    session: Rc<RefCell<Session>>,
    game: Option<Game>,
}

pub fn run(session: Session) {
    let mut twin = Twin { session: Rc::new(RefCell::new(session)), game: None };
    let session = Rc::downgrade(&twin.session);
    debug_this_thread(move |stop| {
        session.upgrade().inspect(|session| session.borrow_mut().reach(stop));
    });
    let mut next = 0;
    loop {
        let mode = twin.session.borrow_mut().wait_for(next);
        match mode {
            Mode::Gone => return,
            Mode::Back(wanted, from) => next = twin.go_back(&wanted, from).unwrap_or(next),
            _ => {
                twin.carry_out(next);
                next += 1;
            }
        }
    }
}

impl Twin {
    /// Finds the last place before `from` that is `wanted`, or else `from` itself. Gives the entry from
    /// which running on leads there.
    fn go_back(&mut self, wanted: &Wanted, from: Position) -> Option<usize> {
        let start_before = |twin: &Self, entry| twin.session.borrow().timeline.start_before(entry);
        let mut end = from.entry + 1;
        while let Some(start) = start_before(self, end) {
            self.session.borrow_mut().mode = Mode::Search(wanted.clone(), from, None);
            (start..end).for_each(|entry| self.carry_out(entry));
            let mut session = self.session.borrow_mut();
            if let Mode::Search(_, _, Some(found)) = session.mode {
                session.mode = Mode::Seek(found, wanted.reason());
                return Some(start);
            }
            end = start;
        }
        client::output("console", "There is no earlier stop.\n");
        self.session.borrow_mut().mode = Mode::Seek(from, "step");
        start_before(self, from.entry + 1)
    }

    fn carry_out(&mut self, number: usize) {
        let mut session = self.session.borrow_mut();
        let Some(entry) = session.timeline.get(number).cloned() else { return };
        session.now = Position { entry: number, count: 0 };
        let sources = match &entry {
            Entry::Start(setup) => Some(setup.sources.clone()),
            Entry::Restore(snapshot) => Some(snapshot.sources().clone()),
            Entry::Event(Event::Reload(changes)) => {
                let mut sources = session.breakpoints.sources.clone();
                changes.iter().for_each(|change| sources.apply(change));
                Some(sources)
            }
            _ => None,
        };
        if let Some(sources) = sources {
            session.breakpoints.follow(sources);
        }
        drop(session);

        match (entry, &mut self.game) {
            (Entry::Start(setup), game) => *game = Game::new((*setup).clone()).ok(),
            (Entry::Restore(snapshot), Some(game)) => drop(game.restore(&snapshot)),
            (Entry::Restore(snapshot), game) => *game = Game::from_snapshot(&snapshot).ok(),
            (Entry::Event(event), Some(game)) => game.apply(&event),
            (Entry::Tick, Some(game)) => game.tick(),
            (Entry::Draw(context), Some(game)) => drop(game.draw(*context)),
            (_, None) => {}
        }
        if let Some(game) = &mut self.game {
            game.discard_output();
        }
    }
}
