//! Watching stored data for flaws as the game runs, at an even cost.

use super::audit::audit;
use super::dispatcher::Dispatcher;
use crate::script::state::{Entity, State, WorkLists};
use crate::script::store::{Allowed, ROUND, Scan, Turn};
use crate::script::vm::Peek;
use mlua::RegistryKey;

/// Scans a share of the data, and audits if that has a flaw. Code that is only `age` ticks old is the
/// likeliest to store one, so at first all the data is scanned now and then.
pub fn patrol(hooks: &Dispatcher, age: u64) {
    let tick = hooks.state.borrow().status.tick;
    let is_new = age < ROUND && age.is_power_of_two();
    if (is_new || !is_sound(hooks, Turn::at(tick))) && !is_sound(hooks, Turn::WHOLE) {
        audit(hooks);
    } else if tick.is_multiple_of(ROUND) {
        hooks.forget_unused();
    }
}

fn is_sound(hooks: &Dispatcher, turn: Turn) -> bool {
    let lists = hooks.state.borrow_mut().work_lists();
    let (state, definitions) = (hooks.state.borrow(), &hooks.runtime.definitions);
    let track = state.circuit.as_ref().map(|circuit| circuit.table.to_pointer().addr());
    hooks.runtime.vm.peek(|peek| {
        let mut storage = Scan::new(definitions, Allowed::PlainData, None);
        add(&mut storage, peek, state.carried.storage.iter(), turn);
        let mut others = Scan::new(definitions, Allowed::Everything, track);
        add_due_roots(&mut others, peek, (&state, &lists), turn);
        storage.finds_no_flaw() && others.finds_no_flaw()
    })
}

/// Things are dealt by their ids, so that each keeps its turn when others come and go.
fn add_due_roots<'a>(
    scan: &mut Scan<'a>,
    peek: Peek<'a>,
    (state, lists): (&State, &WorkLists),
    turn: Turn,
) {
    let deal = turn.deal(state.root.scripts().len());
    add(scan, peek, state.root.data.iter().chain(&state.console), turn);
    add(scan, peek, state.carried.handed.iter(), turn);
    for place in deal.due_below(state.root.scripts().len()) {
        add(scan, peek, state.root.scripts()[place].self_table.get().into_iter(), deal.turn);
    }

    let deal = turn.deal(state.bodies.len());
    let by_turn = lists.by_turn.borrow();
    for &index in deal.due_below(by_turn.len()).flat_map(|hand| &by_turn[hand]) {
        add(scan, peek, tables_of(&state.bodies[index as usize]), deal.turn);
    }

    let pads = state.world.pads().iter().map(|pad| pad.id.0).zip(&state.pads);
    let fixtures = pads.chain(state.walls.iter().map(|(id, wall)| (id.0, wall)));
    let deal = turn.deal(state.pads.len() + state.walls.len());
    for (_, entity) in fixtures.filter(|&(id, _)| deal.is_due(id.into())) {
        add(scan, peek, tables_of(entity), deal.turn);
    }

    let deal = turn.deal(state.timers.waiting.len());
    let due = state.timers.waiting.iter().filter(|&(&id, _)| deal.is_due(id.into()));
    let live = due.filter(|(_, timer)| timer.is_live());
    add(scan, peek, live.map(|(_, timer)| &timer.arguments), deal.turn);
}

fn tables_of(entity: &Entity) -> impl Iterator<Item = &RegistryKey> {
    entity.scripts().iter().filter_map(|script| script.self_table.get()).chain(&entity.data)
}

fn add<'a, 'k>(
    scan: &mut Scan<'a>,
    peek: Peek<'a>,
    roots: impl Iterator<Item = &'k RegistryKey>,
    turn: Turn,
) {
    roots.filter_map(|key| peek.table(key)).for_each(|table| scan.add_root(table, turn));
}
