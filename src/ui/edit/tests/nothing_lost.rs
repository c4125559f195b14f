//! No run of keys, clicks, crashes and outside edits destroys work that was never saved.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::editor::tests::SAMPLE;
use crate::ui::Button;

const CORNERS: [(f64, f64); 3] = [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0)];

/// A level with an unsaved ball, and three corners of a wall.
fn drawing(folder: &Folder) -> EditorScreen<LevelTools> {
    let mut screen = EditorScreen::on(folder);
    screen.tap(&["b"]);
    screen.click(-5.0, 0.0);
    screen.tap(&["w"]);
    CORNERS.into_iter().for_each(|(x, y)| screen.click(x, y));
    screen
}

#[test]
fn undo_takes_back_a_corner_while_drawing_and_the_whole_wall_afterwards() {
    let folder = Folder::new("yard.lua", "");
    let mut screen = drawing(&folder);
    screen.tap(&["ctrl+z", "ctrl+z", "ctrl+y", "enter"]);
    screen.has("{ x1 = 0, y1 = 0, x2 = 4, y2 = 0 }");
    screen.tap(&["ctrl+z"]);
    screen.has("ball");
    assert!(!screen.text().contains("walls") && screen.edit_mode.editor.corners().is_empty());

    let folder = Folder::new("yard.lua", "");
    let mut screen = drawing(&folder);
    screen.tap(&["enter", "ctrl+z", "ctrl+z"]);
    assert!(!screen.edit_mode.editor.document().is_unsaved());
}

#[test]
fn a_half_drawn_wall_comes_back_with_its_tool() {
    for way in ["escape", "v", "a crash"] {
        let folder = Folder::new("yard.lua", "");
        let mut screen = drawing(&folder);
        if way == "a crash" {
            drop(screen);
            screen = EditorScreen::on(&folder);
        } else {
            screen.tap(&[way, "escape", "ctrl+z"]);
        }
        screen.tap(&["enter"]);
        screen.has("{ points = { 0, 0, 4, 0, 4, 4 } }");
    }
}

#[test]
fn a_drag_counts_when_a_key_or_an_outside_edit_cuts_it_short() {
    for keys in [&["ctrl+s"][..], &["ctrl+z", "ctrl+y"], &[]] {
        let folder = Folder::new("yard.lua", SAMPLE);
        let mut screen = EditorScreen::<LevelTools>::on(&folder);
        screen.input(Input::Move(screen.pixel_of(DVec2::new(-15.0, -7.0))));
        screen.input(Input::Press(Button::Left));
        screen.input(Input::Move(screen.pixel_of(DVec2::new(-15.0, -3.0))));
        screen.frames(1);
        screen.tap(keys);
        folder.write(&folder.text().replace("strength = 5", "strength = 6"));
        screen.edit_mode.editor.look_at_file();
        screen.has("x = -15, y = -3");
        screen.has("strength = 6");
    }
}

#[test]
fn a_value_that_is_being_typed_when_the_window_closes_is_kept() {
    let folder = Folder::new("yard.lua", "");
    let mut screen = EditorScreen::<LevelTools>::on(&folder);
    screen.press(Action::Type { name: "level/about.".into() });
    screen.type_in("A pond");
    screen.into_editor().close().unwrap();
    EditorScreen::<LevelTools>::on(&folder).has("A pond");
}

#[derive(Clone, Debug)]
enum Act {
    Key(&'static str),
    /// Points are shares of the window.
    Click(DVec2),
    Drag([DVec2; 2]),
    /// A drag that the next act finds under way.
    Hold([DVec2; 2]),
    /// Another program changes the file's first line, or its every digit.
    Outside {
        clashes: bool,
    },
    Quit,
    Crash,
}

fn any_acts(tools: &'static str) -> impl Strategy<Value = Vec<Act>> {
    let any_of = |keys: &'static str| {
        prop::sample::select(Vec::from_iter(keys.split(' '))).prop_map(Act::Key)
    };
    let point = || (0.15..0.7, 0.15..0.9).prop_map(DVec2::from);
    let act = prop_oneof![
        3 => any_of(tools),
        5 => any_of("ctrl+z ctrl+z ctrl+z ctrl+y"),
        4 => any_of("enter enter escape delete left ctrl+a ctrl+d ctrl+s ctrl+shift+s"),
        8 => point().prop_map(Act::Click),
        2 => [point(), point()].prop_map(Act::Drag),
        1 => [point(), point()].prop_map(Act::Hold),
        1 => any::<bool>().prop_map(|clashes| Act::Outside { clashes }),
        1 => Just(Act::Quit),
        1 => Just(Act::Crash),
    ];
    prop::collection::vec(act, 60)
}

