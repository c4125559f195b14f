//! Undo reaches every state that there has been, in this start of the editor or an earlier one.

use super::*;
use crate::editor::history::History;
use crate::editor::history_file::{HistoryFile, MOST_BYTES};

const STORED: &str = include_str!("../../../tests/samples/undo-v1.jsonl");
const ONE_BALL: &str = "return { version = 1, bodies = { { x = 1 } } }\n";

fn ball(editor: &Editor<Level>) -> f64 {
    editor.model().thing(Id { list: List::Bodies, index: 0 }).number("x").unwrap()
}

/// Where the ball is after each of so many undos.
fn undos(editor: &mut Editor<Level>, count: usize) -> Vec<f64> {
    let undo = |_| {
        editor.undo();
        ball(editor)
    };
    (0..count).map(undo).collect()
}

#[test]
fn an_edit_after_an_undo_leaves_the_undone_steps_further_back() {
    let folder = Folder::new("yard.lua", ONE_BALL);
    let mut editor = folder.open();
    move_ball(&mut editor, 1.0);
    move_ball(&mut editor, 1.0);
    assert_eq!(undos(&mut editor, 2), [2.0, 1.0]);
    move_ball(&mut editor, 10.0);
    editor.save();
    assert_eq!(folder.names(), ["yard.lua"]);
    drop(editor);
    assert_eq!(undos(&mut folder.open(), 5), [1.0, 3.0, 2.0, 1.0, 1.0]);
}

#[test]
fn recovered_work_that_is_undone_is_one_redo_away_at_the_next_start() {
    let folder = Folder::new("yard.lua", ONE_BALL);
    move_ball(&mut folder.open(), 1.0);
    assert_eq!(undos(&mut folder.open(), 1), [1.0]);

    let mut editor = folder.open();
    assert!(ball(&editor) == 1.0 && said(&mut editor).contains("redo brings it back"));
    editor.redo();
    assert_eq!(undos(&mut editor, 1), [1.0]);
    drop(editor);
    // On another computer there is only the draft.
    fs::remove_file(folder.history_file()).unwrap();
    assert_eq!(ball(&folder.open()), 2.0);
}

#[test]
fn a_second_editor_cannot_write_over_the_work_of_the_first() {
    let folder = Folder::new("yard.lua", ONE_BALL);
    let mut first = folder.open();
    move_ball(&mut first, 1.0);
    assert!(folder.try_open::<Level>().is_err_and(|why| why.contains("open in another editor")));
    drop(first);
    assert_eq!(ball(&folder.open()), 2.0);
}

#[test]
fn a_history_of_version_1_is_read_whole_and_a_damaged_one_as_far_as_it_goes() {
    let beyond = "{\"lines\":[],\"keep\":0,\"steps\":[{\"text\":[[0,99]]}],\"at\":0}\n";
    for (ending, is_damaged) in [("", false), ("{\"lines\":[\"ha", false), (beyond, true)] {
        let folder = Folder::new("yard.lua", ONE_BALL);
        fs::write(folder.history_file(), STORED.to_owned() + ending).unwrap();
        let mut editor = folder.open();
        editor.redo();
        assert_eq!((ball(&editor), editor.corners().len()), (2.0, 0));
        editor.redo();
        drop(editor);
        let corners = vec![DVec2::new(0.0, 0.5), DVec2::new(4.0, 0.5)];
        let sketch = Sketch { tool: "Wall".into(), corners };
        assert_eq!(folder.open::<Level>().document().sketch(), Some(&sketch));
        assert_eq!(folder.history_file().with_added_extension("damaged").exists(), is_damaged);
    }
}

#[test]
fn a_newer_releases_history_is_left_alone() {
    let (folder, newer) = (Folder::new("yard.lua", ONE_BALL), "{\"version\":2}\n[]\n");
    fs::write(folder.history_file(), newer).unwrap();
    let mut editor = folder.open();
    move_ball(&mut editor, 1.0);
    assert!(said(&mut editor).contains("version 2"));
    assert_eq!(fs::read_to_string(folder.history_file()).unwrap(), newer);
}

#[test]
fn a_history_past_its_limit_loses_its_older_half() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let text = |number: usize| format!("{number}{}", "x".repeat(MOST_BYTES / 8));
    let (mut file, mut history) = HistoryFile::open(&path).unwrap();
    (0..9).for_each(|number| drop(history.push_text(&text(number))));
    file.keep(&mut history).unwrap();
    drop(file);
    for _ in 0..2 {
        let (_, mut history): (_, History) = HistoryFile::open(&path).unwrap();
        assert!(history.text_of(history.present().unwrap()) == text(8));
        assert!(history.has(&text(4)) && !history.has(&text(3)));
    }
}
