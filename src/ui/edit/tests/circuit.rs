//! The circuit editor's gestures.

use super::*;
use crate::track::Point;

fn handles(editor: &Editor<CircuitTools>) -> Vec<Point> {
    editor.desk.shop.work().handles()
}

#[test]
fn points_are_dragged_added_widened_and_deleted() {
    let folder = Folder::new("yard.csv", "");
    let mut editor = Editor::<CircuitTools>::on(&folder);
    let (first, pixel) = (handles(&editor), 1.0 / editor.desk.hand().view.scale);
    editor.pull(first[0].centre, (0.0, -80.0));
    // At the start the road runs toward +x, so its left is +y.
    editor.pull((0.0, -73.0 + 12.0 * pixel), (0.0, -70.0 + 12.0 * pixel));
    editor.enter("circuit.right", "5");
    assert_eq!(handles(&editor)[0], Point { centre: DVec2::Y * -80.0, left: 10.0, right: 5.0 });

    let (_, row) = editor.desk.shop.work().nearest(DVec2::new(50.0, 60.0)).unwrap();
    editor.pull(row.centre, (50.0, 40.0));
    assert_eq!((handles(&editor).len(), handles(&editor)[4].centre), (9, DVec2::new(50.0, 40.0)));
    editor.tap(&["delete"]);
    assert_eq!(handles(&editor)[1..], first[1..]);

    editor.click(0.0, 66.0);
    editor.press(Command::StartHere);
    editor.tap(&["ctrl+s"]);
    assert_eq!(crate::track::read_points(&folder.text()).unwrap()[0], first[4]);
}

#[test]
fn a_road_of_no_width_is_refused() {
    let folder = Folder::new("yard.csv", "");
    let mut editor = Editor::<CircuitTools>::on(&folder);
    for typed in ["0", "-3", "wide", "math.huge"] {
        editor.enter("circuit.mean_width", typed);
        assert!(
            !editor.desk.shop.document().is_unsaved() && !editor.take_news().is_empty(),
            "{typed}"
        );
    }
}
