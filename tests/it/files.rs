//! Data, pictures and names as people have them.

use crate::support::Scratch;
use serde_json::json;

fn blank_png(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&vec![0; (side * side / 8) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

/// A mod whose scene draws `sprites/N.png` for each N from `first` to `last`, which are Lua.
fn gallery(first: &str, last: &str, count: u32, side: u32) -> Scratch {
    let draw = format!("for n = {first}, {last} do draw.sprite(tostring(n), 0, 0, 1) end");
    let scratch =
        Scratch::new(&[("scenes/test.lua", &format!("return {{ draw = function() {draw} end }}"))]);
    let picture = blank_png(side);
    (1..=count).for_each(|n| scratch.write(&format!("mod/sprites/{n}.png"), &picture));
    scratch
}

#[test]
fn a_sprite_that_cannot_be_drawn_fails_the_run() {
    for flags in [["--screenshot", "a.png"], ["--gif", "a.gif"]] {
        let report = gallery("1", "2", 1, 8192).run_with(1, &flags).json(1);
        let errors = &report["errors"];
        assert_eq!([&errors[0]["file"], &errors[1]["file"]], ["sprites/1.png", "sprites/2.png"]);
        assert!(errors[0]["message"].as_str().unwrap().contains("4096 a side"));
    }
}

#[test]
fn sprites_past_the_limit_are_named_unless_others_have_gone_from_view() {
    // With its halvings, each takes 4096² × 4 × 4/3 bytes, so twelve fit in 1 GiB.
    let report = gallery("1", "14", 14, 4096).run_with(1, &["--screenshot", "a.png"]).json(1);
    let errors = report["errors"].as_array().unwrap();
    assert_eq!(errors.len(), 2, "{errors:?}");
    assert!(errors[0]["message"].as_str().unwrap().contains("limit of 1024 MiB"));

    let in_turn = "math.min(world.tick // 3 + 1, 14)";
    gallery(in_turn, in_turn, 14, 4096).run_with(45, &["--gif", "a.gif"]).json(0);
}

#[test]
fn a_name_is_found_whether_its_accents_are_stored_with_their_letters_or_apart() {
    let (whole, apart) = ("caf\u{e9}", "cafe\u{301}");
    for (stored, asked) in [(whole, apart), (apart, whole)] {
        let setup = format!(
            "sound.play('{asked}') world.data.n = require('data/{asked}.csv')[1]['{whole}']"
        );
        let scratch =
            Scratch::scene(&setup, &[(&format!("data/{stored}.csv"), &format!("{stored},m\n7,8"))]);
        scratch.write(&format!("mod/sounds/{stored}.mp3"), include_bytes!("../samples/tone.mp3"));
        assert_eq!(scratch.run(2)["data"]["n"], 7);
        scratch.write("mod/mod.lua", "return { version = 1, title = 'A', scene = 'test' }");
        assert_eq!(scratch.typed("pack mod --out game.zip").status, Some(0));
        assert_eq!(
            scratch.typed("run test --mod game.zip --ticks 2 --json").json(0)["data"]["n"],
            7
        );
    }
}

#[test]
fn a_long_table_loads_up_to_the_limit_and_is_refused_past_it() {
    let setup = "local t = require('data/t.csv') world.data.read = { #t, t[#t].z }";
    let table = |rows| format!("x,y,z\n{}", "1,2,3\n".repeat(rows));
    let report = Scratch::scene(setup, &[("data/t.csv", &table(50_000))]).run(0);
    assert_eq!(report["data"]["read"], json!([50_000, 3]));

    let wide: String = (0..5000).map(|column| format!("c{column},")).collect();
    for text in [table(1_048_577), format!("{wide}\n{}", "1,2\n".repeat(5000))] {
        Scratch::scene(setup, &[("data/t.csv", &text)]).run_with(0, &[]).refused(&["a limit of"]);
    }
}

#[test]
fn check_gives_the_rig_the_data_that_a_scene_would_give_later() {
    let check = |late: &str, react: &str, status| {
        let scene =
            format!("return {{ tick = function() if world.tick == 9000 then {late} end end }}");
        let response = format!("return {{ react = function(_, body)\n{react}\nend }}");
        let files = [("scenes/s.lua", &*scene), ("responses/r.lua", &response)];
        Scratch::new(&files).typed("check mod --json").json(status)
    };
    let counts = "body.data.hits += 1";
    for (late, react) in [
        ("world.spawn({ responses = 'r', data = { tags = { 1, 2 }, hits = -0.5 } })", counts),
        ("local ball = world.spawn({ responses = 'r' }) ball.data.hits = 0", counts),
        ("world.data.log = {}", "table.insert(world.data.log, 1)"),
    ] {
        assert_eq!(check(late, react, 0)["warnings"], json!([]), "{late}");
    }
    let late = "world.spawn({ responses = 'r', data = { hits = 0, owner = world.spawn({}) } })";
    assert_eq!(check(late, "body.data.owner:set({ vx = 1 })", 0)["warnings"][0]["line"], 2);
    for (react, line) in [("body.data.hist += 1", 2), ("body.data.hits += 1\nerror('no')", 3)] {
        let error = &check(late, react, 1)["errors"][0];
        assert!(
            error["line"] == line && error["message"].as_str().unwrap().contains("rig"),
            "{error}"
        );
    }
}

#[test]
fn no_output_replaces_a_loaded_save_a_mods_file_or_another_output() {
    let scratch = Scratch::scene("", &[("data/table.csv", "a\n1\n")]);
    scratch.run_with(1, &["--save", "s", "--record", "r"]).json(0);
    scratch.typed("run --load s --profile s").refused(&["is being read"]);
    scratch.typed("run --load s --storage s").refused(&["is being read"]);
    scratch.typed("replay r --mod mod --trace mod/data/table.csv").refused(&["is being read"]);
    scratch.typed("run gas --record x --save ./x").refused(&["two outputs"]);
    scratch.typed("run --load s --save s --ticks 1 --json").json(0);
}
