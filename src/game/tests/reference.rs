//! The editor definitions in `assets/api`, the reference page and the running game must all name
//! the same things.

use super::*;
use crate::check::DEFINITIONS;
use crate::source::ScriptKind;
use std::collections::BTreeSet;

const REFERENCE: &str = include_str!("../../../docs/reference.md");

type Names = BTreeSet<String>;

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

fn definition_lines() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.files().flat_map(|file| file.contents_utf8().unwrap().lines())
}

/// The `@field`s of a class, without those that it inherits.
fn fields(class: &str) -> Names {
    let opens = |line: &&str| line.strip_prefix("---@class ").map(word) == Some(class);
    let block = definition_lines().skip_while(|line| !opens(line));
    let block = block.take_while(|line| line.starts_with("---"));
    block.filter_map(|line| Some(word(line.strip_prefix("---@field ")?).to_owned())).collect()
}

/// Each function of `table`, with the rest of its line.
fn functions(table: &str) -> impl Iterator<Item = &'static str> {
    definition_lines().filter_map(move |line| {
        line.strip_prefix("function ")?.strip_prefix(table)?.strip_prefix(['.', ':'])
    })
}

/// What is in backticks in the first column of the reference's tables, under `heading`.
fn documented(heading: &str) -> Vec<&'static str> {
    let opens =
        |line: &&str| line.starts_with('#') && line.trim_start_matches('#').trim() == heading;
    let section = REFERENCE.lines().skip_while(|line| !opens(line)).skip(1);
    let rows = section.take_while(|line| !line.starts_with('#'));
    let cells = rows.filter_map(|row| row.strip_prefix("| ")?.split(" | ").next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

/// A world with no scene.
fn game_with(files: &[(&str, &str)]) -> Game {
    Game::new(Setup { scene: String::new(), ..setup("", files) }).unwrap()
}

/// The keys of the table `t` that `body` declares, in a Lua test.
fn keys_seen_by_a_test(body: &str) -> Names {
    let file =
        format!("return {{ list = function() {body} for key in pairs(t) do print(key) end end }}");
    let keeper = "return { react = function(_, _, _, hit) world.data.hit = hit end }";
    let mut game = game_with(&[("tests/keys.lua", &file), ("responses/keep.lua", keeper)]);
    game.run_test("tests/keys.lua", "list").unwrap();
    let printed = |note| if let Note::Print(line) = note { Some(line) } else { None };
    game.take_notes().into_iter().filter_map(printed).collect()
}

/// Compares the real members of `owner` with the class's and the page's, and the arguments of the
/// class's functions with the page's.
#[track_caller]
fn agree(owner: &str, class: &str, table: &str, real: &Names) {
    let mut defined = fields(class);
    defined.extend(functions(table).map(|rest| word(rest).to_owned()));
    assert_eq!(&defined, real, "assets/api (left) and the game (right) differ on {owner}");

    let rows = documented(&format!("`{owner}`"));
    let member = |row: &'static str| row.strip_prefix(owner)?.strip_prefix(['.', ':']);
    let members: Vec<&str> = rows.into_iter().filter_map(member).collect();
    let listed: Names = members.iter().map(|member| word(member).to_owned()).collect();
    assert_eq!(&listed, real, "the reference (left) and the game (right) differ on {owner}");
    for signature in functions(table).map(|rest| rest.trim_end_matches(" end")) {
        assert!(members.contains(&signature), "the reference lacks {owner}.{signature}");
    }
}

#[test]
fn tables_and_handles_have_the_members_described() {
    let rule = "return { init = function(self) self.t = world.after(1, 'tick') end,
        tick = function(self) world.data.timer = self.t end }";
    let mut game = game_with(&[("rules/r.lua", rule)]);
    game.console("world.add_rule('r')");
    game.tick();
    game.console("timer = world.data.timer");
    let start = "body, pad = world.spawn({}), world.add_pad({}) world.use_track('harbour')";
    game.console("wall = world.add_wall({ points = { 0, 5, 1, 5 } })");
    game.console("joint = world.add_joint({ kind = 'hinge', a = world.spawn({ x = 9 }) })");
    game.console("map = world.add_map('tanks', { solid = 'walls' })");
    game.console(&format!("{start} track = world.track"));
    for (owner, class, table) in [
        ("world", "World", "world"),
        ("input", "Input", "input"),
        ("draw", "Draw", "draw"),
        ("sound", "Sound", "sound"),
        ("body", "Body", "Body"),
        ("pad", "Pad", "Pad"),
        ("wall", "Wall", "Wall"),
        ("joint", "Joint", "Joint"),
        ("timer", "Timer", "Timer"),
        ("track", "Track", "Track"),
        ("map", "Map", "Map"),
    ] {
        let lines = game.complete(&format!("{owner}."));
        lines.iter().for_each(|line| drop(game.console(line)));
        agree(
            owner,
            class,
            table,
            &lines.iter().map(|line| line[owner.len() + 1..].into()).collect(),
        );
    }
}

