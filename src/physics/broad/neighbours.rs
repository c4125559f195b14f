//! Which bodies are near which, all through a tick.

use glam::DVec2;

use super::disc::{Disc, Discs, Filed};
use super::entry::{Entry, Place, Stance};
use super::grid::Grid;
use super::sieve::sift;
use crate::physics::Body;
use crate::physics::prefetch::prefetch_at;

/// A body can be found where it was filed until its disc reaches this many times as far. Most
/// impacts change a path by less.
const LEEWAY: f32 = 1.5;

/// Searches allow a little more, for rounding.
const SEARCH_LEEWAY: f32 = 1.51;

/// The shelf is built again once filing idle bodies has cost about this many such builds.
const SHELVING_DELAY: usize = 4;

/// Moving bodies are sorted into a grid every tick. Bodies that have stood through a whole tick
/// with no event go on a shelf, a second grid that is kept: they cannot meet each other.
#[derive(Default)]
pub struct Neighbours {
    /// By body.
    entries: Vec<Entry>,
    grid: Grid,
    /// What the grid is next to be built from.
    filing: Vec<Filed>,
    strays: Discs,
    shelf: Grid,
    /// By body, as each was when the shelf was built.
    stances: Vec<Stance>,
    /// The bodies at rest that are not on the shelf.
    idle: Vec<u32>,
    idle_filings: usize,
}

impl Neighbours {
    /// Begins a tick, in which each body must be filed, left out or kept on the shelf.
    pub fn begin(&mut self, bodies: usize) {
        self.entries.resize(bodies, Entry::default());
        self.idle.clear();
    }

    /// Removes the bodies that were filed ahead as gliding, and have been disturbed since.
    pub fn unfile(&mut self, glides: impl Fn(usize) -> bool) {
        self.filing.retain(|filed| glides(filed.body as usize));
    }

    pub fn clear_shelf(&mut self) {
        self.entries.clear();
        self.shelf.build(&[]);
    }

    /// Whether a body at rest is on the shelf, as it now stands. If not, it may be put there later.
    #[inline]
    pub fn keep_shelved(&mut self, index: usize, body: &Body) -> bool {
        let kept =
            self.entries[index].place == Place::Shelf && self.stances[index] == Stance::of(body);
        if !kept {
            self.idle.push(index as u32);
        }
        kept
    }

    /// The body's disc was made about a straight path, twice as long as `half_way`.
    #[inline]
    pub fn file(&mut self, body: usize, disc: Disc, half_way: DVec2) {
        self.entries[body].half_way = half_way.as_vec2();
        self.file_under(body, disc);
    }

    /// Notes how far a body that has become calm reaches from the middle of its path.
    #[inline]
    pub fn start_gliding(&mut self, body: usize, reach: f64) {
        self.entries[body].reach = Disc::reach(reach);
    }

    /// Files such a body for the next tick, once this one has been ended. Returns its disc.
    #[inline(always)]
    pub fn glide_on(&mut self, body: usize, middle: DVec2) -> Disc {
        let disc = Disc::rounded(middle, self.entries[body].reach);
        self.file_under(body, disc);
        disc
    }

    #[inline(always)]
    fn file_under(&mut self, body: usize, disc: Disc) {
        let entry = &mut self.entries[body];
        (entry.disc, entry.leeway, entry.place) = (disc, LEEWAY * disc.radius, Place::Grid);
        self.filing.push(Filed { disc, body: body as u32 });
    }

    pub fn leave_out(&mut self, body: usize) {
        self.entries[body].place = Place::Nowhere;
    }

    /// Leaves out bodies that have been filed already.
    pub fn withdraw(&mut self, bodies: &[usize]) {
        if !bodies.is_empty() {
            bodies.iter().for_each(|&body| self.leave_out(body));
            self.filing.retain(|filed| self.entries[filed.body as usize].place == Place::Grid);
        }
    }

    pub fn is_shelved(&self, body: usize) -> bool {
        self.entries[body].place == Place::Shelf
    }

    /// The disc that holds the rest of a body's path.
    pub fn disc(&self, body: usize) -> Disc {
        self.entries[body].disc
    }

    /// Once all are filed, finds the pairs that may meet; some perhaps twice. It gives up if
    /// more than `most` pairs of discs overlap, counting some twice.
    pub fn find_pairs(&mut self, pairs: &mut Vec<[u32; 2]>, most: usize) -> Option<()> {
        self.build_grid();
        pairs.clear();
        self.grid.pairs_with(&self.shelf, pairs, most)?;
        let place = |body: u32| self.entries.get(body as usize).map(|entry| entry.place);
        pairs.retain(|&[_, shelved]| place(shelved) == Some(Place::Shelf));
        self.grid.pairs(pairs, most)?;
        let entries = &self.entries[..];
        sift(pairs, |[a, b], coming| {
            coming.into_iter().for_each(|body| prefetch_at(entries, body as usize));
            entries[a as usize].may_meet(&entries[b as usize])
        });
        Some(())
    }

