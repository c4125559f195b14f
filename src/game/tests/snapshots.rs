//! A snapshot holds all that outlives a tick.

use super::*;
use crate::source::Param;

const RULE: &str = "rules/probe.lua";

/// Checks that running on from a snapshot, here or in another Lua state, is like never stopping.
#[track_caller]
fn assert_resumes(mut game: Game) {
    let snapshot = game.snapshot();
    game.run(90);
    let want = game.hash();
    assert_ne!(want, snapshot.hash());

    game.restore(&snapshot).unwrap();
    for mut game in [game, Game::from_snapshot(&snapshot).unwrap()] {
        assert_eq!(game.hash(), snapshot.hash());
        game.run(90);
        assert_eq!(game.hash(), want);
    }
}

#[test]
fn versions_faults_pads_contacts_and_ids_are_all_restored() {
    let start = "world.add_field('gravity') world.add_field({ 'attractor', strength = 9 })
        world.add_rule('probe') world.add_pad({ script = 'count', radius = 3 })
        world.add_wall({ x1 = -9, y1 = -1, x2 = 9, y2 = -1, responses = { 'bounce' } })
        for i = 1, 6 do world.spawn({ x = i - 3, y = i % 2, responses = { 'bounce' } }) end";
    let count = "return { enter = function(self) self.n = (self.n or 0) + 1 end }";
    let churn = "if world.tick % 7 == 0 then
        if self.last then self.last:remove() end
        self.last = world.spawn({ x = math.random(-8, 8), y = 4, z = 1, length = 1, width = 0.5 }) end";
    let mut game = game(start, &[("pads/count.lua", count), (RULE, &script("tick", churn))]);
    game.run(100);
    game.save(&[
        (RULE, &script("tick", "error('falls back')")),
        ("fields/gravity.lua", "return {"),
    ]);
    game.apply(&Event::Set { name: "attractor.strength".into(), value: Some(Param::Number(5.0)) });
    game.console("kept = world.bodies()[1]");
    game.run(10);
    game.apply(&Event::Key("a".into()));
    assert_eq!(game.faults().len(), 2);
    assert_resumes(game);
}

#[test]
fn cycles_and_shared_references_are_kept() {
    let start = "self.me = self self.ring = {} self.ring.next = self.ring
        world.data.a = { n = 0 } world.data.b = world.data.a world.data.all = world.data print(self)";
    let mut original = game(start, &[]);
    assert_eq!(
        original.take_notes(),
        [Note::Print("{ me = <cycle>, ring = { next = <cycle> } }".into())]
    );
    assert_eq!(original.data("all"), "<cycle>");
    let mut copy = Game::from_snapshot(&original.snapshot()).unwrap();
    assert_eq!(copy.console("world.data.a.n = 7 return world.data.all.b.n"), "7");
    assert_resumes(original);
}

#[test]
fn pairs_has_one_order_whatever_the_table_has_been_through() {
    let start = "world.data.t = { b = 1, a = 1, [2] = 1, [-1] = 1, [true] = 1 }
        for i = 1, 99 do world.data.t['gone' .. i] = 1 end
        for i = 1, 99 do world.data.t['gone' .. i] = nil end
        for i = 1, 3 do world.data.t[world.spawn({ x = 2 * i })] = 1 end";
    let list =
        "local keys = {} for key in pairs(world.data.t) do table.insert(keys, tostring(key)) end
        return table.concat(keys, ',')";
    let original = game(start, &[]);
    for mut game in [Game::from_snapshot(&original.snapshot()).unwrap(), original] {
        assert_eq!(game.console(list), r#""-1,2,a,b,true,body 1,body 2,body 3""#);
    }
}

#[test]
fn the_hash_sees_every_kind_of_state() {
    let start = "world.spawn({ name = 'ball' }) world.add_field('gravity')";
    let mut hashes = std::collections::HashSet::new();
    for line in [
        "",
        "world.data.n = 1",
        "world.find('ball').data.n = 1",
        "world.find('ball'):set({ x = 1e-300 })",
        "world.find('ball'):set({ color = '#123' })",
        "world.spawn({}):remove()",
        "world.add_pad({})",
        "world.set('gravity.strength', 1)",
        "world.finish()",
        "variable = 1",
    ] {
        let mut game = game(start, &[]);
        game.console(line);
        assert!(hashes.insert(game.hash()), "{line}");
    }
}
