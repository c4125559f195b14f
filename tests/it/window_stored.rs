//! What games store when they are played in a window. These need what `window.rs` does.

use crate::support::{Desktop, Scratch};
use std::fs;

/// It counts its starts in `storage`, and has its name in `world.data`.
fn write_game(scratch: &Scratch, name: &str) {
    let manifest = format!("return {{ version = 1, title = '{name}', scene = 'main' }}");
    scratch.write(&format!("{name}/mod.lua"), manifest);
    let scene = format!(
        "return {{ setup = function()
           storage.starts = (storage.starts or 0) + 1
           world.data.starts, world.data.name = storage.starts, '{name}'
         end }}"
    );
    scratch.write(&format!("{name}/scenes/main.lua"), scene);
}

/// Starts `line`, presses `key` if there is one, and gives the name and count that it ends with.
fn play(scratch: &Scratch, line: &str, key: &str) -> String {
    let mut game = scratch.command();
    game.args(line.split(' ')).args(["--present", "softbuffer"]);
    let mut desktop = Desktop::start(scratch, game, "us");
    if !key.is_empty() {
        desktop.act(&format!("key {key}"));
        desktop.hear("the quick-save", |line| line.contains("quicksave-").then_some(()));
    }
    let data = &desktop.quit(0)["data"];
    format!("{} {}", data["name"].as_str().unwrap(), data["starts"])
}

#[test]
#[ignore = "needs a window"]
fn two_games_with_no_id_on_one_scene_keep_their_own_storage_and_quick_saves() {
    let scratch = Scratch::new(&[]);
    write_game(&scratch, "one");
    write_game(&scratch, "two");
    let shared = r#"{"version":1,"tables":[{"entries":[["starts",10]]}]}"#;
    scratch.write("data/carom/storage/scene-main.json", shared);
    assert_eq!(play(&scratch, "one", "F5"), "one 11");
    assert_eq!(play(&scratch, "two", "F5"), "two 11");
    assert_eq!(scratch.typed("replay quicksave.carom --json").json(0)["data"]["name"], "two");

    fs::rename(scratch.path("one"), scratch.path("moved")).unwrap();
    assert_eq!(play(&scratch, "main --mod moved --mod mod", ""), "one 12");
    assert_eq!(play(&scratch, "moved", "F9"), "one 11");
    scratch.typed("pack moved --out one.zip --json").json(0);
    assert_eq!(play(&scratch, "one.zip", ""), "one 14");
    assert_eq!(play(&scratch, "two/scenes/main.lua", ""), "two 12");

    fs::copy(scratch.path("two/scenes/main.lua"), scratch.path("main.lua")).unwrap();
    assert_eq!(play(&scratch, "main.lua", ""), "two 11");
}
