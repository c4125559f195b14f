//! Objects and functions in stored data, and files of data.

use super::*;
use serde_json::json;

/// Like the popular ones, it copies methods down to subclasses, which it notes in a weak table.
const CLASS: &str = "return function(parent)
  local methods = parent and table.clone(parent.methods) or {}
  methods.__index = methods
  local class = { methods = methods, heirs = setmetatable({}, { __mode = 'k' }) }
  if parent then parent.heirs[class] = true end
  return setmetatable(class, {
    __call = function() return setmetatable({ class = class, n = 0 }, methods) end,
    __newindex = function(_, name, method)
      methods[name] = method
      for heir in pairs(class.heirs) do heir[name] = method end
    end,
  })
end";
const BASE: &str = "local class = require('lib/class') local Base = class()
  local _a, _b = class(Base), class(Base)
  function Base:step() self.n += 1 end return Base";
const HEIR: &str = "local Base = require('lib/base') local Heir = require('lib/class')(Base)
  function Heir:parent() return Base end return Heir";
const RULE: &str = "local Heir = require('lib/heir')
  return { init = function(self) self.it = Heir() end,
    tick = function(self) self.it:step() assert(self.it.class == Heir) world.data.n = self.it.n end }";

/// The base class is in use, and frozen, before its heir's file loads.
fn counting() -> Game {
    let files = [
        ("lib/class.lua", CLASS),
        ("lib/base.lua", BASE),
        ("lib/heir.lua", HEIR),
        ("rules/r.lua", RULE),
    ];
    game("world.data.base = require('lib/base')() world.add_rule('r')", &files)
}

#[test]
fn saving_a_class_changes_the_objects_that_exist_and_a_rewind_changes_them_back() {
    let mut game = counting();
    game.run(2);
    let before = game.snapshot();
    game.save(&[("lib/base.lua", &BASE.replace("+= 1", "+= 10"))]);
    let mut copy = Game::from_snapshot(&game.snapshot()).unwrap();
    for game in [&mut game, &mut copy] {
        game.run(2);
        game.console("world.data.base:step()");
        assert_eq!((game.data("n"), &game.data("base")["n"]), (json!(22), &json!(10)));
        game.assert_sound();
    }
    assert_eq!(game.hash(), copy.hash());
    game.restore(&before).unwrap();
    game.tick();
    assert_eq!(game.data("n"), 3);
}

#[test]
fn objects_fall_back_with_their_script() {
    let mut game = counting();
    game.tick();
    game.save(&[("lib/base.lua", &BASE.replace("+= 1", "+= nil"))]);
    game.run(3);
    game.assert_fault("lib/base.lua", 3, "arithmetic");
    assert_eq!(game.data("n"), 3);
}

#[test]
fn a_local_function_is_found_by_its_name_and_one_that_has_gone_keeps_its_code() {
    let rule = |locals: &str, stored: &str| {
        format!(
            "{locals} return {{ init = function(self) self.root = math.sqrt {stored} end,
            tick = function(self) world.data.n = self.root(self.f()) end }}"
        )
    };
    let first = rule("local function f() return 4 end", "self.f = f");
    let mut game = game("world.add_rule('r')", &[("rules/r.lua", &first)]);
    let second = rule("local a = {} local function f() return 9 end", "self.a = a self.f = f");
    game.save(&[("rules/r.lua", &second)]);
    game.tick();
    for spaces in 1..4 {
        game.save(&[("rules/r.lua", &rule(&" ".repeat(spaces), ""))]);
        game.tick();
    }
    let warned =
        |note: &Note| matches!(note, Note::Warning(w) if w.contains("local f in rules/r.lua"));
    assert!(game.take_notes().iter().any(warned));
    let mut copy = Game::from_snapshot(&game.snapshot()).unwrap();
    copy.console("world.data.n = 0");
    copy.tick();
    assert_eq!(copy.data("n"), 3);
    copy.assert_sound();
}

#[test]
fn a_script_that_changes_a_lib_as_it_loads_has_its_own_copy() {
    let changer = "local lib = require('lib/l') require('lib/plugin') lib.n += 1
        return { tick = function() world.data.own = lib.n\nlib.n = 0 end }";
    let files = [
        ("lib/l.lua", "return { n = 1 }"),
        ("lib/plugin.lua", "require('lib/l').n = 5 return true"),
        ("rules/r.lua", changer),
    ];
    let mut game = game("world.add_rule('r') world.data.shared = require('lib/l').n", &files);
    game.tick();
    assert_eq!((game.data("own"), game.data("shared")), (json!(6), json!(1)));
    game.tick();
    assert_eq!((game.data("own"), game.console("require('lib/l').n")), (json!(0), "1".into()));
}

#[test]
fn what_runs_in_a_lib_goes_on_as_a_save_gives_its_user_a_copy_or_takes_that_away() {
    let lib = "local jobs = {}
        return { add = function(job) table.insert(jobs, job) end,
                 run = function() for _, job in ipairs(jobs) do job.runs += 1 end end }";
    let user = |top: &str| {
        format!(
            "local lib = require('lib/l') {top}
            return {{ tick = function(self)
                if not self.job then self.job = {{ runs = 0 }} lib.add(self.job) end
                lib.run() world.data.runs = self.job.runs
            end }}"
        )
    };
    let mut game = game("world.add_rule('r')", &[("lib/l.lua", lib), ("rules/r.lua", &user(""))]);
    let adds = "lib.add({ runs = 0 })";
    for (round, top) in (1..).zip([adds, "", adds, "-- Again.", ""]) {
        game.run(10);
        assert_eq!(game.data("runs"), 10 * round, "before {top:?}");
        game.save(&[("rules/r.lua", &user(top))]);
        game = Game::from_snapshot(&game.snapshot()).unwrap();
    }
    game.assert_sound();
}

#[test]
fn a_table_saved_in_any_way_gives_the_same_rows() {
    let read = "local t = require('data/t.csv') return #t, t[1].x, t[1][2], t[2].name, t[2].x";
    for text in [
        "name,x\na,1.5\n\"b, c\",-2\n",
        "My table\r\n\r\nName;X\r\na;1,5\r\n;\r\nb, c;-2\r\n",
        "# name\tx\na\t1,5\nb, c\t-2",
    ] {
        let mut game = game("", &[("data/t.csv", text)]);
        assert_eq!(game.console(read), r#"2, 1.5, 1.5, "b, c", -2"#, "{text}");
    }
    for (text, want) in
        [("x\n1,5\n2,5", "2, 1.5"), ("1,2\n3,4", "2, 1"), ("who\nA B", "1, \"A B\"")]
    {
        let mut game = game("", &[("data/t.csv", text)]);
        assert_eq!(game.console("local t = require('data/t.csv') return #t, t[1][1]"), want);
    }
}

#[test]
fn data_is_frozen_and_reloads_and_a_bad_save_is_named() {
    let rule = "local net = require('data/net.json')
        return { tick = function() world.data.n = table.isfrozen(net.w) and net.w[3] end }";
    let files = [("rules/r.lua", rule), ("data/net.json", r#"{"w": [1, null, 3]}"#)];
    let mut game = game("world.add_rule('r')", &files);
    game.tick();
    assert_eq!(game.data("n"), 3);
    game.save(&[("data/net.json", r#"{"w": [1, 2, 4]}"#)]);
    game.save(&[("data/net.json", "{\n\"w\": [1, 2,, 5]}")]);
    game.tick();
    assert_eq!(game.data("n"), 4);
    game.assert_fault("data/net.json", 2, "not JSON");
}
