//! Ordinary Lua is state: it is rewound, saved and reloaded.

use super::*;
use crate::replay::Difference;
use serde_json::json;

const RULE: &str = "rules/r.lua";
const LIB: &str = "lib/l.lua";

/// A rule with `top` at its top level, whose `tick` puts the value of `seen` in `world.data.seen`.
fn rule(top: &str, init: &str, tick: &str, seen: &str) -> String {
    format!(
        "{top}\nreturn {{ init = function(self) {init} end,\n\
        tick = function(self) {tick}\nworld.data.seen = {seen} end }}"
    )
}

fn playing(rule: &str, ticks: u32) -> Game {
    let mut game = game("world.add_rule('r')", &[(RULE, rule)]);
    game.run(ticks);
    game
}

/// Checks what is seen after five ticks: straight, after a rewind, and in another Lua state.
#[track_caller]
fn assert_seen(rule: &str, want: Value) {
    assert_seen_with("return {}", rule, want);
}

/// The same, with `lib` as the text of `lib/l`.
#[track_caller]
fn assert_seen_with(lib: &str, rule: &str, want: Value) {
    let mut game = game("world.add_rule('r')", &[(RULE, rule), (LIB, lib)]);
    game.run(3);
    let snapshot = game.snapshot();
    game.run(2);
    game.assert_sound();
    assert_eq!(game.data("seen"), want, "{rule}");
    let hash = game.hash();
    game.restore(&snapshot).unwrap();
    for mut game in [game, Game::from_snapshot(&snapshot).unwrap()] {
        game.run(2);
        assert_eq!((game.data("seen"), game.hash()), (want.clone(), hash), "{rule}");
    }
}

#[test]
fn file_level_locals_and_tables_are_rewound_and_keep_their_identity() {
    assert_seen(&rule("local n = 0", "", "n += 1", "n"), json!(5));
    assert_seen(
        &rule("local t = { inner = {} }", "", "table.insert(t.inner, 1)", "#t.inner"),
        json!(5),
    );
    let modes = "local MODES = { chase = { n = 0 } }";
    let same = "self.mode == MODES.chase and MODES.chase.n";
    assert_seen(&rule(modes, "self.mode = MODES.chase", "self.mode.n += 1", same), json!(5));
}

#[test]
fn closures_share_their_locals_after_a_restore() {
    let init = "local n = 0 self.add = function() n += 2 end self.get = function() return n end";
    assert_seen(&rule("", init, "self.add()", "self.get()"), json!(10));
    let made = "self.it = setmetatable({}, { __index = function(_, key) return key .. '!' end })";
    assert_seen(&rule("", made, "", "self.it.hey"), json!("hey!"));
    let timer = "local n = 0 world.every(0, function(own, step) n += step own.n = n end, 3)";
    assert_seen(&rule("", timer, "", "self.n"), json!(12));
    let words = "self.word = ('a b c d e f'):gmatch('%a')";
    assert_seen(&rule("", words, "", "self.word()"), json!("e"));
    let compiled = "self.f = loadstring('local n = 0 return function() n += 1 return n end')()";
    assert_seen(&rule("", compiled, "", "self.f()"), json!(5));
}

#[test]
fn objects_as_keys_come_in_the_order_in_which_they_were_made() {
    let init = "local all = {} self.set = {}
        for i = 1, 30 do all[i] = i % 2 == 0 and {} or function() end end
        for i = 30, 1, -1 do self.set[all[i]] = i end";
    let want = json!((1..=30).collect::<Vec<_>>());
    for over in ["self.set", "pairs(self.set)", "next, self.set"] {
        let tick = format!("local list = {{}} for _, i in {over} do table.insert(list, i) end");
        assert_seen(&rule("", init, &tick, "list"), want.clone());
    }
}

