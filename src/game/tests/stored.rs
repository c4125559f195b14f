//! Stored data is scanned a share at a time, and nothing hides from that.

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
fn a_flaw_is_found_within_a_round_wherever_it_lies_and_a_replay_finds_it_in_the_same_tick() {
    let flaws = ["{ coroutine.create(print) }", "{ [{}] = 1 }", "{ setmetatable({}, {}) }"];
    for (place, flaw) in PLACES.into_iter().zip(flaws.into_iter().cycle()) {
        let mut original = spoiled_by(&format!("{place} = {flaw}"));
        original.run(99);
        original.assert_sound();
        let replayed = Game::from_snapshot(&original.snapshot()).unwrap();
        let found = tick_of_first_fault(original);
        assert!((100..164).contains(&found), "{place} at {found}");
        assert_eq!(tick_of_first_fault(replayed), found, "{place}");
    }
}

#[test]
fn nesting_counts_by_the_shortest_way() {
    let chain =
        "local last for i = 1, 300 do last = { before = last } ALSO end world.data.last = last";
    let listed = spoiled_by(&chain.replace("ALSO", "world.bodies()[1].data.trail[i] = last"));
    assert_eq!(tick_of_first_fault(listed), 400);
    assert!(tick_of_first_fault(spoiled_by(&chain.replace("ALSO", ""))) < 164);
}

#[test]
fn a_body_keeps_its_turn_while_others_are_removed_before_it() {
    let code = "world.bodies()[1]:remove()
        if world.tick == 100 then world.bodies()[90].data.key = { [{}] = 1 } end";
    assert!(tick_of_first_fault(game(LARGE, &[(RULE, &script("tick", code))])) < 164);
}
