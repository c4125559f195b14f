use super::*;
use crate::game::Setup;
use crate::message::{Event, Note};
use crate::replay::fixture::hop;
use crate::source::Source;

const SAMPLE: &[u8] = include_bytes!("../../tests/samples/storage-v1.json");

#[test]
fn the_sample_of_version_1_is_read_whole_and_written_the_same() {
    let storage = format::decode(SAMPLE).unwrap();
    let mut game = Game::new(Setup { storage, ..hop() }).unwrap();
    let line = r#"local s = storage
        assert(s.best == 61.25 and s.far == math.huge and s.name == "Zoë" and s.raw == "\255\0")
        assert(s.self == s and s[true] == false and s.ghost[2] == 2.5 and s.ghost[-0.5] == "half")
        return table.isfrozen(s.ghost)"#;
    game.apply(&Event::Console(line.to_owned()));
    assert_eq!(game.take_notes(), [Note::Console(Ok("false".to_owned()))]);
    let thawed = str::from_utf8(SAMPLE).unwrap().trim().replace(r#","frozen":true"#, "");
    assert_eq!(format::encode(&game.storage()), thawed.as_bytes());
}

#[test]
fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.json");
    let dangling = br#"{"version":1,"tables":[{"list":[{"table":1}]}]}"#;
    let bad_key = br#"{"version":1,"tables":[{"entries":[[{"number":"NaN"},1]]}]}"#;
    for (number, damaged) in (1..).zip([&SAMPLE[..40], b"\0\xff\0", b"[]", dangling, bad_key]) {
        fs::write(&path, damaged).unwrap();
        let (_, held, warning) = StorageFile::open(&path).unwrap();
        let aside = format!("s.json.damaged-{number}");
        assert!(held.is_empty() && warning.unwrap().contains(&aside) && !path.exists());
        assert_eq!(fs::read(folder.path().join(aside)).unwrap(), damaged);
    }
}

#[test]
fn a_newer_releases_file_is_left_where_it_is() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), r#"{"version":2,"other":[]}"#).unwrap();
    let why = StorageFile::open(file.path()).err().unwrap().to_string();
    assert!(why.contains("version 2") && file.path().exists(), "{why}");
}

#[test]
fn no_name_reaches_another_games_file_or_leaves_the_folder() {
    let ids =
        ["golf", "Golf", "../golf", "x/../carom-golf"].map(|id| Identity::Declared(id.into()));
    let all = ids.into_iter().chain([Identity::BuiltIn("golf".into())]);
    let keys: Vec<String> = all.map(|identity| identity.first_key()).collect();
    assert_eq!(keys[0], "game-golf");
    for (number, key) in keys.iter().enumerate() {
        assert!(!key.contains('/'));
        assert!(keys[..number].iter().all(|other| !other.eq_ignore_ascii_case(key)));
    }
}

/// A data folder, and games beside it that all start on the scene `main`.
struct Computer(tempfile::TempDir);

impl Computer {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Plays the game at `place`, each of whose scripts is one letter of `scripts`. It adds `mark`
    /// to its storage, and gives all that is then there.
    fn play(&self, place: &str, title: Option<&str>, scripts: &str, mark: &str) -> String {
        let place = self.path(place);
        match place.extension() {
            Some(_) => fs::write(&place, scripts).unwrap(),
            None => fs::create_dir_all(&place).unwrap(),
        }
        let script = |(number, text)| Source::new(&format!("lib/{number}.lua"), "", text);
        let files: Vec<_> = scripts.split_inclusive(|_| true).enumerate().map(script).collect();
        let traits = Traits::new("main", &place, title.map(str::to_owned), &files);
        let key = Identity::Undeclared(traits).register(&self.path("data")).unwrap();
        let file = storage_path(&self.path("data"), &key);
        let stored = fs::read_to_string(&file).unwrap_or_default() + mark;
        self.write(&file, &stored);
        stored
    }

    fn write(&self, file: &Path, text: &str) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// As a move to another disk does it.
    fn rename(&self, from: &str, to: &str) {
        fs::create_dir(self.path(to)).unwrap();
        fs::remove_dir(self.path(from)).unwrap();
    }
}

#[test]
fn games_on_one_scene_each_start_from_what_they_once_shared_and_then_stay_apart() {
    let computer = Computer::new();
    computer.write(&computer.path("data/storage/scene-main.json"), "0");
    for round in ["", "1"] {
        assert_eq!(computer.play("one/mod", None, "ab", round), format!("0{round}"));
        assert_eq!(computer.play("two/mod", None, "ac", "2").replace('2', ""), "0");
        assert_eq!(computer.play("three", Some("Game"), "d", "3").replace('3', ""), "0");
        assert_eq!(computer.play("four", Some("Game"), "e", "4").replace('4', ""), "0");
    }
    let key = Identity::BuiltIn("main".into()).register(&computer.path("data")).unwrap();
    assert_eq!(fs::read(storage_path(&computer.path("data"), &key)).unwrap(), b"0");
}

#[test]
fn a_game_is_known_again_when_it_is_edited_renamed_moved_or_packed() {
    let (computer, title) = (Computer::new(), Some("Moon Golf"));
    computer.play("draft", None, "abc", "1");
    computer.rename("draft", "golf");
    assert_eq!(computer.play("golf", None, "abd", "2"), "12");
    assert_eq!(computer.play("golf", title, "xyz", "3"), "123");
    computer.rename("golf", "moved");
    assert_eq!(computer.play("moved", title, "uvw", "4"), "1234");
    // A copy starts from the original, and goes its own way.
    assert_eq!(computer.play("game.zip", title, "uvw", "5"), "12345");
    assert_eq!(computer.play("moved", title, "uvw", "6"), "12346");
    assert_eq!(computer.play("game.zip", title, "new", "7"), "123457");
    // Other games take the names that it has had.
    assert_eq!(computer.play("game.zip", Some("Other"), "pqr", "8"), "8");
    assert_eq!(computer.play("draft", None, "ghi", "9"), "9");
}

