//! Edits of a level, and the text that they give.

use super::*;
use crate::editor::level::{Kind, Outline, Owner, Plan, Property};
use crate::source::level_name;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::f64::consts::FRAC_PI_2;

#[derive(Clone, Debug)]
enum Edit {
    Arrange(Motion),
    Duplicate,
    Delete,
    Pull(Index, DVec2),
    Draw(Kind, Vec<DVec2>),
    Fill(&'static str, Option<Literal>),
    Undo,
    Redo,
}

fn any_point() -> impl Strategy<Value = DVec2> {
    (-16.0..16.0, -8.0..8.0).prop_map(DVec2::from)
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let motion = (any_point(), -7.0..7.0, 0.2..3.0, any_point())
        .prop_map(|(pivot, turn, scale, shift)| Motion { pivot, turn, scale, shift });
    let shapes = [Kind::Wall, Kind::Ball, Kind::Box, Kind::Polygon, Kind::Pad, Kind::Area];
    let kinds = [&shapes[..], &["hinge", "slider", "spring"].map(Kind::Joint)].concat();
    let text = || "(?s).{0,6}|\\]\\]--\"\\\\".prop_map(Literal::Text);
    let entry = (
        "(?s).{0,3}|end|a1",
        prop_oneof![text(), prop::num::f64::NORMAL.prop_map(Literal::Number)],
    );
    let data = entry.prop_map(|(key, value)| Literal::from(Table::default().with(&key, value)));
    prop_oneof![
        motion.prop_map(Edit::Arrange),
        select(vec![Edit::Duplicate, Edit::Delete, Edit::Undo, Edit::Redo]),
        (any::<Index>(), any_point()).prop_map(|(grip, to)| Edit::Pull(grip, to)),
        (select(kinds), prop::collection::vec(any_point(), 2..5))
            .prop_map(|(kind, at)| Edit::Draw(kind, at)),
        prop::option::of(text()).prop_map(|name| Edit::Fill("name", name)),
        data.prop_map(|data| Edit::Fill("data", Some(data))),
        Just(Edit::Fill("responses", Some("bounce".into()))),
    ]
}

fn make(edit: Edit, chosen: &[Index], editor: &mut Editor<Level>) {
    let ids: Vec<Id> = editor.model().ids().collect();
    let selection: Selection =
        chosen.iter().filter(|_| !ids.is_empty()).map(|at| *at.get(&ids)).collect();
    match edit {
        Edit::Undo => editor.undo(),
        Edit::Redo => editor.redo(),
        Edit::Arrange(motion) => editor.change(|level| level.arrange(&selection, motion)),
        Edit::Duplicate => editor.change(|level| drop(level.duplicate(&selection, DVec2::ONE))),
        Edit::Delete => editor.change(|level| level.delete(&selection)),
        Edit::Pull(grip, to) => editor.change(|level| {
            let Some(&id) = selection.first() else { return };
            level.pull(id, grip.get(&Plan::of(level).grips(id, 1.0)).0, to, 0.1);
        }),
        Edit::Draw(kind, corners) => {
            editor
                .change(|it| drop(it.draw(kind, &Outline { corners, ..Outline::default() }, 4.0)));
        }
        Edit::Fill(key, value) => {
            editor.change(|level| {
                level.fill(&Property::new(Owner::Selection, key), &selection, &value)
            });
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_edits_are_saved_whole_and_undone_give_the_first_file(
        edits in prop::collection::vec((any_edit(), prop::collection::vec(any::<Index>(), 1..4)), 12),
    ) {
        let first = read::<Level>(SAMPLE).model.write();
        let folder = Folder::new("yard.lua", &first);
        let mut editor = folder.open::<Level>();
        for (edit, chosen) in edits.clone() {
            make(edit, &chosen, &mut editor);
            prop_assert!(editor.is_valid());
        }
        editor.save();
        let (saved, last) = (folder.text(), editor.model().clone());
        let Reading { model, left_out } = read::<Level>(&saved);
        prop_assert_eq!((&model, left_out, model.write()), (&last, None, saved));

        edits.iter().for_each(|_| editor.undo());
        editor.save();
        prop_assert_eq!(folder.text(), first);
        prop_assert_eq!(folder.names(), ["yard.lua"]);
    }
}

#[test]
fn the_shipped_levels_are_as_the_editor_writes_them() {
    let sources = Layers::built_in().sources();
    let levels: Vec<_> = sources.iter().filter(|file| level_name(&file.path).is_some()).collect();
    assert!(levels.len() >= 6);
    for file in levels {
        let Reading { model, left_out } = read::<Level>(file.text().unwrap());
        assert_eq!((left_out, model.write().as_str()), (None, file.text().unwrap()));
    }
}

#[test]
fn moving_one_thing_changes_one_line() {
    let level = read::<Level>(SAMPLE).model;
    let gate = Id { list: List::Bodies, index: 1 };
    for id in level.ids() {
        let mut moved = level.clone();
        moved.arrange(&Selection::from([id]), Motion::by(DVec2::new(0.1, 0.2)));
        // The gate takes its hinge and its pad along.
        let expected = if id == gate { 3 } else { 1 };
        assert_eq!(changed_lines(&level.write(), &moved.write()).len(), expected, "{id:?}");
    }
}

#[test]
fn a_turn_and_a_resize_take_every_body_wall_pad_and_joint_where_geometry_says() {
    let mut editor = Folder::new("yard.lua", SAMPLE).open::<Level>();
    let places = |editor: &Editor<Level>| -> Vec<DVec2> {
        let view = editor.game().view();
        let world = view.world();
        let bodies = world.bodies().iter().map(|body| body.position.truncate());
        let joints = world.joints().iter().flat_map(|it| it.ends(world.joint_frames(it).unwrap()));
        let fixed =
            world.walls().iter().map(|wall| wall.a).chain(world.pads().iter().map(|it| it.centre));
        bodies.chain(joints).chain(fixed).collect()
    };
    let (before, pivot) = (places(&editor), DVec2::new(1.0, 2.0));
    let motion = Motion { pivot, turn: FRAC_PI_2, scale: 2.0, shift: DVec2::X };
    editor.change(|level| level.arrange(&level.ids().collect(), motion));
    for (old, new) in before.into_iter().zip(places(&editor)) {
        assert!(
            new.distance(pivot + (old - pivot).perp() * 2.0 + DVec2::X) < 1e-3,
            "{old} to {new}"
        );
    }
    let ball = editor.game().view().world().bodies()[0].clone();
    assert_eq!((ball.hull.radius(), ball.velocity.truncate()), (1.0, DVec2::Y));
}

#[test]
fn joints_and_riding_pads_are_copied_renamed_and_deleted_with_their_body() {
    let (mut level, gate) = (read::<Level>(SAMPLE).model, only(List::Bodies, 1));
    let copies = level.duplicate(&gate, DVec2::Y);
    let lines: Vec<_> = copies.iter().map(|&id| level.thing(id).to_string()).collect();
    assert_eq!(lines[0], r#"{ name = "tip", follow = "gate 2", x = 4, y = 6, radius = 0.5 }"#);
    assert!(lines[2].contains(r#"a = "gate 2", x = 0, y = 6"#), "{lines:?}");

    level.fill(&Property::new(Owner::Selection, "name"), &gate, &Some("door".into()));
    assert_eq!(level.write().matches("\"door\"").count(), 3);
    level.delete(&gate);
    assert!(!level.write().contains("door"));
    assert_eq!(level.counts(), read::<Level>(SAMPLE).model.counts());
}

#[test]
fn a_body_of_shapes_is_resized_part_by_part() {
    let shapes = "shapes = { { x = 3, length = 2, width = 1 }, { x = -1, length = 2, width = 1 } }";
    let text = format!("return {{ version = 1, bodies = {{ {{ {shapes} }} }} }}");
    let (mut level, selection) = (read::<Level>(&text).model, only(List::Bodies, 0));
    level.arrange(&selection, Motion { scale: 2.0, ..Motion::NONE });
    let (plan, body) = (Plan::of(&level), *selection.first().unwrap());
    assert_eq!(plan.centre(body), DVec2::new(2.0, 0.0));
    assert_eq!(plan.outline(body).bounds().size(), DVec2::new(12.0, 2.0));
}

#[test]
fn an_edit_that_the_game_cannot_build_is_refused_with_its_cause() {
    let mut editor = Folder::new("yard.lua", SAMPLE).open::<Level>();
    let (before, property) = (editor.model().clone(), Property::new(Owner::Selection, "mass"));
    editor.change(|level| level.fill(&property, &only(List::Bodies, 0), &Some((-1.0).into())));
    assert!(said(&mut editor).contains("bodies[1]: spawn: mass must be"));
    assert_eq!((editor.model(), editor.game().view().world().bodies().len()), (&before, 4));
}

#[test]
fn comments_and_code_are_noticed_but_not_what_only_looks_like_them() {
    let cases = [
        ("-- Mine.\nreturn { version = 1 } -- The end.", None),
        ("local a = { version = 1; about = '--' }\nreturn a", None),
        (
            r#"return { version = 1, bodies = { { x = -1.5e-3, y = .5, data = { ["a b"] = [[c]] } } } }"#,
            None,
        ),
        ("return { version = 1, -- Mine.\n }", Some("comments")),
        ("return { version = --[[ one ]] 1 }", Some("comments")),
        ("return { version = 3 - 2 }", Some("code")),
        ("return { version = 1, about = 'a' .. 'b' }", Some("code")),
        ("return { version = 1, bodies = { { x = math.pi } } }", Some("code")),
        ("local n = 1 return { version = n }", Some("code")),
        ("local a = { version = 1 } a.walls = {} return a", Some("code")),
        ("local a = { version = 1 } local b = { 2 } return a", Some("code")),
    ];
    for (text, expected) in cases {
        assert_eq!(read::<Level>(text).left_out, expected, "{text}");
    }
    assert_eq!(
        read::<Level>(cases[0].0).model.write(),
        "-- Mine.\nreturn {\n  version = 1,\n} -- The end."
    );
}
