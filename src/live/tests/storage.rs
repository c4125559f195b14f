//! Only play writes the storage file.

use super::*;
use crate::storage::StorageFile;

#[test]
fn rewinding_and_loading_leave_the_file_and_play_writes_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("storage.json");
    let on_disk = || StorageFile::open(&path).unwrap().1.to_json(0)["scores"]["best"].clone();
    let in_game = |live: &Live| live.game().storage().to_json(0)["scores"]["best"].clone();
    let storage = Some(StorageFile::open(&path).unwrap().0);
    let mut live = start(Options { storage, ..Options::default() });
    live.saves.quick.folder = folder.path().into();
    let rule = "return { key = function(self) self.scores.best += 1 end,
        tick = function(self) storage.scores = storage.scores or { best = 0 }
          self.scores = self.scores or storage.scores end }";
    live.send(reload("rules/count.lua", rule));
    live.send(Event::Console("world.add_rule('count')".to_owned()));
    play_to(&mut live, 10);
    live.quick_save();
    live.send(key("a"));
    live.send(key("a"));
    play_to(&mut live, 20);

    live.quick_load();
    assert_eq!((in_game(&live), on_disk()), (2.into(), 2.into()));
    live.send(key("a"));
    play_to(&mut live, 30);
    go_to(&mut live, 5);
    assert_eq!((in_game(&live), on_disk()), (0.into(), 3.into()));
    live.take_over();
    play_to(&mut live, 15);
    live.close().unwrap();
    assert_eq!(on_disk(), 3);
}
