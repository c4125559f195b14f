//! Nothing is lost: on a quit, in a crash, to an outside edit, or by one.

use super::*;

const BALL: &str = "x = -15, y = -7";

fn sample() -> (Folder, Editor<Level>) {
    let folder = Folder::new("yard.lua", SAMPLE);
    let editor = folder.open();
    (folder, editor)
}

#[test]
fn a_file_laid_out_by_hand_is_left_alone_until_something_changes() {
    let (folder, mut editor) = sample();
    move_ball(&mut editor, 1.0);
    editor.undo();
    editor.save();
    assert_eq!((folder.text().as_str(), folder.names().len()), (SAMPLE, 1));
}

#[test]
fn a_file_with_a_byte_order_mark_and_windows_line_ends_keeps_its_line_ends() {
    let folder = Folder::new("yard.lua", &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")));
    let mut editor = folder.open::<Level>();
    move_ball(&mut editor, 1.0);
    editor.save();
    assert_eq!(folder.text(), editor.model().write().replace('\n', "\r\n"));
}

#[test]
fn unsaved_work_outlives_a_crash_and_is_one_undo_from_the_file() {
    let (folder, mut editor) = sample();
    move_ball(&mut editor, 1.0);
    let unsaved = editor.model().clone();
    drop(editor);
    assert_eq!(folder.text(), SAMPLE);

    let mut editor = folder.open::<Level>();
    assert!(*editor.model() == unsaved && said(&mut editor).contains("unsaved work is back"));
    editor.undo();
    assert_eq!(*editor.model(), read::<Level>(SAMPLE).model);
    editor.redo();
    editor.save();
    assert_eq!((folder.text(), folder.names().len()), (unsaved.write(), 1));
}

#[test]
fn a_draft_of_version_1_is_merged_into_a_file_that_has_changed_since() {
    const DRAFT: &str = include_str!("../../../tests/samples/draft-v1.json");
    let folder =
        Folder::new("yard.lua", "return { version = 1, about = 'New', bodies = { { x = 1 } } }");
    fs::write(folder.path(".yard.lua.unsaved"), DRAFT).unwrap();
    let expected = read::<Level>("return { version = 1, about = 'New', bodies = { { x = 2 } } }\n");
    assert_eq!(folder.open::<Level>().model().write().trim(), expected.model.write().trim());

    for (draft, why) in [(DRAFT.replacen(": 1", ": 2", 1), "version 2"), ("{".into(), "damaged")] {
        fs::write(folder.path(".yard.lua.unsaved"), &draft).unwrap();
        assert!(folder.try_open::<Level>().is_err_and(|error| error.contains(why)));
        assert_eq!(fs::read_to_string(folder.path(".yard.lua.unsaved")).unwrap(), draft);
    }
}

#[test]
fn an_outside_edit_is_merged_with_unsaved_work_and_never_saved_over_unseen() {
    let (folder, mut editor) = sample();
    move_ball(&mut editor, 1.0);
    let outside = SAMPLE.replace("strength = 5", "strength = 6");
    folder.write(&outside);
    editor.save();
    assert!(folder.text() == outside && said(&mut editor).contains("save again"));
    editor.save();
    assert!(folder.text().contains("strength = 6") && folder.text().contains("x = -14, y = -7"));
}

#[test]
fn where_they_clash_the_file_wins_and_the_unsaved_work_is_put_beside_it() {
    let (folder, mut editor) = sample();
    move_ball(&mut editor, 1.0);
    let unsaved = editor.model().write();
    folder.write(&SAMPLE.replace(BALL, "x = 3, y = 3"));
    editor.look_at_file();
    assert_eq!(editor.game().view().world().bodies()[0].position.x, 3.0);
    assert!(said(&mut editor).contains("yard_unsaved.lua"));
    assert_eq!(fs::read_to_string(folder.path("yard_unsaved.lua")).unwrap(), unsaved);
}

#[test]
fn a_file_with_comments_code_or_a_mistake_is_never_replaced_but_a_copy_is_saved() {
    let cases = [
        ("x = -15, --[[ the tee ]] y = -7", "has comments"),
        ("x = -5 * 3, y = -7", "has code"),
        ("x = = -15", "no longer loads"),
    ];
    for (ball, why) in cases {
        let (folder, mut editor) = sample();
        let theirs = SAMPLE.replace(BALL, ball);
        folder.write(&theirs);
        editor.look_at_file();
        move_ball(&mut editor, 1.0);
        editor.save();
        assert!(said(&mut editor).contains(why), "{ball}");
        editor.save_copy();
        move_ball(&mut editor, 1.0);
        editor.save();
        assert_eq!(
            (folder.text(), folder.names()),
            (theirs, ["yard.lua", "yard_copy.lua"].map(String::from).into())
        );
        assert!(
            fs::read_to_string(folder.path("yard_copy.lua")).unwrap().contains("x = -13, y = -7")
        );
    }
}

#[test]
fn a_file_that_cannot_be_held_is_refused_with_the_cause() {
    let cases = [
        ("return { version = 2 }", "yard.lua:1: this is of version 2"),
        ("while true do end", "yard.lua:1:"),
        ("return { version = 1, bodies = { { data = { print } } } }", "bodies[1].data[1] holds"),
        ("return { version = 1, bodies = { { data = { [7] = 1 } } } }", "the key 7"),
        ("local a = {} a[1] = a return { version = 1, bodies = { a } }", "hold themselves"),
    ];
    for (text, why) in cases {
        let error = Folder::new("yard.lua", text).try_open::<Level>().err().unwrap();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_becomes_a_link_out_of_the_mod_is_neither_read_nor_written() {
    let (folder, mut editor) = sample();
    let private = Folder::new("private.lua", &SAMPLE.replace(BALL, "x = 3, y = 3"));
    fs::remove_file(folder.path("yard.lua")).unwrap();
    std::os::unix::fs::symlink(private.path("private.lua"), folder.path("yard.lua")).unwrap();
    editor.look_at_file();
    move_ball(&mut editor, 1.0);
    editor.save();
    assert!(editor.document().obstacle().unwrap().contains("yard.lua: this link leads outside"));
    assert!(editor.model().write().contains("x = -14") && private.text().contains("x = 3, y = 3"));
}
