use super::*;
use crate::game::Setup;
use crate::message::{Event, Note};
use crate::replay::fixture::hop;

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
    assert_eq!(game.take_notes(), [Note::Console(Ok("true".to_owned()))]);
    assert_eq!(format::encode(&game.storage().unwrap()), SAMPLE.trim_ascii());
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
        assert!(held.tables.is_empty() && warning.unwrap().contains(&aside) && !path.exists());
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
    let ids = [None, Some("golf"), Some("Golf"), Some("../golf"), Some("x/../scene-golf")];
    let paths = ids.map(|id| StorageFile::usual_path(id, "golf").unwrap());
    for (number, path) in paths.iter().enumerate() {
        assert!(path.parent().unwrap().ends_with("carom/storage"));
        assert!(paths[..number].iter().all(|other| !other.as_os_str().eq_ignore_ascii_case(path)));
    }
}