#[test]
fn a_length_depends_on_the_keys_alone() {
    let mut game = game("", &[]);
    let sweep = "for holes = 0, 2047 do
        local up, down, carved = {}, {}, table.create(40, 1)
        for i = 1, 11 do up[i] = bit32.btest(holes, 2 ^ (i - 1)) or nil end
        for i = 11, 1, -1 do down[i] = up[i] end
        for i = 1, 40 do carved[i] = up[i] end
        assert(#up == #down and #up == #carved and up[#up + 1] == nil and (#up == 0 or up[#up]))
      end return true";
    assert_eq!(game.console(sweep), "true");
}

#[test]
fn a_chain_may_be_of_any_length() {
    let init = "for i = 1, 50000 do self.head = { next = self.head } end";
    let count = "local n, at = 0, self.head while at do n, at = n + 1, at.next end";
    assert_seen(&rule("", init, count, "n"), json!(50_000));
}

#[test]
fn a_string_that_is_stored_twice_is_held_once() {
    let init = "self.list = table.create(1000, ('x'):rep(100000))";
    assert!(playing(&rule("", init, "", "0"), 1).snapshot().weight(None) < 200_000);
}

#[test]
fn preparing_a_snapshot_changes_neither_it_nor_a_restore() {
    let rule = "local own = {}
        return { scenes = '*', tick = function(self)
            self.list = self.list or {}
            if world.tick % 15 == 0 then
                self.many = {}
                for n = 1, 21000 do self.many[n] = { n } end
            end
            for _, list in { own, self.list } do
                for _ = 1, 9 do table.insert(list, { tick = world.tick }) end
                table.remove(list, 2).tick = -1
                list[#list // 2].tick += 1
            end
        end }";
    let [mut plain, mut prepared] = [(); 2].map(|()| game("", &[("rules/lists.lua", rule)]));
    let run = |game: &mut Game, ticks| {
        for _ in 0..ticks {
            game.tick();
            game.prepare_snapshot();
        }
    };
    run(&mut prepared, 20);
    let earlier = prepared.snapshot();
    run(&mut prepared, 20);
    prepared.restore(&earlier).unwrap();
    run(&mut prepared, 15);
    prepared.snapshot();
    run(&mut prepared, 15);
    plain.run(50);
    plain.assert_sound();
    assert_eq!(prepared.hash(), plain.hash());
}

#[test]
fn a_snapshot_shares_what_has_not_changed() {
    let init = "self.rows = {} for i = 1, 20000 do self.rows[i] = { n = 0 } end";
    let mut game = playing(&rule("", init, "self.rows[7].n += 1", "0"), 1);
    let first = game.snapshot();
    game.tick();
    assert!(game.snapshot().weight(Some(&first)) * 100 < first.weight(None));
}

#[test]
fn a_save_keeps_what_play_changed_unless_it_changes_what_the_file_puts_there() {
    let text = |top: &str| rule(top, "", "n += 1 t.a += 1 t.b += 1", "{ n, t.a, t.b }");
    let mut game = playing(&text("local n, t = 0, { a = 0, b = 0 }"), 3);
    game.save(&[(RULE, &text("local n, t = 0, { a = 0, b = 50 }"))]);
    game.tick();
    assert_eq!(game.data("seen"), json!([4, 4, 51]));
    game.save(&[(RULE, &text("local n, t = 100, { a = 0, b = 50 }"))]);
    game.tick();
    assert_eq!(game.data("seen"), json!([101, 5, 52]));
    game.apply(&Event::Restart { scene: None });
    game.tick();
    assert_eq!(game.data("seen"), json!([101, 1, 51]));
}

#[test]
fn a_stored_closure_runs_the_new_code_with_its_old_locals() {
    let text = |step: u32| {
        let init = format!("local n = 0\nself.f = function()\nn += {step} return n end");
        rule("", &init, "", "self.f()")
    };
    let mut game = playing(&text(1), 3);
    let before = game.snapshot();
    game.save(&[(RULE, &format!("\n\n{}", text(10)))]);
    game.tick();
    assert_eq!(game.data("seen"), 13);
    game.restore(&before).unwrap();
    game.tick();
    assert_eq!(game.data("seen"), 4);
}

#[test]
fn a_list_that_both_play_and_a_save_have_resized_keeps_what_each_has_added() {
    let tick = "if world.tick == 1 then table.remove(list, 1) list[2], list[3] = 'x', 'y' end";
    let mut game = playing(&rule("local list = { 'a', 'b' }", "", tick, "list"), 1);
    game.save(&[(RULE, &rule("local list = { 'a', 'b', 'c', 'd' }", "", tick, "list"))]);
    game.tick();
    assert_eq!(game.data("seen"), json!(["b", "c", "d", "x", "y"]));
}

#[test]
fn a_closure_is_found_again_as_a_key_and_among_new_neighbours() {
    let text = |more: &str, value: u32| {
        let init = format!(
            "self.other = function()\nreturn world.time end\n{more}
            self.f = function()\nlocal answer = {value} return answer end set[self.f] = true"
        );
        rule("local set = {}", &init, "", "set[self.f] and self.f()")
    };
    let mut game = playing(&text("", 1).replace("self.f = function()", "self.f = function( )"), 1);
    game.save(&[(RULE, &text("self.new = function()\nprint('hello') end", 2))]);
    game.tick();
    assert_eq!(game.data("seen"), 2);
}

#[test]
fn what_a_lib_keeps_privately_of_an_object_made_at_the_top_level_is_saved() {
    let lib = "local private = setmetatable({}, { __mode = 'k' })
        return function()
          local it = {} private[it] = { n = 0 }
          return function() private[it].n += 1 return private[it].n end
        end";
    let text = rule("local count = require('lib/l')()", "", "", "count()");
    let mut game = game("world.add_rule('r')", &[(RULE, &text), ("lib/l.lua", lib)]);
    game.run(3);
    let mut loaded = Game::from_snapshot(&game.snapshot()).unwrap();
    loaded.tick();
    assert_eq!(loaded.data("seen"), 4);
}

#[test]
fn draw_changes_nothing_through_a_local() {
    let text = "local n, t = 0, { n = 0 } return { draw = function() n += 1 t.n += 1 end,
        tick = function() world.data.seen = n + t.n end }";
    let mut game = playing(text, 1);
    let hash = game.hash();
    game.draw(Default::default());
    assert_eq!(game.hash(), hash);
    game.tick();
    game.assert_sound();
    assert_eq!(game.data("seen"), 0);
}

#[test]
fn a_coroutine_is_refused_at_the_line_that_stores_it() {
    let tick = "local job = coroutine.wrap(function() end)\nself.jobs = { job }\nself.n = 1";
    playing(&rule("", "", tick, "0"), 1).assert_fault(RULE, 4, "holds a coroutine");
    let passing = "coroutine.wrap(function() coroutine.yield(7) end)()";
    assert_seen(&rule("", "", "", passing), json!(7));
}

#[test]
fn require_takes_dots_folders_and_names_that_are_worked_out() {
    let files = [
        ("lib/pack/init.lua", "return { name = ..., part = require(... .. '.part') }"),
        ("lib/pack/part.lua", "return ..."),
        (RULE, &rule("local pack = require('lib.pack')", "", "", "{ pack.name, pack.part }")),
    ];
    let mut game = game("world.add_rule('r')", &files);
    game.tick();
    assert_eq!(game.data("seen"), json!(["lib.pack", "lib.pack.part"]));
    game.save(&[("lib/pack/part.lua", "return 'saved'")]);
    game.tick();
    assert_eq!(game.data("seen"), json!(["lib.pack", "saved"]));
}

#[test]
fn require_gives_luaus_libraries_and_nothing_else_of_the_globals() {
    assert_seen(&rule("local max = require('math').max", "", "", "max(2, 3)"), json!(3));
    for name in ["os", "io", "world", "print"] {
        game(&format!("require('{name}')"), &[]).assert_fault("scenes/test.lua", 2, "no file");
    }
}

#[test]
fn a_lib_that_returns_nothing_gives_its_globals() {
    let lib = |step: u32| format!("total = 0 Sum = {{}} function Sum.add() total += {step} end");
    let rule = rule("local l = require('lib/l')", "self.l = l", "l.Sum.add()", "self.l.total");
    assert_seen_with(&lib(2), &rule, json!(5 * 2));

    let mut game = game("world.add_rule('r')", &[(RULE, &rule), (LIB, &lib(2))]);
    game.run(3);
    game.save(&[(LIB, &lib(100))]);
    game.tick();
    assert_eq!(game.data("seen"), 3 * 2 + 100);
}

#[test]
fn a_libs_clocks_read_the_games_time() {
    let lib = "return { loaded_at = os.time(), clock = os.clock, time = os.time }";
    let seen = "{ l.loaded_at, self.clock() == world.time, world.time > 0, l.time() }";
    let rule = rule("local l = require('lib/l')", "self.clock = l.clock", "", seen);
    assert_seen_with(lib, &rule, json!([0, true, true, 0]));

    let mut game = game("world.add_rule('r')", &[(RULE, &rule), (LIB, lib)]);
    game.run(150);
    game.save(&[(LIB, &format!("{lib} -- saved"))]);
    game.tick();
    assert_eq!(game.data("seen"), json!([0, true, true, 2]));
}

#[test]
fn loadstring_has_its_callers_sandbox_and_budget() {
    for (text, words) in [("while true do end", "budget"), ("return os.time()", "os")] {
        let faults = playing(&rule("", "", &format!("loadstring('{text}')()"), "0"), 1).faults();
        assert!(faults[0].message.contains(words), "{faults:?}");
    }
    assert!(game("", &[]).console(r"return loadstring('\6\3\0')").starts_with("nil, "));
}

#[test]
fn a_difference_is_named_by_its_path() {
    let tick = "if input.down('x') then CHANGE end";
    for (change, want) in [
        ("self.list[1].n = 2", "self.list[1].n of rules/r.lua is 2, and was 1"),
        ("self.list[2] = 'a'", "self.list[2] of rules/r.lua is \"a\", and was nil"),
        ("n = nil", "local n of rules/r.lua is nil, and was 1"),
        ("world.data.a = true", "world.data.a is true, and was nil"),
    ] {
        let text = rule("local n = 0", "n = 1 self.list = { { n = 1 } }", tick, "0");
        let [mut changed, mut game] = [(); 2].map(|()| playing(&text.replace("CHANGE", change), 1));
        let difference =
            |changed: &Game, game: &Game| Difference::in_state(&Difference::observe(changed), game);
        assert_eq!(difference(&changed, &game), None);
        changed.apply(&Event::Down("x".into()));
        changed.tick();
        game.tick();
        assert_eq!(difference(&changed, &game).unwrap().what, want);
    }
}