/// The model's text, and the corners that are being drawn.
type State = (String, Vec<DVec2>);

fn state<T: Tools>(screen: &EditorScreen<T>) -> State {
    let editor = &screen.edit_mode.editor;
    (editor.document().model().write(), editor.corners().to_vec())
}

fn small<T: Tools>(folder: &Folder) -> EditorScreen<T> {
    let mut screen = EditorScreen::new(folder.open(), Options::default);
    screen.resize(256, 144, 0.2);
    screen
}

/// Does `acts`, and crashes. At the next start, undo and redo must reach all that was ever shown.
fn loses_nothing<T: Tools>(mut folder: Folder, comment: &str, acts: &[Act]) {
    let mut screen = small::<T>(&folder);
    let window = screen.edit_mode.viewport.canvas.size();
    let mut shown = vec![state(&screen)];
    for act in acts {
        match *act {
            Act::Key(key) => screen.tap(&[key]),
            Act::Click(at) => screen.click_at(at * window),
            Act::Drag([from, to]) => screen.drag(from * window, to * window),
            Act::Hold([from, to]) => {
                screen.input(Input::Move(from * window));
                screen.input(Input::Press(Button::Left));
                screen.input(Input::Move(to * window));
                screen.frames(1);
            }
            Act::Outside { clashes } => {
                let text = folder.text();
                folder.write(&if clashes {
                    text.replace('7', "8")
                } else {
                    format!("{comment}{text}")
                });
                screen.edit_mode.editor.look_at_file();
            }
            Act::Quit => {
                screen.into_editor().close().unwrap();
                screen = small(&folder);
            }
            Act::Crash => {
                let before = state(&screen);
                drop(screen);
                screen = small(&folder);
                assert_eq!(state(&screen), before);
            }
        }
        folder.follow(&screen.edit_mode.editor);
        let (text, corners) = state(&screen);
        // Corners that have become a thing live on in the text.
        let ends_drawing =
            matches!(act, Act::Key("enter") | Act::Click(_) | Act::Drag(_) | Act::Quit);
        if let Some((before, drawn)) = shown.last().cloned()
            && ends_drawing
            && corners.is_empty()
            && text != before
        {
            let is_its_start =
                |(of, part): &State| *of == before && !part.is_empty() && drawn.starts_with(part);
            shown.retain(|state| !is_its_start(state));
        }
        shown.push((text, corners));
    }
    drop(screen);

    let mut screen = small::<T>(&folder);
    for key in ["ctrl+y", "ctrl+z"] {
        // Two steps in a row are alike only where two files' histories meet.
        let mut in_vain = 0;
        while in_vain < 2 {
            let before = state(&screen);
            shown.retain(|state| *state != before);
            screen.tap(&[key]);
            in_vain = if state(&screen) == before { in_vain + 1 } else { 0 };
        }
    }
    assert!(shown.is_empty(), "{} states are lost, the first being {:?}", shown.len(), shown[0]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50,
        ..Default::default()
    })]

    #[test]
    fn every_state_of_a_level_can_be_reached_again(acts in any_acts("v w w n a b x")) {
        loses_nothing::<LevelTools>(Folder::new("yard.lua", SAMPLE), "-- Mine\n", &acts);
    }

    #[test]
    fn every_state_of_a_circuit_can_be_reached_again(acts in any_acts("v d d")) {
        loses_nothing::<CircuitTools>(Folder::new("yard.csv", ""), "# Mine\n", &acts);
    }
}
