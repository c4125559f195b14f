//! The lasting contacts during a step, found by their pairs.

use std::collections::BTreeMap;
use std::mem::take;

use super::pair_table::PairTable;
use super::tick::Tick;
use crate::physics::ids::{Link, MoverId, Pair};
use crate::physics::mover::Movers;
use crate::physics::prefetch::prefetch;
use crate::physics::{Contact, Partner};

#[derive(Default)]
pub struct Contacts {
    /// In the order they were made. It is the world's own list, borrowed for the step.
    pub list: Vec<Contact>,
    /// Beside `list`.
    pub pairs: Vec<Pair>,
    table: PairTable,
    /// How deep each mover that is being lifted out of a wall was put.
    depths: BTreeMap<MoverId, f64>,
    /// How many bodies of piles lie deep in others.
    pub deep_bodies: usize,
}

impl Contacts {
    #[inline(always)]
    pub fn find(&self, pair: Pair) -> Option<usize> {
        self.table.find(pair)
    }

    #[inline(always)]
    pub fn prefetch(&self, pair: Pair) {
        if let Some(contact) = self.list.get(self.table.prefetch(pair)) {
            prefetch(&contact.passing);
            prefetch(&contact.hit_speed);
        }
    }

    pub fn depth_in_wall(&self, id: MoverId) -> f64 {
        self.depths.get(&id).copied().unwrap_or(0.0)
    }

    pub fn note_depth_in_wall(&mut self, movers: &mut Movers, id: MoverId, depth: f64) {
        movers[id].sunk = true;
        self.depths.insert(id, depth.max(self.depth_in_wall(id)));
    }

    #[inline(always)]
    fn add_pair(&mut self, movers: &mut Movers, pair: Pair) {
        movers[pair.a].in_contact = true;
        match pair.wall() {
            Some(_) => movers[pair.a].wall_contact = Link::to(self.pairs.len()),
            None => movers[pair.b].in_contact = true,
        }
        self.pairs.push(pair);
    }
}

/// The place of a pair's contact, which is made if there is none.
pub fn bind(tick: &mut Tick, pair: Pair) -> usize {
    if let Some(place) = tick.contact_of(pair) {
        return place;
    }
    let partner = match pair.wall() {
        Some(wall) => Partner::Wall(wall as u32),
        None => Partner::Body(tick.body(pair.b).id),
    };
    let contact = Contact::new(tick.body(pair.a).id, partner, pair.parts);
    tick.contacts.list.push(contact);
    tick.contacts.add_pair(tick.movers, pair);
    tick.contacts.table.push(pair);
    tick.contacts.list.len() - 1
}

/// Takes up the last tick's contacts, but for those of the `waiting` bodies with other bodies.
pub fn load(tick: &mut Tick, waiting: &[usize]) {
    tick.contacts.pairs.clear();
    tick.contacts.depths.clear();
    tick.contacts.deep_bodies = 0;
    tick.contacts.table.fill(std::iter::empty());
    let mut list = take(&mut tick.world.0.memory.contacts);
    list.retain(|contact| {
        let pair = pair_of(tick, contact).filter(|&pair| {
            let waits = |id: MoverId| waiting.binary_search(&tick.movers[id].body()).is_ok();
            let parted = || tick.manifold(pair, tick.slack(pair)).is_none();
            !((!waiting.is_empty() && pair.wall().is_none() && (waits(pair.a) || waits(pair.b)))
                || (contact.passing && parted())
                || tick.ignores(pair))
        });
        pair.inspect(|&pair| tick.contacts.add_pair(tick.movers, pair)).is_some()
    });
    let contacts = &mut *tick.contacts;
    contacts.list = list;
    contacts.table.fill(contacts.pairs.iter().copied());
}

#[inline(always)]
fn pair_of(tick: &mut Tick, contact: &Contact) -> Option<Pair> {
    let a = tick.wake_by_id(contact.body)?;
    let pair = match contact.partner {
        Partner::Wall(wall) => Pair::with_wall(a, wall as usize),
        Partner::Body(other) => Pair::bodies(a, tick.wake_by_id(other)?),
    };
    Some(pair.with_parts(contact.parts))
}

/// Gives the world back the contacts that last.
pub fn store(tick: &mut Tick) {
    let (mut list, mut pairs) = (take(&mut tick.contacts.list), tick.contacts.pairs.iter());
    let present = |pair: &Pair| !tick.movers[pair.a].removed && !tick.movers[pair.b].removed;
    list.retain_mut(|contact| {
        let lasts = contact.passing || contact.ticks_left > 0;
        contact.ticks_left = contact.ticks_left.saturating_sub(1);
        pairs.next().is_some_and(present) && lasts
    });
    // Only bodies deep in each other can have so many. They will meet again.
    list.truncate(super::budget::most_contacts(tick.world.bodies().len()));
    tick.world.0.memory.contacts = list;
}
