//! The circuit editor's gestures.

use super::*;
use crate::track::Point;

fn handles(screen: &EditorScreen<CircuitTools>) -> Vec<Point> {
    screen.edit_mode.editor.model().handles()
}

#[test]
fn points_are_dragged_added_widened_and_deleted() {
    let folder = Folder::new("yard.csv", "");
    let mut screen = EditorScreen::<CircuitTools>::on(&folder);
    let (first, pixel) = (handles(&screen), 1.0 / screen.edit_mode.cursor().view.scale);
    screen.pull(first[0].centre, (0.0, -80.0));
    // At the start the road runs toward +x, so its left is +y.
    screen.pull((0.0, -73.0 + 12.0 * pixel), (0.0, -70.0 + 12.0 * pixel));
    screen.enter("circuit.right", "5");
    assert_eq!(handles(&screen)[0], Point { centre: DVec2::Y * -80.0, left: 10.0, right: 5.0 });

    let (_, row) = screen.edit_mode.editor.model().nearest(DVec2::new(50.0, 60.0)).unwrap();
    screen.pull(row.centre, (50.0, 40.0));
    assert_eq!((handles(&screen).len(), handles(&screen)[4].centre), (9, DVec2::new(50.0, 40.0)));
    screen.tap(&["delete"]);
    assert_eq!(handles(&screen)[1..], first[1..]);

    screen.click(0.0, 66.0);
    screen.press(Command::StartHere);
    screen.tap(&["ctrl+s"]);
    assert_eq!(crate::track::read_points(&folder.text()).unwrap()[0], first[4]);
}

#[test]
fn a_road_of_no_width_is_refused() {
    let folder = Folder::new("yard.csv", "");
    let mut screen = EditorScreen::<CircuitTools>::on(&folder);
    for typed in ["0", "-3", "wide", "math.huge"] {
        screen.enter("circuit.mean_width", typed);
        assert!(
            !screen.edit_mode.editor.document().is_unsaved() && !screen.take_news().is_empty(),
            "{typed}"
        );
    }
}
