//! A coroutine is found wherever it is stored.

use super::*;

const RULE: &str = "rules/probe.lua";

/// Large data of many shapes, and some places in it.
const LARGE: &str = "local data = world.data
    data.list, data.map, data.tree = {}, {}, {}
    for i = 1, 3000 do data.list[i] = { x = i } data.map['k' .. i] = { i } end
    local function grow(node, depth)
      for side = 1, depth > 0 and 2 or 0 do node[side] = {} grow(node[side], depth - 1) end
    end
    grow(data.tree, 9)
    for i = 1, 200 do world.spawn({ x = 2 * i, data = { trail = table.create(300, 0) } }) end
    world.add_rule('probe')";
const PLACES: [&str; 7] = [
    "world.data.list[1777].x",
    "world.data.list[3001]",
    "world.data.map.k2048[2]",
    "world.data.tree[2][1][1][2][2][1][2][1][1].leaf",
    "world.bodies()[150].data.trail[123]",
    "self.note",
    "storage.note",
];

/// A game that runs `code` once, at tick 100.
fn spoiled_by(code: &str) -> Game {
    game(LARGE, &[(RULE, &script("tick", &format!("if world.tick == 100 then {code} end")))])
}

fn tick_of_first_fault(mut game: Game) -> u64 {
    while game.faults().is_empty() && game.ticks() < 400 {
        game.tick();
    }
    game.ticks()
}

#[test]
fn a_coroutine_is_found_in_the_same_tick_wherever_it_lies() {
    for place in PLACES {
        let mut original = spoiled_by(&format!("{place} = {{ coroutine.create(print) }}"));
        original.run(99);
        original.assert_sound();
        let restored = Game::from_snapshot(&original.snapshot()).unwrap();
        assert_eq!([original, restored].map(tick_of_first_fault), [100; 2], "{place}");
    }
}