#[test]
fn a_hit_and_the_test_kit_have_the_members_described() {
    let crash = "world.spawn({ vx = 60, responses = 'keep' }) world.spawn({ x = 1.5 }) test.step()";
    let wall = "world.add_wall({ points = { 1, -1, 1, 1 } })";
    let crashes = [crash.to_owned(), crash.replace("world.spawn({ x = 1.5 })", wall)];
    let keys =
        crashes.map(|crash| keys_seen_by_a_test(&format!("{crash} local t = world.data.hit")));
    agree("hit", "Hit", "Hit", &keys.into_iter().flatten().collect());
    agree("test", "Test", "test", &keys_seen_by_a_test("local t = test"));
}

#[test]
fn tables_given_to_the_host_take_the_keys_described() {
    let drawing = |call| format!("return {{ draw = function() {call} end }}");
    let rule = |call| format!("return {{ tick = function() {call} end }}");
    for (class, heading, script) in [
        ("BodySpec", "Keys of a body", rule("world.spawn(ODD)")),
        ("WallSpec", "Keys of a wall", rule("world.add_wall(ODD)")),
        ("PadSpec", "Keys of a pad", rule("world.add_pad(ODD)")),
        ("JointSpec", "Keys of a joint", rule("world.add_joint(ODD)")),
        ("RayOptions", "Keys of a ray", rule("world.raycast(0, 0, 0, 1, ODD)")),
        ("SoundOptions", "Keys of a sound", rule("sound.play('bump', ODD)")),
        ("TextStyle", "Keys of a text style", drawing("draw.text(0, 0, '', ODD)")),
        ("SpriteOptions", "Keys of a sprite", drawing("draw.sprite('a', 0, 0, 1, 0, ODD)")),
        ("MapOptions", "Keys of a map", rule("world.add_map('tanks', ODD)")),
        ("Camera", "Keys of a camera", drawing("draw.camera(ODD)")),
        ("Param", "Keys of a parameter", "return { params = { a = ODD } }".to_owned()),
    ] {
        // A key like no other makes the host list those that it knows.
        let mut game = game_with(&[("rules/odd.lua", &script.replace("ODD", "{ qqqqqqqq = 1 }"))]);
        game.apply(&Event::Console("world.add_rule('odd')".to_owned()));
        game.tick();
        game.draw(Default::default());
        let message = &game.errors()[0].message;
        let (_, choices) = message.split_once("the choices are ").expect(message);
        let real: Names = choices.split(", ").map(Into::into).collect();
        assert_eq!(fields(class), real, "{class}");
        assert_eq!(
            documented(heading).into_iter().map(Into::into).collect::<Names>(),
            real,
            "{heading}"
        );
    }
}

#[test]
fn each_kind_of_script_has_the_hooks_described() {
    let data = documented("Keys of a script");
    let hooks_of =
        |class: &str| fields(class).into_iter().filter(|name| !data.contains(&name.as_str()));
    let listed: Names =
        documented("Kinds and hooks").into_iter().map(|row| word(row).into()).collect();
    let script: String = listed.iter().map(|hook| format!("{hook} = function() end, ")).collect();
    let mut all = Names::new();
    for (kind, classes) in [
        (ScriptKind::Scene, &["Scene", "Rule", "Script"][..]),
        (ScriptKind::Rule, &["Rule", "Script"]),
        (ScriptKind::Task, &["Task", "Rule", "Script"]),
        (ScriptKind::Field, &["Field", "Script"]),
        (ScriptKind::Controller, &["Controller", "Script"]),
        (ScriptKind::Vehicle, &["Vehicle", "Script"]),
        (ScriptKind::Pad, &["PadScript", "Script"]),
        (ScriptKind::Response, &["Response", "Script"]),
    ] {
        let path = kind.path("all");
        let info = game_with(&[(&path, &format!("return {{ keys = {{}}, {script} }}"))])
            .check_script(&path);
        let real: Names = info.unwrap().hooks.into_iter().map(Into::into).collect();
        assert_eq!(classes.iter().copied().flat_map(hooks_of).collect::<Names>(), real, "{kind:?}");
        all.extend(real);
    }
    assert_eq!(listed, all);
}

#[test]
fn the_additions_to_the_standard_library_exist() {
    let mut game = game_with(&[]);
    for library in ["math", "table", "string", "coroutine", "bit32", "utf8"] {
        assert!(functions(library).next().is_some());
        for name in functions(library).map(word) {
            game.console(&format!("assert({library}.{name})"));
        }
    }
}