#[test]
#[cfg(unix)]
fn a_folder_that_is_renamed_on_its_disk_is_known_whatever_else_has_changed() {
    let computer = Computer::new();
    computer.play("draft", None, "a", "1");
    fs::rename(computer.path("draft"), computer.path("golf")).unwrap();
    let disk_has_birth_times = computer.path("golf").metadata().unwrap().created().is_ok();
    assert_eq!(computer.play("golf", None, "b", "2") == "12", disk_has_birth_times);
}

#[test]
fn a_record_of_version_1_is_read() {
    let computer = Computer::new();
    let record = include_str!("../../tests/samples/game-record-v1.json");
    computer.write(&computer.path("data/games/mod-main-1.json"), record);
    computer.write(&computer.path("data/storage/mod-main-1.json"), "0");
    assert_eq!(computer.play("here", Some("Moon Golf"), "a", "1"), "01");
}

/// A running copy of a game, which stores at `path`.
struct Running(Game, StorageFile);

impl Running {
    fn start(path: &Path) -> Self {
        let (file, storage, _) = StorageFile::open(path).unwrap();
        Self(Game::new(Setup { storage, ..hop() }).unwrap(), file)
    }

    #[track_caller]
    fn run(&mut self, line: &str) {
        self.0.apply(&Event::Console(format!("local s = storage {line}")));
        let notes = self.0.take_notes();
        assert!(matches!(notes[..], [] | [Note::Console(Ok(_))]), "{line}: {notes:?}");
        self.1.flush(&self.0).unwrap();
    }
}

#[test]
fn two_running_copies_keep_each_others_changes() {
    for [start, first, second, holds] in [
        ["", "s.a = 1", "s.b = 2", "s.a == 1 and s.b == 2"],
        ["s.a, s.b = 1, 1", "s.a = nil", "s.b = 2", "s.a == nil and s.b == 2"],
        ["s.a, s.b = 1, 1", "s.a = 2", "s.b = nil", "s.a == 2 and s.b == nil"],
        ["s.a = 0", "s.a = 1", "s.a = 2", "s.a == 2"],
        ["s.a = 0 / 0", "s.a = 1", "s.b = 2", "s.a == 1"],
        ["", "s.t = { u = { a = 1 } }", "s.t = { u = { b = 2 } }", "s.t.u.a + s.t.u.b == 3"],
        ["s.t = {}", "s.t[1] = 'a'", "s.t[2] = 'b'", "table.concat(s.t) == 'ab'"],
        ["s.t = { {}, {} }", "s.t[1].a = 1", "s.t[2].b = 2", "s.t[1].a + s.t[2].b == 3"],
        ["s.t = { 1, 2, 3 }", "s.t[3] = nil", "s.a = 1", "#s.t == 2"],
        ["s.t = { 1, 2 }", "s.t[2] = nil", "s.t[3] = 3", "table.concat(s.t) == '123'"],
        ["", "s.t = { 1, 2, 3 }", "s.t = { 4, 5 }", "table.concat(s.t) == '45'"],
        ["", "s.t = table.freeze({ a = 1 })", "s.t = table.freeze({ b = 2 })", "s.t.a == nil"],
        ["s.t = table.freeze({ 1 })", "s.t = table.freeze({ 2 })", "s.a = 1", "s.t[1] == 2"],
        ["s.t = { s }", "s.u = s.t", "s.t.a = 1", "s.u == s.t and s.u.a == 1 and s.t[1] == s"],
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("s.json");
        Running::start(&path).run(start);
        let (mut one, mut two) = (Running::start(&path), Running::start(&path));
        one.run(first);
        two.run(second);
        // What a copy has written once, it does not write again over the other's.
        one.run("s.later = true");
        Running::start(&path).run(&format!("assert(s.later and {holds})"));
    }
}

#[test]
fn a_later_write_leaves_what_a_rewind_took_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.json");
    let mut running = Running::start(&path);
    running.run("s.best = 0");
    let earlier = running.0.snapshot();
    running.run("s.best, s.won = 3, true");
    running.1.leave(&running.0).unwrap();
    running.0.restore(&earlier).unwrap();
    running.1.resume(&running.0);
    running.run("assert(s.best == 0) s.volume = 1");
    running.run("s.volume = 2");
    Running::start(&path).run("assert(s.best == 3 and s.won and s.volume == 2)");
}

#[test]
fn a_write_that_failed_is_tried_again_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let (obstacle, path) = (folder.path().join("in"), folder.path().join("in/s.json"));
    let Running(mut game, mut file) = Running::start(&path);
    fs::write(&obstacle, "").unwrap();
    game.apply(&Event::Console("storage.best = 3".to_owned()));
    assert!(file.flush(&game).is_err() && file.flush(&game).is_ok());
    fs::remove_file(obstacle).unwrap();
    file.leave(&game).unwrap();
    Running::start(&path).run("assert(s.best == 3)");
}

#[test]
fn copies_that_write_at_the_same_moment_lose_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("s.json");
    std::thread::scope(|scope| {
        for copy in 0..4 {
            scope.spawn(move || {
                let mut game = Running::start(path);
                (0..20).for_each(|key| game.run(&format!("s['{copy} {key}'] = true")));
            });
        }
    });
    assert_eq!(StorageFile::open(path).unwrap().1.get(0).unwrap().entries.len(), 80);
}