    fn build_grid(&mut self) {
        self.grid.build(&self.filing);
        self.strays.resize(0);
    }

    /// Notes a body's new path.
    pub fn update(&mut self, body: usize, disc: Disc) {
        let entry = &mut self.entries[body];
        entry.leeway -= entry.disc.distance(disc);
        entry.disc = disc;
        match entry.place {
            Place::Nowhere => {}
            Place::Stray(place) => {
                self.strays.set(place as usize, Filed { disc, body: body as u32 })
            }
            _ if disc.radius <= entry.leeway => {}
            _ => self.add_stray(body, disc),
        }
    }

    fn add_stray(&mut self, body: usize, disc: Disc) {
        let place = self.strays.len();
        self.strays.resize(place + 1);
        self.strays.set(place, Filed { disc, body: body as u32 });
        self.entries[body].place = Place::Stray(place as u16);
        // Every search reads all the strays. This balances that against sorting the grid again.
        if place > 32 + 4 * self.entries.len().isqrt() {
            self.refile();
        }
    }

    /// Sorts the grid again, by the paths as they are now.
    pub fn refile(&mut self) {
        self.filing.clear();
        for body in 0..self.entries.len() {
            if matches!(self.entries[body].place, Place::Grid | Place::Stray(_)) {
                self.file_under(body, self.disc(body));
            }
        }
        self.build_grid();
    }

    /// Lists the other bodies whose discs overlap a body's; some perhaps twice. One that is known
    /// to be `as_filed` is judged without fetching its entry.
    #[inline]
    pub fn search(&self, body: usize, as_filed: impl Fn(usize) -> bool, found: &mut Vec<u32>) {
        match self.entries[body] {
            Entry { place: Place::Nowhere, .. } => found.clear(),
            Entry { disc, .. } => self.search_disc(disc, body, as_filed, found),
        }
    }

    /// The same for any disc, leaving out one `body`.
    #[inline]
    pub fn search_disc(
        &self,
        disc: Disc,
        body: usize,
        as_filed: impl Fn(usize) -> bool,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        let is_near = |other: usize, place: fn(Place) -> bool| {
            let entry = self.entries.get(other);
            other != body
                && entry.is_some_and(|entry| place(entry.place) && entry.disc.overlaps(disc))
        };
        self.grid.search(disc, SEARCH_LEEWAY, |filed| {
            let other = filed.body as usize;
            let near = match as_filed(other) {
                true => other != body && filed.disc.overlaps(disc),
                false => is_near(other, |place| place == Place::Grid),
            };
            if near {
                found.push(filed.body);
            }
        });
        let mut offer = |filed: &Filed, place| {
            if is_near(filed.body as usize, place) {
                found.push(filed.body);
            }
        };
        self.shelf.search(disc, SEARCH_LEEWAY, |filed| offer(filed, |place| place == Place::Shelf));
        let strays = 0..self.strays.len();
        self.strays
            .scan(strays, disc, 1.0, &mut |filed| offer(filed, |place| place != Place::Nowhere));
    }

    /// Starts to load a body's entry.
    #[inline]
    pub fn prefetch(&self, body: usize) {
        prefetch_at(&self.entries, body);
    }

    /// Starts to load what a search about `point` will read: first where its cells start, and
    /// then, once that has come, their `discs`.
    #[inline]
    pub fn prefetch_near(&self, point: DVec2, discs: bool) {
        self.grid.prefetch(point, discs);
    }

    /// Ends a tick, once every body that had an event in it has been left out.
    pub fn end(&mut self, bodies: &[Body]) {
        self.shelve_idle(bodies);
        self.filing.clear();
    }

    fn shelve_idle(&mut self, bodies: &[Body]) {
        self.idle.retain(|&body| self.entries[body as usize].place == Place::Grid);
        self.idle_filings += self.idle.len();
        if self.idle_filings <= SHELVING_DELAY * bodies.len() {
            return;
        }
        self.idle_filings = 0;
        for &body in &self.idle {
            self.entries[body as usize].place = Place::Shelf;
        }
        let shelved = self.entries.iter().zip(0..).filter(|(entry, _)| entry.place == Place::Shelf);
        self.filing.clear();
        self.filing.extend(shelved.map(|(entry, body)| Filed { disc: entry.disc, body }));
        self.shelf.build(&self.filing);
        self.stances.clear();
        self.stances.extend(bodies.iter().map(Stance::of));
    }
}
