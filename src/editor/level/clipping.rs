//! Copying things, and pasting them into this level or another. A clipping is written as a level's
//! lists are.

use super::{Id, Level, List, Motion, Plan, Selection};
use crate::editor::literal::{Literal, Table};
use glam::DVec2;
use std::collections::BTreeMap;

impl Level {
    /// The things selected, with the joints and pads that are on their bodies alone.
    pub fn copy(&self, selection: &Selection) -> Table {
        let plan = Plan::of(self);
        let is_among_them = |id: &Id| {
            let mut bodies =
                id.list.links().iter().filter_map(|key| plan.linked(*id, key)).peekable();
            bodies.peek().is_some() && bodies.all(|body| selection.contains(&body))
        };
        let mut clipping = Self { table: Table::default(), ..self.clone() };
        for id in self.ids().filter(|id| selection.contains(id) || is_among_them(id)) {
            clipping.add(id.list, self.thing(id).clone());
        }
        clipping.table
    }

    /// Adds what was copied and returns its ids. `shift` maps the first thing's anchor to a move.
    pub fn paste(&mut self, clipping: &Table, shift: impl FnOnce(DVec2) -> DVec2) -> Selection {
        let (before, new) = (self.clone(), Self { table: clipping.clone(), ..self.clone() });
        let linked: Vec<&str> = [&before, &new]
            .into_iter()
            .flat_map(|it| it.ids().flat_map(|id| it.links(id)))
            .collect();
        let (mut pasted, mut names) = (Selection::new(), BTreeMap::new());
        let bodies_first =
            new.ids_in(List::Bodies).chain(new.ids().filter(|id| id.list != List::Bodies));
        for id in bodies_first {
            let mut copy = new.thing(id).clone();
            // A name that a joint or a pad uses must stay unique. Scripts may rely on the others.
            let name = new.thing(id).text("name").filter(|name| linked.contains(name));
            if let Some(name) = name.filter(|_| id.list == List::Bodies) {
                copy.set("name", self.free_name(name).as_str());
                names.entry(name).or_insert(copy.keys["name"].clone());
            }
            for key in id.list.links() {
                let renamed: Option<&Literal> = copy.text(key).and_then(|old| names.get(old));
                renamed.cloned().into_iter().for_each(|name| copy.set(key, name));
            }
            pasted.insert(self.add(id.list, copy));
        }
        let anchor = pasted.first().map(|&id| Plan::of(self).anchor(id));
        self.arrange(&pasted, Motion::by(anchor.map(shift).unwrap_or_default()));
        pasted
    }

    /// Adds copies, moved by `shift`, and returns their ids. Joints are copied with their bodies.
    pub fn duplicate(&mut self, selection: &Selection, shift: DVec2) -> Selection {
        self.paste(&self.copy(selection), |_| shift)
    }
}
